#include "datasets/formats/json/weights_json.h"

#include "datasets/input_limits.h"
#include "support/array.h"
#include "support/json_file.h"
#include "support/json_values.h"
#include "support/number.h"

static const char *const list_keys[] = {"vertices", "vertex_weights", "weights", "skin", NULL};
static const char *const joints_keys[] = {"bone_indices", "boneIndices", "indices",
                                          "joints",       "index",       NULL};
static const char *const weights_keys[] = {"weights", "bone_weights", "boneWeights", "weight",
                                           NULL};
static const char *const pairs_keys[] = {"influences", "bones", "bone_influences", NULL};
static const char *const joint_keys[] = {"bone_index", "boneIndex", "index", "joint", NULL};
static const char *const weight_keys[] = {"weight", "value", NULL};
static const char *const place_keys[] = {"vertex", "vertexindex", "vertexid", "vert", "vid", "v",
                                         "index",  "idx",         "i",        "id",   NULL};

enum { UNUSED_SLOT = -1 };

struct weights_reader {
    struct rig *rig;
    size_t influences, base;
    size_t offset_capacity, joint_capacity, weight_capacity;
};

static bool add_influence(struct weights_reader *reader, const cJSON *joint_value,
                          const cJSON *weight_value, struct error *error)
{
    struct rig *rig = reader->rig;
    int64_t joint;
    float weight;
    if (!json_float(weight_value, "a weight", &weight, error))
        return false;
    /* Exporters pad with any index at all, such as 65535, beside a weight of zero. */
    int64_t most = weight == 0 ? UINT32_MAX : LIMIT_JOINTS - 1;
    if (!json_integer(joint_value, "joint", UNUSED_SLOT, most, &joint, error))
        return false;
    if (joint == UNUSED_SLOT || weight == 0)
        return true;
    if (weight < 0)
        return FAIL(error, "joint %d has the negative weight %g", (int)joint, weight);
    size_t count = reader->influences + 1;
    if (count - rig->influence_offsets[rig->vertex_count] > LIMIT_VERTEX_INFLUENCES ||
        count > LIMIT_INFLUENCES)
        return FAIL(error, "more influences than the limit of %u a vertex and %u in all",
                    LIMIT_VERTEX_INFLUENCES, LIMIT_INFLUENCES);
    bool grown = true;
    rig->influence_joints = array_reserve(rig->influence_joints, &reader->joint_capacity, count,
                                          sizeof(uint16_t), &grown);
    rig->influence_weights = array_reserve(rig->influence_weights, &reader->weight_capacity, count,
                                           sizeof(float), &grown);
    if (!grown)
        return FAIL(error, "out of memory");
    rig->influence_joints[reader->influences] = (uint16_t)joint;
    rig->influence_weights[reader->influences++] = weight;
    return true;
}

static bool fail_missing(const char *what, const char *const *keys, struct error *error)
{
    return FAIL(error, "no %s under %s", what, json_list_words(keys).text);
}

static bool add_lists(struct weights_reader *reader, const cJSON *joints, const cJSON *weights,
                      struct error *error)
{
    if (!joints)
        return fail_missing("list of joints", joints_keys, error);
    if (!weights)
        return fail_missing("list of weights", weights_keys, error);
    const cJSON *joint = joints->child, *weight = weights->child;
    for (; joint && weight; joint = joint->next, weight = weight->next)
        if (!add_influence(reader, joint, weight, error))
            return false;
    return (!joint && !weight) || FAIL(error, "%d joints but %d weights",
                                       cJSON_GetArraySize(joints), cJSON_GetArraySize(weights));
}

static bool add_pairs(struct weights_reader *reader, const cJSON *pairs, struct error *error)
{
    for (const cJSON *pair = pairs->child; pair; pair = pair->next) {
        const cJSON *joint, *weight;
        if (!cJSON_IsObject(pair))
            return FAIL(error, "\"%s\" must hold objects, each with a joint and a weight",
                        pairs->string);
        if (!json_member(pair, joint_keys, cJSON_Number, &joint, error) ||
            !json_member(pair, weight_keys, cJSON_Number, &weight, error))
            return false;
        if (!joint)
            return fail_missing("joint number", joint_keys, error);
        if (!weight)
            return fail_missing("number", weight_keys, error);
        if (!add_influence(reader, joint, weight, error))
            return false;
    }
    return true;
}

static bool add_influences(struct weights_reader *reader, const cJSON *entry, struct error *error)
{
    const cJSON *joints, *weights, *pairs = NULL;
    if (!cJSON_IsObject(entry))
        return FAIL(error, "the entry must be an object with joints and weights");
    if (!json_member(entry, joints_keys, cJSON_Array, &joints, error) ||
        !json_member(entry, weights_keys, cJSON_Array, &weights, error) ||
        (!(joints && weights) && !json_member(entry, pairs_keys, cJSON_Array, &pairs, error)))
        return false;
    return pairs ? add_pairs(reader, pairs, error) : add_lists(reader, joints, weights, error);
}

static bool take_vertex(const cJSON *entry, void *context, struct error *error)
{
    struct weights_reader *reader = context;
    struct rig *rig = reader->rig;
    if (rig->vertex_count == LIMIT_VERTICES)
        return FAIL(error, "more vertices than the limit of %u", LIMIT_VERTICES);
    bool grown = true;
    rig->influence_offsets = array_reserve(rig->influence_offsets, &reader->offset_capacity,
                                           rig->vertex_count + 2, sizeof(uint32_t), &grown);
    if (!grown)
        return FAIL(error, "out of memory");
    rig->influence_offsets[0] = 0;
    if (!add_influences(reader, entry, error) ||
        !json_check_place(entry, place_keys, rig->vertex_count, &reader->base, error))
        return error_prefix(error, "vertex %zu", rig->vertex_count);
    rig->influence_offsets[++rig->vertex_count] = (uint32_t)reader->influences;
    return true;
}

bool weights_json_read(const char *path, struct rig *rig, struct error *error)
{
    rig->vertex_count = 0;
    return json_take_list(path, list_keys, take_vertex, &(struct weights_reader){.rig = rig},
                          error);
}

void weights_json_print(FILE *stream, const struct rig *rig)
{
    fputs("{\"vertices\": [", stream);
    for (size_t v = 0; v < rig->vertex_count; v++) {
        uint32_t begin = rig->influence_offsets[v], end = rig->influence_offsets[v + 1];
        fputs(v ? ",\n{\"bone_indices\": [" : "\n{\"bone_indices\": [", stream);
        for (uint32_t i = begin; i < end; i++) {
            char text[2 + NUMBER_MAX_LENGTH + 1] = ", ";
            *number_format_integer(text + 2, rig->influence_joints[i]) = 0;
            fputs(i == begin ? text + 2 : text, stream);
        }
        fputs("], \"weights\": ", stream);
        json_print_floats(stream, rig->influence_weights + begin, end - begin);
        fputc('}', stream);
    }
    fputs("\n]}\n", stream);
}
