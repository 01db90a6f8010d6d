#ifndef DATASETS_FORMATS_FBX_FBX_MEND_H
#define DATASETS_FORMATS_FBX_FBX_MEND_H

#include "datasets/rig.h"

#include <glib.h>

/* The FBX file `contents` with what a repair changed between `before`, the rig as read from it, and
 * `after`: weights, and the scale that remove_scale takes out. `warn` is told what FBX cannot hold.
 * `moves` says that the file goes to another folder. NULL on failure. */
GBytes *fbx_mend(GBytes *contents, const struct rig *before, const struct rig *after, bool moves,
                 warning_sink *warn, struct error *error);

#endif
