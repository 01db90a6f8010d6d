/* The scene's nodes and clips. */
#include "datasets/formats/fbx/fbx_steps.h"
#include "datasets/formats/scene/bake.h"

/* A baked key is charged as so many numbers, for each property that its samples read. */
enum { KEY_COST = 4 };

static float *part_at_rest(struct node *node, enum channel_path path)
{
    return path == CHANNEL_TRANSLATION ? node->translation
           : path == CHANNEL_ROTATION  ? node->rotation
                                       : node->scale;
}

static bool add_node(struct fbx_import *import, const struct fbx_node *from, bool helper,
                     struct error *error)
{
    int32_t parent = from->parent ? (int32_t)from->parent->number : -1;
    struct node node =
        node_identity(!helper && fbx_has_helper(from) ? (int32_t)from->number - 1 : parent);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    for (enum channel_path path = helper ? CHANNEL_SCALE : 0; path <= CHANNEL_SCALE; path++) {
        struct fbx_part_of part = {from, path, helper};
        if (!fbx_spend(&import->file.tree, fbx_node_tracks(part, none), error))
            return false;
        double value[4];
        fbx_node_sample(&part, 0, value);
        for (int k = 0; k < (path == CHANNEL_ROTATION ? 4 : 3); k++)
            part_at_rest(&node, path)[k] = (float)value[k];
    }
    g_autofree char *name = scene_name(from->model->name, "node", from->number);
    return scene_add_node(&import->scene, node,
                          g_strconcat(name, helper ? " (scale compensation)" : "", NULL), error);
}

bool fbx_add_nodes(struct fbx_import *import, struct error *error)
{
    for (size_t i = 0; i < import->nodes.count; i++) {
        const struct fbx_node *node = &import->nodes.list[i];
        if ((fbx_has_helper(node) && !add_node(import, node, true, error)) ||
            !add_node(import, node, false, error))
            return false;
    }
    size_t count = import->scene.animation->node_count;
    import->globals = g_new(struct affine, count);
    import->moves = g_new0(bool, count);
    import->jointed = g_new0(bool, count);
    return animation_sample_nodes(import->scene.animation, NULL, 0, import->globals, error);
}

static bool leaves_rest(struct animation *animation, const struct channel *channel)
{
    const float *rest = part_at_rest(&animation->nodes[channel->node], channel->path);
    size_t width = channel_width(channel), cubic = channel->interpolation == INTERPOLATION_CUBIC;
    double size = 0, apart = 0, opposite = 0;
    for (size_t k = 0; k < width; k++) {
        size += fabsf(rest[k]);
        apart += fabsf(channel->values[k] - rest[k]);
        opposite += fabsf(channel->values[k] + rest[k]);
    }
    return cubic || channel->key_count > 1 ||
           (channel->path == CHANNEL_ROTATION ? fmin(apart, opposite) : apart) > 1e-6 * (size + 1);
}

/* `source` comes with its function, which reads `cost` properties, among them `tracks`. */
static bool add_channel(struct fbx_import *import, const struct fbx_take *take,
                        const GPtrArray *tracks, size_t cost, struct bake_source source,
                        struct channel channel, struct error *error)
{
    struct fbx_tree *tree = &import->file.tree;
    struct fbx_corners corners = fbx_corners_start(take);
    g_autoptr(GArray) times = corners.times;
    for (guint i = 0; i < tracks->len; i++)
        if (!fbx_corners_add(&corners, tree, tracks->pdata[i], error))
            return false;
    source.corners = (const double *)times->data;
    source.corner_count = corners.varies ? times->len : 1;
    source.jumps = corners.jumps;
    source.units_per_second = import->file.ticks_per_second;
    source.most_keys = tree->numbers_left / (KEY_COST * cost);
    bool baked = bake_channel(&source, &channel);
    if (!fbx_spend(tree,
                   baked ? MAX(channel.key_count, source.corner_count) * KEY_COST * cost : SIZE_MAX,
                   error)) {
        g_free(channel.times);
        g_free(channel.values);
        return false;
    }
    if (channel.path != CHANNEL_WEIGHT)
        import->moves[channel.node] |= leaves_rest(import->scene.animation, &channel);
    return scene_add_channel(&import->scene, channel, error);
}

