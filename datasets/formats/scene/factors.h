/* An affine transform as translations, rotations and scales, which is all that keys and glTF's
 * nodes can hold. */
#ifndef DATASETS_FORMATS_SCENE_FACTORS_H
#define DATASETS_FORMATS_SCENE_FACTORS_H

#include "datasets/animate/animation.h"

/* One node cannot shear, but a chain of five can. */
enum { SHEAR_LINKS = 5 };

bool has_shear(const struct affine *affine);

/* One of `link_count` nodes, 1 or SHEAR_LINKS, whose product is `affine`. `parts` are by
 * channel_path, and change smoothly with it. */
void affine_split(const struct affine *affine, size_t link, size_t link_count, double parts[3][4]);
struct node affine_link(const struct affine *affine, size_t link, size_t link_count,
                        int32_t parent);

/* No turn if the direction is zero. */
struct affine affine_turn(const double direction[3], double radians);

/* Turns along the shorter arc, and blends the rest linearly. */
struct affine affine_blend(const struct affine *from, const struct affine *to, double share);

#endif
