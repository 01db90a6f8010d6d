/* The outcome of a comparison: a verdict per case, and one for the whole. */
#ifndef HARNESS_COMPARE_COMPARISON_H
#define HARNESS_COMPARE_COMPARISON_H

#include "harness/compare/statistics.h"
#include "harness/results/results.h"

/* The chance that any interval of a live comparison leaves out its true change. */
#define COMPARISON_ERROR_RATE 0.05

enum side { BASE, NEW, SIDES };
extern const char *const side_names[SIDES];

/* Worst first. */
enum verdict {
    VERDICT_WRONG,
    VERDICT_MISSING,
    VERDICT_SLOWER,
    VERDICT_LARGER, /* the bound mesh */
    VERDICT_UNDECIDED,
    VERDICT_FASTER,
    VERDICT_SAME,
    VERDICT_SKIPPED, /* BASE does not run the case, so there is nothing to compare with */
    VERDICT_COUNT
};
extern const char *const verdict_names[VERDICT_COUNT + 1]; /* ends in NULL */

enum outcome { OUTCOME_PASS, OUTCOME_UNDECIDED, OUTCOME_FAIL };
extern const char *const outcome_names[];

/* What a case is judged by. */
struct rules {
    double threshold, bind_threshold, bytes_threshold; /* percent */
    bool speed_excuses_bind; /* for two designs, of which one may well do more in bind */
    /* Of a live comparison: */
    double precision; /* the widest that the interval may be, in points; or INFINITY */
    double budget;    /* seconds */
};

/* What became of one side. */
struct side_status {
    enum status status;
    const char *reason;
};

/* Strings are interned, and a figure that was not measured is NaN. */
struct compared_case {
    struct case_keys keys;
    enum verdict verdict;
    bool allowed;       /* by a glob of the comparison's */
    const char *reason; /* or "" */
    struct side_status sides[SIDES];
    struct interval change, bind_change; /* in NEW's time, as a percentage of BASE's */
    double ns_per_vertex[SIDES], bind_ns[SIDES], bound_bytes[SIDES];
    double instructions[SIDES]; /* per vertex */
    double rare;       /* the points that rare calls add, by the median of the long rounds */
    bool rare_is_sure; /* and so is part of the change */
    size_t processes;
    size_t calls; /* of each side, in the shortest of the long rounds; 0 without any */
    double seconds;
};

/* Undecided, with no figures. */
struct compared_case compared_case_start(const struct case_keys *keys);

struct comparison {
    const char *labels[SIDES];
    struct rules rules;
    char **allow; /* globs of kernels or cases that may be slower; or NULL */
    bool paired;
    bool counted;       /* instructions are, too */
    double noise_floor; /* if not paired: percent */
    bool partial;       /* it was interrupted, or the run of one of its files was */
    GArray *cases;      /* of struct compared_case */
};

void comparison_add(struct comparison *comparison, const struct compared_case *compared);
const struct compared_case *comparison_case(const struct comparison *comparison, size_t index);
void comparison_clear(struct comparison *comparison);
typedef struct comparison Comparison;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

enum verdict judge_change(struct interval change, double threshold);

/* Gives the verdict and returns true, unless both sides were measured. */
bool judge_statuses(struct compared_case *compared);

/* Gives the verdict from the figures. */
void judge_figures(struct compared_case *compared, const struct rules *rules);

/* Whether one of `globs`, which ends in NULL or is NULL, matches the kernel or the whole name. */
bool case_matches(const struct case_keys *keys, char **globs);
bool comparison_has_match(const struct comparison *comparison, char *glob);

enum outcome case_outcome(const struct compared_case *compared);
enum outcome comparison_outcome(const struct comparison *comparison);
size_t comparison_count(const struct comparison *comparison, enum verdict verdict);

#endif
