/* The objects of an FBX tree, their properties, and the links between them. Version 7 links by id
 * and 6.1 by name; above this module they look alike. */
#ifndef DATASETS_FORMATS_FBX_FBX_OBJECTS_H
#define DATASETS_FORMATS_FBX_FBX_OBJECTS_H

#include "datasets/formats/fbx/fbx_values.h"

enum fbx_kind {
    FBX_OTHER,
    FBX_MODEL, /* a node of the scene */
    FBX_MESH,
    FBX_SURFACE, /* NURBS or a patch */
    FBX_SKIN,
    FBX_CLUSTER, /* one joint's weights in a skin */
    FBX_BLEND_SHAPE,
    FBX_SHAPE_CHANNEL,
    FBX_SHAPE,
    FBX_CACHE,
    FBX_CONSTRAINT,
    FBX_CAMERA,
    FBX_LIGHT,
    FBX_POSE,
    FBX_STACK,
    FBX_LAYER,
    FBX_CURVE_NODE,
    FBX_CURVE,
    FBX_MATERIAL,
    FBX_TEXTURE,
    FBX_VIDEO
};

/* "The source belongs to the target", or to one property of it. */
struct fbx_link {
    struct fbx_object *source, *target;
    const char *property; /* or NULL */
    struct fbx_link *next_source, *next_target;
};

struct fbx_object {
    enum fbx_kind kind;
    struct fbx_element *element; /* in 6.1, a mesh shares its model's */
    int64_t id;                  /* in version 7 */
    const char *name;
    struct fbx_link *sources, *targets; /* in the file's order */
    GHashTable *properties;             /* made on first use */
    struct fbx_object *template;        /* gives the defaults, or NULL */
    int32_t number;                     /* among the nodes or the materials, once they are read */
};

struct fbx_file {
    struct fbx_tree tree;
    GPtrArray *objects; /* in the file's order */
    GPtrArray *templates;
    GHashTable *by_key;
    const struct fbx_object *ambiguous; /* one that has the key of an earlier one, or NULL */
    struct fbx_link *links;
    GStringChunk *strings;
    struct fbx_object settings;
    double ticks_per_second;
};

/* Borrows the bytes. Call fbx_file_clear even if it fails. */
bool fbx_file_read(struct fbx_file *file, GBytes *contents, struct error *error);
void fbx_file_clear(struct fbx_file *file);

/* The object that an id or, in 6.1, a name refers to; or NULL. */
struct fbx_object *fbx_find(struct fbx_file *file, struct fbx_value key);

/* A copy of a text that lasts as long as the file; "" for any other value. */
const char *fbx_string(struct fbx_file *file, struct fbx_value value);

/* From this link on, the first whose source is of the kind; or NULL. */
struct fbx_link *fbx_link_from(struct fbx_link *link, enum fbx_kind kind);

#define FBX_EACH_SOURCE(link, object, kind)                                                        \
    for (struct fbx_link * (link) = fbx_link_from((object)->sources, kind); (link);                \
         (link) = fbx_link_from((link)->next_source, kind))

/* The first source of the kind, or NULL. */
struct fbx_object *fbx_source(const struct fbx_object *object, enum fbx_kind kind);

/* The element that lists an object's properties, and one of them; or NULL. Neither is a default. */
struct fbx_element *fbx_property_list(const struct fbx_element *element);
struct fbx_element *fbx_own_property(struct fbx_file *file, struct fbx_object *object,
                                     const char *name);

/* The values of a property's element that come before its content: name, types and flags. */
size_t fbx_property_header(const struct fbx_element *property);

/* Overwrites `values` with as many numbers as the object or its template gives, and says whether
 * there were any. */
bool fbx_numbers(struct fbx_file *file, struct fbx_object *object, const char *name, size_t count,
                 double *values);
double fbx_number(struct fbx_file *file, struct fbx_object *object, const char *name,
                  double otherwise);

/* Puts the object's kind and name before the message, and returns false. */
bool fbx_blame_object(const struct fbx_object *object, struct error *error);

/* Links let a small file have one object read any number of times. Each reading pays fbx_spend
 * here for looking through the object's elements and sources. */
bool fbx_visit(struct fbx_file *file, const struct fbx_object *object, struct error *error);

#endif
