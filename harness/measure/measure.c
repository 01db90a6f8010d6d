#include "harness/measure/measure.h"

#include <malloc.h>

#include "harness/measure/benchmark.h"
#include "harness/measure/workload.h"
#include "harness/platform/counters.h"
#include "support/clock.h"
#include "support/watchdog.h"

#define STALL_FACTOR 4

struct contender {
    struct workload *workload;
    struct result_case *result;
    const struct counters *counters; /* or NULL */
    double min_time;
    double quickest; /* seconds per iteration, so far */
    bool calibrated;
    double counts[COUNTER_KINDS], counted_iterations;
};

/* The cases that are in memory together. The first is the anchor, and is in every batch. */
struct batch {
    const struct measurement *measurement;
    struct contender *contenders;
    size_t count;
    struct counters *counters;
    struct result_case *anchor; /* as the first batch measured it, or NULL until then */
};

static void warm_up(void *context)
{
    workload_warm_up(((struct contender *)context)->workload);
}

static double time_and_count(struct contender *contender, size_t iterations)
{
    if (!contender->counters)
        return workload_time(contender->workload, iterations);
    double before[COUNTER_KINDS], after[COUNTER_KINDS];
    counters_read(contender->counters, contender->result->keys.workers, before);
    double seconds = workload_time(contender->workload, iterations);
    counters_read(contender->counters, contender->result->keys.workers, after);
    for (int kind = 0; kind < COUNTER_KINDS; kind++)
        contender->counts[kind] += after[kind] - before[kind];
    contender->counted_iterations += (double)iterations;
    return seconds;
}

static double time_contender(void *context, size_t iterations)
{
    struct contender *contender = context;
    double seconds = time_and_count(contender, iterations), count = (double)iterations;
    /* Google Benchmark keeps the first count that lasts min_time, so one stall during its search
     * would leave every repetition far too short. */
    if (!contender->calibrated && seconds >= contender->min_time &&
        count * contender->quickest < contender->min_time / STALL_FACTOR)
        seconds = time_and_count(contender, iterations);
    contender->calibrated |= seconds >= contender->min_time;
    contender->quickest = MIN(contender->quickest, seconds / count);
    return seconds;
}

static void add_repetition(void *context, size_t iterations, double real_ns, double cpu_ns)
{
    struct result_case *result = ((struct contender *)context)->result;
    result->repetitions[result->repetition_count++] =
        (struct repetition){iterations, real_ns, cpu_ns};
}

static void time_contenders(const struct batch *batch)
{
    const struct plan *plan = batch->measurement->plan;
    bool cold = batch->measurement->stage->job.cache == CACHE_COLD;
    g_autofree struct benchmark_case *cases = g_new(struct benchmark_case, batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        struct contender *contender = &batch->contenders[i];
        contender->result->repetitions = g_new(struct repetition, plan->repetitions);
        contender->counters = cold ? NULL : batch->counters; /* they would count the evictions */
        double start = seconds_now();
        contender->quickest = workload_time(contender->workload, 1);
        /* Evictions take far longer than the iterations between them. Counting them towards
         * --min-time keeps a cold repetition as short as a warm one. */
        contender->min_time =
            plan->min_time * (cold ? contender->quickest / (seconds_now() - start) : 1);
        contender->calibrated = false;
        cases[i] = (struct benchmark_case){contender, contender->min_time};
    }
    static const struct benchmark_calls calls = {warm_up, time_contender, add_repetition};
    benchmark_run(&calls, cases, batch->count, plan->repetitions);

    for (size_t i = 0; i < batch->count; i++) {
        const struct contender *contender = &batch->contenders[i];
        struct result_case *result = contender->result;
        result_case_summarise(result);
        if (contender->counters) {
            result->cycles = contender->counts[COUNTER_CYCLES] / contender->counted_iterations;
            result->instructions =
                contender->counts[COUNTER_INSTRUCTIONS] / contender->counted_iterations;
            result->cache_misses =
                contender->counts[COUNTER_CACHE_MISSES] / contender->counted_iterations;
        }
        workload_verify_again(contender->workload, result);
    }
}

