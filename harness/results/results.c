#include "harness/results/results.h"

struct results *results_create(void)
{
    struct results *results = g_new(struct results, 1);
    results->context = cJSON_CreateObject();
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(results->context, "skinlab"), "format",
                            RESULTS_FORMAT);
    results->cases = g_ptr_array_new_with_free_func((GDestroyNotify)result_case_free);
    results->skipped = g_ptr_array_new_with_free_func((GDestroyNotify)result_case_free);
    return results;
}

void results_free(struct results *results)
{
    if (!results)
        return;
    cJSON_Delete(results->context);
    g_ptr_array_unref(results->cases);
    g_ptr_array_unref(results->skipped);
    g_free(results);
}

cJSON *results_info(const struct results *results, const char *path)
{
    cJSON *item = member_of(results->context, "skinlab");
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key; key++)
        item = member_of(item, *key);
    return item;
}

void results_set_info(struct results *results, const char *key, cJSON *item)
{
    cJSON *info = results_info(results, "");
    if (member_of(info, key))
        cJSON_ReplaceItemInObjectCaseSensitive(info, key, item);
    else
        cJSON_AddItemToObject(info, key, item);
}

cJSON *results_dataset(const struct results *results, const char *name)
{
    cJSON *dataset;
    cJSON_ArrayForEach (dataset, results_info(results, "datasets")) {
        const cJSON *own = member_of(dataset, "name");
        if (g_strcmp0(cJSON_GetStringValue(own), name) == 0)
            return dataset;
    }
    return NULL;
}
