/* Loops spread over threads. Results never depend on how many there are. */
#ifndef RIGGING_WEIGHTS_PARALLEL_H
#define RIGGING_WEIGHTS_PARALLEL_H

#include <stddef.h>

struct crew {
    size_t threads;
    /* Called on the caller's thread as a stage goes on, with `done` from 0 to 1. May be NULL. */
    void (*progress)(const char *stage, double done);
};

typedef void loop_body(void *context, size_t index);

void parallel_for(struct crew crew, const char *stage, size_t count, loop_body *body,
                  void *context);

#endif
