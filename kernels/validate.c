#include "validate.h"

#include "bound.h"

#include <math.h>

#define SUM_TOLERANCE 1e-3
#define INVALID(...) skinlab_refuse(SKINLAB_INVALID, message, __VA_ARGS__)

/* With no early exit, so that it is vectorised: this is a good part of what a bind costs. */
INLINE bool all_finite(const float *values, size_t count)
{
    unsigned bad = 0;
    for (size_t i = 0; i < count; i++)
        bad |= values[i] * 0 != 0;
    return !bad;
}

static skinlab_status validate_inverse_binds(const skinlab_mesh *mesh, skinlab_message *message)
{
    if (mesh->joint_count < 1 || mesh->joint_count > SKINLAB_MAX_JOINTS)
        return INVALID("the mesh has %zu joints; it may have 1 to %u", mesh->joint_count,
                       SKINLAB_MAX_JOINTS);
    if (!mesh->inverse_binds)
        return INVALID("the mesh has no inverse bind matrices");
    for (size_t joint = 0; joint < mesh->joint_count; joint++) {
        const float *m = mesh->inverse_binds + joint * MATRIX_FLOATS;
        if (!all_finite(m, MATRIX_FLOATS))
            return INVALID("the inverse bind of joint %zu is not finite", joint);
        if (fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) > 1e-3f)
            return INVALID("the last row of the inverse bind of joint %zu is not 0 0 0 1; it may "
                           "be row-major, and must be column-major",
                           joint);
    }
    return SKINLAB_OK;
}

static skinlab_status validate_attribute(const skinlab_mesh *mesh, unsigned attribute,
                                         skinlab_message *message)
{
    const char *name = (const char *[]){"position", "normal", "tangent"}[attribute];
    const float *xyz = (const float *[]){mesh->positions, mesh->normals, mesh->tangents}[attribute];
    size_t stride =
        (size_t[]){mesh->position_stride, mesh->normal_stride, mesh->tangent_stride}[attribute];
    if (!xyz)
        return INVALID("the mesh has no %ss, which the options ask for", name);
    if (stride < XYZ_BYTES || stride % sizeof(float))
        return INVALID("the %s stride is %zu; it must be 0, or a multiple of 4 from 12 up", name,
                       stride);
    if (stride == XYZ_BYTES && all_finite(xyz, 3 * mesh->vertex_count))
        return SKINLAB_OK;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const float *v = xyz + vertex * (stride / sizeof(float));
        if (!all_finite(v, 3))
            return INVALID("the %s of vertex %zu is not finite", name, vertex);
    }
    return SKINLAB_OK;
}

/* Whether all is well, without the loop per vertex whose length the CPU cannot predict: a vertex's
 * sum is the difference of two running sums. It says no, too, where it does not apply. */
static bool influences_are_plain(const skinlab_mesh *mesh)
{
    enum { VERTICES = 128, MOST_INFLUENCES = 16 * VERTICES };
    double sums[MOST_INFLUENCES + 1] = {0};
    unsigned bad = 0;
    for (size_t begin = 0; begin < mesh->vertex_count; begin += VERTICES) {
        const uint32_t *offsets = mesh->influence_offsets + begin;
        const uint16_t *joints = mesh->influence_joints + offsets[0];
        const float *weights = mesh->influence_weights + offsets[0];
        size_t vertices = smaller(VERTICES, mesh->vertex_count - begin);
        size_t count = offsets[vertices] - offsets[0];
        if (count > MOST_INFLUENCES)
            return false;
        for (size_t i = 0; i < count; i++)
            bad |= (joints[i] >= (unsigned)mesh->joint_count) | !(weights[i] >= 0);
        for (size_t i = 0; i < count; i++)
            sums[i + 1] = sums[i] + weights[i];
        for (size_t v = 0; v < vertices; v++) {
            double sum = sums[offsets[v + 1] - offsets[0]] - sums[offsets[v] - offsets[0]];
            bad |= !(fabs(sum - 1) <= SUM_TOLERANCE);
        }
    }
    return !bad;
}

