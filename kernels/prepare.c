/* Sorts the mesh as bind would sort a window, but for good and in far longer stretches. Bind then
 * finds blocks of few joints in the caller's order, and no result has to be put back in place. */
#include "prepare.h"

#include "blocks/deltas.h"
#include "blocks/twins.h"

struct order {
    skinlab_order head;
    skinlab_allocator allocator;
};

struct preparer {
    struct sorter *sorter;
    struct twin_finder *finder;
    /* A stretch's vertices are couples of twins, each with a leader and its partner, and others. */
    uint16_t *leaders, *others;
    uint16_t *partners; /* of each leader; any other vertex has itself */
    uint16_t *waiting;  /* for each first twin, the last of its twins */
};

/* Returns how many couples there are: as many as fill whole blocks. */
static size_t find_couples(const struct preparer *preparer, struct stretch_to_sort stretch)
{
    const uint16_t *twins = skinlab_find_twins(preparer->finder, stretch);
    uint16_t *partners = preparer->partners;
    size_t couples = 0;
    for (size_t vertex = 0; vertex < stretch.count; vertex++) {
        partners[vertex] = (uint16_t)vertex;
        size_t last = twins[vertex] == vertex ? vertex : preparer->waiting[twins[vertex]];
        if (last != vertex && partners[last] == last) {
            preparer->leaders[couples++] = (uint16_t)last;
            partners[last] = (uint16_t)vertex;
            partners[vertex] = (uint16_t)last;
        }
        preparer->waiting[twins[vertex]] = (uint16_t)vertex;
    }
    while (couples % TWIN_LANES) {
        uint16_t leader = preparer->leaders[--couples], partner = partners[leader];
        partners[leader] = leader;
        partners[partner] = partner;
    }
    return couples;
}

/* How many of the sorted vertices are in whole blocks before the first that a target moves. */
static size_t before_moved(struct stretch_to_sort sorted)
{
    size_t count = 0;
    while (sorted.moved && count < sorted.count && !sorted.moved[sorted.vertices[count]])
        count++;
    return count - count % MOST_LANES;
}

/* The couples are a block of leaders, the block of their partners, and so on. The others are in
 * blocks that suit the widest vectors, and so narrower ones too. They follow the couples, except
 * for those that would part the two kinds' moved vertices: those are best morphed together. */
static void order_stretch(const struct preparer *preparer, struct stretch_to_sort stretch,
                          uint32_t *sources)
{
    struct stretch_to_sort leaders = {stretch.first, stretch.moved, preparer->leaders,
                                      find_couples(preparer, stretch)};
    struct stretch_to_sort others = {stretch.first, stretch.moved, preparer->others, 0};
    for (size_t vertex = 0; vertex < stretch.count; vertex++)
        if (preparer->partners[vertex] == vertex)
            others.vertices[others.count++] = (uint16_t)vertex;
    skinlab_sort(preparer->sorter, leaders, TWIN_LANES);
    skinlab_sort(preparer->sorter, others, MOST_LANES);
    size_t before = before_moved(others);
    for (size_t i = 0; i < leaders.count; i++) {
        uint32_t *to = sources + before + 2 * i - i % TWIN_LANES;
        to[0] = (uint32_t)(stretch.first + leaders.vertices[i]);
        to[TWIN_LANES] = (uint32_t)(stretch.first + preparer->partners[leaders.vertices[i]]);
    }
    for (size_t i = 0; i < others.count; i++)
        sources[i < before ? i : 2 * leaders.count + i] =
            (uint32_t)(stretch.first + others.vertices[i]);
}

/* Fills `sources` with a permutation. Returns the last vertex in it that no target moves, or the
 * vertex count. */
static size_t order_mesh(struct pool *scratch, const skinlab_mesh *mesh, uint32_t *sources)
{
    size_t count = mesh->vertex_count, unmoved = count;
    size_t capacity = smaller(MOST_SORTED, larger(count, 1));
    struct format positions = {.attributes = 1};
    struct delta_lists deltas;
    skinlab_list_deltas(scratch, mesh, capacity, &deltas);
    struct preparer preparer = {
        .sorter = skinlab_sorter_create(scratch, mesh, capacity),
        .finder = skinlab_twin_finder_create(scratch, mesh, &deltas, positions, capacity),
        .leaders = skinlab_pool_allocate(scratch, capacity, sizeof(uint16_t)),
        .others = skinlab_pool_allocate(scratch, capacity, sizeof(uint16_t)),
        .partners = skinlab_pool_allocate(scratch, capacity, sizeof(uint16_t)),
        .waiting = skinlab_pool_allocate(scratch, capacity, sizeof(uint16_t)),
    };
    for (size_t first = 0; !scratch->out_of_memory && first < count; first += capacity) {
        struct stretch_to_sort stretch = {first, skinlab_find_moved(&deltas, first / capacity),
                                          NULL, smaller(capacity, count - first)};
        order_stretch(&preparer, stretch, sources + first);
        for (size_t i = first; i < first + stretch.count; i++)
            if (!stretch.moved || !stretch.moved[sources[i] - first])
                unmoved = sources[i];
    }
    return unmoved;
}

skinlab_order *skinlab_propose_order(const skinlab_mesh *mesh, const skinlab_allocator *allocator)
{
    size_t count = mesh->vertex_count, padded = round_up(count, MOST_LANES);
    size_t head_words = sizeof(struct order) / sizeof(uint32_t);
    struct order *order =
        skinlab_allocate(allocator, head_words + padded + count, sizeof(uint32_t));
    if (!order)
        return NULL;
    uint32_t *sources = (uint32_t *)(order + 1), *remap = sources + padded;
    *order = (struct order){{sizeof order->head, count, sources, remap}, *allocator};

    struct pool scratch = {.allocator = *allocator};
    size_t unmoved = order_mesh(&scratch, mesh, sources);
    skinlab_pool_release(scratch);
    if (scratch.out_of_memory) {
        skinlab_release_order(&order->head);
        return NULL;
    }
    for (size_t vertex = 0; vertex < count; vertex++)
        remap[sources[vertex]] = (uint32_t)vertex;
    /* A last block that is whole can be written straight to the output. */
    while (unmoved < count && order->head.vertex_count < smaller(padded, UINT32_MAX))
        sources[order->head.vertex_count++] = (uint32_t)unmoved;
    return &order->head;
}

void skinlab_release_order(skinlab_order *head)
{
    struct order *order = (struct order *)head;
    if (order)
        order->allocator.release(order->allocator.context, order);
}
