/* The axes of a plan: the settings that change the work. Flags, plan files, case names, result
 * keys, comparisons and reports all read the one table in axes.c. */
#ifndef HARNESS_PLAN_AXES_H
#define HARNESS_PLAN_AXES_H

#include "datasets/arrange.h"
#include "datasets/weights.h"
#include "harness/platform/topology.h"
#include "support/json.h"

enum layout { LAYOUT_PACKED, LAYOUT_INTERLEAVED };
enum cache_state { CACHE_WARM, CACHE_COLD };

/* What every kernel of a group is asked to do with the dataset: a value on each axis. Every member
 * is an unsigned, or an enum of that size. Case names list them in this order. */
struct job {
    skinlab_outputs outputs;
    enum layout layout;
    skinlab_normal_rule normals;
    enum vertex_order order;
    unsigned max_influences; /* 0 for all */
    unsigned instances;
    enum pin_policy pin;
    enum cache_state cache;
    skinlab_isa max_isa;
    skinlab_directions directions;
    unsigned bounds;
    unsigned morphs;
    enum weight_format weights;
};

#define AXIS(member) (offsetof(struct job, member) / sizeof(unsigned))
#define AXIS_COUNT (sizeof(struct job) / sizeof(unsigned))

struct axis {
    const char *flag; /* without the dashes */
    const char *key;  /* in JSON */
    /* The names of its values, the default first and NULL last. Without them it takes a count. */
    const char *const *values;
    bool is_switch;          /* off or on: a bare flag, and false or true in JSON */
    unsigned fallback, most; /* of a count */
    const char *help;        /* or NULL, to list the values */

    const char *title;          /* of its section in a report */
    const char *before, *after; /* the words around a value in a sentence */
};

extern const struct axis axes[AXIS_COUNT];

/* The default on every axis. */
struct job job_default(void);

unsigned job_get(const struct job *job, size_t axis);
void job_set(struct job *job, size_t axis, unsigned value);

/* The value's name, or the count in digits. Interned, like the next. */
const char *job_text(const struct job *job, size_t axis);

/* The values that are not defaults, as "/outputs:normals". So a new axis changes no old name. */
const char *job_name(const struct job *job);

#endif
