#include "harness/measure/check.h"

/* A sample is about this many vertices, or all of a smaller case. */
#define SAMPLE_VERTICES 100000

/* The range on which the rules of the interface are tried is no longer than this. */
#define RANGE_VERTICES 1003

/* A probe takes about a microsecond. */
#define SECONDS_PER_PROBE 30e-6
#define MOST_PROBES 256
#define PROBED_FRAMES_PER_BOX 32

static struct reference *reference_for(const struct frames *frames, const struct part *part,
                                       const float *pose, struct error *error)
{
    const struct job *job = &frames->data->job;
    return reference_create(&part->rig, pose,
                            (struct reference_job){frames->method, job->outputs, job->normals},
                            error);
}

static bool name_part(const struct frames *frames, const struct part *part, struct error *reason)
{
    return frames->data->part_count > 1 && error_prefix(reason, "%s", part->name);
}

/* Judges every `step`th vertex, counting back from the last. */
static bool judge_instance(const struct frames *frames, const struct part *part, uint64_t frame,
                           size_t instance, struct span vertices, size_t step,
                           struct judgement *judgement, struct error *reason)
{
    const struct poses *poses = &part->poses[frames->method];
    g_autofree float *pose = g_new(float, pose_floats(&part->rig));
    poses_write(poses, frame, instance, pose);
    struct reference *reference = reference_for(frames, part, pose, reason);
    if (!reference)
        return false;
    reference_morph(reference, pose + 16 * part->rig.joint_count);
    struct written_vertex written = {.instance = instance};
    for (written.vertex = vertices.begin + (vertices.end - 1 - vertices.begin) % step;
         written.vertex < vertices.end; written.vertex += step) {
        outputs_read(&part->outputs, &written);
        judge_vertex(judgement, &part->outputs, &written, &part->rig, reference, poses->diagonal);
    }
    reference_free(reference);
    return judgement_passes(judgement, reason) &&
           (!part->boxes ||
            judge_box(&part->boxes[instance], &part->outputs, instance, vertices, reason));
}

static struct span whole(const struct part *part)
{
    return (struct span){0, part->rig.vertex_count};
}

/* Frame 0 is judged in full, and is sure to use every worker. */
static bool judge_frame(struct frames *frames, uint64_t frame, struct judgement *judgement,
                        struct error *reason)
{
    const struct job_data *data = frames->data;
    const struct part *end = data->parts + data->part_count;
    frames_pose(frames, frame, 1);
    for (const struct part *part = data->parts; part < end; part++)
        pages_allow_writing(&part->posed, false);
    frames_enter(frames, "pose or skin", data->patience);
    frames_run(frames, 0, frame == 0);
    frames_leave(frames);
    for (const struct part *part = data->parts; part < end; part++)
        pages_allow_writing(&part->posed, true);

    /* Odd, so that the sample meets every lane of a vector. */
    size_t step = frame ? data->vertices * data->job.instances / SAMPLE_VERTICES | 1 : 1;
    for (const struct part *part = data->parts; part < end; part++)
        for (size_t i = 0; i < data->job.instances; i++)
            if (!judge_instance(frames, part, frame, i, whole(part), step, judgement, reason))
                return name_part(frames, part, reason);
    return true;
}

bool check_frame(struct frames *frames, uint64_t frame, struct error *reason)
{
    return judge_frame(frames, frame, &(struct judgement){.tolerance = frames->data->tolerance},
                       reason);
}

/* What a caller may do that whole frames do not. */
enum liberty {
    SKIN_MIDDLE,
    SKIN_HEAD,
    SKIN_TAIL,
    OVERWRITE_POSE,
    POSE_ANOTHER,
    MORPH_FIRST,
    LIBERTY_COUNT
};

static const char *const liberty_faults[LIBERTY_COUNT] = {
    "skinning a range",
    "skinning the first vertices",
    "skinning the last vertices",
    "it keeps a pointer to the pose, which the caller may overwrite before `skin`",
    "posing one palette changes another",
    "`pose` undoes an earlier `morph`",
};

