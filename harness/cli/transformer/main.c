/* transformer: skins one OBJ mesh, and reports the time of each stage. See docs/transformer.md. */
#include "datasets/formats/json/joints_json.h"
#include "datasets/formats/json/weights_json.h"
#include "datasets/formats/obj/obj_template.h"
#include "datasets/weights.h"
#include "harness/cli/transformer/skinning.h"
#include "harness/cli/transformer/stats.h"
#include "support/output_file.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>

struct job {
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

static bool skin(struct job *job, struct error *error)
{
    const struct skin_files *inputs = &job->options.inputs;
    if (!skin_files_check(inputs, &job->rig, job->mesh.obj.counts[OBJ_POSITION], job->pose_joints,
                          error))
        return false;
    if (!rig_normalise(&job->rig, warn, error))
        return error_prefix(error, "%s", inputs->weights);
    job->stats.run_count = job->options.runs;
    job->stats.runs = calloc(job->options.runs, sizeof *job->stats.runs);
    if (!job->stats.runs)
        return FAIL(error, "out of memory for the times of %zu runs", job->options.runs);
    return skin_mesh(&job->mesh, &job->rig, &job->options, job->stats.runs, error);
}

static bool run_stage(struct job *job, enum stage stage, struct error *error)
{
    const struct skin_files *inputs = &job->options.inputs;
    switch (stage) {
    case STAGE_READ_MESH:
        return obj_template_read(&job->mesh, inputs->mesh, error);
    case STAGE_READ_WEIGHTS:
        return weights_json_read(inputs->weights, &job->rig, error);
    case STAGE_READ_INVERSE_BINDS:
        return inverse_binds_json_read(inputs->inverse_binds, false, &job->rig, error);
    case STAGE_READ_POSE:
        return pose_json_read(inputs->pose, &job->rig, &job->pose_joints, error);
    case STAGE_SKIN:
        return skin(job, error);
    default:
        return output_open(&job->output, job->options.output, error) &&
               obj_template_print(&job->mesh, job->output.stream, error) &&
               output_finish(&job->output, error);
    }
}

static bool run_stages(struct job *job, struct error *error)
{
    for (struct stats *stats = &job->stats; stats->finished < STAGE_COUNT; stats->finished++) {
        double start = stats_now();
        if (!run_stage(job, stats->finished, error))
            return false;
        stats->stages[stats->finished] = stats_now() - start;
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
    struct job job = {.stats.start = stats_now(), .options = options_parse(argc, argv)};
    struct error error;
    bool succeeded = report(run_stages(&job, &error), &error);
    obj_template_free(&job.mesh);
    rig_free(&job.rig);

    /* The mesh goes into place last, so that no error at all replaces an existing one. */
    if (!succeeded)
        output_abandon(&job.output); /* frees the disk for the stats */
    succeeded &= report(stats_write(job.options.stats, &job.stats, &error), &error);
    free(job.stats.runs);
    if (!succeeded) {
        output_abandon(&job.output);
        return EXIT_FAILURE;
    }
    if (!report(output_commit(&job.output, &error), &error))
        return EXIT_FAILURE;
    puts("Success");
    return status_after_printing();
}
