#include "harness/plugin/toolchains.h"

#include <string.h>

#include "support/text.h"

char **split_flags(const char *flags, struct error *error)
{
    char **words = NULL;
    g_autoptr(GError) cause = NULL;
    if (g_shell_parse_argv(flags, NULL, &words, &cause))
        return words;
    if (cause->code == G_SHELL_ERROR_EMPTY_STRING)
        return g_new0(char *, 1);
    error_set(error, "--cflags has a quote that is not closed, in: %s", flags);
    return NULL;
}

/* Where a word's path starts, or NULL. A result file spells a private path with an @. */
static const char *path_in(const char *word, const char *previous)
{
    if (g_str_has_prefix(word, "-I") || g_str_has_prefix(word, "-L"))
        return word[2] ? word + 2 : NULL;
    bool follows = strcmp(previous, "-I") == 0 || strcmp(previous, "-L") == 0;
    return follows || *word == '/' || (*word == '@' && strchr(word, '/')) ? word : NULL;
}

/* The words joined again, quoted in one way only; interned. */
static const char *map_flags(const char *flags, char *(*map)(const char *path, void *context),
                             void *context)
{
    struct error found_again_on_compiling;
    g_auto(GStrv) words = split_flags(flags, &found_again_on_compiling);
    g_autoptr(GString) joined = g_string_new(words ? NULL : flags);
    for (size_t i = 0; words && words[i]; i++) {
        const char *word = words[i], *path = path_in(word, i ? words[i - 1] : "");
        if (path) {
            g_autofree char *mapped = map(path, context);
            word = phrase("%.*s%s", (int)(path - word), word, mapped);
        }
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(joined, "%s%s", i ? " " : "",
                               !*word || strpbrk(word, " \t\n'\"\\#") ? quoted : word);
    }
    return g_intern_string(joined->str);
}

void toolchains_map_paths(struct toolchains toolchains,
                          char *(*map)(const char *path, void *context), void *context)
{
    for (char **compiler = toolchains.compilers; compiler && *compiler; compiler++) {
        if (strchr(*compiler, '/')) {
            g_autofree char *path = *compiler;
            *compiler = map(path, context);
        }
    }
    for (char **flags = toolchains.flag_sets; flags && *flags; flags++) {
        g_autofree char *typed = *flags;
        *flags = g_strdup(map_flags(typed, map, context));
    }
}

static const char *replace_all(const char *text, const char *pattern, const char *replacement)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autofree char *replaced = g_regex_replace_literal(regex, valid, -1, 0, replacement, 0, NULL);
    return g_intern_string(replaced);
}

static char *base_name(const char *path, G_GNUC_UNUSED void *context)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strconcat(".../", name, NULL);
}

/* A path reads the same however it was spelled, so a build keeps its name when a run is resumed. */
const char *without_folders(const char *flags)
{
    return replace_all(map_flags(flags, base_name, NULL), "(?<=[=,])/([^/\\s,]*/)*", ".../");
}

const char *plain_label(const char *text)
{
    return replace_all(replace_all(text, "(\\.\\.\\.|[^\\w.+=])+", "-"), "^-|-$", "");
}

const char *variant_label(const char *compiler, const char *flags)
{
    g_autofree char *program = compiler ? g_filename_display_basename(compiler) : g_strdup("");
    const char *words = !flags ? "" : *flags ? without_folders(flags) : "default";
    return plain_label(phrase("%s %s", program, words));
}
