/* The job of kernels/skinlab.h in double precision, a vertex at a time, and how far from it a
 * correct kernel may be. */
#ifndef DATASETS_ANIMATE_REFERENCE_H
#define DATASETS_ANIMATE_REFERENCE_H

#include "datasets/rig.h"

/* Zeroed: linear blending of positions. */
struct reference_job {
    skinlab_method method;
    skinlab_outputs outputs; /* the rig must have these attributes */
    skinlab_normal_rule normal_rule;
};

/* A normalised rig in one pose. It borrows the rig, and may be shared between threads. */
struct reference;

/* `pose` is a global matrix per joint, and is not kept. The cost is per joint, not per vertex. */
struct reference *reference_create(const struct rig *rig, const float *pose,
                                   struct reference_job job, struct error *error);
void reference_free(struct reference *reference);

/* Gives one joint another global matrix: the cheap way to one vertex in another pose. */
void reference_pose_joint(struct reference *reference, size_t index, const float matrix[16]);

/* From now on, adds each of the rig's morph targets by its weight before skinning. Borrows
 * `weights`, and costs nothing. NULL, as at first, adds none. */
void reference_morph(struct reference *reference, const float *weights);

/* Indices of the arrays below. A job has the attributes up to and including its `outputs`. */
enum attribute { ATTRIBUTE_POSITION, ATTRIBUTE_NORMAL, ATTRIBUTE_TANGENT, ATTRIBUTE_COUNT };

void reference_position(const struct reference *reference, size_t vertex, double position[3]);

/* Of the posed mesh's bounding box. It skins every vertex. */
double reference_diagonal(const struct reference *reference);

struct expected_vertex {
    double value[ATTRIBUTE_COUNT][3];
    /* Never zero. A coordinate passes if |actual - value| <= tolerance, which NaN does not. */
    double tolerance[ATTRIBUTE_COUNT][3];
};

/* `diagonal` is reference_diagonal's, and matters to the tolerance of positions only. */
void reference_expect(const struct reference *reference, size_t vertex, double diagonal,
                      struct expected_vertex *expected);

/* Moves a normalised rig's positions, normals and tangents to where rig->pose puts them, by the
 * rule for meshes written for users: linear blending, mixed with dual quaternions where the rig
 * asks, and the inverse transpose. */
bool reference_apply_pose(struct rig *rig, struct error *error);

#endif
