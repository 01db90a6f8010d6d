/* Images in a form that a .glb can hold. */
#ifndef DATASETS_FORMATS_GLB_GLB_IMAGES_H
#define DATASETS_FORMATS_GLB_GLB_IMAGES_H

#include "support/error.h"

#include <glib.h>

/* The MIME type, if glTF or an extension of it has one; else NULL. */
const char *image_type(GBytes *image);

/* As PNG or JPEG, which is all that plain glTF has; or NULL. */
GBytes *image_for_gltf(GBytes *image, struct error *error);

#endif
