/* Twins whose weights differ, and which therefore part when the joints move. */
#ifndef RIGGING_CHECK_SEAMS_H
#define RIGGING_CHECK_SEAMS_H

#include "rigging/twins.h"

struct seam_pairs {
    uint64_t count;
    uint32_t example[2]; /* two vertices, from among the worst */
    double example_difference;
};

/* The pairs of twins whose weights differ by more than SEAM_DIFFERENCE. */
struct seam_pairs count_seam_pairs(const struct rig *rig, const struct twins *twins);

#endif
