/* Memory in which both sides' bound meshes and palettes lie at the very same addresses, in turn.
 * Two copies of a mesh would meet the caches differently, which is worth several percent, and would
 * push each other out. Here the pages that both fill alike are shared, and the rest are exchanged.
 *
 * A bound mesh is immutable, so a side may write only to the block that it took last: its palettes.
 */
#ifndef HARNESS_COMPARE_ARENA_H
#define HARNESS_COMPARE_ARENA_H

#include <glib.h>

#include "datasets/generate/prng.h"
#include "kernels/skinlab.h"
#include "support/error.h"

/* How far one side has got. */
struct arena_cursor {
    size_t used, last_block;
    struct prng offsets; /* of blocks within their pages */
};

struct arena {
    unsigned char *start, *stash; /* the present side's memory, and the other's */
    size_t capacity;
    uint64_t seed;
    struct arena_cursor cursor, first_cursor;
    GArray *unshared; /* of size_t: the offsets of those pages */
};

/* Reserves twice `capacity` in addresses. Released blocks give back their memory, but not those. */
bool arena_open(struct arena *arena, size_t capacity, uint64_t seed, struct error *error);
void arena_close(struct arena *arena);
skinlab_allocator arena_allocator(struct arena *arena);

/* After the first side has allocated, and after the second has. */
bool arena_finish_first(struct arena *arena, struct error *error);
void arena_finish_second(struct arena *arena);

/* Makes the other side the present one. */
void arena_exchange(struct arena *arena);

#endif
