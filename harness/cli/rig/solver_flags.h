/* What `rig bind`, `rig bakeoff` and `rig fit` share: their flags, the template, and progress. */
#ifndef HARNESS_CLI_RIG_SOLVER_FLAGS_H
#define HARNESS_CLI_RIG_SOLVER_FLAGS_H

#include "harness/cli/rig/rig_command.h"
#include "rigging/weights/weights.h"

/* The spec of the template, where --template gives none. */
#define DEFAULT_TEMPLATE "humanoid"

/* Exits with the names there are if none has this one. */
const struct solver *solver_named(const char *name);

struct solver_command {
    struct rig_command base;
    struct twins twins;
    struct weight_options options; /* all but the solver; it points into this struct */

    char *template_spec, *joint_map, *frames; /* NULL unless given */
    gboolean no_weld;
    struct rig template;
    bool *joints;
};

static inline bool names_template(const struct solver_command *command)
{
    return command->template_spec || command->joint_map;
}

/* As rig_command_start, with the solvers' flags after those of `usage`. */
void solver_command_start(struct solver_command *command, struct usage usage, unsigned takes,
                          int argc, char **argv);
int solver_command_end(struct solver_command *command, bool ok, const struct error *error);

/* solve_weights with that solver, showing progress if it takes long. */
enum solve_status solver_command_solve(struct solver_command *command, const struct solver *solver,
                                       struct rig *result, double *seconds, struct error *error);

#endif
