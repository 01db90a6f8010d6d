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
    const float *morph_weights; /* or NULL */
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

void reference_morph(struct reference *reference, const float *weights)
{
    reference->morph_weights = weights;
}

/* A vertex after morphing and before skinning, with bounds as in struct bounded. */
struct source {
    size_t vertex;
    double value[ATTRIBUTE_COUNT][3];
    double bound[ATTRIBUTE_COUNT][3];
    unsigned targets; /* how many were added */
};

static inline void add_to_source(struct source *source, enum attribute attribute, double weight,
                                 const float vector[3])
{
    for (int k = 0; k < 3; k++) {
        source->value[attribute][k] += weight * vector[k];
        source->bound[attribute][k] += fabs(weight * vector[k]);
    }
}

static inline struct source load_source(const struct reference *reference, size_t vertex,
                                        skinlab_outputs outputs)
{
    const struct rig *rig = reference->rig;
    struct source source = {.vertex = vertex};
    add_to_source(&source, ATTRIBUTE_POSITION, 1, rig->positions + 3 * vertex);
    if (outputs >= SKINLAB_OUTPUTS_NORMALS && rig->normals)
        add_to_source(&source, ATTRIBUTE_NORMAL, 1, rig->normals + 3 * vertex);
    if (outputs >= SKINLAB_OUTPUTS_TANGENTS && rig->tangents)
        add_to_source(&source, ATTRIBUTE_TANGENT, 1, rig->tangents + 4 * vertex);
    for (size_t t = 0; reference->morph_weights && t < rig->morphs.target_count; t++) {
        const struct morph_target *target = &rig->morphs.targets[t];
        double weight = reference->morph_weights[t];
        size_t entry = weight != 0 ? morph_target_find(target, vertex) : target->count;
        if (entry == target->count)
            continue;
        const float *deltas[] = {target->positions, target->normals, target->tangents};
        for (unsigned attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
            if (deltas[attribute])
                add_to_source(&source, attribute, weight, deltas[attribute] + 3 * entry);
        source.targets++;
    }
    return source;
}

/* The weighted sum over the vertex's joints, of their values or of their bounds. */
static inline void blend_linear(const struct reference *reference, const struct source *source,
                                enum attribute attribute, bool bounds, double sum[3])
{
    const struct rig *rig = reference->rig;
    const uint32_t *range = rig->influence_offsets + source->vertex;
    const double *vector = bounds ? source->bound[attribute] : source->value[attribute];
    double moved[3], total[3] = {0};
    for (uint32_t i = range[0]; i < range[1]; i++) {
        const struct reference_joint *joint = &reference->joints[rig->influence_joints[i]];
        const struct bounded *by = attribute == ATTRIBUTE_NORMAL ? &joint->normal : &joint->skin;
        affine_apply(bounds ? &by->bound : &by->value, vector, attribute == ATTRIBUTE_POSITION,
                     moved);
        vector_add_scaled(total, rig->influence_weights[i], moved);
    }
    for (int k = 0; k < 3; k++)
        sum[k] = total[k];
}

/* Returns how much the blend magnifies rounding errors. That has no limit where a joint is half a
 * turn from the heaviest, since either sign is then right. */
static double blend_dual(const struct reference *reference, size_t vertex, struct affine *rigid)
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
    *rigid = dual_quaternion_to_rigid(&blend);
    return ambiguous ? 1 / FLT_EPSILON : 1 / sqrt(quaternion_dot(blend.real, blend.real));
}

