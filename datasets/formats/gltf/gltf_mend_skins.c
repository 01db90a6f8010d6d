#include "datasets/formats/gltf/gltf_mend_steps.h"

#include "datasets/formats/gltf/gltf_compression.h"

#include <string.h>

/* A skin as it will be written. A weld across skins can bring in joints of the other skin. */
struct skin {
    cJSON *json;
    GArray *joints;    /* the rig's joint in each slot */
    GHashTable *slots; /* by node of the scene */
    bool grown;
};

struct skins {
    struct mend *mend;
    struct skin *list;
    guint *mesh_users;
    size_t *file_nodes; /* of each node of the scene */
};

static uint32_t node_of(const struct skins *skins, size_t joint)
{
    return g_array_index(skins->mend->import.scene.joints, struct joint, joint).node;
}

static void add_slot(const struct skins *skins, struct skin *skin, uint16_t joint)
{
    g_hash_table_insert(skin->slots, GUINT_TO_POINTER(node_of(skins, joint)),
                        GUINT_TO_POINTER(skin->joints->len));
    g_array_append_val(skin->joints, joint);
}

static bool find_slot(const struct skins *skins, struct skin *skin, uint16_t joint, uint16_t *slot,
                      struct error *error)
{
    const struct scene *scene = &skins->mend->import.scene;
    if (joint >= scene->joints->len ||
        node_of(skins, joint) >= skins->mend->import.file.document.nodes.count)
        return FAIL(error, "part of its weight is on no joint of the file");
    uint32_t node = node_of(skins, joint);
    void *found;
    if (!g_hash_table_lookup_extended(skin->slots, GUINT_TO_POINTER(node), NULL, &found)) {
        found = GUINT_TO_POINTER(skin->joints->len);
        add_slot(skins, skin, joint);
        append_item(skin->json, "joints", cJSON_CreateNumber((double)skins->file_nodes[node]));
        skin->grown = true;
    }
    *slot = (uint16_t)GPOINTER_TO_UINT(found);
    return g_array_index(skin->joints, uint16_t, *slot) == joint ||
           FAIL(error, "it needs joint '%s' of another skin, which has another inverse bind",
                (char *)scene->node_names->pdata[node]);
}

static size_t influence_count(const struct rig *rig, size_t vertex)
{
    return rig->influence_offsets[vertex + 1] - rig->influence_offsets[vertex];
}

static bool same_weights(const struct rig *a, const struct rig *b, size_t first, size_t count)
{
    for (size_t vertex = first; vertex < first + count; vertex++) {
        size_t i = a->influence_offsets[vertex], j = b->influence_offsets[vertex];
        size_t influences = influence_count(a, vertex);
        if (influences != influence_count(b, vertex) ||
            memcmp(a->influence_joints + i, b->influence_joints + j,
                   influences * sizeof(uint16_t)) != 0 ||
            !same_floats(a->influence_weights + i, b->influence_weights + j, influences))
            return false;
    }
    return true;
}

struct influence {
    uint16_t slot;
    float weight;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct influence *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1) : a->slot - b->slot;
}

/* Heaviest first, for engines that read one set of four. */
static bool list_influences(const struct skins *skins, struct skin *skin, size_t vertex,
                            struct influence *list, struct error *error)
{
    const struct rig *rig = skins->mend->after;
    size_t first = rig->influence_offsets[vertex], count = influence_count(rig, vertex);
    /* A vertex that had no weight was given a joint of its own, and goes back without. */
    if (count == 1 && rig->influence_joints[first] >= skins->mend->import.scene.joints->len)
        return true;
    for (size_t i = 0; i < count; i++) {
        list[i].weight = rig->influence_weights[first + i];
        if (list[i].weight > 0 &&
            !find_slot(skins, skin, rig->influence_joints[first + i], &list[i].slot, error))
            return false;
    }
    qsort(list, count, sizeof *list, heaviest_first);
    return true;
}

static void set_attribute(cJSON *primitive, const char *kind, size_t set, int accessor)
{
    g_autofree char *name = g_strdup_printf("%s_%zu", kind, set);
    set_member(member(primitive, "attributes"), name,
               accessor < 0 ? NULL : cJSON_CreateNumber(accessor));
    /* What Draco's own list leaves out is read as plain data, in Draco's order of vertices. */
    cJSON *draco = member(member(primitive, "extensions"), "KHR_draco_mesh_compression");
    set_member(member(draco, "attributes"), name, NULL);
}

