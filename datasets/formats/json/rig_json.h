/* rig.json: what a rig folder holds besides its mesh, weights and joints. docs/rig-folders.md has
 * the format. */
#ifndef DATASETS_FORMATS_JSON_RIG_JSON_H
#define DATASETS_FORMATS_JSON_RIG_JSON_H

#include "datasets/rig.h"

#include <stdio.h>

/* Adds to a rig that has its vertices and joints. After a failure it is fit only for rig_free. */
bool rig_json_read(const char *path, struct rig *rig, struct error *error);

bool rig_json_print(FILE *stream, const struct rig *rig, struct error *error);

#endif
