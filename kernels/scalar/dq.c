/* Dual-quaternion skinning (Kavan et al., "Skinning with Dual Quaternions", 2007), a vertex at a
 * time. It keeps the volume of a twisting limb, and takes rigid joints only. */
#include "list.h"
#include "scalar/arrays.h"
#include "scalar/matrix.h"

/* Moves each vertex's heaviest influence to the front, where skin looks for it. */
static void put_heaviest_first(struct arrays *mesh)
{
    for (size_t vertex = 0; vertex < mesh->bound.vertex_count; vertex++) {
        size_t first = mesh->offsets[vertex];
        size_t heaviest = heaviest_influence(mesh->offsets + vertex, mesh->weights);
        float weight = mesh->weights[heaviest];
        uint16_t joint = mesh->joints[heaviest];
        mesh->weights[heaviest] = mesh->weights[first];
        mesh->joints[heaviest] = mesh->joints[first];
        mesh->weights[first] = weight;
        mesh->joints[first] = joint;
    }
}

static skinlab_status bind(const skinlab_mesh *mesh, const skinlab_options *options,
                           skinlab_bound **bound, skinlab_message *message)
{
    struct arrays *arrays = skinlab_arrays_create(mesh, options, 23, 45 + 27 * options->outputs);
    if (arrays && !arrays->bound.pool.out_of_memory) {
        bound_use_quaternions(&arrays->bound);
        put_heaviest_first(arrays);
    }
    return skinlab_bound_finish((struct bound *)arrays, bound, message);
}

INLINE void blend(const struct arrays *mesh, const float *quaternions, size_t vertex, float *sum)
{
    size_t first = mesh->offsets[vertex];
    const float *pivot = quaternions + (size_t)mesh->joints[first] * DUAL_QUATERNION_FLOATS;
    UNROLLED (int c = 0; c < DUAL_QUATERNION_FLOATS; c++)
        sum[c] = mesh->weights[first] * pivot[c];
    for (size_t i = first + 1; i < mesh->offsets[vertex + 1]; i++) {
        const float *q = quaternions + (size_t)mesh->joints[i] * DUAL_QUATERNION_FLOATS;
        float dot = q[0] * pivot[0] + q[1] * pivot[1] + q[2] * pivot[2] + q[3] * pivot[3];
        float weight = dot < 0 ? -mesh->weights[i] : mesh->weights[i];
        UNROLLED (int c = 0; c < DUAL_QUATERNION_FLOATS; c++)
            sum[c] += weight * q[c];
    }
}

/* v + scale * q.xyz x (q.xyz x v + q.w v), with scale = 2 / |q|^2 in place of normalising q. */
INLINE void rotate(const float *q, float scale, const float *v, float *result)
{
    float x = q[1] * v[2] - q[2] * v[1] + q[3] * v[0];
    float y = q[2] * v[0] - q[0] * v[2] + q[3] * v[1];
    float z = q[0] * v[1] - q[1] * v[0] + q[3] * v[2];
    result[0] = v[0] + scale * (q[1] * z - q[2] * y);
    result[1] = v[1] + scale * (q[2] * x - q[0] * z);
    result[2] = v[2] + scale * (q[0] * y - q[1] * x);
}

static void skin(const skinlab_bound *bound, const void *palette, size_t begin, size_t end,
                 const skinlab_output *output, UNUSED uint32_t flags)
{
    const struct arrays *mesh = (const struct arrays *)bound;
    const float *quaternions = (const float *)palette + mesh->bound.joint_count * MATRIX_FLOATS;
    unsigned attributes = mesh->bound.attributes;
    struct cursor out = cursor_at(output, attributes, begin);
    for (size_t vertex = begin; vertex < end; vertex++, cursor_advance(&out, attributes, 1)) {
        float q[DUAL_QUATERNION_FLOATS];
        blend(mesh, quaternions, vertex, q);
        float scale = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        struct sums sums;
        rotate(q, scale, mesh->xyz[POSITION] + 3 * vertex, sums.position);
        sums.position[0] += scale * (q[3] * q[4] - q[7] * q[0] + q[1] * q[6] - q[2] * q[5]);
        sums.position[1] += scale * (q[3] * q[5] - q[7] * q[1] + q[2] * q[4] - q[0] * q[6]);
        sums.position[2] += scale * (q[3] * q[6] - q[7] * q[2] + q[0] * q[5] - q[1] * q[4]);
        if (attributes > NORMAL)
            rotate(q, scale, mesh->xyz[NORMAL] + 3 * vertex, sums.normal);
        if (attributes > TANGENT)
            rotate(q, scale, mesh->xyz[TANGENT] + 3 * vertex, sums.tangent);
        store_sums(&out, attributes, &sums, 1, mesh->bound.unit);
    }
}

const skinlab_kernel skinlab_dq_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "dq",
    .description = "Dual quaternions, scalar",
    .capabilities = CAN_EVERY_RULE,
    .method = SKINLAB_METHOD_DUAL_QUATERNION,
    .bind = bind,
    .pose = skinlab_pose_scalar,
    .skin = skin,
    .release = skinlab_bound_release,
};
