#include "datasets/formats/json/joints_json.h"

#include "datasets/input_limits.h"
#include "support/array.h"
#include "support/json_stream.h"
#include "support/json_values.h"

#include <stdlib.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct joints_reader {
    float **matrices;
    size_t *count;
    size_t capacity, name_capacity, parent_capacity;
    struct rig *skeleton; /* takes the names and parents, or NULL */
    bool any_name, any_parent;
};

static bool take_skeleton(struct joints_reader *reader, const cJSON *entry, size_t joint,
                          struct error *error)
{
    const cJSON *name, *parent;
    if (!json_member(entry, WORDS("name"), cJSON_String, &name, error) ||
        !json_member(entry, WORDS("parent"), ~cJSON_NULL, &parent, error))
        return false;
    int64_t index = -1;
    if (parent && !json_integer(parent, "the parent's index", -1, LIMIT_JOINTS - 1, &index, error))
        return false;
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "joint_%zu", joint);
    reader->any_name |= name != NULL;
    reader->any_parent |= parent != NULL;
    struct rig *rig = reader->skeleton;
    bool grown = true;
    rig->parents =
        array_reserve(rig->parents, &reader->parent_capacity, joint + 1, sizeof(int32_t), &grown);
    rig->joint_names =
        array_reserve(rig->joint_names, &reader->name_capacity, joint + 1, sizeof(char *), &grown);
    if (!grown)
        return FAIL(error, "out of memory");
    rig->parents[joint] = (int32_t)index;
    rig->joint_names[joint] = string_copy(name ? name->valuestring : unnamed);
    return rig->joint_names[joint] || FAIL(error, "out of memory");
}

static bool take_matrix(const cJSON *entry, float matrix[16], struct error *error)
{
    if (cJSON_IsObject(entry) && !json_member(entry, WORDS("matrix"), ~0, &entry, error))
        return false;
    return entry ? json_matrix(entry, matrix, error) : FAIL(error, "no \"matrix\" of 16 numbers");
}

static bool take_joint(const cJSON *entry, void *context, struct error *error)
{
    struct joints_reader *reader = context;
    size_t joint = *reader->count;
    if (joint == LIMIT_JOINTS)
        return FAIL(error, "more joints than the limit of %u", LIMIT_JOINTS);
    bool grown = true;
    *reader->matrices =
        array_reserve(*reader->matrices, &reader->capacity, joint + 1, sizeof(float[16]), &grown);
    if (!grown)
        return FAIL(error, "out of memory");
    if (!take_matrix(entry, *reader->matrices + 16 * joint, error) ||
        (reader->skeleton && !take_skeleton(reader, entry, joint, error)))
        return error_prefix(error, "joint %zu", joint);
    ++*reader->count;
    return true;
}

static bool read_joints(const char *path, struct joints_reader *reader, struct error *error)
{
    *reader->count = 0;
    return json_take_list(path, WORDS("bones"), take_joint, reader, error) &&
           (*reader->count || FAIL(error, "%s: the list of joints is empty", path));
}

/* Each walk up stops at a joint that an earlier walk reached, so a long chain is walked once. */
static bool check_parents(const struct rig *rig, struct error *error)
{
    bool valid = true;
    uint16_t *walks = array_allocate(rig->joint_count, sizeof *walks, &valid);
    if (!valid)
        return FAIL(error, "out of memory");
    for (size_t j = 0; valid && j < rig->joint_count; j++)
        if (rig->parents[j] >= (int32_t)rig->joint_count)
            valid = FAIL(error, "joint %zu: parent %d is out of range: there are %zu joints", j,
                         rig->parents[j], rig->joint_count);
    for (int32_t j = 0; valid && j < (int32_t)rig->joint_count; j++) {
        int32_t at = j;
        for (; at >= 0 && !walks[at]; at = rig->parents[at])
            walks[at] = (uint16_t)(j + 1);
        if (at >= 0 && walks[at] == j + 1)
            valid = FAIL(error, "joint %d is its own ancestor; a root has the parent -1", at);
    }
    free(walks);
    return valid;
}

bool inverse_binds_json_read(const char *path, bool with_skeleton, struct rig *rig,
                             struct error *error)
{
    struct joints_reader reader = {.matrices = &rig->inverse_binds, .count = &rig->joint_count};
    reader.skeleton = with_skeleton ? rig : NULL;
    if (!read_joints(path, &reader, error))
        return false;
    if (rig->joint_names && !reader.any_name) {
        for (size_t j = 0; j < rig->joint_count; j++)
            free(rig->joint_names[j]);
        free(rig->joint_names);
        rig->joint_names = NULL;
    }
    if (!reader.any_parent) {
        free(rig->parents);
        rig->parents = NULL;
    }
    return !rig->parents || check_parents(rig, error) || error_prefix(error, "%s", path);
}

bool pose_json_read(const char *path, struct rig *rig, size_t *count, struct error *error)
{
    return read_joints(path, &(struct joints_reader){.matrices = &rig->pose, .count = count},
                       error);
}

bool inverse_binds_json_print(FILE *stream, const struct rig *rig, struct error *error)
{
    fputs("{\"bones\": [", stream);
    for (size_t j = 0; j < rig->joint_count; j++) {
        fputs(j ? ",\n{" : "\n{", stream);
        if (rig->joint_names) {
            fputs("\"name\": ", stream);
            if (!json_print_string(stream, rig->joint_names[j], error))
                return false;
            fputs(", ", stream);
        }
        if (rig->parents)
            fprintf(stream, "\"parent\": %d, ", rig->parents[j]);
        fputs("\"matrix\": ", stream);
        json_print_floats(stream, rig->inverse_binds + 16 * j, 16);
        fputc('}', stream);
    }
    fputs("\n]}\n", stream);
    return true;
}

bool pose_json_print(FILE *stream, const struct rig *rig, struct error *error)
{
    struct rig bare = {.joint_count = rig->joint_count, .inverse_binds = rig->pose};
    return inverse_binds_json_print(stream, &bare, error);
}
