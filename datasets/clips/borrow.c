#include "datasets/clips/borrow.h"

#include "datasets/clips/conversion.h"
#include "datasets/clips/match.h"
#include "support/text.h"

#include <string.h>

enum { MOST_NAMED = 300 };

/* A rig folder without rig.json rests in its bind pose. Its joints may come before their parents,
 * which nodes may not. */
static struct animation *animation_of_joints(const struct rig *rig)
{
    size_t count = rig->joint_count;
    struct animation *animation = g_new0(struct animation, 1);
    animation->nodes = g_new(struct node, count);
    animation->joint_count = count;
    uint32_t *nodes = animation->joint_nodes = g_new(uint32_t, count);
    memset(nodes, -1, count * sizeof *nodes);
    g_autofree int32_t *waiting = g_new(int32_t, count);
    for (size_t first = 0; first < count; first++) {
        size_t depth = 0;
        for (int32_t j = (int32_t)first; j >= 0 && nodes[j] == UINT32_MAX; j = rig->parents[j])
            waiting[depth++] = j;
        while (depth--) {
            int32_t joint = waiting[depth], parent = rig->parents[joint];
            struct affine inverse_bind = affine_load(rig->inverse_binds + 16 * joint);
            struct affine local = affine_inverse(&inverse_bind);
            if (parent >= 0) {
                struct affine into_parent = affine_load(rig->inverse_binds + 16 * parent);
                local = affine_multiply(&into_parent, &local);
            }
            nodes[joint] = (uint32_t)animation->node_count++;
            struct node *node = &animation->nodes[nodes[joint]];
            *node = node_identity(parent < 0 ? -1 : (int32_t)nodes[parent]);
            affine_store(&local, node->matrix);
        }
    }
    return animation;
}

/* Generated rigs and older folders name only their joints. */
static bool name_nodes(struct rig *rig)
{
    if (!rig->animation && rig->joint_names && rig->parents)
        rig->animation = animation_of_joints(rig);
    struct animation *animation = rig->animation;
    if (!animation || animation->node_names || !rig->joint_names)
        return animation && animation->node_names;
    char **names = animation->node_names = g_new0(char *, animation->node_count);
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        if (!names[animation->joint_nodes[joint]])
            names[animation->joint_nodes[joint]] = g_strdup(rig->joint_names[joint]);
    for (size_t node = 0; node < animation->node_count; node++)
        names[node] = names[node] ? names[node] : g_strdup("");
    return true;
}

/* Names, each once, in the order in which they came. */
struct names {
    GHashTable *seen;
    GString *text;
};

static void names_add(struct names *names, const char *name)
{
    if (!names->seen)
        *names = (struct names){g_hash_table_new(g_str_hash, g_str_equal), g_string_new(NULL)};
    if (!g_hash_table_add(names->seen, (void *)name))
        return;
    guint count = g_hash_table_size(names->seen);
    if (count <= MOST_NAMED + 1)
        g_string_append_printf(names->text, "%s%s", count > 1 ? ", " : "",
                               count > MOST_NAMED ? "and more" : text_clipped(name, 80));
}

/* Interned; NULL for none. Frees the names. */
static const char *names_end(struct names *names)
{
    if (!names->seen)
        return NULL;
    g_hash_table_unref(names->seen);
    g_autofree char *text = g_string_free(names->text, false);
    return g_intern_string(text);
}

struct borrowing {
    struct rig *rig;
    const struct rig *file;
    const int32_t *matches;
    const struct conversion *conversions;
    int32_t *our_nodes;    /* of each of the file's, or -1 */
    int32_t *their_morphs; /* of each of the rig's, or -1 */
    struct names left_out;
    size_t kept;
};

static struct channel copy_channel(const struct channel *from, uint32_t node)
{
    struct channel channel = *from;
    channel.node = node;
    channel.times = g_memdup2(from->times, from->key_count * sizeof(float));
    channel.values = g_memdup2(from->values, channel_value_count(from) * sizeof(float));
    return channel;
}

