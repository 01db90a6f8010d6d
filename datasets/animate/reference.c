#include "datasets/animate/reference.h"

#include "datasets/animate/dual_quaternion.h"

#include <float.h>
#include <stdlib.h>

#define DIAGONAL_TOLERANCE 1e-5
#define DIRECTION_TOLERANCE 1e-3

/* A transform, and beside each entry the sum of the absolute terms that it came from. A float
 * kernel's rounding error is proportional to that bound, however much the terms cancel. */
struct bounded {
    struct affine value;
    struct affine bound;
};

struct reference_joint {
    struct bounded skin;
    struct bounded normal;
    struct dual_quaternion rigid;
};

struct reference {
    const struct rig *rig;
    struct reference_job job;
    struct reference_joint joints[];
};

static struct affine absolute(struct affine affine)
{
    for (int c = 0; c < 4; c++)
        for (int k = 0; k < 3; k++)
            affine.columns[c][k] = fabs(affine.columns[c][k]);
    return affine;
}

static struct bounded inverse_transpose(const struct bounded *skin)
{
    const double(*columns)[3] = skin->value.columns, (*bounds)[3] = skin->bound.columns;
    double determinant = fabs(affine_determinant(&skin->value));
    double threshold = SKINLAB_SINGULAR * vector_length(columns[0]) * vector_length(columns[1]) *
                       vector_length(columns[2]);
    struct bounded result = {0};
    /* Just under the threshold a float kernel may land over it, so the bound is still needed. */
    if (determinant <= threshold / 2)
        return result;
    struct affine inverse = affine_inverse_transpose(&skin->value);
    if (determinant > threshold)
        result.value = inverse;
    for (int c = 0; c < 3; c++) {
        const double *a = bounds[(c + 1) % 3], *b = bounds[(c + 2) % 3];
        double *bound = result.bound.columns[c];
        for (int k = 0; k < 3; k++)
            bound[k] =
                (a[(k + 1) % 3] * b[(k + 2) % 3] + a[(k + 2) % 3] * b[(k + 1) % 3]) / determinant;
        double cancellation = vector_dot(bounds[c], bound); /* within the determinant */
        for (int k = 0; k < 3; k++)
            bound[k] += cancellation * fabs(inverse.columns[c][k]);
    }
    return result;
}

void reference_pose_joint(struct reference *reference, size_t index, const float matrix[16])
{
    struct reference_joint *joint = &reference->joints[index];
    struct affine global = affine_load(matrix);
    struct affine inverse_bind = affine_load(reference->rig->inverse_binds + 16 * index);
    joint->skin.value = affine_multiply(&global, &inverse_bind);
    global = absolute(global);
    inverse_bind = absolute(inverse_bind);
    joint->skin.bound = affine_multiply(&global, &inverse_bind);
    joint->normal = reference->job.normal_rule == SKINLAB_NORMALS_INVERSE_TRANSPOSE
                        ? inverse_transpose(&joint->skin)
                        : joint->skin;
    if (reference->job.method == SKINLAB_METHOD_DUAL_QUATERNION)
        joint->rigid = dual_quaternion_from_rigid(&joint->skin.value);
}

struct reference *reference_create(const struct rig *rig, const float *pose,
                                   struct reference_job job, struct error *error)
{
    struct reference *reference =
        calloc(1, sizeof *reference + rig->joint_count * sizeof *reference->joints);
    if (!reference) {
        error_set(error, "out of memory for %zu joints", rig->joint_count);
        return NULL;
    }
    reference->rig = rig;
    reference->job = job;
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        reference_pose_joint(reference, joint, pose + 16 * joint);
    return reference;
}

void reference_free(struct reference *reference)
{
    free(reference);
}

static void load_attribute(const struct rig *rig, size_t vertex, enum attribute attribute,
                           double vector[3])
{
    vector_load(attribute == ATTRIBUTE_POSITION ? rig->positions + 3 * vertex
                : attribute == ATTRIBUTE_NORMAL ? rig->normals + 3 * vertex
                                                : rig->tangents + 4 * vertex,
                vector);
}

/* The weighted sum over the vertex's joints, of their values or of their bounds. */
static inline void blend_linear(const struct reference *reference, size_t vertex,
                                enum attribute attribute, bool bounds, double sum[3])
{
    const struct rig *rig = reference->rig;
    double source[3], moved[3], total[3] = {0};
    load_attribute(rig, vertex, attribute, source);
    for (int k = 0; bounds && k < 3; k++)
        source[k] = fabs(source[k]);
    for (uint32_t i = rig->influence_offsets[vertex]; i < rig->influence_offsets[vertex + 1]; i++) {
        const struct reference_joint *joint = &reference->joints[rig->influence_joints[i]];
        const struct bounded *by = attribute == ATTRIBUTE_NORMAL ? &joint->normal : &joint->skin;
        affine_apply(bounds ? &by->bound : &by->value, source, attribute == ATTRIBUTE_POSITION,
                     moved);
        vector_add_scaled(total, rig->influence_weights[i], moved);
    }
    for (int k = 0; k < 3; k++)
        sum[k] = total[k];
}

/* Returns how much the blend magnifies rounding errors. That has no limit where a joint is half a
 * turn from the heaviest, since either sign is then right. */
