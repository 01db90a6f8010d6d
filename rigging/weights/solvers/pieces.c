#include "rigging/weights/solvers/pieces.h"

/* An island is a bone's own if that bone has this share of its weight. On a robot at least 80% of
 * the bones have one, and on a dressed human at most 55%. scripts/benchmarks/rig-weights measures
 * the gain. */
static const double own_share = 0.6, enough_bones = 2.0 / 3;

/* Fewer may well be a soft body and what it wears. */
enum { LEAST_PIECES = 4 };

struct piece {
    double area, lead, weight;
    uint32_t bone;
};

/* Boyer and Moore's vote: it ends on the bone that has over half of the weight, if one has. */
static void vote(struct piece *piece, uint32_t bone, double weight)
{
    piece->lead += bone == piece->bone ? weight : -weight;
    if (piece->lead < 0) {
        piece->bone = bone;
        piece->lead = -piece->lead;
    }
}

static bool is_owned(const struct piece *piece)
{
    return piece->weight > own_share * piece->area;
}

/* By island, for g_free. */
static struct piece *weigh_pieces(const struct surface *surface, const struct weight_table *table)
{
    struct piece *pieces = g_new0(struct piece, surface->vertex_count);
    for (size_t v = 0; v < surface->vertex_count; v++) {
        const struct influence *row = weight_row(table, v);
        for (const struct influence *i = row; i < row + table->width; i++)
            vote(&pieces[surface->islands[v]], i->bone, i->weight * surface->areas[v]);
    }
    for (size_t v = 0; v < surface->vertex_count; v++) {
        struct piece *piece = &pieces[surface->islands[v]];
        const struct influence *row = weight_row(table, v);
        piece->area += surface->areas[v];
        for (const struct influence *i = row; i < row + table->width; i++)
            piece->weight += i->bone == piece->bone ? i->weight * surface->areas[v] : 0;
    }
    return pieces;
}

void stiffen_pieces(const struct problem *problem, struct weight_table *table)
{
    const struct surface *surface = problem->surface;
    g_autofree struct piece *pieces = weigh_pieces(surface, table);
    g_autofree bool *has_piece = g_new0(bool, problem->bones->count);
    size_t owners = 0;
    for (const struct piece *piece = pieces; piece < pieces + surface->vertex_count; piece++) {
        owners += is_owned(piece) && !has_piece[piece->bone];
        has_piece[piece->bone] |= is_owned(piece);
    }
    if (owners < LEAST_PIECES || (double)owners < enough_bones * (double)problem->bones->count)
        return;
    /* A piece that holds the skin of a bone with no piece must bend, or that bone would move
     * nothing. */
    for (size_t v = 0; v < surface->vertex_count; v++) {
        const struct influence *heaviest = weight_row(table, v);
        if (heaviest->weight > 0.5f && !has_piece[heaviest->bone])
            pieces[surface->islands[v]].weight = 0;
    }
    for (size_t v = 0; v < surface->vertex_count; v++) {
        const struct piece *piece = &pieces[surface->islands[v]];
        for (size_t slot = 0; is_owned(piece) && slot < table->width; slot++)
            weight_row(table, v)[slot] = (struct influence){piece->bone, slot == 0};
    }
}
