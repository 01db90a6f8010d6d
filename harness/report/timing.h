/* A case's times as a point of a plot. */
#ifndef HARNESS_REPORT_TIMING_H
#define HARNESS_REPORT_TIMING_H

#include "harness/report/plot.h"
#include "harness/results/timing.h"

#define ERROR_BARS "Medians; error bars span the quartiles."

struct point timing_point(const struct result_case *result, double position);
/* `scale` over the time: with 1000, millions of vertices a second. */
struct point timing_rate(const struct result_case *result, double position, double scale);

#endif
