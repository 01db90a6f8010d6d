#ifndef SKINLAB_ARM_RECIPROCAL_ROOT_H
#define SKINLAB_ARM_RECIPROCAL_ROOT_H

#include "bound.h"

#include <arm_neon.h>

/* The estimate alone has 8 bits, too few; one Newton step doubles them. */
INLINE float32x4_t reciprocal_root(float32x4_t v)
{
    float32x4_t estimate = vrsqrteq_f32(v);
    return vmulq_f32(estimate, vrsqrtsq_f32(vmulq_f32(v, estimate), estimate));
}

#endif
