#include "harness/compare/comparison_json.h"

#include <math.h>

#include "support/text.h"

/* JSON has no infinity, and tools such as jq take null for less than any number. */
#define NO_UPPER_BOUND 1e9

static const char *const side_keys[SIDES] = {"base", "new"};

void interval_to_json(struct interval change, const char *prefix, cJSON *object)
{
    cJSON_AddNumberToObject(object, phrase("%schange_percent", prefix), change.centre);
    cJSON_AddNumberToObject(object, phrase("%slow_percent", prefix), change.low);
    cJSON_AddNumberToObject(object, phrase("%shigh_percent", prefix),
                            isinf(change.high) ? NO_UPPER_BOUND : change.high);
}

static void add_sides(cJSON *object, const char *key, const double figures[SIDES])
{
    for (int side = BASE; side < SIDES; side++)
        cJSON_AddNumberToObject(object, phrase("%s_%s", side_keys[side], key), figures[side]);
}

static cJSON *case_json(const struct comparison *comparison, const struct compared_case *compared)
{
    cJSON *json = cJSON_CreateObject();
    case_keys_to_json(&compared->keys, json);
    cJSON_AddStringToObject(json, "verdict", verdict_names[compared->verdict]);
    if (*compared->reason)
        cJSON_AddStringToObject(json, "reason", compared->reason);
    if (compared->verdict == VERDICT_SKIPPED)
        return json;
    cJSON_AddBoolToObject(json, "allowed", case_is_allowed(comparison, compared));
    interval_to_json(compared->change, "", json);
    add_sides(json, "ns_per_vertex", compared->ns_per_vertex);
    interval_to_json(compared->bind_change, "bind_", json);
    add_sides(json, "bind_ns", compared->bind_ns);
    add_sides(json, "bound_bytes", compared->bound_bytes);
    if (comparison->paired) {
        cJSON_AddNumberToObject(json, "processes", (double)compared->processes);
        cJSON_AddNumberToObject(json, "calls", (double)compared->calls);
        cJSON_AddNumberToObject(json, "seconds", compared->seconds);
    }
    return json;
}

char *comparison_json(const struct comparison *comparison)
{
    const struct rules *rules = &comparison->rules;
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", COMPARISON_FORMAT);
    for (int side = BASE; side < SIDES; side++)
        cJSON_AddStringToObject(json, side_keys[side], comparison->labels[side]);
    cJSON_AddStringToObject(json, "outcome", outcome_names[comparison_outcome(comparison)]);
    cJSON_AddBoolToObject(json, "partial", comparison->partial);
    cJSON_AddBoolToObject(json, "paired", comparison->paired);
    cJSON_AddNumberToObject(json, "threshold_percent", rules->threshold);
    cJSON_AddNumberToObject(json, "bind_threshold_percent", rules->bind_threshold);
    cJSON_AddNumberToObject(json, "bytes_threshold_percent", rules->bytes_threshold);
    if (isfinite(rules->precision))
        cJSON_AddNumberToObject(json, "precision_percent", rules->precision);
    if (comparison->paired)
        cJSON_AddNumberToObject(json, "budget_seconds", rules->budget);
    else
        cJSON_AddNumberToObject(json, "noise_floor_percent", comparison->noise_floor);
    cJSON *cases = cJSON_AddArrayToObject(json, "cases");
    cJSON *skipped = cJSON_AddArrayToObject(json, "skipped");
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++)
        cJSON_AddItemToArray(compared->verdict == VERDICT_SKIPPED ? skipped : cases,
                             case_json(comparison, compared));
    char *printed = cJSON_Print(json);
    g_autofree char *text = g_strconcat(printed, "\n", NULL);
    cJSON_free(printed);
    return g_utf8_make_valid(text, -1);
}
