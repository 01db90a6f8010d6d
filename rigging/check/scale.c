#include "rigging/check/scale.h"

#include "rigging/bind_pose.h"
#include "support/quantile.h"

#include <glib.h>

static bool is_about(double value, double wanted)
{
    return fabs(value - wanted) <= SCALE_TOLERANCE * wanted;
}

/* The singular values are the roots of the eigenvalues of A'A, which has a closed form (Smith,
 * "Eigenvalues of a symmetric 3 x 3 matrix"). */
struct scale measure_scale(const struct affine *transform, double unit)
{
    struct affine square = {0};
    double mean = 0, spread = 0;
    for (int c = 0; c < 3; c++)
        mean += vector_dot(transform->columns[c], transform->columns[c]) / 3;
    for (int c = 0; c < 3; c++) {
        for (int r = 0; r < 3; r++)
            square.columns[c][r] = vector_dot(transform->columns[c], transform->columns[r]);
        square.columns[c][c] -= mean;
        spread += vector_dot(square.columns[c], square.columns[c]) / 6;
    }
    spread = sqrt(spread);
    double cosine = spread > 1e-9 * mean ? affine_determinant(&square) / (2 * pow(spread, 3)) : 0;
    double angle = acos(CLAMP(cosine, -1, 1)) / 3;
    struct scale scale = {.least =
                              sqrt(fmax(mean + 2 * spread * cos(angle + 2 * G_PI / 3), 0)) / unit,
                          .most = sqrt(mean + 2 * spread * cos(angle)) / unit};

    double determinant = affine_determinant(transform);
    if (determinant == 0)
        scale.kind = SCALE_COLLAPSED;
    else if (is_about(scale.least, 1) && is_about(scale.most, 1))
        scale.kind = determinant < 0 ? SCALE_MIRRORED : SCALE_NONE;
    else if (is_about(scale.least, scale.most))
        scale.kind = determinant < 0 ? SCALE_MIRRORED : SCALE_UNIFORM;
    else
        scale.kind = SCALE_NON_UNIFORM;
    return scale;
}

/* A joint without scale shows that the unit is 1. Failing that the median is taken, so that a
 * scaled limb still stands out in a rig made in centimetres. A joint with neither parent nor child,
 * such as holds a prop, has no say unless all are so. */
double unit_scale(const struct rig *rig)
{
    g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(double));
    g_autofree bool *linked = g_new0(bool, rig->joint_count);
    bool any_linked = false;
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        if (joint_parent_of(rig, joint) >= 0)
            any_linked = linked[joint] = linked[joint_parent_of(rig, joint)] = true;
    size_t unscaled = 0;
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        struct affine bind = bind_transform(rig, joint);
        double size = cbrt(fabs(affine_determinant(&bind)));
        if (size == 0 || (any_linked && !linked[joint]))
            continue;
        unscaled += is_about(size, 1);
        g_array_append_val(sizes, size);
    }
    if (unscaled || !sizes->len)
        return 1;
    /* Of an even number, the last is left out: the mean of two sizes would be no joint's. */
    return quantile((double *)sizes->data, sizes->len - (sizes->len % 2 == 0), 0.5);
}

struct joint_scale joint_scale(const struct rig *rig, size_t joint, double unit)
{
    struct affine bind = bind_transform(rig, joint);
    struct joint_scale scale = {.global = measure_scale(&bind, unit)};
    int parent = joint_parent_of(rig, joint);
    if (parent < 0 && measure_scale(&bind, 1).kind == SCALE_NONE)
        scale.global = measure_scale(&bind, 1);
    scale.local = scale.global;
    if (parent >= 0) {
        struct affine to_parent = affine_load(rig->inverse_binds + 16 * parent);
        struct affine local = affine_multiply(&to_parent, &bind);
        if (affine_determinant(&to_parent) != 0)
            scale.local = measure_scale(&local, 1);
    }
    scale.kind = MAX(scale.local.kind, scale.global.kind);
    return scale;
}

static struct scales measure_joints(const struct rig *rig)
{
    struct scales scales = {unit_scale(rig), 0, g_new(struct joint_scale, rig->joint_count)};
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        scales.joints[joint] = joint_scale(rig, joint, scales.unit);
        scales.count += scales.joints[joint].kind != SCALE_NONE;
    }
    return scales;
}

static size_t count_scaled(const struct rig *rig)
{
    struct scales scales = measure_joints(rig);
    g_free(scales.joints);
    return scales.count;
}

/* The mesh's node is where the rest pose puts the mesh, unless the rest pose is itself scaled away
 * from the bind pose. So it counts only if it explains some of the scale. */
float *without_mesh_scale(const struct rig *rig, struct rig *placed)
{
    *placed = *rig;
    g_autofree float *matrices = g_new(float, 16 * rig->joint_count);
    struct error error;
    if (!rig->animation || !animation_sample(rig->animation, NULL, 0, matrices, &error))
        return NULL;
    struct affine placement = rest_placement(rig, matrices), back = affine_inverse(&placement);
    for (size_t i = 0; i < 16 * rig->joint_count; i += 16) {
        struct affine inverse_bind = affine_load(rig->inverse_binds + i);
        inverse_bind = affine_multiply(&inverse_bind, &back);
        affine_store(&inverse_bind, matrices + i);
    }
    placed->inverse_binds = matrices;
    if (count_scaled(placed) < count_scaled(rig))
        return g_steal_pointer(&matrices);
    *placed = *rig;
    return NULL;
}

struct scales find_scales(const struct rig *rig)
{
    struct rig placed;
    float *inverse_binds = without_mesh_scale(rig, &placed);
    struct scales scales = measure_joints(&placed);
    g_free(inverse_binds);
    return scales;
}

const char *scale_kind_name(enum scale_kind kind)
{
    return (const char *[]){"none", "uniform", "mirrored", "non-uniform", "collapsed"}[kind];
}