void reference_position(const struct reference *reference, size_t vertex, double position[3])
{
    struct source source = load_source(reference, vertex, SKINLAB_OUTPUTS_POSITIONS);
    if (reference->job.method == SKINLAB_METHOD_DUAL_QUATERNION) {
        struct affine rigid;
        blend_dual(reference, vertex, &rigid);
        affine_apply(&rigid, source.value[ATTRIBUTE_POSITION], 1, position);
    } else {
        blend_linear(reference, &source, ATTRIBUTE_POSITION, false, position);
    }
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
static void blend(const struct reference *reference, const struct source *source,
                  enum attribute attribute, double value[3], double rounding[3])
{
    const uint32_t *range = reference->rig->influence_offsets + source->vertex;
    double steps = (range[1] - range[0] + source->targets + 8) * (double)FLT_EPSILON;
    blend_linear(reference, source, attribute, true, rounding);
    if (reference->job.method == SKINLAB_METHOD_DUAL_QUATERNION) {
        /* A quaternion spreads one coordinate's error over all three. */
        struct affine rigid;
        steps *= blend_dual(reference, source->vertex, &rigid);
        affine_apply(&rigid, source->value[attribute], attribute == ATTRIBUTE_POSITION, value);
        rounding[0] = rounding[1] = rounding[2] = vector_length(rounding);
    } else {
        blend_linear(reference, source, attribute, false, value);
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
    struct source source = load_source(reference, vertex, reference->job.outputs);
    for (unsigned attribute = 0; attribute <= reference->job.outputs; attribute++) {
        double *value = expected->value[attribute], *tolerance = expected->tolerance[attribute];
        blend(reference, &source, attribute, value, tolerance);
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

/* A dual quaternion holds no scale. So each joint is split into a stretch, which is blended
 * linearly and comes first, and a rigid motion. */
static struct affine blend_dual_with_stretch(const struct reference *reference, size_t vertex)
{
    const struct rig *rig = reference->rig;
    struct affine rigid, stretch = {0};
    blend_dual(reference, vertex, &rigid);
    for (uint32_t i = rig->influence_offsets[vertex]; i < rig->influence_offsets[vertex + 1]; i++) {
        const struct reference_joint *joint = &reference->joints[rig->influence_joints[i]];
        struct affine turn = dual_quaternion_to_rigid(&joint->rigid);
        for (int c = 0; c < 3; c++)
            for (int k = 0; k < 3; k++)
                stretch.columns[c][k] += rig->influence_weights[i] *
                                         vector_dot(turn.columns[k], joint->skin.value.columns[c]);
    }
    return affine_multiply(&rigid, &stretch);
}

static bool pose_vertex(const struct reference *reference, struct rig *rig, size_t vertex)
{
    struct source source = load_source(reference, vertex, SKINLAB_OUTPUTS_TANGENTS);
    double share = rig->dual_shares ? rig->dual_shares[vertex] : 0;
    struct affine dual = {0}, for_normals = {0};
    if (share > 0)
        dual = blend_dual_with_stretch(reference, vertex);
    if (affine_determinant(&dual) != 0)
        for_normals = affine_inverse_transpose(&dual);
    float *arrays[] = {rig->positions, rig->normals, rig->tangents};
    for (unsigned attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (!arrays[attribute])
            continue;
        double posed[3], other[3];
        blend_linear(reference, &source, attribute, false, posed);
        affine_apply(attribute == ATTRIBUTE_NORMAL ? &for_normals : &dual, source.value[attribute],
                     attribute == ATTRIBUTE_POSITION, other);
        for (int k = 0; share > 0 && k < 3; k++)
            posed[k] += share * (other[k] - posed[k]);
        if (attribute != ATTRIBUTE_POSITION)
            vector_normalise(posed);
        else if (!(vector_length(posed) <= FLT_MAX))
            return false;
        vector_store(posed, arrays[attribute] + (attribute == ATTRIBUTE_TANGENT ? 4 : 3) * vertex);
    }
    return true;
}

bool reference_apply_pose(struct rig *rig, struct error *error)
{
    struct reference_job job = {.normal_rule = SKINLAB_NORMALS_INVERSE_TRANSPOSE};
    struct reference *reference = reference_create(rig, rig->pose, job, error);
    bool posed = reference;
    for (size_t j = 0; posed && rig->dual_shares && j < rig->joint_count; j++) {
        double scale[3];
        struct affine rigid = affine_without_scale(&reference->joints[j].skin.value, scale);
        reference->joints[j].rigid = dual_quaternion_from_rigid(&rigid);
    }
    for (size_t v = 0; posed && v < rig->vertex_count; v++)
        posed = pose_vertex(reference, rig, v) ||
                FAIL(error, "the pose moves vertex %zu beyond the range of a float", v);
    reference_free(reference);
    return posed;
}
