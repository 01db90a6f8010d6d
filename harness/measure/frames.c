#include "harness/measure/frames.h"

#include <math.h>

#include "support/watchdog.h"

/* So many packed vertices are whole cache lines, so neighbouring ranges share none. */
#define LEAST_RANGE 16

/* Two lines, because CPUs fetch them in pairs. */
#define PALETTE_SPACING (2 * CACHE_LINE)

/* A separate pass gets its best case: it follows after so few vertices that they are in cache. */
#define CHUNK_VERTICES 2048

static const skinlab_box empty_box = {{INFINITY, INFINITY, INFINITY},
                                      {-INFINITY, -INFINITY, -INFINITY}};

static size_t palette_alignment(const struct bound_part *part)
{
    return MAX(part->bound->palette_alignment, PALETTE_SPACING);
}

size_t frames_palette_bytes(struct frames *frames, size_t workers)
{
    size_t bytes = 0;
    for (size_t i = 0; i < frames->data->part_count; i++) {
        struct bound_part *part = &frames->parts[i];
        part->palette_offset = bytes;
        part->palette_stride = round_up(part->bound->palette_size, palette_alignment(part));
        bytes += MAX(frames->data->job.instances, workers) * part->palette_stride +
                 palette_alignment(part);
    }
    return bytes;
}

static void *palette_at(const struct frames *frames, const struct bound_part *part, size_t index)
{
    uintptr_t first = (uintptr_t)frames->palettes.start + part->palette_offset;
    return (char *)round_up(first, palette_alignment(part)) + index * part->palette_stride;
}

/* At least that many vertices, and a length after which the kernel can start another range. */
static size_t range_length(const struct bound_part *part, size_t vertices)
{
    size_t granule = MIN(part->bound->granule, part->part->rig.vertex_count);
    return round_up(MAX(vertices, 1), round_up(LEAST_RANGE, granule));
}

/* The arrays of one chunk start a third of 4 KiB apart, or nearly, as the outputs' do. */
static size_t float_array_bytes(const struct frames *frames)
{
    return round_up(frames->chunk * XYZ_BYTES, 4096) + 21 * CACHE_LINE;
}

bool frames_share(struct frames *frames, size_t workers, struct error *error)
{
    const struct job_data *data = frames->data;
    size_t instances = data->job.instances, units = 0;
    size_t even = data->vertices * instances / (SCHEDULE_UNITS_PER_WORKER * workers);
    for (struct bound_part *part = frames->parts; part < frames->parts + data->part_count; part++) {
        size_t vertices = part->part->rig.vertex_count;
        part->first_unit = units;
        part->unit_vertices = workers > 1 ? range_length(part, even) : vertices;
        part->instance_units = (vertices + part->unit_vertices - 1) / part->unit_vertices;
        units += instances * part->instance_units;
        frames->chunk = MAX(frames->chunk, range_length(part, CHUNK_VERTICES));
    }
    frames_free(frames);
    frames->workers = MIN(workers, units);
    frames->schedule = schedule_create(data->workers->pool, frames->workers, units, error);
    return frames->schedule &&
           (frames->pass != PASS_PACK ||
            pages_create(&frames->floats, workers * 3 * float_array_bytes(frames), error));
}

void frames_free(struct frames *frames)
{
    g_clear_pointer(&frames->schedule, schedule_free);
    pages_free(&frames->floats);
}

/* Where a unit's output starts, or for a unit of another part, where this part's starts or ends. */
static const unsigned char *unit_output(const struct bound_part *part, size_t attribute,
                                        size_t unit)
{
    const struct outputs *outputs = &part->part->outputs;
    unit = MIN(unit - MIN(unit, part->first_unit), outputs->instances * part->instance_units);
    return outputs_at(outputs, attribute, unit / part->instance_units,
                      unit % part->instance_units * part->unit_vertices);
}

