/* Keeps points under the skin. */
#ifndef RIGGING_FIT_INSIDE_H
#define RIGGING_FIT_INSIDE_H

#include "rigging/weights/shape/scene.h"

/* Moves the point until it is `depth` under the skin, or midway through a part that is too thin for
 * that. Returns false if it found no inside. */
bool push_inside(const struct scene *skin, const struct surface *surface, float depth,
                 vec3s *point);

#endif
