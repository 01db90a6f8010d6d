#include "rigging/fit/retarget.h"

#include "rigging/bind_pose.h"

enum { KEYS_PER_SECOND = 30, MOST_KEYS = 3000 };

static const struct affine identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct source {
    const struct figure *template;
    const struct similarity *whole;
    const struct surface *mesh;
    struct affine to_bound; /* from the space of the template's poses to that of its mesh */
};

static struct affine rigid(mat3s rotation, const struct surface *mesh, vec3s position)
{
    struct affine result;
    for (int k = 0; k < 3; k++)
        vector_load(rotation.raw[k], result.columns[k]);
    surface_point_back(mesh, position, result.columns[3]);
    return result;
}

static void store_rotation(const struct affine *transform, float quaternion[4])
{
    mat3s rotation;
    for (int k = 0; k < 3; k++)
        vector_store(transform->columns[k], rotation.raw[k]);
    versors result = glms_quat_normalize(glms_mat3_quat(rotation));
    memcpy(quaternion, result.raw, sizeof result.raw);
}

/* A transform of the posed template, carried over to the mesh and without its scale. */
static struct affine carry_over(const struct source *source, struct affine global)
{
    global = affine_multiply(&source->to_bound, &global);
    struct affine turn = best_rotation(global);
    vec3s position = surface_point(&source->template->surface, global.columns[3]);
    struct affine placed =
        rigid(source->whole->rotation, source->mesh, similarity_apply(source->whole, position));
    return affine_multiply(&placed, &turn);
}

static struct affine bound_in_place(const struct source *source, size_t joint)
{
    struct source bound = *source;
    bound.to_bound = identity;
    return carry_over(&bound, bind_transform(source->template->rig, joint));
}

/* Other joints only turn, so that the mesh keeps its proportions. */
static bool may_move(const struct source *source, size_t joint)
{
    return source->template->bones.parents[joint] < 0 ||
           source->template->roles[joint].role == ROLE_HIPS;
}

static struct affine relative(const struct affine *parent, const struct affine *child)
{
    struct affine inverse = affine_inverse(parent);
    return affine_multiply(&inverse, child);
}

static struct affine node_transform(const struct node *node)
{
    mat4s matrix = glms_quat_mat4(
        glms_quat_init(node->rotation[0], node->rotation[1], node->rotation[2], node->rotation[3]));
    memcpy(matrix.raw[3], node->translation, sizeof node->translation);
    return affine_load((const float *)matrix.raw);
}

static void set_node(struct node *node, int32_t parent, const struct affine *local)
{
    *node = node_identity(parent);
    vector_store(local->columns[3], node->translation);
    store_rotation(local, node->rotation);
}

/* A joint turns as the template's does, and is as far from its place in the bind pose. */
static struct affine local_pose(const struct source *source, const struct rig *rig,
                                const float *pose, size_t joint)
{
    const struct bones *skeleton = &source->template->bones;
    const struct node *node = &rig->animation->nodes[rig->animation->joint_nodes[joint]];
    int32_t parent = skeleton->parents[joint];
    struct affine posed = carry_over(source, affine_load(pose + 16 * joint));
    struct affine posed_parent = parent < 0 ? node_transform(rig->animation->nodes)
                                            : carry_over(source, affine_load(pose + 16 * parent));
    struct affine local = relative(&posed_parent, &posed);

    struct affine bound = bound_in_place(source, joint);
    struct affine bound_parent = parent < 0 ? posed_parent : bound_in_place(source, (size_t)parent);
    struct affine bound_local = relative(&bound_parent, &bound);
    for (int k = 0; k < 3; k++)
        local.columns[3][k] =
            node->translation[k] +
            (may_move(source, joint) ? local.columns[3][k] - bound_local.columns[3][k] : 0);
    return local;
}

/* What the template's root hangs from, so that the root's own keys mean the same here. */
static bool place_armature(const struct source *source, struct affine *armature,
                           struct error *error)
{
    const struct animation *original = source->template->rig->animation;
    *armature = identity;
    int32_t above =
        original ? original->nodes[original->joint_nodes[source->template->bones.order[0]]].parent
                 : -1;
    if (above >= 0) {
        g_autofree struct affine *globals = g_new(struct affine, original->node_count);
        if (!animation_sample_nodes(original, NULL, 0, globals, error))
            return false;
        *armature = globals[above];
    }
    *armature = carry_over(source, *armature);
    return true;
}

