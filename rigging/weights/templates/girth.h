/* How much thicker each part of a target is than its template's. */
#ifndef RIGGING_WEIGHTS_TEMPLATES_GIRTH_H
#define RIGGING_WEIGHTS_TEMPLATES_GIRTH_H

#include "rigging/weights/templates/match.h"

/* A copy of the template's placements with the girth of each, for g_free. The template's surface
 * must not have been moved yet. */
struct placement *with_target_girths(const struct template_match *match,
                                     const struct placement *placements);

#endif