void frames_place_memory(const struct frames *frames)
{
    for (size_t worker = 0; worker < frames->workers; worker++) {
        struct span units = schedule_stretch(frames->schedule, worker);
        for (size_t i = 0; i < frames->data->part_count * OUTPUT_COUNT; i++) {
            const struct bound_part *part = &frames->parts[i / OUTPUT_COUNT];
            const unsigned char *begin = unit_output(part, i % OUTPUT_COUNT, units.begin);
            const unsigned char *end = unit_output(part, i % OUTPUT_COUNT, units.end);
            if (begin != end)
                workers_place_memory(frames->data->workers, worker, begin, (size_t)(end - begin));
        }
    }
}

struct posing {
    const struct frames *frames;
    uint64_t first;
    size_t count;
};

static void pose_share(void *context, size_t worker, size_t workers)
{
    const struct posing *posing = context;
    const struct job_data *data = posing->frames->data;
    size_t instances = data->job.instances;
    for (const struct part *part = data->parts; part < data->parts + data->part_count; part++)
        for (size_t slot = 0; slot < posing->count; slot++)
            for (size_t i = instances * worker / workers; i < instances * (worker + 1) / workers;
                 i++)
                poses_write(&part->poses[posing->frames->method], posing->first + slot, i,
                            posed_instance(part, slot, i));
}

/* A crowd's poses are made by the workers that will read them, as an engine's would be. */
void frames_pose(const struct frames *frames, uint64_t first, size_t count)
{
    const struct job_data *data = frames->data;
    pool_run(data->workers->pool, data->job.instances < frames->workers ? 1 : frames->workers,
             pose_share, &(struct posing){frames, first, count});
}

void frames_enter(const struct frames *frames, const char *activity, double seconds)
{
    watchdog_blame(frames->suspect, activity, seconds);
    fesetmode(&frames->float_mode);
}

void frames_leave(struct frames *frames)
{
    femode_t mode = frames->float_mode;
    fegetmode(&mode);
    fesetmode(FE_DFL_MODE);
    if (memcmp(&mode, &frames->float_mode, sizeof mode) != 0) /* workers have this line cached */
        frames->float_mode = mode;
    watchdog_blame(NO_SUSPECT, "the harness", 0);
}

static void announce(const struct frames *frames, enum frame_step step)
{
    if (G_UNLIKELY(frames->watcher))
        frames->watcher(step);
}

void frames_pose_palette(const struct bound_part *part, const float *pose, void *palette)
{
    const skinlab_mesh *mesh = &part->part->mesh;
    skinlab_pose(part->bound, pose, palette);
    if (mesh->morph_count)
        skinlab_morph(part->bound, pose + 16 * mesh->joint_count, palette);
}

/* Where the kernel writes a chunk that starts at `begin`, to have it packed into `output`. */
static skinlab_output floats_for(const struct frames *frames, size_t worker, size_t begin,
                                 const skinlab_output *output)
{
    size_t bytes = float_array_bytes(frames);
    uintptr_t first = (uintptr_t)frames->floats.start + worker * 3 * bytes - begin * XYZ_BYTES;
    return (skinlab_output){
        .size = sizeof(skinlab_output),
        .positions = output->position_stride == XYZ_BYTES ? output->positions : (void *)first,
        .normals = (void *)(first + bytes),
        .tangents = output->tangents ? (void *)(first + 2 * bytes) : NULL,
    };
}

void frames_skin(const struct frames *frames, const struct bound_part *part, const void *palette,
                 size_t instance, struct span vertices, size_t worker, skinlab_box *box)
{
    uint32_t flags = frames->data->skin_flags;
    skinlab_output output = outputs_of_instance(&part->part->outputs, instance);
    if (frames->pass == PASS_NONE) {
        output.box = box;
        announce(frames, STEP_SKIN);
        skinlab_skin(part->bound, palette, vertices.begin, vertices.end, &output, flags);
        announce(frames, STEP_HARNESS);
        return;
    }
    skinlab_box whole = empty_box, chunk_box = empty_box;
    output.box = &chunk_box;
    size_t chunk = range_length(part, CHUNK_VERTICES);
    for (size_t begin = vertices.begin; begin < vertices.end; begin += chunk) {
        size_t end = MIN(begin + chunk, vertices.end);
        if (frames->pass == PASS_PACK) {
            skinlab_output floats = floats_for(frames, worker, begin, &output);
            announce(frames, STEP_SKIN);
            skinlab_skin(part->bound, palette, begin, end, &floats, 0);
            announce(frames, STEP_PASS);
            skinlab_pack(&part->part->mesh, &frames->options, &floats, begin, end, &output, flags);
        } else {
            announce(frames, STEP_SKIN);
            skinlab_skin(part->bound, palette, begin, end, &output, 0);
            announce(frames, STEP_PASS);
            skinlab_find_box(&output, begin, end, frames->options.max_isa);
        }
        announce(frames, STEP_HARNESS);
        skinlab_merge_boxes(&whole, &chunk_box);
    }
    if (box)
        *box = whole;
}

