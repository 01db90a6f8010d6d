/* Head bleed: weight of the spine in the skull, which then lags and shears when the head turns. */
#ifndef RIGGING_CHECK_HEAD_BLEED_H
#define RIGGING_CHECK_HEAD_BLEED_H

#include "rigging/twins.h"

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
};

/* Fails where the rig has no such joints, or they stand in one place. */
bool head_find(const struct rig *rig, struct head_choice choice, struct head *head,
               struct error *error);
void head_free(struct head *head);

struct head_bleed {
    size_t vertices; /* above the head joint, with more than a tenth of their weight on the spine */
    uint32_t worst_vertex;
    double worst_share;
};

struct head_bleed find_head_bleed(const struct rig *rig, const struct twins *twins,
                                  const struct head *head);

double vertex_height(const struct rig *rig, const struct twins *twins, const struct head *head,
                     size_t vertex);
bool *find_head_candidates(const struct rig *rig, const struct twins *twins,
                           const struct head *head);

#endif
