#include "harness/survey/kit.h"

#include <sys/utsname.h>

#include "harness/results/results.h"
#include "harness/survey/process.h"
#include "run_shard.h"
#include "support/json_file.h"
#include "support/output_file.h"
#include "support/text.h"

struct gathering {
    GHashTable *inputs;
    struct error *error;
    bool failed;
};

static bool list_buffers(const char *gltf, GPtrArray *names, struct error *error)
{
    g_autoptr(cJSON) json = json_read_file(gltf, error);
    const cJSON *buffer;
    cJSON_ArrayForEach (buffer, cJSON_GetObjectItem(json, "buffers")) {
        const char *uri = cJSON_GetStringValue(cJSON_GetObjectItem(buffer, "uri"));
        if (!uri || g_str_has_prefix(uri, "data:"))
            continue;
        char *name = g_uri_unescape_string(uri, NULL);
        g_ptr_array_add(names, name ? name : g_strdup(uri));
        if (strstr(name ? name : uri, "../"))
            return FAIL(error,
                        "%s: the buffer %s is outside its folder; use `skinlab convert` first",
                        gltf, uri);
    }
    return json;
}

/* The files that make up a rig or a plugin, by their names inside `folder`. */
static bool list_files(const char *path, const char *folder, GPtrArray *names, struct error *error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_ptr_array_add(names, g_path_get_basename(path));
        return !g_regex_match_simple("\\.gltf$", path, G_REGEX_CASELESS, 0) ||
               list_buffers(path, names, error);
    }
    const char *known[] = {"mesh.obj", "weights.json", "inverse_bind.json", "pose.json",
                           "rig.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (g_file_test(phrase("%s/%s", folder, known[i]), G_FILE_TEST_EXISTS))
            g_ptr_array_add(names, g_strdup(known[i]));
    return true;
}

static bool hash_files(const char *folder, const GPtrArray *names, GChecksum *hash,
                       struct error *error)
{
    for (guint i = 0; i < names->len; i++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(GMappedFile) file =
            g_mapped_file_new(phrase("%s/%s", folder, (char *)names->pdata[i]), FALSE, &cause);
        if (!file)
            return FAIL(error, "%s", cause->message);
        g_checksum_update(hash, (guchar *)g_mapped_file_get_contents(file),
                          (gssize)g_mapped_file_get_length(file));
    }
    return true;
}

/* The base name stays, since results carry it. */
static char *place_in_kit(const char *typed, void *context)
{
    struct gathering *gathering = context;
    g_autofree char *path = g_canonicalize_filename(typed, NULL);
    bool is_folder = g_file_test(typed, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(typed) : g_path_get_dirname(typed);
    g_autofree char *base = g_path_get_basename(path);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    gathering->failed = gathering->failed || !list_files(typed, folder, names, gathering->error) ||
                        !hash_files(folder, names, hash, gathering->error);

    g_autofree char *home = g_strdup_printf("inputs/%.12s", g_checksum_get_string(hash));
    for (guint i = 0; i < names->len; i++)
        g_hash_table_insert(gathering->inputs,
                            g_build_filename(home, is_folder ? base : "", names->pdata[i], NULL),
                            g_build_filename(folder, names->pdata[i], NULL));
    return g_build_filename(home, base, NULL);
}

GHashTable *kit_gather(struct plan *plan, struct error *error)
{
    g_autoptr(GHashTable) inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct gathering gathering = {inputs, error, false};
    plan_map_paths(plan, place_in_kit, &gathering);
    return gathering.failed ? NULL : g_steal_pointer(&inputs);
}

static bool copy_file(const char *source, const char *folder, const char *place,
                      struct error *error)
{
    const char *path = phrase("%s/%s", folder, place);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *printed =
        make_folder(parent, error)
            ? process_output(phrase("cp -f -- %s %s", quoted(source), quoted(path)), error)
            : NULL;
    return printed;
}

/* ldd prints "NAME => PATH (0x...)" for a library and "PATH (0x...)" for the loader, whose copy is
 * called skinlab so that `top` shows that. */
static bool copy_libraries(const char *program, const char *runner, struct error *error)
{
    g_autofree char *text = process_output(phrase("ldd %s", quoted(program)), error);
    if (!text)
        return false;
    g_autoptr(GRegex) line =
        g_regex_new("^\\t(?:([^/\\s]+) => )?(/.*) \\(0x", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *path = g_match_info_fetch(match, 2);
        if (!*name && !strstr(path, "/ld"))
            continue; /* preloaded */
        if (!copy_file(path, runner, *name ? name : "loader/skinlab", error))
            return false;
    }
    return true;
}

static bool write_runner(const struct survey *survey, const char *kit, GHashTable *inputs,
                         struct error *error)
{
    struct utsname system;
    uname(&system);
    const char *runner = phrase("%s/runner-%s", kit, system.machine);
    const char *self = phrase("/proc/%d/exe", getpid());
    if (!copy_file(self, runner, "skinlab", error) || !copy_libraries(self, runner, error))
        return false;
    const cJSON *plugin;
    cJSON_ArrayForEach (plugin, cJSON_GetObjectItem(survey->plan, "plugin")) {
        /* From where it was, since it may find its libraries beside itself. */
        g_autofree char *source =
            g_canonicalize_filename(g_hash_table_lookup(inputs, plugin->valuestring), NULL);
        if (!copy_libraries(source, runner, error))
            return false;
    }
    return true;
}

bool kit_exists(const struct survey *survey)
{
    return g_file_test(phrase("%s/kit/run-shard", survey->folder), G_FILE_TEST_EXISTS);
}

bool kit_write(const struct survey *survey, GHashTable *inputs, struct error *error)
{
    const char *kit = phrase("%s/kit", survey->folder);
    GHashTableIter files;
    g_hash_table_iter_init(&files, inputs);
    for (void *place, *source; g_hash_table_iter_next(&files, &place, &source);)
        if (!copy_file(source, kit, place, error))
            return false;
    /* The script comes last, and so marks a whole kit. */
    return write_runner(survey, kit, inputs, error) &&
           json_write_file(phrase("%s/plan.json", kit), survey->plan, error) &&
           output_write(phrase("%s/run-shard", kit), RUN_SHARD, strlen(RUN_SHARD), error);
}
