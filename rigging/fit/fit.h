/* A skeleton for a mesh: the work of `skinlab rig fit`. */
#ifndef RIGGING_FIT_FIT_H
#define RIGGING_FIT_FIT_H

#include "datasets/rig.h"

struct fit_report {
    size_t markers;
    size_t clamped; /* joints that were moved to be inside the skin */
    bool backwards; /* going by the feet, as when left and right are swapped */
};

/* Makes `result` the mesh with the template's skeleton, pose and clips, and no weights. `markers`
 * is a file. */
bool rig_fit(const struct rig *mesh, const struct rig *template, const char *markers,
             struct rig *result, struct fit_report *report, struct error *error);

#endif
