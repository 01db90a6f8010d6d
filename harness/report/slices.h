/* Finds, among the cases of any run, those that differ in one setting only. */
#ifndef HARNESS_REPORT_SLICES_H
#define HARNESS_REPORT_SLICES_H

#include "harness/results/results.h"

/* Bits, so that they make sets. The low ones are the axes. */
#define SETTING(member) (1u << AXIS(member))
enum setting {
    SETTING_DATASET = 1 << 24,
    SETTING_VERTICES = 1 << 25,   /* in a dataset's spec */
    SETTING_INFLUENCES = 1 << 26, /* likewise */
    SETTING_THREADS = 1 << 27,
    SETTING_SPEC_DETAILS = 1 << 28 /* all of a spec but its generator and vertices */
};
_Static_assert(AXIS_COUNT <= 24, "a bit for each axis");

/* The dataset and each setting that is not the default, in words, apart from those in `without`.
 * Interned. */
const char *case_about(const struct result_case *result, unsigned without);
/* Shorter, for a sentence. */
const char *case_brief(const struct result_case *result, unsigned without);
/* The kernel, with its threads where it has several. */
const char *case_label(const struct result_case *result);

const char *setting_text(const struct result_case *result, enum setting setting);
/* Orders the values of a setting, with the default or the least first. */
double setting_number(const struct result_case *result, enum setting setting);

bool case_is(const struct result_case *result, const char *kernel);
bool case_is_linear(const struct result_case *result);
/* From a spec with a size, and not a rig as someone made it. */
bool case_is_generated(const struct result_case *result);

/* The next four return arrays that own arrays, down to the cases, which are borrowed. */

/* Cases by what `key` returns, which must be interned, in order of first appearance. */
GPtrArray *cases_split(const GPtrArray *cases,
                       const char *(*key)(const struct result_case *, unsigned), unsigned argument);

/* Cases by kernel, in the kernels' order. */
GPtrArray *cases_by_kernel(const GPtrArray *cases);

/* Contests: cases that differ only in their kernel, in the kernels' order. Linear blending comes
 * first; then the contest with the most kernels, the plainest settings and the most usual mesh. */
GPtrArray *cases_contests(const GPtrArray *cases);

/* Charts, the largest first. Each is an array of curves, and a curve holds one kernel's cases at
 * two or more values of the setting, in order. */
GPtrArray *cases_charts(const GPtrArray *cases, enum setting setting);

/* For g_ptr_array_sort on contests, in the order above. */
int contest_compare(const void *a, const void *b);
/* The contest's case of that kernel, or NULL. */
const struct result_case *contest_find(const GPtrArray *contest, const char *kernel);
/* Its cases from the fastest on. `threaded` is left out where there are others: it has more cores.
 */
GPtrArray *contest_ranking(const GPtrArray *contest);
/* The case to speak of: `auto`, which users ship, or else the fastest. */
const struct result_case *ranking_subject(const GPtrArray *ranking);

/* The other cases of the ranking that this one is not shown to differ from, by their kernels. */
GPtrArray *ranking_ties(const GPtrArray *ranking, const struct result_case *result);
/* One more than the number of cases that beat this one, so that ties share a place. */
guint ranking_place(const GPtrArray *ranking, const struct result_case *result);
/* Whether its first case beats every other. */
bool ranking_has_winner(const GPtrArray *ranking);

/* What makes their times too noisy to rely on, as "a spread over 20% in 3 of 9 cases"; or "". */
const char *contests_alarm(const GPtrArray *contests);

/* The names of the kernels that ran in any of the contests, in the kernels' order. */
GPtrArray *contests_kernels(const GPtrArray *contests);

/* For sorting: -1, 0 or 1. */
static inline int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static inline const struct result_case *case_at(const GPtrArray *cases, guint index)
{
    return cases->pdata[index];
}

static inline const struct result_case *last_case(const GPtrArray *cases)
{
    return cases->pdata[cases->len - 1];
}

#endif
