/* The tables of `run` and `verify`, on stdout. */
#ifndef HARNESS_CLI_SWEEP_TABLE_H
#define HARNESS_CLI_SWEEP_TABLE_H

#include "harness/results/results.h"

struct table_style {
    const char *baseline; /* a kernel's name; where NULL or not measured, the first that was */
    bool errors;          /* show each attribute's error */
    bool details;         /* show every column, and keep the kernels' order */
};

/* A blank line, the title, and a ranking of cases that were timed together or of their means. */
void table_print_ranking(const char *title, const GPtrArray *cases,
                         const struct table_style *style);
/* The same under the title of their group, with a ranking for each method. */
void table_print_group(const GPtrArray *cases, const struct table_style *style);
/* For each job that ran on several datasets, the geometric means over them. */
void table_print_means(const GPtrArray *cases, const struct table_style *style);

/* Each takes the results of one group, and also lists the cases that were skipped. */
void table_print_timings(const struct results *group, const struct table_style *style);
void table_print_verdicts(const struct results *group);

const struct result_case *table_baseline(const GPtrArray *cases, const struct table_style *style);
/* As "1.85x"; "tie" or "disturbed" where the samples do not support a ratio. */
const char *table_speedup(const struct result_case *result, const struct result_case *baseline);

#endif
