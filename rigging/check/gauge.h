/* Reads the stretch of every edge and the gap at every seam, in one pose after another. */
#ifndef RIGGING_CHECK_GAUGE_H
#define RIGGING_CHECK_GAUGE_H

#include "rigging/twins.h"

#include <glib.h>

struct gauge {
    const struct rig *rig; /* normalised */
    const struct twins *twins;
    double (*posed)[3];
    /* From each corner of a triangle to the next: 1 at least, or 0 for an edge of no length. */
    float *stretches;
    float *gaps; /* by group of twins, over the diagonal */
    /* Of each group, the twins that differ in their weights, from starts[group] on. */
    GArray *parting;
    uint32_t *starts;
};

static inline size_t next_corner(size_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

struct gauge gauge_create(const struct rig *rig, const struct twins *twins);
void gauge_free(struct gauge *gauge);

/* Reads `posed`, which the caller filled. */
void gauge_read(struct gauge *gauge);

/* Fills `posed` from a global matrix per joint, and reads it. */
bool gauge_read_pose(struct gauge *gauge, const float *pose, struct error *error);

#endif
