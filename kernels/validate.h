#ifndef SKINLAB_VALIDATE_H
#define SKINLAB_VALIDATE_H

#include "skinlab.h"

/* Checks every rule that skinlab.h states for a mesh, so that no kernel has to. */
skinlab_status skinlab_validate(const skinlab_mesh *mesh, const skinlab_options *options,
                                skinlab_message *message);

#endif