static bool add_node_channels(struct fbx_import *import, const struct fbx_take *take,
                              const struct fbx_node *node, struct error *error)
{
    const struct fbx_part_of parts[] = {{node, CHANNEL_TRANSLATION, false},
                                        {node, CHANNEL_ROTATION, false},
                                        {node, CHANNEL_SCALE, false},
                                        {node, CHANNEL_SCALE, true}};
    for (int i = 0; i < 3 + fbx_has_helper(node); i++) {
        struct fbx_part_of part = parts[i];
        g_autoptr(GPtrArray) tracks = g_ptr_array_new();
        size_t cost = fbx_node_tracks(part, tracks);
        if (!fbx_spend(&import->file.tree, cost, error) ||
            (tracks->len &&
             !add_channel(import, take, tracks, cost,
                          (struct bake_source){.sample = fbx_node_sample, .context = &part},
                          (struct channel){.node = node->number - part.helper, .path = part.path},
                          error)))
            return fbx_blame_object(node->model, error);
    }
    return true;
}

struct keyed_morph {
    const GArray *track;
    double percent;
};

static void sample_morph(void *context, double time, double value[4])
{
    const struct keyed_morph *morph = context;
    double percent[3] = {morph->percent};
    fbx_track_apply(morph->track, FBX_PLAIN_NUMBERS, time, percent);
    value[0] = percent[0] / 100;
}

static bool add_morph_channels(struct fbx_import *import, const struct fbx_take *take,
                               struct error *error)
{
    for (guint i = 0; i < import->morphs->len; i++) {
        const struct fbx_morph *morph = &g_array_index(import->morphs, struct fbx_morph, i);
        struct keyed_morph keyed = {fbx_take_track(take, morph->owner, morph->property),
                                    morph->percent};
        if (!keyed.track)
            continue;
        g_autoptr(GPtrArray) tracks = g_ptr_array_new();
        g_ptr_array_add(tracks, (void *)keyed.track);
        if (!add_channel(import, take, tracks, keyed.track->len,
                         (struct bake_source){.sample = sample_morph, .context = &keyed},
                         (struct channel){.node = i, .path = CHANNEL_WEIGHT}, error))
            return fbx_blame(&import->file.tree, morph->owner, error);
    }
    return fbx_spend(&import->file.tree, import->morphs->len, error);
}

static bool add_clip(struct fbx_import *import, const struct fbx_take *take, struct error *error)
{
    struct animation *animation = import->scene.animation;
    if (!fbx_nodes_choose(&import->nodes, &import->file.tree, take, error))
        return false;
    scene_add_clip(&import->scene, take->name, 3 * animation->node_count);
    struct clip *clip = &animation->clips[animation->clip_count - 1];
    clip->duration = (float)((take->stop - take->start) / import->file.ticks_per_second);
    for (size_t i = 0; i < import->nodes.count; i++)
        if (!add_node_channels(import, take, &import->nodes.list[i], error))
            return false;
    clip->channels = g_renew(struct channel, clip->channels, clip->channel_count);
    if (!add_morph_channels(import, take, error))
        return false;
    /* Exporters leave an empty "Take 001" before the clip that is meant. */
    if (!clip->channel_count && !clip->morph_channel_count) {
        g_free(clip->name);
        animation->clip_count--;
    }
    return true;
}

bool fbx_add_clips(struct fbx_import *import, struct error *error)
{
    for (guint i = 0; i < import->takes.list->len; i++) {
        const struct fbx_take *take = &g_array_index(import->takes.list, struct fbx_take, i);
        if (!add_clip(import, take, error)) {
            g_autofree char *name = scene_name(take->name, NULL, 0);
            return error_prefix(error, "take '%s'", name);
        }
    }
    const struct animation *animation = import->scene.animation;
    for (size_t i = 0; i < animation->node_count; i++)
        import->moves[i] |=
            animation->nodes[i].parent >= 0 && import->moves[animation->nodes[i].parent];
    return true;
}
