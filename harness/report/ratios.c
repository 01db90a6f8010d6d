#include "harness/report/ratios.h"

#include "harness/compare/comparison_json.h"
#include "harness/track/history_file.h"

bool json_holds_ratios(const cJSON *json)
{
    return json_is_history(json) || json_is_comparison(json);
}

bool ratios_read(const cJSON *json, char *const *paths, struct ratios *ratios, struct error *error)
{
    if (paths[1])
        return FAIL(error, "%s is a %s: give it alone", paths[0],
                    json_is_history(json) ? "history" : "comparison");
    bool read = json_is_history(json) ? (ratios->history = history_from_json(json, error)) != NULL
                                      : comparison_from_json(json, &ratios->comparison, error);
    return read || error_prefix(error, "%s", paths[0]);
}

void ratios_clear(struct ratios *ratios)
{
    g_clear_pointer(&ratios->history, history_free);
    comparison_clear(&ratios->comparison);
}
