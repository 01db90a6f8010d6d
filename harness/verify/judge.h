/* Holds written vertices against the reference, each attribute on its own. */
#ifndef HARNESS_VERIFY_JUDGE_H
#define HARNESS_VERIFY_JUDGE_H

#include "harness/verify/outputs.h"

/* Factors on the standard tolerance. */
struct tolerance {
    double positions, directions;
    bool exact_length; /* a direction's length gets no factor */
};

/* From --tolerance and --direction-tolerance, which is 0 where it was not given. */
struct tolerance tolerance_of(double factor, double direction_factor);

/* Starts zeroed but for `tolerance`. */
struct judgement {
    struct tolerance tolerance;
    double errors[ATTRIBUTE_COUNT]; /* the worst so far, over the standard tolerance */
    double worst;                   /* over what is admitted: above 1 fails */
    struct error fault;             /* describes that one, if it fails */
};

/* The uv that the harness gives a vertex: any 4 bytes will do, if neighbours differ. */
static inline uint32_t uv_of_vertex(size_t vertex)
{
    return (uint32_t)vertex * 0x9e3779b1u;
}

/* `diagonal` is of the posed mesh's box. */
void judge_vertex(struct judgement *judgement, const struct outputs *outputs,
                  const struct written_vertex *written, const struct rig *rig,
                  const struct reference *reference, double diagonal);

/* A box must be exactly that of the positions written. */
bool judge_box(const skinlab_box *box, const struct outputs *outputs, size_t instance,
               struct span vertices, struct error *reason);

static inline bool judgement_passes(const struct judgement *judgement, struct error *reason)
{
    return judgement->worst <= 1 || FAIL(reason, "%s", judgement->fault.message);
}

#endif
