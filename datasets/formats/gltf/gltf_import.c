#include "datasets/formats/gltf/gltf_import.h"

#include "datasets/formats/gltf/gltf_accessor.h"
#include "support/text.h"

#include <string.h>

const char *const gltf_path_names[3] = {"translation", "rotation", "scale"};

/* Adding zero turns -0 into 0. The hashes in stored results were taken that way. */
static void copy_floats(const float *from, size_t count, float *to)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i] + 0.0f;
}

static bool add_node(struct gltf_import *import, size_t index, int parent, struct error *error)
{
    struct gltf_node from = import->file.document.nodes.items[index];
    struct node node = node_identity(parent < 0 ? -1 : (int32_t)import->node_numbers[parent]);
    copy_floats(from.matrix.items, from.matrix.count, node.matrix);
    copy_floats(from.translation.items, from.translation.count, node.translation);
    copy_floats(from.rotation.items, from.rotation.count, node.rotation);
    copy_floats(from.scale.items, from.scale.count, node.scale);
    import->scene.unread |=
        (member(from.json, "camera") ? UNREAD_CAMERAS : 0) |
        (member(member(from.json, "extensions"), "KHR_lights_punctual") ? UNREAD_LIGHTS : 0) |
        (member(from.json, "extras") ? UNREAD_EXTRAS : 0);
    import->node_numbers[index] = (uint32_t)import->scene.animation->node_count;
    return scene_add_node(&import->scene, node, scene_name(from.name, "node", index), error);
}

static bool find_parents(const struct gltf_document *document, size_t count, int *parents,
                         struct error *error)
{
    for (size_t i = 0; i < count; i++)
        parents[i] = -1;
    for (size_t i = 0; i < count; i++) {
        const struct gltf_node *node = &document->nodes.items[i];
        for (size_t j = 0; j < node->children.count; j++) {
            int child = node->children.items[j];
            if (parents[child] >= 0)
                return FAIL(error, "nodes[%d] is a child of both nodes[%d] and nodes[%zu]", child,
                            parents[child], i);
            parents[child] = (int)i;
        }
    }
    return true;
}

/* Each node after its ancestors, without recursion: chains may be of any length. */
static bool add_nodes(struct gltf_import *import, size_t count, struct error *error)
{
    g_autofree int *parents = g_new(int, count);
    g_autofree int *waiting = g_new(int, count);
    g_autofree enum { UNSEEN, WAITING, ADDED } *states = g_malloc0_n(count, sizeof *states);
    if (!find_parents(&import->file.document, count, parents, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t depth = 0;
        for (int node = (int)i; node >= 0 && states[node] != ADDED; node = parents[node]) {
            if (states[node] == WAITING)
                return FAIL(error, "nodes[%d] is its own ancestor: the nodes form a cycle", node);
            states[node] = WAITING;
            waiting[depth++] = node;
        }
        while (depth--) {
            int node = waiting[depth];
            states[node] = ADDED;
            if (!add_node(import, node, parents[node], error))
                return false;
        }
    }
    return true;
}

bool gltf_channel_path(struct gltf_channel channel, enum channel_path *path)
{
    for (*path = CHANNEL_TRANSLATION; *path < G_N_ELEMENTS(gltf_path_names); ++*path)
        if (strcmp(channel.path, gltf_path_names[*path]) == 0)
            return channel.node >= 0;
    return false;
}

static bool add_channel(struct gltf_import *import, const struct gltf_animation *animation,
                        struct gltf_channel from, struct error *error)
{
    struct channel channel = {0};
    bool weights = from.node >= 0 && g_str_equal(from.path, "weights");
    if (!weights && !gltf_channel_path(from, &channel.path)) {
        scene_warn(&import->scene, "channels with path '%s'%s are not applied",
                   text_clipped(from.path, 60), from.node < 0 ? " and no node" : "");
        return true;
    }
    if (from.sampler >= animation->samplers.count)
        return FAIL(error, "sampler is %zu, but the animation has %zu", from.sampler,
                    animation->samplers.count);
    struct gltf_sampler sampler = animation->samplers.items[from.sampler];
    if (weights)
        return gltf_import_weight_keys(import, from.node, sampler, error);
    channel.node = import->node_numbers[from.node];
    channel.interpolation = sampler.interpolation;
    channel.times = gltf_read_floats(&import->file, sampler.input, 1, &channel.key_count, error);
    if (!channel.times)
        return error_prefix(error, "input");
    size_t width = channel_width(&channel), count = channel_value_count(&channel) / width;
    channel.values = gltf_read_floats(&import->file, sampler.output, width, &count, error);
    if (!channel.values) {
        g_free(channel.times);
        return error_prefix(error, "output");
    }
    return scene_add_channel(&import->scene, channel, error);
}

static bool add_clips(struct gltf_import *import, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        const struct gltf_animation *animation = &import->file.document.animations.items[i];
        scene_add_clip(&import->scene, animation->name, animation->channels.count);
        for (size_t j = 0; j < animation->channels.count; j++)
            if (!add_channel(import, animation, animation->channels.items[j], error))
                return error_prefix(error, "animations[%zu].channels[%zu]", i, j);
    }
    return true;
}

