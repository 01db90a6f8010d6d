#include "harness/measure/check.h"

#include <math.h>

#include "support/watchdog.h"

/* A sample is about this many vertices, or all of a smaller case. */
#define SAMPLE_VERTICES 100000

static bool compare_part(const struct binding *binding, struct part *part, size_t frame,
                         size_t step, double *max_error, struct error *reason)
{
    const struct stage *stage = binding->stage;
    struct reference_job job = {binding->method, stage->job.outputs, stage->job.normals};
    double *diagonals = part->poses[job.method].diagonals + frame * stage->job.instances;
    struct worst_vertex worst = {0};
    for (size_t instance = 0; instance < stage->job.instances; instance++) {
        const float *pose = stage_matrices(stage, part, job.method, frame, instance);
        struct reference *reference = reference_create(&part->rig, pose, job, reason);
        if (!reference)
            return false;
        if (diagonals[instance] == 0)
            diagonals[instance] = reference_diagonal(reference);
        outputs_compare(&part->outputs, instance, reference, diagonals[instance], step, &worst);
        reference_free(reference);
    }
    *max_error = fmax(*max_error, worst.error);
    if (worst.error <= stage->tolerance)
        return outputs_check_gaps(&part->outputs, reason);
    outputs_describe_worst(&part->outputs, &worst, reason);
    return false;
}

static bool check_frame(const struct binding *binding, const struct schedule *schedule, int suspect,
                        size_t frame, size_t step, double *max_error, struct error *reason)
{
    const struct stage *stage = binding->stage;
    for (size_t i = 0; i < stage->part_count; i++)
        pages_poison(&stage->parts[i].outputs.pages);
    pages_poison(&binding->palettes);
    watchdog_blame(suspect, "pose or skin", stage->patience);
    schedule_run(schedule, frame, 1);
    watchdog_blame(suspect, "verification", 0);

    for (size_t i = 0; i < stage->part_count; i++) {
        struct part *part = &stage->parts[i];
        if (!compare_part(binding, part, frame, step, max_error, reason))
            return stage->part_count > 1 && error_prefix(reason, "%s", part->name);
    }
    size_t end = binding->palettes.bytes;
    if (pages_first_written(&binding->palettes, schedule->palette_bytes, end) < end)
        return FAIL(reason, "wrote past the palette_size that it asked for");
    return true;
}

bool check_schedule(const struct binding *binding, const struct schedule *schedule, int suspect,
                    bool thorough, double *max_error, struct error *reason)
{
    const struct stage *stage = binding->stage;
    /* Odd, so that the sample meets every lane of a vector. */
    size_t step = stage->vertices * stage->job.instances / SAMPLE_VERTICES | 1;
    if (thorough && !check_frame(binding, schedule, suspect, 0, 1, max_error, reason))
        return false;
    return check_frame(binding, schedule, suspect, 1, step, max_error, reason) ||
           error_prefix(reason, thorough ? "after the pose changed" : "after many iterations");
}
