/* COLLADA 1.4 and 1.5, plain or zipped, as a scene in metres with y up. */
#ifndef DATASETS_FORMATS_COLLADA_COLLADA_IMPORT_H
#define DATASETS_FORMATS_COLLADA_COLLADA_IMPORT_H

#include "datasets/formats/scene/scene.h"

/* By its root element or, failing that, by its name. */
bool collada_recognise(const char *path, GBytes *contents);

/* Starts `scene`; end with scene_clear, even if this fails. */
bool collada_import(struct scene *scene, const char *path, GBytes *contents, struct error *error);

#endif
