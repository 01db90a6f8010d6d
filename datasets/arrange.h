/* Reorders and repeats the vertices of a rig, in place. Triangles and morph targets follow their
 * vertices. After a failure the rig is fit only for rig_free. */
#ifndef DATASETS_ARRANGE_H
#define DATASETS_ARRANGE_H

#include "datasets/rig.h"

enum vertex_order {
    ORDER_AUTHORED,
    ORDER_CLUSTERED, /* by influence count, then by set of joints; otherwise as authored */
    ORDER_SHUFFLED,  /* the same permutation on every machine */
    ORDER_PREPARED   /* skinlab_prepare's: rig_reorder leaves it to rig_apply_order */
};

/* By enum vertex_order, ending in NULL. */
extern const char *const vertex_order_names[];

bool rig_reorder(struct rig *rig, enum vertex_order order, struct error *error);

/* Takes the order that skinlab_prepare proposed, padding included. */
bool rig_apply_order(struct rig *rig, const skinlab_order *order, struct error *error);

/* Repeats the mesh, in the same place and on the same joints, and cuts it off at `vertices`. */
bool rig_tile(struct rig *rig, size_t vertices, struct error *error);

#endif
