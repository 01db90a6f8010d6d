/* The tree of models, and their transforms as a rig's nodes can hold them.
 *
 * In its parent, a model's transform is
 *
 *     translation x rotation offset x rotation pivot x pre-rotation x rotation / post-rotation
 *     / rotation pivot x scaling offset x scaling pivot x scaling / scaling pivot
 *
 * which is again one translation, one rotation and one scale. Two of FBX's three kinds of
 * inheritance keep the parent's scale out of the child's rotation. Where that scale is uniform, the
 * child's own scale makes up for it. Elsewhere a helper node between the two undoes it. */
#ifndef DATASETS_FORMATS_FBX_FBX_NODES_H
#define DATASETS_FORMATS_FBX_FBX_NODES_H

#include "datasets/animate/animation.h"
#include "datasets/formats/fbx/fbx_rotation.h"
#include "datasets/formats/fbx/fbx_takes.h"

enum fbx_property {
    FBX_TRANSLATION,
    FBX_ROTATION,
    FBX_SCALING,
    FBX_PRE_ROTATION,
    FBX_POST_ROTATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_PROPERTY_COUNT
};

extern const char *const fbx_property_names[FBX_PROPERTY_COUNT];

/* As InheritType numbers them. */
enum fbx_inheritance {
    FBX_SCALE_AFTER_ROTATION, /* RrSs: the parent's scale acts along the child's own axes */
    FBX_ORDINARY,             /* RSrs */
    FBX_SCALE_COMPENSATED     /* Rrs: Maya's segment scale compensation */
};

struct fbx_node {
    struct fbx_object *model;
    struct fbx_node *parent;
    struct fbx_node *scale_source; /* whose whole scale multiplies its own, or NULL */
    enum fbx_inheritance inheritance;
    int order;
    bool bone, in_skeleton; /* the second: whether it is a bone or below one */
    bool oriented;          /* whether its pre- and post-rotation count */
    double rest[FBX_PROPERTY_COUNT][3];
    struct fbx_rotation pre, post; /* at rest */
    struct affine geometric;       /* moves its mesh, and not its children */

    bool has_special_child; /* one whose inheritance is not ordinary */
    bool uneven;            /* whether such a child ever meets a scale that is not uniform */
    uint32_t number;        /* in the scene; its helper, if it has one, comes just before */

    const GArray *tracks[FBX_PROPERTY_COUNT]; /* in the chosen take */
};

struct fbx_nodes {
    size_t count;
    struct fbx_node *list; /* parents first; a model's `number` is its place here */
};

/* Free `list` even if it fails. */
bool fbx_nodes_read(struct fbx_nodes *nodes, struct fbx_file *file, const struct fbx_takes *takes,
                    struct error *error);

/* NULL chooses the rest pose. */
bool fbx_nodes_choose(struct fbx_nodes *nodes, struct fbx_tree *tree, const struct fbx_take *take,
                      struct error *error);

static inline bool fbx_has_helper(const struct fbx_node *node)
{
    return node->parent && node->inheritance != FBX_ORDINARY && node->parent->uneven;
}

/* One part of a node's transform, or its helper's scale. */
struct fbx_part_of {
    const struct fbx_node *node;
    enum channel_path path;
    bool helper;
};

/* Takes a struct fbx_part_of. */
void fbx_node_sample(void *part, double time, double value[4]);

/* Appends the tracks that the part depends on, and returns how many properties a sample reads. */
size_t fbx_node_tracks(struct fbx_part_of part, GPtrArray *tracks);

#endif
