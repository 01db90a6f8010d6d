/* Each node that shows a mesh has its own weights for the mesh's targets, and so its own morphs. */
#include "datasets/formats/gltf/gltf_accessor.h"
#include "datasets/formats/gltf/gltf_import.h"

#include <string.h>

/* What a morph or a channel costs however small, in numbers of the allowance. */
enum { MORPH_OVERHEAD = 64 };

bool gltf_import_morphs(struct gltf_import *import, size_t node, struct error *error)
{
    const struct gltf_node *from = &import->file.document.nodes.items[node];
    const struct gltf_mesh *mesh = &import->file.document.meshes.items[from->mesh];
    struct gltf_morphs *morphs = &import->morphs[node];
    morphs->first = import->scene.morphs->len;
    for (size_t i = 0; i < mesh->primitives.count; i++)
        morphs->count = MAX(morphs->count, mesh->primitives.items[i].targets.count);
    if (!gltf_spend(&import->file, MORPH_OVERHEAD * morphs->count, error))
        return false;
    const float *weights = from->weights.count ? from->weights.items : mesh->weights.items;
    size_t weight_count = from->weights.count ? from->weights.count : mesh->weights.count;
    if (morphs->count && weight_count && weight_count != morphs->count)
        return FAIL(error, "it has %zu weights for %zu morph targets", weight_count, morphs->count);
    /* Not in the standard, but what every exporter writes. */
    const cJSON *names = morphs->count ? member(member(mesh->json, "extras"), "targetNames") : NULL;
    const cJSON *name = names ? names->child : NULL;
    for (size_t i = 0; i < morphs->count; i++, name = name ? name->next : NULL) {
        uint32_t number;
        const char *text = cJSON_GetStringValue(name);
        const char *owner = import->scene.node_names->pdata[import->node_numbers[node]];
        if (!scene_add_morph(&import->scene, scene_name(text ? text : "", owner, i),
                             weight_count ? weights[i] : 0, &number, error))
            return false;
    }
    return true;
}

enum { POSITIONS, NORMALS, TANGENTS, DELTA_KINDS };

static bool moves(float *const deltas[DELTA_KINDS], size_t vertex)
{
    for (int kind = 0; kind < DELTA_KINDS; kind++)
        if (deltas[kind] && !same_floats(deltas[kind] + 3 * vertex, (float[3]){0}, 3))
            return true;
    return false;
}

static bool add_target(struct gltf_file *file, float *const deltas[DELTA_KINDS], uint32_t morph,
                       struct rig *mesh, struct error *error)
{
    size_t count = 0;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        count += moves(deltas, vertex);
    struct morph_target *target =
        morphs_add_target(&mesh->morphs, morph, count, deltas[NORMALS], deltas[TANGENTS], error);
    if (!target)
        return false;
    float *kept[] = {target->positions, target->normals, target->tangents};
    for (uint32_t vertex = 0, next = 0; next < count; vertex++) {
        if (!moves(deltas, vertex))
            continue;
        for (int kind = 0; kind < DELTA_KINDS; kind++)
            if (deltas[kind])
                memcpy(kept[kind] + 3 * next, deltas[kind] + 3 * vertex, sizeof(float[3]));
        target->vertices[next++] = vertex;
    }
    /* Zeros took a little time and keep no memory. A face may have hundreds of sparse targets. */
    for (int kind = 0; kind < DELTA_KINDS; kind++)
        file->allowance += deltas[kind] ? 3 * (mesh->vertex_count - count) / 16 * 15 : 0;
    return true;
}

bool gltf_import_targets(struct gltf_import *import, struct gltf_origin origin, struct rig *mesh,
                         struct error *error)
{
    for (size_t i = 0; i < origin.primitive->targets.count; i++) {
        struct gltf_target from = origin.primitive->targets.items[i];
        int accessors[] = {from.positions, mesh->normals ? from.normals : -1,
                           mesh->tangents ? from.tangents : -1};
        float *deltas[DELTA_KINDS] = {0};
        bool read = gltf_spend(&import->file, MORPH_OVERHEAD + mesh->vertex_count / 16, error);
        for (int kind = 0; read && kind < DELTA_KINDS; kind++) {
            if (accessors[kind] >= 0) {
                deltas[kind] =
                    gltf_read_floats(&import->file, accessors[kind], 3, &mesh->vertex_count, error);
                read = deltas[kind];
            }
        }
        read = read && add_target(&import->file, deltas,
                                  import->morphs[origin.node].first + (uint32_t)i, mesh, error);
        for (int kind = 0; kind < DELTA_KINDS; kind++)
            g_free(deltas[kind]);
        if (!read)
            return error_prefix(error, "targets[%zu]", i);
    }
    return true;
}

bool gltf_import_weight_keys(struct gltf_import *import, int node, struct gltf_sampler sampler,
                             struct error *error)
{
    struct gltf_morphs morphs = import->morphs[node];
    if (!morphs.count) {
        scene_warn(&import->scene, "weight keys of a node with no morph targets are left out");
        return true;
    }
    struct channel channel = {.path = CHANNEL_WEIGHT, .interpolation = sampler.interpolation};
    g_autofree float *times =
        gltf_read_floats(&import->file, sampler.input, 1, &channel.key_count, error);
    if (!times)
        return error_prefix(error, "input");
    size_t each = channel_value_count(&channel), count = each * morphs.count;
    g_autofree float *values = gltf_read_floats(&import->file, sampler.output, 1, &count, error);
    if (!values || !gltf_spend(&import->file, MORPH_OVERHEAD * morphs.count, error))
        return error_prefix(error, "output");
    for (uint32_t morph = 0; morph < morphs.count; morph++) {
        channel.node = morphs.first + morph;
        channel.times = g_memdup2(times, channel.key_count * sizeof *times);
        channel.values = g_new(float, each);
        for (size_t i = 0; i < each; i++)
            channel.values[i] = values[i * morphs.count + morph];
        if (!scene_add_channel(&import->scene, channel, error))
            return false;
    }
    return true;
}
