/* Arithmetic on the weights of vertices. */
#ifndef RIGGING_BLEND_H
#define RIGGING_BLEND_H

#include "datasets/rig.h"

#include <glib.h>

#define SEAM_DIFFERENCE 0.01 /* in L1, between normalised weights */
#define WEIGHT_ROUNDING 1e-6 /* weights this close in L1 differ by rounding alone */

/* A weight for every joint, cleared in time proportional to those in use. */
struct blend {
    double *weights;
    bool *listed;
    uint16_t *joints; /* those listed */
    size_t count;
};

struct blend blend_create(const struct rig *rig);
void blend_free(struct blend *blend);
void blend_clear(struct blend *blend);
void blend_add(struct blend *blend, size_t joint, double weight);

/* Adds the vertex's normalised weights, times `factor`. */
void blend_add_vertex(struct blend *blend, const struct rig *rig, size_t vertex, double factor);

/* In L1, between normalised weights. Takes a clear blend, and leaves it clear. */
double weight_difference(struct blend *blend, const struct rig *rig, size_t a, size_t b);

/* Of its weights as they are stored. */
double weight_sum(const struct rig *rig, size_t vertex);

/* The part of its weight that is on the joints flagged. */
double weight_share(const struct rig *rig, size_t vertex, const bool *joints);

/* Vertices whose influences are the same, byte for byte. */
struct weight_set {
    double rank; /* two sets differ in L1 by at least as much as their ranks do */
    uint64_t hash;
    uint32_t vertex; /* the first */
    uint32_t count;
};

/* Replaces the contents of `sets`, an array of weight_set, by increasing rank. */
void list_weight_sets(const struct rig *rig, const uint32_t *vertices, size_t count, GArray *sets);

/* New weights for some vertices of a rig. The others keep theirs exactly. */
struct weight_edit {
    struct rig *rig;
    size_t most;        /* influences that new weights may have: the rig's most, or 4 */
    GArray *influences; /* the new ones */
    struct edited_span *spans;
};

struct weight_edit weight_edit_start(struct rig *rig);

/* Gives the vertices the heaviest of the blend, normalised. */
void weight_edit_set(struct weight_edit *edit, const uint32_t *vertices, size_t count,
                     const struct blend *blend);

/* Only now does the rig change. */
void weight_edit_finish(struct weight_edit *edit);

#endif
