#include "harness/cli/clip_flags.h"

#include "datasets/animate/poses.h"
#include "datasets/dataset.h"
#include "harness/cli/cli.h"

#include <float.h>

static char *clip, *seconds;
char **clip_files;

const GOptionEntry clip_flags[] = {
    {"clip", 0, 0, G_OPTION_ARG_FILENAME, &clip, "A clip's name or index (default: the first)",
     "C"},
    {"time", 0, 0, G_OPTION_ARG_FILENAME, &seconds, "Seconds into the clip (default: 0)", "S"},
    CLIPS_FLAG,
    G_OPTION_ENTRY_NULL,
};

bool clip_flags_read_rig(const char *spec, struct rig *rig, struct error *error)
{
    double time = cli_number("--time", seconds, 0, FLT_MAX, 0);
    if (!rig_read(spec, 0, rig, cli_warn, error))
        return false;
    bool posed = rig_add_clips(rig, clip_files, cli_warn, error) &&
                 (!(clip || seconds) || rig_pose_at(rig, clip, time, error) ||
                  error_prefix(error, "%s", spec));
    if (!posed)
        rig_free(rig);
    return posed;
}
