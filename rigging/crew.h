/* The OpenMP threads of a solver. Results never depend on how many there are. */
#ifndef RIGGING_CREW_H
#define RIGGING_CREW_H

#include <stddef.h>

struct crew {
    size_t threads;
    /* Called by one thread at a time, with `done` from 0 to 1. May be NULL. */
    void (*progress)(const char *activity, double done);
};

/* For each turn of a loop: passes on a few hundred of them. */
void crew_report(struct crew crew, const char *activity, size_t index, size_t count);

#endif
