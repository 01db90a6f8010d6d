/* The file that `skinlab compare -o` writes. docs/regression.md describes every key. */
#ifndef HARNESS_COMPARE_COMPARISON_JSON_H
#define HARNESS_COMPARE_COMPARISON_JSON_H

#include "harness/compare/comparison.h"

#define COMPARISON_FORMAT 1

/* For g_free. */
char *comparison_json(const struct comparison *comparison);

bool json_is_comparison(const cJSON *json);
/* Reads what reports show. */
bool comparison_from_json(const cJSON *json, struct comparison *comparison, struct error *error);

/* Under `key`, PREFIXlow_percent and PREFIXhigh_percent. */
void interval_to_json(struct interval change, const char *key, const char *prefix, cJSON *object);
struct interval interval_from_json(const cJSON *object, const char *key, const char *prefix);
bool verdict_from_json(const cJSON *object, enum verdict *verdict, struct error *error);

#endif
