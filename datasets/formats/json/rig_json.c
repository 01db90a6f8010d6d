#include "datasets/formats/json/rig_json.h"

#include "datasets/formats/json/morphs_json.h"
#include "support/array.h"
#include "support/json_stream.h"
#include "support/json_values.h"

#include <stdlib.h>
#include <string.h>

/* A rig that needs nothing of format 2 is written as format 1, which older releases open. */
enum { FORMAT = 2 };

/* In the order of their enums. */
static const char *const paths[] = {"translation", "rotation", "scale", NULL};
static const char *const interpolations[] = {"step", "linear", "cubic", NULL};

struct rig_reader {
    struct rig *rig;
    struct animation *animation;
    unsigned seen; /* a bit per section */
    bool has_format, any_node_name;
    size_t tangent_count, share_count;
    size_t node_capacity, name_capacity, joint_capacity, clip_capacity, tangent_capacity,
        share_capacity;
};

static bool take_format(const cJSON *value, void *context, struct error *error)
{
    ((struct rig_reader *)context)->has_format = true;
    int64_t format;
    return json_integer(value, "the format", 1, INT32_MAX, &format, error) &&
           (format <= FORMAT ||
            FAIL(error, "format %d needs a newer skinlab: this one reads up to format %d",
                 (int)format, FORMAT));
}

static bool optional_floats(const cJSON *object, const char *key, float *numbers, size_t count,
                            struct error *error)
{
    return !json_get(object, key) || json_floats(json_get(object, key), key, numbers, count, error);
}

static bool take_node(const cJSON *entry, void *context, struct error *error)
{
    struct rig_reader *reader = context;
    struct animation *animation = reader->animation;
    size_t index = animation->node_count;
    struct node node = node_identity(-1);
    int64_t parent;
    const cJSON *matrix = json_get(entry, "matrix");
    if (!json_integer(json_get(entry, "parent"), "parent", -1, (int64_t)index - 1, &parent,
                      error) ||
        (matrix && !json_matrix(matrix, node.matrix, error)) ||
        !optional_floats(entry, "translation", node.translation, 3, error) ||
        !optional_floats(entry, "rotation", node.rotation, 4, error) ||
        !optional_floats(entry, "scale", node.scale, 3, error))
        return error_prefix(error, "node %zu", index);
    node.parent = (int32_t)parent;
    bool grown = true;
    animation->nodes =
        array_reserve(animation->nodes, &reader->node_capacity, index + 1, sizeof node, &grown);
    animation->node_names = array_reserve(animation->node_names, &reader->name_capacity, index + 1,
                                          sizeof(char *), &grown);
    const char *name = cJSON_GetStringValue(json_get(entry, "name"));
    char *copy = grown ? string_copy(name ? name : "") : NULL;
    if (!copy)
        return FAIL(error, "out of memory");
    reader->any_node_name |= name != NULL;
    animation->node_names[index] = copy;
    animation->nodes[animation->node_count++] = node;
    return true;
}

static bool take_unit(const cJSON *value, void *context, struct error *error)
{
    float *metres = &((struct rig_reader *)context)->animation->metres_per_unit;
    return json_float(value, "metres_per_unit", metres, error) &&
           (*metres > 0 || FAIL(error, "metres_per_unit must be above 0"));
}

static bool take_joint_node(const cJSON *entry, void *context, struct error *error)
{
    struct rig_reader *reader = context;
    struct animation *animation = reader->animation;
    int64_t node;
    if (!json_integer(entry, "a joint's node", 0, INT32_MAX, &node, error))
        return false;
    bool grown = true;
    animation->joint_nodes = array_reserve(animation->joint_nodes, &reader->joint_capacity,
                                           animation->joint_count + 1, sizeof(uint32_t), &grown);
    if (grown)
        animation->joint_nodes[animation->joint_count++] = (uint32_t)node;
    return grown || FAIL(error, "out of memory");
}

static bool read_word(const cJSON *object, const char *key, const char *const *words, int *index,
                      struct error *error)
{
    *index = json_find_word(words, cJSON_GetStringValue(json_get(object, key)));
    return *index >= 0 || FAIL(error, "\"%s\" must be %s", key, json_list_words(words).text);
}

