/* JSON too large for one tree: the outer lists and objects are walked here, and cJSON parses their
 * entries one at a time. */
#ifndef SUPPORT_JSON_STREAM_H
#define SUPPORT_JSON_STREAM_H

#include "support/error.h"

#include <cJSON.h>

#define LIMIT_JSON_NESTING 64

struct json_stream;

/* Consumes one value, through one of the calls below. `key` is NULL outside an object. */
typedef bool json_visitor(struct json_stream *stream, const char *key, void *context);

/* Takes one value as a tree. On failure it sets the cause, and the file and line are added. */
typedef bool json_taker(const cJSON *value, void *context, struct error *error);

/* Visits the file's one value, and refuses anything after it. */
bool json_stream_file(const char *path, json_visitor *visit, void *context, struct error *error);

/* The first character of the next value, such as '[' or '{'. */
char json_peek(const struct json_stream *stream);

/* The next value as a tree, for cJSON_Delete; or NULL. */
cJSON *json_parse(struct json_stream *stream);

bool json_take(struct json_stream *stream, json_taker *take, void *context);
bool json_skip(struct json_stream *stream);

/* These fail unless the next value is an object, and a list. */
bool json_each_member(struct json_stream *stream, json_visitor *visit, void *context);
bool json_take_each(struct json_stream *stream, json_taker *take, void *context);

/* Takes each entry of a list that is the file's root, or under one of `keys`, which end in NULL. */
bool json_take_list(const char *path, const char *const *keys, json_taker *take, void *context,
                    struct error *error);

#endif
