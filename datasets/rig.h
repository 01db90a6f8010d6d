/* A character: mesh, weights, skeleton and one pose. Every array comes from malloc and belongs to
 * the rig. Matrices are 16 floats, column-major. */
#ifndef DATASETS_RIG_H
#define DATASETS_RIG_H

#include "datasets/animate/animation.h"
#include "datasets/morph.h"
#include "kernels/skinlab.h"
#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

struct rig {
    size_t vertex_count;
    float *positions; /* xyz */
    float *normals;   /* xyz, or NULL */
    float *tangents;  /* xyz and handedness, or NULL */
    float *uvs;       /* uv, or NULL */

    size_t triangle_count;
    uint32_t *triangles;

    /* As in skinlab_mesh, but as the source had them until the rig is normalised: a vertex may
     * have no influence, and weights need not sum to 1. */
    uint32_t *influence_offsets;
    uint16_t *influence_joints;
    float *influence_weights;
    /* For each vertex, how much of its posed place comes from dual-quaternion blending, from 0 to
     * 1; the rest is linear. NULL unless the source asks for it. Kernels go by the job's method. */
    float *dual_shares;

    struct morphs morphs; /* the arrays above show each at its `applied` weight */

    size_t joint_count;
    char **joint_names; /* NULL if the source names none; else no entry is NULL */
    int32_t *parents;   /* -1 for a root, maybe listed after a child; NULL without a skeleton */
    float *inverse_binds;
    float *pose; /* global */

    struct animation *animation; /* rest pose and clips, or NULL */

    /* The OBJ file that the mesh was read from, or NULL. It has what a rig does not: polygons,
     * materials, and several UVs or normals to a vertex. Writers keep those. */
    char *mesh_file;
    /* What its model file shows that a rig does not hold, such as "materials"; or NULL. Not owned.
     */
    const char *left_out;
};

/* The optional parts of a rig, as bits. */
enum rig_part {
    RIG_NORMALS = 1 << 0,
    RIG_TANGENTS = 1 << 1,
    RIG_UVS = 1 << 2,
    RIG_SKELETON = 1 << 3, /* parents and joint_names */
    RIG_DUAL_SHARES = 1 << 4,
    RIG_MORPHS = 1 << 5 /* which rig_allocate leaves to the caller */
};

struct rig_size {
    size_t vertices;
    size_t influences;
    size_t triangles;
    size_t joints;
    unsigned parts;
    size_t deltas; /* the entries of all morph targets */
};

/* Sets the counts and allocates every array, zeroed, except that matrices are the identity and
 * parents -1. With RIG_SKELETON the caller fills in each name. Refuses sizes past
 * datasets/input_limits.h. Here and below, a rig that failed to be made is left zeroed. */
bool rig_allocate(struct rig *rig, struct rig_size size, struct error *error);

/* Fails, naming the count and the limit, where rig_allocate would refuse. */
bool rig_check_size(struct rig_size size, struct error *error);

/* Fails for a file that holds only clips. */
bool rig_check_has_mesh(const struct rig *rig, const char *path, struct error *error);

struct rig_size rig_size_of(const struct rig *rig);

/* The memory that the arrays of a rig of this size take. */
size_t rig_bytes(struct rig_size size);

/* A deep copy, animation included. */
bool rig_copy(struct rig *copy, const struct rig *rig, struct error *error);

/* Frees the triangles, and the vertex attributes and morphs that are not in `parts`. */
void rig_strip(struct rig *rig, unsigned parts);

/* For when the vertices are no longer those of the OBJ file. */
void rig_forget_mesh_file(struct rig *rig);

/* A view of a normalised rig, for skinlab_bind. morph_table_attach adds the morph targets. */
skinlab_mesh rig_mesh(const struct rig *rig);

/* Accepts a zeroed or half-built rig, and leaves it zeroed. */
void rig_free(struct rig *rig);

#endif
