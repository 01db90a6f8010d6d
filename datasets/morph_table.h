/* A rig's morph targets end to end, as skinlab_mesh takes them. */
#ifndef DATASETS_MORPH_TABLE_H
#define DATASETS_MORPH_TABLE_H

#include "datasets/rig.h"

struct morph_table {
    size_t target_count;
    uint32_t *offsets;
    struct morph_target all; /* with normals and tangents if the rig and any target have them */
};

/* A copy, so make it once the vertices are in their final order. */
bool morph_table_create(struct morph_table *table, const struct rig *rig, struct error *error);

/* Points `mesh` at the table. A zeroed table has no targets. */
void morph_table_attach(const struct morph_table *table, skinlab_mesh *mesh);

void morph_table_free(struct morph_table *table);

#endif
