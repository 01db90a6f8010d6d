/* The calls that make up a frame: `pose`, `morph` and `skin` of every instance, on any number of
 * workers.
 *
 * The work is cut into units for the schedule. A unit is an instance; or, where instances are few
 * and large, a range of one, and each worker then poses a palette of its own. */
#ifndef HARNESS_MEASURE_FRAMES_H
#define HARNESS_MEASURE_FRAMES_H

#include <fenv.h>

#include "harness/measure/job_data.h"

struct bound_part {
    const struct part *part;
    skinlab_bound *bound;
    size_t palette_offset, palette_stride; /* in frames.palettes */
    size_t first_unit, instance_units, unit_vertices;
};

/* What follows a kernel that does not do the whole job itself. */
enum separate_pass { PASS_NONE, PASS_BOX, PASS_PACK };

/* What a worker is doing. STEP_POSE includes morph weights; STEP_PASS is the separate pass. */
enum frame_step { STEP_HARNESS, STEP_POSE, STEP_SKIN, STEP_PASS, STEP_COUNT };
typedef void step_watcher(enum frame_step step);

/* The caller fills in the first group and each part's `bound`, and zeroes the rest. */
struct frames {
    struct job_data *data;
    struct bound_part *parts;
    skinlab_method method;
    skinlab_options options; /* of the whole job */
    enum separate_pass pass;
    femode_t float_mode; /* the kernel's, such as flush-to-zero */
    int suspect;         /* for the watchdog */

    struct pages palettes; /* for the caller to create, of frames_palette_bytes, and to free */
    struct pages floats;   /* for each worker, what PASS_PACK packs */
    size_t chunk;          /* the most vertices that a separate pass takes at a time */
    size_t workers;
    struct schedule *schedule;
    GMutex boxes_lock;
    step_watcher *watcher; /* or NULL */
};

/* Lays out the palettes for up to that many workers. */
size_t frames_palette_bytes(struct frames *frames, size_t workers);

/* Sets the number of workers, or fewer if there is too little to share. May be called again. */
bool frames_share(struct frames *frames, size_t workers, struct error *error);
void frames_free(struct frames *frames);

/* Puts each worker's outputs on its NUMA node. */
void frames_place_memory(const struct frames *frames);

/* Makes the poses of `count` frames, up to data->posed_frames, in slots 0 onwards. */
void frames_pose(const struct frames *frames, uint64_t first, size_t count);

/* Any call of the kernel goes between these two. They switch the floating-point mode, and tell
 * the watchdog whom to blame if the calls crash or take more than `seconds`. */
void frames_enter(const struct frames *frames, const char *activity, double seconds);
void frames_leave(struct frames *frames);

/* Runs the frame whose poses are in that slot. `fixed` is as in schedule_run_fixed. */
void frames_run(struct frames *frames, size_t slot, bool fixed);

/* The two steps for one instance. `box` may be NULL unless the job wants one. */
void frames_pose_palette(const struct bound_part *part, const float *pose, void *palette);
void frames_skin(const struct frames *frames, const struct bound_part *part, const void *palette,
                 size_t instance, struct span vertices, size_t worker, skinlab_box *box);

#endif
