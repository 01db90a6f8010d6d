/* Where both skeletons give their joints the same axes, rotations are taken as they are, as engines
 * take them. Only the unit changes, and whatever lies above the topmost joint. Where the axes
 * differ, each of the rig's bones is made to point as the file's does. Either way the rig keeps
 * the lengths of its bones. */
#include "datasets/clips/conversion.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* Lengths that differ by less than this share are the same but for an exporter's rounding. */
#define SAME_LENGTH 1e-3f
#define COSINE_30 0.866f
#define COSINE_60 0.5f
/* Of half a degree: two rotations whose product is larger are within one degree. */
#define SAME_ROTATION_DOT 0.99996f
/* Of the mean cosine between two rest poses' bones. A person who turns round changes it by 1. */
#define CLEARLY_BETTER 0.1f

/* A node at rest. */
struct rest {
    struct node local;
    versors above, turn;    /* the global rotation of its parent, and its own */
    float size_above, size; /* likewise their scales */
    bool slides;            /* whether a clip gives it another translation */
    vec3s start;            /* if so, its first key in such a clip */
};

struct skeletons {
    size_t count;
    const int32_t *matches;
    struct rest *ours, *theirs;
    bool *in_skeleton; /* a joint, or under one */
    bool *is_inner;    /* under a joint that has a match */
    bool *travels; /* carries the character about: the top, and hips under a root at the origin */
    bool *has_child;
    size_t top; /* the first joint that has a match */
    bool same_axes, same_build;
};

static versors quaternion_of(const float values[4])
{
    return glms_quat_init(values[0], values[1], values[2], values[3]);
}

static vec3s vector_of(const float values[3])
{
    return (vec3s){{values[0], values[1], values[2]}};
}

/* a / b */
static versors between(versors a, versors b)
{
    return glms_quat_mul(a, glms_quat_conjugate(b));
}

static float own_size(const struct rest *rest)
{
    const float *scale = rest->local.scale;
    float size = (fabsf(scale[0]) + fabsf(scale[1]) + fabsf(scale[2])) / 3;
    return size > 0 ? size : 1;
}

static versors own_turn(const struct rest *rest)
{
    return glms_quat_normalize(quaternion_of(rest->local.rotation));
}

static bool same_place(vec3s a, vec3s b)
{
    return glms_vec3_distance(a, b) <= SAME_LENGTH * glms_vec3_norm(a);
}

static void note_sliding(const struct channel *channel, struct rest *rests)
{
    struct rest *rest = &rests[channel->node];
    size_t cubic = channel->interpolation == INTERPOLATION_CUBIC;
    if (channel->path != CHANNEL_TRANSLATION || rest->slides)
        return;
    rest->start = vector_of(channel->values + 3 * cubic);
    for (size_t key = 0; key < channel->key_count; key++)
        rest->slides |= !same_place(vector_of(rest->local.translation),
                                    vector_of(channel->values + 3 * (cubic ? 3 * key + 1 : key)));
}

static struct rest *rests_of(const struct animation *animation)
{
    struct rest *rests = g_new0(struct rest, animation->node_count);
    for (size_t i = 0; i < animation->node_count; i++) {
        struct rest *rest = &rests[i];
        rest->local = node_in_parts(&animation->nodes[i]);
        int32_t parent = rest->local.parent;
        rest->above = parent < 0 ? glms_quat_identity() : rests[parent].turn;
        rest->size_above = parent < 0 ? 1 : rests[parent].size;
        rest->turn = glms_quat_normalize(glms_quat_mul(rest->above, own_turn(rest)));
        rest->size = rest->size_above * own_size(rest);
    }
    for (size_t c = 0; c < animation->clip_count; c++)
        for (size_t i = 0; i < animation->clips[c].channel_count; i++)
            note_sliding(&animation->clips[c].channels[i], rests);
    return rests;
}

static const struct rest *their(const struct skeletons *both, size_t node)
{
    return &both->theirs[both->matches[node]];
}

static bool same_parent(const struct skeletons *both, size_t node)
{
    int32_t parent = both->ours[node].local.parent;
    return parent >= 0 && both->matches[parent] >= 0 &&
           both->matches[parent] == their(both, node)->local.parent;
}

/* The way from a node's parent to it, in the parent's space or in the world. */
static vec3s bone(const struct rest *rest)
{
    return vector_of(rest->local.translation);
}

static vec3s world_direction(const struct rest *rest)
{
    return glms_vec3_normalize(glms_quat_rotatev(rest->above, bone(rest)));
}

