#include "harness/plugin/plugin.h"

#include <string.h>

#include "harness/plugin/compile.h"
#include "harness/plugin/notes.h"
#include "support/guard.h"
#include "support/text.h"
#include "support/tool.h"

bool plugin_is_source(const char *path)
{
    return g_str_has_suffix(path, ".c") || is_cpp_source(path);
}

static GBytes *read_file(const char *path, struct error *error)
{
    g_autoptr(GError) cause = NULL;
    bool special =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GMappedFile) file = special ? NULL : g_mapped_file_new(path, FALSE, &cause);
    if (!file)
        error_set(error, "cannot read the plugin %s: %s", path,
                  special ? "it is not a file" : strrchr(cause->message, ':') + 2);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static bool describe_library(struct plugin *plugin, struct error *error)
{
    g_autoptr(GBytes) library = read_file(plugin->library, error);
    if (!library)
        return false;
    size_t size;
    const char *bytes = g_bytes_get_data(library, &size);
    struct build_notes notes = notes_read(bytes ? bytes : "", size);
    if (*notes.file) {
        plugin->file = notes.file;
        plugin->variant = notes.variant;
    }
    plugin->compiler = notes.compiler;
    plugin->flags = notes.flags;
    return true;
}

/* "clang-18" is also the name of its package. NULL for a compiler that Debian may not have. */
static const char *package_of(const char *name)
{
    if (!g_regex_match_simple("^(cc|gcc|clang|[cg]\\+\\+|clang\\+\\+)(-\\d+)?$", name, G_REGEX_RAW,
                              0))
        return NULL;
    if (g_str_has_prefix(name, "clang++"))
        return phrase("clang%s", name + strlen("clang++"));
    return strcmp(name, "cc") == 0 ? "gcc" : strcmp(name, "c++") == 0 ? "g++" : name;
}

static bool add_build(struct plugin plugin, const struct compilation *compilation, GArray *plugins,
                      struct error *error)
{
    g_autoptr(GChecksum) inputs = g_checksum_new(G_CHECKSUM_SHA256);
    plugin.variant = compilation->variant;
    plugin.library = compile_plugin(compilation, inputs, error);
    if (!plugin.library || !describe_library(&plugin, error))
        return false;
    g_checksum_update(inputs, (const guchar *)plugin.compiler, -1);
    plugin.build_hash = g_intern_string(g_checksum_get_string(inputs));
    g_array_append_val(plugins, plugin);
    return true;
}

static bool add_builds(struct plugin plugin, struct toolchains toolchains, warning_sink *warn,
                       GArray *plugins, struct error *error)
{
    char *usual[] = {is_cpp_source(plugin.path) ? "c++" : "cc", NULL}, *none[] = {"", NULL};
    char **compilers = toolchains.compilers ? toolchains.compilers : usual;
    char **flag_sets = toolchains.flag_sets ? toolchains.flag_sets : none;
    guint before = plugins->len;
    for (char **compiler = compilers; *compiler; compiler++) {
        if (!**compiler)
            return FAIL(error, "--cc takes the names of compilers, and one is empty");
        if (!tool_find(*compiler, package_of(*compiler), error)) {
            if (compilers[1])
                warn("%s, so %s is not built with it", error->message, plugin.path);
            continue;
        }
        for (char **set = flag_sets; *set; set++) {
            g_autofree char *flags = g_strstrip(g_strdup(*set));
            const char *variant =
                variant_label(compilers[1] ? *compiler : NULL, flag_sets[1] ? flags : NULL);
            if (!add_build(plugin, &(struct compilation){plugin.path, *compiler, flags, variant},
                           plugins, error))
                return false;
        }
    }
    return plugins->len > before || error_prefix(error, "cannot compile %s", plugin.path);
}

bool plugin_open(const char *path, struct toolchains toolchains, warning_sink *warn,
                 GArray *plugins, struct error *error)
{
    g_autoptr(GBytes) bytes = guard_input(path, error) ? read_file(path, error) : NULL;
    if (!bytes)
        return false;
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    g_autofree char *file = g_filename_display_basename(path);
    const char *unknown = g_intern_static_string("");
    struct plugin plugin = {
        .path = g_intern_string(path),
        .library = g_intern_string(path),
        .file = g_intern_string(file),
        .variant = unknown,
        .hash = g_intern_string(hash),
        .build_hash = unknown,
    };
    if (plugin_is_source(path))
        return add_builds(plugin, toolchains, warn, plugins, error);
    if (!describe_library(&plugin, error))
        return false;
    g_array_append_val(plugins, plugin);
    return true;
}

cJSON *plugin_to_json(const struct plugin *plugin)
{
    const char *const members[][2] = {
        {"file", plugin->file},         {"variant", plugin->variant},
        {"hash", plugin->hash},         {"build_hash", plugin->build_hash},
        {"compiler", plugin->compiler}, {"flags", plugin->flags},
    };
    cJSON *json = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        if (*members[i][1])
            cJSON_AddStringToObject(json, members[i][0], members[i][1]);
    return json;
}