static void add_channel(struct borrowing *borrowing, struct clip *clip, const struct channel *from,
                        size_t node)
{
    struct channel *channel = &clip->channels[clip->channel_count++];
    *channel = copy_channel(from, (uint32_t)node);
    conversion_apply(&borrowing->conversions[node], channel);
    /* Keys replace a part of a node's transform, so it cannot keep its matrix. */
    struct node *rest = &borrowing->rig->animation->nodes[node];
    *rest = node_in_parts(rest);
}

static void convert_channels(struct borrowing *borrowing, const struct clip *from,
                             struct clip *clip)
{
    const struct animation *ours = borrowing->rig->animation, *theirs = borrowing->file->animation;
    g_autofree bool *turned = g_new0(bool, ours->node_count);
    clip->channels = g_new(struct channel, from->channel_count + ours->node_count);
    for (size_t i = 0; i < from->channel_count; i++) {
        const struct channel *channel = &from->channels[i];
        int32_t node = borrowing->our_nodes[channel->node];
        if (node < 0) {
            names_add(&borrowing->left_out, theirs->node_names[channel->node]);
            continue;
        }
        add_channel(borrowing, clip, channel, (size_t)node);
        turned[node] |= channel->path == CHANNEL_ROTATION;
        borrowing->kept++;
    }
    for (size_t node = 0; node < ours->node_count; node++) {
        if (turned[node] || !borrowing->conversions[node].needs_rotation)
            continue;
        struct node rest = node_in_parts(&theirs->nodes[borrowing->matches[node]]);
        struct channel still = {0, CHANNEL_ROTATION, INTERPOLATION_STEP,
                                1, &(float){0},      rest.rotation};
        add_channel(borrowing, clip, &still, node);
    }
    clip->channels = g_renew(struct channel, clip->channels, clip->channel_count);
}

static void convert_morph_channels(struct borrowing *borrowing, const struct clip *from,
                                   struct clip *clip)
{
    const struct morphs *ours = &borrowing->rig->morphs, *theirs = &borrowing->file->morphs;
    if (!from->morph_channel_count)
        return;
    g_autofree const struct channel **keys = g_new0(const struct channel *, theirs->count);
    g_autofree bool *used = g_new0(bool, theirs->count);
    for (size_t i = 0; i < from->morph_channel_count; i++)
        keys[from->morph_channels[i].node] = &from->morph_channels[i];
    clip->morph_channels = g_new(struct channel, ours->count);
    for (uint32_t morph = 0; morph < ours->count; morph++) {
        int32_t match = borrowing->their_morphs[morph];
        if (match < 0 || !keys[match])
            continue;
        clip->morph_channels[clip->morph_channel_count++] = copy_channel(keys[match], morph);
        used[match] = true;
    }
    clip->morph_channels = g_renew(struct channel, clip->morph_channels, clip->morph_channel_count);
    for (size_t morph = 0; morph < theirs->count; morph++)
        if (keys[morph] && !used[morph])
            names_add(&borrowing->left_out, theirs->list[morph].name);
    borrowing->kept += clip->morph_channel_count;
}

/* Every clip from Mixamo has one name. One that an earlier file took gets its file's in front. */
static void insert_clips(struct borrowing *borrowing, const char *path, size_t *place)
{
    struct animation *ours = borrowing->rig->animation;
    const struct animation *theirs = borrowing->file->animation;
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < *place; i++)
        g_hash_table_add(earlier, ours->clips[i].name);
    g_autofree char *base = g_path_get_basename(path);
    ours->clips = g_renew(struct clip, ours->clips, ours->clip_count + theirs->clip_count);
    memmove(ours->clips + *place + theirs->clip_count, ours->clips + *place,
            (ours->clip_count - *place) * sizeof *ours->clips);
    ours->clip_count += theirs->clip_count;
    for (size_t i = 0; i < theirs->clip_count; i++) {
        const struct clip *from = &theirs->clips[i];
        struct clip *clip = &ours->clips[(*place)++];
        *clip = (struct clip){.name = g_hash_table_contains(earlier, from->name)
                                          ? g_strjoin(":", text_visible(base), from->name, NULL)
                                          : g_strdup(from->name),
                              .duration = from->duration};
        convert_channels(borrowing, from, clip);
        convert_morph_channels(borrowing, from, clip);
    }
}

