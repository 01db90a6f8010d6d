/* The inverse bind and pose files of transformer and of a rig folder: a matrix per joint. */
#ifndef DATASETS_FORMATS_JSON_JOINTS_JSON_H
#define DATASETS_FORMATS_JSON_JOINTS_JSON_H

#include "datasets/rig.h"

#include <stdio.h>

/* Replaces the joints of a rig that has no skeleton. */
bool inverse_binds_json_read(const char *path, bool with_parents, struct rig *rig,
                             struct error *error);

/* Replaces the rig's pose with `*count` matrices, for skin_files_check. Where both the file and the
 * rig name their joints, the names say which matrix is whose. */
bool pose_json_read(const char *path, struct rig *rig, size_t *count, struct error *error);

bool inverse_binds_json_print(FILE *stream, const struct rig *rig, struct error *error);
bool pose_json_print(FILE *stream, const struct rig *rig, struct error *error);

#endif
