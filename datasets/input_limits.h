/* A rig past these is refused at once. docs/rig-folders.md lists them for users. */
#ifndef DATASETS_INPUT_LIMITS_H
#define DATASETS_INPUT_LIMITS_H

#include "kernels/skinlab.h"

#define LIMIT_VERTICES 256000000u
#define LIMIT_TRIANGLES 1000000000u
#define LIMIT_JOINTS SKINLAB_MAX_JOINTS
#define LIMIT_INFLUENCES 4000000000u   /* of a whole mesh: offsets have 32 bits */
#define LIMIT_MORPH_DELTAS 1000000000u /* of all targets together */
#define LIMIT_VERTEX_INFLUENCES 65535u

#endif
