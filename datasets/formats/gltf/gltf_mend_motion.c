#include "datasets/formats/gltf/gltf_mend_steps.h"

#include <math.h>

static bool same_parts(const struct node *a, const struct node *b)
{
    return same_floats(a->translation, b->translation, 3) &&
           same_floats(a->rotation, b->rotation, 4) && same_floats(a->scale, b->scale, 3);
}

static bool same_transform(const struct node *a, const struct node *b)
{
    return same_floats(a->matrix, b->matrix, 16) && same_parts(a, b);
}

/* glTF gives a node a matrix or else a translation, rotation and scale, and keys only the latter.
 */
static bool write_node(cJSON *json, const struct node *node, bool keyed, struct error *error)
{
    struct node identity = node_identity(-1);
    bool matrix = !same_floats(node->matrix, identity.matrix, 16);
    if (matrix && (keyed || !same_parts(node, &identity)))
        return FAIL(error, "its new transform is no translation, rotation and scale");
    set_member(json, "matrix", matrix ? cJSON_CreateFloatArray(node->matrix, 16) : NULL);
    const float *parts[] = {node->translation, node->rotation, node->scale};
    const float *defaults[] = {identity.translation, identity.rotation, identity.scale};
    for (enum channel_path path = CHANNEL_TRANSLATION; path <= CHANNEL_SCALE; path++) {
        size_t width = channel_width(&(struct channel){.path = path});
        set_member(json, gltf_path_names[path],
                   same_floats(parts[path], defaults[path], width)
                       ? NULL
                       : cJSON_CreateFloatArray(parts[path], (int)width));
    }
    return true;
}

static void mend_clip(struct mend *mend, size_t index, bool *keyed)
{
    const struct gltf_animation *clip = &mend->import.file.document.animations.items[index];
    const struct channel *before = mend->before->animation->clips[index].channels;
    const struct channel *after = mend->after->animation->clips[index].channels;
    size_t sampler_count = clip->samplers.count;
    g_autofree guint *users = g_new0(guint, sampler_count);
    for (size_t i = 0; i < clip->channels.count; i++)
        if (clip->channels.items[i].sampler < sampler_count)
            users[clip->channels.items[i].sampler]++;
    for (size_t i = 0, next = 0; i < clip->channels.count; i++) {
        struct gltf_channel source = clip->channels.items[i];
        enum channel_path path;
        if (!gltf_channel_path(source, &path))
            continue;
        const struct channel *channel = &after[next];
        size_t count = channel_value_count(channel), width = channel_width(channel);
        keyed[source.node] = true;
        if (same_floats(channel->values, before[next++].values, count))
            continue;
        cJSON *sampler = clip->samplers.items[source.sampler].json;
        if (users[source.sampler]-- > 1) {
            sampler = append_item(clip->json, "samplers", cJSON_Duplicate(sampler, true));
            set_member(source.json, "sampler", cJSON_CreateNumber((double)sampler_count++));
        }
        int output = glb_add_accessor(&mend->writer, channel->values, count / width, width,
                                      COMPONENT_FLOAT, false);
        set_member(sampler, "output", cJSON_CreateNumber(output));
    }
}

/* What depends on the nodes' transforms, but is no part of the rig, would be left behind. */
static bool check_dependents(const struct gltf_import *import, struct error *error)
{
    const cJSON *extension;
    cJSON_ArrayForEach (extension, member(import->file.json, "extensionsUsed")) {
        const char *name = cJSON_GetStringValue(extension);
        g_autofree char *shown = name ? scene_name(name, NULL, 0) : NULL;
        if (name && !gltf_extension_is_harmless(name))
            return FAIL(error, "the extension %s may depend on the nodes' old transforms", shown);
    }
    for (size_t i = 0; i < import->file.document.nodes.count; i++) {
        int skin = import->file.document.nodes.items[i].skin;
        if (skin >= 0 && !import->skin_joints->pdata[skin])
            return FAIL(error, "skins[%d] is outside the default scene, and would not be mended",
                        skin);
    }
    return true;
}

