/* The heaviest few weights of each vertex, so that no solver holds vertices x bones of them. */
#ifndef RIGGING_WEIGHTS_SOLVERS_WEIGHT_TABLE_H
#define RIGGING_WEIGHTS_SOLVERS_WEIGHT_TABLE_H

#include "support/error.h"

#include <glib.h>
#include <stdint.h>

struct influence {
    uint32_t bone;
    float weight; /* 0 in an unused slot */
};

struct weight_table {
    size_t vertex_count;
    size_t width;                 /* one more than a vertex keeps in the end */
    struct influence *influences; /* a row per vertex, heaviest first; for g_free */
};

static inline struct influence *weight_row(const struct weight_table *table, size_t vertex)
{
    return table->influences + vertex * table->width;
}

bool weight_table_create(struct weight_table *table, size_t vertex_count, size_t width,
                         struct error *error);

/* Each bone at most once a vertex. What is not positive is left out. Threads may add to different
 * vertices at once. */
void weight_table_add(struct weight_table *table, size_t vertex, size_t bone, double weight);

/* A weight for every vertex. Threads may add different bones at once. */
void weight_table_add_bone(struct weight_table *table, size_t bone, const double *weights);

/* Empties the last slot of each row, drops specks and normalises. With `fade`, the last slot's
 * weight is first taken off the others: an influence then reaches 0 just where another takes its
 * place, and trimming leaves no step in the skin. */
void weight_table_finish(struct weight_table *table, bool fade);

#endif
