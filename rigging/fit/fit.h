/* A skeleton for a mesh: the work of `skinlab rig fit`. */
#ifndef RIGGING_FIT_FIT_H
#define RIGGING_FIT_FIT_H

#include "datasets/rig.h"

#include <glib.h>

/* A marker that was not inside the body. */
struct moved_marker {
    char *marker; /* as the file names it */
    size_t joint;
    double distance; /* in the mesh's unit */
};

struct fit_report {
    size_t markers;
    size_t clamped; /* joints that were moved to be inside the skin */
    GArray *moved;  /* of moved_marker */
    bool backwards; /* going by the feet, as when left and right are swapped */
};

/* Accepts a zeroed report. */
void fit_report_free(struct fit_report *report);

/* Makes `result` the mesh with the template's skeleton, pose and clips, and no weights. `markers`
 * is a file. Free the report even on failure. */
bool rig_fit(const struct rig *mesh, const struct rig *template, const char *markers,
             struct rig *result, struct fit_report *report, struct error *error);

#endif
