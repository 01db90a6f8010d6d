/* Gives a mesh a template's skeleton, pose and clips, once the joints have their new places. */
#ifndef RIGGING_FIT_RETARGET_H
#define RIGGING_FIT_RETARGET_H

#include "rigging/weights/templates/warp.h"

/* In every pose, each bone points the way that the template's does, turned by `whole`. So a clip
 * made for a T pose plays rightly on a mesh modelled in an A pose. The joints keep their axes, so
 * other clips for the template's skeleton play too. `result` already has the mesh
 * and room for the skeleton. */
bool retarget(const struct figure *template, const struct placement *placements,
              const struct similarity *whole, const struct surface *mesh, struct rig *result,
              struct error *error);

#endif
