/* New weights for a rig, and a skeleton for a mesh. This is all that commands use of the folder,
 * and it is there in every build. docs/binding.md describes both for users. */
#ifndef RIGGING_WEIGHTS_BINDING_H
#define RIGGING_WEIGHTS_BINDING_H

#include "datasets/rig.h"
#include "rigging/weights/parallel.h"

enum { BIND_LEAST_RESOLUTION = 8, BIND_MOST_RESOLUTION = 512 };

/* Fails in a build without the solvers, which then has none of the rest. */
bool binding_available(struct error *error);

struct solver_summary {
    const char *name;        /* NULL past the last solver */
    const char *description; /* one line */
    bool needs_template, takes_frames;
};

struct solver_summary solver_summary(size_t index);

struct bind_options {
    size_t solver; /* as for solver_summary */
    size_t max_influences;
    const uint32_t *welds; /* as the groups of `struct twins`; NULL welds nothing */
    const bool *joints;    /* that may get weight; NULL: those that have some, else all */
    size_t rigid_vertices; /* the last ones, which take no part and keep their joint */
    size_t resolution;     /* of the voxels; 0 lets the solver choose */
    const struct rig *template;
    const char *joint_map; /* a file, or NULL */
    const char *frames;    /* a folder, or NULL */
    struct crew crew;
    warning_sink *warn;
};

enum bind_status {
    BIND_DONE,
    BIND_TEMPLATE_UNFIT, /* the error says why */
    BIND_FAILED
};

/* Makes `result` a copy of the rig with new weights, or leaves it zeroed. */
enum bind_status rig_bind(const struct rig *rig, const struct bind_options *options,
                          struct rig *result, struct error *error);

struct fit_report {
    size_t markers;
    size_t clamped; /* joints that were moved to be inside the skin */
    bool backwards; /* going by the feet, as when left and right are swapped */
};

/* Makes `result` the mesh with the template's skeleton, pose and clips, and no weights. `markers`
 * is a file. */
bool rig_fit(const struct rig *mesh, const struct rig *template, const char *markers,
             struct rig *result, struct fit_report *report, struct error *error);

#endif
