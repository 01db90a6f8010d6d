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
    VERDICT_UNDECIDED,
    VERDICT_FASTER,
    VERDICT_SAME,
    VERDICT_SKIPPED, /* BASE does not run the case, so there is nothing to compare with */
    VERDICT_COUNT
};
extern const char *const verdict_names[VERDICT_COUNT];

enum outcome { OUTCOME_PASS, OUTCOME_UNDECIDED, OUTCOME_FAIL };

/* Strings are interned, and a figure that was not measured is NaN. */
struct compared_case {
    struct case_keys keys;
    enum verdict verdict;
    const char *reason;     /* or "" */
    struct interval change; /* in NEW's time, as a percentage of BASE's */
    double ns_per_vertex[SIDES];
    size_t processes;
    double seconds;
};

struct comparison {
    const char *labels[SIDES];
    double threshold; /* percent */
    char **allow;     /* globs of kernels or cases that may be slower; or NULL */
    bool paired;
    double budget;      /* if paired: seconds per case */
    double noise_floor; /* if not: percent */
    bool partial;       /* interrupted */
    GArray *cases;      /* of struct compared_case */
};

/* Appends an undecided case with no figures. The pointer lasts until the next call. */
struct compared_case *comparison_add(struct comparison *comparison, const struct case_keys *keys);
const struct compared_case *comparison_case(const struct comparison *comparison, size_t index);
void comparison_clear(struct comparison *comparison);
typedef struct comparison Comparison;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

enum verdict judge_change(struct interval change, double threshold);

/* What became of one side. */
struct side_status {
    enum status status;
    const char *reason;
};

/* Gives the verdict and returns true, unless both sides were measured. */
bool judge_statuses(struct compared_case *compared, const struct side_status sides[SIDES]);

/* Whether one of `globs`, which ends in NULL or is NULL, matches the kernel or the whole name. */
bool case_matches(const struct case_keys *keys, char **globs);
bool comparison_has_match(const struct comparison *comparison, char *glob);

/* Whether `allow` excuses the case. It never excuses a wrong or a missing one. */
bool case_is_allowed(const struct comparison *comparison, const struct compared_case *compared);
enum outcome case_outcome(const struct comparison *comparison,
                          const struct compared_case *compared);
enum outcome comparison_outcome(const struct comparison *comparison);
size_t comparison_count(const struct comparison *comparison, enum verdict verdict);

#endif
