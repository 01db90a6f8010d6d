/* Scale in the bind pose. The inverse binds cancel it, so the mesh looks right until an additive
 * layer moves a joint by so many times what was meant. */
#ifndef RIGGING_CHECK_SCALE_H
#define RIGGING_CHECK_SCALE_H

#include "datasets/animate/affine.h"
#include "datasets/rig.h"

#define SCALE_TOLERANCE 1e-3

/* From the mildest. */
enum scale_kind { SCALE_NONE, SCALE_UNIFORM, SCALE_MIRRORED, SCALE_NON_UNIFORM, SCALE_COLLAPSED };

struct scale {
    enum scale_kind kind;
    double least, most; /* singular values */
};

struct scale measure_scale(const struct affine *transform, double unit);

/* The scale that the joints share, as from a change of unit; 1 if they have none. */
double unit_scale(const struct rig *rig);

/* Apart from the unit scale. */
struct joint_scale {
    enum scale_kind kind; /* the worse of the two */
    struct scale local, global;
};

struct joint_scale joint_scale(const struct rig *rig, size_t joint, double unit);

/* An inverse bind also holds the transform of the mesh's node, whose scale no joint has and no
 * layer sees. Makes `placed` a view of the rig without that, and returns its inverse binds, for
 * g_free. */
float *without_mesh_scale(const struct rig *rig, struct rig *placed);

struct scales {
    double unit;
    size_t count;               /* of the joints that are scaled */
    struct joint_scale *joints; /* for g_free */
};

struct scales find_scales(const struct rig *rig);

const char *scale_kind_name(enum scale_kind kind);

#endif
