/* An OBJ file to be written again with new positions and normals, and all else as it was.
 *
 * A vertex may use several normals, and a normal several vertices, while kernels take one of each.
 * So there is an entry to skin per pair in use: first the file's vertices, each with the first
 * normal that it uses, then the other pairs. */
#ifndef DATASETS_FORMATS_OBJ_OBJ_TEMPLATE_H
#define DATASETS_FORMATS_OBJ_OBJ_TEMPLATE_H

#include "datasets/formats/obj/obj.h"
#include "datasets/rig.h"

struct obj_pair {
    uint32_t vertex, normal;
};

struct obj_template {
    struct obj obj;
    uint32_t *first_normals;      /* by vertex, or OBJ_NONE; NULL if the file has no normals */
    struct obj_pair *other_pairs; /* sorted */
    size_t other_count;
    float *normals; /* xyz by entry, once posed; NULL if the file has no normals */
};

static inline size_t obj_entry_count(const struct obj_template *template)
{
    return template->obj.counts[OBJ_POSITION] + template->other_count;
}

/* These two are for a file that has normals. */
static inline struct obj_pair obj_entry_pair(const struct obj_template *template, size_t entry)
{
    size_t vertices = template->obj.counts[OBJ_POSITION];
    return entry < vertices ? (struct obj_pair){(uint32_t)entry, template->first_normals[entry]}
                            : template->other_pairs[entry - vertices];
}

bool obj_find_entry(const struct obj_template *template, struct obj_pair pair, size_t *entry);

/* Borrows `path`, and keeps the file open. */
bool obj_template_read(struct obj_template *template, const char *path, struct error *error);

/* Moves the positions and any normals of `part` to its pose, in place. */
typedef bool obj_poser(struct rig *part, void *context, struct error *error);

/* Poses the file's positions and normals with the weights and joints of `rig`. Call it once. The
 * first part is the file's vertices. The other pairs follow in parts of bounded size, since a
 * flat-shaded mesh has five times as many of those. */
bool obj_template_pose(struct obj_template *template, const struct rig *rig, obj_poser *pose,
                       void *context, struct error *error);

/* Writes a posed template, with its normals at unit length. A normal that now differs between the
 * vertices that share it becomes several, and the faces are renumbered. */
bool obj_template_print(struct obj_template *template, FILE *stream, struct error *error);

/* Accepts a zeroed one, and one that failed to be read. */
void obj_template_free(struct obj_template *template);

#endif
