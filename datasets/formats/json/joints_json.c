#include "datasets/formats/json/joints_json.h"

#include "datasets/input_limits.h"
#include "support/array.h"
#include "support/json_file.h"
#include "support/json_values.h"

#include <stdlib.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const place_keys[] = {"bone",    "boneindex", "boneid", "joint", "jointindex",
                                         "jointid", "index",     "idx",    "id",    NULL};
static const char *const name_keys[] = {"name", "bone", "bonename", "joint", "jointname", NULL};

/* What either file holds. A joint with no name has NULL. */
struct joints {
    float *matrices;
    char **names;
    int32_t *parents;
    size_t count, base, capacity, name_capacity, parent_capacity;
    bool with_parents, any_name, any_parent;
};

static void joints_free(struct joints *joints)
{
    for (size_t j = 0; joints->names && j < joints->count; j++)
        free(joints->names[j]);
    free(joints->names);
    free(joints->matrices);
    free(joints->parents);
}

static bool take_skeleton(struct joints *joints, const cJSON *entry, struct error *error)
{
    const cJSON *name, *parent = NULL;
    int64_t index = -1;
    if (!json_check_place(entry, place_keys, joints->count, &joints->base, error) ||
        !json_member(entry, WORDS("name"), cJSON_String, &name, error) ||
        (joints->with_parents &&
         !json_member(entry, WORDS("parent"), ~cJSON_NULL, &parent, error)) ||
        (parent &&
         !json_integer(parent, "the parent's index", -1, LIMIT_JOINTS - 1, &index, error)))
        return false;
    name = name ? name : json_name_like(entry, name_keys);
    joints->any_name |= name != NULL;
    joints->any_parent |= parent != NULL;
    joints->parents[joints->count] = (int32_t)index;
    joints->names[joints->count] = name ? string_copy(name->valuestring) : NULL;
    return !name || joints->names[joints->count] || FAIL(error, "out of memory");
}

static bool take_matrix(const cJSON *entry, float matrix[16], struct error *error)
{
    if (cJSON_IsObject(entry) && !json_member(entry, WORDS("matrix"), ~0, &entry, error))
        return false;
    return entry ? json_matrix(entry, matrix, error) : FAIL(error, "no \"matrix\" of 16 numbers");
}

static bool take_joint(const cJSON *entry, void *context, struct error *error)
{
    struct joints *joints = context;
    size_t count = joints->count + 1;
    if (count > LIMIT_JOINTS)
        return FAIL(error, "more joints than the limit of %u", LIMIT_JOINTS);
    bool grown = true;
    joints->matrices =
        array_reserve(joints->matrices, &joints->capacity, count, sizeof(float[16]), &grown);
    joints->names =
        array_reserve(joints->names, &joints->name_capacity, count, sizeof(char *), &grown);
    joints->parents =
        array_reserve(joints->parents, &joints->parent_capacity, count, sizeof(int32_t), &grown);
    if (!grown)
        return FAIL(error, "out of memory");
    if (!take_matrix(entry, joints->matrices + 16 * joints->count, error) ||
        !take_skeleton(joints, entry, error))
        return error_prefix(error, "joint %zu", joints->count);
    joints->count++;
    return true;
}

static bool read_joints(const char *path, struct joints *joints, struct error *error)
{
    return json_take_list(path, WORDS("bones"), take_joint, joints, error) &&
           (joints->count || FAIL(error, "%s: the list of joints is empty", path));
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

static bool name_the_rest(struct joints *joints, struct error *error)
{
    for (size_t j = 0; joints->any_name && j < joints->count; j++) {
        char name[32];
        snprintf(name, sizeof name, "joint_%zu", j);
        if (!joints->names[j] && !(joints->names[j] = string_copy(name)))
            return FAIL(error, "out of memory");
    }
    return true;
}

bool inverse_binds_json_read(const char *path, bool with_parents, struct rig *rig,
                             struct error *error)
{
    struct joints joints = {.with_parents = with_parents};
    if (!read_joints(path, &joints, error) || !name_the_rest(&joints, error)) {
        joints_free(&joints);
        return false;
    }
    free(rig->inverse_binds);
    rig->joint_count = joints.count;
    rig->inverse_binds = joints.matrices;
    rig->joint_names = joints.any_name ? joints.names : NULL;
    rig->parents = joints.any_parent ? joints.parents : NULL;
    if (!joints.any_name)
        free(joints.names);
    if (!joints.any_parent)
        free(joints.parents);
    return !rig->parents || check_parents(rig, error) || error_prefix(error, "%s", path);
}

/* Of pointers into an array of names. */
static int by_name(const void *a, const void *b)
{
    return strcmp(**(char **const *)a, **(char **const *)b);
}

/* The joint that an entry of the pose is for. `sorted` points at the rig's names, in their order.
 */
static bool find_joint(const struct rig *rig, char **const *sorted, char **name, size_t *joint,
                       struct error *error)
{
    if (!*name || strcmp(*name, rig->joint_names[*joint]) == 0)
        return true;
    char **const *found = bsearch(&name, sorted, rig->joint_count, sizeof *sorted, by_name);
    if (!found)
        return FAIL(error, "no joint of the rig is named '%.100s'; in this place it has '%.100s'",
                    *name, rig->joint_names[*joint]);
    if ((found > sorted && by_name(found, found - 1) == 0) ||
        (found + 1 < sorted + rig->joint_count && by_name(found, found + 1) == 0))
        return FAIL(error, "several joints are named '%.100s'; list them in the rig's order",
                    *name);
    *joint = (size_t)(*found - rig->joint_names);
    return true;
}

static bool order_by_name(const struct rig *rig, const struct joints *pose, float *matrices,
                          struct error *error)
{
    bool ordered = true;
    char ***sorted = array_allocate(pose->count, sizeof *sorted, &ordered);
    bool *posed = array_allocate(pose->count, sizeof *posed, &ordered);
    for (size_t j = 0; ordered && j < pose->count; j++)
        sorted[j] = &rig->joint_names[j];
    if (ordered)
        qsort(sorted, pose->count, sizeof *sorted, by_name);
    else
        error_set(error, "out of memory");
    for (size_t entry = 0; ordered && entry < pose->count; entry++) {
        size_t joint = entry;
        ordered =
            (find_joint(rig, sorted, &pose->names[entry], &joint, error) &&
             (!posed[joint] || FAIL(error, "'%.100s' is posed twice", rig->joint_names[joint]))) ||
            error_prefix(error, "joint %zu", entry);
        posed[joint] = true;
        memcpy(matrices + 16 * joint, pose->matrices + 16 * entry, sizeof(float[16]));
    }
    free(sorted);
    free(posed);
    return ordered;
}

bool pose_json_read(const char *path, struct rig *rig, size_t *count, struct error *error)
{
    struct joints pose = {0};
    bool read = read_joints(path, &pose, error), copied = true;
    *count = pose.count;
    free(rig->pose);
    rig->pose = array_copy(pose.matrices, pose.count, sizeof(float[16]), &copied);
    read = read && (copied || FAIL(error, "%s: out of memory", path));
    if (read && pose.any_name && rig->joint_names && pose.count == rig->joint_count)
        read = order_by_name(rig, &pose, rig->pose, error) || error_prefix(error, "%s", path);
    joints_free(&pose);
    return read;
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
