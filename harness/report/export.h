/* A result file in the formats of other tools, with one row for each case. */
#ifndef HARNESS_REPORT_EXPORT_H
#define HARNESS_REPORT_EXPORT_H

#include "harness/results/results.h"

enum export_format { EXPORT_CSV, EXPORT_GITHUB, EXPORT_BENCHER, EXPORT_BENCHER_V1 };

/* By enum export_format, ending in NULL. */
extern const char *const export_format_names[];

/* `files` holds the struct results of each path. Formats other than CSV take only the first. */
GString *export_text(const GPtrArray *files, char *const *paths, enum export_format format);

/* The members of `row` that `columns` names, which ends in NULL. */
void export_csv_row(GString *out, char *const *columns, const cJSON *row);
/* Adds a benchmark to `rows`, and returns the object for its measures. */
cJSON *export_bencher_measures(cJSON *rows, const char *name, enum export_format format);

#endif
