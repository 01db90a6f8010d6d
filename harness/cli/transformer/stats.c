#include "harness/cli/transformer/stats.h"

#include "support/clock.h"
#include "support/output_file.h"
#include "support/quantile.h"

#include <math.h>

static const char *const stage_names[STAGE_COUNT] = {
    "read_obj_mesh",      "read_weights_json", "read_inverse_bind_pose_json",
    "read_new_pose_json", "cpu_skinning",      "write_obj_mesh",
};

/* Printed by hand, since cJSON cannot keep three decimals. The program stays in the C locale. */
static void print_stage(FILE *stream, const char *name, double seconds, const char *after)
{
    fprintf(stream, "    {\"stage\": \"%s\", \"microseconds\": %.3f}%s", name, 1e6 * seconds,
            after);
}

static void print_bench(FILE *stream, double *runs, size_t count)
{
    double median = quantile(runs, count, 0.5), mean = 0, variance = 0;
    for (size_t i = 0; i < count; i++)
        mean += runs[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += (runs[i] - mean) * (runs[i] - mean) / (double)count;
    fprintf(stream,
            ",\n  \"bench\": {\n"
            "    \"runs\": %zu,\n"
            "    \"min_microseconds\": %.3f,\n"
            "    \"max_microseconds\": %.3f,\n"
            "    \"mean_microseconds\": %.3f,\n"
            "    \"median_microseconds\": %.3f,\n"
            "    \"stddev_microseconds\": %.3f\n"
            "  }",
            count, 1e6 * runs[0], 1e6 * runs[count - 1], 1e6 * mean, 1e6 * median,
            1e6 * sqrt(variance));
}

bool stats_write(const char *path, const struct stats *stats, struct error *error)
{
    double total = seconds_now() - stats->start;
    struct output_file file;
    if (!output_open(&file, path, error))
        return false;
    fputs("{\n  \"unit\": \"microseconds\",\n  \"stages\": [\n", file.stream);
    for (enum stage stage = 0; stage < stats->finished; stage++) {
        if (stage != STAGE_SKIN)
            print_stage(file.stream, stage_names[stage], stats->stages[stage], ",\n");
        for (size_t run = 0; stage == STAGE_SKIN && run < stats->run_count; run++)
            print_stage(file.stream, stage_names[stage], stats->runs[run], ",\n");
    }
    print_stage(file.stream, "total", total, "\n  ]");
    if (stats->finished > STAGE_SKIN && stats->run_count > 1)
        print_bench(file.stream, stats->runs, stats->run_count);
    fputs("\n}\n", file.stream);
    return output_commit(&file, error);
}
