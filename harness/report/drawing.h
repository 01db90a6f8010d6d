/* The plots that several sections draw. */
#ifndef HARNESS_REPORT_DRAWING_H
#define HARNESS_REPORT_DRAWING_H

#include "harness/report/document.h"
#include "harness/report/slices.h"
#include "harness/results/timing.h"

#define ERROR_BARS "Medians; error bars span the quartiles."

/* A kernel that does not pack directions or find the box itself is marked wherever it is shown. */
#define PASS_MARK " †"
#define PASS_NOTE "† With a separate pass."

/* Starts a series in the kernel's look, with the mark and its note if `marked`. */
void plot_kernel(struct plot *plot, const char *kernel, const char *label, bool marked);
/* The case's label, with the mark if it has that pass. */
const char *marked_label(const struct result_case *result);

struct point timing_point(const struct result_case *result, double position);
/* `scale` over the time: with 1000, millions of vertices a second. */
struct point timing_rate(const struct result_case *result, double position, double scale);

/* Makes the values nanoseconds per vertex, on a log axis. */
void plot_time_axis(struct plot *plot);

/* Time against a setting, a line for each curve of the chart. */
struct plot *chart_plot(const GPtrArray *chart, enum setting setting, const char *title,
                        const char *axis);
/* The curve to speak of, by ranking_subject on their starts. */
const GPtrArray *chart_subject(const GPtrArray *chart);

/* The times of the first `count` contests at positions 0, 1 and so on, a series for each kernel. */
void plot_contests(struct plot *plot, const GPtrArray *contests, guint count);

/* Names the positions of the points, which are counts on a log axis, as far as there is room. */
void plot_count_ticks(struct plot *plot);

/* The condition of a loop over `count` like plots: a few are drawn, and all but one folded away. */
bool room_for_plot(struct document *document, guint index, guint count);

#endif
