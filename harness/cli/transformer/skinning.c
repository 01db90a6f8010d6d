#include "harness/cli/transformer/skinning.h"

#include "datasets/animate/poses.h"
#include "support/clock.h"
#include "support/schedule.h"

#include <math.h>
#include <stdlib.h>

struct request {
    const struct options *options;
    double *times;
};

struct frame {
    skinlab_bound *bound;
    void *palette;
    skinlab_output output;
    size_t vertices;
    size_t unit; /* the vertices in a unit of the schedule */
    struct schedule *schedule;
};

static void skin_share(void *context, size_t worker, size_t workers)
{
    (void)workers;
    const struct frame *frame = context;
    for (struct span units; schedule_take(frame->schedule, worker, &units);) {
        size_t end = units.end * frame->unit;
        skinlab_skin(frame->bound, frame->palette, units.begin * frame->unit,
                     end < frame->vertices ? end : frame->vertices, &frame->output, 0);
    }
}

static bool bind_rig(const struct rig *rig, const skinlab_kernel *kernel, skinlab_bound **bound,
                     struct error *error)
{
    bool dual = kernel->method == SKINLAB_METHOD_DUAL_QUATERNION;
    skinlab_mesh mesh = rig_mesh(rig);
    skinlab_options options = {.size = sizeof options};
    if (rig->normals) {
        options.outputs = SKINLAB_OUTPUTS_NORMALS;
        /* A rotation is its own inverse transpose. */
        options.normal_rule = dual ? SKINLAB_NORMALS_UNIT : SKINLAB_NORMALS_INVERSE_TRANSPOSE;
    }
    skinlab_message message;
    return skinlab_bind(kernel, &mesh, &options, bound, &message) == SKINLAB_OK ||
           FAIL(error, "%s", message.text);
}

static bool time_runs(struct frame *frame, const float *pose, const struct options *options,
                      double *times, struct error *error)
{
    size_t granule = frame->bound->granule;
    size_t most_units = options->threads > 1 ? SCHEDULE_UNITS_PER_WORKER * options->threads : 1;
    frame->unit = (frame->vertices / most_units / granule + 1) * granule;
    size_t units = (frame->vertices + frame->unit - 1) / frame->unit;
    size_t workers = options->threads < units ? options->threads : units;
    struct pool *pool = pool_create(
        &(struct pool_options){.workers = workers, .never_spin = workers > options->cpus}, error);
    frame->schedule = pool ? schedule_create(pool, workers, units, error) : NULL;
    bool started = frame->schedule;
    for (size_t run = 0; started && run < options->runs; run++) {
        double start = seconds_now();
        skinlab_pose(frame->bound, pose, frame->palette);
        schedule_run(frame->schedule, skin_share, frame);
        times[run] += seconds_now() - start;
    }
    schedule_free(frame->schedule);
    pool_free(pool);
    return started;
}

static bool fail_kernel(const struct options *options, struct error *error)
{
    return error_prefix(error, "kernel %s cannot skin %s", options->kernel->name,
                        options->inputs.mesh);
}

static bool skin_part(struct rig *rig, void *context, struct error *error)
{
    const struct request *request = context;
    const struct options *options = request->options;
    /* A bound mesh has its own copy, so the output can go over the input. */
    struct frame frame = {
        .output = {.size = sizeof frame.output,
                   .positions = rig->positions,
                   .normals = rig->normals},
        .vertices = rig->vertex_count,
    };
    if (!bind_rig(rig, options->kernel, &frame.bound, error))
        return fail_kernel(options, error);
    /* Aligned by hand, since Windows has no aligned_alloc. */
    size_t alignment = frame.bound->palette_alignment;
    char *memory = malloc(frame.bound->palette_size + alignment);
    bool skinned = memory || FAIL(error, "out of memory for the palette");
    if (skinned) {
        frame.palette = memory + alignment - (uintptr_t)memory % alignment;
        skinned = time_runs(&frame, rig->pose, options, request->times, error);
    }
    free(memory);
    skinlab_release(frame.bound);
    return skinned;
}

static bool check_finite(const struct obj_template *mesh, const char *pose_file,
                         struct error *error)
{
    for (size_t i = 0; i < 3 * mesh->obj.counts[OBJ_POSITION]; i++)
        if (!isfinite(mesh->obj.values[OBJ_POSITION][i]))
            return FAIL(error, "%s: the pose moves vertex %zu beyond the range of a float",
                        pose_file, i / 3);
    for (size_t i = 0; mesh->normals && i < 3 * obj_entry_count(mesh); i++)
        if (!isfinite(mesh->normals[i]))
            return FAIL(error,
                        "%s: the pose scales a normal of vertex %u beyond the range of a float",
                        pose_file, obj_entry_pair(mesh, i / 3).vertex);
    return true;
}

bool skin_mesh(struct obj_template *mesh, struct rig *rig, const struct options *options,
               double *times, struct error *error)
{
    if (options->kernel->method == SKINLAB_METHOD_DUAL_QUATERNION &&
        !poses_make_rigid(rig, rig->pose, 1, error))
        return fail_kernel(options, error);
    return obj_template_pose(mesh, rig, skin_part, &(struct request){options, times}, error) &&
           check_finite(mesh, options->inputs.pose, error);
}