/* Whether both skeletons have a bone that ends at this node. */
static bool has_bone(const struct skeletons *both, size_t node)
{
    return both->matches[node] >= 0 && both->is_inner[node] && same_parent(both, node) &&
           glms_vec3_norm(bone(&both->ours[node])) > 0 &&
           glms_vec3_norm(bone(their(both, node))) > 0;
}

/* Whether a joint's rest rotations differ by over 60 degrees about one of its bones. */
static bool rolls_apart(const struct skeletons *both, size_t joint, vec3s direction)
{
    versors change = glms_quat_mul(glms_quat_conjugate(own_turn(&both->ours[joint])),
                                   own_turn(their(both, joint)));
    float along = glms_vec3_dot(vector_of(change.raw), direction);
    return fabsf(change.w) < COSINE_30 * hypotf(change.w, along);
}

/* A difference in build or pose moves a few bones a little. Other axes move many, or one far. */
static bool have_same_axes(const struct skeletons *both)
{
    size_t bones = 0, apart = 0;
    for (size_t node = 0; node < both->count; node++) {
        if (!has_bone(both, node))
            continue;
        vec3s direction = glms_vec3_normalize(bone(&both->ours[node]));
        float cosine = glms_vec3_dot(direction, glms_vec3_normalize(bone(their(both, node))));
        size_t parent = (size_t)both->ours[node].local.parent;
        /* Such a joint may rest anywhere, so it counts only if it rests where the rig's does. */
        if ((both->travels[node] || their(both, node)->slides) &&
            glms_vec3_dot(world_direction(&both->ours[node]), world_direction(their(both, node))) <
                COSINE_30)
            continue;
        if (cosine < COSINE_60 && both->has_child[node])
            return false;
        bones++;
        apart += cosine < COSINE_30 || (!both->same_build && !both->travels[parent] &&
                                        rolls_apart(both, parent, direction));
    }
    return 4 * apart <= bones;
}

struct measure {
    float ratio, length;
};

static int by_ratio(const void *left, const void *right)
{
    float a = ((const struct measure *)left)->ratio, b = ((const struct measure *)right)->ratio;
    return (a > b) - (a < b);
}

/* What the file's lengths inside the skeleton are multiplied by: the median ratio, with each bone
 * counted by its length, since most bones are fingers. A joint that travels may rest anywhere, and
 * files often misstate their unit, so those count only where there is nothing else to measure. */
static float find_unit(const struct skeletons *both, float stated)
{
    g_autofree struct measure *bones = g_new(struct measure, both->count);
    size_t count = 0, middle = 0;
    double left = 0;
    for (size_t node = 0; node < both->count; node++) {
        if (!has_bone(both, node))
            continue;
        float length = glms_vec3_norm(bone(&both->ours[node]));
        bones[count] = (struct measure){length / glms_vec3_norm(bone(their(both, node))),
                                        both->travels[node] ? 0 : length};
        left += bones[count++].length / 2;
    }
    if (!count)
        return stated;
    qsort(bones, count, sizeof *bones, by_ratio);
    while (middle + 1 < count && left > bones[middle].length)
        left -= bones[middle++].length;
    return fabsf(bones[middle].ratio - 1) < SAME_LENGTH ? 1 : bones[middle].ratio;
}

/* A file of clips may rest in any frame of one, so only bones that never slide can tell. */
static bool have_same_build(const struct skeletons *both, float unit)
{
    for (size_t node = 0; node < both->count; node++)
        if (has_bone(both, node) && !both->travels[node] && !their(both, node)->slides &&
            !same_place(bone(&both->ours[node]), glms_vec3_scale(bone(their(both, node)), unit)))
            return false;
    return true;
}

/* How well the two rest poses agree once the file's world is turned. */
static float agreement(const struct skeletons *both, versors world)
{
    if (both->same_axes)
        return fabsf(glms_quat_dot(glms_quat_mul(world, their(both, both->top)->turn),
                                   both->ours[both->top].turn));
    float sum = 0, total = 0;
    for (size_t node = 0; node < both->count; node++) {
        if (!has_bone(both, node))
            continue;
        float length = glms_vec3_norm(bone(&both->ours[node]));
        sum += length * glms_vec3_dot(world_direction(&both->ours[node]),
                                      glms_quat_rotatev(world, world_direction(their(both, node))));
        total += length;
    }
    return sum / total;
}

