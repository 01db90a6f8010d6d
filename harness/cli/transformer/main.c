/* transformer: skins one OBJ mesh, and reports the time of each stage. See docs/transformer.md. */
#include "datasets/formats/json/joints_json.h"
#include "datasets/formats/json/weights_json.h"
#include "datasets/formats/obj/obj_template.h"
#include "datasets/weights.h"
#include "harness/cli/transformer/skinning.h"
#include "harness/cli/transformer/stats.h"
#include "support/clock.h"
#include "support/output_file.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>

struct program {
    struct options options;
    struct stats stats;
    struct obj_template mesh;
    struct rig rig;
    size_t pose_joints;
    struct output_file output;
};

PRINTF_LIKE(1, 2) static void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("Warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

static bool skin(struct program *program, struct error *error)
{
    const struct skin_files *inputs = &program->options.inputs;
    if (!skin_files_check(inputs, &program->rig, program->mesh.obj.counts[OBJ_POSITION],
                          program->pose_joints, error))
        return false;
    if (!rig_normalise(&program->rig, warn, error))
        return error_prefix(error, "%s", inputs->weights);
    program->stats.run_count = program->options.runs;
    program->stats.runs = calloc(program->options.runs, sizeof *program->stats.runs);
    if (!program->stats.runs)
        return FAIL(error, "out of memory for the times of %zu runs", program->options.runs);
    return skin_mesh(&program->mesh, &program->rig, &program->options, program->stats.runs, error);
}

static bool run_stage(struct program *program, enum stage stage, struct error *error)
{
    const struct skin_files *inputs = &program->options.inputs;
    switch (stage) {
    case STAGE_READ_MESH:
        return obj_template_read(&program->mesh, inputs->mesh, error);
    case STAGE_READ_WEIGHTS:
        return weights_json_read(inputs->weights, &program->rig, error);
    case STAGE_READ_INVERSE_BINDS:
        return inverse_binds_json_read(inputs->inverse_binds, false, &program->rig, error);
    case STAGE_READ_POSE:
        return pose_json_read(inputs->pose, &program->rig, &program->pose_joints, error);
    case STAGE_SKIN:
        return skin(program, error);
    default:
        return output_open(&program->output, program->options.output, error) &&
               obj_template_print(&program->mesh, program->output.stream, error) &&
               output_finish(&program->output, error);
    }
}

static bool run_stages(struct program *program, struct error *error)
{
    for (struct stats *stats = &program->stats; stats->finished < STAGE_COUNT; stats->finished++) {
        double start = seconds_now();
        if (!run_stage(program, stats->finished, error))
            return false;
        stats->stages[stats->finished] = seconds_now() - start;
    }
    return true;
}

static bool report(bool succeeded, const struct error *error)
{
    if (!succeeded)
        fprintf(stderr, "Error: %s\n", error->message);
    return succeeded;
}

int main(int argc, char **argv)
{
#ifdef SIGXFSZ
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like a full disk */
#endif
    struct program program = {.stats.start = seconds_now(), .options = options_parse(argc, argv)};
    struct error error;
    bool succeeded = report(run_stages(&program, &error), &error);
    obj_template_free(&program.mesh);
    rig_free(&program.rig);

    /* The mesh goes into place last, so that no error at all replaces an existing one. */
    if (!succeeded)
        output_abandon(&program.output); /* frees the disk for the stats */
    succeeded &= report(stats_write(program.options.stats, &program.stats, &error), &error);
    free(program.stats.runs);
    if (!succeeded) {
        output_abandon(&program.output);
        return EXIT_FAILURE;
    }
    if (!report(output_commit(&program.output, &error), &error))
        return EXIT_FAILURE;
    puts("Success");
    return status_after_printing();
}
