/* JSON too large for one tree. yajl parses the file, and each part that the caller chooses is
 * handed over as a cJSON tree of its own. */
#ifndef SUPPORT_JSON_STREAM_H
#define SUPPORT_JSON_STREAM_H

#include "support/error.h"

#include <cJSON.h>

#define LIMIT_JSON_NESTING 64

/* Takes one value. On failure it sets the cause, and the file and line are added. */
typedef bool json_taker(const cJSON *value, void *context, struct error *error);

/* The root, or a member of a root object that is not taken whole. */
struct json_part {
    const char *key; /* NULL for the root */
    int type;        /* as cJSON_Array */

    json_taker *take; /* left NULL, the part is passed over */
    bool each;        /* take a list's entries one at a time, and refuse any other value */
};

/* Sets `take` and `each`, or fails as a taker does. */
typedef bool json_chooser(struct json_part *part, void *context, struct error *error);

/* Refuses anything after the file's one value. */
bool json_stream_file(const char *path, json_chooser *choose, void *context, struct error *error);

#endif
