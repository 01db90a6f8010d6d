/* One interface for every weight solver. A new solver costs a file in this folder, its line in
 * solver.c and one in meson.build. */
#ifndef RIGGING_WEIGHTS_SOLVERS_SOLVER_H
#define RIGGING_WEIGHTS_SOLVERS_SOLVER_H

#include "rigging/crew.h"
#include "rigging/weights/shape/bones.h"
#include "rigging/weights/solvers/weight_table.h"

struct examples;
struct template_match;

/* Positions are in the surface's frame, so no solver sees the unit of length. */
struct problem {
    const struct surface *surface;
    const struct bones *bones;
    size_t max_influences;
    size_t resolution;                  /* cells along the longest side; 0 lets the solver choose */
    const struct template_match *match; /* or NULL */
    const struct examples *examples;    /* or NULL */
    struct crew crew;
    warning_sink *warn;
};

struct solver {
    const char *name;
    const char *description; /* one line */
    enum { TEMPLATE_UNUSED, TEMPLATE_OPTIONAL, TEMPLATE_NEEDED } template;
    bool takes_frames;
    bool repairs_head; /* head bleed is taken out afterwards, so that the result passes `check` */
    bool keeps_ratios; /* trim by dropping the lightest influences, and not by fading them out */
    /* Adds weights of any positive scale. A vertex left with none gets its nearest neighbour's. */
    bool (*solve)(const struct problem *problem, struct weight_table *table, struct error *error);
};

extern const struct solver distance_solver, voxel_solver, heat_solver, biharmonic_solver,
    nearest_solver, template_solver, dem_bones_solver;

/* Ends in NULL. */
extern const struct solver *const solvers[];

/* Fills a new table: every vertex has from 1 to max_influences weights that sum to 1. Free the
 * table even on failure. */
bool solver_run(const struct solver *solver, const struct problem *problem,
                struct weight_table *table, struct error *error);

#endif
