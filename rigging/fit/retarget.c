#include "rigging/fit/retarget.h"

#include "rigging/bind_pose.h"

enum { KEYS_PER_SECOND = 30, MOST_KEYS = 3000 };

struct source {
    const struct figure *template;
    const struct similarity *whole;
    const struct surface *mesh;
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

/* Where a pose of the template puts the joint, and how far it turns it from the bind pose. */
static struct affine posed_joint(const struct source *source, const float *pose, size_t joint)
{
    struct affine global = affine_load(pose + 16 * joint);
    struct affine inverse_bind = affine_load(source->template->rig->inverse_binds + 16 * joint);
    struct affine turn = best_rotation(affine_multiply(&global, &inverse_bind));
    vec3s position = surface_point(&source->template->surface, global.columns[3]);
    struct affine placed =
        rigid(source->whole->rotation, source->mesh, similarity_apply(source->whole, position));
    return affine_multiply(&placed, &turn);
}

static struct affine relative(const struct affine *parent, const struct affine *child)
{
    struct affine inverse = affine_inverse(parent);
    return affine_multiply(&inverse, child);
}

/* A joint keeps its offset from its parent, and a root moves as far as the template's does. */
static struct affine local_pose(const struct source *source, const float *pose, size_t joint,
                                const struct node *rest)
{
    const struct bones *skeleton = &source->template->bones;
    struct affine local = posed_joint(source, pose, joint);
    double translation[3];
    vector_load(rest->translation, translation);
    if (skeleton->parents[joint] >= 0) {
        struct affine parent = posed_joint(source, pose, (size_t)skeleton->parents[joint]);
        local = relative(&parent, &local);
        memset(local.columns[3], 0, sizeof translation);
    } else {
        double bound[3];
        surface_point_back(source->mesh,
                           similarity_apply(source->whole, skeleton->positions[joint]), bound);
        vector_add_scaled(local.columns[3], -1, bound);
    }
    vector_add_scaled(local.columns[3], 1, translation);
    return local;
}

static void set_skeleton(const struct source *source, const struct placement *placements,
                         struct rig *rig)
{
    const struct bones *skeleton = &source->template->bones;
    struct animation *animation = rig->animation;
    for (uint32_t i = 0; i < skeleton->joint_count; i++) {
        uint32_t joint = skeleton->order[i];
        int32_t parent = rig->parents[joint] = skeleton->parents[joint];
        struct affine bind =
            rigid(placements[joint].turn.rotation, source->mesh, placements[joint].position);
        struct affine inverse_bind = affine_inverse(&bind), local = bind;
        affine_store(&inverse_bind, rig->inverse_binds + 16 * joint);
        if (parent >= 0) {
            struct affine parent_bind = bind_transform(rig, (size_t)parent);
            local = relative(&parent_bind, &bind);
        }
        struct node *node = &animation->nodes[animation->joint_nodes[joint] = i];
        *node = node_identity(parent < 0 ? -1 : (int32_t)animation->joint_nodes[parent]);
        vector_store(local.columns[3], node->translation);
        store_rotation(&local, node->rotation);

        struct affine pose = local_pose(source, source->template->rig->pose, joint, node);
        if (parent >= 0) {
            struct affine parent_pose = affine_load(rig->pose + 16 * parent);
            pose = affine_multiply(&parent_pose, &pose);
        }
        affine_store(&pose, rig->pose + 16 * joint);
    }
}

/* A rotation for every node, and a translation for each root. */
static void allocate_clip(const struct animation *animation, const struct clip *original,
                          struct clip *clip)
{
    size_t keys = 1 + (size_t)MIN(ceilf(original->duration * KEYS_PER_SECOND), MOST_KEYS);
    clip->name = g_strdup(original->name);
    clip->duration = original->duration;
    clip->channels = g_new0(struct channel, 2 * animation->node_count);
    for (uint32_t node = 0; node < animation->node_count; node++) {
        for (int moves = 0; moves <= (animation->nodes[node].parent < 0); moves++)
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
                          const struct animation *animation, struct clip *clip, struct error *error)
{
    allocate_clip(animation, original, clip);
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
                local_pose(source, pose, source->template->bones.order[channel->node],
                           &animation->nodes[channel->node]);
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
    struct source source = {template, whole, mesh};
    const struct animation *original = template->rig->animation;
    size_t clips = original ? original->clip_count : 0;
    size_t joints = result->joint_count;
    result->animation = g_new(struct animation, 1);
    *result->animation = (struct animation){.node_count = joints,
                                            .nodes = g_new0(struct node, joints),
                                            .joint_count = joints,
                                            .joint_nodes = g_new0(uint32_t, joints),
                                            .clip_count = clips,
                                            .clips = g_new0(struct clip, clips + 1)};
    result->parents = g_new(int32_t, joints);
    result->joint_names = g_new(char *, joints);
    for (size_t joint = 0; joint < joints; joint++)
        result->joint_names[joint] = joint_label(template->rig, joint);
    set_skeleton(&source, placements, result);
    for (size_t c = 0; c < clips; c++)
        if (!resample_clip(&source, &original->clips[c], result->animation,
                           &result->animation->clips[c], error))
            return false;
    return true;
}
