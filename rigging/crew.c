#include "rigging/crew.h"

#include <sched.h>

void crew_report(struct crew crew, const char *activity, size_t index, size_t count)
{
    if (crew.progress && index % (1 + count / 256) == 0) {
#pragma omp critical(progress)
        crew.progress(activity, (double)index / (double)count);
    }
}

/* Where OMP_PROC_BIND or OMP_PLACES is set, as on many clusters, libgomp pins the process to one
 * CPU as it loads, and `skinlab run` would see no other. So the CPUs are noted before any library
 * starts, and given back after. */
static cpu_set_t allowed[8];

static void note_cpus(void)
{
    sched_getaffinity(0, sizeof allowed, allowed);
}

__attribute__((used, section(".preinit_array"))) static void (*const first)(void) = note_cpus;

__attribute__((constructor)) static void restore_cpus(void)
{
    sched_setaffinity(0, sizeof allowed, allowed);
}
