#include "harness/results/results.h"
#include "support/quantile.h"

#include <math.h>
#include <stdlib.h>

const char *const status_names[] = {"measured", "declined", "wrong", "crashed",
                                    "hung",     "failed",   NULL};

struct result_case *result_case_create(const struct case_keys *keys)
{
    struct result_case result = {
        .keys = *keys,
        .reason = g_intern_static_string(""),
        .choice = g_intern_static_string(""),
        .drift = 1,
    };
    result.real_ns = result.ns_per_vertex = NAN;
    result.low_ns_per_vertex = result.high_ns_per_vertex = NAN;
    result.max_error = result.bind_ns = result.bytes_per_vertex = NAN;
    result.bytes_read = result.bytes_written = result.flops = result.working_set = NAN;
    result.errors[0] = result.errors[1] = result.errors[2] = NAN;
    result.limit_fraction = result.floor_ns_per_vertex = NAN;
    result.cycles = result.instructions = result.cache_misses = result.branch_misses = NAN;
    return g_memdup2(&result, sizeof result);
}

void result_case_free(struct result_case *result)
{
    if (result)
        g_free(result->repetitions);
    g_free(result);
}

bool result_case_skip(struct result_case *result, enum status status, const char *reason)
{
    g_autofree char *valid =
        g_utf8_make_valid(reason, (gssize)strnlen(reason, sizeof(struct error)));
    result->status = status;
    result->reason = g_intern_string(*valid ? valid : "it gave no reason");
    return false;
}

void result_case_summarise(struct result_case *result)
{
    size_t count = result->repetition_count;
    g_autofree double *times = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        times[i] = result->repetitions[i].real_ns;
    double vertices = case_vertices(&result->keys);
    result->real_ns = quantile(times, count, 0.5);
    result->ns_per_vertex = result->real_ns / vertices;
    result->low_ns_per_vertex = quantile(times, count, 0.25) / vertices;
    result->high_ns_per_vertex = quantile(times, count, 0.75) / vertices;
}
