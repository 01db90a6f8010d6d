#ifndef DATASETS_FORMATS_ASSIMP_ASSIMP_IMPORT_H
#define DATASETS_FORMATS_ASSIMP_ASSIMP_IMPORT_H

#include "datasets/formats/scene/notes.h"
#include "datasets/rig.h"

#include <glib.h>

/* Reads in this process, which a bad file may crash, hang or fill. */
bool assimp_read(const char *path, struct rig *rig, struct model_notes *notes, struct error *error);

/* The same in a child process, with time and memory limited in proportion to the file's size. */
bool assimp_read_apart(const char *path, GBytes *contents, struct rig *rig,
                       struct model_notes *notes, struct error *error);

#endif
