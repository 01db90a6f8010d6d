/* --clips, and --clip and --time, which choose the pose that a command writes. */
#ifndef HARNESS_CLI_CLIP_FLAGS_H
#define HARNESS_CLI_CLIP_FLAGS_H

#include "datasets/rig.h"

#include <glib.h>

/* --clips alone, as an entry of a list of flags. It fills `clip_files`, for rig_add_clips. */
extern char **clip_files;
#define CLIPS_FLAG                                                                                 \
    {                                                                                              \
        "clips", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &clip_files,                                   \
            "Take clips from this file too; one per flag", "FILE"                                  \
    }

/* All three, for usage.shared_flags. */
extern const GOptionEntry clip_flags[];

/* rig_read, in the pose that the flags chose; with neither, in the rig's own. Prints warnings. */
bool clip_flags_read_rig(const char *spec, struct rig *rig, struct error *error);

#endif