static bool add_mesh(struct gltf_import *import, size_t index, struct error *error)
{
    struct gltf_node node = import->file.document.nodes.items[index];
    if (node.skin >= 0 && !import->skin_joints->pdata[node.skin] &&
        !gltf_import_skin(import, node.skin, error))
        return error_prefix(error, "skins[%d]", node.skin);
    if (!gltf_import_morphs(import, index, error))
        return error_prefix(error, "nodes[%zu]", index);
    const struct gltf_mesh *mesh = &import->file.document.meshes.items[node.mesh];
    for (size_t i = 0; i < mesh->primitives.count; i++)
        if (!gltf_import_primitive(
                import,
                (struct gltf_origin){index, node.mesh, &mesh->primitives.items[i], node.skin},
                error))
            return error_prefix(error, "meshes[%d].primitives[%zu]", node.mesh, i);
    return true;
}

/* Those of the default scene; of a file with no scene, all. */
static bool add_meshes(struct gltf_import *import, struct error *error)
{
    const struct gltf_document *document = &import->file.document;
    const struct node *nodes = import->scene.animation->nodes;
    g_autofree bool *shown = g_new0(bool, document->nodes.count);
    struct gltf_scene scene = {0};
    if (document->scenes.count)
        scene = document->scenes.items[MAX(document->scene, 0)];
    for (size_t i = 0; i < scene.roots.count; i++)
        shown[import->node_numbers[scene.roots.items[i]]] = true;
    for (size_t i = 0; i < document->nodes.count; i++)
        shown[i] |= nodes[i].parent < 0 ? !document->scenes.count : shown[nodes[i].parent];
    for (size_t i = 0; i < document->nodes.count; i++) {
        if (document->nodes.items[i].mesh < 0)
            continue;
        if (!shown[import->node_numbers[i]])
            scene_warn(&import->scene, "meshes outside the default scene are left out");
        else if (!add_mesh(import, i, error))
            return false;
    }
    return true;
}

static void warn_of_extensions(struct gltf_import *import)
{
    const cJSON *extension;
    cJSON_ArrayForEach (extension, member(import->file.json, "extensionsUsed")) {
        g_autofree char *name =
            cJSON_IsString(extension) ? scene_name(extension->valuestring, NULL, 0) : NULL;
        if (name && !gltf_extension_is_harmless(name))
            scene_warn(&import->scene, "the extension %s is not applied", name);
    }
}

/* glTF is in metres, but a .glb that skinlab wrote of an FBX keeps that file's unit. */
static float read_unit(const cJSON *json)
{
    float unit = (float)cJSON_GetNumberValue(
        member(member(member(json, "asset"), "extras"), "metres_per_unit"));
    return isnormal(unit) && unit > 0 ? unit : 1;
}

bool gltf_import(struct gltf_import *import, const char *path, GBytes *contents,
                 struct error *error)
{
    *import =
        (struct gltf_import){.skin_joints = g_ptr_array_new_with_free_func(g_free),
                             .skin_moves = g_ptr_array_new_with_free_func(g_free),
                             .origins = g_array_new(false, false, sizeof(struct gltf_origin))};
    if (!gltf_open(&import->file, path, contents, error))
        return false;
    const struct gltf_document *document = &import->file.document;
    scene_init(&import->scene, document->animations.count);
    import->node_numbers = g_new0(uint32_t, document->nodes.count);
    import->morphs = g_new0(struct gltf_morphs, document->nodes.count);
    import->scene.animation->metres_per_unit = read_unit(import->file.json);
    import->scene.unread = member(import->file.json, "materials") ? UNREAD_MATERIALS : 0;
    g_ptr_array_set_size(import->skin_joints, (int)document->skins.count);
    g_ptr_array_set_size(import->skin_moves, (int)document->skins.count);
    import->first_joints = g_new0(uint16_t, document->nodes.count);
    warn_of_extensions(import);
    return add_nodes(import, document->nodes.count, error) && add_meshes(import, error) &&
           add_clips(import, document->animations.count, error);
}

void gltf_import_clear(struct gltf_import *import)
{
    gltf_close(&import->file);
    scene_clear(&import->scene);
    g_free(import->node_numbers);
    g_free(import->morphs);
    g_ptr_array_unref(import->skin_joints);
    g_ptr_array_unref(import->skin_moves);
    g_free(import->first_joints);
    g_array_unref(import->origins);
}
