/* Reads a profile that Callgrind wrote with an address on each line, and nothing compressed. */
#ifndef HARNESS_COUNT_CALLGRIND_H
#define HARNESS_COUNT_CALLGRIND_H

#include <glib.h>
#include <stdint.h>

#include "support/error.h"

/* The misses are those of Valgrind's models: a plain branch predictor, and a data cache. */
enum event {
    EVENT_INSTRUCTIONS,
    EVENT_LOADS,
    EVENT_STORES,
    EVENT_BRANCHES,
    EVENT_BRANCH_MISSES,
    EVENT_L1_MISSES,
    EVENT_COUNT
};

/* One instruction. It may be listed more than once. */
struct executed {
    const char *object; /* the real path of its program or library; interned */
    uint64_t address;   /* in that file, as objdump shows it */
    double times;
};

/* An array of struct executed, or NULL. */
GArray *callgrind_read(const char *path, double totals[EVENT_COUNT], struct error *error);

#endif