static double blend_dual(const struct reference *reference, size_t vertex, enum attribute attribute,
                         double result[3])
{
    const struct rig *rig = reference->rig;
    uint32_t begin = rig->influence_offsets[vertex], end = rig->influence_offsets[vertex + 1];
    uint32_t heaviest = begin;
    for (uint32_t i = begin; i < end; i++)
        if (rig->influence_weights[i] > rig->influence_weights[heaviest])
            heaviest = i;
    const double *pivot = reference->joints[rig->influence_joints[heaviest]].rigid.real;
    struct dual_quaternion blend = {0};
    bool ambiguous = false;
    for (uint32_t i = begin; i < end; i++) {
        const struct dual_quaternion *joint = &reference->joints[rig->influence_joints[i]].rigid;
        double agreement = quaternion_dot(joint->real, pivot);
        double weight = agreement < 0 ? -rig->influence_weights[i] : rig->influence_weights[i];
        ambiguous |= weight != 0 && fabs(agreement) < 64 * FLT_EPSILON;
        for (int k = 0; k < 4; k++) {
            blend.real[k] += weight * joint->real[k];
            blend.dual[k] += weight * joint->dual[k];
        }
    }
    double source[3];
    load_attribute(rig, vertex, attribute, source);
    struct affine rigid = dual_quaternion_to_rigid(&blend);
    affine_apply(&rigid, source, attribute == ATTRIBUTE_POSITION, result);
    return ambiguous ? 1 / FLT_EPSILON : 1 / sqrt(quaternion_dot(blend.real, blend.real));
}

void reference_position(const struct reference *reference, size_t vertex, double position[3])
{
    if (reference->job.method == SKINLAB_METHOD_DUAL_QUATERNION)
        blend_dual(reference, vertex, ATTRIBUTE_POSITION, position);
    else
        blend_linear(reference, vertex, ATTRIBUTE_POSITION, false, position);
}

double reference_diagonal(const struct reference *reference)
{
    double low[3] = {0}, high[3] = {0};
    for (size_t v = 0; v < reference->rig->vertex_count; v++) {
        double position[3];
        reference_position(reference, v, position);
        for (int k = 0; k < 3; k++) {
            low[k] = v == 0 || position[k] < low[k] ? position[k] : low[k];
            high[k] = v == 0 || position[k] > high[k] ? position[k] : high[k];
        }
    }
    vector_add_scaled(high, -1, low);
    return vector_length(high);
}

/* An attribute before any renormalising, and how far rounding to floats may move each coordinate.
 */
static void blend(const struct reference *reference, size_t vertex, enum attribute attribute,
                  double value[3], double rounding[3])
{
    const uint32_t *range = reference->rig->influence_offsets + vertex;
    double steps = (range[1] - range[0] + 8) * (double)FLT_EPSILON;
    blend_linear(reference, vertex, attribute, true, rounding);
    if (reference->job.method == SKINLAB_METHOD_DUAL_QUATERNION) {
        /* A quaternion spreads one coordinate's error over all three. */
        steps *= blend_dual(reference, vertex, attribute, value);
        rounding[0] = rounding[1] = rounding[2] = vector_length(rounding);
    } else {
        blend_linear(reference, vertex, attribute, false, value);
    }
    for (int k = 0; k < 3; k++)
        rounding[k] *= steps;
}

/* Renormalising magnifies the rounding of a sum that nearly cancels. Once the rounding is as long
 * as the sum, any vector of up to unit length is right. */
static double renormalise(double direction[3], const double rounding[3])
{
    double length = vector_normalise(direction), slack = vector_length(rounding);
    if (slack >= length)
        return slack > 0 ? 2 + DIRECTION_TOLERANCE : DIRECTION_TOLERANCE;
    return DIRECTION_TOLERANCE + 2 * slack / length;
}

void reference_expect(const struct reference *reference, size_t vertex, double diagonal,
                      struct expected_vertex *expected)
{
    for (unsigned attribute = 0; attribute <= reference->job.outputs; attribute++) {
        double *value = expected->value[attribute], *tolerance = expected->tolerance[attribute];
        blend(reference, vertex, attribute, value, tolerance);
        if (attribute != ATTRIBUTE_POSITION && reference->job.normal_rule != SKINLAB_NORMALS_RAW) {
            tolerance[0] = tolerance[1] = tolerance[2] = renormalise(value, tolerance);
            continue;
        }
        double allowance = attribute == ATTRIBUTE_POSITION
                               ? DIAGONAL_TOLERANCE * diagonal
                               : DIRECTION_TOLERANCE * vector_length(value);
        for (int k = 0; k < 3; k++)
            tolerance[k] += allowance + FLT_MIN;
    }
}

static void pose_direction(const struct reference *reference, size_t vertex,
                           enum attribute attribute, float direction[3])
{
    double blended[3];
    blend_linear(reference, vertex, attribute, false, blended);
    vector_normalise(blended);
    vector_store(blended, direction);
}

bool reference_apply_pose(struct rig *rig, struct error *error)
{
    struct reference_job job = {.normal_rule = SKINLAB_NORMALS_INVERSE_TRANSPOSE};
    struct reference *reference = reference_create(rig, rig->pose, job, error);
    bool posed = reference;
    for (size_t v = 0; posed && v < rig->vertex_count; v++) {
        double position[3];
        reference_position(reference, v, position);
        if (!(vector_length(position) <= FLT_MAX)) {
            posed = FAIL(error, "the pose moves vertex %zu beyond the range of a float", v);
            break;
        }
        vector_store(position, rig->positions + 3 * v);
        if (rig->normals)
            pose_direction(reference, v, ATTRIBUTE_NORMAL, rig->normals + 3 * v);
        if (rig->tangents)
            pose_direction(reference, v, ATTRIBUTE_TANGENT, rig->tangents + 4 * v);
    }
    reference_free(reference);
    return posed;
}
