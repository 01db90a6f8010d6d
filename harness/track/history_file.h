/* The file that `skinlab track` adds to. docs/tracking.md describes every key. */
#ifndef HARNESS_TRACK_HISTORY_FILE_H
#define HARNESS_TRACK_HISTORY_FILE_H

#include "harness/track/history.h"

#define HISTORY_FORMAT 1

bool json_is_history(const cJSON *json);
struct history *history_from_json(const cJSON *json, struct error *error);
cJSON *history_to_json(const struct history *history);

/* A file that is absent or empty gives an empty history. */
struct history *history_read(const char *path, struct error *error);

/* Under a lock, takes in what others have written to the file meanwhile, and then replaces it. */
bool history_save(struct history *history, const char *path, struct error *error);

#endif
