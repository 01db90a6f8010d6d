/* Memory that kernels write to or read from, fenced so that a stray access crashes at once, while
 * the watchdog still blames the right kernel. It asks for huge pages, as the buffers that measure
 * the machine's limits do. */
#ifndef HARNESS_VERIFY_PAGES_H
#define HARNESS_VERIFY_PAGES_H

#include <stddef.h>

#include "support/error.h"

#define CACHE_LINE 64
#define POISON 0xff /* reads as NaN in any float */
#define HUGE_PAGE ((size_t)2 << 20)

struct pages {
    unsigned char *start;
    size_t bytes; /* whole pages */
};

/* `multiple` is not zero. */
static inline size_t round_up(size_t bytes, size_t multiple)
{
    return (bytes + multiple - 1) / multiple * multiple;
}

bool pages_create(struct pages *pages, size_t bytes, struct error *error);
/* Accepts a zeroed struct. */
void pages_free(struct pages *pages);

void pages_allow_writing(const struct pages *pages, bool allow);

void pages_poison(const struct pages *pages);
/* The first offset from `begin` on that no longer holds POISON, or else pages->bytes. */
size_t pages_first_written(const struct pages *pages, size_t begin);

#endif
