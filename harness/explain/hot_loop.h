/* The loop that takes the most of a kernel's time. */
#ifndef HARNESS_EXPLAIN_HOT_LOOP_H
#define HARNESS_EXPLAIN_HOT_LOOP_H

#include "harness/explain/assembly.h"
#include "harness/explain/sampler.h"

struct hot_loop {
    GArray *instructions; /* of struct instruction, with their shares */
    double share;
    /* A loop inside it that has most of its time and holds no other, or else all of it. Empty where
     * the code is no loop at all, but a function that one calls. */
    struct span core;
};

/* `hits` is a profile's. `executed` is NULL, or an array of struct executed for the `runs`. */
bool hot_loop_find(const GArray *hits, const GArray *executed, struct hot_loop *loop,
                   struct error *reason);

static inline struct instruction *instruction_at(const GArray *instructions, size_t index)
{
    return &g_array_index(instructions, struct instruction, index);
}

#endif
