/* Frames of a deforming mesh, for dem-bones to learn from. All is in the surface's frame. */
#ifndef RIGGING_WEIGHTS_SOLVERS_EXAMPLES_H
#define RIGGING_WEIGHTS_SOLVERS_EXAMPLES_H

#include "datasets/animate/affine.h"
#include "rigging/weights/shape/figure.h"
#include "rigging/weights/solvers/weight_table.h"

typedef struct examples {
    size_t count;
    vec3s *positions;     /* for each frame, every vertex of the surface */
    struct affine *skins; /* for each frame, every bone's skin matrix; or NULL if unknown */
} Examples;

/* Each NAME.obj in the folder is a frame. The bones are known if each has a NAME.json, as a rig
 * folder's pose.json. */
struct examples *examples_read(const char *folder, const struct figure *figure,
                               struct error *error);

/* Bends the bones a few at a time, and skins the surface with dual quaternions. */
struct examples *examples_generate(const struct surface *surface, const struct bones *bones,
                                   const struct weight_table *weights, struct error *error);

void examples_free(struct examples *examples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Examples, examples_free)

#endif
