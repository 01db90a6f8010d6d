#include "datasets/formats/json/rig_json.h"

#include "support/array.h"
#include "support/json_stream.h"
#include "support/json_values.h"
#include "support/number.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1 };

enum section {
    SECTION_FORMAT,
    SECTION_NODES,
    SECTION_JOINT_NODES,
    SECTION_CLIPS,
    SECTION_TANGENTS
};
static const char *const sections[] = {"format", "nodes", "joint_nodes", "clips", "tangents", NULL};

/* In the order of their enums. */
static const char *const paths[] = {"translation", "rotation", "scale", NULL};
static const char *const interpolations[] = {"step", "linear", "cubic", NULL};

struct rig_reader {
    struct rig *rig;
    struct animation *animation;
    unsigned seen; /* a bit per section */
    size_t tangent_count;
    size_t node_capacity, joint_capacity, clip_capacity, tangent_capacity;
};

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static bool take_format(const cJSON *value, void *context, struct error *error)
{
    (void)context;
    int64_t format;
    return json_integer(value, "the format", 1, INT32_MAX, &format, error) &&
           (format == FORMAT ||
            FAIL(error, "format %d needs a newer skinlab: this one reads format %d", (int)format,
                 FORMAT));
}

static bool optional_floats(const cJSON *object, const char *key, float *numbers, size_t count,
                            struct error *error)
{
    return !member(object, key) || json_floats(member(object, key), key, numbers, count, error);
}

static bool take_node(const cJSON *entry, void *context, struct error *error)
{
    struct rig_reader *reader = context;
    struct animation *animation = reader->animation;
    size_t index = animation->node_count;
    struct node node = node_identity(-1);
    int64_t parent;
    const cJSON *matrix = member(entry, "matrix");
    if (!json_integer(member(entry, "parent"), "parent", -1, (int64_t)index - 1, &parent, error) ||
        (matrix && !json_matrix(matrix, node.matrix, error)) ||
        !optional_floats(entry, "translation", node.translation, 3, error) ||
        !optional_floats(entry, "rotation", node.rotation, 4, error) ||
        !optional_floats(entry, "scale", node.scale, 3, error))
        return error_prefix(error, "node %zu", index);
    node.parent = (int32_t)parent;
    bool grown = true;
    animation->nodes =
        array_reserve(animation->nodes, &reader->node_capacity, index + 1, sizeof node, &grown);
    if (grown)
        animation->nodes[animation->node_count++] = node;
    return grown || FAIL(error, "out of memory");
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
    *index = json_find_word(words, cJSON_GetStringValue(member(object, key)));
    return *index >= 0 || FAIL(error, "\"%s\" must be %s", key, json_list_words(words).text);
}

static bool read_channel(const cJSON *entry, struct channel *channel, struct error *error)
{
    int64_t node;
    int path, interpolation;
    if (!json_integer(member(entry, "node"), "node", 0, INT32_MAX, &node, error) ||
        !read_word(entry, "path", paths, &path, error) ||
        !read_word(entry, "interpolation", interpolations, &interpolation, error))
        return false;
    channel->node = (uint32_t)node;
    channel->path = (enum channel_path)path;
    channel->interpolation = (enum interpolation)interpolation;
    channel->key_count = (size_t)cJSON_GetArraySize(member(entry, "times"));
    size_t value_count = channel_value_count(channel);
    bool allocated = true;
    channel->times = array_allocate(channel->key_count, sizeof(float), &allocated);
    channel->values = array_allocate(value_count, sizeof(float), &allocated);
    if (!allocated)
        return FAIL(error, "out of memory");
    if (!json_floats(member(entry, "times"), "times", channel->times, channel->key_count, error) ||
        !json_floats(member(entry, "values"), "values", channel->values, value_count, error))
        return false;
    for (size_t key = 1; key < channel->key_count; key++)
        if (channel->times[key] < channel->times[key - 1])
            return FAIL(error, "the time of key %zu is before that of the key ahead of it", key);
    return channel->key_count || FAIL(error, "there are no keys");
}

