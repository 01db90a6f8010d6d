/* What all the kernels of a group share: meshes, poses, output buffers and workers. */
#ifndef HARNESS_MEASURE_STAGE_H
#define HARNESS_MEASURE_STAGE_H

#include "harness/plan/group.h"
#include "harness/platform/workers.h"
#include "harness/results/results.h"
#include "harness/verify/outputs.h"

/* Iterations alternate between this many poses of each instance. */
#define FRAMES 2
#define POSE_BYTES_PER_JOINT (16 * sizeof(float))

/* Frame by frame, a pose for each instance. */
struct poses {
    struct pages matrices; /* read-only */
    double *diagonals;     /* of each posed mesh; 0 until verification needs it */
};

/* One dataset of the group. */
struct part {
    const char *name;
    struct rig rig;
    struct poses poses[2]; /* by skinlab_method */
    struct outputs outputs;
};

struct stage {
    struct job job;
    double tolerance;
    double patience; /* seconds that one call of a kernel may take */
    size_t part_count;
    struct part *parts;
    size_t vertices;     /* of one instance of each part */
    size_t bytes;        /* that the stage holds, once started */
    cJSON *datasets;     /* entries for context.skinlab.datasets */
    GPtrArray *warnings; /* strings for the user */

    struct workers *workers;
    uint32_t skin_flags;
    size_t placed_for; /* the worker count that the outputs' NUMA nodes suit */
};

/* Loads the group's datasets and starts nothing, so the stage survives fork. The plan gives the
 * tolerance and the timeout. */
struct stage *stage_load(const struct group *group, const struct plan *plan, struct error *error);

/* In the child that measures: makes the outputs, and starts and pins that many workers, the caller
 * being the first. */
bool stage_start(struct stage *stage, const struct topology *topology, size_t workers,
                 struct error *error);

void stage_free(struct stage *stage);

/* Of the meshes as they are now. */
uint64_t stage_hash(const struct stage *stage);

/* Makes the poses for a method, if they are not there yet. Fails with the reason to decline. */
bool stage_pose(struct stage *stage, skinlab_method method, struct error *reason);

const float *stage_matrices(const struct stage *stage, const struct part *part,
                            skinlab_method method, size_t frame, size_t instance);

#endif
