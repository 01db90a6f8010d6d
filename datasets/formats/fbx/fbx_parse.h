/* From the bytes of a binary or ASCII file to its tree. */
#ifndef DATASETS_FORMATS_FBX_FBX_PARSE_H
#define DATASETS_FORMATS_FBX_FBX_PARSE_H

#include "datasets/formats/fbx/fbx_tree.h"

bool fbx_recognise(const char *path, GBytes *contents);

/* Borrows the bytes. Call fbx_tree_clear even if it fails. */
bool fbx_tree_read(struct fbx_tree *tree, GBytes *contents, struct error *error);

#endif
