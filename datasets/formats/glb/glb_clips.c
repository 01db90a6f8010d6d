/* A clip that the document holds keeps its JSON, and gets new values where they differ. Others are
 * added, and all end up in the rig's order. */
#include "datasets/formats/glb/glb_keys.h"

#include <string.h>

static bool same_keys(const struct channel *a, const struct channel *b, size_t count, bool values)
{
    for (; count--; a++, b++)
        if (a->node != b->node || a->path != b->path || a->interpolation != b->interpolation ||
            a->key_count != b->key_count || !same_floats(a->times, b->times, a->key_count) ||
            (values && !same_floats(a->values, b->values, channel_value_count(a))))
            return false;
    return true;
}

/* But for the values of the nodes' keys. */
static bool same_clip(const struct clip *a, const struct clip *b)
{
    return strcmp(a->name, b->name) == 0 && a->channel_count == b->channel_count &&
           a->morph_channel_count == b->morph_channel_count &&
           same_keys(a->channels, b->channels, a->channel_count, false) &&
           same_keys(a->morph_channels, b->morph_channels, a->morph_channel_count, true);
}

static cJSON *mend_clip(struct glb_export *export, size_t index, const struct channel *after)
{
    const struct gltf_animation *clip = &export->held->file.document.animations.items[index];
    const struct channel *before = export->source->rig.animation->clips[index].channels;
    size_t sampler_count = clip->samplers.count;
    g_autofree guint *users = g_new0(guint, sampler_count);
    for (size_t i = 0; i < clip->channels.count; i++)
        if (clip->channels.items[i].sampler < sampler_count)
            users[clip->channels.items[i].sampler]++;
    for (size_t i = 0, next = 0; i < clip->channels.count; i++) {
        struct gltf_channel source = clip->channels.items[i];
        enum channel_path path;
        if (!gltf_channel_path(source, &path))
            continue;
        const struct channel *channel = &after[next];
        size_t count = channel_value_count(channel), width = channel_width(channel);
        if (same_floats(channel->values, before[next++].values, count))
            continue;
        cJSON *sampler = clip->samplers.items[source.sampler].json;
        if (users[source.sampler]-- > 1) {
            sampler = append_item(clip->json, "samplers", cJSON_Duplicate(sampler, true));
            set_number(source.json, "sampler", (double)sampler_count++);
        }
        set_number(sampler, "output",
                   glb_add_accessor(&export->writer, channel->values, count / width, width,
                                    COMPONENT_FLOAT, GLB_DATA));
    }
    return cJSON_DetachItemViaPointer(member(export->writer.json, "animations"), clip->json);
}

struct animation_json {
    struct glb_writer *writer;
    cJSON *json;
    int channel_count;
};

/* Takes the keys. */
static void add_channel(struct animation_json *animation, int node, enum channel_path path,
                        struct glb_keys keys)
{
    size_t width = path == CHANNEL_WEIGHT ? 1 : keys.width;
    cJSON *sampler = append_item(animation->json, "samplers", cJSON_CreateObject());
    set_number(sampler, "input",
               glb_add_times(animation->writer, (void *)keys.times->data, keys.times->len));
    set_number(sampler, "output",
               glb_add_accessor(animation->writer, keys.values->data, keys.values->len / width,
                                width, COMPONENT_FLOAT, GLB_DATA));
    cJSON_AddStringToObject(sampler, "interpolation", gltf_interpolation_names[keys.interpolation]);
    cJSON *channel = append_item(animation->json, "channels", cJSON_CreateObject());
    set_number(channel, "sampler", animation->channel_count++);
    cJSON *target = cJSON_AddObjectToObject(channel, "target");
    set_number(target, "node", node);
    cJSON_AddStringToObject(target, "path",
                            path == CHANNEL_WEIGHT ? "weights" : gltf_path_names[path]);
    glb_keys_clear(&keys);
}

static void add_morph_channels(const struct glb_export *export, const struct clip *clip,
                               struct animation_json *animation)
{
    const struct morphs *morphs = &export->rig.morphs;
    g_autofree const struct channel **channels = g_new0(const struct channel *, morphs->count);
    for (size_t i = 0; i < clip->morph_channel_count; i++)
        channels[clip->morph_channels[i].node] = &clip->morph_channels[i];
    for (guint i = 0; i < export->morphed_nodes->len; i++) {
        struct glb_morphed_node node =
            g_array_index(export->morphed_nodes, struct glb_morphed_node, i);
        bool keyed = false;
        for (guint j = 0; j < node.weights->len; j++)
            keyed |= channels[g_array_index(node.weights, struct glb_weight, j).morph] != NULL;
        if (keyed)
            add_channel(
                animation, node.node, CHANNEL_WEIGHT,
                glb_weight_keys(animation->writer, morphs, node.weights, channels, clip->duration));
    }
}

/* glTF's clips last until their last key, and have at least one. */
static cJSON *add_clip(struct glb_export *export, const struct clip *clip)
{
    const struct animation *rig = export->rig.animation;
    struct animation_json animation = {&export->writer, cJSON_CreateObject(), 0};
    set_name(animation.json, clip->name);
    add_morph_channels(export, clip, &animation);
    /* Of two channels for one thing, the later wins. */
    g_autofree const struct channel **winners = g_new0(const struct channel *, 3 * rig->node_count);
    for (size_t i = 0; i < clip->channel_count; i++)
        if (clip->channels[i].key_count)
            winners[3 * clip->channels[i].node + clip->channels[i].path] = &clip->channels[i];
    for (size_t i = 0; i < 3 * rig->node_count; i++) {
        const struct channel *channel = winners[i];
        if (!channel)
            continue;
        if (channel->times[0] < 0 || channel->times[channel->key_count - 1] > clip->duration)
            glb_lose(export,
                     "a glTF clip runs from 0 s to its last key, so clips with keys outside "
                     "their length change");
        add_channel(&animation, export->nodes[channel->node], channel->path,
                    glb_node_keys(channel, animation.channel_count ? 0 : clip->duration));
    }
    if (!animation.channel_count) {
        int node;
        if (export->held)
            glb_add(&export->writer, "nodes", &node);
        else
            glb_add_node(export, NULL, "still", &node);
        add_channel(
            &animation, node, CHANNEL_TRANSLATION,
            glb_node_keys(
                &(struct channel){.key_count = 1, .times = (float[1]){0}, .values = (float[3]){0}},
                clip->duration));
    }
    return animation.json;
}

void glb_set_clips(struct glb_export *export)
{
    const struct animation *rig = export->rig.animation, *source = export->source->rig.animation;
    size_t held = export->held ? source->clip_count : 0;
    g_autofree bool *taken = g_new0(bool, held);
    cJSON *list = rig->clip_count ? cJSON_CreateArray() : NULL;
    for (const struct clip *clip = rig->clips; clip < rig->clips + rig->clip_count; clip++) {
        size_t index = 0;
        while (index < held && (taken[index] || !same_clip(clip, &source->clips[index])))
            index++;
        if (index < held)
            taken[index] = true;
        cJSON_AddItemToArray(list, index < held ? mend_clip(export, index, clip->channels)
                                                : add_clip(export, clip));
    }
    set_member(export->writer.json, "animations", list);
}
