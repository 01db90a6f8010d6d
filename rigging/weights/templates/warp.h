/* Bends and stretches a template so that some of its joints reach given places. */
#ifndef RIGGING_WEIGHTS_TEMPLATES_WARP_H
#define RIGGING_WEIGHTS_TEMPLATES_WARP_H

#include "rigging/weights/algebra/dense.h"
#include "rigging/weights/shape/figure.h"

/* What is asked of one joint. */
struct goal {
    bool anchored;
    vec3s position;
    bool upright; /* it turns only as the whole body does */
};

struct placement {
    vec3s position;
    struct similarity turn; /* of offsets from the joint */
    float girth;            /* the scale of its skin across the axis */
    vec3s axis;             /* in the template, to the anchors that it aims at; or zero */
};

/* The best place for the template as one piece. */
struct similarity warp_whole(const struct figure *template, const struct goal *goals);

/* One per joint, for g_free. Each joint aims at the first anchors below it, and one that is not
 * anchored is carried by its parent, so the template's curves survive between anchors. */
struct placement *warp_skeleton(const struct bones *skeleton, const struct goal *goals,
                                const struct similarity *whole);

/* Moves the template's surface by its own weights. */
void warp_surface(struct figure *template, const struct placement *placements);

#endif
