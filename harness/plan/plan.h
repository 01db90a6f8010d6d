/* What to run: one or more sweeps, each a product of lists. docs/plans.md has the file format. */
#ifndef HARNESS_PLAN_PLAN_H
#define HARNESS_PLAN_PLAN_H

#include <cJSON.h>

#include "harness/plan/selection.h"
#include "support/error.h"

#define PLAN_FORMAT 1
#define DEFAULT_TIMEOUT 10

struct plan {
    GPtrArray *sweeps; /* of struct selection, with only the flags before SELECT_PLUGIN */
    char **plugins;    /* never NULL */
    char **compilers, **flag_sets; /* for those that are sources; NULL for the default */
    double tolerance;
    double direction_tolerance; /* 0 to follow from `tolerance` */
    size_t repetitions;
    double min_time; /* seconds per repetition */
    double timeout;  /* seconds before a call on a small mesh counts as hung */
};

/* Starts from --plan or --preset, if given; any other flag then replaces that list in every sweep.
 * With no dataset from either, the sweeps are those of the preset `quick`. */
struct plan *plan_from_selection(const struct selection *selection, struct error *error);

/* That second step alone. */
bool plan_override(struct plan *plan, const struct selection *selection, struct error *error);

/* Relative paths are taken from `folder`, or left alone if that is NULL. */
struct plan *plan_from_json(const cJSON *json, const char *folder, struct error *error);
cJSON *plan_to_json(const struct plan *plan);

/* Replaces the path of each plugin, rig folder, model file and file of clips, also inside `tile:`,
 * by what `map` returns, from g_malloc. So too a compiler's path, and the paths among its flags. */
void plan_map_paths(struct plan *plan, char *(*map)(const char *path, void *context),
                    void *context);

/* Makes a bare `humanoid` mean the generator, even beside a rig folder of that name. */
void plan_prefer_generators(struct plan *plan);

struct plan *plan_copy(const struct plan *plan);
void plan_free(struct plan *plan);
typedef struct plan Plan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

#endif
