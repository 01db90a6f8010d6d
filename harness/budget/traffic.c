#include "harness/budget/traffic.h"

#include <glib.h>
#include <math.h>

#include "support/clock.h"

/* With no traffic, the timed stretch goes round so few lines that it evicts next to nothing. */
#define LEAST_LINES 16

#define CALIBRATION_LINES 16384
#define CALIBRATION_RUNS 5

struct stretch {
    const struct traffic *traffic;
    size_t begin, end; /* in lines, going round each worker's share */
};

static void touch(void *context, size_t worker, G_GNUC_UNUSED size_t workers)
{
    const struct stretch *stretch = context;
    size_t lines = stretch->traffic->share_lines;
    volatile unsigned char *share = stretch->traffic->pages.start + worker * lines * CACHE_LINE;
    for (size_t left = stretch->end - stretch->begin, line = stretch->begin % lines; left; left--) {
        share[line * CACHE_LINE]++;
        line = line + 1 < lines ? line + 1 : 0;
    }
}

double traffic_run(const struct traffic *traffic)
{
    size_t untimed = traffic->frame_lines - MIN(traffic->timed_lines, traffic->frame_lines);
    if (untimed)
        pool_run(traffic->pool, traffic->workers, touch, &(struct stretch){traffic, 0, untimed});
    double start = seconds_now();
    pool_run(traffic->pool, traffic->workers, touch,
             &(struct stretch){traffic, untimed, untimed + traffic->timed_lines});
    return seconds_now() - start;
}

bool traffic_create(struct traffic *traffic, size_t bytes, struct pool *pool, size_t workers,
                    double seconds, struct error *error)
{
    size_t lines = round_up(bytes, workers * CACHE_LINE) / (workers * CACHE_LINE);
    *traffic =
        (struct traffic){{0}, pool, workers, MAX(lines, LEAST_LINES), lines, CALIBRATION_LINES};
    if (!pages_create(&traffic->pages, workers * traffic->share_lines * CACHE_LINE, error))
        return false;
    double least = INFINITY;
    for (int run = 0; run < CALIBRATION_RUNS; run++)
        least = fmin(least, traffic_run(traffic));
    traffic->timed_lines = (size_t)ceil(seconds / least * CALIBRATION_LINES);
    return true;
}