/* Sets `undo` so that after x undo = before, unless the two agree or have no inverse. */
static bool find_undo(const struct affine *before, const struct affine *after, float undo[16])
{
    if (affine_determinant(after) == 0)
        return false;
    struct affine inverse = affine_inverse(after), product = affine_multiply(&inverse, before);
    affine_store(&product, undo);
    /* Only the 3x3 is judged: a repair moves no origin, and lengths have no unit to compare with.
     */
    bool differs = false;
    for (int i = 0; i < 12; i++)
        differs |= fabsf(undo[i] - (float)(i % 5 == 0)) > 1e-5f;
    return differs;
}

static void move_member(cJSON *from, cJSON *to, const char *name)
{
    set_member(to, name, cJSON_DetachItemFromObjectCaseSensitive(from, name));
}

/* A new node with whatever takes its size from `node`: a rigid mesh, a camera, a light. Or NULL. */
static cJSON *detach_attachments(cJSON *node, bool rigid_mesh)
{
    cJSON *child = cJSON_CreateObject();
    if (rigid_mesh)
        move_member(node, child, "mesh");
    move_member(node, child, "camera");
    cJSON *extensions = member(node, "extensions");
    if (member(extensions, "KHR_lights_punctual"))
        move_member(extensions, cJSON_AddObjectToObject(child, "extensions"),
                    "KHR_lights_punctual");
    if (child->child)
        return child;
    cJSON_Delete(child);
    return NULL;
}

static bool check_movable(const struct gltf_document *document, struct gltf_node node,
                          struct error *error)
{
    for (size_t i = 0; node.mesh >= 0 && i < document->meshes.items[node.mesh].primitives.count;
         i++) {
        const struct gltf_primitive *primitive =
            &document->meshes.items[node.mesh].primitives.items[i];
        if (node.skin >= 0 ? !gltf_joint_sets(primitive) : primitive->targets.count)
            return FAIL(error, "its scale changes, and it shows a rigid mesh with %s",
                        node.skin >= 0 ? "a skin" : "morph targets");
    }
    return true;
}

/* What is attached to a node has no inverse bind to make up for the node's new scale. It moves to a
 * child that does. */
static bool keep_attachments(struct mend *mend, struct error *error)
{
    const struct gltf_import *import = &mend->import;
    const struct gltf_document *document = &import->file.document;
    g_autofree struct affine *before = g_new(struct affine, mend->before->animation->node_count);
    g_autofree struct affine *after = g_new(struct affine, mend->after->animation->node_count);
    if (!animation_sample_nodes(mend->before->animation, NULL, 0, before, error) ||
        !animation_sample_nodes(mend->after->animation, NULL, 0, after, error))
        return false;
    for (size_t i = 0, next_node = document->nodes.count; i < document->nodes.count; i++) {
        uint32_t number = import->node_numbers[i];
        float undo[16];
        if (!find_undo(&before[number], &after[number], undo))
            continue;
        struct gltf_node node = import->file.document.nodes.items[i];
        if (!check_movable(document, node, error))
            return error_prefix(error, "node '%s'",
                                (char *)import->scene.node_names->pdata[number]);
        cJSON *child = detach_attachments(document->nodes.items[i].json, node.skin < 0);
        if (!child)
            continue;
        set_member(child, "matrix", cJSON_CreateFloatArray(undo, 16));
        append_item(import->file.json, "nodes", child);
        append_item(document->nodes.items[i].json, "children",
                    cJSON_CreateNumber((double)next_node++));
    }
    return true;
}

bool mend_motion(struct mend *mend, struct error *error)
{
    const struct gltf_import *import = &mend->import;
    const struct gltf_document *document = &import->file.document;
    g_autofree bool *keyed = g_new0(bool, document->nodes.count);
    for (guint i = 0; i < document->animations.count; i++)
        mend_clip(mend, i, keyed);
    bool changed = false;
    for (guint i = 0; i < document->nodes.count; i++) {
        uint32_t number = import->node_numbers[i];
        const struct node *node = &mend->after->animation->nodes[number];
        if (same_transform(node, &mend->before->animation->nodes[number]))
            continue;
        changed = true;
        if (!write_node(document->nodes.items[i].json, node, keyed[i], error))
            return error_prefix(error, "node '%s'",
                                (char *)import->scene.node_names->pdata[number]);
    }
    return !changed || (check_dependents(import, error) && keep_attachments(mend, error));
}
