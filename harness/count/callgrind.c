#include "harness/count/callgrind.h"

#include <string.h>

/* The columns that --cache-sim and --branch-sim give, and what each adds to. */
#define COLUMNS "events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim"
#define UNUSED EVENT_COUNT
static const enum event column_events[] = {
    EVENT_INSTRUCTIONS,
    EVENT_LOADS,
    EVENT_STORES,
    UNUSED,
    EVENT_L1_MISSES,
    EVENT_L1_MISSES,
    UNUSED,
    UNUSED,
    UNUSED,
    EVENT_BRANCHES,
    EVENT_BRANCH_MISSES,
    EVENT_BRANCHES,
    EVENT_BRANCH_MISSES,
};

/* Zeros at the end of a line are left out. */
static struct executed read_costs(char *line, const char *object, double totals[EVENT_COUNT])
{
    struct executed place = {object, g_ascii_strtoull(line, &line, 16), 0};
    for (size_t column = 0; column < G_N_ELEMENTS(column_events); column++) {
        double cost = (double)g_ascii_strtoull(line, &line, 10);
        if (column == 0)
            place.times = cost;
        /* Valgrind splits some vector accesses, such as a multiply-add's, into one per lane. */
        if (column_events[column] == EVENT_LOADS || column_events[column] == EVENT_STORES)
            cost = MIN(cost, place.times);
        if (column_events[column] != UNUSED)
            totals[column_events[column]] += cost;
    }
    return place;
}

GArray *callgrind_read(const char *path, double totals[EVENT_COUNT], struct error *error)
{
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(struct executed));
    memset(totals, 0, EVENT_COUNT * sizeof *totals);
    const char *object = g_intern_static_string("");
    bool known_columns = false, after_call = false;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, COLUMNS)) {
            known_columns = true;
        } else if (g_str_has_prefix(*line, "ob=")) {
            object = g_intern_string(*line + strlen("ob="));
        } else if (g_str_has_prefix(*line, "0x") && !after_call) {
            struct executed place = read_costs(*line, object, totals);
            g_array_append_val(places, place);
        }
        /* The line after a call has the whole cost of the function that was called. */
        after_call = g_str_has_prefix(*line, "calls=");
    }
    if (known_columns && totals[EVENT_INSTRUCTIONS] > 0)
        return g_steal_pointer(&places);
    error_set(error, "Valgrind wrote no counts that skinlab can read");
    return NULL;
}
