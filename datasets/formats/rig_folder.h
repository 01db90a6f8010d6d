/* Rig folders, as docs/rig-folders.md describes them. Uses GLib. */
#ifndef DATASETS_FORMATS_RIG_FOLDER_H
#define DATASETS_FORMATS_RIG_FOLDER_H

#include "datasets/rig.h"

/* A vertex per `v` line. Weights are as the file has them, less the unused slots. */
bool rig_folder_read(const char *path, bool weights_optional, struct rig *rig, struct error *error);

/* Whole or not at all. Reading it back gives the same floats. */
bool rig_folder_write(const char *path, const struct rig *rig, struct error *error);

/* As output_check, for the files that rig_folder_write would write. */
bool rig_folder_claim(const char *path, struct error *error);

/* Warns of what the rig's model file shows and its folder does not. */
void rig_folder_name_losses(const char *folder, const struct rig *rig, warning_sink *warn);

#endif
