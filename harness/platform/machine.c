#include "harness/platform/machine.h"

#include <hwloc.h>
#include <math.h>
#include <sys/utsname.h>

#include "harness/platform/counters.h"
#include "harness/platform/noise.h"
#include "harness/platform/system.h"
#include "kernels/skinlab.h"
#include "support/text.h"

/* From the first CPU's nearest ancestor that has it. */
static const char *cpu_info(hwloc_topology_t hwloc, const char *name)
{
    hwloc_obj_t object = hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PU, 0);
    for (; object; object = object->parent) {
        const char *value = hwloc_obj_get_info_by_name(object, name);
        if (value)
            return value;
    }
    return NULL;
}

/* Linux gives Arm CPUs no names, only the numbers of their maker and design. */
static char *cpu_model(hwloc_topology_t hwloc)
{
    const char *model = cpu_info(hwloc, "CPUModel");
    const char *maker = cpu_info(hwloc, "CPUImplementer"), *part = cpu_info(hwloc, "CPUPart");
    if (!model && maker && part)
        return g_strdup_printf("Arm implementer %s part %s", maker, part);
    return g_strstrip(g_strdup(model ? model : "unknown"));
}

static void add_cpu(cJSON *cpu, hwloc_topology_t hwloc, const char *architecture)
{
    g_autofree char *model = cpu_model(hwloc);
    const char *vendor = cpu_info(hwloc, "CPUVendor");
    cJSON_AddStringToObject(cpu, "model", model);
    cJSON_AddStringToObject(cpu, "vendor", vendor ? vendor : "unknown");
    /* Hypervisors give one name, such as "AMD EPYC", to several generations. */
    const char *family = cpu_info(hwloc, "CPUFamilyNumber");
    const char *number = cpu_info(hwloc, "CPUModelNumber");
    if (family && number)
        cJSON_AddStringToObject(cpu, "generation", phrase("family %s model %s", family, number));
    cJSON_AddStringToObject(cpu, "architecture", architecture);

    static const struct {
        uint32_t bit;
        const char *name;
    } known[] = {{SKINLAB_CPU_SSE2, "sse2"},
                 {SKINLAB_CPU_AVX2, "avx2"},
                 {SKINLAB_CPU_FMA, "fma"},
                 {SKINLAB_CPU_AVX512, "avx512"},
                 {SKINLAB_CPU_NEON, "neon"}};
    cJSON *features = cJSON_AddArrayToObject(cpu, "features");
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (skinlab_cpu_features(SKINLAB_ISA_NATIVE) & known[i].bit)
            cJSON_AddItemToArray(features, cJSON_CreateString(known[i].name));

    double mhz = system_number("", "/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq") / 1000;
    if (isnan(mhz))
        mhz = system_number("cpu MHz", "/proc/cpuinfo");
    cJSON_AddNumberToObject(cpu, "mhz", round(fmax(mhz, 0)));
}

static void add_topology(cJSON *json, const struct topology *topology)
{
    hwloc_topology_t hwloc = topology->hwloc;
    int packages = hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PACKAGE);
    int kinds = hwloc_cpukinds_get_nr(hwloc, 0);
    char *list;
    hwloc_bitmap_list_asprintf(&list, hwloc_topology_get_topology_cpuset(hwloc));
    cJSON_AddNumberToObject(json, "packages", MAX(packages, 1));
    cJSON_AddNumberToObject(json, "numa_nodes",
                            hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_NUMANODE));
    cJSON_AddNumberToObject(json, "cores", (double)topology->cores);
    cJSON_AddNumberToObject(json, "cpus", (double)topology->cpus);
    cJSON_AddStringToObject(json, "cpu_list", list);
    cJSON_AddNumberToObject(json, "core_kinds", MAX(kinds, 1));
    cJSON_AddNumberToObject(json, "cpu_quota", topology->cpu_quota);
    cJSON_AddBoolToObject(json, "this_system", hwloc_topology_is_thissystem(hwloc));
    free(list);
}

/* Those of the first worker, which differ from an efficiency core's. */
static void add_caches(cJSON *caches, const struct topology *topology)
{
    int first;
    topology_place(topology, PIN_CORES, 1, &first);
    hwloc_obj_t object = hwloc_get_pu_obj_by_os_index(topology->hwloc, first);
    for (; object; object = object->parent) {
        if (!hwloc_obj_type_is_dcache(object->type))
            continue;
        const struct hwloc_cache_attr_s *cache = &object->attr->cache;
        cJSON *json = cJSON_CreateObject();
        cJSON_AddStringToObject(json, "type",
                                cache->type == HWLOC_OBJ_CACHE_DATA ? "Data" : "Unified");
        cJSON_AddNumberToObject(json, "level", cache->depth);
        cJSON_AddNumberToObject(json, "size", (double)cache->size);
        cJSON_AddNumberToObject(json, "num_sharing", hwloc_bitmap_weight(object->cpuset));
        cJSON_AddItemToArray(caches, json);
    }
}

static void add_counters(cJSON *json)
{
    struct error reason;
    struct pool *pool = pool_create(&(struct pool_options){.workers = 1}, &reason);
    struct counters *counters = pool ? counters_open(pool, 1, &reason) : NULL;
    cJSON_AddBoolToObject(json, "available", counters != NULL);
    if (!counters)
        cJSON_AddStringToObject(json, "reason", reason.message);
    counters_close(counters);
    pool_free(pool);
}

cJSON *machine_json(const struct topology *topology)
{
    struct utsname system;
    uname(&system);
    cJSON *json = cJSON_CreateObject();
    add_cpu(cJSON_AddObjectToObject(json, "cpu"), topology->hwloc, system.machine);
    add_topology(cJSON_AddObjectToObject(json, "topology"), topology);
    add_caches(cJSON_AddArrayToObject(json, "caches"), topology);
    cJSON_AddNumberToObject(json, "memory_bytes",
                            (double)hwloc_get_root_obj(topology->hwloc)->total_memory);
    cJSON_AddStringToObject(json, "system", phrase("%s %s", system.sysname, system.release));
    cJSON_AddBoolToObject(json, "virtual_machine", topology->virtual_machine);
    add_counters(cJSON_AddObjectToObject(json, "perf_counters"));
    cJSON_AddItemToObject(json, "warnings", noise_warnings(topology));
    return json;
}