static bool write_weights(const struct skins *skins, struct gltf_origin origin, size_t first,
                          size_t count, struct error *error)
{
    struct mend *mend = skins->mend;
    cJSON *primitive = origin.primitive->json;
    if (origin.skin < 0)
        return FAIL(error, "it is a rigid part, which has no weights to change");
    if (skins->mesh_users[origin.mesh] > 1)
        return FAIL(error, "several nodes show it, and would all get the new weights");
    /* A Draco copy beside plain data orders its vertices another way, so it cannot stay. */
    if (!gltf_needs_draco(&mend->import.file, origin.primitive))
        set_member(member(primitive, "extensions"), "KHR_draco_mesh_compression", NULL);
    size_t sets = 1;
    for (size_t vertex = first; vertex < first + count; vertex++)
        sets = MAX(sets, (influence_count(mend->after, vertex) + 3) / 4);
    g_autofree struct influence *list = g_new0(struct influence, 4 * sets * count);
    for (size_t i = 0; i < count; i++)
        if (!list_influences(skins, &skins->list[origin.skin], first + i, list + 4 * sets * i,
                             error))
            return error_prefix(error, "vertex %zu", i);

    g_autofree uint16_t *slots = g_new(uint16_t, 4 * count);
    g_autofree float *weights = g_new(float, 4 * count);
    for (size_t set = 0; set < sets; set++) {
        for (size_t i = 0; i < 4 * count; i++) {
            struct influence influence = list[4 * (i / 4 * sets + set) + i % 4];
            slots[i] = influence.slot;
            weights[i] = influence.weight;
        }
        set_attribute(primitive, "JOINTS", set,
                      glb_add_accessor(&mend->writer, slots, count, 4, COMPONENT_UINT16, true));
        set_attribute(primitive, "WEIGHTS", set,
                      glb_add_accessor(&mend->writer, weights, count, 4, COMPONENT_FLOAT, true));
    }
    size_t old_sets = gltf_joint_sets(origin.primitive);
    for (size_t set = sets; set < old_sets; set++) {
        set_attribute(primitive, "JOINTS", set, -1);
        set_attribute(primitive, "WEIGHTS", set, -1);
    }
    return true;
}

static bool mend_weights(const struct skins *skins, struct error *error)
{
    const struct mend *mend = skins->mend;
    for (guint i = 0; i < mend->import.scene.parts->len; i++) {
        const struct part *part = &g_array_index(mend->import.scene.parts, struct part, i);
        size_t count = part->mesh.vertex_count;
        if (!same_weights(mend->before, mend->after, part->first_vertex, count) &&
            !write_weights(skins,
                           g_array_index(mend->import.origins, struct gltf_origin, part->origin),
                           part->first_vertex, count, error))
            return error_prefix(error, "mesh '%s'", part->name);
    }
    return true;
}

static void mend_inverse_binds(struct mend *mend, const struct skin *skin)
{
    bool changed = skin->grown;
    g_autofree float *matrices = g_new(float, 16 * (size_t)skin->joints->len);
    for (size_t i = 0; i < skin->joints->len; i++) {
        size_t at = 16 * (size_t)g_array_index(skin->joints, uint16_t, i);
        memcpy(matrices + 16 * i, mend->after->inverse_binds + at, 16 * sizeof *matrices);
        changed |= !same_floats(matrices + 16 * i, mend->before->inverse_binds + at, 16);
    }
    if (changed)
        set_member(skin->json, "inverseBindMatrices",
                   cJSON_CreateNumber(glb_add_accessor(&mend->writer, matrices, skin->joints->len,
                                                       16, COMPONENT_FLOAT, false)));
}

bool mend_skins(struct mend *mend, struct error *error)
{
    const struct gltf_import *import = &mend->import;
    const struct gltf_document *document = &import->file.document;
    g_autofree struct skin *list = g_new0(struct skin, document->skins.count);
    g_autofree guint *mesh_users = g_new0(guint, document->meshes.count);
    g_autofree size_t *file_nodes = g_new0(size_t, document->nodes.count);
    struct skins skins = {mend, list, mesh_users, file_nodes};
    for (size_t i = 0; i < document->nodes.count; i++) {
        int mesh = document->nodes.items[i].mesh;
        if (mesh >= 0)
            mesh_users[mesh]++;
        file_nodes[import->node_numbers[i]] = i;
    }
    for (guint i = 0; i < document->skins.count; i++) {
        list[i] = (struct skin){document->skins.items[i].json,
                                g_array_new(false, false, sizeof(uint16_t)),
                                g_hash_table_new(NULL, NULL), false};
        const uint16_t *numbers = import->skin_joints->pdata[i];
        for (size_t j = 0; numbers && j < document->skins.items[i].joints.count; j++)
            add_slot(&skins, &list[i], numbers[j]);
    }
    bool mended = mend_weights(&skins, error);
    for (guint i = 0; i < document->skins.count; i++) {
        mend_inverse_binds(mend, &list[i]);
        g_array_unref(list[i].joints);
        g_hash_table_unref(list[i].slots);
    }
    return mended;
}
