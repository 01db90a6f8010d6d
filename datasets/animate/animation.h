/* A rig's rest pose and clips, kept as authored: a tree of nodes whose local transforms are keyed.
 * Nodes that are no joint, such as an armature's root, take part too. Every pointer comes from
 * malloc and belongs to the animation. */
#ifndef DATASETS_ANIMATE_ANIMATION_H
#define DATASETS_ANIMATE_ANIMATION_H

#include "datasets/animate/affine.h"
#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

struct node {
    int32_t parent; /* an earlier node, or -1 */
    /* At rest. The local transform is matrix x translation x rotation x scale; `matrix` is the
     * identity unless the source gave one. */
    float matrix[16];
    float translation[3];
    float rotation[4]; /* a quaternion, xyzw */
    float scale[3];
};

enum channel_path { CHANNEL_TRANSLATION, CHANNEL_ROTATION, CHANNEL_SCALE, CHANNEL_WEIGHT };
enum interpolation { INTERPOLATION_STEP, INTERPOLATION_LINEAR, INTERPOLATION_CUBIC };

struct channel {
    uint32_t node; /* for CHANNEL_WEIGHT, one of the rig's morphs */
    enum channel_path path;
    enum interpolation interpolation;
    size_t key_count;
    float *times; /* seconds, never decreasing; two keys at one time make a jump */
    /* 3 floats a key, 4 for a rotation, 1 for a weight. A cubic key has three such: in-tangent,
     * value and out-tangent. */
    float *values;
};

struct clip {
    char *name;
    float duration;
    size_t channel_count;
    struct channel *channels; /* of nodes */
    size_t morph_channel_count;
    struct channel *morph_channels;
};

struct animation {
    size_t node_count;
    struct node *nodes;
    char **node_names;     /* NULL if the source names none; else no entry is NULL */
    float metres_per_unit; /* 0 if the source does not say */
    size_t joint_count;
    uint32_t *joint_nodes;
    size_t clip_count;
    struct clip *clips;
};

/* Writes each joint's global matrix at `time`, which is clamped to the clip. A NULL clip gives the
 * rest pose. Gives the same bytes on every machine. Fails only for lack of memory. */
bool animation_sample(const struct animation *animation, const struct clip *clip, double time,
                      float *pose, struct error *error);

/* Writes every node's global transform instead. */
bool animation_sample_nodes(const struct animation *animation, const struct clip *clip, double time,
                            struct affine *globals, struct error *error);

/* Writes the weights of the morphs that the clip keys, and leaves the others. */
void clip_sample_morphs(const struct clip *clip, double time, float *weights);

/* The clip that `choice` names or, failing that, numbers from 0. Else NULL, with a message that
 * lists the clips. `animation` may be NULL. */
const struct clip *animation_find_clip(const struct animation *animation, const char *choice,
                                       struct error *error);

/* A node that leaves its parent's transform as it is. */
struct node node_identity(int32_t parent);

/* Whether `matrix` is other than the identity. */
bool node_has_matrix(const struct node *node);

/* The same transform without a matrix, and without any shear that the matrix had. */
struct node node_in_parts(const struct node *node);

/* The floats in one value, and in all of `values`. */
size_t channel_width(const struct channel *channel);
size_t channel_value_count(const struct channel *channel);

/* Appends a joint on a new root node that never moves. */
bool animation_add_still_joint(struct animation *animation, struct error *error);

/* A deep copy, or NULL for lack of memory. */
struct animation *animation_copy(const struct animation *animation, struct error *error);

/* Frees the struct too. Accepts NULL and a half-built animation. */
void animation_free(struct animation *animation);

#endif
