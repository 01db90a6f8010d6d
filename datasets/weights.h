/* Makes the weights that a file or a solver gave into those that kernels take. */
#ifndef DATASETS_WEIGHTS_H
#define DATASETS_WEIGHTS_H

#include "datasets/rig.h"

/* A sum of weights further than this from 1 is worth telling the user. */
#define WEIGHT_SUM_TOLERANCE 0.01

struct weight_faults {
    size_t unweighted;   /* vertices whose weights are all zero, or that have none */
    size_t unnormalised; /* the other vertices whose sum is off by more than the tolerance */
};

struct weight_faults rig_weight_faults(const struct rig *rig);

/* Drops zero weights, adds up a joint named twice, and scales each vertex's weights to sum to 1.
 * Unweighted vertices get one more joint, last, that never moves.
 * Each kind of fault gets one warning with its count. */
bool rig_normalise(struct rig *rig, warning_sink *warn, struct error *error);

/* Keeps each vertex's `most` heaviest influences, at least 1, and renormalises those it trimmed. */
void rig_trim_influences(struct rig *rig, size_t most);

enum weight_format { WEIGHTS_FLOAT, WEIGHTS_UNORM16, WEIGHTS_UNORM8 };

/* By enum weight_format, ending in NULL. */
extern const char *const weight_format_names[];

/* Rounds a normalised rig's weights to whole numbers of 65535ths or 255ths, which for each vertex
 * sum to exactly 65535 or 255. None moves by a whole step; one that becomes 0 is dropped. */
void rig_round_weights(struct rig *rig, enum weight_format format);

#endif
