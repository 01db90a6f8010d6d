#include "blocks/deltas.h"

#include "blocks/scratch.h"

void skinlab_list_deltas(struct pool *scratch, const skinlab_mesh *mesh, size_t stretch_vertices,
                         struct delta_lists *lists)
{
    *lists = (struct delta_lists){0};
    if (mesh->morph_count == 0)
        return;
    const uint32_t *offsets = mesh->morph_offsets, *vertices = mesh->morph_vertices;
    size_t stretches = mesh->vertex_count / stretch_vertices + 1, end = offsets[mesh->morph_count];
    *lists = (struct delta_lists){
        .mesh = mesh,
        .stretch_vertices = stretch_vertices,
        .starts = skinlab_pool_allocate(scratch, stretches + 1, sizeof(uint32_t)),
        .deltas = skinlab_pool_allocate(scratch, end - offsets[0], sizeof(struct listed_delta)),
        .moved = skinlab_pool_allocate(scratch, stretch_vertices, sizeof(uint32_t)),
        .last = skinlab_pool_allocate(scratch, stretch_vertices, sizeof(uint32_t)),
    };
    if (scratch->out_of_memory)
        return;
    /* A counting sort. Filling moves each stretch's start on to that of the next. */
    memset(lists->starts, 0, (stretches + 1) * sizeof(uint32_t));
    uint32_t *next = lists->starts + 1;
    for (size_t delta = offsets[0]; delta < end; delta++)
        next[vertices[delta] / stretch_vertices]++;
    sizes_to_starts(next, stretches);
    for (uint32_t target = 0; target < mesh->morph_count; target++)
        for (uint32_t delta = offsets[target]; delta < offsets[target + 1]; delta++)
            lists->deltas[next[vertices[delta] / stretch_vertices]++] =
                (struct listed_delta){delta, target, NO_DELTA};
}

const uint32_t *skinlab_find_moved(const struct delta_lists *lists, size_t stretch)
{
    if (!lists->starts || lists->starts[stretch] == lists->starts[stretch + 1])
        return NULL;
    memset(lists->moved, 0, lists->stretch_vertices * sizeof(uint32_t));
    size_t first = stretch * lists->stretch_vertices;
    uint32_t bit = 1u << 31, target = lists->deltas[lists->starts[stretch]].target;
    for (uint32_t i = lists->starts[stretch]; i < lists->starts[stretch + 1]; i++) {
        if (lists->deltas[i].target != target && bit > 1)
            bit >>= 1;
        target = lists->deltas[i].target;
        size_t vertex = lists->mesh->morph_vertices[lists->deltas[i].delta] - first;
        lists->deltas[i].earlier = lists->moved[vertex] ? lists->last[vertex] : NO_DELTA;
        lists->last[vertex] = i;
        lists->moved[vertex] |= bit;
    }
    return lists->moved;
}

bool skinlab_moved_alike(const struct delta_lists *lists, unsigned attributes, size_t a, size_t b)
{
    if (!lists->moved[a] || !lists->moved[b])
        return lists->moved[a] == lists->moved[b];
    uint32_t i = lists->last[a], j = lists->last[b];
    while (i != NO_DELTA && j != NO_DELTA) {
        struct listed_delta p = lists->deltas[i], q = lists->deltas[j];
        bool differ = p.target != q.target;
        for (unsigned attribute = 0; attribute < attributes; attribute++) {
            const float *xyz = mesh_deltas(lists->mesh, attribute);
            for (size_t c = 0; xyz && c < 3; c++)
                differ |= float_bits(xyz[3 * (size_t)p.delta + c]) !=
                          float_bits(xyz[3 * (size_t)q.delta + c]);
        }
        if (differ)
            return false;
        i = p.earlier;
        j = q.earlier;
    }
    return i == j;
}
