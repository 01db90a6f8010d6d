#ifndef SKINLAB_PREPARE_H
#define SKINLAB_PREPARE_H

#include "skinlab.h"

/* skinlab_prepare, for a valid mesh. NULL if memory runs out. */
skinlab_order *skinlab_propose_order(const skinlab_mesh *mesh, const skinlab_allocator *allocator);

#endif