/* Laying bones along those of a character that faces another way would cross its limbs. So `world`
 * gives way to a turn by right angles that fits clearly better. The quaternions of those turns have
 * one, two or four equal parts. */
static versors face_alike(const struct skeletons *both, versors world)
{
    float best = agreement(both, world) + CLEARLY_BETTER;
    for (int code = 0; code < 3 * 3 * 3 * 3; code++) {
        versors turn;
        for (int k = 0, digits = code; k < 4; k++, digits /= 3)
            turn.raw[k] = (float)(digits % 3 - 1);
        int parts = (int)glms_quat_dot(turn, turn);
        turn = glms_quat_normalize(turn);
        float fit = agreement(both, turn);
        if (parts % 3 && fit > best) {
            best = fit;
            world = turn;
        }
    }
    return world;
}

/* The turn from the file's world to the rig's. The skeletons may hang alike from whatever is above
 * them, or stand alike in the world, and either way one may have Z up and the other Y. A file of
 * clips may rest in any frame of one, even lying down, so with the same axes that needs an exact
 * fit. */
static versors find_world(const struct skeletons *both)
{
    const float root = (float)M_SQRT1_2;
    versors up = glms_quat_init(root, 0, 0, root), down = glms_quat_conjugate(up);
    versors ours = both->ours[both->top].above, theirs = their(both, both->top)->above;
    const versors candidates[] = {between(ours, theirs),
                                  glms_quat_identity(),
                                  up,
                                  down,
                                  between(glms_quat_mul(ours, up), theirs),
                                  between(glms_quat_mul(ours, down), theirs)};
    size_t best = 0;
    for (size_t i = 1; i < G_N_ELEMENTS(candidates); i++) {
        float fit = agreement(both, candidates[i]);
        if (fit > agreement(both, candidates[best]) + 1e-4f &&
            (i == 1 || !both->same_axes || fit > SAME_ROTATION_DOT))
            best = i;
    }
    return both->same_axes ? candidates[best] : face_alike(both, candidates[best]);
}

/* For each node, the turn that lays its one bone along the file's. A node with several bones or
 * none, such as a hand, turns with its parent. */
static versors *find_swings(const struct skeletons *both, versors world)
{
    g_autofree size_t *bones = g_new0(size_t, both->count);
    versors *swings = g_new0(versors, both->count);
    for (size_t node = 0; node < both->count; node++) {
        int32_t parent = both->ours[node].local.parent;
        if (has_bone(both, node) && bones[parent]++ == 0)
            swings[parent] =
                glms_quat_from_vecs(world_direction(&both->ours[node]),
                                    glms_quat_rotatev(world, world_direction(their(both, node))));
    }
    for (size_t node = 0; node < both->count; node++) {
        int32_t parent = both->ours[node].local.parent;
        if (bones[node] != 1 || !both->is_inner[node])
            swings[node] = parent < 0 ? glms_quat_identity() : swings[parent];
    }
    return swings;
}

/* So that keys which need no change keep their bits. */
static versors without_rounding(versors turn)
{
    return glms_vec3_norm(vector_of(turn.raw)) < 1e-5f ? glms_quat_identity()
                                                       : glms_quat_normalize(turn);
}

/* The way from a translation of the file's, once converted, to the rig's rest. */
static vec3s shortfall(const struct rest *ours, vec3s place, const struct conversion *conversion)
{
    return glms_vec3_sub(bone(ours), glms_vec3_scale(glms_quat_rotatev(conversion->before, place),
                                                     conversion->unit));
}

static void set_lengths(const struct skeletons *both, size_t node, float unit,
                        struct conversion *conversion)
{
    const struct rest *ours = &both->ours[node], *theirs = their(both, node);
    bool inner = both->is_inner[node];
    float in_world = unit * both->ours[both->top].size / their(both, both->top)->size;
    conversion->unit = inner ? unit : in_world * theirs->size_above / ours->size_above;
    conversion->growth = inner && both->same_axes ? 1 : own_size(ours) / own_size(theirs);
    vec3s offset = shortfall(ours, bone(theirs), conversion);
    /* A file that was saved at the end of a walk rests far off, but starts where the rig stands. */
    if (both->travels[node] && theirs->slides &&
        4 * glms_vec3_norm(shortfall(ours, theirs->start, conversion)) < glms_vec3_norm(offset) &&
        glms_vec3_norm(offset) > glms_vec3_norm(bone(ours)) / 2)
        return;
    /* Here the file's rest position is not the rig's, so keys give only the way from it. */
    if (!both->same_axes || (inner && !same_parent(both, node)) ||
        (!both->same_build && !both->travels[node]))
        conversion->offset = offset;
}

