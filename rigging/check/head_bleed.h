/* Head bleed: weight of the spine in the skull, which then lags and shears when the head turns. */
#ifndef RIGGING_CHECK_HEAD_BLEED_H
#define RIGGING_CHECK_HEAD_BLEED_H

#include "rigging/twins.h"

#include <math.h>

/* Joints as the user named them. NULL leaves one to be found. */
struct head_choice {
    const char *head, *neck;
    char **spine; /* ends in NULL */
};

struct head {
    int head, neck; /* the neck's lowest joint, or -1 */
    bool *spine;    /* by joint */
    bool *skull;    /* by joint: the head and all below it */
    double up[3];
    double neck_height, head_height;
    double fade_to; /* from the neck to this height, the spine's weight rightly fades out */
    /* By vertex. Twins have the very same height. */
    double *heights;
    double *areas;
    bool *carried; /* in the head's skin, or in a loose part that the head carries */
};

/* Fails where the rig has no such joints, or they stand in one place. */
bool head_find(const struct rig *rig, const struct twins *twins, struct head_choice choice,
               struct head *head, struct error *error);
void head_free(struct head *head);

/* A smooth step, from 0 at `low` to 1 at `high`. */
static inline double ramp(double low, double high, double value)
{
    double t = fmin(fmax((value - low) / (high - low), 0), 1);
    return t * t * (3 - 2 * t);
}

/* Zeroed if too little of the skull bleeds to be seen. */
struct head_bleed {
    size_t vertices; /* with more weight on the spine than an ordinary blend has at their height */
    uint32_t worst_vertex;
    double worst_share;
    double usual_share; /* the spine's median share of the skull, past the fade */
};

struct head_bleed find_head_bleed(const struct rig *rig, const struct head *head);

#endif
