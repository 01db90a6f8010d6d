/* A <node>'s transform is a stack of elements, such as <translate> and <rotate>, and a clip may key
 * any number in any of them. */
#ifndef DATASETS_FORMATS_COLLADA_COLLADA_TRANSFORM_H
#define DATASETS_FORMATS_COLLADA_COLLADA_TRANSFORM_H

#include "datasets/animate/affine.h"
#include "datasets/formats/collada/collada_curve.h"

/* A curve for a run of the numbers in an element. */
struct collada_track {
    const xmlNode *element;
    size_t first;
    struct collada_curve curve;
};

/* How many numbers an element of the stack holds; 0 for any other element. */
size_t collada_step_width(const xmlNode *element);

/* The elements of a node's stack, checked, for g_ptr_array_unref; or NULL. */
GPtrArray *collada_read_stack(struct collada *document, const xmlNode *node);

/* The local transform, with its translation times `unit`. NULL `tracks` give it at rest. */
struct affine collada_stack_at(const GPtrArray *stack, const GArray *tracks, double time,
                               double unit);

struct affine affine_from_rows(const float rows[16]);

#endif
