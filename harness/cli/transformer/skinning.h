/* transformer's cpu_skinning stage. */
#ifndef HARNESS_CLI_TRANSFORMER_SKINNING_H
#define HARNESS_CLI_TRANSFORMER_SKINNING_H

#include "datasets/formats/obj/obj_template.h"
#include "harness/cli/transformer/options.h"

/* Poses the mesh with a normalised rig. It skins options->runs times, and adds each run's
 * microseconds to `times`. */
bool skin_mesh(struct obj_template *mesh, struct rig *rig, const struct options *options,
               double *times, struct error *error);

#endif
