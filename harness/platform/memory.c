#include "harness/platform/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

#include "harness/platform/system.h"
#include "support/text.h"

/* fmin and fmax pass over the NaN of a file that is absent, as those of one cgroup version are. */
static double either(const char *folder, const char *version_2, const char *version_1)
{
    return fmin(system_number("", phrase("%s/memory.%s", folder, version_2)),
                system_number("", phrase("%s/memory.%s", folder, version_1)));
}

static double cgroup_room(const char *folder)
{
    double limit = fmin(either(folder, "max", "limit_in_bytes"),
                        system_number("", phrase("%s/memory.high", folder)));
    /* Cached files count as used, but make way. Version 1 has totals over descendants apart. */
    const char *stat = phrase("%s/memory.stat", folder);
    double cached =
        fmax(system_number("active_file", stat) + system_number("inactive_file", stat),
             system_number("total_active_file", stat) + system_number("total_inactive_file", stat));
    return limit - fmax(either(folder, "current", "usage_in_bytes") - fmax(cached, 0), 0);
}

size_t memory_available(void)
{
    double room = fmin(1024 * system_number("MemAvailable", "/proc/meminfo"), SIZE_MAX / 2 + 1);
    g_auto(GStrv) cgroups = system_cgroups("memory");
    for (char **folder = cgroups; *folder; folder++)
        room = fmin(room, cgroup_room(*folder));
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        room = fmin(room,
                    (double)limit.rlim_cur - 1024 * system_number("VmSize", "/proc/self/status"));
    return (size_t)fmax(room, 0);
}
