#include "scalar/arrays.h"

#include <string.h>

struct arrays *skinlab_arrays_create(const skinlab_mesh *mesh, const skinlab_options *options,
                                     unsigned flops_per_influence, unsigned flops_per_vertex)
{
    struct arrays *arrays = skinlab_bound_create(sizeof *arrays, mesh, options);
    size_t count = mesh->vertex_count;
    if (!arrays || count == 0)
        return arrays;
    struct bound *bound = &arrays->bound;
    uint32_t first = mesh->influence_offsets[0];
    size_t influences = mesh->influence_offsets[count] - first;
    for (unsigned attribute = 0; attribute < bound->attributes; attribute++)
        arrays->xyz[attribute] = skinlab_bound_allocate(bound, count, 3 * sizeof(float));
    arrays->offsets = skinlab_bound_allocate(bound, count + 1, sizeof(uint32_t));
    arrays->joints = skinlab_bound_allocate(bound, influences, sizeof(uint16_t));
    arrays->weights = skinlab_bound_allocate(bound, influences, sizeof(float));
    if (bound->pool.out_of_memory)
        return arrays;

    for (unsigned attribute = 0; attribute < bound->attributes; attribute++)
        for (size_t vertex = 0; vertex < count; vertex++)
            memcpy(arrays->xyz[attribute] + 3 * vertex, mesh_attribute(mesh, attribute, vertex),
                   3 * sizeof(float));
    for (size_t vertex = 0; vertex <= count; vertex++)
        arrays->offsets[vertex] = mesh->influence_offsets[vertex] - first;
    memcpy(arrays->joints, mesh->influence_joints + first, influences * sizeof(uint16_t));
    memcpy(arrays->weights, mesh->influence_weights + first, influences * sizeof(float));
    bound->head.flops =
        (uint64_t)influences * flops_per_influence + (uint64_t)count * flops_per_vertex;
    return arrays;
}
