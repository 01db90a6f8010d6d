/* Morph targets: shapes that are added to a mesh before it is skinned.
 *
 * A morph is what an artist names and a clip keys, such as "smile", and has one weight. Most morphs
 * have one target, which is added in proportion to that weight. FBX's in-between shapes give a
 * morph several, and the mesh then passes through each in turn as the weight grows. Kernels know
 * only targets. Every pointer comes from malloc. */
#ifndef DATASETS_MORPH_H
#define DATASETS_MORPH_H

#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

struct morph {
    char *name;
    float weight;  /* the default, where no clip keys it */
    float applied; /* the weight that the rig's vertices now show; rig_morph changes it */
};

struct morph_target {
    uint32_t morph;
    float full_weight; /* the morph's weight at which the mesh has just this shape: usually 1 */
    size_t count;
    uint32_t *vertices; /* ascending */
    /* What is added to those vertices, xyz each. */
    float *positions;
    float *normals;  /* or NULL */
    float *tangents; /* or NULL */
};

struct morphs {
    size_t count;
    struct morph *list;
    size_t target_count;
    struct morph_target *targets; /* by morph, then by full weight; no two agree in both */
};

/* Gives a target `count` zeroed entries. Fails only for lack of memory. */
bool morph_target_allocate(struct morph_target *target, size_t count, bool normals, bool tangents);
void morph_target_free(struct morph_target *target);

/* Appends a target of `count` zeroed entries with a full weight of 1, for the caller to fill in. It
 * stays in place until the next is added. NULL for lack of memory. */
struct morph_target *morphs_add_target(struct morphs *morphs, uint32_t morph, size_t count,
                                       bool normals, bool tangents, struct error *error);

/* Copies entry `from` of `source` to entry `to` of `target`, as a change to `vertex`. */
void morph_target_copy_entry(struct morph_target *target, size_t to, uint32_t vertex,
                             const struct morph_target *source, size_t from);

/* The entry that moves `vertex`, or the count if none does. */
size_t morph_target_find(const struct morph_target *target, size_t vertex);

/* Removes the entries that add nothing. */
void morph_target_drop_zeros(struct morph_target *target);

/* Fails on a vertex that is out of range or out of order, and on a number that is not finite. */
bool morph_target_check(const struct morph_target *target, size_t vertex_count,
                        struct error *error);

/* Fails only for lack of memory, and leaves a copy that morphs_free accepts. */
bool morphs_copy(struct morphs *copy, const struct morphs *morphs);

/* Accepts half-built morphs, and leaves them zeroed. */
void morphs_free(struct morphs *morphs);

#endif
