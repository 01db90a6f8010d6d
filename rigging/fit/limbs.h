/* Markers say where the limbs end. This finds where they start and bend, by feeling for the skin
 * from inside and doing the same in the template. So the template's own mesh changes nothing. */
#ifndef RIGGING_FIT_LIMBS_H
#define RIGGING_FIT_LIMBS_H

#include "rigging/weights/shape/scene.h"
#include "rigging/weights/templates/warp.h"

/* The template and the mesh that it is being fitted to. */
struct fitting {
    const struct figure *template;
    const struct surface *mesh;
    const struct scene *template_skin, *skin;
    struct similarity whole; /* from the template's frame to the mesh's */
    struct goal *goals;      /* by joint of the template */
    char **markers;          /* the same, and NULL for a joint that has none */
};

/* Anchors the hip joints, shoulders, knees and elbows that have no marker. */
void anchor_limbs(const struct fitting *fitting);

#endif
