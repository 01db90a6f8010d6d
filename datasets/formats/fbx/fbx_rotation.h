/* FBX's Euler angles, in degrees, and the quaternions (xyzw) that they stand for. */
#ifndef DATASETS_FORMATS_FBX_FBX_ROTATION_H
#define DATASETS_FORMATS_FBX_FBX_ROTATION_H

#include "datasets/animate/affine.h"

/* RotationOrder counts XYZ, XZY, YZX, YXZ, ZXY and ZYX from 0. The first axis turns first. */
enum { FBX_ORDER_XYZ, FBX_ORDER_COUNT = 6 };

struct fbx_rotation {
    double q[4];
};

struct fbx_rotation fbx_rotation_from_euler(const double degrees[3], int order);
void fbx_rotation_to_euler(struct fbx_rotation rotation, int order, double degrees[3]);

/* `b` turns first. */
static inline struct fbx_rotation fbx_rotation_multiply(struct fbx_rotation a,
                                                        struct fbx_rotation b)
{
    const double *p = a.q, *q = b.q;
    return (struct fbx_rotation){{p[3] * q[0] + p[0] * q[3] + p[1] * q[2] - p[2] * q[1],
                                  p[3] * q[1] + p[1] * q[3] + p[2] * q[0] - p[0] * q[2],
                                  p[3] * q[2] + p[2] * q[3] + p[0] * q[1] - p[1] * q[0],
                                  p[3] * q[3] - p[0] * q[0] - p[1] * q[1] - p[2] * q[2]}};
}

static inline struct fbx_rotation fbx_rotation_inverse(struct fbx_rotation rotation)
{
    const double *q = rotation.q;
    return (struct fbx_rotation){{-q[0], -q[1], -q[2], q[3]}};
}

/* That share of the turn, the shorter way round. */
struct fbx_rotation fbx_rotation_share(struct fbx_rotation rotation, double share);

/* translation x rotation x scale */
struct affine fbx_compose(const double translation[3], struct fbx_rotation rotation,
                          const double scale[3]);

#endif
