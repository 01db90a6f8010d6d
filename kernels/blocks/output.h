/* Where a job's results go, and the copy from the stage that suits any output. */
#ifndef SKINLAB_BLOCKS_OUTPUT_H
#define SKINLAB_BLOCKS_OUTPUT_H

#include "blocks/layout.h"

enum { UV = MOST_ATTRIBUTES, FIELDS }; /* of a vertex: its attributes, then its uv */

/* How blocks are written. */
enum route {
    /* From lanes in the caller's order, with whole vectors: */
    TO_ARRAYS,   /* each field has an array with no gaps */
    TO_VERTICES, /* whole packed vertices */
    /* From lanes in any order: */
    TO_SCATTER, /* vertex by vertex; its fields follow each other, at any stride */
    TO_STAGE
};

/* Words that follow each other both on the stage and in the output. On the stage, float attributes
 * have a plane each. In any other format a vertex's words run on through the planes. */
struct span {
    char *at;
    size_t stride;
    unsigned first_word, words;
};

struct output {
    struct format format;
    enum route best;  /* the first route that fits */
    bool scatters;    /* TO_SCATTER fits */
    bool whole;       /* vertices have no gaps, within or between them */
    bool stream;      /* bypass the cache; there are no gaps, and blocks are aligned */
    char *at[FIELDS]; /* of vertex 0 */
    size_t strides[FIELDS];
    size_t span_count;
    struct span spans[2 * FIELDS];
};

struct stage {
    _Alignas(CACHE_LINE) char bytes[STAGE_PLANES * STAGE_PITCH];
};

/* Blocks will start at `begin`, and on multiples of `lanes` from there. */
void skinlab_describe_output(struct format format, const skinlab_output *given, size_t begin,
                             size_t lanes, unsigned specialised, uint32_t flags,
                             struct output *output);

/* Copies a span of the `count` vertices in `table` to `to`, a stride apart. */
void skinlab_copy_span(const struct stage *stage, const uint16_t *table, size_t count,
                       const struct span *span, char *to);

/* Grows the box by the position at `xyz`, which may have any alignment. */
void skinlab_grow_box(skinlab_box *box, const char *xyz);

#endif
