/* The rig's nodes and joints, in a document that has none. */
#include "datasets/formats/glb/glb_steps.h"
#include "datasets/formats/scene/factors.h"

#include <string.h>

/* A node of glTF can neither shear nor have both a matrix and parts, so some become a chain. */
static cJSON *add_links(struct glb_export *export, size_t index, cJSON *parent, const char *name)
{
    struct node node = export->rig.animation->nodes[index], identity = node_identity(-1);
    bool has_matrix = node_has_matrix(&node);
    bool has_parts = !has_matrix || export->keyed[index] || !same_parts(&node, &identity);
    struct affine matrix = affine_load(node.matrix);
    size_t matrix_links = !has_matrix ? 0 : has_shear(&matrix) ? SHEAR_LINKS : 1;
    for (size_t link = 0, count = matrix_links + has_parts; link < count; link++) {
        struct node part =
            link < matrix_links ? affine_link(&matrix, link, matrix_links, -1) : node;
        parent =
            glb_add_node(export, parent, link + 1 < count ? NULL : name, &export->nodes[index]);
        glb_set_transform(parent, &part);
    }
    return parent;
}

/* Whether each node is written. One that only showed a mesh is not: the mesh gets a new one. */
static bool *find_needed(const struct glb_export *export, const char *const *names)
{
    const struct animation *animation = export->rig.animation;
    const struct model_notes *notes = &export->source->notes;
    g_autoptr(GHashTable) meshes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < notes->mesh_count; i++)
        g_hash_table_add(meshes, model_mesh_stem(&notes->meshes[i]));
    bool *needed = g_memdup2(export->keyed, animation->node_count * sizeof *needed);
    for (size_t joint = 0; joint < animation->joint_count; joint++)
        needed[animation->joint_nodes[joint]] = true;
    for (size_t i = animation->node_count; i--;) {
        needed[i] |= names[i] && *names[i] && !g_hash_table_contains(meshes, names[i]);
        if (needed[i] && animation->nodes[i].parent >= 0)
            needed[animation->nodes[i].parent] = true;
    }
    return needed;
}

static bool joints_share_a_root(const struct animation *animation)
{
    g_autofree size_t *roots = g_new0(size_t, animation->node_count);
    for (size_t i = 0; i < animation->node_count; i++)
        roots[i] = animation->nodes[i].parent < 0 ? i : roots[animation->nodes[i].parent];
    for (size_t joint = 1; joint < animation->joint_count; joint++)
        if (roots[animation->joint_nodes[joint]] != roots[animation->joint_nodes[0]])
            return false;
    return true;
}

static void add_skin(struct glb_export *export, cJSON *const *nodes)
{
    const struct rig *rig = &export->rig;
    g_autofree bool *taken = g_new0(bool, rig->animation->node_count);
    cJSON *skin = append_item(export->writer.json, "skins", cJSON_CreateObject());
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        uint32_t node = rig->animation->joint_nodes[joint];
        int number = export->nodes[node];
        /* A skin lists a node once, so a second inverse bind goes to a child. */
        if (taken[node])
            glb_add_node(export, nodes[node], rig->joint_names ? rig->joint_names[joint] : NULL,
                         &number);
        taken[node] = true;
        append_item(skin, "joints", cJSON_CreateNumber(number));
        struct affine inverse_bind = affine_load(rig->inverse_binds + 16 * joint);
        affine_store(&inverse_bind, rig->inverse_binds + 16 * joint); /* for an exact last row */
    }
    set_number(skin, "inverseBindMatrices",
               glb_add_accessor(&export->writer, rig->inverse_binds, rig->joint_count, 16,
                                COMPONENT_FLOAT, GLB_DATA));
}

void glb_add_skeleton(struct glb_export *export)
{
    const struct rig *rig = &export->rig;
    const struct animation *animation = rig->animation;
    g_autofree const char **names = g_new0(const char *, animation->node_count);
    for (size_t i = 0; animation->node_names && i < animation->node_count; i++)
        names[i] = animation->node_names[i];
    for (size_t joint = rig->joint_count; rig->joint_names && joint--;)
        names[animation->joint_nodes[joint]] = rig->joint_names[joint];
    g_autofree bool *needed = find_needed(export, names);
    g_autofree cJSON **nodes = g_new0(cJSON *, animation->node_count);
    cJSON *root =
        joints_share_a_root(animation) ? NULL : glb_add_node(export, NULL, "skeleton", &(int){0});
    for (size_t i = 0; i < animation->node_count; i++) {
        int32_t parent = animation->nodes[i].parent;
        if (needed[i])
            nodes[i] = add_links(export, i, parent < 0 ? root : nodes[parent], names[i]);
    }
    add_skin(export, nodes);
}
