/* Orders a mesh by joint set, and pads it to whole blocks. */
#include "prepare.h"

#include "bound.h"

#include <stdlib.h>

struct order {
    skinlab_order head;
    skinlab_allocator allocator;
};

static int ascending(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

skinlab_order *skinlab_propose_order(const skinlab_mesh *mesh, const skinlab_allocator *allocator)
{
    size_t count = mesh->vertex_count, padded = mesh->morph_count ? count : round_up(count, 16);
    uint64_t *keys = skinlab_allocate(allocator, count, sizeof *keys);
    struct order *order =
        keys ? skinlab_allocate(allocator, count + padded + sizeof *order, sizeof(uint32_t)) : NULL;
    if (order) {
        uint32_t *sources = (uint32_t *)(order + 1), *remap = sources + padded;
        *order = (struct order){{sizeof order->head, padded, sources, remap}, *allocator};
        for (size_t v = 0; v < count; v++) {
            uint32_t hash = 0;
            for (size_t i = mesh->influence_offsets[v]; i < mesh->influence_offsets[v + 1]; i++) {
                uint32_t joint = mesh->influence_joints[i] + 1u;
                hash += joint * joint * joint * 0x9e3779b9u >> 8;
            }
            keys[v] = (uint64_t)hash << 32 | v;
        }
        qsort(keys, count, sizeof *keys, ascending);
        for (size_t v = 0; v < padded; v++)
            sources[v] = (uint32_t)keys[smaller(v, count - 1)];
        for (size_t v = 0; v < count; v++)
            remap[sources[v]] = (uint32_t)v;
    }
    if (keys)
        allocator->release(allocator->context, keys);
    return (skinlab_order *)order;
}

void skinlab_release_order(skinlab_order *head)
{
    struct order *order = (struct order *)head;
    if (order)
        order->allocator.release(order->allocator.context, order);
}
