/* `auto` for morph targets, packing and bounds: each range is morphed into a mesh of its own, which
 * a plain kernel binds and skins, and is then packed. */
#include "passes.h"

#include "bound.h"

#include <stdlib.h>
#include <string.h>

struct stepwise {
    struct bound bound;
    const skinlab_kernel *inner;
    skinlab_mesh mesh;
    skinlab_options options;
};

static void *keep(struct bound *bound, const void *from, size_t count, size_t size, size_t stride)
{
    char *to = from ? skinlab_bound_allocate(bound, count, size) : NULL;
    for (size_t i = 0; to && i < count; i++)
        memcpy(to + i * size, (const char *)from + i * stride, size);
    return to;
}

static void pose(const skinlab_bound *head, const float *matrices, void *palette)
{
    memcpy(palette, matrices, ((const struct bound *)head)->joint_count * CACHE_LINE);
}

static void morph(const skinlab_bound *head, const float *weights, void *palette)
{
    const struct stepwise *s = (const struct stepwise *)head;
    for (size_t t = 0; t < s->mesh.morph_count; t++)
        ((float *)palette)[s->mesh.joint_count * MATRIX_FLOATS + t] = weights[t];
}

static void skin(const skinlab_bound *head, const void *palette, size_t begin, size_t end,
                 const skinlab_output *output, uint32_t flags)
{
    const struct stepwise *s = (const struct stepwise *)head;
    const float *weights = (const float *)palette + s->mesh.joint_count * MATRIX_FLOATS;
    skinlab_mesh part = s->mesh;
    size_t count = part.vertex_count = end - begin;
    float *xyz = calloc(count + end, 36), *skinned = xyz + 9 * count;
    if (!xyz)
        abort();
    for (unsigned a = 0; a < s->bound.attributes; a++) {
        float *to = memcpy(xyz + 3 * a * count, mesh_attribute(&s->mesh, a, begin), count * 12);
        for (size_t t = 0; mesh_deltas(&part, a) && t < part.morph_count; t++)
            for (size_t d = part.morph_offsets[t]; weights[t] != 0 && d < part.morph_offsets[t + 1];
                 d++)
                for (size_t c = 0, v = part.morph_vertices[d]; v >= begin && v < end && c < 3; c++)
                    to[3 * (v - begin) + c] += weights[t] * mesh_deltas(&part, a)[3 * d + c];
    }
    part.positions = xyz;
    part.normals = xyz + 3 * count;
    part.tangents = xyz + 6 * count;
    part.influence_offsets += begin;
    part.morph_count = 0;
    skinlab_options plain = {
        .size = sizeof plain, .outputs = s->options.outputs, .normal_rule = s->options.normal_rule};
    skinlab_bound *bound;
    if (skinlab_bind(s->inner, &part, &plain, &bound, NULL) != SKINLAB_OK)
        abort();
    void *inner = skinlab_bound_allocate((struct bound *)bound, bound->palette_size, 1);
    skinlab_output floats = {.size = sizeof floats,
                             .positions = skinned,
                             .normals = skinned + 3 * end,
                             .tangents = skinned + 6 * end};
    skinlab_output range = {.size = sizeof range,
                            .positions = skinned + 3 * begin,
                            .normals = skinned + 3 * (end + begin),
                            .tangents = skinned + 3 * (2 * end + begin)};
    skinlab_pose(bound, palette, inner);
    skinlab_skin(bound, inner, 0, count, &range, 0);
    skinlab_pack(&s->mesh, &s->options, &floats, begin, end, output, flags);
    skinlab_release(bound);
    free(xyz);
}

static const skinlab_kernel kernels[2] = {
    {sizeof *kernels, "auto", "", 0, CAN_EVERYTHING, SKINLAB_METHOD_LINEAR, NULL, pose, skin,
     skinlab_bound_release, morph},
    {sizeof *kernels, "dq-auto", "", 0, CAN_EVERYTHING, SKINLAB_METHOD_DUAL_QUATERNION, NULL, pose,
     skin, skinlab_bound_release, morph},
};

skinlab_status skinlab_stepwise_bind(const skinlab_kernel *inner, const skinlab_mesh *mesh,
                                     const skinlab_options *options, skinlab_bound **result,
                                     skinlab_message *message)
{
    struct stepwise *s = skinlab_bound_create(sizeof *s, mesh, options);
    struct bound *b = (struct bound *)s;
    if (s) {
        size_t n = mesh->vertex_count, influences = n ? mesh->influence_offsets[n] : 0;
        size_t targets = mesh->morph_count, deltas = targets ? mesh->morph_offsets[targets] : 0;
        s->inner = inner;
        s->options = *options;
        s->mesh = (skinlab_mesh){
            .size = sizeof s->mesh,
            .vertex_count = n,
            .joint_count = mesh->joint_count,
            .positions = keep(b, mesh->positions, n, 12, mesh->position_stride),
            .normals = keep(b, mesh->normals, n, 12, mesh->normal_stride),
            .tangents = keep(b, mesh->tangents, n, 12, mesh->tangent_stride),
            .position_stride = 12,
            .normal_stride = 12,
            .tangent_stride = 12,
            .influence_offsets = keep(b, mesh->influence_offsets, n + 1, 4, 4),
            .influence_joints = keep(b, mesh->influence_joints, influences, 2, 2),
            .influence_weights = keep(b, mesh->influence_weights, influences, 4, 4),
            .inverse_binds = b->inverse_binds,
            .tangent_signs = keep(b, mesh->tangent_signs, n, 4, mesh->tangent_sign_stride),
            .uvs =
                options->uv_size ? keep(b, mesh->uvs, n, options->uv_size, mesh->uv_stride) : NULL,
            .morph_count = targets,
            .morph_offsets = keep(b, mesh->morph_offsets, targets + 1, 4, 4),
            .morph_vertices = keep(b, mesh->morph_vertices, deltas, 4, 4),
            .morph_positions = keep(b, mesh->morph_positions, deltas, 12, 12),
            .morph_normals = keep(b, mesh->morph_normals, deltas, 12, 12),
            .morph_tangents = keep(b, mesh->morph_tangents, deltas, 12, 12),
        };
        b->head.kernel = &kernels[inner->method];
        b->head.granule = 1024;
        b->head.palette_size = round_up(mesh->joint_count * CACHE_LINE + targets * 4, CACHE_LINE);
    }
    return skinlab_bound_finish(b, result, message);
}
