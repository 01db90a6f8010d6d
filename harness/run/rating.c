#include "harness/run/rating.h"

#define MOST_REFINEMENTS 3

/* Any kernel reads as many floats as it writes, though a crowd's are the same ones each time. */
static struct work least_work(const struct result_case *result)
{
    const struct job *job = &result->keys.job;
    return (struct work){
        .bytes_read = result->bytes_written,
        .bytes_written = result->bytes_written,
        .working_set = result->bytes_written * (1 + 1 / (double)job->instances),
        .cold = job->cache == CACHE_COLD,
        .workers = result->keys.workers,
        .policy = job->pin,
        .isa = job->max_isa,
    };
}

/* False for a kernel that does not state its bytes. */
static bool stated_work(const struct result_case *result, struct work *work)
{
    *work = least_work(result);
    work->bytes_read = result->bytes_read;
    work->working_set = result->working_set;
    work->flops = result->flops > 0 ? result->flops : 0;
    return result->bytes_read > 0;
}

void rating_challenge(struct limits *limits, const struct result_case *result)
{
    struct work work;
    if (!stated_work(result, &work))
        return;
    for (int i = 0; i < MOST_REFINEMENTS && limits_least_ns(limits, &work) > result->real_ns; i++)
        limits_refine(limits, &work);
}

void rate_case(struct limits *limits, struct result_case *result)
{
    struct work work;
    if (stated_work(result, &work))
        result->limit_fraction = limits_least_ns(limits, &work) / result->real_ns;
    work = least_work(result);
    result->floor_ns_per_vertex = limits_least_ns(limits, &work) / case_vertices(&result->keys);
}
