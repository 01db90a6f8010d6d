/* The pose of any instance in any frame. No two are alike in any joint, so nothing that a kernel
 * remembers of earlier frames can pay off; and any joint of any can be made again, to check it. */
#ifndef HARNESS_MEASURE_POSES_H
#define HARNESS_MEASURE_POSES_H

#include "datasets/rig.h"

struct poses {
    const struct rig *rig;
    size_t base_count;
    float *bases;    /* the rig's own pose, and others from its clip */
    double diagonal; /* of the box of the mesh in its own pose */
};

/* Fails with the reason to decline the method. */
bool poses_create(struct poses *poses, const struct rig *rig, skinlab_method method,
                  size_t instances, struct error *reason);
/* Accepts a zeroed struct. */
void poses_free(struct poses *poses);

/* A base pose's global matrix, turned and moved a little. Frame 0 has the bases themselves. */
void poses_joint(const struct poses *poses, uint64_t frame, size_t instance, size_t joint,
                 float matrix[16]);

/* A weight per morph target. */
void poses_morph(const struct poses *poses, uint64_t frame, size_t instance, float *weights);

/* A pose as kernels get it: the matrices and then those weights, in whole cache lines. */
size_t pose_floats(const struct rig *rig);
void poses_write(const struct poses *poses, uint64_t frame, size_t instance, float *pose);

#endif
