/* The steps of collada_import, in their order, and what they share. */
#ifndef DATASETS_FORMATS_COLLADA_COLLADA_STEPS_H
#define DATASETS_FORMATS_COLLADA_COLLADA_STEPS_H

#include "datasets/formats/collada/collada_transform.h"
#include "datasets/formats/scene/scene.h"

struct collada_clip {
    const char *name;
    double start, duration;
    GPtrArray *targets; /* each <node> or morph weights' <source> that it keys */
    GHashTable *tracks; /* by target: a GArray of struct collada_track */
};

/* A <node>, once for each place where the scene shows it. */
struct collada_instance {
    xmlNode *element;
    uint32_t first_link, node; /* the scene's nodes for it, which are one unless it shears */
    size_t end;                /* of its descendants, which follow it */
    size_t scope;              /* tells apart the copies that <instance_node> makes */
};

struct collada_import {
    struct collada document;
    struct scene *scene;
    const char *archive; /* the path of the .zae that holds the document, or NULL */
    double unit;         /* in metres */
    struct affine axes;  /* the turn that puts y up */
    GArray *clips, *instances;
    GHashTable *places;    /* a GArray of size_t instances by <node>; of first morphs by <source> */
    GHashTable *named;     /* a GArray of size_t instances by "ATTRIBUTE VALUE" */
    GHashTable *materials; /* numbers by <material> */
    GHashTable *still_nodes; /* numbers, by name */
};

/* Appends to the GArray that a table has for `key`, which is made if need be. */
void collada_add_to(GHashTable *table, void *key, const void *item, guint size);

bool collada_read_clips(struct collada_import *import);
void collada_clip_clear(void *data);

bool collada_add_nodes(struct collada_import *import);

/* What an <instance_geometry> or <instance_controller> shows. */
bool collada_add_shown(struct collada_import *import, size_t instance, xmlNode *shown);

bool collada_add_clips(struct collada_import *import);

/* A piece of a mesh: the file's position that each vertex was made from. */
struct collada_piece {
    struct part part;
    GArray *points;
};

/* Reads a <triangles> or the like. End with collada_piece_clear, even if this fails. */
bool collada_read_piece(struct collada_import *import, xmlNode *primitive,
                        struct collada_piece *piece);
void collada_piece_clear(struct collada_piece *piece);

struct collada_skin {
    xmlNode *element;
    struct affine to_bind_space;
    GArray *joints;  /* uint16_t, by the skin's own numbers */
    GArray *offsets; /* uint32_t, of each position's influences */
    const int32_t *indices;
    size_t stride, joint_offset, weight_offset; /* in `indices` */
    struct source weights;
};

/* End with collada_skin_clear, even if this fails. */
bool collada_read_skin(struct collada_import *import, size_t instance, xmlNode *shown,
                       struct collada_skin *skin);
bool collada_apply_skin(struct collada_import *import, const struct collada_skin *skin,
                        struct collada_piece *piece);
void collada_skin_clear(struct collada_skin *skin);

/* The scene's number for the material that `shown` gives this symbol, or -1. */
int32_t collada_material(struct collada_import *import, const xmlNode *shown, const char *symbol);

#endif
