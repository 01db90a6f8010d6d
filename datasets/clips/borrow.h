/* --clips: a rig takes the clips of another file. docs/clips.md gives the rules. Uses GLib. */
#ifndef DATASETS_CLIPS_BORROW_H
#define DATASETS_CLIPS_BORROW_H

#include "datasets/rig.h"

/* Inserts the clips of `file`, which was read from `path`, at number `*place` among the rig's, and
 * moves `*place` past them. Warns of the joints that match none, and fails if none match. */
bool rig_borrow_clips(struct rig *rig, struct rig *file, const char *path, size_t *place,
                      warning_sink *warn, struct error *error);

#endif
