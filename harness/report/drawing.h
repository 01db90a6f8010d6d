/* The plots that several sections draw. */
#ifndef HARNESS_REPORT_DRAWING_H
#define HARNESS_REPORT_DRAWING_H

#include "harness/report/document.h"
#include "harness/report/slices.h"
#include "harness/results/timing.h"

#define ERROR_BARS "Medians; error bars span the quartiles."

/* A kernel that does not pack directions or find the box itself is marked wherever it is shown. */
#define PASS_MARK " †"
#define PASS_NOTE "† Timed with a separate pass that packs or bounds."

/* Starts the series of these cases, which are one kernel's, and marks it if any has that pass. */
void plot_kernel(struct plot *plot, const struct result_case *const *cases, guint count);
/* The case's label, with the mark if it has that pass. */
const char *marked_label(const struct result_case *result);

struct point timing_point(const struct result_case *result, double position);
/* `scale` over the time: with 1000, millions of vertices a second. */
struct point timing_rate(const struct result_case *result, double position, double scale);

/* Makes the values nanoseconds per vertex, on a log axis. */
void plot_time_axis(struct plot *plot);

/* Time against a setting, a line for each curve of the sweep. */
struct plot *sweep_plot(const GPtrArray *sweep, enum setting setting, const char *title,
                        const char *axis);
/* The curve to speak of, by ranking_subject on their starts. */
const GPtrArray *sweep_subject(const GPtrArray *sweep);

/* The times of the first `count` contests at positions 0, 1 and so on, a series for each kernel. */
void plot_contests(struct plot *plot, const GPtrArray *contests, guint count);

/* Names the positions of the points, which are counts on a log axis, as far as there is room. */
void plot_count_ticks(struct plot *plot);

/* The condition of a loop over `count` like plots: a few are drawn, and all but one folded away. */
bool room_for_plot(struct document *document, guint index, guint count);

#endif
