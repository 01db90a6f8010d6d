#include "harness/run/context.h"

#include "harness/build_facts.h"
#include "harness/commit.h"
#include "harness/platform/machine.h"

struct results *results_of_this_machine(const struct topology *topology, const char *label)
{
    struct results *results = results_create();
    cJSON *info = results_info(results, "");
    cJSON_AddFalseToObject(info, "partial");
    cJSON_AddStringToObject(info, "version", BUILD_VERSION);
    cJSON_AddStringToObject(info, "commit", BUILD_COMMIT);
    cJSON_AddStringToObject(info, "compiler", BUILD_COMPILER);
    cJSON_AddStringToObject(info, "flags", BUILD_FLAGS);
    cJSON_AddItemToObject(info, "machine", machine_json(topology));
    if (!label)
        label = cJSON_GetStringValue(results_info(results, "machine.cpu.model"));
    g_autofree char *valid_label = g_utf8_make_valid(label ? label : "", -1);
    cJSON_AddStringToObject(info, "label", valid_label);
    cJSON_AddArrayToObject(info, "datasets");
    cJSON_AddArrayToObject(info, "placements");

    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S%:z");
    cJSON_AddStringToObject(results->context, "date", date);
    cJSON_AddNumberToObject(results->context, "num_cpus", (double)topology->cpus);
    cJSON_AddNumberToObject(results->context, "mhz_per_cpu",
                            cJSON_GetNumberValue(results_info(results, "machine.cpu.mhz")));
    cJSON_AddItemToObject(results->context, "caches",
                          cJSON_Duplicate(results_info(results, "machine.caches"), true));
    return results;
}
