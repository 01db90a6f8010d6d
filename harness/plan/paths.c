#include "harness/plan/paths.h"

#include <unistd.h>

#include "datasets/spec.h"

#define KEY_DIGITS 12

static char *link_path(const char *recorded)
{
    g_autofree char *key = g_strndup(recorded + 1, KEY_DIGITS);
    return g_build_filename(g_get_user_cache_dir(), "skinlab", "paths", key, NULL);
}

static bool is_keyed(const char *recorded)
{
    return recorded[0] == '@' && strspn(recorded + 1, "0123456789abcdef") == KEY_DIGITS;
}

static bool is_private(const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    return g_path_is_absolute(path) || !g_utf8_validate(path, -1, NULL) ||
           g_strv_contains((const char *const *)steps, g_get_user_name());
}

static char *record_path(const char *path, G_GNUC_UNUSED void *context)
{
    /* In a record, a generator's bare name always means the generator. */
    if (!is_private(path))
        return g_strconcat(spec_find_generator(path) ? "./" : "", path, NULL);
    g_autofree char *full = g_canonicalize_filename(path, NULL), *here = g_get_current_dir();
    g_autofree char *inside = g_strconcat(here, "/", NULL);
    if (g_str_has_prefix(full, inside) && !is_private(full + strlen(inside)))
        return g_strconcat("./", full + strlen(inside), NULL);

    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, full, -1);
    g_autofree char *base = g_path_get_basename(full);
    char *recorded = g_strdup_printf("@%.*s/%s", KEY_DIGITS, digest, base);
    g_autofree char *link = link_path(recorded), *folder = g_path_get_dirname(link);
    /* Without the link, --repeat asks for the path. */
    G_GNUC_UNUSED bool linked = g_mkdir_with_parents(folder, 0700) == 0 && symlink(full, link) == 0;
    return recorded;
}

cJSON *plan_record(const struct plan *plan)
{
    struct plan *copy = plan_copy(plan);
    plan_map_paths(copy, record_path, NULL);
    cJSON *record = plan_to_json(copy);
    plan_free(copy);
    return record;
}

struct search {
    const char *const *places;
    GHashTable *used; /* from each of those to the recorded path that it stands in for */
    char *missing;    /* the first base name that was not found */
};

static char *recall_path(const char *recorded, void *context)
{
    struct search *search = context;
    g_autofree char *base = g_path_get_basename(recorded);
    for (const char *const *place = search->places; *place; place++) {
        g_autofree char *candidate = g_path_get_basename(*place);
        const char *taken_by = g_hash_table_lookup(search->used, *place);
        if (strcmp(candidate, base) == 0 && (!taken_by || strcmp(taken_by, recorded) == 0)) {
            g_hash_table_insert(search->used, (void *)*place, (void *)g_intern_string(recorded));
            return g_strdup(*place);
        }
    }
    g_autofree char *link = is_keyed(recorded) ? link_path(recorded) : NULL;
    char *path = link ? g_file_read_link(link, NULL) : NULL;
    if (!path)
        path = link ? g_strconcat("./", base, NULL) : g_strdup(recorded);
    if (!search->missing && !g_file_test(path, G_FILE_TEST_EXISTS))
        search->missing = g_steal_pointer(&base);
    return path;
}

static char **take_places(struct selection *selection)
{
    g_autoptr(GStrvBuilder) places = g_strv_builder_new();
    const enum selection_flag flags[] = {SELECT_DATASET, SELECT_CLIPS, SELECT_PLUGIN};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_auto(GStrv) paths = g_steal_pointer(&selection->values[flags[i]]);
        if (paths)
            g_strv_builder_addv(places, (const char **)paths);
    }
    return g_strv_builder_end(places);
}

struct plan *plan_recall(const cJSON *record, struct selection *selection, struct error *error)
{
    if (selection->values[SELECT_PLAN] || selection->values[SELECT_PRESET]) {
        error_set(error, "it brings its own plan: leave out --plan and --preset");
        return NULL;
    }
    g_auto(GStrv) given = take_places(selection);
    const char *const *places = (const char *const *)given;
    g_autoptr(Plan) plan = plan_from_json(record, NULL, error);
    if (!plan)
        return NULL;
    plan_prefer_generators(plan);
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    struct search search = {places, used, NULL};
    plan_map_paths(plan, recall_path, &search);
    g_autofree char *missing = search.missing;
    while (*places && g_hash_table_contains(used, *places))
        places++;
    if (*places)
        error_set(error, "it records no file or folder with the base name of '%s'", *places);
    else if (missing)
        error_set(error, "cannot find '%s': give its path with --dataset, --clips or --plugin",
                  missing);
    return *places || missing || !plan_override(plan, selection, error) ? NULL
                                                                        : g_steal_pointer(&plan);
}