static bool read_channel(const cJSON *entry, bool of_morph, struct channel *channel,
                         struct error *error)
{
    int64_t node;
    int path = CHANNEL_WEIGHT, interpolation;
    const char *owner = of_morph ? "morph" : "node";
    if (!json_integer(json_get(entry, owner), owner, 0, INT32_MAX, &node, error) ||
        (!of_morph && !read_word(entry, "path", paths, &path, error)) ||
        !read_word(entry, "interpolation", interpolations, &interpolation, error))
        return false;
    channel->node = (uint32_t)node;
    channel->path = (enum channel_path)path;
    channel->interpolation = (enum interpolation)interpolation;
    channel->key_count = (size_t)cJSON_GetArraySize(json_get(entry, "times"));
    size_t value_count = channel_value_count(channel);
    bool allocated = true;
    channel->times = array_allocate(channel->key_count, sizeof(float), &allocated);
    channel->values = array_allocate(value_count, sizeof(float), &allocated);
    if (!allocated)
        return FAIL(error, "out of memory");
    if (!json_floats(json_get(entry, "times"), "times", channel->times, channel->key_count,
                     error) ||
        !json_floats(json_get(entry, "values"), "values", channel->values, value_count, error))
        return false;
    for (size_t key = 1; key < channel->key_count; key++)
        if (channel->times[key] < channel->times[key - 1])
            return FAIL(error, "the time of key %zu is before that of the key ahead of it", key);
    return channel->key_count || FAIL(error, "there are no keys");
}

static bool read_channels(const cJSON *list, bool of_morphs, struct channel **channels,
                          size_t *count, struct error *error)
{
    bool allocated = true;
    *channels = array_allocate((size_t)cJSON_GetArraySize(list), sizeof **channels, &allocated);
    if (!allocated)
        return FAIL(error, "out of memory");
    for (const cJSON *entry = list->child; entry; entry = entry->next)
        if (!read_channel(entry, of_morphs, &(*channels)[(*count)++], error))
            return error_prefix(error, "%schannel %zu", of_morphs ? "morph " : "", *count - 1);
    return true;
}

static bool read_clip(const cJSON *entry, struct clip *clip, struct error *error)
{
    const char *name = cJSON_GetStringValue(json_get(entry, "name"));
    const cJSON *channels = json_get(entry, "channels");
    if (!name || !cJSON_IsArray(channels))
        return FAIL(error, "it needs a \"name\" and a list of \"channels\"");
    if (!json_float(json_get(entry, "duration"), "duration", &clip->duration, error))
        return false;
    if (clip->duration < 0)
        return FAIL(error, "the duration is negative");
    const cJSON *morphs = json_get(entry, "morph_channels");
    if (morphs && !cJSON_IsArray(morphs))
        return FAIL(error, "\"morph_channels\" must be a list");
    clip->name = string_copy(name);
    return (clip->name || FAIL(error, "out of memory")) &&
           read_channels(channels, false, &clip->channels, &clip->channel_count, error) &&
           (!morphs ||
            read_channels(morphs, true, &clip->morph_channels, &clip->morph_channel_count, error));
}

static bool take_clip(const cJSON *entry, void *context, struct error *error)
{
    struct rig_reader *reader = context;
    struct animation *animation = reader->animation;
    size_t index = animation->clip_count;
    bool grown = true;
    animation->clips = array_reserve(animation->clips, &reader->clip_capacity, index + 1,
                                     sizeof(struct clip), &grown);
    if (!grown)
        return FAIL(error, "out of memory");
    animation->clips[animation->clip_count++] = (struct clip){0};
    return read_clip(entry, &animation->clips[index], error) ||
           error_prefix(error, "clip %zu", index);
}

static bool take_tangent(const cJSON *entry, void *context, struct error *error)
{
    struct rig_reader *reader = context;
    struct rig *rig = reader->rig;
    size_t vertex = reader->tangent_count++;
    bool grown = true;
    rig->tangents = array_reserve(rig->tangents, &reader->tangent_capacity, vertex + 1,
                                  sizeof(float[4]), &grown);
    if (!grown)
        return FAIL(error, "out of memory");
    return json_floats(entry, "the tangent", rig->tangents + 4 * vertex, 4, error) ||
           error_prefix(error, "vertex %zu", vertex);
}

