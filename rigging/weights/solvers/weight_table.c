#include "rigging/weights/solvers/weight_table.h"

/* A share of a vertex too small to see, which would still cost a kernel a whole influence. */
static const double speck = 1e-4;

bool weight_table_create(struct weight_table *table, size_t vertex_count, size_t width,
                         struct error *error)
{
    *table = (struct weight_table){.vertex_count = vertex_count, .width = width};
    table->influences = g_try_new0(struct influence, vertex_count * width);
    return table->influences ||
           FAIL(error, "out of memory for the weights: try a lower --max-influences");
}

/* Equal weights go by bone, so that the order of adding does not matter. */
static bool outweighs(struct influence a, struct influence b)
{
    return a.weight > b.weight || (a.weight == b.weight && a.bone < b.bone);
}

void weight_table_add(struct weight_table *table, size_t vertex, size_t bone, double weight)
{
    struct influence added = {(uint32_t)bone, (float)weight}, *row = weight_row(table, vertex);
    size_t slot = table->width - 1;
    if (!outweighs(added, row[slot]))
        return;
    for (; slot > 0 && outweighs(added, row[slot - 1]); slot--)
        row[slot] = row[slot - 1];
    row[slot] = added;
}

void weight_table_add_bone(struct weight_table *table, size_t bone, const double *weights)
{
#pragma omp critical(weight_table)
    for (size_t v = 0; v < table->vertex_count; v++)
        weight_table_add(table, v, bone, weights[v]);
}

/* Takes `offset` off each weight, and drops those that are then at most `least`. */
static void normalise(struct influence *row, size_t count, double offset, double least)
{
    double sum = 0;
    for (size_t i = 0; i < count && row[i].weight - offset > least; i++)
        sum += row[i].weight - offset;
    for (size_t i = 0; i < count; i++) {
        double weight = row[i].weight - offset;
        row[i].weight = weight > least ? (float)(weight / sum) : 0;
    }
}

void weight_table_finish(struct weight_table *table, bool fade)
{
    size_t kept = table->width - 1;
    for (size_t v = 0; v < table->vertex_count; v++) {
        struct influence *row = weight_row(table, v);
        /* Where the whole row is level, fading would leave only rounding errors. */
        double offset = fade ? MIN(row[kept].weight, 0.95 * row[0].weight) : 0;
        row[kept].weight = 0;
        normalise(row, kept, offset, speck * (row[0].weight - offset));
    }
}
