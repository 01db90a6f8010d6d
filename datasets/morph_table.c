#include "datasets/morph_table.h"

#include <stdlib.h>

bool morph_table_create(struct morph_table *table, const struct rig *rig, struct error *error)
{
    const struct morphs *morphs = &rig->morphs;
    struct rig_size size = rig_size_of(rig);
    bool normals = false, tangents = false;
    for (size_t t = 0; t < morphs->target_count; t++) {
        normals |= rig->normals && morphs->targets[t].normals;
        tangents |= rig->tangents && morphs->targets[t].tangents;
    }
    *table = (struct morph_table){.target_count = morphs->target_count};
    if (!rig_check_size(size, error))
        return false;
    table->offsets = calloc(morphs->target_count + 1, sizeof *table->offsets);
    if (!table->offsets || !morph_target_allocate(&table->all, size.deltas, normals, tangents)) {
        morph_table_free(table);
        return FAIL(error, "out of memory for %zu morph deltas", size.deltas);
    }
    uint32_t next = 0;
    for (size_t t = 0; t < morphs->target_count; t++) {
        const struct morph_target *target = &morphs->targets[t];
        for (size_t i = 0; i < target->count; i++)
            morph_target_copy_entry(&table->all, next++, target->vertices[i], target, i);
        table->offsets[t + 1] = next;
    }
    return true;
}

void morph_table_attach(const struct morph_table *table, skinlab_mesh *mesh)
{
    mesh->morph_count = table->target_count;
    mesh->morph_offsets = table->offsets;
    mesh->morph_vertices = table->all.vertices;
    mesh->morph_positions = table->all.positions;
    mesh->morph_normals = table->all.normals;
    mesh->morph_tangents = table->all.tangents;
}

void morph_table_free(struct morph_table *table)
{
    free(table->offsets);
    morph_target_free(&table->all);
    *table = (struct morph_table){0};
}
