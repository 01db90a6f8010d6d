#include "harness/platform/counters.h"

#include <errno.h>
#include <glib.h>
#include <linux/perf_event.h>
#include <math.h>
#include <sys/syscall.h>
#include <unistd.h>

struct counter_event counter_events[COUNTER_KINDS] = {
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
};

struct counters {
    size_t workers;
    int files[][COUNTER_KINDS]; /* a descriptor, or a negated errno value */
};

static void open_on_worker(void *context, size_t worker, G_GNUC_UNUSED size_t workers)
{
    struct counters *counters = context;
    for (int kind = 0; kind < COUNTER_KINDS; kind++) {
        struct perf_event_attr event = {
            .size = sizeof event,
            .type = counter_events[kind].type,
            .config = counter_events[kind].config,
            /* Never time-shared and estimated: a counter that loses its place reads as absent. */
            .pinned = 1,
            .exclude_kernel = 1,
            .exclude_hv = 1,
            .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        };
        int file = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
        counters->files[worker][kind] = file < 0 ? -errno : file;
    }
}

static const char *explain(int failure)
{
    switch (failure) {
    case EACCES:
    case EPERM:
        return "not permitted: set kernel.perf_event_paranoid to 2 or less, and in a container "
               "allow perf_event_open";
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        return "the CPU or its hypervisor exposes none";
    case ENOSYS:
        return "this system has no perf_event_open";
    default:
        return g_strerror(failure);
    }
}

struct counters *counters_open(struct pool *pool, size_t workers, struct error *reason)
{
    struct counters *counters = g_malloc(sizeof *counters + workers * sizeof *counters->files);
    counters->workers = workers;
    pool_run(pool, workers, open_on_worker, counters);
    int cycles = counters->files[0][COUNTER_CYCLES];
    if (cycles >= 0)
        return counters;
    error_set(reason, "%s", explain(-cycles));
    counters_close(counters);
    return NULL;
}

/* On a hybrid CPU a counter stands still while its thread is on the other kind of core. */
static double read_counter(int file)
{
    struct {
        guint64 count, enabled, running;
    } value;
    bool whole = file >= 0 && read(file, &value, sizeof value) == sizeof value &&
                 value.running >= value.enabled - value.enabled / 100;
    return whole ? (double)value.count : NAN;
}

void counters_read(const struct counters *counters, size_t workers, double totals[COUNTER_KINDS])
{
    for (int kind = 0; kind < COUNTER_KINDS; kind++) {
        totals[kind] = 0;
        for (size_t worker = 0; worker < workers; worker++)
            totals[kind] += read_counter(counters->files[worker][kind]);
    }
}

void counters_close(struct counters *counters)
{
    for (size_t worker = 0; counters && worker < counters->workers; worker++)
        for (int kind = 0; kind < COUNTER_KINDS; kind++)
            if (counters->files[worker][kind] >= 0)
                close(counters->files[worker][kind]);
    g_free(counters);
}
