/* Gathers what can be known of where a kernel's time goes. docs/explain.md has the method. */
#ifndef HARNESS_EXPLAIN_EXPLAIN_H
#define HARNESS_EXPLAIN_EXPLAIN_H

#include "harness/count/count.h"
#include "harness/explain/mca.h"
#include "harness/run/single.h"

/* Of one case. What could not be found is NaN or empty, and has a line in `gaps`. */
struct findings {
    const char *title;
    const struct result_case *result;
    struct profile profile;
    struct counts counts;
    struct hot_loop loop;
    struct mca mca;
};

struct explanation {
    size_t count;
    struct findings cases[MOST_SINGLE_CASES];
    struct results *results;
    GPtrArray *gaps; /* interned sentences: what is missing, and why */
};

/* Fails only if the cases cannot be timed. Start zeroed, and clear either way. */
bool explain(struct single *single, bool with_limits, struct explanation *explanation,
             struct error *error);

void explanation_clear(struct explanation *explanation);
typedef struct explanation Explanation;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Explanation, explanation_clear)

/* From Valgrind, or else from the CPU's counter. */
double findings_instructions(const struct findings *findings);

/* A figure of the result that is per frame. */
static inline double per_vertex(const struct findings *findings, double figure)
{
    return figure / case_vertices(&findings->result->keys);
}

#endif
