/* The files that hold paired ratios, and no times to quote: a history of `skinlab track`, or the
 * JSON of `skinlab compare`. */
#ifndef HARNESS_REPORT_RATIOS_H
#define HARNESS_REPORT_RATIOS_H

#include "harness/track/history.h"

struct ratios {
    struct history *history; /* or NULL, and then */
    struct comparison comparison;
};

bool json_holds_ratios(const cJSON *json);

/* `paths` ends in NULL, and `json` is what the first holds. Fails if there is a second. */
bool ratios_read(const cJSON *json, char *const *paths, struct ratios *ratios, struct error *error);
void ratios_clear(struct ratios *ratios);
typedef struct ratios Ratios;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ratios, ratios_clear)

#endif
