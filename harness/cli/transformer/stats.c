#include "harness/cli/transformer/stats.h"

#include "support/array.h"
#include "support/output_file.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

static const char *const stage_names[STAGE_COUNT] = {
    "read_obj_mesh",      "read_weights_json", "read_inverse_bind_pose_json",
    "read_new_pose_json", "cpu_skinning",      "write_obj_mesh",
};

double stats_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Printed by hand, since cJSON cannot keep three decimals. The program stays in the C locale. */
static void print_stage(FILE *stream, const char *name, double microseconds, const char *after)
{
    fprintf(stream, "    {\"stage\": \"%s\", \"microseconds\": %.3f}%s", name, microseconds, after);
}

static int compare_times(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static bool print_bench(FILE *stream, const struct stats *stats, struct error *error)
{
    size_t count = stats->run_count;
    bool copied = true;
    double *sorted = array_copy(stats->runs, count, sizeof *sorted, &copied);
    if (!sorted)
        return FAIL(error, "out of memory for the times of %zu runs", count);
    qsort(sorted, count, sizeof *sorted, compare_times);
    double mean = 0, variance = 0;
    for (size_t i = 0; i < count; i++)
        mean += sorted[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += (sorted[i] - mean) * (sorted[i] - mean) / (double)count;
    fprintf(stream,
            ",\n  \"bench\": {\n"
            "    \"runs\": %zu,\n"
            "    \"min_microseconds\": %.3f,\n"
            "    \"max_microseconds\": %.3f,\n"
            "    \"mean_microseconds\": %.3f,\n"
            "    \"median_microseconds\": %.3f,\n"
            "    \"stddev_microseconds\": %.3f\n"
            "  }",
            count, sorted[0], sorted[count - 1], mean,
            (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sqrt(variance));
    free(sorted);
    return true;
}

bool stats_write(const char *path, const struct stats *stats, struct error *error)
{
    double total = stats_now() - stats->start;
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
    bool printed = stats->finished <= STAGE_SKIN || stats->run_count < 2 ||
                   print_bench(file.stream, stats, error);
    fputs("\n}\n", file.stream);
    return output_close(&file, printed, error);
}
