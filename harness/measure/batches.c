#include "harness/measure/batches.h"

#include <malloc.h>

#include "support/watchdog.h"

/* The cases that are in memory together. The first is the anchor, and is in every batch. */
struct batch {
    const struct group_request *group;
    struct contender *contenders;
    size_t count;
    struct counters *counters;
    struct result_case *anchor; /* as the first batch measured it, or NULL until then */
};

/* Times the batch, and then drops all but the anchor. */
static void finish_batch(struct batch *batch)
{
    struct contender *anchor = &batch->contenders[0];
    if (batch->count <= (batch->anchor ? 1 : 0))
        return;
    if (batch->anchor)
        anchor->result = result_case_create(&batch->anchor->keys);
    sample_cases(batch->contenders, batch->count, batch->group->plan->repetitions,
                 batch->group->plan->min_time, batch->counters);
    for (size_t i = 1; i < batch->count; i++) {
        if (batch->anchor)
            batch->contenders[i].result->drift = anchor->result->real_ns / batch->anchor->real_ns;
        case_free(batch->contenders[i].bound);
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
    size_t used = batch->group->data->bytes;
    for (size_t i = 0; i < batch->count; i++)
        used += case_bytes(batch->contenders[i].bound);
    return ceiling > used ? ceiling - used : 1;
}

static struct bound_case *bind_case(const struct batch *batch, size_t index,
                                    struct result_case **result)
{
    const struct group_request *group = batch->group;
    size_t ceiling = batch->count > 1 ? group->memory_budget : group->memory_limit;
    struct case_request request = {
        .planned = &g_array_index(group->cases, struct planned_case, index),
        .suspect = (int)index,
        .memory_limit = room_under(batch, ceiling),
    };
    if (!request.planned->kernel->plugin)
        return case_bind(group->data, &request, result);
    /* The reference and the other kernels read the same mesh, so the group must start afresh. */
    uint64_t hash = job_data_hash(group->data);
    struct bound_case *bound = case_bind(group->data, &request, result);
    if (job_data_hash(group->data) != hash)
        watchdog_give_up(request.suspect, "it wrote to the mesh that bind was given");
    return bound;
}

static void add_case(struct batch *batch, size_t index, struct result_case **result)
{
    /* A plugin may allocate behind our back, so leave it as much room as the last kernel took. */
    if (batch->count > 1 && room_under(batch, batch->group->memory_budget) <
                                case_bytes(batch->contenders[batch->count - 1].bound))
        finish_batch(batch);
    struct bound_case *bound = bind_case(batch, index, result);
    if ((*result)->status == STATUS_FAILED && batch->count > 1) {
        result_case_free(*result);
        finish_batch(batch);
        bound = bind_case(batch, index, result);
    }
    if (bound && batch->group->verify_only) {
        sample_briefly(&(struct contender){bound, *result});
        case_free(bound);
    } else if (bound) {
        case_time_bind(bound, *result);
        batch->contenders[batch->count++] = (struct contender){bound, *result};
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

void measure_group(const struct group_request *group, struct result_case **results)
{
    const struct workers *workers = group->data->workers;
    g_autofree struct contender *contenders = g_new(struct contender, group->cases->len);
    struct error no_counters;
    struct batch batch = {group, contenders, 0,
                          counters_open(workers->pool, workers->count, &no_counters), NULL};
    size_t count = group->cases->len, first = preferred_anchor(group->cases);
    for (size_t i = first; i < first + count; i++)
        if (!results[i % count])
            add_case(&batch, i % count, &results[i % count]);
    finish_batch(&batch);
    if (batch.count)
        case_free(contenders[0].bound);
    counters_close(batch.counters);
}
