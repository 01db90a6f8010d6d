/* The values of an element, whichever way the file encodes them. */
#ifndef DATASETS_FORMATS_FBX_FBX_VALUES_H
#define DATASETS_FORMATS_FBX_FBX_VALUES_H

#include "datasets/formats/fbx/fbx_tree.h"

enum fbx_type {
    FBX_NONE,   /* past the last value */
    FBX_NUMBER, /* or a single letter, as its code */
    FBX_TEXT,   /* or raw bytes */
    FBX_ARRAY   /* binary only; see fbx_array_read */
};

struct fbx_value {
    enum fbx_type type;
    double real;
    int64_t integer;   /* 0 unless the number is whole */
    const char *bytes; /* of text, not terminated; of an array, from its type code on */
    size_t length;
};

struct fbx_cursor {
    const struct fbx_tree *tree;
    const char *at, *end;
};

/* Here and below, a NULL element has no values. */
struct fbx_cursor fbx_values(const struct fbx_tree *tree, const struct fbx_element *element);
struct fbx_value fbx_next(struct fbx_cursor *cursor);
struct fbx_value fbx_value_at(const struct fbx_tree *tree, const struct fbx_element *element,
                              size_t index);

/* Where the next value's bytes start, and where an element's last value ends. */
const char *fbx_value_start(const struct fbx_cursor *cursor);
const char *fbx_values_stop(const struct fbx_tree *tree, const struct fbx_element *element);

/* The first value of the child that has this name. */
struct fbx_value fbx_field(const struct fbx_tree *tree, const struct fbx_element *parent,
                           const char *name);

bool fbx_says(struct fbx_value value, const char *text);

/* Indices and times fit a double exactly, so one type serves every array. */
struct fbx_array {
    size_t count;
    double *values;
};

/* All the numbers of an element: an array in version 7, a list of values in 6.1. They are finite,
 * and their count is a multiple of `width`. */
bool fbx_array_read(struct fbx_tree *tree, const struct fbx_element *element, size_t width,
                    struct fbx_array *array, struct error *error);

/* The same, for a caller who takes numbers that are not finite. */
bool fbx_array_read_any(struct fbx_tree *tree, const struct fbx_element *element,
                        struct fbx_array *array, struct error *error);

/* Reads whole numbers from 0 to below `limit`. */
bool fbx_indices_read(struct fbx_tree *tree, const struct fbx_element *element, size_t limit,
                      struct fbx_array *array, struct error *error);

static inline void fbx_array_clear(struct fbx_array *array)
{
    g_free(array->values);
    *array = (struct fbx_array){0};
}

/* Declares an array that is freed at the end of its scope. */
#define FBX_SCOPED_ARRAY(name) __attribute__((cleanup(fbx_array_clear))) struct fbx_array name = {0}

#endif
