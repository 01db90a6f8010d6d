/* A robot or a jointed doll is built of stiff pieces, which must not bend at their ends. */
#ifndef RIGGING_WEIGHTS_SOLVERS_PIECES_H
#define RIGGING_WEIGHTS_SOLVERS_PIECES_H

#include "rigging/weights/solvers/solver.h"

/* If most bones have an island of their own, gives each such island wholly to its bone. The rows
 * of the table must sum to about 1. */
void stiffen_pieces(const struct problem *problem, struct weight_table *table);

#endif
