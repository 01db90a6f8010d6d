#ifndef DATASETS_FORMATS_ASSIMP_ASSIMP_IMPORT_H
#define DATASETS_FORMATS_ASSIMP_ASSIMP_IMPORT_H

#include "datasets/formats/scene/notes.h"
#include "datasets/rig.h"

#include <glib.h>

struct assimp_format {
    const char *extension;
    bool skins, clips; /* whether a file may have them */
};

/* By the file's name; or NULL, with an error that lists every format that is read. */
const struct assimp_format *assimp_find_format(const char *path, struct error *error);

/* Reads in this process, which a bad file may crash, hang or fill. */
bool assimp_read(const char *path, const struct assimp_format *format, struct rig *rig,
                 struct model_notes *notes, struct error *error);

/* The same in a child process, with time and memory limited in proportion to the file's size. */
bool assimp_read_apart(const char *path, GBytes *contents, struct rig *rig,
                       struct model_notes *notes, struct error *error);

#endif
