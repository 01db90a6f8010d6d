#include "harness/compare/files.h"

#include <math.h>

#include "support/text.h"

bool files_check_alike(struct results *const files[SIDES], struct error *error)
{
    return results_check_machine(files[BASE], files[NEW], error) &&
           results_check_datasets(files[BASE], results_info(files[NEW], "datasets"), error);
}

/* NEW's figure over BASE's, at the least and the most that their ranges and the noise allow. */
static struct interval unpaired_change(struct interval base, struct interval new,
                                       double noise_floor)
{
    double widening = log1p(noise_floor / 100);
    return interval_percent((struct interval){log(new.centre / base.centre),
                                              log(new.low / base.high) - widening,
                                              log(new.high / base.low) + widening});
}

static bool is_whole(const struct results *file)
{
    return !cJSON_IsTrue(results_info(file, "partial"));
}

static struct compared_case compare_case(struct results *const files[SIDES],
                                         const struct result_case *const results[SIDES],
                                         const struct comparison *comparison)
{
    struct compared_case compared = compared_case_start(&results[results[NEW] ? NEW : BASE]->keys);
    struct interval times[SIDES] = {0}, binds[SIDES] = {0};
    for (int side = BASE; side < SIDES; side++) {
        const struct result_case *result = results[side];
        compared.sides[side] = (struct side_status){STATUS_ABSENT, ""};
        if (!result)
            continue;
        compared.sides[side] = (struct side_status){result->status, result->reason};
        compared.ns_per_vertex[side] = result->ns_per_vertex;
        compared.bind_ns[side] = result->bind_ns;
        compared.bound_bytes[side] = result->bytes_per_vertex * (double)result->keys.vertices;
        times[side] = (struct interval){result->ns_per_vertex, result->low_ns_per_vertex,
                                        result->high_ns_per_vertex};
        binds[side] = (struct interval){result->bind_ns, result->bind_ns, result->bind_ns};
    }
    if (!judge_statuses(&compared)) {
        compared.change = unpaired_change(times[BASE], times[NEW], comparison->noise_floor);
        compared.bind_change = unpaired_change(binds[BASE], binds[NEW], comparison->noise_floor);
        judge_figures(&compared, &comparison->rules);
    }
    /* Whether such a file would have had the case is not known. */
    for (int side = BASE; side < SIDES && compared.verdict != VERDICT_WRONG; side++) {
        if (!results[side] && (!is_whole(files[side]) || results_info(files[side], "shard"))) {
            compared.verdict = VERDICT_UNDECIDED;
            compared.reason = phrase("not in %s, which holds only part of a run", side_names[side]);
        }
    }
    return compared;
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
    for (guint i = 0; i < order->len; i++) {
        const struct result_case *results[] = {g_hash_table_lookup(by_name[BASE], order->pdata[i]),
                                               g_hash_table_lookup(by_name[NEW], order->pdata[i])};
        struct compared_case compared = compare_case(files, results, comparison);
        comparison_add(comparison, &compared);
    }
    comparison->partial = !is_whole(files[BASE]) || !is_whole(files[NEW]);
    for (int side = BASE; side < SIDES; side++)
        g_hash_table_unref(by_name[side]);
}