/* An odd number of granules in, and of odd length, so that rounding either end shows. */
static struct span range_for(const struct bound_part *bound, enum liberty liberty,
                             const float *morph_weights)
{
    const skinlab_mesh *mesh = &bound->part->mesh;
    size_t count = mesh->vertex_count, granule = bound->bound->granule;
    size_t length = (MIN((count + 3) / 4, RANGE_VERTICES) - 1) | 1;
    if (liberty == SKIN_HEAD)
        return (struct span){0, length};
    /* What becomes of morph weights shows only where a target is at work. */
    for (size_t t = 0; liberty > SKIN_TAIL && t < mesh->morph_count; t++) {
        if (morph_weights[t] != 0 && mesh->morph_offsets[t] < mesh->morph_offsets[t + 1]) {
            size_t vertex = mesh->morph_vertices[mesh->morph_offsets[t]];
            return (struct span){vertex / granule * granule, MIN(vertex + length, count)};
        }
    }
    size_t begin = ((liberty == SKIN_TAIL ? count - length : count / 2) / granule | 1) * granule;
    begin -= begin < count ? 0 : granule;
    return (struct span){begin, liberty == SKIN_TAIL ? count : MIN(begin + length, count)};
}

/* Skins a range of instance 0, with a fenced palette. The outputs are poisoned. */
static bool check_range(struct frames *frames, const struct bound_part *bound, enum liberty liberty,
                        const struct pages palettes[2], struct error *reason)
{
    const struct part *part = bound->part;
    size_t floats = pose_floats(&part->rig), alignment = bound->bound->palette_alignment;
    unsigned char *palette = (void *)round_up((uintptr_t)palettes[0].start, alignment);
    g_autofree float *pose = g_new(float, 2 * floats);
    uint64_t frame = 2 + liberty;
    poses_write(&part->poses[frames->method], frame, 0, pose);
    poses_write(&part->poses[frames->method], frame + LIBERTY_COUNT, 0, pose + floats);
    struct span range = range_for(bound, liberty, pose + 16 * part->rig.joint_count);
    pages_poison(&palettes[0]);

    frames_enter(frames, "pose or skin", frames->data->patience);
    frames_pose_palette(bound, pose, palette);
    if (liberty == OVERWRITE_POSE)
        memset(pose, POISON, floats * sizeof *pose);
    if (liberty == MORPH_FIRST)
        skinlab_pose(bound->bound, pose, palette);
    if (liberty == POSE_ANOTHER)
        frames_pose_palette(bound, pose + floats,
                            (void *)round_up((uintptr_t)palettes[1].start, alignment));
    frames_skin(frames, bound, palette, 0, range, 0, part->boxes);
    frames_leave(frames);

    size_t palette_end = (size_t)(palette - palettes[0].start) + bound->bound->palette_size;
    if (pages_first_written(&palettes[0], palette_end) < palettes[0].bytes)
        return FAIL(reason, "wrote past the palette_size that it asked for");
    struct judgement judgement = {.tolerance = frames->data->tolerance};
    if (!judge_instance(frames, part, frame, 0, range, 1, &judgement, reason))
        return error_prefix(reason, "%s", liberty_faults[liberty]);
    return liberty > SKIN_TAIL || outputs_check_rest(&part->outputs, 1, range, reason);
}

static bool check_interface(struct frames *frames, const struct bound_part *bound,
                            struct error *reason)
{
    const struct outputs *outputs = &bound->part->outputs;
    size_t bytes = bound->bound->palette_size + bound->bound->palette_alignment + CACHE_LINE;
    struct pages palettes[2] = {0};
    bool right = outputs_check_rest(outputs, outputs->instances, whole(bound->part), reason) &&
                 pages_create(&palettes[0], bytes, reason) &&
                 pages_create(&palettes[1], bytes, reason);
    for (enum liberty liberty = 0; right && liberty < LIBERTY_COUNT; liberty++)
        right = check_range(frames, bound, liberty, palettes, reason);
    pages_free(&palettes[0]);
    pages_free(&palettes[1]);
    return right || name_part(frames, bound->part, reason);
}

