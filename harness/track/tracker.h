/* Does what the search asks for: builds commits, compares them, and saves the history as it grows.
 */
#ifndef HARNESS_TRACK_TRACKER_H
#define HARNESS_TRACK_TRACKER_H

#include "harness/compare/live.h"
#include "harness/track/search.h"
#include "harness/track/shelf.h"

struct tracker {
    struct live live;     /* with no pairing */
    struct search search; /* the ends and the rules */
    struct shelf *shelf;
    struct history *history;
    const char *path;
};

/* An interrupt leaves the history partial, and is no failure. */
bool tracker_run(struct tracker *tracker, struct error *error);

#endif
