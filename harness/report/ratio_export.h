/* A history or a comparison in the formats of other tools. */
#ifndef HARNESS_REPORT_RATIO_EXPORT_H
#define HARNESS_REPORT_RATIO_EXPORT_H

#include "harness/report/export.h"
#include "harness/report/ratios.h"

/* Of a history, CSV has every commit and the others the last; or each has only the `commit` whose
 * hash starts so, if that is not NULL. Warns of the cases that a format has no place for. */
GString *ratio_export_text(const struct ratios *ratios, const char *commit,
                           enum export_format format, warning_sink *warn, struct error *error);

#endif
