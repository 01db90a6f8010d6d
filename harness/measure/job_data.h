/* A job in memory. All the cases of a group share it: meshes, poses, outputs and workers. */
#ifndef HARNESS_MEASURE_JOB_DATA_H
#define HARNESS_MEASURE_JOB_DATA_H

#include "datasets/morph_table.h"
#include "harness/measure/poses.h"
#include "harness/plan/group.h"
#include "harness/platform/workers.h"
#include "harness/verify/judge.h"

/* Poses are made ahead, untimed, for a run of up to so many frames. */
#define MOST_POSED_FRAMES 64

/* One dataset of the job. A scene has several. */
struct part {
    const char *name;
    struct rig rig;
    uint32_t *uvs; /* where the job writes them */
    struct morph_table morphs;
    skinlab_mesh mesh;
    struct poses poses[2]; /* by skinlab_method */
    struct pages posed;    /* for each of posed_frames, a pose per instance */
    struct outputs outputs;
    skinlab_box *boxes; /* per instance, where the job wants them */
};

struct job_data {
    struct job job;
    struct tolerance tolerance;
    double patience; /* seconds that one call of a kernel may take */
    size_t part_count;
    struct part *parts;
    size_t posed_frames;
    size_t vertices;     /* of one instance of each part, without padding */
    size_t bytes;        /* that it holds, once started */
    cJSON *datasets;     /* entries for context.skinlab.datasets */
    GPtrArray *warnings; /* strings for the user */

    struct workers *workers;
    uint32_t skin_flags;
    size_t placed_for; /* the worker count that the outputs' NUMA nodes suit */
};

/* Loads the group's datasets and starts nothing, so the data survives fork. The plan gives the
 * tolerance and the timeout. */
struct job_data *job_data_load(const struct group *group, const struct plan *plan,
                               struct error *error);

/* The default job, unpinned, on a copy of a normalised rig. */
struct job_data *job_data_of_rig(const struct rig *rig, struct error *error);

/* In the process that measures: makes the outputs, and starts and pins that many workers, the
 * caller being the first. */
bool job_data_start(struct job_data *data, const struct topology *topology, size_t workers,
                    struct error *error);

/* Accepts NULL. */
void job_data_free(struct job_data *data);

/* Of the meshes as they are now. */
uint64_t job_data_hash(const struct job_data *data);

/* Makes the poses for a method, if they are not there yet. Fails with the reason to decline. */
bool job_data_pose(struct job_data *data, skinlab_method method, struct error *reason);

static inline float *posed_instance(const struct part *part, size_t slot, size_t instance)
{
    return (float *)part->posed.start +
           (slot * part->outputs.instances + instance) * pose_floats(&part->rig);
}

#endif
