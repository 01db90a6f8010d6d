/* The file that `skinlab compare -o` writes. docs/regression.md describes every key. */
#ifndef HARNESS_COMPARE_COMPARISON_JSON_H
#define HARNESS_COMPARE_COMPARISON_JSON_H

#include "harness/compare/comparison.h"

#define COMPARISON_FORMAT 1

/* For g_free. */
char *comparison_json(const struct comparison *comparison);

/* As PREFIXchange_percent, PREFIXlow_percent and PREFIXhigh_percent. */
void interval_to_json(struct interval change, const char *prefix, cJSON *object);

#endif
