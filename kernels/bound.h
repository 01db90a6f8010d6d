/* What the built-in kernels' bound meshes share: the job, the inverse binds, and memory that one
 * release frees. */
#ifndef SKINLAB_BOUND_H
#define SKINLAB_BOUND_H

#include "compiler.h"
#include "skinlab.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define CAN_EVERY_RULE                                                                             \
    (SKINLAB_CAN_NORMALS | SKINLAB_CAN_TANGENTS | SKINLAB_CAN_RAW_NORMALS |                        \
     SKINLAB_CAN_INVERSE_TRANSPOSE)
#define CAN_EVERYTHING                                                                             \
    (CAN_EVERY_RULE | SKINLAB_CAN_SNORM10 | SKINLAB_CAN_SNORM16 | SKINLAB_CAN_UVS |                \
     SKINLAB_CAN_BOUNDS | SKINLAB_CAN_MORPH)

enum { POSITION, NORMAL, TANGENT, MOST_ATTRIBUTES };
enum { CACHE_LINE = 64, XYZ_BYTES = 12, MATRIX_FLOATS = 16, DUAL_QUATERNION_FLOATS = 8 };

/* Allocations that are released together. After one has failed, all later ones do. */
struct pool {
    skinlab_allocator allocator;
    struct allocation *allocations;
    size_t bytes;
    bool out_of_memory;
};

/* Memory on a cache line, or NULL. */
void *skinlab_pool_allocate(struct pool *pool, size_t count, size_t size);
void skinlab_pool_release(struct pool pool);

struct bound {
    skinlab_bound head;
    struct pool pool;

    size_t vertex_count;
    size_t joint_count;
    unsigned attributes;    /* 1 to MOST_ATTRIBUTES */
    bool unit;              /* directions are renormalised */
    bool inverse_transpose; /* the palette has a second matrix per joint, after all the first */
    bool quaternions;       /* it has a dual quaternion per joint there instead */
    float *inverse_binds;
};

/* A zeroed struct of `size` bytes that starts with a struct bound, or NULL. The palette is a
 * matrix per joint, and the granule 1, until the kernel says otherwise. */
void *skinlab_bound_create(size_t size, const skinlab_mesh *mesh, const skinlab_options *options);

/* Memory on a cache line that lives until release, and counts as read by skin. On failure, NULL,
 * which skinlab_bound_finish will report. */
void *skinlab_bound_allocate(struct bound *bound, size_t count, size_t size);

/* How a bind returns: hands `bound` out or, if it is NULL or ran out of memory, releases it. */
skinlab_status skinlab_bound_finish(struct bound *bound, skinlab_bound **result,
                                    skinlab_message *message);

void skinlab_bound_release(skinlab_bound *head);

/* Memory on a cache line that belongs to no pool, or NULL. It goes back to allocator->release. */
void *skinlab_allocate(const skinlab_allocator *allocator, size_t count, size_t size);

/* Writes the message and returns `status`. */
PRINTF_LIKE(3, 4)
skinlab_status skinlab_refuse(skinlab_status status, skinlab_message *message, const char *format,
                              ...);

/* A program with its own, earlier libskinlab may load this one as a plugin. A bind that reads
 * appended fields then goes through this library's skinlab_bind, which fills them in. */
INLINE bool lacks_fields(const skinlab_mesh *mesh, const skinlab_options *options)
{
    return mesh->size < sizeof *mesh || options->size < sizeof *options;
}

INLINE size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

INLINE size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

INLINE size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

INLINE size_t direction_size(skinlab_directions directions)
{
    return directions == SKINLAB_DIRECTIONS_SNORM10   ? 4
           : directions == SKINLAB_DIRECTIONS_SNORM16 ? 8
                                                      : XYZ_BYTES;
}

INLINE skinlab_box empty_box(void)
{
    return (skinlab_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

/* Rigid matrices are their own inverse transpose. */
INLINE void bound_use_quaternions(struct bound *bound)
{
    bound->quaternions = true;
    bound->inverse_transpose = false;
    bound->head.palette_size = round_up(
        bound->joint_count * (MATRIX_FLOATS + DUAL_QUATERNION_FLOATS) * sizeof(float), CACHE_LINE);
}

INLINE const float *mesh_attribute(const skinlab_mesh *mesh, unsigned attribute, size_t vertex)
{
    const float *first = attribute == POSITION ? mesh->positions
                         : attribute == NORMAL ? mesh->normals
                                               : mesh->tangents;
    size_t stride = attribute == POSITION ? mesh->position_stride
                    : attribute == NORMAL ? mesh->normal_stride
                                          : mesh->tangent_stride;
    return first + vertex * (stride / sizeof(float));
}

/* 1 or -1. */
INLINE float mesh_tangent_sign(const skinlab_mesh *mesh, size_t vertex)
{
    size_t at = vertex * (mesh->tangent_sign_stride / sizeof(float));
    return mesh->tangent_signs && mesh->tangent_signs[at] < 0 ? -1.0f : 1.0f;
}

INLINE const char *mesh_uv(const skinlab_mesh *mesh, size_t vertex)
{
    return (const char *)mesh->uvs + vertex * mesh->uv_stride;
}

INLINE uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* By its bits, since a CPU may be set to take the smallest floats for zero. */
INLINE bool is_zero(float weight)
{
    return float_bits(weight) << 1 == 0;
}

/* Of the morph targets, or NULL. */
INLINE const float *mesh_deltas(const skinlab_mesh *mesh, unsigned attribute)
{
    return attribute == POSITION ? mesh->morph_positions
           : attribute == NORMAL ? mesh->morph_normals
                                 : mesh->morph_tangents;
}

INLINE size_t mesh_influence_count(const skinlab_mesh *mesh, size_t vertex)
{
    return mesh->influence_offsets[vertex + 1] - mesh->influence_offsets[vertex];
}

/* Among the influences from offsets[0] up to offsets[1]; the first of equals. */
INLINE size_t heaviest_influence(const uint32_t *offsets, const float *weights)
{
    size_t heaviest = offsets[0];
    for (size_t i = heaviest + 1; i < offsets[1]; i++)
        if (weights[i] > weights[heaviest])
            heaviest = i;
    return heaviest;
}

/* The caller's output as a local value, which the compiler knows that stores cannot change. */
struct cursor {
    char *at[MOST_ATTRIBUTES];
    size_t stride[MOST_ATTRIBUTES];
};

INLINE void cursor_advance(struct cursor *cursor, unsigned attributes, size_t vertices)
{
    cursor->at[POSITION] += vertices * cursor->stride[POSITION];
    if (attributes > NORMAL)
        cursor->at[NORMAL] += vertices * cursor->stride[NORMAL];
    if (attributes > TANGENT)
        cursor->at[TANGENT] += vertices * cursor->stride[TANGENT];
}

INLINE struct cursor cursor_at(const skinlab_output *output, unsigned attributes, size_t vertex)
{
    struct cursor cursor = {
        {output->positions, output->normals, output->tangents},
        {output->position_stride, output->normal_stride, output->tangent_stride},
    };
    cursor_advance(&cursor, attributes, vertex);
    return cursor;
}

#endif
