/* A skin has a cluster for each joint. The cluster's TransformLink is where the joint was at
 * binding, and its Transform takes the mesh's node into the joint's space.
 *
 * The vertices are moved to where the mesh was at binding. A joint's inverse bind is then that of
 * its TransformLink, which all meshes share whatever transforms their own nodes have. */
#include "datasets/formats/fbx/fbx_steps.h"
#include "datasets/input_limits.h"

struct influence {
    uint32_t point;
    uint16_t joint;
    float weight;
};

bool fbx_read_matrix(struct fbx_tree *tree, const struct fbx_element *parent, const char *name,
                     struct affine *affine, struct error *error)
{
    const struct fbx_element *element = fbx_child(parent, name);
    FBX_SCOPED_ARRAY(matrix);
    if (!fbx_array_read(tree, element, 16, &matrix, error))
        return false;
    bool given = false;
    for (size_t i = 0; i < matrix.count; i++)
        given |= matrix.values[i] != 0;
    for (int c = 0; given && c < 4; c++)
        memcpy(affine->columns[c], matrix.values + 4 * c, sizeof affine->columns[c]);
    return true;
}

static bool invertible(const struct affine *affine)
{
    return isnormal(affine_determinant(affine));
}

struct binding {
    const struct fbx_node *node; /* NULL if the cluster links to none */
    struct affine joint_to_world, points_to_joint;
};

/* Without its matrices, a cluster was bound in the rest pose. */
static bool read_binding(struct fbx_import *import, const struct fbx_instance *instance,
                         const struct fbx_object *cluster, struct binding *binding,
                         struct error *error)
{
    struct fbx_tree *tree = &import->file.tree;
    if (!fbx_visit(&import->file, cluster, error))
        return false;
    const struct fbx_object *model = fbx_source(cluster, FBX_MODEL);
    binding->node = model ? &import->nodes.list[model->number] : NULL;
    if (!model)
        return true;
    binding->joint_to_world = import->globals[binding->node->number];
    if (!fbx_read_matrix(tree, cluster->element, "TransformLink", &binding->joint_to_world, error))
        return false;
    struct affine to_joint = import->globals[instance->node->number];
    if (invertible(&binding->joint_to_world)) {
        struct affine inverse = affine_inverse(&binding->joint_to_world);
        to_joint = affine_multiply(&inverse, &to_joint);
    }
    if (!fbx_read_matrix(tree, cluster->element, "Transform", &to_joint, error))
        return false;
    binding->points_to_joint = affine_multiply(&to_joint, &instance->node->geometric);
    return true;
}

bool fbx_place_instance(struct fbx_import *import, struct fbx_instance *instance,
                        struct error *error)
{
    instance->placement = instance->node->geometric;
    if (!instance->skin)
        return true;
    bool linked = false;
    FBX_EACH_SOURCE (link, instance->skin, FBX_CLUSTER) {
        struct binding binding;
        if (!read_binding(import, instance, link->source, &binding, error))
            return fbx_blame_object(link->source, error);
        if (!binding.node)
            continue;
        linked = true;
        instance->placement = affine_multiply(&binding.joint_to_world, &binding.points_to_joint);
        if (invertible(&instance->placement))
            return true;
    }
    if (linked)
        instance->placement = affine_load(node_identity(-1).matrix);
    else
        instance->skin = NULL;
    return true;
}

/* How far apart two transforms put any vertex, at most, as a share of the mesh's size. */
static double disagreement(const struct affine *a, const struct affine *b, double reach)
{
    double apart = 0, size = 0;
    for (int c = 0; c < 4; c++) {
        for (int k = 0; k < 3; k++) {
            apart += fabs(a->columns[c][k] - b->columns[c][k]) * (c < 3 ? reach : 1);
            size += c < 3 ? fabs(a->columns[c][k]) * reach : 0;
        }
    }
    return apart / size;
}

static bool add_joint(struct fbx_import *import, const struct fbx_node *node,
                      const struct affine *inverse_bind, uint16_t *number, struct error *error)
{
    struct joint joint = {.node = node->number};
    affine_store(inverse_bind, joint.inverse_bind);
    import->jointed[node->number] = true;
    return scene_add_joint(&import->scene, joint, number, error);
}

