/* New weights for a rig: the work of `skinlab rig bind`. */
#ifndef RIGGING_WEIGHTS_WEIGHTS_H
#define RIGGING_WEIGHTS_WEIGHTS_H

#include "rigging/weights/solvers/solver.h"

struct weight_options {
    const struct solver *solver;
    size_t max_influences;
    const uint32_t *welds;      /* as the groups of `struct twins`; NULL welds nothing */
    const bool *joints;         /* that may get weight; NULL: those that have some, else all */
    size_t rigid_vertices;      /* the last ones, which take no part and keep their joint */
    size_t resolution;          /* of the voxels; 0 lets the solver choose */
    const struct rig *template; /* or NULL, unless the solver needs one */
    const char *joint_map;      /* a file, or NULL */
    const char *frames;         /* a folder, or NULL */
    struct crew crew;
    warning_sink *warn;
};

enum solve_status {
    SOLVE_DONE,
    SOLVE_TEMPLATE_UNFIT, /* the error says why */
    SOLVE_FAILED
};

/* Makes `result` a copy of the rig with new weights, or leaves it zeroed. */
enum solve_status solve_weights(const struct rig *rig, const struct weight_options *options,
                                struct rig *result, struct error *error);

/* Gives the vertices that have no weight a smooth blend of their surroundings', and changes no
 * other. `welds` is as in the options. */
bool fill_weights(struct rig *rig, const uint32_t *welds, struct error *error);

#endif