/* Node 0 is the armature, and the joints follow it. */
static void set_skeleton(const struct source *source, const struct placement *placements,
                         const struct affine *armature, struct rig *rig)
{
    const struct bones *skeleton = &source->template->bones;
    struct animation *animation = rig->animation;
    set_node(animation->nodes, -1, armature);
    for (uint32_t i = 0; i < skeleton->joint_count; i++) {
        uint32_t joint = skeleton->order[i];
        int32_t parent = rig->parents[joint] = skeleton->parents[joint];
        struct affine placed =
            rigid(placements[joint].turn.rotation, source->mesh, placements[joint].position);
        struct affine axes = best_rotation(bind_transform(source->template->rig, joint));
        struct affine bind = affine_multiply(&placed, &axes), inverse_bind = affine_inverse(&bind);
        affine_store(&inverse_bind, rig->inverse_binds + 16 * joint);
        struct affine parent_bind = parent < 0 ? *armature : bind_transform(rig, (size_t)parent);
        struct affine local = relative(&parent_bind, &bind);
        set_node(&animation->nodes[animation->joint_nodes[joint] = i + 1],
                 parent < 0 ? 0 : (int32_t)animation->joint_nodes[parent], &local);

        struct affine pose = local_pose(source, rig, source->template->rig->pose, joint);
        struct affine parent_pose = parent < 0 ? *armature : affine_load(rig->pose + 16 * parent);
        pose = affine_multiply(&parent_pose, &pose);
        affine_store(&pose, rig->pose + 16 * joint);
    }
}

static void allocate_clip(const struct source *source, const struct animation *animation,
                          const struct clip *original, struct clip *clip)
{
    size_t keys = 1 + (size_t)MIN(ceilf(original->duration * KEYS_PER_SECOND), MOST_KEYS);
    clip->name = g_strdup(original->name);
    clip->duration = original->duration;
    clip->channels = g_new0(struct channel, 2 * animation->node_count);
    for (uint32_t node = 1; node < animation->node_count; node++) {
        for (int moves = 0; moves <= may_move(source, source->template->bones.order[node - 1]);
             moves++)
            clip->channels[clip->channel_count++] =
                (struct channel){.node = node,
                                 .path = moves ? CHANNEL_TRANSLATION : CHANNEL_ROTATION,
                                 .interpolation = INTERPOLATION_LINEAR,
                                 .key_count = keys,
                                 .times = g_new(float, keys),
                                 .values = g_new(float, (moves ? 3 : 4) * keys)};
    }
}

static bool resample_clip(const struct source *source, const struct clip *original,
                          const struct rig *rig, struct clip *clip, struct error *error)
{
    allocate_clip(source, rig->animation, original, clip);
    const struct rig *template = source->template->rig;
    g_autofree float *pose = g_new(float, 16 * template->joint_count);
    size_t keys = clip->channels->key_count;
    for (size_t key = 0; key < keys; key++) {
        float time = key ? clip->duration * (float)key / (float)(keys - 1) : 0;
        if (!animation_sample(template->animation, original, time, pose, error))
            return false;
        for (size_t c = 0; c < clip->channel_count; c++) {
            struct channel *channel = &clip->channels[c];
            struct affine local =
                local_pose(source, rig, pose, source->template->bones.order[channel->node - 1]);
            channel->times[key] = time;
            if (channel->path == CHANNEL_ROTATION)
                store_rotation(&local, channel->values + 4 * key);
            else
                vector_store(local.columns[3], channel->values + 3 * key);
        }
    }
    return true;
}

bool retarget(const struct figure *template, const struct placement *placements,
              const struct similarity *whole, const struct surface *mesh, struct rig *result,
              struct error *error)
{
    struct source source = {template, whole, mesh, identity};
    const struct animation *original = template->rig->animation;
    size_t clips = original ? original->clip_count : 0;
    size_t joints = result->joint_count;
    if (original) {
        if (!animation_sample(original, NULL, 0, result->pose, error))
            return false;
        struct affine placement = rest_placement(template->rig, result->pose);
        if (affine_determinant(&placement) != 0)
            source.to_bound = affine_inverse(&placement);
    }
    struct affine armature;
    if (!place_armature(&source, &armature, error))
        return false;
    result->animation = g_new(struct animation, 1);
    *result->animation = (struct animation){.node_count = joints + 1,
                                            .nodes = g_new0(struct node, joints + 1),
                                            .joint_count = joints,
                                            .joint_nodes = g_new0(uint32_t, joints),
                                            .clip_count = clips,
                                            .clips = g_new0(struct clip, clips + 1)};
    result->parents = g_new(int32_t, joints);
    result->joint_names = g_new(char *, joints);
    for (size_t joint = 0; joint < joints; joint++)
        result->joint_names[joint] = joint_label(template->rig, joint);
    set_skeleton(&source, placements, &armature, result);
    for (size_t c = 0; c < clips; c++)
        if (!resample_clip(&source, &original->clips[c], result, &result->animation->clips[c],
                           error))
            return false;
    return true;
}