bool fbx_add_unbound_bones(struct fbx_import *import, struct error *error)
{
    for (guint i = 0; i < import->file.objects->len; i++) {
        const struct fbx_object *object = import->file.objects->pdata[i];
        if (object->kind == FBX_CLUSTER && fbx_source(object, FBX_MODEL))
            return true;
    }
    for (size_t i = 0; i < import->nodes.count; i++) {
        const struct fbx_node *node = &import->nodes.list[i];
        const struct affine *global = &import->globals[node->number];
        /* Maya writes a scale of nothing as 1e-12. */
        struct affine inverse_bind = fabs(affine_determinant(global)) > 1e-15
                                         ? affine_inverse(global)
                                         : affine_load(node_identity(-1).matrix);
        import->unbound |= node->bone;
        if (node->bone && !add_joint(import, node, &inverse_bind, &(uint16_t){0}, error))
            return false;
    }
    return true;
}

struct reader {
    struct fbx_import *import;
    const struct fbx_instance *instance;
    struct affine to_points; /* undoes the placement */
    double reach;            /* the largest coordinate of a vertex */
    GArray *influences;
};

static bool read_cluster(struct reader *reader, const struct fbx_object *cluster, int32_t *joint,
                         struct error *error)
{
    struct fbx_import *import = reader->import;
    struct fbx_tree *tree = &import->file.tree;
    struct binding binding;
    FBX_SCOPED_ARRAY(points);
    FBX_SCOPED_ARRAY(weights);
    if (!read_binding(import, reader->instance, cluster, &binding, error) ||
        !fbx_indices_read(tree, fbx_child(cluster->element, "Indexes"),
                          reader->instance->point_count, &points, error) ||
        !fbx_array_read(tree, fbx_child(cluster->element, "Weights"), 1, &weights, error))
        return false;
    if (points.count != weights.count)
        return FAIL(error, "%zu Indexes, but %zu Weights", points.count, weights.count);
    if (!binding.node && points.count)
        scene_warn(&import->scene, "weights on a joint that the file lacks are left out");
    if (!binding.node || (!points.count && import->jointed[binding.node->number]))
        return true;
    if (fbx_says(fbx_field(tree, cluster->element, "Mode"), "Additive"))
        return FAIL(error, "its Mode is Additive, which no engine skins; normalise the skin");

    struct affine inverse_bind = affine_multiply(&binding.points_to_joint, &reader->to_points);
    if (invertible(&binding.joint_to_world)) {
        struct affine shared = affine_inverse(&binding.joint_to_world);
        if (disagreement(&shared, &inverse_bind, reader->reach) < 2e-6)
            inverse_bind = shared;
    }
    struct influence influence;
    if (!add_joint(import, binding.node, &inverse_bind, &influence.joint, error))
        return false;
    *joint = influence.joint;
    for (size_t i = 0; i < points.count; i++) {
        influence.point = (uint32_t)points.values[i];
        influence.weight = (float)weights.values[i];
        if (influence.weight != 0)
            g_array_append_val(reader->influences, influence);
    }
    return true;
}

/* Points without weight follow the mesh's node. While that stays where it was bound they are left
 * unweighted, which poses the same and lets `rig check` find them. */
static bool carry_unweighted(struct reader *reader, uint32_t *counts, const char *name,
                             struct error *error)
{
    const struct fbx_instance *instance = reader->instance;
    struct fbx_import *import = reader->import;
    struct affine inverse_bind = affine_multiply(&instance->node->geometric, &reader->to_points);
    struct affine at_rest =
        affine_multiply(&import->globals[instance->node->number], &inverse_bind);
    struct affine identity = affine_load(node_identity(-1).matrix);
    if (!import->moves[instance->node->number] &&
        disagreement(&identity, &at_rest, reader->reach) < 1e-5)
        return true;
    size_t carried = 0;
    struct influence influence = {.weight = 1};
    for (; influence.point < instance->point_count; influence.point++) {
        const uint32_t *first = instance->first_vertices + influence.point;
        if (counts[influence.point] || first[0] == first[1])
            continue;
        if (!carried && !add_joint(import, instance->node, &inverse_bind, &influence.joint, error))
            return false;
        carried += first[1] - first[0];
        counts[influence.point] = 1;
        g_array_append_val(reader->influences, influence);
    }
    if (carried)
        scene_warn(&import->scene,
                   "mesh '%s': the vertices without weight, %zu in all, follow the mesh's node",
                   name, carried);
    return true;
}

