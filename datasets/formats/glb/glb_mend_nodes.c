/* The transforms of the nodes that the source's document holds. */
#include "datasets/formats/glb/glb_steps.h"

#include <math.h>

/* glTF gives a node a matrix or else a translation, rotation and scale, and keys only those. */
static bool write_node(cJSON *json, const struct node *node, bool keyed, struct error *error)
{
    struct node identity = node_identity(-1);
    glb_set_transform(json, node);
    if (!node_has_matrix(node))
        return true;
    set_member(json, "matrix", cJSON_CreateFloatArray(node->matrix, 16));
    return (!keyed && same_parts(node, &identity)) ||
           FAIL(error, "its new transform is no translation, rotation and scale");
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

/* Gives the node's mesh to a new child, with the keys for its morphs. */
static cJSON *move_mesh(struct glb_export *export, size_t index)
{
    const struct gltf_document *document = &export->held->file.document;
    struct gltf_node node = document->nodes.items[index];
    int number;
    cJSON *child = glb_add_node(export, node.json, NULL, &number);
    move_member(node.json, child, "mesh");
    move_member(node.json, child, "skin");
    move_member(node.json, child, "weights");
    if (!export->held->morphs[index].count)
        return child;
    for (guint i = 0; i < export->morphed_nodes->len; i++) {
        int *morphed = &g_array_index(export->morphed_nodes, struct glb_morphed_node, i).node;
        *morphed = *morphed == (int)index ? number : *morphed;
    }
    for (size_t i = 0; i < document->animations.count; i++) {
        for (size_t j = 0; j < document->animations.items[i].channels.count; j++) {
            struct gltf_channel channel = document->animations.items[i].channels.items[j];
            if (channel.node == (int)index && g_str_equal(channel.path, "weights"))
                set_number(member(channel.json, "target"), "node", number);
        }
    }
    return child;
}

static bool shows_rigid_part(const struct gltf_document *document, struct gltf_node node)
{
    for (size_t i = 0; node.mesh >= 0 && i < document->meshes.items[node.mesh].primitives.count;
         i++)
        if (node.skin < 0 ||
            !gltf_joint_sets(&document->meshes.items[node.mesh].primitives.items[i]))
            return true;
    return false;
}

static bool has_light(struct gltf_node node)
{
    return member(member(node.json, "extensions"), "KHR_lights_punctual");
}

/* What is attached to a node has no inverse bind to make up for the node's new scale. It moves to a
 * child that does. */
static void keep_attachments(struct glb_export *export, size_t index, const float undo[16])
{
    const struct gltf_document *document = &export->held->file.document;
    struct gltf_node node = document->nodes.items[index];
    bool rigid = shows_rigid_part(document, node);
    if (!rigid && !has_light(node) && !member(node.json, "camera"))
        return;
    cJSON *child =
        rigid ? move_mesh(export, index) : glb_add_node(export, node.json, NULL, &(int){0});
    move_member(node.json, child, "camera");
    if (has_light(node))
        move_member(member(node.json, "extensions"), cJSON_AddObjectToObject(child, "extensions"),
                    "KHR_lights_punctual");
    set_member(child, "matrix", cJSON_CreateFloatArray(undo, 16));
}

/* A skinned mesh ignores its node's transform, and validators warn if there is one. */
static void leave_skin_plain(struct glb_export *export, size_t index, bool is_joint)
{
    const struct gltf_document *document = &export->held->file.document;
    struct gltf_node node = document->nodes.items[index];
    uint32_t number = export->held->node_numbers[index];
    struct node identity = node_identity(-1), now = export->rig.animation->nodes[number];
    if (node.mesh < 0 || shows_rigid_part(document, node) ||
        (same_parts(&now, &identity) && !node_has_matrix(&now)))
        return;
    if (is_joint || export->keyed[number] || member(node.json, "children") || has_light(node) ||
        member(node.json, "camera"))
        move_mesh(export, index);
    else
        glb_set_transform(node.json, &identity);
}

static bool mend_attachments(struct glb_export *export, struct error *error)
{
    const struct animation *source = export->source->rig.animation, *rig = export->rig.animation;
    g_autofree struct affine *before = g_new(struct affine, source->node_count);
    g_autofree struct affine *after = g_new(struct affine, rig->node_count);
    g_autofree bool *is_joint = g_new0(bool, rig->node_count);
    if (!animation_sample_nodes(source, NULL, 0, before, error) ||
        !animation_sample_nodes(rig, NULL, 0, after, error))
        return false;
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        is_joint[rig->joint_nodes[joint]] = true;
    for (size_t i = 0; i < export->held->file.document.nodes.count; i++) {
        uint32_t number = export->held->node_numbers[i];
        float undo[16];
        if (find_undo(&before[number], &after[number], undo))
            keep_attachments(export, i, undo);
        leave_skin_plain(export, i, is_joint[number]);
    }
    return true;
}

static void note_morphs(struct glb_export *export, size_t index)
{
    struct gltf_morphs morphs = export->held->morphs[index];
    if (!morphs.count)
        return;
    struct glb_morphed_node node = {(int)index,
                                    g_array_new(false, false, sizeof(struct glb_weight))};
    for (struct glb_weight weight = {morphs.first, -1}; node.weights->len < morphs.count;
         weight.morph++)
        g_array_append_val(node.weights, weight);
    g_array_append_val(export->morphed_nodes, node);
}

bool glb_mend_nodes(struct glb_export *export, struct error *error)
{
    const struct gltf_import *import = export->held;
    bool changed = false;
    for (size_t i = 0; i < import->file.document.nodes.count; i++) {
        uint32_t number = import->node_numbers[i];
        cJSON *json = import->file.document.nodes.items[i].json;
        const struct node *before = &export->source->rig.animation->nodes[number];
        const struct node *node = &export->rig.animation->nodes[number];
        export->nodes[number] = (int)i;
        note_morphs(export, i);
        bool same = same_floats(node->matrix, before->matrix, 16) && same_parts(node, before);
        changed |= !same;
        if ((!same || (export->keyed[number] && member(json, "matrix"))) &&
            !write_node(json, node, export->keyed[number], error))
            return error_prefix(error, "node '%s'",
                                (char *)import->scene.node_names->pdata[number]);
    }
    return !changed || (check_dependents(import, error) && mend_attachments(export, error));
}
