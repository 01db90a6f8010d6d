#include "harness/compare/comparison_json.h"

#include <math.h>

#include "harness/results/fields.h"
#include "support/json_values.h"
#include "support/text.h"

/* JSON has no infinity, and tools such as jq take null for less than any number. */
#define NO_UPPER_BOUND 1e9

static const char *const side_keys[SIDES] = {"base", "new"};

void interval_to_json(struct interval change, const char *key, const char *prefix, cJSON *object)
{
    cJSON_AddNumberToObject(object, key, change.centre);
    cJSON_AddNumberToObject(object, phrase("%slow_percent", prefix), change.low);
    cJSON_AddNumberToObject(object, phrase("%shigh_percent", prefix),
                            isinf(change.high) ? NO_UPPER_BOUND : change.high);
}

struct interval interval_from_json(const cJSON *object, const char *key, const char *prefix)
{
    double high = member_number(object, phrase("%shigh_percent", prefix));
    return (struct interval){member_number(object, key),
                             member_number(object, phrase("%slow_percent", prefix)),
                             high >= NO_UPPER_BOUND ? INFINITY : high};
}

bool verdict_from_json(const cJSON *object, enum verdict *verdict, struct error *error)
{
    int found = json_find_word(verdict_names, member_text(object, "verdict"));
    *verdict = found;
    return found >= 0 || FAIL(error, "\"verdict\" must be %s", json_list_words(verdict_names).text);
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
    cJSON_AddBoolToObject(json, "allowed", compared->allowed);
    interval_to_json(compared->change, "change_percent", "", json);
    add_sides(json, "ns_per_vertex", compared->ns_per_vertex);
    interval_to_json(compared->bind_change, "bind_change_percent", "bind_", json);
    add_sides(json, "bind_ns", compared->bind_ns);
    add_sides(json, "bound_bytes", compared->bound_bytes);
    if (comparison->counted)
        add_sides(json, "instructions_per_vertex", compared->instructions);
    if (comparison->paired) {
        cJSON_AddNumberToObject(json, "processes", (double)compared->processes);
        cJSON_AddNumberToObject(json, "calls", (double)compared->calls);
        cJSON_AddNumberToObject(json, "rare_percent", compared->rare);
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

bool json_is_comparison(const cJSON *json)
{
    return member_of(json, "paired") && member_of(json, "cases");
}

static bool read_case(const cJSON *json, struct comparison *comparison, struct error *error)
{
    struct compared_case compared = compared_case_start(&(struct case_keys){0});
    if (!fields_read(key_fields, &compared.keys, json, error) ||
        !verdict_from_json(json, &compared.verdict, error))
        return false;
    compared.reason = member_text(json, "reason");
    compared.change = interval_from_json(json, "change_percent", "");
    compared.bind_change = interval_from_json(json, "bind_change_percent", "bind_");
    compared.calls = (size_t)fmin(fmax(0, member_number(json, "calls")), G_MAXINT);
    for (int side = BASE; side < SIDES; side++) {
        compared.ns_per_vertex[side] =
            member_number(json, phrase("%s_ns_per_vertex", side_keys[side]));
        compared.bound_bytes[side] = member_number(json, phrase("%s_bound_bytes", side_keys[side]));
        const char *key = phrase("%s_instructions_per_vertex", side_keys[side]);
        compared.instructions[side] = member_number(json, key);
        comparison->counted |= member_of(json, key) != NULL;
    }
    compared.allowed = cJSON_IsTrue(member_of(json, "allowed"));
    comparison_add(comparison, &compared);
    return true;
}

bool comparison_from_json(const cJSON *json, struct comparison *comparison, struct error *error)
{
    if (member_number(json, "format") != COMPARISON_FORMAT)
        return FAIL(error, "this skinlab reads only comparisons of format %d", COMPARISON_FORMAT);
    *comparison = (struct comparison){
        .labels = {member_text(json, side_keys[BASE]), member_text(json, side_keys[NEW])},
        .rules.threshold = member_number(json, "threshold_percent"),
        .paired = cJSON_IsTrue(member_of(json, "paired")),
        .noise_floor = member_number(json, "noise_floor_percent"),
        .partial = cJSON_IsTrue(member_of(json, "partial")),
    };
    const cJSON *lists[] = {member_of(json, "cases"), member_of(json, "skipped")}, *entry;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        cJSON_ArrayForEach (entry, lists[i]) {
            if (!read_case(entry, comparison, error))
                return error_prefix(error, "case %u",
                                    comparison->cases ? comparison->cases->len + 1 : 1);
        }
    }
    return comparison->cases || FAIL(error, "the comparison has no case");
}
