/* A spec is how the user names a dataset: the path of a rig folder or of a model file,
 * `GENERATOR[:KEY=VALUE,...]`, or `tile:SPEC,vertices=N`. Uses GLib. */
#ifndef DATASETS_SPEC_H
#define DATASETS_SPEC_H

#include "datasets/generate/generate.h"

/* Checks a spec and expands its ranges, such as `vertices=1k..16M`. Returns a list of specs without
 * ranges that ends in NULL, for g_strfreev; or NULL. */
char **dataset_expand(const char *text, struct error *error);

/* The name that results carry: a generator's spec with every key, a file's or folder's base name,
 * or `tile:NAME,vertices=N`. Never a path. For g_free. */
char *dataset_name(const char *text);

/* The file or folder that a spec reads, as written there, or NULL for a generator. The spec may
 * have ranges, and the path need not exist. For g_free. */
char *dataset_path(const char *text);

struct spec {
    uint64_t tile_vertices; /* 0 unless the source is tiled */
    /* The source is one of these two. */
    char *path; /* for g_free */
    const struct generator *generator;
    struct generate_request request;
};

/* Takes no range. Nothing stays allocated on failure. */
bool spec_parse(const char *text, struct spec *spec, struct error *error);

/* The generator that `text` names, bare or before a colon; or NULL. */
const struct generator *spec_find_generator(const char *text);

#endif
