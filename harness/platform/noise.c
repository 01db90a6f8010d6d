#include "harness/platform/noise.h"

#include <hwloc.h>
#include <math.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "harness/platform/system.h"
#include "support/clock.h"
#include "support/text.h"

#define CPU_FOLDER "/sys/devices/system/cpu"

/* Lost time below this share of a run is less than the usual spread. */
#define NOTABLE_SHARE 0.01

/* Linux counts steal in hundredths of a second, so less than this may be rounding. */
#define NOTABLE_STEAL_SECONDS 0.05

#define WARN(warnings, ...) cJSON_AddItemToArray(warnings, cJSON_CreateString(phrase(__VA_ARGS__)))

static void add_cpu_times(struct noise *noise, const char *line, hwloc_const_cpuset_t ours)
{
    enum { USER, NICE, SYSTEM, IDLE, IO_WAIT, IRQ, SOFT_IRQ, STEAL };
    if (!g_str_has_prefix(line, "cpu") || !g_ascii_isdigit(line[3]))
        return;
    char *rest;
    unsigned cpu = (unsigned)g_ascii_strtoull(line + 3, &rest, 10);
    if (!hwloc_bitmap_isset(ours, cpu))
        return;
    for (int column = USER; column <= STEAL; column++) {
        double seconds = g_ascii_strtod(rest, &rest) / (double)sysconf(_SC_CLK_TCK);
        noise->busy_seconds += column == IDLE || column == IO_WAIT ? 0 : seconds;
        noise->stolen_seconds += column == STEAL ? seconds : 0;
    }
    noise->thermal_events += fmax(
        system_number("", phrase(CPU_FOLDER "/cpu%u/thermal_throttle/core_throttle_count", cpu)),
        0);
}

struct noise noise_now(const struct topology *topology)
{
    struct noise noise = {.seconds = seconds_now()};
    g_autofree char *text = system_text("/proc/stat");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        add_cpu_times(&noise, *line, hwloc_topology_get_topology_cpuset(topology->hwloc));
    g_auto(GStrv) cgroups = system_cgroups("cpu");
    for (char **folder = cgroups; *folder; folder++) {
        double version_1 = system_number("throttled_time", phrase("%s/cpu.stat", *folder)) / 1e9;
        double version_2 = system_number("throttled_usec", phrase("%s/cpu.stat", *folder)) / 1e6;
        noise.throttled_seconds += fmax(fmax(version_1, version_2), 0);
    }
    return noise;
}

static cJSON *describe(double seconds, double steal, double throttled, double thermal)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "seconds", seconds);
    cJSON_AddNumberToObject(json, "steal_fraction", steal);
    cJSON_AddNumberToObject(json, "throttled_seconds", throttled);
    cJSON_AddNumberToObject(json, "thermal_events", thermal);
    cJSON *warnings = cJSON_AddArrayToObject(json, "warnings");
    if (steal > NOTABLE_SHARE && steal * seconds > NOTABLE_STEAL_SECONDS)
        WARN(warnings, "The hypervisor stole %.1f%% of the CPU time.", 100 * steal);
    if (throttled > NOTABLE_SHARE * seconds)
        WARN(warnings, "A CPU quota throttled the run for %.2f s of %.2f s.", throttled, seconds);
    if (thermal > 0)
        WARN(warnings, "The CPU throttled itself %.0f times to cool down.", thermal);
    return json;
}

cJSON *noise_json(const struct noise *start, const struct noise *end)
{
    double busy = end->busy_seconds - start->busy_seconds;
    return describe(end->seconds - start->seconds,
                    busy > 0 ? (end->stolen_seconds - start->stolen_seconds) / busy : 0,
                    end->throttled_seconds - start->throttled_seconds,
                    end->thermal_events - start->thermal_events);
}

static double figure(const cJSON *noise, const char *key)
{
    return fmax(cJSON_GetNumberValue(cJSON_GetObjectItem(noise, key)), 0);
}

