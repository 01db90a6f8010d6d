/* From a spec without ranges to a rig. Uses GLib. */
#ifndef DATASETS_DATASET_H
#define DATASETS_DATASET_H

#include "datasets/arrange.h"
#include "datasets/spec.h"

enum { READ_WITHOUT_WEIGHTS = 1 << 0 /* a folder may lack weights.json */ };

/* The rig as its source has it: weights are not normalised and nothing is derived. */
bool rig_read(const char *text, unsigned flags, struct rig *rig, warning_sink *warn,
              struct error *error);

/* Gives the rig the clips of these files, in their order and ahead of its own. The list ends in
 * NULL, or is NULL. */
bool rig_add_clips(struct rig *rig, char *const *paths, warning_sink *warn, struct error *error);

struct dataset_options {
    char *const *clips; /* for rig_add_clips */
    skinlab_outputs outputs;
    enum vertex_order order;
    bool morphs; /* keep the targets; either way the mesh has its default shape */
};

/* The rig as kernels take it: normalised and ordered, with exactly the attributes that
 * the options need, derived if need be, and no triangles. */
bool dataset_load(const char *text, struct dataset_options options, struct rig *rig,
                  warning_sink *warn, struct error *error);

struct dataset_estimate {
    struct rig_size size; /* of what dataset_load gives; influences may be approximate */
    size_t bytes;         /* held once loaded */
    size_t peak_bytes;    /* held while loading */
};

/* Without building a generated or tiled mesh. Files are read, so a bad one is found here. They are
 * also remembered, up to 256 MiB in all, so that this process and its children need not read them
 * again. */
bool dataset_estimate(const char *text, struct dataset_options options,
                      struct dataset_estimate *estimate, struct error *error);

#endif
