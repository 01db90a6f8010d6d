#include "rigging/check/seams.h"

#include "rigging/blend.h"
#include "rigging/near_pairs.h"

struct counter {
    const struct rig *rig;
    struct blend blend;
    GArray *sets[2];
    struct seam_pairs pairs;
};

static bool sets_differ(struct counter *counter, const struct weight_set *a,
                        const struct weight_set *b)
{
    double difference = weight_difference(&counter->blend, counter->rig, a->vertex, b->vertex);
    if (difference > counter->pairs.example_difference) {
        counter->pairs.example_difference = difference;
        counter->pairs.example[0] = MIN(a->vertex, b->vertex);
        counter->pairs.example[1] = MAX(a->vertex, b->vertex);
    }
    return difference > SEAM_DIFFERENCE;
}

/* Takes the pairs that agree from all pairs. Only sets of weights are compared, and only those of
 * about the same rank, so a crowded point costs little. */
static void count_between(void *context, struct vertex_list a, struct vertex_list b)
{
    struct counter *counter = context;
    list_weight_sets(counter->rig, a.vertices, a.count, counter->sets[0]);
    list_weight_sets(counter->rig, b.vertices, b.count, counter->sets[1]);
    const struct weight_set *first = (const void *)counter->sets[1]->data, *nearby = first;
    const struct weight_set *end = first + counter->sets[1]->len;
    uint64_t count = (uint64_t)a.count * b.count;
    for (guint i = 0; i < counter->sets[0]->len; i++) {
        const struct weight_set *set = &g_array_index(counter->sets[0], struct weight_set, i);
        while (nearby < end && nearby->rank < set->rank - SEAM_DIFFERENCE)
            nearby++;
        for (const struct weight_set *other = nearby;
             other < end && other->rank <= set->rank + SEAM_DIFFERENCE; other++)
            if (!sets_differ(counter, set, other))
                count -= (uint64_t)set->count * other->count;
        /* For the example: if any set is out of reach, one of these is. */
        sets_differ(counter, set, first);
        sets_differ(counter, set, end - 1);
    }
    counter->pairs.count += a.vertices == b.vertices ? count / 2 : count;
}

struct seam_pairs count_seam_pairs(const struct rig *rig, const struct twins *twins)
{
    g_autoptr(GArray) first = g_array_new(false, false, sizeof(struct weight_set));
    g_autoptr(GArray) second = g_array_new(false, false, sizeof(struct weight_set));
    struct counter counter = {.rig = rig, .blend = blend_create(rig), .sets = {first, second}};
    /* A group is a chain of near points, whose ends may be too far apart to be a pair. */
    struct near_search search = {rig->positions, TWIN_DISTANCE * twins->diagonal, count_between,
                                 &counter};
    g_autofree uint32_t *members = g_memdup2(twins->members, rig->vertex_count * sizeof *members);
    for (const uint32_t *start = twins->starts; start < twins->starts + twins->group_count; start++)
        if (start[1] - start[0] > 1)
            find_near_pairs(&search, (struct vertex_list){members + *start, start[1] - start[0]});
    blend_free(&counter.blend);
    return counter.pairs;
}
