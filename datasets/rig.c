#include "datasets/rig.h"

#include "datasets/input_limits.h"
#include "support/array.h"

#include <stdlib.h>

bool rig_check_size(struct rig_size size, struct error *error)
{
    const struct {
        const char *name;
        size_t count, limit;
    } counts[] = {
        {"vertices", size.vertices, LIMIT_VERTICES},
        {"influences", size.influences, LIMIT_INFLUENCES},
        {"triangles", size.triangles, LIMIT_TRIANGLES},
        {"joints", size.joints, LIMIT_JOINTS},
        {"morph deltas", size.deltas, LIMIT_MORPH_DELTAS},
    };
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        if (counts[i].count > counts[i].limit)
            return FAIL(error, "%zu %s are more than the limit of %zu", counts[i].count,
                        counts[i].name, counts[i].limit);
    return true;
}

bool rig_check_has_mesh(const struct rig *rig, const char *path, struct error *error)
{
    return rig->vertex_count ||
           FAIL(error,
                "%s: the file shows no mesh, only clips; name the character, and give this file "
                "with --clips",
                path);
}

static void set_identity(float *matrices, size_t count)
{
    for (size_t i = 0; i < 16 * count; i++)
        matrices[i] = i % 16 % 5 == 0;
}

bool rig_allocate(struct rig *rig, struct rig_size size, struct error *error)
{
    *rig = (struct rig){0};
    if (!rig_check_size(size, error))
        return false;
    bool allocated = true;
    rig->vertex_count = size.vertices;
    rig->positions = array_allocate(size.vertices, sizeof(float[3]), &allocated);
    if (size.parts & RIG_NORMALS)
        rig->normals = array_allocate(size.vertices, sizeof(float[3]), &allocated);
    if (size.parts & RIG_TANGENTS)
        rig->tangents = array_allocate(size.vertices, sizeof(float[4]), &allocated);
    if (size.parts & RIG_UVS)
        rig->uvs = array_allocate(size.vertices, sizeof(float[2]), &allocated);
    if (size.parts & RIG_DUAL_SHARES)
        rig->dual_shares = array_allocate(size.vertices, sizeof(float), &allocated);
    rig->triangle_count = size.triangles;
    rig->triangles = array_allocate(size.triangles, sizeof(uint32_t[3]), &allocated);
    rig->influence_offsets = array_allocate(size.vertices + 1, sizeof(uint32_t), &allocated);
    rig->influence_joints = array_allocate(size.influences, sizeof(uint16_t), &allocated);
    rig->influence_weights = array_allocate(size.influences, sizeof(float), &allocated);
    rig->joint_count = size.joints;
    rig->inverse_binds = array_allocate(size.joints, sizeof(float[16]), &allocated);
    rig->pose = array_allocate(size.joints, sizeof(float[16]), &allocated);
    if (size.parts & RIG_SKELETON) {
        rig->joint_names = array_allocate(size.joints, sizeof(char *), &allocated);
        rig->parents = array_allocate(size.joints, sizeof(int32_t), &allocated);
    }
    if (!allocated) {
        rig_free(rig);
        return FAIL(error, "out of memory for %zu vertices", size.vertices);
    }
    set_identity(rig->inverse_binds, size.joints);
    set_identity(rig->pose, size.joints);
    for (size_t j = 0; rig->parents && j < size.joints; j++)
        rig->parents[j] = -1;
    return true;
}

struct rig_size rig_size_of(const struct rig *rig)
{
    size_t deltas = 0;
    for (size_t t = 0; t < rig->morphs.target_count; t++)
        deltas += rig->morphs.targets[t].count;
    return (struct rig_size){
        .deltas = deltas,
        .vertices = rig->vertex_count,
        .influences = rig->influence_offsets ? rig->influence_offsets[rig->vertex_count] : 0,
        .triangles = rig->triangle_count,
        .joints = rig->joint_count,
        .parts = (rig->normals ? RIG_NORMALS : 0) | (rig->tangents ? RIG_TANGENTS : 0) |
                 (rig->uvs ? RIG_UVS : 0) | (rig->morphs.count ? RIG_MORPHS : 0) |
                 (rig->dual_shares ? RIG_DUAL_SHARES : 0) |
                 (rig->parents || rig->joint_names ? RIG_SKELETON : 0),
    };
}

size_t rig_bytes(struct rig_size size)
{
    size_t floats = 3 + (size.parts & RIG_NORMALS ? 3 : 0) + (size.parts & RIG_TANGENTS ? 4 : 0) +
                    (size.parts & RIG_UVS ? 2 : 0) + (size.parts & RIG_DUAL_SHARES ? 1 : 0);
    size_t directions = (size.parts & RIG_NORMALS ? 1 : 0) + (size.parts & RIG_TANGENTS ? 1 : 0);
    return size.deltas * (sizeof(uint32_t) + (1 + directions) * sizeof(float[3])) +
           size.vertices * (floats * sizeof(float) + sizeof(uint32_t)) +
           size.influences * (sizeof(uint16_t) + sizeof(float)) +
           size.triangles * sizeof(uint32_t[3]) + size.joints * 2 * sizeof(float[16]);
}