/* From a list by joint to lists by vertex. `counts` are of each point's influences. */
static bool copy_influences(const struct reader *reader, uint32_t *counts, struct rig *mesh,
                            struct error *error)
{
    const uint32_t *firsts = reader->instance->first_vertices;
    uint32_t *offsets = mesh->influence_offsets = g_new0(uint32_t, mesh->vertex_count + 1);
    size_t total = 0;
    for (size_t point = 0; point < reader->instance->point_count; point++) {
        for (uint32_t vertex = firsts[point]; vertex < firsts[point + 1]; vertex++)
            offsets[vertex + 1] = (uint32_t)(total += counts[point]);
        if (counts[point] > LIMIT_VERTEX_INFLUENCES || total > LIMIT_INFLUENCES)
            return FAIL(error, "point %zu takes the influences past their limit", point);
        counts[point] = 0;
    }
    if (!fbx_spend(&reader->import->file.tree, total, error))
        return false;
    mesh->influence_joints = g_new(uint16_t, total + 1);
    mesh->influence_weights = g_new(float, total + 1);
    for (guint i = 0; i < reader->influences->len; i++) {
        struct influence influence = g_array_index(reader->influences, struct influence, i);
        uint32_t point = influence.point, slot = counts[point]++;
        for (uint32_t vertex = firsts[point]; vertex < firsts[point + 1]; vertex++) {
            mesh->influence_joints[offsets[vertex] + slot] = influence.joint;
            mesh->influence_weights[offsets[vertex] + slot] = influence.weight;
        }
    }
    return true;
}

static bool read_dual_shares(struct fbx_tree *tree, const struct fbx_instance *instance,
                             struct rig *mesh, struct error *error)
{
    const struct fbx_element *skin = instance->skin->element;
    struct fbx_value type = fbx_field(tree, skin, "SkinningType");
    bool blend = fbx_says(type, "Blend");
    if (!blend && !fbx_says(type, "DualQuaternion"))
        return true;
    mesh->dual_shares = g_new(float, mesh->vertex_count);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        mesh->dual_shares[vertex] = !blend;
    FBX_SCOPED_ARRAY(points);
    FBX_SCOPED_ARRAY(shares);
    if (blend && (!fbx_indices_read(tree, fbx_child(skin, "Indexes"), instance->point_count,
                                    &points, error) ||
                  !fbx_array_read(tree, fbx_child(skin, "BlendWeights"), 1, &shares, error)))
        return false;
    for (size_t i = 0; i < MIN(points.count, shares.count); i++) {
        const uint32_t *first = instance->first_vertices + (size_t)points.values[i];
        if (!fbx_spend(tree, first[1] - first[0], error))
            return false;
        for (uint32_t vertex = first[0]; vertex < first[1]; vertex++)
            mesh->dual_shares[vertex] = (float)CLAMP(shares.values[i], 0, 1);
    }
    return true;
}

bool fbx_read_skin(struct fbx_import *import, const struct fbx_instance *instance, struct rig *mesh,
                   struct error *error)
{
    g_autoptr(GArray) influences = g_array_new(false, false, sizeof(struct influence));
    struct reader reader = {import, instance, affine_inverse(&instance->placement), 0, influences};
    for (size_t i = 0; i < 3 * mesh->vertex_count; i++)
        reader.reach = MAX(reader.reach, fabsf(mesh->positions[i]));
    FBX_EACH_SOURCE (link, instance->skin, FBX_CLUSTER) {
        struct fbx_cluster cluster = {link->source, -1};
        if (!read_cluster(&reader, link->source, &cluster.joint, error))
            return fbx_blame_object(link->source, error);
        g_array_append_val(instance->clusters, cluster);
    }
    g_autofree uint32_t *counts = g_new0(uint32_t, instance->point_count);
    for (guint i = 0; i < influences->len; i++)
        counts[g_array_index(influences, struct influence, i).point]++;
    g_autofree char *name = scene_name(instance->node->model->name, NULL, 0);
    return carry_unweighted(&reader, counts, name, error) &&
           copy_influences(&reader, counts, mesh, error) &&
           read_dual_shares(&import->file.tree, instance, mesh, error);
}
