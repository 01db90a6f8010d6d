/* The numbers and names in a COLLADA document. Each array is parsed once, and belongs to it. */
#ifndef DATASETS_FORMATS_COLLADA_COLLADA_VALUES_H
#define DATASETS_FORMATS_COLLADA_COLLADA_VALUES_H

#include "datasets/formats/collada/collada_document.h"

/* The floats, or int32_t, in an element; none in a NULL element. NULL on failure. */
const GArray *collada_floats(struct collada *document, xmlNode *element);
const GArray *collada_integers(struct collada *document, xmlNode *element);

/* Exactly `count` finite floats. */
const float *collada_fixed(struct collada *document, xmlNode *element, size_t count);

/* These leave `*value` alone if the attribute is absent. */
bool collada_whole(struct collada *document, const xmlNode *element, const char *attribute,
                   size_t *value);
bool collada_real(struct collada *document, const xmlNode *element, const char *attribute,
                  double *value);

/* A <source>, whose items all lie within its array. It has floats or else words. */
struct source {
    xmlNode *element, *array;
    size_t count, stride;
    size_t length; /* of the array from the first item on */
    const float *floats;
    char *const *words;
    size_t columns[3]; /* where in an item its first named parameters are */
};

enum { SOURCE_WORDS = 0 };

/* The source of the <input> with this semantic, whose items have at least `width` floats. */
bool collada_input(struct collada *document, xmlNode *parent, const char *semantic, size_t width,
                   struct source *source);
bool collada_source(struct collada *document, xmlNode *input, size_t width, struct source *source);

#endif
