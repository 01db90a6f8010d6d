/* Markers stop at the wrists and ankles. This finds which way the hands and feet go from there. */
#ifndef RIGGING_FIT_EXTREMITIES_H
#define RIGGING_FIT_EXTREMITIES_H

#include "rigging/fit/limbs.h"

/* Turns and scales each hand and foot that has no anchor in it until its skin lies on the mesh's,
 * and then each finger. */
void fit_extremities(const struct fitting *fitting, struct placement *placements);

#endif
