/* The weights file of transformer and of a rig folder. */
#ifndef DATASETS_FORMATS_JSON_WEIGHTS_JSON_H
#define DATASETS_FORMATS_JSON_WEIGHTS_JSON_H

#include "datasets/rig.h"

#include <stdio.h>

/* Replaces the rig's influences with the file's, less unused slots and zero weights, and sets the
 * vertex count to that of its entries. Joints are checked by skin_files_check. */
bool weights_json_read(const char *path, struct rig *rig, struct error *error);

void weights_json_print(FILE *stream, const struct rig *rig);

#endif
