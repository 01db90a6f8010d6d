/* Where code lies can change a kernel's time by several percent. Each process draws a new
 * placement, by the same rules for both sides, so that it is noise and not a bias. These are for a
 * short-lived child: they give nothing back. */
#ifndef HARNESS_COMPARE_PLACEMENT_H
#define HARNESS_COMPARE_PLACEMENT_H

#include "datasets/generate/prng.h"
#include "harness/plan/catalogue.h"

size_t page_size(void);

/* Moves whatever is mapped or allocated next. */
void placement_scatter(struct prng *prng);

/* Loads a plugin's kernel apart from every other: it shares no symbol and no library with them.
 * `seed` picks the low bits of its address, so give both sides the same. A built-in kernel keeps
 * its address. */
const skinlab_kernel *placement_load(const struct catalogue_entry *entry, uint64_t seed,
                                     struct error *error);

/* Copies the kernel's code and constants to other physical pages, where the system allows it. A
 * file's own pages stay put from process to process, and code in a crowded part of a physically
 * indexed cache can be 5% slower every time. */
void placement_move_code(const skinlab_kernel *kernel, const skinlab_kernel *rival);

#endif
