#include "harness/compare/pairing.h"

bool library_is_broken(const struct catalogue *library)
{
    return ((const struct catalogue_entry *)library->entries->pdata[0])->broken;
}

const struct catalogue_entry *library_kernel(const struct catalogue *library, const char *name)
{
    if (!library)
        return NULL;
    return library_is_broken(library) ? library->entries->pdata[0] : catalogue_find(library, name);
}

/* As among the built-in kernels, `threaded` is the library's `auto` on the pool. */
struct catalogue *library_open(const char *path, const struct plan *plan, warning_sink *warn,
                               struct error *error)
{
    struct catalogue *library = catalogue_of_plugin(path, plan, warn, error);
    const struct catalogue_entry *automatic = library ? catalogue_find(library, "auto") : NULL;
    if (automatic && !catalogue_find(library, THREADED_KERNEL)) {
        struct catalogue_entry *threaded = g_memdup2(automatic, sizeof *automatic);
        threaded->name = g_intern_static_string(THREADED_KERNEL);
        threaded->threaded = true;
        g_ptr_array_add(library->entries, threaded);
    }
    return library;
}

bool pairing_of_libraries(struct pairing *pairing, const char *const paths[SIDES],
                          const struct plan *plan, warning_sink *warn, struct error *error)
{
    pairing->all = g_new(struct catalogue, 1);
    pairing->all->entries = g_ptr_array_new();
    for (int side = BASE; side < SIDES; side++) {
        struct catalogue *library = library_open(paths[side], plan, warn, error);
        pairing->libraries[side] = library;
        if (!library)
            return error_prefix(error, "%s", side_names[side]);
        /* A library that crashes on loading is wrong in each of the other's kernels. */
        if (library_is_broken(library) && (side == BASE || pairing->all->entries->len))
            continue;
        for (guint i = 0; i < library->entries->len; i++) {
            struct catalogue_entry *entry = library->entries->pdata[i];
            if (!catalogue_find(pairing->all, entry->name))
                g_ptr_array_add(pairing->all->entries, entry);
        }
    }
    return true;
}

static bool check_name(const struct catalogue *catalogue, const char *name, struct error *error)
{
    if (catalogue_find(catalogue, name))
        return true;
    g_autoptr(GString) valid = g_string_new(NULL);
    for (guint i = 0; i < catalogue->entries->len; i++)
        g_string_append_printf(valid, "%s%s", i ? ", " : "",
                               ((struct catalogue_entry *)catalogue->entries->pdata[i])->name);
    return FAIL(error, "'%s' is neither a file nor a kernel; the kernels are %s", name, valid->str);
}

bool pairing_of_kernels(struct pairing *pairing, const char *const names[SIDES], struct plan *plan,
                        warning_sink *warn, struct error *error)
{
    pairing->all = catalogue_create(plan, warn, error);
    for (int side = BASE; side < SIDES; side++) {
        if (!pairing->all || !check_name(pairing->all, names[side], error))
            return false;
        pairing->kernels[side] = catalogue_find(pairing->all, names[side]);
    }
    for (guint i = 0; i < plan->sweeps->len; i++)
        g_clear_pointer(&((struct selection *)plan->sweeps->pdata[i])->values[SELECT_KERNEL],
                        g_strfreev);
    return true;
}

void pairing_clear(struct pairing *pairing)
{
    catalogue_free(pairing->all);
    for (int side = BASE; side < SIDES; side++)
        catalogue_free(pairing->libraries[side]);
}

/* Two named kernels are planned apart, since `threaded` takes every core unasked. */
static GArray *side_cases(const struct pairing *pairing, enum side side, const struct group *group,
                          const struct topology *topology, struct error *error)
{
    if (pairing->kernels[side]) {
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        g_ptr_array_add(alone, (void *)pairing->kernels[side]);
        return group_cases(group, &(struct catalogue){alone}, topology, error);
    }
    const struct catalogue *library = pairing->libraries[side];
    GArray *cases = group_cases(group, pairing->all, topology, error);
    for (guint i = 0; cases && i < cases->len; i++) {
        struct planned_case *planned = &g_array_index(cases, struct planned_case, i);
        planned->kernel = library_kernel(library, planned->kernel->name);
    }
    return cases;
}

GArray *pairing_cases(const struct pairing *pairing, const struct group *group,
                      const struct topology *topology, struct error *error)
{
    g_autoptr(GArray) base = side_cases(pairing, BASE, group, topology, error);
    g_autoptr(GArray) new = base ? side_cases(pairing, NEW, group, topology, error) : NULL;
    if (!new)
        return NULL;
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));
    for (guint i = 0; i < MIN(base->len, new->len); i++) {
        struct pair pair = {{g_array_index(base, struct planned_case, i),
                             g_array_index(new, struct planned_case, i)}};
        g_array_append_val(pairs, pair);
    }
    return pairs;
}