bool check_before_timing(struct frames *frames, double errors[ATTRIBUTE_COUNT],
                         struct error *reason)
{
    const struct job_data *data = frames->data;
    for (size_t i = 0; i < data->part_count; i++) {
        pages_poison(&data->parts[i].outputs.pages);
        if (data->parts[i].boxes)
            memset(data->parts[i].boxes, POISON, data->job.instances * sizeof(skinlab_box));
    }
    struct judgement judgement = {.tolerance = data->tolerance};
    bool right = judge_frame(frames, 0, &judgement, reason) &&
                 (judge_frame(frames, 1, &judgement, reason) ||
                  error_prefix(reason, "after the pose changed"));
    memcpy(errors, judgement.errors, ((size_t)data->job.outputs + 1) * sizeof *errors);
    for (size_t i = 0; right && i < data->part_count; i++)
        right = check_interface(frames, &frames->parts[i], reason);
    return right;
}

struct probe probe_choose(struct prober *prober, const struct job_data *data)
{
    struct probe probe = {.part = prng_below(&prober->prng, (uint32_t)data->part_count)};
    probe.written.instance = prng_below(&prober->prng, data->job.instances);
    probe.written.vertex =
        prng_below(&prober->prng, (uint32_t)data->parts[probe.part].rig.vertex_count);
    return probe;
}

void probe_erase_uv(const struct probe *probe, const struct job_data *data)
{
    const struct outputs *outputs = &data->parts[probe->part].outputs;
    if (outputs->arrays[OUTPUT_UV].size)
        memset(outputs_at(outputs, OUTPUT_UV, probe->written.instance, probe->written.vertex),
               POISON, outputs->arrays[OUTPUT_UV].size);
}

bool probe_check(struct prober *prober, const struct frames *frames, const struct probe *probe,
                 uint64_t frame, struct error *reason)
{
    const struct part *part = &frames->data->parts[probe->part];
    const struct poses *poses = &part->poses[frames->method];
    if (!prober->references)
        prober->references = g_new0(struct reference *, frames->data->part_count);
    struct reference **reference = &prober->references[probe->part];
    if (!*reference && !(*reference = reference_for(frames, part, poses->bases, reason)))
        return false;

    /* Only this vertex's joints need be in this frame's pose. */
    const uint32_t *influences = part->rig.influence_offsets + probe->written.vertex;
    for (uint32_t i = influences[0]; i < influences[1]; i++) {
        float matrix[16];
        poses_joint(poses, frame, probe->written.instance, part->rig.influence_joints[i], matrix);
        reference_pose_joint(*reference, part->rig.influence_joints[i], matrix);
    }
    g_autofree float *weights = g_new(float, part->mesh.morph_count);
    poses_morph(poses, frame, probe->written.instance, weights);
    reference_morph(*reference, weights);
    struct judgement judgement = {.tolerance = frames->data->tolerance};
    judge_vertex(&judgement, &part->outputs, &probe->written, &part->rig, *reference,
                 poses->diagonal);
    return judgement_passes(&judgement, reason) || name_part(frames, part, reason);
}

bool probe_outputs(struct prober *prober, const struct frames *frames, uint64_t frame,
                   double seconds, struct error *reason)
{
    const struct job_data *data = frames->data;
    for (size_t left = (size_t)MIN(seconds / SECONDS_PER_PROBE, MOST_PROBES); left; left--) {
        struct probe probe = probe_choose(prober, data);
        outputs_read(&data->parts[probe.part].outputs, &probe.written);
        if (!probe_check(prober, frames, &probe, frame, reason))
            return false;
    }
    if (!data->job.bounds || prng_below(&prober->prng, PROBED_FRAMES_PER_BOX))
        return true;
    struct probe probe = probe_choose(prober, data);
    const struct part *part = &data->parts[probe.part];
    size_t instance = probe.written.instance;
    return judge_box(&part->boxes[instance], &part->outputs, instance, whole(part), reason);
}

void prober_free(struct prober *prober, const struct job_data *data)
{
    for (size_t i = 0; prober->references && i < data->part_count; i++)
        reference_free(prober->references[i]);
    g_free(prober->references);
}
