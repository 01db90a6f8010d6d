/* A .zae file: a zip archive of a COLLADA document and its images. */
#ifndef DATASETS_FORMATS_COLLADA_COLLADA_ARCHIVE_H
#define DATASETS_FORMATS_COLLADA_COLLADA_ARCHIVE_H

#include "support/error.h"

#include <glib.h>

/* The document that the manifest names, or else the first; or NULL. `size` is the archive's. */
GBytes *collada_unzip(const char *path, size_t size, struct error *error);

/* The entry with the same base name as `image`, or NULL. Takes its size from `*allowance`. */
GBytes *collada_unzip_image(const char *path, const char *image, size_t *allowance);

#endif