/* One worker's part in one frame. */
struct shift {
    struct frames *frames;
    size_t slot, worker;
    /* The shared instance that the worker's own palette holds, and the box of its ranges so far. */
    const struct bound_part *part;
    size_t instance;
    skinlab_box box;
};

static void hand_in_box(const struct shift *shift)
{
    if (!shift->part || !shift->part->part->boxes)
        return;
    g_mutex_lock(&shift->frames->boxes_lock);
    skinlab_merge_boxes(&shift->part->part->boxes[shift->instance], &shift->box);
    g_mutex_unlock(&shift->frames->boxes_lock);
}

static void skin_instance(struct shift *shift, const struct bound_part *part, size_t instance,
                          struct span vertices)
{
    bool shared = part->instance_units > 1;
    skinlab_box *boxes = part->part->boxes, range_box;
    void *palette = palette_at(shift->frames, part, shared ? shift->worker : instance);
    if (!shared || shift->part != part || shift->instance != instance) {
        const float *pose = posed_instance(part->part, shift->slot, instance);
        announce(shift->frames, STEP_POSE);
        frames_pose_palette(part, pose, palette);
        announce(shift->frames, STEP_HARNESS);
        hand_in_box(shift);
        shift->part = shared ? part : NULL;
        shift->instance = instance;
        shift->box = empty_box;
    }
    skinlab_box *box = !boxes ? NULL : shared ? &range_box : &boxes[instance];
    frames_skin(shift->frames, part, palette, instance, vertices, shift->worker, box);
    if (shared && box)
        skinlab_merge_boxes(&shift->box, box);
}

static void skin_units(struct shift *shift, struct span units)
{
    const struct job_data *data = shift->frames->data;
    const struct bound_part *part = shift->frames->parts;
    while (units.begin < units.end) {
        while (units.begin >= part->first_unit + data->job.instances * part->instance_units)
            part++;
        size_t unit = units.begin - part->first_unit, first = unit % part->instance_units;
        size_t end = MIN(first + units.end - units.begin, part->instance_units);
        skin_instance(shift, part, unit / part->instance_units,
                      (struct span){first * part->unit_vertices,
                                    MIN(end * part->unit_vertices, part->part->rig.vertex_count)});
        units.begin += end - first;
    }
}

static void work(void *context, size_t worker, G_GNUC_UNUSED size_t workers)
{
    struct shift shift = *(const struct shift *)context;
    shift.worker = worker;
    if (worker > 0)
        fesetmode(&shift.frames->float_mode);
    for (struct span units; schedule_take(shift.frames->schedule, worker, &units);)
        skin_units(&shift, units);
    hand_in_box(&shift);
}

void frames_run(struct frames *frames, size_t slot, bool fixed)
{
    const struct job_data *data = frames->data;
    struct shift shift = {.frames = frames, .slot = slot};
    for (struct bound_part *part = frames->parts; part < frames->parts + data->part_count; part++) {
        if (frames->workers == 1)
            for (size_t i = 0; i < data->job.instances; i++)
                skin_instance(&shift, part, i, (struct span){0, part->part->rig.vertex_count});
        else if (part->part->boxes && part->instance_units > 1)
            for (size_t i = 0; i < data->job.instances; i++)
                part->part->boxes[i] = empty_box;
    }
    if (frames->workers > 1)
        (fixed ? schedule_run_fixed : schedule_run)(frames->schedule, work, &shift);
}