static bool fail_no_match(const struct rig *rig, const struct animation *file, const char *path,
                          struct error *error)
{
    g_autoptr(GPtrArray) ours = g_ptr_array_new();
    g_autoptr(GPtrArray) theirs = g_ptr_array_new();
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        text_add(ours, "%s", text_clipped(rig->joint_names[joint], 40));
    g_autofree bool *named = g_new0(bool, file->node_count);
    for (size_t i = 0; i < file->clips->channel_count; i++) {
        uint32_t node = file->clips->channels[i].node;
        if (!named[node])
            text_add(theirs, "%s", text_clipped(file->node_names[node], 40));
        named[node] = true;
    }
    return FAIL(error, "%s: no joint matches by name. Its clips move %s; the rig has %s", path,
                theirs->len ? text_list(theirs) : "no node", text_list(ours));
}

/* Only a rig.json that was written by hand does this. */
static bool keys_a_matrix(const struct animation *animation)
{
    for (size_t c = 0; c < animation->clip_count; c++)
        for (size_t i = 0; i < animation->clips[c].channel_count; i++)
            if (node_has_matrix(&animation->nodes[animation->clips[c].channels[i].node]))
                return true;
    return false;
}

bool rig_borrow_clips(struct rig *rig, struct rig *file, const char *path, size_t *place,
                      warning_sink *warn, struct error *error)
{
    if (!file->animation || !file->animation->clip_count)
        return FAIL(error, "%s: the file holds no clip", path);
    if (!rig->joint_names || !name_nodes(rig) || !name_nodes(file))
        return FAIL(error, "%s: clips are matched by joint name, and %s has no named skeleton",
                    path,
                    file->animation->node_names || file->joint_names ? "the rig" : "this folder");
    const struct animation *ours = rig->animation, *theirs = file->animation;
    if (keys_a_matrix(ours) || keys_a_matrix(theirs))
        return FAIL(error, "%s: clips cannot be shared while a node has both a matrix and keys",
                    path);
    g_autofree int32_t *matches = match_nodes(ours, theirs);
    struct names unmatched = {0};
    bool any = false;
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        if (matches[ours->joint_nodes[joint]] < 0)
            names_add(&unmatched, rig->joint_names[joint]);
        else
            any = true;
    }
    const char *resting = names_end(&unmatched);
    if (!any)
        return fail_no_match(rig, theirs, path, error);

    g_autofree struct conversion *conversions = conversions_create(ours, theirs, matches);
    g_autofree int32_t *our_nodes = g_new(int32_t, theirs->node_count);
    memset(our_nodes, -1, theirs->node_count * sizeof *our_nodes);
    for (size_t node = 0; node < ours->node_count; node++)
        if (matches[node] >= 0)
            our_nodes[matches[node]] = (int32_t)node;
    g_autofree int32_t *their_morphs = match_morphs(&rig->morphs, &file->morphs);
    struct borrowing borrowing = {rig, file, matches, conversions, our_nodes, their_morphs, {0}, 0};
    insert_clips(&borrowing, path, place);
    const char *left_out = names_end(&borrowing.left_out);
    if (!borrowing.kept)
        return fail_no_match(rig, theirs, path, error);
    if (left_out)
        warn("%s: the rig has no match for these, so their keys are left out: %s", path, left_out);
    if (resting)
        warn("%s: it has no match for these joints, which keep their rest pose: %s", path, resting);
    return true;
}
