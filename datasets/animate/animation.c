/* Sampling follows glTF 2.0, appendix C. It uses only + - * / and sqrt, which IEEE 754 rounds the
 * same way everywhere; sin and acos differ between C libraries in the last bit. */
#include "datasets/animate/animation.h"

#include "datasets/animate/dual_quaternion.h"
#include "support/array.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A node's translation, rotation and scale, indexed by channel_path. */
struct local {
    double parts[3][4];
};

struct node node_identity(int32_t parent)
{
    return (struct node){.parent = parent,
                         .matrix = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                         .rotation = {0, 0, 0, 1},
                         .scale = {1, 1, 1}};
}

size_t channel_width(const struct channel *channel)
{
    return channel->path == CHANNEL_ROTATION ? 4 : channel->path == CHANNEL_WEIGHT ? 1 : 3;
}

size_t channel_value_count(const struct channel *channel)
{
    size_t values_per_key = channel->interpolation == INTERPOLATION_CUBIC ? 3 : 1;
    return channel->key_count * values_per_key * channel_width(channel);
}

static void widen(const float *from, size_t count, double *to)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

static double dot(const double a[4], const double b[4])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* A zero quaternion becomes no rotation. */
static void normalise(double q[4])
{
    double length = sqrt(dot(q, q));
    for (int i = 0; i < 4; i++)
        q[i] = length > 0 ? q[i] / length : i == 3;
}

/* Prepares a spherical interpolation from a to b: halves the shorter arc around `t` until a
 * straight line is within 1e-8 of it, at most 8 times. Returns where t lies in what is left. */