/* Times the batch, and then drops all but the anchor. */
static void finish_batch(struct batch *batch)
{
    struct contender *anchor = &batch->contenders[0];
    if (batch->count <= (batch->anchor ? 1 : 0))
        return;
    if (batch->anchor)
        anchor->result = result_case_create(&batch->anchor->keys);
    time_contenders(batch);
    for (size_t i = 1; i < batch->count; i++) {
        if (batch->anchor)
            batch->contenders[i].result->drift = anchor->result->real_ns / batch->anchor->real_ns;
        workload_free(batch->contenders[i].workload);
    }
    if (batch->anchor)
        result_case_free(anchor->result);
    else
        batch->anchor = anchor->result;
    batch->count = 1;
    malloc_trim(0);
}

/* Never 0, which would mean no limit. */
static size_t room_under(const struct batch *batch, size_t ceiling)
{
    size_t used = batch->measurement->stage->bytes;
    for (size_t i = 0; i < batch->count; i++)
        used += workload_bytes(batch->contenders[i].workload);
    return ceiling > used ? ceiling - used : 1;
}

static struct workload *create_workload(const struct batch *batch, size_t index,
                                        struct result_case **result)
{
    const struct measurement *measurement = batch->measurement;
    size_t ceiling = batch->count > 1 ? measurement->memory_budget : measurement->memory_limit;
    struct workload_request request = {
        .planned = &g_array_index(measurement->cases, struct planned_case, index),
        .suspect = (int)index,
        .memory_limit = room_under(batch, ceiling),
    };
    if (!request.planned->kernel->plugin)
        return workload_create(measurement->stage, &request, result);
    /* The reference and the other kernels read the same mesh, so the group must start afresh. */
    uint64_t hash = stage_hash(measurement->stage);
    struct workload *workload = workload_create(measurement->stage, &request, result);
    if (stage_hash(measurement->stage) != hash)
        watchdog_give_up(request.suspect, "it wrote to the mesh that bind was given");
    return workload;
}

static void add_case(struct batch *batch, size_t index, struct result_case **result)
{
    /* A plugin may allocate behind our back, so leave it as much room as the last kernel took. */
    if (batch->count > 1 && room_under(batch, batch->measurement->memory_budget) <
                                workload_bytes(batch->contenders[batch->count - 1].workload))
        finish_batch(batch);
    struct workload *workload = create_workload(batch, index, result);
    if ((*result)->status == STATUS_FAILED && batch->count > 1) {
        result_case_free(*result);
        finish_batch(batch);
        workload = create_workload(batch, index, result);
    }
    if (workload && batch->measurement->verify_only) {
        /* A case that passed has at least one repetition. */
        double ns = workload_time(workload, 1) * 1e9;
        (*result)->repetitions =
            g_memdup2(&(struct repetition){1, ns, ns}, sizeof(struct repetition));
        (*result)->repetition_count = 1;
        result_case_summarise(*result);
        workload_free(workload);
    } else if (workload) {
        workload_time_bind(workload, *result);
        batch->contenders[batch->count++] =
            (struct contender){.workload = workload, .result = *result};
    }
}

/* `auto` is small and quick, and most ratios that matter are to it. */
static size_t preferred_anchor(const GArray *cases)
{
    for (size_t i = 0; i < cases->len; i++)
        if (strcmp(g_array_index(cases, struct planned_case, i).keys.kernel, "auto") == 0)
            return i;
    return 0;
}

void measure_cases(const struct measurement *measurement, struct result_case **results)
{
    const struct workers *workers = measurement->stage->workers;
    g_autofree struct contender *contenders = g_new(struct contender, measurement->cases->len);
    struct error no_counters;
    struct batch batch = {measurement, contenders, 0,
                          counters_open(workers->pool, workers->count, &no_counters), NULL};
    size_t count = measurement->cases->len, first = preferred_anchor(measurement->cases);
    for (size_t i = first; i < first + count; i++)
        if (!results[i % count])
            add_case(&batch, i % count, &results[i % count]);
    finish_batch(&batch);
    if (batch.count)
        workload_free(contenders[0].workload);
    counters_close(batch.counters);
}
