/* `aos` with the matrix product moved into `pose`: once per joint, not once per influence. */
#include "ladder/records.h"
#include "list.h"
#include "scalar/matrix.h"

static skinlab_status bind(const skinlab_mesh *mesh, const skinlab_options *options,
                           skinlab_bound **bound, skinlab_message *message)
{
    static const struct record_flops flops = {{32, 53, 74}, {4, 4, 4}, true};
    return skinlab_records_bind(mesh, options, &flops, bound, message);
}

INLINE void skin_vertex(const struct vertex *v)
{
    struct sums sums = {0};
#pragma GCC unroll 4
    for (size_t slot = 0; slot < v->slots; slot++) {
        if (v->weights[slot] == 0)
            continue;
        size_t at = (size_t)v->joints[slot] * MATRIX_FLOATS;
        add_influence(&sums, v->attributes, 4, v->weights[slot], v->palette + at,
                      v->normal_palette + at, v->xyz);
    }
    store_sums(&v->out, v->attributes, &sums, 1 / sums.position[3], v->unit);
}

static void skin(const skinlab_bound *bound, const void *palette, size_t begin, size_t end,
                 const skinlab_output *output, UNUSED uint32_t flags)
{
    walk_records(bound, palette, begin, end, output, skin_vertex);
}

const skinlab_kernel skinlab_precomputed_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "precomputed",
    .description = "One skin matrix per joint and frame",
    .capabilities = CAN_EVERY_RULE,
    .bind = bind,
    .pose = skinlab_pose_scalar,
    .skin = skin,
    .release = skinlab_bound_release,
};