static struct conversion *convert_all(const struct skeletons *both, float unit)
{
    versors world = find_world(both);
    g_autofree versors *swings = find_swings(both, world);
    /* The global rotation that each node is to have while the file is at rest. */
    g_autofree versors *posed = g_new0(versors, both->count);
    struct conversion *conversions = g_new0(struct conversion, both->count);
    for (size_t node = 0; node < both->count; node++) {
        const struct rest *ours = &both->ours[node];
        versors above = ours->local.parent < 0 ? glms_quat_identity() : posed[ours->local.parent];
        posed[node] = glms_quat_mul(above, own_turn(ours));
        if (both->matches[node] < 0)
            continue;
        const struct rest *theirs = their(both, node);
        versors wanted = glms_quat_mul(world, theirs->turn);
        if (both->in_skeleton[node])
            posed[node] = both->same_axes ? wanted : glms_quat_mul(swings[node], ours->turn);
        conversions[node] = (struct conversion){
            .before = without_rounding(
                glms_quat_mul(glms_quat_conjugate(above), glms_quat_mul(world, theirs->above))),
            .after = without_rounding(glms_quat_mul(glms_quat_conjugate(wanted), posed[node])),
            .needs_rotation = !both->same_axes && both->in_skeleton[node]};
        set_lengths(both, node, unit, &conversions[node]);
    }
    return conversions;
}

struct conversion *conversions_create(const struct animation *rig, const struct animation *file,
                                      const int32_t *matches)
{
    g_autofree struct rest *ours = rests_of(rig), *theirs = rests_of(file);
    g_autofree bool *in_skeleton = g_new0(bool, rig->node_count);
    g_autofree bool *is_inner = g_new0(bool, rig->node_count);
    g_autofree bool *travels = g_new0(bool, rig->node_count);
    g_autofree bool *has_child = g_new0(bool, rig->node_count);
    struct skeletons both = {.count = rig->node_count,
                             .matches = matches,
                             .ours = ours,
                             .theirs = theirs,
                             .in_skeleton = in_skeleton,
                             .is_inner = is_inner,
                             .travels = travels,
                             .has_child = has_child,
                             .top = SIZE_MAX};
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        in_skeleton[rig->joint_nodes[joint]] = true;
    for (size_t node = 0; node < rig->node_count; node++) {
        int32_t parent = rig->nodes[node].parent;
        if (parent >= 0 && in_skeleton[parent]) {
            in_skeleton[node] = has_child[parent] = true;
            is_inner[node] = is_inner[parent] || matches[parent] >= 0;
        }
        travels[node] = !is_inner[node] ||
                        (travels[parent] && glms_vec3_norm(bone(&ours[parent])) <=
                                                SAME_LENGTH * glms_vec3_norm(bone(&ours[node])));
        if (in_skeleton[node] && matches[node] >= 0)
            both.top = MIN(both.top, node);
    }
    float stated = rig->metres_per_unit > 0 && file->metres_per_unit > 0
                       ? file->metres_per_unit * their(&both, both.top)->size /
                             (rig->metres_per_unit * ours[both.top].size)
                       : 1;
    float unit = find_unit(&both, stated);
    both.same_build = have_same_build(&both, unit);
    both.same_axes = have_same_axes(&both);
    return convert_all(&both, unit);
}

void conversion_apply(const struct conversion *conversion, struct channel *channel)
{
    size_t width = channel_width(channel);
    for (size_t i = 0; i < channel_value_count(channel) / width; i++) {
        float *value = channel->values + i * width;
        bool is_tangent = channel->interpolation == INTERPOLATION_CUBIC && i % 3 != 1;
        if (channel->path == CHANNEL_ROTATION) {
            versors turn = glms_quat_mul(glms_quat_mul(conversion->before, quaternion_of(value)),
                                         conversion->after);
            memcpy(value, turn.raw, sizeof turn.raw);
        } else if (channel->path == CHANNEL_TRANSLATION) {
            vec3s moved = glms_quat_rotatev(conversion->before, vector_of(value));
            for (int k = 0; k < 3; k++)
                value[k] =
                    conversion->unit * moved.raw[k] + !is_tangent * conversion->offset.raw[k];
        } else {
            glm_vec3_scale(value, conversion->growth, value);
        }
    }
}
