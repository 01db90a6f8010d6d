/* A rigid part follows its anchor: the nearest node at or above it that is a joint or has keys. Its
 * vertices go into bind space, so that the unposed mesh shows a sword in the hand, not at the
 * origin. */
#include "datasets/formats/scene/scene.h"

static void move(const struct affine *affine, float *values, bool is_point)
{
    double from[3], to[3];
    vector_load(values, from);
    affine_apply(affine, from, is_point, to);
    if (!is_point)
        vector_normalise(to);
    vector_store(to, values);
}

/* The directions that deltas are added to get renormalised, so the deltas shrink with them. */
static void move_deltas(const struct affine *affine, const struct morph_target *target,
                        float *deltas, const float *directions, size_t width)
{
    for (size_t i = 0; deltas && i < target->count; i++) {
        double from[3], to[3], length = 0;
        if (directions) {
            vector_load(directions + width * target->vertices[i], from);
            affine_apply(affine, from, 0, to);
            length = vector_length(to);
        }
        vector_load(deltas + 3 * i, from);
        affine_apply(affine, from, 0, to);
        for (int k = 0; k < 3; k++)
            deltas[3 * i + k] = (float)(length > 0 ? to[k] / length : to[k]);
    }
}

void mesh_transform(struct rig *mesh, const struct affine *affine)
{
    double determinant = affine_determinant(affine);
    struct affine for_normals = determinant != 0 ? affine_inverse_transpose(affine) : *affine;
    bool mirrored = determinant < 0;
    for (size_t t = 0; t < mesh->morphs.target_count; t++) {
        const struct morph_target *target = &mesh->morphs.targets[t];
        move_deltas(affine, target, target->positions, NULL, 0);
        move_deltas(&for_normals, target, target->normals, mesh->normals, 3);
        move_deltas(affine, target, target->tangents, mesh->tangents, 4);
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        move(affine, mesh->positions + 3 * vertex, true);
        if (mesh->normals)
            move(&for_normals, mesh->normals + 3 * vertex, false);
        if (mesh->tangents) {
            move(affine, mesh->tangents + 4 * vertex, false);
            mesh->tangents[4 * vertex + 3] *= mirrored ? -1 : 1;
        }
    }
    for (size_t i = 0; mirrored && i < mesh->triangle_count; i++) {
        uint32_t *corners = mesh->triangles + 3 * i;
        uint32_t second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
}

struct placement {
    int32_t anchor; /* a node, or -1 where nothing above moves */
    int32_t joint;  /* the first on this node, or -1 */
};

static void find_anchors(const struct scene *scene, struct placement *places)
{
    const struct animation *animation = scene->animation;
    for (size_t i = 0; i < animation->node_count; i++)
        places[i].anchor = places[i].joint = -1;
    for (guint i = scene->joints->len; i--;) {
        uint32_t node = g_array_index(scene->joints, struct joint, i).node;
        places[node].anchor = (int32_t)node;
        places[node].joint = (int32_t)i;
    }
    for (size_t i = 0; i < animation->clip_count; i++) {
        for (size_t j = 0; j < animation->clips[i].channel_count; j++) {
            uint32_t node = animation->clips[i].channels[j].node;
            places[node].anchor = (int32_t)node;
        }
    }
    for (size_t i = 0; i < animation->node_count; i++)
        if (places[i].anchor < 0 && animation->nodes[i].parent >= 0)
            places[i].anchor = places[animation->nodes[i].parent].anchor;
}

/* With the tree cut at its anchors, a global transform is one relative to the anchor. */
static bool sample_from_anchors(const struct animation *animation, const struct placement *places,
                                struct affine *relatives, struct error *error)
{
    g_autofree struct node *nodes = g_new(struct node, animation->node_count);
    for (size_t i = 0; i < animation->node_count; i++)
        nodes[i] = places[i].anchor == (int32_t)i ? node_identity(-1) : animation->nodes[i];
    struct animation cut = {.node_count = animation->node_count, .nodes = nodes};
    return animation_sample_nodes(&cut, NULL, 0, relatives, error);
}

static bool invert(const struct affine *affine, float inverse[16])
{
    /* Maya writes a scale of nothing as 1e-12, in which floats would lose the vertices. */
    double longest = 0;
    for (int c = 0; c < 3; c++)
        longest = fmax(longest, vector_length(affine->columns[c]));
    if (longest < 1e-5 || fabs(affine_determinant(affine)) < 1e-4 * pow(longest, 3))
        return false;
    struct affine result = affine_inverse(affine);
    affine_store(&result, inverse);
    return all_finite(inverse, 16);
}

/* The joint that a part on this anchor follows, and the transform from there to bind space. */
static struct joint choose_joint(const struct scene *scene, struct placement anchor,
                                 const struct affine *global, struct affine *bind)
{
    if (anchor.joint >= 0) {
        struct joint joint = g_array_index(scene->joints, struct joint, anchor.joint);
        struct affine inverse_bind = affine_load(joint.inverse_bind);
        if (affine_determinant(&inverse_bind) != 0) {
            *bind = affine_inverse(&inverse_bind);
            return joint;
        }
    }
    struct joint joint = {.node = (uint32_t)anchor.anchor};
    *bind = *global;
    if (!invert(bind, joint.inverse_bind)) {
        /* A part that is scaled to nothing at rest may still appear in a clip. */
        *bind = affine_load(node_identity(-1).matrix);
        affine_store(bind, joint.inverse_bind);
    }
    return joint;
}

void mesh_follow_joint(struct rig *mesh, uint16_t joint)
{
    mesh->influence_offsets = g_new0(uint32_t, mesh->vertex_count + 1);
    mesh->influence_joints = g_new(uint16_t, mesh->vertex_count);
    mesh->influence_weights = g_new(float, mesh->vertex_count);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        mesh->influence_offsets[vertex + 1] = vertex + 1;
        mesh->influence_joints[vertex] = joint;
        mesh->influence_weights[vertex] = 1;
    }
}

bool scene_attach_rigid_parts(struct scene *scene, struct error *error)
{
    /* Parts under nothing that moves share a node of their own, which stays only if one needs it.
     */
    struct animation *animation = scene->animation;
    size_t world = animation->node_count;
    if (!scene_add_node(scene, node_identity(-1), g_strdup("world"), error))
        return false;
    g_autofree struct placement *places = g_new0(struct placement, world + 1);
    g_autofree struct affine *globals = g_new(struct affine, world + 1);
    g_autofree struct affine *relatives = g_new(struct affine, world + 1);
    find_anchors(scene, places);
    places[world].anchor = (int32_t)world;
    if (!animation_sample_nodes(animation, NULL, 0, globals, error) ||
        !sample_from_anchors(animation, places, relatives, error))
        return false;
    animation->node_count = world;

    for (guint i = 0; i < scene->parts->len; i++) {
        struct part *part = &g_array_index(scene->parts, struct part, i);
        if (part->skinned)
            continue;
        size_t anchor = places[part->node].anchor < 0 ? world : (size_t)places[part->node].anchor;
        animation->node_count = MAX(animation->node_count, anchor + 1);
        struct affine bind;
        struct joint joint = choose_joint(scene, places[anchor], &globals[anchor], &bind);
        uint16_t number;
        if (!scene_add_joint(scene, joint, &number, error))
            return false;
        bind = affine_multiply(&bind, &relatives[part->node]);
        mesh_transform(&part->mesh, &bind);
        mesh_follow_joint(&part->mesh, number);
    }
    return true;
}
