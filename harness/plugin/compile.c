#include "harness/plugin/compile.h"

#include <stdio.h>
#include <string.h>

#include "harness/plugin/notes.h"
#include "harness/plugin/toolchains.h"
#include "plugin_headers.h"
#include "support/guard.h"
#include "support/scratch.h"
#include "support/text.h"
#include "support/tool.h"

/* The user's flags follow, and so win. Debug information changes no code, and gives `explain` its
 * source lines; Valgrind 3.19 cannot read Clang's DWARF 5. */
#define OPTIMISATION "-O2"
#define LIBRARY_FLAGS "-gdwarf-4", "-shared", "-fPIC"

bool is_cpp_source(const char *path)
{
    return g_regex_match_simple("\\.(cpp|cc|cxx|c\\+\\+|C)$", path, G_REGEX_RAW, 0);
}

/* skinlab carries the headers that it was built with, so it needs no installation. */
static char *write_headers(struct error *error)
{
    const char *path = scratch_write("skinlab.h", SKINLAB_H_TEXT, error);
    return path && scratch_write("skinlab_plugin.h", SKINLAB_PLUGIN_H_TEXT, error)
               ? g_path_get_dirname(path)
               : NULL;
}

static const char *write_notes(const struct compilation *compilation, struct error *error)
{
    g_autofree char *file = g_filename_display_basename(compilation->source);
    const char *flags = compilation->flags;
    if (!g_regex_match_simple("(^|\\s)-O", flags, G_REGEX_RAW, 0))
        flags = phrase(OPTIMISATION "%s%s", *flags ? " " : "", flags);
    g_autofree char *text = notes_source(&(struct build_notes){
        .file = file, .variant = compilation->variant, .flags = without_folders(flags)});
    return scratch_write("build_notes.h", text, error);
}

static bool add_input(const char *path, GChecksum *inputs, struct error *error)
{
    g_autofree char *bytes = NULL;
    size_t size;
    if (g_file_get_contents(path, &bytes, &size, NULL))
        g_checksum_update(inputs, (const guchar *)bytes, (gssize)size);
    return guard_input(path, error);
}

/* The compiler lists them as a rule for make, with the name of the target first. */
static bool add_inputs(const char *list, GChecksum *inputs, struct error *error)
{
    g_autofree char *rule = NULL;
    g_file_get_contents(list, &rule, NULL, NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    for (const char *at = rule ? rule : ""; *at; at++) {
        bool escaped =
            (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$');
        at += escaped || (at[0] == '\\' && at[1] == '\n');
        if (escaped || !g_ascii_isspace(*at))
            g_string_append_c(path, *at);
        else if (path->len && !add_input(path->str, inputs, error))
            return false;
        else
            g_string_truncate(path, 0);
    }
    return true;
}

const char *compile_plugin(const struct compilation *compilation, GChecksum *inputs,
                           struct error *error)
{
    static unsigned builds;
    const char *source = compilation->source;
    g_auto(GStrv) flags = split_flags(compilation->flags, error);
    if (!flags)
        return NULL;
    g_autofree char *headers = write_headers(error), *file = g_path_get_basename(source);
    const char *notes = headers ? write_notes(compilation, error) : NULL;
    if (!notes)
        return NULL;
    const char *library = scratch_path(phrase("%u-%.200s.so", ++builds, file), error);
    const char *list = scratch_path("inputs.d", error);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* A name that starts with - or @ would be taken for flags. */
    g_strv_builder_add_many(builder, compilation->compiler, OPTIMISATION, LIBRARY_FLAGS,
                            phrase("%s%s", strchr("-@", *source) ? "./" : "", source), NULL);
    g_strv_builder_addv(builder, (const char **)flags);
    g_strv_builder_add_many(builder, "-I", headers, "-include", notes, "-MMD", "-MT", "plugin",
                            "-MF", list, phrase("-fdebug-prefix-map=%s=skinlab", headers), "-o",
                            library, "-lm", is_cpp_source(source) ? "-lstdc++" : NULL, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *printed = NULL;
    bool built = tool_run((const char *const *)arguments, &printed, NULL, error);
    fputs(printed ? printed : "", stderr);
    built = built && (g_file_test(library, G_FILE_TEST_EXISTS) ||
                      FAIL(error, "%s wrote no library", compilation->compiler));
    if (!built)
        error_prefix(error, "cannot compile %s%s%s", source, *compilation->flags ? " with " : "",
                     compilation->flags);
    return built && add_inputs(list, inputs, error) ? library : NULL;
}
