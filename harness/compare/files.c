#include "harness/compare/files.h"

bool files_check_alike(struct results *const files[SIDES], struct error *error)
{
    return results_check_machine(files[BASE], files[NEW], error) &&
           results_check_datasets(files[BASE], results_info(files[NEW], "datasets"), error);
}

static void compare_case(const struct result_case *const results[SIDES],
                         struct comparison *comparison)
{
    struct compared_case *compared =
        comparison_add(comparison, &results[results[NEW] ? NEW : BASE]->keys);
    struct side_status sides[SIDES];
    for (int side = BASE; side < SIDES; side++)
        sides[side] = results[side]
                          ? (struct side_status){results[side]->status, results[side]->reason}
                          : (struct side_status){STATUS_ABSENT, ""};
    if (judge_statuses(compared, sides) || !results[BASE] || !results[NEW])
        return;

    const struct result_case *base = results[BASE], *new = results[NEW];
    double widening = 1 + comparison->noise_floor / 100;
    compared->ns_per_vertex[BASE] = base->ns_per_vertex;
    compared->ns_per_vertex[NEW] = new->ns_per_vertex;
    compared->change = (struct interval){
        100 * (new->ns_per_vertex / base->ns_per_vertex - 1),
        100 * (new->low_ns_per_vertex / base->high_ns_per_vertex / widening - 1),
        100 * (new->high_ns_per_vertex / base->low_ns_per_vertex *widening - 1),
    };
    compared->verdict = judge_change(compared->change, comparison->threshold);
}

/* Notes the file's cases under their names, and appends the names that are new to `order`. */
static void index_cases(const GPtrArray *cases, char **globs, GHashTable *by_name[SIDES],
                        enum side side, GPtrArray *order)
{
    for (guint i = 0; i < cases->len; i++) {
        struct result_case *result = cases->pdata[i];
        void *name = (void *)result->keys.name;
        if (globs && !case_matches(&result->keys, globs))
            continue;
        if (!g_hash_table_contains(by_name[BASE], name) &&
            !g_hash_table_contains(by_name[NEW], name))
            g_ptr_array_add(order, name);
        g_hash_table_insert(by_name[side], name, result);
    }
}

void files_compare(struct results *const files[SIDES], char **globs, struct comparison *comparison)
{
    GHashTable *by_name[SIDES] = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (int side = BASE; side < SIDES; side++) {
        index_cases(files[side]->cases, globs, by_name, side, order);
        index_cases(files[side]->skipped, globs, by_name, side, order);
    }
    for (guint i = 0; i < order->len; i++)
        compare_case(
            (const struct result_case *[]){g_hash_table_lookup(by_name[BASE], order->pdata[i]),
                                           g_hash_table_lookup(by_name[NEW], order->pdata[i])},
            comparison);
    for (int side = BASE; side < SIDES; side++)
        g_hash_table_unref(by_name[side]);
}
