#include "datasets/generate/skeleton.h"

#include "support/array.h"

#include <stdlib.h>

enum { KEY_COUNT = 17 };
static const double pose_time = 0.1875;

static void set_inverse_bind(const struct joint_plan *plan, float *matrix)
{
    matrix[0] = matrix[5] = matrix[10] = 1 / plan->scale;
    store_vector(matrix + 12, glms_vec3_divs(plan->position, -plan->scale));
}

static void set_rest(const struct joint_plan *plans, size_t joint, struct node *node)
{
    static const struct joint_plan world = {.scale = 1};
    const struct joint_plan *plan = &plans[joint];
    const struct joint_plan *parent = plan->parent < 0 ? &world : &plans[plan->parent];
    *node = node_identity(plan->parent);
    store_vector(node->translation,
                 glms_vec3_divs(glms_vec3_sub(plan->position, parent->position), parent->scale));
    store_vector(node->scale, glms_vec3_broadcast(plan->scale / parent->scale));
}

/* About y, then z, then x: an arm is first lowered, and then swings. */
static void set_quaternion(float *quaternion, vec3s degrees)
{
    float sx = sine(degrees.x / 2), sy = sine(degrees.y / 2), sz = sine(degrees.z / 2);
    float cx = cosine(degrees.x / 2), cy = cosine(degrees.y / 2), cz = cosine(degrees.z / 2);
    quaternion[0] = sx * cy * cz - cx * sy * sz;
    quaternion[1] = cx * sy * cz - sx * cy * sz;
    quaternion[2] = cx * cy * sz + sx * sy * cz;
    quaternion[3] = cx * cy * cz + sx * sy * sz;
}

static bool set_channel(const struct joint_plan *plan, uint32_t node, struct channel *channel)
{
    *channel = (struct channel){.node = node,
                                .path = CHANNEL_ROTATION,
                                .interpolation = INTERPOLATION_LINEAR,
                                .key_count = KEY_COUNT,
                                .times = malloc(KEY_COUNT * sizeof(float)),
                                .values = malloc(KEY_COUNT * sizeof(float[4]))};
    if (!channel->times || !channel->values)
        return false;
    for (int key = 0; key < KEY_COUNT; key++) {
        float time = channel->times[key] = (float)key / (KEY_COUNT - 1);
        set_quaternion(channel->values + 4 * key,
                       add_scaled(plan->lean, plan->swing, sine(plan->phase + 360 * time)));
    }
    return true;
}

static struct animation *create_animation(size_t joint_count, const char *clip_name)
{
    struct animation *animation = calloc(1, sizeof *animation);
    if (!animation)
        return NULL;
    animation->nodes = calloc(joint_count, sizeof *animation->nodes);
    animation->joint_nodes = calloc(joint_count, sizeof *animation->joint_nodes);
    struct clip *clip = animation->clips = calloc(1, sizeof *clip);
    if (animation->nodes && animation->joint_nodes && clip) {
        animation->node_count = animation->joint_count = joint_count;
        animation->clip_count = 1;
        clip->name = string_copy(clip_name);
        clip->duration = 1;
        clip->channels = calloc(joint_count, sizeof *clip->channels);
        if (clip->name && clip->channels) {
            clip->channel_count = joint_count;
            return animation;
        }
    }
    animation_free(animation);
    return NULL;
}

bool skeleton_build(const struct joint_plan *plans, const char *clip_name, struct rig *rig,
                    struct error *error)
{
    rig->joint_names = calloc(rig->joint_count, sizeof *rig->joint_names);
    rig->parents = calloc(rig->joint_count, sizeof *rig->parents);
    struct animation *animation = rig->animation = create_animation(rig->joint_count, clip_name);
    if (!rig->joint_names || !rig->parents || !animation)
        return FAIL(error, "out of memory for the skeleton");
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        const struct joint_plan *plan = &plans[joint];
        rig->joint_names[joint] = string_copy(plan->name);
        if (!rig->joint_names[joint] ||
            !set_channel(plan, joint, &animation->clips->channels[joint]))
            return FAIL(error, "out of memory for the skeleton");
        rig->parents[joint] = plan->parent;
        set_inverse_bind(plan, rig->inverse_binds + 16 * joint);
        animation->joint_nodes[joint] = joint;
        set_rest(plans, joint, &animation->nodes[joint]);
    }
    return animation_sample(animation, animation->clips, pose_time, rig->pose, error);
}
