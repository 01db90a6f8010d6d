/* A plot as data, which the gnuplot scripts in scripts/plots/ draw. Strings are borrowed. */
#ifndef HARNESS_REPORT_PLOT_H
#define HARNESS_REPORT_PLOT_H

#include "harness/report/kernels.h"
#include "support/error.h"

/* Each point has a position, and a measured value with an error bar. */
enum plot_kind {
    PLOT_LINES,   /* positions run to the right, and values up */
    PLOT_DOTS,    /* values run to the right */
    PLOT_BARS,    /* the same, with a bar for each point and no legend */
    PLOT_CHANGES, /* as dots, with one in each row */
    PLOT_HISTORY  /* the first series is a line in a band, and the others are marks on it */
};

#define PLOT_NOTES 3

struct plot_axis {
    const char *label;
    bool log;
    double least, most; /* of the points and ticks */
};

struct point {
    double position, value, low, high;
};

/* Positions are named by ticks where there are any. Those of dots and bars are rows, from 0 down.
 */
struct tick {
    double position;
    const char *label;
    const char *notes[PLOT_NOTES]; /* columns of text beside a bar */
};

/* A grey line, labelled at its end. It is cut to the plot, so infinities reach the edges. */
struct guide {
    const char *label;
    double from_position, from_value, to_position, to_value;
};

struct plot {
    enum plot_kind kind;
    const char *title, *subtitle;
    const char *footnote; /* or NULL */
    const char *note_headings[PLOT_NOTES];
    struct plot_axis position, value;
    GArray *series, *points, *ticks, *guides;
};

struct plot *plot_create(enum plot_kind kind, const char *title, const char *subtitle);
void plot_free(struct plot *plot);

/* Points go to the latest series. One that its axes cannot show is left out. */
void plot_series(struct plot *plot, const char *label, struct look look);
void plot_point(struct plot *plot, struct point point);
void plot_tick(struct plot *plot, struct tick tick);
void plot_guide(struct plot *plot, struct guide guide);

/* Makes the axis reach the value. */
void axis_widen(struct plot_axis *axis, double value);

/* Draws the plot as an SVG, which is text, and as a PNG. `scripts` is an absolute path. */
bool plot_draw(const struct plot *plot, const char *scripts, GString *svg, GString *png,
               struct error *error);

#endif
