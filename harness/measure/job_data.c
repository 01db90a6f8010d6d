#include "harness/measure/job_data.h"

#include <inttypes.h>

#include "datasets/dataset.h"
#include "datasets/statistics.h"
#include "datasets/weights.h"
#include "support/text.h"

/* Once meshes, poses and outputs take this share of the last cache level, the outputs no longer
 * stay there. `skinlab run --kernel auto --dataset humanoid --instances 25,50,100,200` shows the
 * edge. */
#define STREAM_ABOVE_CACHE_SHARE (1.0 / 3)

/* A kernel gets the plan's timeout once, and once more for each so many influences. */
#define INFLUENCES_PER_TIMEOUT 1e7

/* Poses made ahead should not push the kernel's own data out of the caches. */
#define MOST_POSED_BYTES 32768

static GPtrArray *collected_warnings;

G_GNUC_PRINTF(1, 2) static void collect_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(collected_warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static cJSON *describe(const struct part *part)
{
    /* Without the attributes that only some jobs load, a dataset has one hash in every job. */
    struct rig bare = part->rig;
    bare.normals = bare.tangents = NULL;
    bare.morphs = (struct morphs){0};
    g_autofree char *hash = g_strdup_printf("%016" PRIx64, rig_hash(&bare));
    struct rig_statistics statistics = rig_statistics(&bare);

    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", part->name);
    cJSON_AddStringToObject(json, "hash", hash);
    if (part->rig.morphs.target_count) {
        bare.morphs = part->rig.morphs;
        g_autofree struct morph_target *targets =
            g_memdup2(bare.morphs.targets, bare.morphs.target_count * sizeof *targets);
        for (size_t t = 0; t < bare.morphs.target_count; t++)
            targets[t].normals = targets[t].tangents = NULL;
        bare.morphs.targets = targets;
        cJSON_AddStringToObject(json, "morph_hash", phrase("%016" PRIx64, rig_hash(&bare)));
    }
    cJSON_AddNumberToObject(json, "vertices", (double)statistics.vertices);
    cJSON_AddNumberToObject(json, "joints", (double)statistics.joints);
    cJSON_AddNumberToObject(json, "mean_influences", statistics.mean_influences);
    cJSON_AddNumberToObject(json, "max_influences", (double)statistics.most_influences);
    cJSON_AddNumberToObject(json, "single_influence_fraction", statistics.one_influence);
    cJSON_AddNumberToObject(json, "joints_per_16", statistics.joints_per_16);
    return json;
}

static struct job_data *create(const struct job *job, size_t parts)
{
    struct job_data data = {
        .job = *job,
        .tolerance = tolerance_of(1, 0),
        .part_count = parts,
        .parts = g_new0(struct part, parts),
        .datasets = cJSON_CreateArray(),
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };
    return g_memdup2(&data, sizeof data);
}

/* Makes the kernels' view of the rig as it now is. */
static bool view_rig(struct part *part, struct error *error)
{
    morph_table_free(&part->morphs);
    part->mesh = rig_mesh(&part->rig);
    if (!morph_table_create(&part->morphs, &part->rig, error))
        return false;
    morph_table_attach(&part->morphs, &part->mesh);
    return true;
}

static bool prepare_order(struct part *part, struct error *error)
{
    skinlab_order *order = NULL;
    skinlab_message message;
    bool done = view_rig(part, error) &&
                (skinlab_prepare(&part->mesh, NULL, &order, &message) == SKINLAB_OK ||
                 FAIL(error, "%s: %s", part->name, message.text)) &&
                rig_apply_order(&part->rig, order, error);
    skinlab_release_order(order);
    return done;
}

/* Where no tangent is mirrored, a kernel could leave out the sign. So half of the mesh becomes
 * mirrored, as in a character whose sides share a texture. Twins stay twins. */
static void ensure_mirrored_tangents(struct rig *rig)
{
    double middle = 0;
    for (size_t v = 0; v < rig->vertex_count; v++) {
        if (rig->tangents[4 * v + 3] < 0)
            return;
        middle += rig->positions[3 * v] / (double)rig->vertex_count;
    }
    for (size_t v = 0; v < rig->vertex_count; v++)
        rig->tangents[4 * v + 3] = rig->positions[3 * v] <= middle ? -1 : 1;
}

static bool load_part(struct job_data *data, struct part *part, const struct source *source,
                      struct error *error)
{
    const struct job *job = &data->job;
    struct rig *rig = &part->rig;
    part->name = source->name;
    collected_warnings = data->warnings;
    struct dataset_options options = {
        .clips = source->clips, .outputs = job->outputs, .morphs = job->morphs};
    if (!dataset_load(source->spec, options, rig, collect_warning, error))
        return false;
    cJSON_AddItemToArray(data->datasets, describe(part));
    data->vertices += rig->vertex_count;
    if (job->outputs == SKINLAB_OUTPUTS_TANGENTS && job->directions != SKINLAB_DIRECTIONS_FLOAT)
        ensure_mirrored_tangents(rig);
    if (job->max_influences)
        rig_trim_influences(rig, job->max_influences);
    rig_round_weights(rig, job->weights);
    return (job->order == ORDER_PREPARED ? prepare_order(part, error)
                                         : rig_reorder(rig, job->order, error)) &&
           view_rig(part, error);
}

static void lay_out_part(struct part *part, const struct job *job)
{
    const struct rig *rig = &part->rig;
    part->outputs = outputs_lay_out(rig->vertex_count, job);
    if (part->outputs.arrays[OUTPUT_UV].size) {
        part->mesh.uvs = part->uvs = g_new(uint32_t, rig->vertex_count);
        part->mesh.uv_stride = sizeof(uint32_t);
        for (size_t vertex = 0; vertex < rig->vertex_count; vertex++)
            part->uvs[vertex] = uv_of_vertex(vertex);
    }
    if (job->bounds)
        part->boxes = g_new0(skinlab_box, job->instances);
}

/* Takes the data, whose rigs are in place unless `loaded` is false. */
static struct job_data *finish(struct job_data *data, bool loaded, double timeout,
                               struct error *error)
{
    if (!loaded || !job_data_pose(data, SKINLAB_METHOD_LINEAR, error)) {
        job_data_free(data);
        return NULL;
    }
    size_t instances = data->job.instances, pose_bytes = 0, influences = 0;
    for (struct part *part = data->parts; part < data->parts + data->part_count; part++) {
        lay_out_part(part, &data->job);
        data->bytes += rig_bytes(rig_size_of(&part->rig)) + part->outputs.bytes;
        pose_bytes += instances * pose_floats(&part->rig) * sizeof(float);
        influences += rig_size_of(&part->rig).influences + part->rig.joint_count;
    }
    data->posed_frames = CLAMP(MOST_POSED_BYTES / MAX(pose_bytes, 1), 1, MOST_POSED_FRAMES);
    data->bytes += data->posed_frames * pose_bytes;
    data->patience = timeout * (1 + (double)(influences * instances) / INFLUENCES_PER_TIMEOUT);
    return data;
}

struct job_data *job_data_load(const struct group *group, const struct plan *plan,
                               struct error *error)
{
    struct job_data *data = create(&group->job, group->sources->len);
    data->tolerance = tolerance_of(plan->tolerance, plan->direction_tolerance);
    /* Lossy weights do change the length of a raw direction. */
    data->tolerance.exact_length &= data->job.normals != SKINLAB_NORMALS_RAW;
    bool loaded = true;
    for (size_t i = 0; loaded && i < data->part_count; i++)
        loaded = load_part(data, &data->parts[i], &g_array_index(group->sources, struct source, i),
                           error);
    return finish(data, loaded, plan->timeout, error);
}

struct job_data *job_data_of_rig(const struct rig *rig, struct error *error)
{
    struct job job = job_default();
    job.pin = PIN_NONE;
    struct job_data *data = create(&job, 1);
    data->vertices = rig->vertex_count;
    struct part *part = data->parts;
    bool copied = rig_copy(&part->rig, rig, error);
    morphs_free(&part->rig.morphs);
    return finish(data, copied && view_rig(part, error), DEFAULT_TIMEOUT, error);
}

bool job_data_start(struct job_data *data, const struct topology *topology, size_t workers,
                    struct error *error)
{
    data->workers = workers_start(topology, data->job.pin, workers, error);
    if (!data->workers)
        return false;
    for (struct part *part = data->parts; part < data->parts + data->part_count; part++) {
        size_t floats = data->posed_frames * data->job.instances * pose_floats(&part->rig);
        if (!pages_create(&part->outputs.pages, part->outputs.bytes, error) ||
            !pages_create(&part->posed, floats * sizeof(float), error))
            return false;
        pages_poison(&part->outputs.pages); /* so that no timed frame meets a page fault */
    }
    size_t cache = topology->cache_levels
                       ? topology_cache_bytes(topology, data->job.pin, 1, topology->cache_levels)
                       : SIZE_MAX;
    if ((double)data->bytes > STREAM_ABOVE_CACHE_SHARE * (double)cache)
        data->skin_flags = SKINLAB_SKIN_STREAM;
    return true;
}

void job_data_free(struct job_data *data)
{
    if (!data)
        return;
    workers_stop(data->workers);
    for (struct part *part = data->parts; part < data->parts + data->part_count; part++) {
        rig_free(&part->rig);
        pages_free(&part->outputs.pages);
        pages_free(&part->posed);
        poses_free(&part->poses[SKINLAB_METHOD_LINEAR]);
        poses_free(&part->poses[SKINLAB_METHOD_DUAL_QUATERNION]);
        morph_table_free(&part->morphs);
        g_free(part->uvs);
        g_free(part->boxes);
    }
    cJSON_Delete(data->datasets);
    g_ptr_array_unref(data->warnings);
    g_free(data->parts);
    g_free(data);
}

uint64_t job_data_hash(const struct job_data *data)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < data->part_count; i++)
        hash += rig_hash(&data->parts[i].rig);
    return hash;
}

bool job_data_pose(struct job_data *data, skinlab_method method, struct error *reason)
{
    for (struct part *part = data->parts; part < data->parts + data->part_count; part++)
        if (!part->poses[method].bases &&
            !poses_create(&part->poses[method], &part->rig, method, data->job.instances, reason))
            return false;
    return true;
}
