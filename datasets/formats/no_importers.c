/* Stands in for the importers in a build without them. */
#include "datasets/formats/model.h"

static bool refuse(const char *path, struct error *error)
{
    return FAIL(error,
                "%s: this build reads no model files; give a rig folder, or configure with "
                "-Dimporters=true",
                path);
}

bool model_read(const char *path, struct rig *rig, struct model_notes *notes, struct error *error)
{
    *rig = (struct rig){0};
    *notes = (struct model_notes){0};
    return refuse(path, error);
}

bool model_write_mended(const char *source, const struct rig *before, const struct rig *after,
                        const char *output, struct error *error)
{
    (void)before, (void)after, (void)output;
    return refuse(source, error);
}
