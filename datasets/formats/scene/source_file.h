/* The files that importers read. */
#ifndef DATASETS_FORMATS_SCENE_SOURCE_FILE_H
#define DATASETS_FORMATS_SCENE_SOURCE_FILE_H

#include "support/error.h"

#include <glib.h>

/* The bytes of a regular file that is not empty and is within the size limit, or NULL. */
GBytes *map_file(const char *path, struct error *error);

#endif
