/* The entries of rig.json's "morphs" and "morph_targets". */
#ifndef DATASETS_FORMATS_JSON_MORPHS_JSON_H
#define DATASETS_FORMATS_JSON_MORPHS_JSON_H

#include "datasets/morph.h"

#include <cJSON.h>
#include <stdio.h>

/* Each appends one entry. */
bool morph_json_read(const cJSON *entry, struct morphs *morphs, struct error *error);
bool morph_target_json_read(const cJSON *entry, struct morphs *morphs, struct error *error);

/* Once all are read. */
bool morphs_json_check(const struct morphs *morphs, size_t vertex_count, struct error *error);

/* Both members, each after a comma. */
bool morphs_json_print(FILE *stream, const struct morphs *morphs, struct error *error);

#endif
