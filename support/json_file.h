/* JSON files as users save them, through cJSON. */
#ifndef SUPPORT_JSON_FILE_H
#define SUPPORT_JSON_FILE_H

#include "support/json_stream.h"

/* The whole file as a tree, for cJSON_Delete; or NULL, with the file, the line and the cause. Takes
 * a byte-order mark; refuses trailing text. */
cJSON *json_read_file(const char *path, struct error *error);

/* Takes each entry of a list that is the file's root, or under one of `keys`, which end in NULL. */
bool json_take_list(const char *path, const char *const *keys, json_taker *take, void *context,
                    struct error *error);

/* Indented, whole or not at all. */
bool json_write_file(const char *path, const cJSON *json, struct error *error);

#endif
