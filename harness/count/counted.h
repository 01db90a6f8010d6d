/* The process that Valgrind runs: skinlab itself, started again with a file that says what to do.
 */
#ifndef HARNESS_COUNT_COUNTED_H
#define HARNESS_COUNT_COUNTED_H

#include "harness/plan/group.h"

#define COUNTED_ARGUMENT "--counted"

/* Writes that file, and returns its path; or NULL. */
const char *counted_request(const struct plan *plan, const struct group *group,
                            const struct catalogue_entry *kernel, struct error *error);

/* For main(), given COUNTED_ARGUMENT and that path. It replaces the request by its answer. */
int counted_main(const char *request);

/* How many vertices were skinned while Valgrind counted. */
bool counted_answer(const char *request, double *vertices, struct error *error);

#endif
