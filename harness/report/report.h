/* From result files to plots, a page and a summary. docs/reports.md describes them. */
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include "support/error.h"

/* `paths` ends in NULL. The folder gains all of the report's files, or none. */
bool report_write(char *const *paths, const char *folder, struct error *error);

#endif
