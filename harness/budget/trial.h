/* Times the frames of one crowd, one by one, with traffic between them. */
#ifndef HARNESS_BUDGET_TRIAL_H
#define HARNESS_BUDGET_TRIAL_H

#include "harness/run/single.h"

struct question {
    double seconds;    /* that skinning may take in a frame */
    double percentile; /* of frames that must keep to that, from 50 to under 100 */
    size_t traffic;    /* bytes */
    size_t frames;     /* of a whole trial */
};

#define HISTOGRAM_BINS 12 /* tenths of the budget, then up to twice it, then the rest */

struct trial {
    size_t instances, workers, vertices;
    size_t frames, late; /* how many were timed, and how many of those were over the budget */
    /* Seconds. `at_percentile` is a frame's own time, so it fits exactly when few enough are late.
     */
    double least, median, p90, at_percentile, most;
    double noise; /* how much of `at_percentile` the machine's noise accounts for */
    size_t histogram[HISTOGRAM_BINS];
};

/* Of every level together, that so many workers have between them. */
size_t cache_bytes(const struct topology *topology, enum pin_policy policy, size_t workers);

/* The fewest frames that say something of a percentile: ten of them lie beyond it. */
size_t frames_for_percentile(double percentile);

/* Each array has a figure per frame, and is sorted or overwritten. `lost` is the time for which
 * the first worker was kept from its CPU; `control` is that of the traffic's timed stretch. */
struct trial trial_of_frames(const struct question *question, double *seconds, double *lost,
                             double *control, size_t frames);

/* In a child process. It ends early once too many frames are late for the crowd to fit. */
bool trial_run(struct single *single, const struct question *question, size_t instances,
               struct trial *trial, struct error *error);

#endif