static bool take_share(const cJSON *entry, void *context, struct error *error)
{
    struct rig_reader *reader = context;
    struct rig *rig = reader->rig;
    size_t vertex = reader->share_count++;
    bool grown = true;
    rig->dual_shares =
        array_reserve(rig->dual_shares, &reader->share_capacity, vertex + 1, sizeof(float), &grown);
    if (!grown)
        return FAIL(error, "out of memory");
    float *share = &rig->dual_shares[vertex];
    return (json_float(entry, "the share", share, error) &&
            ((*share >= 0 && *share <= 1) || FAIL(error, "the share must be from 0 to 1"))) ||
           error_prefix(error, "vertex %zu", vertex);
}

static bool take_morph(const cJSON *entry, void *context, struct error *error)
{
    return morph_json_read(entry, &((struct rig_reader *)context)->rig->morphs, error);
}

static bool take_morph_target(const cJSON *entry, void *context, struct error *error)
{
    return morph_target_json_read(entry, &((struct rig_reader *)context)->rig->morphs, error);
}

static bool choose_section(struct json_part *part, void *context, struct error *error)
{
    static const struct {
        const char *key;
        json_taker *take;
        bool is_list;
    } sections[] = {
        {"format", take_format, false},
        {"metres_per_unit", take_unit, false},
        {"nodes", take_node, true},
        {"joint_nodes", take_joint_node, true},
        {"clips", take_clip, true},
        {"tangents", take_tangent, true},
        {"dual_quaternion_shares", take_share, true},
        {"morphs", take_morph, true},
        {"morph_targets", take_morph_target, true},
    };
    struct rig_reader *reader = context;
    for (size_t i = 0; part->key && i < sizeof sections / sizeof *sections; i++) {
        if (strcmp(sections[i].key, part->key) != 0)
            continue;
        if (reader->seen & (1u << i))
            return FAIL(error, "\"%s\" is there twice", part->key);
        reader->seen |= 1u << i;
        part->take = sections[i].take;
        part->each = sections[i].is_list;
    }
    return true;
}

static bool check_animation(const struct rig *rig, struct error *error)
{
    const struct animation *animation = rig->animation;
    if (animation->joint_count != rig->joint_count)
        return FAIL(error, "\"joint_nodes\" has %zu entries, but the rig has %zu joints",
                    animation->joint_count, rig->joint_count);
    for (size_t j = 0; j < animation->joint_count; j++)
        if (animation->joint_nodes[j] >= animation->node_count)
            return FAIL(error, "joint %zu: node %u is out of range: there are %zu nodes", j,
                        animation->joint_nodes[j], animation->node_count);
    for (size_t c = 0; c < animation->clip_count; c++) {
        const struct clip *clip = &animation->clips[c];
        for (size_t i = 0; i < clip->channel_count; i++)
            if (clip->channels[i].node >= animation->node_count)
                return FAIL(error, "clip %zu: channel %zu: node %u is out of range: there are %zu",
                            c, i, clip->channels[i].node, animation->node_count);
        for (size_t i = 0; i < clip->morph_channel_count; i++)
            if (clip->morph_channels[i].node >= rig->morphs.count)
                return FAIL(error, "clip %zu: morph %u is out of range: there are %zu", c,
                            clip->morph_channels[i].node, rig->morphs.count);
    }
    return true;
}

bool rig_json_read(const char *path, struct rig *rig, struct error *error)
{
    struct animation *animation = rig->animation = calloc(1, sizeof *animation);
    if (!animation)
        return FAIL(error, "%s: out of memory", path);
    struct rig_reader reader = {.rig = rig, .animation = animation};
    if (!json_stream_file(path, choose_section, &reader, error))
        return false;
    if (!reader.has_format)
        return FAIL(error, "%s: \"format\" is missing; it is 1 or %d", path, FORMAT);
    if (reader.tangent_count && reader.tangent_count != rig->vertex_count)
        return FAIL(error, "%s has %zu tangents, but the mesh has %zu vertices", path,
                    reader.tangent_count, rig->vertex_count);
    if (reader.share_count && reader.share_count != rig->vertex_count)
        return FAIL(error, "%s has %zu dual-quaternion shares, but the mesh has %zu vertices", path,
                    reader.share_count, rig->vertex_count);
    if (!morphs_json_check(&rig->morphs, rig->vertex_count, error))
        return error_prefix(error, "%s", path);
    if (!reader.any_node_name) {
        strings_free(animation->node_names, animation->node_count);
        animation->node_names = NULL;
    }
    if (animation->node_count || animation->joint_count || animation->clip_count)
        return check_animation(rig, error) || error_prefix(error, "%s", path);
    animation_free(animation);
    rig->animation = NULL;
    return true;
}

