/* Keeps points under the skin. */
#ifndef RIGGING_FIT_INSIDE_H
#define RIGGING_FIT_INSIDE_H

#include "rigging/weights/shape/scene.h"

/* The distance to the nearest skin; negative outside. */
float depth_at(const struct scene *skin, vec3s point);

/* How far a ray goes until it is outside all layers. NAN if it never is, or starts outside. */
float way_out(const struct scene *skin, vec3s point, vec3s direction);

/* Moves the point until it is `depth` under the skin, or midway through a part that is too thin for
 * that. A wall inside the body is no skin. Returns false if it found no inside. */
bool push_inside(const struct scene *skin, const struct surface *surface, float depth,
                 vec3s *point);

#endif
