/* The foot of the ladder: the formula as written. The mesh stays in separate arrays; each influence
 * multiplies pose by inverse bind, behind a branch on its weight; the sum is divided by its w. */
#include "list.h"
#include "scalar/arrays.h"
#include "scalar/matrix.h"

static skinlab_status bind(const skinlab_mesh *mesh, const skinlab_options *options,
                           skinlab_bound **bound, skinlab_message *message)
{
    struct arrays *arrays = skinlab_arrays_create(mesh, options, 144 + 21 * options->outputs, 4);
    return skinlab_bound_finish((struct bound *)arrays, bound, message);
}

INLINE void skin_range(const struct arrays *mesh, unsigned attributes, const float *pose,
                       size_t begin, size_t end, const skinlab_output *output)
{
    struct cursor out = cursor_at(output, attributes, begin);
    for (size_t vertex = begin; vertex < end; vertex++, cursor_advance(&out, attributes, 1)) {
        float xyz[3 * MOST_ATTRIBUTES];
        for (unsigned attribute = 0; attribute < attributes; attribute++)
            memcpy(xyz + 3 * attribute, mesh->xyz[attribute] + 3 * vertex, 3 * sizeof(float));
        struct sums sums = {0};
        for (size_t i = mesh->offsets[vertex]; i < mesh->offsets[vertex + 1]; i++) {
            if (mesh->weights[i] == 0)
                continue;
            size_t at = (size_t)mesh->joints[i] * MATRIX_FLOATS;
            add_unposed_influence(&sums, attributes, mesh->bound.inverse_transpose,
                                  mesh->weights[i], pose + at, mesh->bound.inverse_binds + at, xyz);
        }
        store_sums(&out, attributes, &sums, 1 / sums.position[3], mesh->bound.unit);
    }
}

static void skin(const skinlab_bound *bound, const void *palette, size_t begin, size_t end,
                 const skinlab_output *output, UNUSED uint32_t flags)
{
    const struct arrays *mesh = (const struct arrays *)bound;
    if (mesh->bound.attributes == 1)
        skin_range(mesh, 1, palette, begin, end, output);
    else if (mesh->bound.attributes == 2)
        skin_range(mesh, 2, palette, begin, end, output);
    else
        skin_range(mesh, 3, palette, begin, end, output);
}

const skinlab_kernel skinlab_naive_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "naive",
    .description = "Separate arrays, and pose x inverse bind for every influence",
    .capabilities = CAN_EVERY_RULE,
    .bind = bind,
    .pose = skinlab_pose_copy,
    .skin = skin,
    .release = skinlab_bound_release,
};
