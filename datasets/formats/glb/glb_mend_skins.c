/* The weights and inverse binds that the source's document holds. */
#include "datasets/formats/glb/glb_steps.h"
#include "datasets/formats/gltf/gltf_compression.h"

#include <string.h>

/* A skin as it will be written. A weld across skins can bring in joints of the other skin. */
struct skin {
    int number;
    cJSON *json;
    GArray *joints; /* the rig's joint in each slot */
    int32_t *slots; /* by joint of the rig, or -1 */
    bool *listed;   /* by node of the rig */
};

static void add_slot(const struct glb_export *export, struct skin *skin, uint16_t joint)
{
    skin->slots[joint] = (int32_t)skin->joints->len;
    skin->listed[export->rig.animation->joint_nodes[joint]] = true;
    g_array_append_val(skin->joints, joint);
}

static bool find_slots(const struct glb_export *export, struct skin *skin, size_t vertex,
                       struct error *error)
{
    const struct rig *rig = &export->rig;
    size_t first = rig->influence_offsets[vertex], end = rig->influence_offsets[vertex + 1];
    for (size_t i = first; i < end; i++) {
        uint16_t joint = rig->influence_joints[i];
        uint32_t node = rig->animation->joint_nodes[joint];
        /* A vertex that had no weight was given a joint of its own, and goes back without. */
        if (skin->slots[joint] >= 0 || rig->influence_weights[i] == 0 ||
            (end - first == 1 && joint >= export->source->rig.joint_count))
            continue;
        if (export->nodes[node] < 0)
            return FAIL(error, "it has weight on no joint of the file");
        if (skin->listed[node])
            return FAIL(error,
                        "it needs joint '%s' of another skin, which has another inverse bind",
                        rig->joint_names[joint]);
        add_slot(export, skin, joint);
        append_item(skin->json, "joints", cJSON_CreateNumber(export->nodes[node]));
    }
    return true;
}

static bool keeps_weights(const struct rig *a, const struct rig *b, const struct model_mesh *mesh)
{
    for (size_t v = mesh->first_vertex; v < mesh->first_vertex + mesh->vertex_count; v++)
        if (!same_weights(a, v, b, v))
            return false;
    return true;
}

static bool write_weights(struct glb_export *export, struct skin *skin, struct gltf_origin origin,
                          const struct model_mesh *mesh, struct error *error)
{
    const struct gltf_file *file = &export->held->file;
    cJSON *primitive = origin.primitive->json;
    if (origin.skin < 0)
        return FAIL(error, "it is a rigid part, which has no weights to change");
    for (size_t i = 0; i < file->document.nodes.count; i++)
        if (i != origin.node && file->document.nodes.items[i].mesh == (int)origin.mesh)
            return FAIL(error, "several nodes show it, and would all get the new weights");
    /* A Draco copy beside plain data orders its vertices another way, so it cannot stay. */
    if (!gltf_needs_draco(file, origin.primitive))
        set_member(member(primitive, "extensions"), "KHR_draco_mesh_compression", NULL);
    g_autofree uint32_t *vertices = g_new(uint32_t, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = (uint32_t)(mesh->first_vertex + i);
        if (!find_slots(export, skin, vertices[i], error))
            return false;
    }
    glb_set_weights(export, primitive, vertices, mesh->vertex_count, skin->slots);
    return true;
}

static bool mend_weights(struct glb_export *export, struct skin *skin, struct error *error)
{
    const struct glb_source *source = export->source;
    for (size_t i = 0; i < source->notes.mesh_count; i++) {
        const struct model_mesh *mesh = &source->notes.meshes[i];
        struct gltf_origin origin = gltf_origin_of(export->held, i);
        if (origin.skin == skin->number && !keeps_weights(&source->rig, &export->rig, mesh) &&
            !write_weights(export, skin, origin, mesh, error))
            return error_prefix(error, "mesh '%s'", mesh->name);
    }
    return true;
}

static bool mend_skin(struct glb_export *export, int number, struct error *error)
{
    const struct rig *rig = &export->rig;
    struct gltf_skin source = export->held->file.document.skins.items[number];
    g_autoptr(GArray) joints = g_array_new(false, false, sizeof(uint16_t));
    g_autofree int32_t *slots = g_new(int32_t, rig->joint_count);
    g_autofree bool *listed = g_new0(bool, rig->animation->node_count);
    memset(slots, -1, rig->joint_count * sizeof *slots);
    struct skin skin = {number, source.json, joints, slots, listed};
    for (size_t i = 0; i < source.joints.count; i++)
        add_slot(export, &skin, ((uint16_t *)export->held->skin_joints->pdata[number])[i]);
    if (!mend_weights(export, &skin, error))
        return false;

    const struct affine *move = export->held->skin_moves->pdata[number];
    bool changed = joints->len > source.joints.count;
    g_autofree float *matrices = g_new(float, 16 * (size_t)joints->len);
    for (size_t i = 0; i < joints->len; i++) {
        size_t at = 16 * (size_t)g_array_index(joints, uint16_t, i);
        struct affine inverse_bind = affine_load(rig->inverse_binds + at);
        if (move)
            inverse_bind = affine_multiply(&inverse_bind, move);
        affine_store(&inverse_bind, matrices + 16 * i);
        changed = changed ||
                  !same_floats(rig->inverse_binds + at, export->source->rig.inverse_binds + at, 16);
    }
    if (changed)
        set_number(source.json, "inverseBindMatrices",
                   glb_add_accessor(&export->writer, matrices, joints->len, 16, COMPONENT_FLOAT,
                                    GLB_DATA));
    return true;
}

bool glb_mend_skins(struct glb_export *export, struct error *error)
{
    for (guint i = 0; i < export->held->skin_joints->len; i++)
        if (export->held->skin_joints->pdata[i] && !mend_skin(export, (int)i, error))
            return false;
    return mend_weights(export, &(struct skin){.number = -1}, error);
}
