/* Valid COLLADA that Assimp would misread. */
#ifndef DATASETS_FORMATS_ASSIMP_COLLADA_H
#define DATASETS_FORMATS_ASSIMP_COLLADA_H

#include "support/error.h"

#include <glib.h>

/* Refuses such a file, or sets `*mended` to the text that Assimp should read in its place, for
 * g_free. Any other file, of any format, leaves `*mended` alone. */
bool collada_prepare(GBytes *contents, char **mended, struct error *error);

#endif
