/* A comparison in words, for people. docs/regression.md describes each format. */
#ifndef HARNESS_COMPARE_FORMATS_H
#define HARNESS_COMPARE_FORMATS_H

#include <stdio.h>

#include "harness/compare/comparison.h"

/* These are interned, and "" where there is no figure. */
const char *text_change(double percent);
const char *text_interval(struct interval change);
const char *comparison_summary(const struct comparison *comparison);
const char *comparison_method(const struct comparison *comparison);

struct case_words {
    const char
        *figures[8]; /* both times, the change, its interval, calls, bind, bytes, instructions */
    const char *verdict, *reason;
};
struct case_words case_words(const struct compared_case *compared);
/* How many of those figures to show. */
size_t comparison_figure_count(const struct comparison *comparison);

void comparison_print(const struct comparison *comparison, FILE *stream);

/* For g_free. */
char *comparison_markdown(const struct comparison *comparison);
char *comparison_junit(const struct comparison *comparison);

#endif
