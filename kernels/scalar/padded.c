/* `precomputed` as straight-line code: empty slots are multiplied by their zero, and w, which is
 * always 1, is dropped. It wins where branches on the weights are mispredicted. */
#include "ladder/records.h"
#include "list.h"
#include "scalar/matrix.h"

static skinlab_status bind(const skinlab_mesh *mesh, const skinlab_options *options,
                           skinlab_bound **bound, skinlab_message *message)
{
    static const struct record_flops flops = {.per_slot = {24, 45, 66}};
    return skinlab_records_bind(mesh, options, &flops, bound, message);
}

INLINE void skin_vertex(const struct vertex *v)
{
    struct sums sums = {0};
#pragma GCC unroll 4
    for (size_t slot = 0; slot < v->slots; slot++) {
        size_t at = (size_t)v->joints[slot] * MATRIX_FLOATS;
        add_influence(&sums, v->attributes, 3, v->weights[slot], v->palette + at,
                      v->normal_palette + at, v->xyz);
    }
    store_sums(&v->out, v->attributes, &sums, 1, v->unit);
}

static void skin(const skinlab_bound *bound, const void *palette, size_t begin, size_t end,
                 const skinlab_output *output, UNUSED uint32_t flags)
{
    walk_records(bound, palette, begin, end, output, skin_vertex);
}

const skinlab_kernel skinlab_padded_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "padded",
    .description = "Fixed slots padded with zeros: no branches and no w",
    .capabilities = CAN_EVERY_RULE,
    .bind = bind,
    .pose = skinlab_pose_scalar,
    .skin = skin,
    .release = skinlab_bound_release,
};