static bool print_nodes(FILE *stream, const struct animation *animation, struct error *error)
{
    const struct node identity = node_identity(-1);
    fputs(",\n\"nodes\": [", stream);
    for (size_t n = 0; n < animation->node_count; n++) {
        const struct node *node = &animation->nodes[n];
        fprintf(stream, "%s\n{\"parent\": %d", n ? "," : "", node->parent);
        if (animation->node_names) {
            fputs(", \"name\": ", stream);
            if (!json_print_string(stream, animation->node_names[n], error))
                return false;
        }
        /* By bytes, so that a negative zero comes back and the content hash stays. */
        if (memcmp((const char *)node->matrix, (const char *)identity.matrix,
                   sizeof identity.matrix) != 0)
            json_print_list_member(stream, "matrix", node->matrix, 16);
        json_print_list_member(stream, "translation", node->translation, 3);
        json_print_list_member(stream, "rotation", node->rotation, 4);
        json_print_list_member(stream, "scale", node->scale, 3);
        fputc('}', stream);
    }
    fputs("\n],\n\"joint_nodes\": [", stream);
    for (size_t j = 0; j < animation->joint_count; j++)
        fprintf(stream, "%s%u", j ? ", " : "", animation->joint_nodes[j]);
    fputc(']', stream);
    return true;
}

static void print_channels(FILE *stream, const char *key, const struct channel *channels,
                           size_t count)
{
    fprintf(stream, ", \"%s\": [", key);
    for (const struct channel *channel = channels; count && channel < channels + count; channel++) {
        fputs(channel > channels ? ",\n" : "\n", stream);
        if (channel->path == CHANNEL_WEIGHT)
            fprintf(stream, "{\"morph\": %u", channel->node);
        else
            fprintf(stream, "{\"node\": %u, \"path\": \"%s\"", channel->node, paths[channel->path]);
        fprintf(stream, ", \"interpolation\": \"%s\"", interpolations[channel->interpolation]);
        json_print_list_member(stream, "times", channel->times, channel->key_count);
        json_print_list_member(stream, "values", channel->values, channel_value_count(channel));
        fputc('}', stream);
    }
    fputs("\n]", stream);
}

static bool print_animation(FILE *stream, const struct animation *animation, struct error *error)
{
    if (animation->metres_per_unit > 0)
        json_print_float_member(stream, "metres_per_unit", animation->metres_per_unit);
    if (!print_nodes(stream, animation, error))
        return false;
    fputs(",\n\"clips\": [", stream);
    for (size_t c = 0; c < animation->clip_count; c++) {
        const struct clip *clip = &animation->clips[c];
        fprintf(stream, "%s\n{\"name\": ", c ? "," : "");
        if (!json_print_string(stream, clip->name, error))
            return false;
        json_print_float_member(stream, "duration", clip->duration);
        print_channels(stream, "channels", clip->channels, clip->channel_count);
        if (clip->morph_channel_count)
            print_channels(stream, "morph_channels", clip->morph_channels,
                           clip->morph_channel_count);
        fputc('}', stream);
    }
    fputs("\n]", stream);
    return true;
}

bool rig_json_print(FILE *stream, const struct rig *rig, struct error *error)
{
    fprintf(stream, "{\"format\": %d", rig->morphs.count || rig->dual_shares ? FORMAT : 1);
    if ((rig->animation && !print_animation(stream, rig->animation, error)) ||
        (rig->morphs.count && !morphs_json_print(stream, &rig->morphs, error)))
        return false;
    if (rig->dual_shares)
        json_print_list_member(stream, "dual_quaternion_shares", rig->dual_shares,
                               rig->vertex_count);
    if (rig->tangents) {
        fputs(",\n\"tangents\": [", stream);
        for (size_t v = 0; v < rig->vertex_count; v++) {
            fputs(v ? ",\n" : "\n", stream);
            json_print_floats(stream, rig->tangents + 4 * v, 4);
        }
        fputs("\n]", stream);
    }
    fputs("}\n", stream);
    return true;
}
