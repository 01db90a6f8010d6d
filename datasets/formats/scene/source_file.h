/* The files that importers read. */
#ifndef DATASETS_FORMATS_SCENE_SOURCE_FILE_H
#define DATASETS_FORMATS_SCENE_SOURCE_FILE_H

#include "support/error.h"

#include <glib.h>

/* The bytes of a regular file that is not empty and is within the size limit, or NULL. */
GBytes *map_file(const char *path, struct error *error);

/* Where the file is that `model` names, for g_free; or NULL. Exporters store the paths of their own
 * machine, so its base name is also looked for beside the model, in any case of letters. */
char *find_named_file(const char *model, const char *name);

#endif
