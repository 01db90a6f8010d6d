/* A skin's vertices are moved by its bind shape matrix, and into metres with y up. Skins with
 * different bind shapes then share their joints, and a vertex with no weight is where it belongs.
 */
#include "datasets/formats/collada/collada_steps.h"
#include "support/text.h"

#include <string.h>

static bool add_still_joint(struct collada_import *import, const char *name, uint16_t *number)
{
    struct node node = node_identity(-1);
    struct error *error = import->document.error;
    void *found;
    if (!g_hash_table_lookup_extended(import->still_nodes, name, NULL, &found)) {
        found = GSIZE_TO_POINTER(import->scene->animation->node_count);
        g_hash_table_insert(import->still_nodes, (void *)name, found);
        if (!scene_add_node(import->scene, node, scene_name(name, NULL, 0), error))
            return false;
    }
    struct joint joint = {.node = GPOINTER_TO_UINT(found)};
    memcpy(joint.inverse_bind, node.matrix, sizeof node.matrix);
    return scene_add_joint(import->scene, joint, number, error);
}

static const struct collada_instance *instance_at(const struct collada_import *import, size_t index)
{
    return &g_array_index(import->instances, struct collada_instance, index);
}

/* The instances that the <skeleton> elements name: where joints are looked for first. */
static GArray *find_skeletons(struct collada_import *import, const xmlNode *shown, size_t scope)
{
    GArray *roots = g_array_new(false, false, sizeof(size_t));
    FOR_EACH_CHILD (skeleton, shown, "skeleton") {
        const char *url = collada_text(&import->document, skeleton);
        const GArray *places = g_hash_table_lookup(
            import->places, collada_find(&import->document, "node", url + (*url == '#'), NULL));
        if (!places)
            continue;
        guint best = 0;
        for (guint i = 0; i < places->len; i++)
            if (instance_at(import, g_array_index(places, size_t, i))->scope == scope)
                best = i;
        g_array_append_vals(roots, &g_array_index(places, size_t, best), 1);
    }
    return roots;
}

/* A name is a sid below a skeleton's root or, in an IDREF_array, an id. Exporters mix these up, so
 * the others are tried next. `*node` is left alone if there is none. */
static bool find_joint(struct collada_import *import, const struct source *names, size_t index,
                       const GArray *roots, size_t scope, uint32_t *node)
{
    const char *attributes[] = {xml_is(names->array, "IDREF_array") ? "id" : "sid", "sid", "id",
                                "name"};
    size_t best = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        g_autofree char *key =
            g_strconcat(attributes[i], " ", names->words[index * names->stride], NULL);
        const GArray *places = g_hash_table_lookup(import->named, key);
        if (places && !collada_spend(&import->document, names->element,
                                     (size_t)places->len * (roots->len + 1) / 16))
            return false;
        for (guint j = 0; places && j < places->len; j++) {
            size_t place = g_array_index(places, size_t, j), rank = 1;
            rank += instance_at(import, place)->scope == scope;
            for (guint k = 0; k < roots->len; k++) {
                size_t root = g_array_index(roots, size_t, k);
                if (place >= root && place < instance_at(import, root)->end)
                    rank = 3;
            }
            if (rank > best)
                *node = instance_at(import, place)->node;
            best = MAX(best, rank);
        }
    }
    return true;
}

/* Whether no vertex stays, even in part, where the bind shape puts it. */
static bool is_all_on_joints(const struct collada_skin *skin)
{
    const uint32_t *offsets = (void *)skin->offsets->data;
    for (guint point = 0; point + 1 < skin->offsets->len; point++) {
        if (offsets[point] == offsets[point + 1])
            return false;
        for (size_t i = offsets[point]; i < offsets[point + 1]; i++)
            if (skin->indices[i * skin->stride + skin->joint_offset] < 0)
                return false;
    }
    return true;
}