static bool read_clip(const cJSON *entry, struct clip *clip, struct error *error)
{
    const char *name = cJSON_GetStringValue(member(entry, "name"));
    const cJSON *channels = member(entry, "channels");
    if (!name || !cJSON_IsArray(channels))
        return FAIL(error, "it needs a \"name\" and a list of \"channels\"");
    if (!json_float(member(entry, "duration"), "duration", &clip->duration, error))
        return false;
    if (clip->duration < 0)
        return FAIL(error, "the duration is negative");
    bool allocated = true;
    clip->name = string_copy(name);
    clip->channels =
        array_allocate((size_t)cJSON_GetArraySize(channels), sizeof *clip->channels, &allocated);
    if (!clip->name || !allocated)
        return FAIL(error, "out of memory");
    for (const cJSON *channel = channels->child; channel; channel = channel->next)
        if (!read_channel(channel, &clip->channels[clip->channel_count++], error))
            return error_prefix(error, "channel %zu", clip->channel_count - 1);
    return true;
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

static bool choose_section(struct json_part *part, void *context, struct error *error)
{
    static json_taker *const takers[] = {take_format, take_node, take_joint_node, take_clip,
                                         take_tangent};
    struct rig_reader *reader = context;
    int section = json_find_word(sections, part->key);
    if (section < 0)
        return true;
    if (reader->seen & (1u << section))
        return FAIL(error, "\"%s\" is there twice", part->key);
    reader->seen |= 1u << section;
    part->take = takers[section];
    part->each = section != SECTION_FORMAT;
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
    for (size_t c = 0; c < animation->clip_count; c++)
        for (size_t i = 0; i < animation->clips[c].channel_count; i++)
            if (animation->clips[c].channels[i].node >= animation->node_count)
                return FAIL(error, "clip %zu: channel %zu: node %u is out of range: there are %zu",
                            c, i, animation->clips[c].channels[i].node, animation->node_count);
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
    if (!(reader.seen & (1u << SECTION_FORMAT)))
        return FAIL(error, "%s: \"format\" is missing; it is %d", path, FORMAT);
    if (reader.tangent_count && reader.tangent_count != rig->vertex_count)
        return FAIL(error, "%s has %zu tangents, but the mesh has %zu vertices", path,
                    reader.tangent_count, rig->vertex_count);
    if (animation->node_count || animation->joint_count || animation->clip_count)
        return check_animation(rig, error) || error_prefix(error, "%s", path);
    animation_free(animation);
    rig->animation = NULL;
    return true;
}

static void print_member(FILE *stream, const char *key, const float *numbers, size_t count)
{
    fprintf(stream, ", \"%s\": ", key);
    json_print_floats(stream, numbers, count);
}

static void print_nodes(FILE *stream, const struct animation *animation)
{
    const struct node identity = node_identity(-1);
    fputs(",\n\"nodes\": [", stream);
    for (size_t n = 0; n < animation->node_count; n++) {
        const struct node *node = &animation->nodes[n];
        fprintf(stream, "%s\n{\"parent\": %d", n ? "," : "", node->parent);
        /* By bytes, so that a negative zero comes back and the content hash stays. */
        if (memcmp((const char *)node->matrix, (const char *)identity.matrix,
                   sizeof identity.matrix) != 0)
            print_member(stream, "matrix", node->matrix, 16);
        print_member(stream, "translation", node->translation, 3);
        print_member(stream, "rotation", node->rotation, 4);
        print_member(stream, "scale", node->scale, 3);
        fputc('}', stream);
    }
    fputs("\n],\n\"joint_nodes\": [", stream);
    for (size_t j = 0; j < animation->joint_count; j++)
        fprintf(stream, "%s%u", j ? ", " : "", animation->joint_nodes[j]);
    fputc(']', stream);
}

static bool print_clip(FILE *stream, const struct clip *clip, struct error *error)
{
    fputs("\n{\"name\": ", stream);
    if (!json_print_string(stream, clip->name, error))
        return false;
    char duration[NUMBER_MAX_LENGTH + 1];
    *number_format_float(duration, clip->duration) = 0;
    fprintf(stream, ", \"duration\": %s, \"channels\": [", duration);
    for (size_t i = 0; i < clip->channel_count; i++) {
        const struct channel *channel = &clip->channels[i];
        fprintf(stream, "%s\n{\"node\": %u, \"path\": \"%s\", \"interpolation\": \"%s\"",
                i ? "," : "", channel->node, paths[channel->path],
                interpolations[channel->interpolation]);
        print_member(stream, "times", channel->times, channel->key_count);
        print_member(stream, "values", channel->values, channel_value_count(channel));
        fputc('}', stream);
    }
    fputs("\n]}", stream);
    return true;
}

bool rig_json_print(FILE *stream, const struct rig *rig, struct error *error)
{
    fprintf(stream, "{\"format\": %d", FORMAT);
    if (rig->animation) {
        print_nodes(stream, rig->animation);
        fputs(",\n\"clips\": [", stream);
        for (size_t c = 0; c < rig->animation->clip_count; c++) {
            fputs(c ? "," : "", stream);
            if (!print_clip(stream, &rig->animation->clips[c], error))
                return false;
        }
        fputs("\n]", stream);
    }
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
