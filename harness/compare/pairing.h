/* Which kernel of BASE meets which kernel of NEW. */
#ifndef HARNESS_COMPARE_PAIRING_H
#define HARNESS_COMPARE_PAIRING_H

#include "harness/compare/comparison.h"
#include "harness/plan/group.h"

/* The kernels of a build of libskinlab or of a plugin. One that crashes on loading is broken, and
 * gives that fault for every name. */
struct catalogue *library_open(const char *path, const struct plan *plan, warning_sink *warn,
                               struct error *error);
bool library_is_broken(const struct catalogue *library);
/* NULL if it has no such kernel, or is NULL. */
const struct catalogue_entry *library_kernel(const struct catalogue *library, const char *name);

struct pairing {
    /* Of two libraries: what each holds, and every name in either. */
    struct catalogue *libraries[SIDES];
    struct catalogue *all;
    /* Of two kernel names: those two, which are in `all`. */
    const struct catalogue_entry *kernels[SIDES];
};

/* Kernels of the same name are paired. */
bool pairing_of_libraries(struct pairing *pairing, const char *const paths[SIDES],
                          const struct plan *plan, warning_sink *warn, struct error *error);
/* Built-in kernels, or those of the plan's plugins. Drops the plan's own choice of kernels. */
bool pairing_of_kernels(struct pairing *pairing, const char *const names[SIDES], struct plan *plan,
                        warning_sink *warn, struct error *error);
void pairing_clear(struct pairing *pairing);
typedef struct pairing Pairing;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairing, pairing_clear)

struct pair {
    struct planned_case sides[SIDES]; /* a kernel is NULL where that side lacks it */
};

/* An array of struct pair. */
GArray *pairing_cases(const struct pairing *pairing, const struct group *group,
                      const struct topology *topology, struct error *error);

#endif