static bool add_joints(struct collada_import *import, size_t scope, const xmlNode *shown,
                       struct collada_skin *skin)
{
    struct collada *document = &import->document;
    xmlNode *joints = xml_child(skin->element, "joints");
    struct source names, matrices;
    if (!joints)
        return COLLADA_FAIL(document, skin->element, "it has no <joints>");
    if (!collada_input(document, joints, "JOINT", SOURCE_WORDS, &names) ||
        !collada_input(document, joints, "INV_BIND_MATRIX", 16, &matrices) ||
        !collada_spend(document, joints, 64 * names.count))
        return false;
    if (names.count != matrices.count || names.length != names.count * names.stride)
        return COLLADA_FAIL(document, joints,
                            "it has %zu names, but %zu inverse binds; a name may hold a space",
                            names.length, matrices.count);
    g_autoptr(GArray) roots = find_skeletons(import, shown, scope);
    struct affine from_bind_space = affine_inverse(&import->axes);
    /* Where the inverse binds undo a mirror in the bind shape, both lose it. The mesh would
     * otherwise be inside out, either as bound or as posed. */
    struct affine first = names.count ? affine_from_rows(matrices.floats) : import->axes;
    if (affine_determinant(&skin->to_bind_space) < 0 && affine_determinant(&first) < 0 &&
        is_all_on_joints(skin)) {
        const struct affine mirror = {{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        skin->to_bind_space = affine_multiply(&mirror, &skin->to_bind_space);
        from_bind_space = affine_multiply(&from_bind_space, &mirror);
    }
    g_array_set_size(skin->joints, (guint)names.count);
    for (size_t i = 0; i < names.count; i++) {
        struct joint joint = {.node = UINT32_MAX};
        struct affine inverse_bind = affine_from_rows(matrices.floats + i * matrices.stride);
        for (int k = 0; k < 3; k++)
            inverse_bind.columns[3][k] *= import->unit;
        inverse_bind = affine_multiply(&inverse_bind, &from_bind_space);
        affine_store(&inverse_bind, joint.inverse_bind);
        if (!find_joint(import, &names, i, roots, scope, &joint.node))
            return false;
        const char *name = names.words[i * names.stride];
        uint16_t *number = &g_array_index(skin->joints, uint16_t, i);
        if (joint.node == UINT32_MAX)
            scene_warn(import->scene, "joint '%s' is not among the nodes, so it never moves",
                       text_clipped(name, 80));
        if (joint.node == UINT32_MAX
                ? !add_still_joint(import, name, number)
                : !scene_add_joint(import->scene, joint, number, document->error))
            return false;
    }
    return true;
}

static bool read_weights(struct collada *document, struct collada_skin *skin)
{
    xmlNode *weights = xml_child(skin->element, "vertex_weights");
    if (!weights)
        return COLLADA_FAIL(document, skin->element, "it has no <vertex_weights>");
    const GArray *counts = collada_integers(document, xml_child(weights, "vcount"));
    const GArray *indices = collada_integers(document, xml_child(weights, "v"));
    if (!counts || !indices || !collada_spend(document, weights, counts->len) ||
        !collada_input(document, weights, "WEIGHT", 1, &skin->weights))
        return false;
    FOR_EACH_CHILD (input, weights, "input") {
        size_t offset = 0;
        if (!collada_whole(document, input, "offset", &offset))
            return false;
        skin->stride = MAX(skin->stride, offset + 1);
        if (g_str_equal(xml_attribute(input, "semantic"), "JOINT"))
            skin->joint_offset = offset;
        if (g_str_equal(xml_attribute(input, "semantic"), "WEIGHT"))
            skin->weight_offset = offset;
    }
    skin->indices = (void *)indices->data;
    size_t total = 0;
    g_array_set_size(skin->offsets, counts->len + 1);
    for (guint i = 0; i < counts->len; i++) {
        total += (uint32_t)g_array_index(counts, int32_t, i);
        g_array_index(skin->offsets, uint32_t, i + 1) = (uint32_t)total;
    }
    return (total <= indices->len && total * skin->stride == indices->len) ||
           COLLADA_FAIL(document, weights, "<vcount> lists %zu influences, but <v> has %u indices",
                        total, indices->len);
}

bool collada_read_skin(struct collada_import *import, size_t instance, xmlNode *shown,
                       struct collada_skin *skin)
{
    skin->joints = g_array_new(false, true, sizeof(uint16_t));
    skin->offsets = g_array_new(false, true, sizeof(uint32_t));
    xmlNode *shape = xml_child(skin->element, "bind_shape_matrix");
    const float *rows = shape ? collada_fixed(&import->document, shape, 16)
                              : (const float[16]){[0] = 1, [5] = 1, [10] = 1};
    if (!rows)
        return false;
    struct affine bind_shape = affine_from_rows(rows);
    if (affine_determinant(&bind_shape) == 0)
        return COLLADA_FAIL(&import->document, shape, "it flattens the mesh");
    for (int i = 0; i < 12; i++)
        bind_shape.columns[i / 3][i % 3] *= import->unit;
    skin->to_bind_space = affine_multiply(&import->axes, &bind_shape);
    return read_weights(&import->document, skin) &&
           add_joints(import, instance_at(import, instance)->scope, shown, skin);
}

/* Joint -1 is the bind shape: that share of the vertex stays where it was bound. */
static bool add_influence(struct collada_import *import, const struct collada_skin *skin,
                          uint32_t point, size_t index, struct rig *mesh, uint32_t *used)
{
    int32_t joint = skin->indices[index * skin->stride + skin->joint_offset];
    int32_t weight = skin->indices[index * skin->stride + skin->weight_offset];
    if (joint < -1 || joint >= (int32_t)skin->joints->len || (size_t)weight >= skin->weights.count)
        return COLLADA_FAIL(&import->document, skin->element,
                            "position %u uses joint %d and weight %d, but there are %u and %zu",
                            point, joint, weight, skin->joints->len, skin->weights.count);
    float value = skin->weights.floats[weight * skin->weights.stride];
    if (value == 0)
        return true;
    mesh->influence_weights[*used] = value;
    uint16_t *number = &mesh->influence_joints[(*used)++];
    if (joint >= 0)
        *number = g_array_index(skin->joints, uint16_t, joint);
    return joint >= 0 || add_still_joint(import, "bind_shape", number);
}

bool collada_apply_skin(struct collada_import *import, const struct collada_skin *skin,
                        struct collada_piece *piece)
{
    struct rig *mesh = &piece->part.mesh;
    const uint32_t *offsets = (void *)skin->offsets->data, *points = (void *)piece->points->data;
    size_t total = 0;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (points[vertex] + 1 >= skin->offsets->len)
            return COLLADA_FAIL(&import->document, skin->element,
                                "it weights %u positions, but the mesh uses position %u",
                                skin->offsets->len - 1, points[vertex]);
        total += offsets[points[vertex] + 1] - offsets[points[vertex]];
    }
    if (!collada_spend(&import->document, skin->element, 2 * total) ||
        !rig_check_size((struct rig_size){.influences = total}, import->document.error))
        return false;
    mesh->influence_offsets = g_new0(uint32_t, mesh->vertex_count + 1);
    mesh->influence_joints = g_new(uint16_t, total);
    mesh->influence_weights = g_new(float, total);
    for (uint32_t vertex = 0, used = 0; vertex < mesh->vertex_count; vertex++) {
        for (size_t i = offsets[points[vertex]]; i < offsets[points[vertex] + 1]; i++)
            if (!add_influence(import, skin, points[vertex], i, mesh, &used))
                return false;
        mesh->influence_offsets[vertex + 1] = used;
    }
    piece->part.skinned = true;
    mesh_transform(mesh, &skin->to_bind_space);
    return true;
}

void collada_skin_clear(struct collada_skin *skin)
{
    g_clear_pointer(&skin->joints, g_array_unref);
    g_clear_pointer(&skin->offsets, g_array_unref);
}
