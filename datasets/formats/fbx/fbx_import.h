/* An FBX file as a scene. docs/fbx.md says what is read, and how. */
#ifndef DATASETS_FORMATS_FBX_FBX_IMPORT_H
#define DATASETS_FORMATS_FBX_FBX_IMPORT_H

#include "datasets/formats/fbx/fbx_parse.h"
#include "datasets/formats/fbx/fbx_steps.h"

/* Borrows the bytes. Call fbx_import_clear even if it fails. */
bool fbx_import(struct fbx_import *import, GBytes *contents, struct error *error);
void fbx_import_clear(struct fbx_import *import);

/* The same, and on to a rig. */
bool fbx_read(GBytes *contents, struct rig *rig, struct model_notes *notes, struct error *error);

#endif
