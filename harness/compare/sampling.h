/* Times two bound kernels in turn, in samples so short that both meet the same machine. */
#ifndef HARNESS_COMPARE_SAMPLING_H
#define HARNESS_COMPARE_SAMPLING_H

#include "harness/compare/arena.h"
#include "harness/compare/comparison.h"
#include "harness/measure/case.h"

/* Both sides, bound in the child. A case may be used only while its side is present. */
struct bench {
    struct arena arena;
    enum side present;
    const skinlab_kernel *kernels[SIDES];
    struct bound_case *cases[SIDES];
};

/* Makes the side present. */
struct bound_case *bench_bring(struct bench *bench, enum side side);

struct timing {
    double steady;       /* the log of NEW's time over BASE's, without the samples that stand out */
    double rare;         /* what those samples add to it; NaN unless calls were counted */
    double base_seconds; /* of a usual call */
    double pace;         /* seconds that it took for each call of BASE, everything included */
    size_t calls;        /* of the side that made fewer */
};

/* Goes on for that long, and until each side has made that many calls. */
struct timing bench_time(struct bench *bench, double seconds, size_t calls, struct prng *prng);

#endif
