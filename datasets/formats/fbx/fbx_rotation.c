#include "datasets/formats/fbx/fbx_rotation.h"

#include <glib.h>
#include <stdbool.h>

static const int axes[FBX_ORDER_COUNT][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                             {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};

/* 1 if the order's axes go round as X, Y and Z do; else -1. */
static double handedness(int order)
{
    return (axes[order][0] + 1) % 3 == axes[order][1] ? 1 : -1;
}

struct fbx_rotation fbx_rotation_from_euler(const double degrees[3], int order)
{
    const int *axis = axes[order];
    double s[3], c[3], sign = handedness(order);
    for (int i = 0; i < 3; i++) {
        double half = degrees[axis[i]] * (G_PI / 360);
        s[i] = sin(half);
        c[i] = cos(half);
    }
    struct fbx_rotation rotation;
    rotation.q[axis[0]] = s[0] * c[1] * c[2] - sign * c[0] * s[1] * s[2];
    rotation.q[axis[1]] = c[0] * s[1] * c[2] + sign * s[0] * c[1] * s[2];
    rotation.q[axis[2]] = c[0] * c[1] * s[2] - sign * s[0] * s[1] * c[2];
    rotation.q[3] = c[0] * c[1] * c[2] + sign * s[0] * s[1] * s[2];
    return rotation;
}

void fbx_rotation_to_euler(struct fbx_rotation rotation, int order, double degrees[3])
{
    int i = axes[order][0], j = axes[order][1], k = axes[order][2];
    struct affine m = fbx_compose((double[3]){0}, rotation, (double[]){1, 1, 1});
    double sign = handedness(order), level = hypot(m.columns[i][i], m.columns[i][j]);
    /* Where the first and last axes coincide, the first takes the whole turn. */
    bool locked = level < 1e-8;
    degrees[i] = locked ? atan2(-sign * m.columns[k][j], m.columns[j][j])
                        : atan2(sign * m.columns[j][k], m.columns[k][k]);
    degrees[j] = atan2(-sign * m.columns[i][k], level);
    degrees[k] = locked ? 0 : atan2(sign * m.columns[i][j], m.columns[i][i]);
    for (int axis = 0; axis < 3; axis++)
        degrees[axis] *= 180 / G_PI;
}

struct fbx_rotation fbx_rotation_share(struct fbx_rotation rotation, double share)
{
    double sine = vector_normalise(rotation.q);
    double half = copysign(1, rotation.q[3]) * share * atan2(sine, fabs(rotation.q[3]));
    struct fbx_rotation part = {.q[3] = cos(half)};
    vector_add_scaled(part.q, sin(half), rotation.q);
    return part;
}

struct affine fbx_compose(const double translation[3], struct fbx_rotation rotation,
                          const double scale[3])
{
    struct affine affine = {.columns[3] = {translation[0], translation[1], translation[2]}};
    for (int c = 0; c < 3; c++) {
        struct fbx_rotation axis = {0};
        axis.q[c] = scale[c];
        axis = fbx_rotation_multiply(fbx_rotation_multiply(rotation, axis),
                                     fbx_rotation_inverse(rotation));
        vector_add_scaled(affine.columns[c], 1, axis.q);
    }
    return affine;
}
