/* Posed meshes side by side as a PNG file, upright, with stretched edges in yellow to red and open
 * seams in blue. */
#ifndef RIGGING_CHECK_PICTURE_H
#define RIGGING_CHECK_PICTURE_H

#include "rigging/twins.h"

struct panel {
    const struct rig *rig; /* normalised */
    const struct twins *twins;
    const float *pose;   /* a global matrix per joint */
    const char *caption; /* may have several lines */
    double turn;         /* degrees from facing the viewer; 20 shows a body well */
};

/* Four panels to a row, all at one scale. */
bool picture_write(const char *path, const struct panel *panels, size_t count, struct error *error);

#endif