static double narrow_arc(double a[4], double b[4], double t)
{
    normalise(a);
    normalise(b);
    if (dot(a, b) < 0)
        for (int i = 0; i < 4; i++)
            b[i] = -b[i];
    while (dot(a, b) < 1 - 2e-5) {
        double middle[4] = {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
        normalise(middle);
        memcpy(t < 0.5 ? b : a, middle, sizeof middle);
        t = t < 0.5 ? 2 * t : 2 * t - 1;
    }
    return t;
}

/* The last key at or before `time`, else the first. Keys are floats: a time of 0.1 must reach the
 * key written as 0.1, which is a little later. */
static size_t find_key(const struct channel *channel, float time)
{
    size_t low = 0;
    size_t high = channel->key_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (channel->times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void sample_channel(const struct channel *channel, double time, double out[4])
{
    size_t width = channel_width(channel);
    size_t key = find_key(channel, (float)time);
    bool cubic = channel->interpolation == INTERPOLATION_CUBIC;
    const float *value = channel->values + (cubic ? 3 * key + 1 : key) * width;
    widen(value, width, out);
    if (channel->interpolation == INTERPOLATION_STEP || key + 1 == channel->key_count ||
        time <= channel->times[key])
        return;

    double span = (double)channel->times[key + 1] - channel->times[key];
    double t = (time - channel->times[key]) / span;
    if (cubic) {
        double u = 1 - t;
        for (size_t i = 0; i < width; i++) {
            double leaving = span * value[width + i];
            double arriving = span * value[2 * width + i];
            out[i] = u * u * ((1 + 2 * t) * value[i] + t * leaving) +
                     t * t * ((1 + 2 * u) * value[3 * width + i] - u * arriving);
        }
        return;
    }
    double next[4] = {0};
    widen(value + width, width, next);
    if (channel->path == CHANNEL_ROTATION)
        t = narrow_arc(out, next, t);
    for (size_t i = 0; i < width; i++)
        out[i] += t * (next[i] - out[i]);
}

static struct affine local_transform(const struct node *node, struct local *local)
{
    const double *t = local->parts[CHANNEL_TRANSLATION];
    const double *s = local->parts[CHANNEL_SCALE];
    double *q = local->parts[CHANNEL_ROTATION];
    normalise(q);
    double x = q[0], y = q[1], z = q[2], w = q[3];
    double rotation[3][3] = {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                             {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                             {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    struct affine composed = {.columns[3] = {t[0], t[1], t[2]}};
    for (int column = 0; column < 3; column++)
        vector_add_scaled(composed.columns[column], s[column], rotation[column]);
    struct affine matrix = affine_load(node->matrix);
    return affine_multiply(&matrix, &composed);
}

static struct local local_at_rest(const struct node *node)
{
    struct local local = {0};
    widen(node->translation, 3, local.parts[CHANNEL_TRANSLATION]);
    widen(node->rotation, 4, local.parts[CHANNEL_ROTATION]);
    widen(node->scale, 3, local.parts[CHANNEL_SCALE]);
    return local;
}

bool node_has_matrix(const struct node *node)
{
    for (int i = 0; i < 16; i++)
        if (node->matrix[i] != (i % 5 == 0))
            return true;
    return false;
}

struct node node_in_parts(const struct node *node)
{
    if (!node_has_matrix(node))
        return *node;
    struct local rest = local_at_rest(node);
    struct affine local = local_transform(node, &rest);
    double scale[3];
    struct affine rigid = affine_without_scale(&local, scale);
    struct dual_quaternion turn = dual_quaternion_from_rigid(&rigid);
    struct node parts = node_identity(node->parent);
    vector_store(local.columns[3], parts.translation);
    vector_store(scale, parts.scale);
    for (int k = 0; k < 4; k++)
        parts.rotation[k] = (float)turn.real[k];
    return parts;
}

bool animation_sample_nodes(const struct animation *animation, const struct clip *clip, double time,
                            struct affine *globals, struct error *error)
{
    struct local *locals = calloc(animation->node_count + 1, sizeof *locals);
    if (!locals)
        return FAIL(error, "out of memory for %zu nodes", animation->node_count);
    for (size_t i = 0; i < animation->node_count; i++)
        locals[i] = local_at_rest(&animation->nodes[i]);
    for (size_t i = 0; clip && i < clip->channel_count; i++) {
        const struct channel *channel = &clip->channels[i];
        if (channel->key_count)
            sample_channel(channel, fmin(fmax(time, 0), clip->duration),
                           locals[channel->node].parts[channel->path]);
    }
    for (size_t i = 0; i < animation->node_count; i++) {
        const struct node *node = &animation->nodes[i];
        struct affine local = local_transform(node, &locals[i]);
        globals[i] = node->parent < 0 ? local : affine_multiply(&globals[node->parent], &local);
    }
    free(locals);
    return true;
}

bool animation_sample(const struct animation *animation, const struct clip *clip, double time,
                      float *pose, struct error *error)
{
    struct affine *globals = calloc(animation->node_count + 1, sizeof *globals);
    if (!globals)
        return FAIL(error, "out of memory for %zu nodes", animation->node_count);
    bool sampled = animation_sample_nodes(animation, clip, time, globals, error);
    for (size_t joint = 0; sampled && joint < animation->joint_count; joint++)
        affine_store(&globals[animation->joint_nodes[joint]], pose + 16 * joint);
    free(globals);
    return sampled;
}

void clip_sample_morphs(const struct clip *clip, double time, float *weights)
{
    for (size_t i = 0; i < clip->morph_channel_count; i++) {
        double weight[4] = {0};
        sample_channel(&clip->morph_channels[i], fmin(fmax(time, 0), clip->duration), weight);
        weights[clip->morph_channels[i].node] = (float)weight[0];
    }
}

static void list_clips(const struct animation *animation, struct error *error)
{
    static const char rest[] = " ... (`skinlab info` lists them all)";
    for (size_t i = 0; i < animation->clip_count; i++) {
        char entry[128];
        snprintf(entry, sizeof entry, "%s %zu '%.80s'", i ? "," : "", i, animation->clips[i].name);
        /* Half the message is left for callers, who put the file's name in front. */
        size_t used = strlen(error->message);
        bool fits = used + strlen(entry) < sizeof error->message / 2;
        snprintf(error->message + used, sizeof error->message - used, "%s", fits ? entry : rest);
        if (!fits)
            return;
    }
}

const struct clip *animation_find_clip(const struct animation *animation, const char *choice,
                                       struct error *error)
{
    if (!animation || !animation->clip_count) {
        error_set(error, "no clip '%.200s': the rig has no clips", choice);
        return NULL;
    }
    for (size_t i = 0; i < animation->clip_count; i++)
        if (strcmp(animation->clips[i].name, choice) == 0)
            return &animation->clips[i];
    if (*choice && !choice[strspn(choice, "0123456789")]) {
        unsigned long long index = strtoull(choice, NULL, 10);
        if (index < animation->clip_count)
            return &animation->clips[index];
    }
    error_set(error, "no clip '%.200s'; give the index or name of one of:", choice);
    list_clips(animation, error);
    return NULL;
}

bool animation_add_still_joint(struct animation *animation, struct error *error)
{
    bool allocated = true;
    animation->nodes =
        array_resize(animation->nodes, animation->node_count + 1, sizeof(struct node), &allocated);
    animation->joint_nodes = array_resize(animation->joint_nodes, animation->joint_count + 1,
                                          sizeof(uint32_t), &allocated);
    if (allocated && animation->node_names) {
        animation->node_names = array_resize(animation->node_names, animation->node_count + 1,
                                             sizeof(char *), &allocated);
        if (allocated)
            animation->node_names[animation->node_count] = array_copy("", 1, 1, &allocated);
    }
    if (!allocated)
        return FAIL(error, "out of memory for %zu nodes", animation->node_count + 1);
    animation->joint_nodes[animation->joint_count++] = (uint32_t)animation->node_count;
    animation->nodes[animation->node_count++] = node_identity(-1);
    return true;
}

static struct channel *copy_channels(const struct channel *channels, size_t count, bool *copied)
{
    struct channel *copy = array_copy(channels, count, sizeof *channels, copied);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i].times = array_copy(copy[i].times, copy[i].key_count, sizeof(float), copied);
        copy[i].values =
            array_copy(copy[i].values, channel_value_count(&copy[i]), sizeof(float), copied);
    }
    return copy;
}

static bool copy_clip(const struct clip *clip, struct clip *copy)
{
    *copy = *clip;
    copy->name = string_copy(clip->name);
    bool copied = copy->name;
    copy->channels = copy_channels(clip->channels, clip->channel_count, &copied);
    copy->morph_channels = copy_channels(clip->morph_channels, clip->morph_channel_count, &copied);
    return copied;
}

struct animation *animation_copy(const struct animation *animation, struct error *error)
{
    bool copied = true;
    struct animation *copy = array_copy(animation, 1, sizeof *animation, &copied);
    if (copy) {
        copy->nodes = array_copy(copy->nodes, copy->node_count, sizeof *copy->nodes, &copied);
        copy->node_names = strings_copy(copy->node_names, copy->node_count, &copied);
        copy->joint_nodes =
            array_copy(copy->joint_nodes, copy->joint_count, sizeof(uint32_t), &copied);
        copy->clips = array_allocate(copy->clip_count, sizeof *copy->clips, &copied);
        for (size_t i = 0; copied && i < copy->clip_count; i++)
            copied = copy_clip(&animation->clips[i], &copy->clips[i]);
    }
    if (copied)
        return copy;
    animation_free(copy);
    error_set(error, "out of memory for a copy of the clips");
    return NULL;
}

static void free_channels(struct channel *channels, size_t count)
{
    for (size_t i = 0; channels && i < count; i++) {
        free(channels[i].times);
        free(channels[i].values);
    }
    free(channels);
}

void animation_free(struct animation *animation)
{
    if (!animation)
        return;
    for (size_t i = 0; animation->clips && i < animation->clip_count; i++) {
        struct clip *clip = &animation->clips[i];
        free_channels(clip->channels, clip->channel_count);
        free_channels(clip->morph_channels, clip->morph_channel_count);
        free(clip->name);
    }
    strings_free(animation->node_names, animation->node_count);
    free(animation->clips);
    free(animation->joint_nodes);
    free(animation->nodes);
    free(animation);
}