cJSON *noise_sum(const cJSON *a, const cJSON *b)
{
    double seconds = figure(a, "seconds") + figure(b, "seconds");
    double stolen = figure(a, "steal_fraction") * figure(a, "seconds") +
                    figure(b, "steal_fraction") * figure(b, "seconds");
    return describe(seconds, seconds > 0 ? stolen / seconds : 0,
                    figure(a, "throttled_seconds") + figure(b, "throttled_seconds"),
                    figure(a, "thermal_events") + figure(b, "thermal_events"));
}

static void warn_of_clocks(cJSON *warnings, hwloc_topology_t hwloc)
{
    for (hwloc_obj_t cpu = NULL; (cpu = hwloc_get_next_obj_by_type(hwloc, HWLOC_OBJ_PU, cpu));) {
        g_autofree char *governor =
            system_text(phrase(CPU_FOLDER "/cpu%u/cpufreq/scaling_governor", cpu->os_index));
        if (*governor && strcmp(governor, "performance") != 0) {
            WARN(warnings,
                 "The frequency governor is '%s', so the clock follows the load; "
                 "`cpupower frequency-set -g performance` holds it.",
                 governor);
            break;
        }
    }
    if (system_number("", CPU_FOLDER "/cpufreq/boost") == 1 ||
        system_number("", CPU_FOLDER "/intel_pstate/no_turbo") == 0)
        WARN(warnings, "Turbo is on, so the clock depends on heat and on how many cores are busy.");
}

static void warn_of_placement(cJSON *warnings, const struct topology *topology)
{
    hwloc_topology_t hwloc = topology->hwloc;
    if (!hwloc_topology_is_thissystem(hwloc))
        WARN(warnings, "The topology is simulated (HWLOC_SYNTHETIC or HWLOC_XMLFILE), so no "
                       "thread is really pinned.");
    if (topology->cpus > topology->cores || system_number("", CPU_FOLDER "/smt/active") == 1)
        WARN(warnings, "SMT is on: whatever runs on a core's other thread slows this one.");
    if (hwloc_cpukinds_get_nr(hwloc, 0) > 1)
        WARN(warnings, "The cores are not all alike. Pinned workers take the fastest first; with "
                       "--pin none they may land on any.");
    if (topology->cpu_quota > 0 && topology->cpu_quota < (double)topology->cpus)
        WARN(warnings, "A cgroup quota allows %g of %zu CPUs; using more is throttled.",
             topology->cpu_quota, topology->cpus);
    hwloc_bitmap_t nodes = hwloc_bitmap_alloc();
    hwloc_membind_policy_t policy;
    if (hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_NUMANODE) > 1 &&
        hwloc_get_membind(hwloc, nodes, &policy, HWLOC_MEMBIND_THREAD) != 0)
        WARN(warnings, "Memory may not be bound to a NUMA node here, so some will be remote.");
    hwloc_bitmap_free(nodes);
}

cJSON *noise_warnings(const struct topology *topology)
{
    cJSON *warnings = cJSON_CreateArray();
    struct utsname system;
    uname(&system);
    g_autofree char *real_architecture = system_text("/proc/sys/kernel/arch");
    if (*real_architecture && strcmp(real_architecture, system.machine) != 0)
        WARN(warnings, "This %s CPU is emulated on %s: its timings mean nothing.", system.machine,
             real_architecture);
    if (topology->virtual_machine)
        WARN(warnings, "This is a virtual machine: other guests may share its cores, caches and "
                       "memory bandwidth.");
    warn_of_clocks(warnings, topology->hwloc);
    warn_of_placement(warnings, topology);
    /* One CPU's worth may be this program's last run. */
    double load = system_number("", "/proc/loadavg");
    if (load > 1 + 0.1 * (double)topology->cpus)
        WARN(warnings, "Other programs are busy: the load average is %.1f.", load);
    return warnings;
}
