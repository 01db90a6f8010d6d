/* Stands in for the importers in a build without them. */
#include "datasets/formats/model.h"

static bool refuse(const char *path, struct error *error)
{
    return FAIL(
        error,
        "%s: this build reads and writes no model files; give a rig folder, or configure with "
        "-Dimporters=true",
        path);
}

bool model_read(const char *path, struct rig *rig, struct model_notes *notes, struct error *error)
{
    *rig = (struct rig){0};
    *notes = (struct model_notes){0};
    return refuse(path, error);
}

bool model_write_glb(const char *path, const struct rig *rig, const char *output,
                     warning_sink *warn, struct error *error)
{
    (void)path, (void)rig, (void)warn;
    return refuse(output, error);
}

bool model_write_fbx(const char *source, const struct rig *before, const struct rig *after,
                     const char *output, warning_sink *warn, struct error *error)
{
    (void)before, (void)after, (void)output, (void)warn;
    return refuse(source, error);
}
