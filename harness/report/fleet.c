#include "harness/report/fleet.h"

#include <math.h>

#include "harness/report/slices.h"
#include "harness/results/timing.h"
#include "support/text.h"

/* The fastest case that was given that many cores, or NULL. `threaded` is given all it may use. */
static const struct result_case *best_case(const GPtrArray *contest, enum cores cores, double whole)
{
    const struct result_case *best = NULL;
    for (guint i = 0; i < contest->len; i++) {
        const struct result_case *result = contest->pdata[i];
        double threads = (double)MAX(result->keys.threads_requested, result->keys.workers);
        bool fits = cores == ONE_CORE ? threads == 1 : threads >= whole;
        if (fits && case_is_linear(result) && (!best || timing_speedup(result, best) > 1))
            best = result;
    }
    return best;
}

static void enter(GArray *heat, struct entrant entrant)
{
    struct entrant *last = heat->len ? &g_array_index(heat, struct entrant, heat->len - 1) : NULL;
    if (!last || last->machine != entrant.machine)
        g_array_append_val(heat, entrant);
    else if (timing_speedup(entrant.best, last->best) > 1)
        *last = entrant;
}

static int by_speed(const void *a, const void *b)
{
    return timing_compare(&((const struct entrant *)a)->best, &((const struct entrant *)b)->best);
}

static double work_of(const GArray *heat)
{
    const struct case_keys *keys = &entrant_at(heat, 0)->best->keys;
    return case_vertices(keys);
}

static int by_reach(const void *a, const void *b, void *cores)
{
    const GArray *first = *(void *const *)a, *second = *(void *const *)b;
    if (first->len != second->len)
        return first->len > second->len ? -1 : 1;
    if (GPOINTER_TO_UINT(cores) == ALL_CORES && work_of(first) != work_of(second))
        return work_of(first) > work_of(second) ? -1 : 1;
    return contest_compare(&entrant_at(first, 0)->contest, &entrant_at(second, 0)->contest);
}

GPtrArray *fleet_heats(const GPtrArray *machines, enum cores cores)
{
    GPtrArray *heats = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_job = g_hash_table_new(NULL, NULL);
    for (guint m = 0; m < machines->len; m++) {
        const struct machine *machine = machines->pdata[m];
        double whole = info_number(machine->results, "machine.topology.cores");
        double quota = info_number(machine->results, "machine.topology.cpu_quota");
        if (quota > 0)
            whole = fmin(whole, floor(quota));
        for (guint i = 0; i < machine->contests->len; i++) {
            const GPtrArray *contest = machine->contests->pdata[i];
            const struct result_case *best = best_case(contest, cores, whole);
            if (!best)
                continue;
            const char *job = phrase("%s\n%s", case_about(best, SETTING_THREADS | SETTING(pin)),
                                     dataset_hash(machine->results, best));
            GArray *heat = g_hash_table_lookup(by_job, job);
            if (!heat) {
                g_ptr_array_add(heats, heat = g_array_new(false, false, sizeof(struct entrant)));
                g_hash_table_insert(by_job, (void *)job, heat);
            }
            enter(heat, (struct entrant){machine, contest, best});
        }
    }
    for (guint i = 0; i < heats->len; i++)
        g_array_sort(heats->pdata[i], by_speed);
    g_ptr_array_sort_with_data(heats, by_reach, GUINT_TO_POINTER(cores));
    return heats;
}

guint fleet_row(guint row, guint count)
{
    return count <= MOST_MACHINE_ROWS ? row : row * (count - 1) / (MOST_MACHINE_ROWS - 1);
}

const char *fleet_rows_note(guint count)
{
    if (count <= MOST_MACHINE_ROWS)
        return "";
    return phrase("; %d of %u, evenly by rank", MOST_MACHINE_ROWS, count);
}
