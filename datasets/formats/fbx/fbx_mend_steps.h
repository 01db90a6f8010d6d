/* The steps of fbx_mend. */
#ifndef DATASETS_FORMATS_FBX_FBX_MEND_STEPS_H
#define DATASETS_FORMATS_FBX_FBX_MEND_STEPS_H

#include "datasets/formats/fbx/fbx_edit.h"
#include "datasets/formats/fbx/fbx_import.h"

/* A model's global transform is divided by `removed`, along the model's own axes, in every pose. */
struct fbx_rescale {
    double removed[3];
    double whole[3]; /* multiplies the scale that a child of RrSs or Rrs inheritance meets */
    bool idle;       /* a bone with no joint at or below it, such as marks the end of a finger */
};

struct fbx_mend {
    const struct rig *before, *after;
    warning_sink *warn;
    struct fbx_import import; /* of the source, with its scene arranged */
    struct fbx_editor editor;
    struct fbx_rescale *rescales; /* of each of the import's nodes */
    bool rescaled;
};

bool fbx_mend_scale(struct fbx_mend *mend, struct error *error);
bool fbx_mend_weights(struct fbx_mend *mend, struct error *error);

/* Multiplies all that one layer gives a property, for each axis by its factor. */
bool fbx_multiply_strand(struct fbx_mend *mend, const struct fbx_strand *strand,
                         const double factors[3], struct error *error);

void fbx_set_matrix(struct fbx_editor *editor, const struct fbx_element *parent, const char *name,
                    const struct affine *affine);

/* left x affine / right, where those two are diagonal. NULL stands for the identity. */
struct affine fbx_between_scales(const double left[3], struct affine affine, const double right[3]);

#endif
