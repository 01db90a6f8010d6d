/* What an importer finds in a file, and how that becomes one rig. Messages from here down do not
 * name the file: model_read does. */
#ifndef DATASETS_FORMATS_SCENE_SCENE_H
#define DATASETS_FORMATS_SCENE_SCENE_H

#include "datasets/formats/scene/notes.h"
#include "datasets/rig.h"

#include <glib.h>

/* A node as a skin sees it. Skins that agree on the inverse bind share the joint. */
struct joint {
    uint32_t node;
    float inverse_bind[16];
};

struct part {
    char *name;
    bool skinned;
    size_t mesh_number; /* in the file */
    uint32_t node;
    /* Vertices and triangles. A rigid part has no influences, and is in its node's space.
     * Of its morphs only the targets are filled in, with numbers from scene_add_morph. */
    struct rig mesh;
    int32_t *triangle_materials; /* of each triangle, or -1; NULL for none */
    size_t origin;               /* for the importer's own use */
    size_t first_vertex;         /* in the rig, once arranged */
};

/* Takes a struct part. */
void part_clear(void *data);

struct scene {
    struct animation *animation;
    GPtrArray *node_names;
    GArray *joints;
    GHashTable *joint_numbers;
    GArray *morphs;
    GArray *materials;
    GArray *parts;
    GPtrArray *warnings;
    unsigned unread; /* bits of enum unread */
};

/* With room for this many clips. */
void scene_init(struct scene *scene, size_t clip_count);
void scene_clear(struct scene *scene);

/* A warning that was already given is dropped. */
G_GNUC_PRINTF(2, 3) void scene_warn(struct scene *scene, const char *format, ...);

/* A name from a file, made safe to print, for g_free; `kind` and `number` stand in for none. */
char *scene_name(const char *name, const char *kind, size_t number);

/* Its number is the count of those before it. It stays in place until the next is added. */
struct material *scene_add_material(struct scene *scene, const char *name);

/* These check what they are given, and own it even if they fail. Nodes come parents first. */
bool scene_add_node(struct scene *scene, struct node node, char *name, struct error *error);
bool scene_add_joint(struct scene *scene, struct joint joint, uint16_t *number,
                     struct error *error);
bool scene_add_morph(struct scene *scene, char *name, float weight, uint32_t *number,
                     struct error *error);
bool scene_add_part(struct scene *scene, struct part part, struct error *error);
void scene_add_clip(struct scene *scene, const char *name, size_t most_channels);
/* To the latest clip. Those of morphs do not count towards `most_channels`. */
bool scene_add_channel(struct scene *scene, struct channel channel, struct error *error);

/* Attaches the rigid parts, and numbers the vertices: skinned parts and then rigid ones, each in
 * the order of the file's meshes. */
bool scene_arrange(struct scene *scene, struct error *error);

/* Arranges the scene, and takes its vertices and its animation. A scene of clips alone gives a rig
 * with no vertices. */
bool scene_to_rig(struct scene *scene, struct rig *rig, struct model_notes *notes,
                  struct error *error);

/* Gives each rigid part one influence, and moves its vertices into that joint's bind space. */
bool scene_attach_rigid_parts(struct scene *scene, struct error *error);

/* Moves vertices, directions and morph targets, and keeps the triangles facing outwards. */
void mesh_transform(struct rig *mesh, const struct affine *affine);

/* Gives a mesh that has no arrays of influences one influence a vertex. */
void mesh_follow_joint(struct rig *mesh, uint16_t joint);

/* Takes the morphs of an arranged scene, and joins the targets of its parts. */
bool scene_join_morphs(struct scene *scene, struct rig *rig, struct error *error);

bool all_finite(const float *values, size_t count);
bool same_floats(const float *a, const float *b, size_t count);
/* Whether a vertex of one rig has the influences of a vertex of another, in the same order. */
bool same_weights(const struct rig *a, size_t in_a, const struct rig *b, size_t in_b);

#endif