static skinlab_status validate_influences(const skinlab_mesh *mesh, skinlab_message *message)
{
    const uint32_t *offsets = mesh->influence_offsets;
    if (!offsets || !mesh->influence_joints || !mesh->influence_weights)
        return INVALID("the mesh lacks its influence offsets, joints or weights");
    /* First, so that no offset is followed past the end of the arrays. */
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        if (offsets[vertex + 1] <= offsets[vertex])
            return INVALID("vertex %zu has no influence; give it a joint that stays at rest",
                           vertex);

    if (influences_are_plain(mesh))
        return SKINLAB_OK;

    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        double sum = 0;
        for (size_t i = offsets[vertex]; i < offsets[vertex + 1]; i++) {
            if (mesh->influence_joints[i] >= mesh->joint_count)
                return INVALID("vertex %zu names joint %u, but the mesh has %zu joints", vertex,
                               mesh->influence_joints[i], mesh->joint_count);
            if (!(mesh->influence_weights[i] >= 0))
                return INVALID("vertex %zu has a weight of %g", vertex, mesh->influence_weights[i]);
            sum += mesh->influence_weights[i];
        }
        if (fabs(sum - 1) > SUM_TOLERANCE)
            return INVALID("the weights of vertex %zu sum to %g; normalise them", vertex, sum);
    }
    return SKINLAB_OK;
}

static skinlab_status validate_morphs(const skinlab_mesh *mesh, unsigned attributes,
                                      skinlab_message *message)
{
    const uint32_t *offsets = mesh->morph_offsets;
    if (mesh->morph_count > SKINLAB_MAX_MORPHS)
        return INVALID("the mesh has %zu morph targets; it may have up to %u", mesh->morph_count,
                       SKINLAB_MAX_MORPHS);
    if (!offsets || (offsets[mesh->morph_count] > offsets[0] && !mesh->morph_vertices))
        return INVALID("the mesh lacks its morph offsets or vertices");
    for (size_t target = 0; target < mesh->morph_count; target++)
        if (offsets[target + 1] < offsets[target])
            return INVALID("morph target %zu ends before it begins", target);

    for (size_t target = 0; target < mesh->morph_count; target++) {
        for (size_t delta = offsets[target]; delta < offsets[target + 1]; delta++) {
            unsigned long vertex = mesh->morph_vertices[delta];
            if (vertex >= mesh->vertex_count)
                return INVALID("morph target %zu names vertex %lu, but the mesh has %zu vertices",
                               target, vertex, mesh->vertex_count);
            for (unsigned a = 0; a < attributes; a++)
                if (mesh_deltas(mesh, a) && !all_finite(mesh_deltas(mesh, a) + 3 * delta, 3))
                    return INVALID("morph target %zu has a delta for vertex %lu that is not finite",
                                   target, vertex);
        }
    }
    return SKINLAB_OK;
}

skinlab_status skinlab_validate(const skinlab_mesh *mesh, const skinlab_options *options,
                                skinlab_message *message)
{
    unsigned attributes = options->outputs + 1;
    skinlab_status status = validate_inverse_binds(mesh, message);
    if (status == SKINLAB_OK && mesh->morph_count > 0)
        status = validate_morphs(mesh, attributes, message);
    if (status != SKINLAB_OK || mesh->vertex_count == 0)
        return status;
    if (options->uv_size && !mesh->uvs)
        return INVALID("the mesh has no uvs, which the options ask for");
    if (mesh->uv_stride < options->uv_size)
        return INVALID("the uv stride is %zu, less than a uv's size", mesh->uv_stride);
    if (mesh->tangent_sign_stride % sizeof(float))
        return INVALID("the tangent sign stride is %zu; it must be a multiple of 4",
                       mesh->tangent_sign_stride);
    for (unsigned attribute = 0; attribute < attributes && status == SKINLAB_OK; attribute++)
        status = validate_attribute(mesh, attribute, message);
    return status == SKINLAB_OK ? validate_influences(mesh, message) : status;
}
