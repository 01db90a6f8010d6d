#include "datasets/formats/gltf/gltf_import.h"

#include <string.h>

const char *const gltf_path_names[3] = {"translation", "rotation", "scale"};

static void narrow(const double *from, size_t count, float *to)
{
    for (size_t i = 0; from && i < count; i++)
        to[i] = (float)from[i];
}

static bool add_node(struct gltf_import *import, size_t index, int parent, struct error *error)
{
    struct gltf_node from = gltf_get_node(import->file.document, index);
    struct node node = node_identity(parent < 0 ? -1 : (int32_t)import->node_numbers[parent]);
    narrow(from.matrix, 16, node.matrix);
    narrow(from.translation, 3, node.translation);
    narrow(from.rotation, 4, node.rotation);
    narrow(from.scale, 3, node.scale);
    import->node_numbers[index] = (uint32_t)import->scene.animation->node_count;
    return scene_add_node(&import->scene, node, scene_name(from.name, "node", index), error);
}

static bool find_parents(const struct gltf_document *document, size_t count, int *parents,
                         struct error *error)
{
    for (size_t i = 0; i < count; i++)
        parents[i] = -1;
    for (size_t i = 0; i < count; i++) {
        struct gltf_list children = gltf_get_node(document, i).children;
        for (size_t j = 0; j < children.count; j++) {
            int child = children.items[j];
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
    if (!find_parents(import->file.document, count, parents, error))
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

static bool add_channel(struct gltf_import *import, size_t animation, size_t index,
                        struct error *error)
{
    const struct gltf_document *document = import->file.document;
    struct gltf_channel from = gltf_get_channel(document, animation, index);
    struct channel channel = {0};
    if (!gltf_channel_path(from, &channel.path)) {
        if (strcmp(from.path, "weights") == 0)
            scene_warn(&import->scene, "keys for morph targets are not applied");
        else
            scene_warn(&import->scene, "channels with path '%s'%s are not applied", from.path,
                       from.node < 0 ? " and no node" : "");
        return true;
    }
    size_t samplers = gltf_get_animation(document, animation).samplers;
    if ((size_t)from.sampler >= samplers)
        return FAIL(error, "sampler is %d, but the animation has %zu", from.sampler, samplers);
    struct gltf_sampler sampler = gltf_get_sampler(document, animation, from.sampler);
    channel.node = import->node_numbers[from.node];
    channel.interpolation = g_str_equal(sampler.interpolation, "STEP") ? INTERPOLATION_STEP
                            : g_str_equal(sampler.interpolation, "CUBICSPLINE")
                                ? INTERPOLATION_CUBIC
                                : INTERPOLATION_LINEAR;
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
        struct gltf_animation animation = gltf_get_animation(import->file.document, i);
        scene_add_clip(&import->scene, animation.name, animation.channels);
        for (size_t j = 0; j < animation.channels; j++)
            if (!add_channel(import, i, j, error))
                return error_prefix(error, "animations[%zu].channels[%zu]", i, j);
    }
    return true;
}

static bool add_skin(struct gltf_import *import, int index, struct error *error)
{
    struct gltf_skin skin = gltf_get_skin(import->file.document, index);
    if (!skin.joints.count)
        return FAIL(error, "it has no joints");
    size_t count = 0;
    g_autofree float *matrices = NULL;
    if (skin.inverse_binds >= 0) {
        matrices = gltf_read_floats(&import->file, skin.inverse_binds, 16, &count, error);
        if (!matrices)
            return error_prefix(error, "inverseBindMatrices");
        if (count < skin.joints.count)
            return FAIL(error, "it has %zu joints, but %zu inverseBindMatrices", skin.joints.count,
                        count);
    }
    uint16_t *numbers = import->skin_joints->pdata[index] = g_new(uint16_t, skin.joints.count);
    struct node identity = node_identity(-1);
    for (size_t i = 0; i < skin.joints.count; i++) {
        struct joint joint = {.node = import->node_numbers[skin.joints.items[i]]};
        memcpy(joint.inverse_bind, matrices ? matrices + 16 * i : identity.matrix,
               sizeof joint.inverse_bind);
        if (!scene_add_joint(&import->scene, joint, &numbers[i], error))
            return false;
    }
    return true;
}

static bool add_mesh(struct gltf_import *import, size_t index, struct error *error)
{
    struct gltf_node node = gltf_get_node(import->file.document, index);
    if (node.skin >= 0 && !import->skin_joints->pdata[node.skin] &&
        !add_skin(import, node.skin, error))
        return error_prefix(error, "skins[%d]", node.skin);
    for (size_t i = 0; i < gltf_get_mesh(import->file.document, node.mesh).primitives; i++)
        if (!gltf_import_primitive(import, (struct gltf_origin){index, node.mesh, i, node.skin},
                                   error))
            return error_prefix(error, "meshes[%d].primitives[%zu]", node.mesh, i);
    return true;
}

/* Those of the default scene; of a file with no scene, all. */
static bool add_meshes(struct gltf_import *import, struct gltf_outline outline, struct error *error)
{
    const struct node *nodes = import->scene.animation->nodes;
    g_autofree bool *shown = g_new0(bool, outline.nodes);
    for (size_t i = 0; i < outline.roots.count; i++)
        shown[import->node_numbers[outline.roots.items[i]]] = true;
    for (size_t i = 0; i < outline.nodes; i++)
        shown[i] |= nodes[i].parent < 0 ? !outline.scenes : shown[nodes[i].parent];
    for (size_t i = 0; i < outline.nodes; i++) {
        if (gltf_get_node(import->file.document, i).mesh < 0)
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

bool gltf_import(struct gltf_import *import, const char *path, GBytes *contents,
                 struct error *error)
{
    *import =
        (struct gltf_import){.skin_joints = g_ptr_array_new_with_free_func(g_free),
                             .origins = g_array_new(false, false, sizeof(struct gltf_origin))};
    if (!gltf_open(&import->file, path, contents, error))
        return false;
    struct gltf_outline outline = gltf_get_outline(import->file.document);
    scene_init(&import->scene, outline.animations);
    import->node_count = outline.nodes;
    import->node_numbers = g_new0(uint32_t, outline.nodes);
    g_ptr_array_set_size(import->skin_joints, (int)outline.skins);
    warn_of_extensions(import);
    return add_nodes(import, outline.nodes, error) && add_meshes(import, outline, error) &&
           add_clips(import, outline.animations, error);
}

void gltf_import_clear(struct gltf_import *import)
{
    gltf_close(&import->file);
    scene_clear(&import->scene);
    g_free(import->node_numbers);
    g_ptr_array_unref(import->skin_joints);
    g_array_unref(import->origins);
}