bool rig_copy(struct rig *copy, const struct rig *rig, struct error *error)
{
    struct rig_size size = rig_size_of(rig);
    bool copied = true;
    *copy = (struct rig){.vertex_count = size.vertices,
                         .triangle_count = size.triangles,
                         .joint_count = size.joints,
                         .left_out = rig->left_out};
    copy->positions = array_copy(rig->positions, size.vertices, sizeof(float[3]), &copied);
    copy->normals = array_copy(rig->normals, size.vertices, sizeof(float[3]), &copied);
    copy->tangents = array_copy(rig->tangents, size.vertices, sizeof(float[4]), &copied);
    copy->uvs = array_copy(rig->uvs, size.vertices, sizeof(float[2]), &copied);
    copy->triangles = array_copy(rig->triangles, size.triangles, sizeof(uint32_t[3]), &copied);
    copy->influence_offsets =
        array_copy(rig->influence_offsets, size.vertices + 1, sizeof(uint32_t), &copied);
    copy->influence_joints =
        array_copy(rig->influence_joints, size.influences, sizeof(uint16_t), &copied);
    copy->influence_weights =
        array_copy(rig->influence_weights, size.influences, sizeof(float), &copied);
    copy->dual_shares = array_copy(rig->dual_shares, size.vertices, sizeof(float), &copied);
    copied = copied && morphs_copy(&copy->morphs, &rig->morphs);
    copy->parents = array_copy(rig->parents, size.joints, sizeof(int32_t), &copied);
    copy->inverse_binds = array_copy(rig->inverse_binds, size.joints, sizeof(float[16]), &copied);
    copy->pose = array_copy(rig->pose, size.joints, sizeof(float[16]), &copied);
    copy->joint_names = strings_copy(rig->joint_names, size.joints, &copied);
    if (copied && rig->mesh_file) {
        copy->mesh_file = string_copy(rig->mesh_file);
        copied = copy->mesh_file;
    }
    if (copied && rig->animation) {
        copy->animation = animation_copy(rig->animation, error);
        copied = copy->animation;
    }
    if (copied)
        return true;
    rig_free(copy);
    return FAIL(error, "out of memory for a copy of %zu vertices", size.vertices);
}

static void drop(float **array)
{
    free(*array);
    *array = NULL;
}

void rig_strip(struct rig *rig, unsigned parts)
{
    if (!(parts & RIG_NORMALS))
        drop(&rig->normals);
    if (!(parts & RIG_TANGENTS))
        drop(&rig->tangents);
    if (!(parts & RIG_UVS))
        drop(&rig->uvs);
    if (!(parts & RIG_DUAL_SHARES))
        drop(&rig->dual_shares);
    if (!(parts & RIG_MORPHS))
        morphs_free(&rig->morphs);
    for (size_t t = 0; t < rig->morphs.target_count; t++) {
        if (!rig->normals)
            drop(&rig->morphs.targets[t].normals);
        if (!rig->tangents)
            drop(&rig->morphs.targets[t].tangents);
    }
    free(rig->triangles);
    rig->triangles = NULL;
    rig->triangle_count = 0;
}

void rig_forget_mesh_file(struct rig *rig)
{
    free(rig->mesh_file);
    rig->mesh_file = NULL;
}

skinlab_mesh rig_mesh(const struct rig *rig)
{
    return (skinlab_mesh){
        .size = sizeof(skinlab_mesh),
        .vertex_count = rig->vertex_count,
        .joint_count = rig->joint_count,
        .positions = rig->positions,
        .normals = rig->normals,
        .tangents = rig->tangents,
        .tangent_stride = sizeof(float[4]),
        .influence_offsets = rig->influence_offsets,
        .influence_joints = rig->influence_joints,
        .influence_weights = rig->influence_weights,
        .inverse_binds = rig->inverse_binds,
        .tangent_signs = rig->tangents ? rig->tangents + 3 : NULL,
        .tangent_sign_stride = sizeof(float[4]),
        .uvs = rig->uvs,
        .uv_stride = sizeof(float[2]),
    };
}

void rig_free(struct rig *rig)
{
    rig_strip(rig, 0);
    free(rig->positions);
    free(rig->influence_offsets);
    free(rig->influence_joints);
    free(rig->influence_weights);
    strings_free(rig->joint_names, rig->joint_count);
    free(rig->parents);
    free(rig->inverse_binds);
    free(rig->pose);
    animation_free(rig->animation);
    free(rig->mesh_file);
    *rig = (struct rig){0};
}
