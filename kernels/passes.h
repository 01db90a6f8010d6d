/* skinlab_pack and skinlab_find_box, with the defaults filled in. */
#ifndef SKINLAB_PASSES_H
#define SKINLAB_PASSES_H

#include "skinlab.h"

void skinlab_pack_pass(const skinlab_mesh *mesh, const skinlab_options *options,
                       const skinlab_output *floats, size_t begin, size_t end,
                       const skinlab_output *output, uint32_t flags);
void skinlab_box_pass(const skinlab_output *output, size_t begin, size_t end, skinlab_isa max_isa);

/* Morphs, skins with `inner` and packs, one after the other. */
skinlab_status skinlab_stepwise_bind(const skinlab_kernel *inner, const skinlab_mesh *mesh,
                                     const skinlab_options *options, skinlab_bound **bound,
                                     skinlab_message *message);

#endif
