#include "datasets/spec.h"

#include "datasets/input_limits.h"
#include "support/flag.h"
#include "support/guard.h"

#include <glib.h>
#include <string.h>

#define TILE_PREFIX "tile:"
#define TILE_SUFFIX ",vertices="

enum { RANGE_STEP = 4 };

const struct generator *spec_find_generator(const char *text)
{
    size_t length = strcspn(text, ":");
    for (const struct generator *const *generator = generators; *generator; generator++)
        if (strlen((*generator)->name) == length && strncmp((*generator)->name, text, length) == 0)
            return *generator;
    return NULL;
}

/* `generate humanoid -o humanoid` makes a folder that a bare `humanoid` must then mean. */
static const struct generator *source_generator(const char *source)
{
    g_autofree char *mesh = g_build_filename(source, "mesh.obj", NULL);
    return !strchr(source, ':') && g_file_test(mesh, G_FILE_TEST_EXISTS)
               ? NULL
               : spec_find_generator(source);
}

/* Returns the source, for g_free. `*count` is the text of a tile's vertices, or NULL. */
static char *split_tile(const char *text, const char **count)
{
    *count = NULL;
    if (!g_str_has_prefix(text, TILE_PREFIX))
        return g_strdup(text);
    text += strlen(TILE_PREFIX);
    const char *suffix = g_strrstr(text, TILE_SUFFIX);
    if (!suffix)
        return g_strdup(text);
    *count = suffix + strlen(TILE_SUFFIX);
    return g_strndup(text, (size_t)(suffix - text));
}

char *dataset_path(const char *text)
{
    const char *count;
    g_autofree char *source = split_tile(text, &count);
    return source_generator(source) ? NULL : g_steal_pointer(&source);
}

static bool parse_value(const char *key, const char *text, uint64_t *value, struct error *error)
{
    return flag_parse_count(text, value) ||
           FAIL(error, "%s takes a whole number such as 500, 20k or 1.5M, not '%s'%s", key, text,
                strstr(text, "..") ? "; only a sweep takes a range, as in 1k..16M" : "");
}

static bool fail_unknown_key(const struct generator *generator, const char *setting,
                             struct error *error)
{
    g_autoptr(GString) keys = g_string_new(NULL);
    for (int p = 0; p < GENERATE_PARAMETER_COUNT; p++)
        if (generator->parameters[p].name)
            g_string_append_printf(keys, "%s%s", keys->len ? ", " : "",
                                   generator->parameters[p].name);
    return FAIL(error, "'%s' is not KEY=VALUE with a key of %s: %s", setting, generator->name,
                keys->str);
}

static bool parse_generator(const char *source, struct spec *spec, struct error *error)
{
    const struct generator *generator = spec->generator;
    const char *colon = strchr(source, ':');
    g_auto(GStrv) settings = g_strsplit(colon ? colon + 1 : "", ",", 0);
    bool given[GENERATE_PARAMETER_COUNT] = {0};
    spec->request = generate_defaults(generator);
    for (char **setting = settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        if (g_strv_length(parts) < 2)
            return fail_unknown_key(generator, *setting, error);
        const char *key = g_strstrip(parts[0]);
        int p = 0;
        while (p < GENERATE_PARAMETER_COUNT && g_strcmp0(generator->parameters[p].name, key) != 0)
            p++;
        if (p == GENERATE_PARAMETER_COUNT)
            return fail_unknown_key(generator, *setting, error);
        if (given[p])
            return FAIL(error, "%s is given twice", key);
        given[p] = true;
        if (!parse_value(key, g_strstrip(parts[1]), &spec->request.values[p], error))
            return false;
    }
    return generate_check(generator, &spec->request, error);
}

static bool parse_tile(const char *source, const char *count, struct spec *spec,
                       struct error *error)
{
    if (!count || !*source || g_str_has_prefix(source, TILE_PREFIX))
        return FAIL(error, "write tile:RIG,vertices=N, as in tile:rigs/hero,vertices=16M");
    if (!parse_value("vertices", count, &spec->tile_vertices, error))
        return false;
    return (spec->tile_vertices >= 1 && spec->tile_vertices <= LIMIT_VERTICES) ||
           FAIL(error, "vertices must be from 1 to the limit of %u", LIMIT_VERTICES);
}

bool spec_parse(const char *text, struct spec *spec, struct error *error)
{
    *spec = (struct spec){0};
    const char *count;
    g_autofree char *source = split_tile(text, &count);
    spec->generator = source_generator(source);
    if ((g_str_has_prefix(text, TILE_PREFIX) && !parse_tile(source, count, spec, error)) ||
        (spec->generator && !parse_generator(source, spec, error)))
        return error_prefix(error, "%s", text);
    if (!spec->generator)
        spec->path = g_steal_pointer(&source);
    return true;
}

static void append_count(GString *text, uint64_t count)
{
    uint64_t unit = count && count % 1000000 == 0 ? 1000000 : count && count % 1000 == 0 ? 1000 : 1;
    g_string_append_printf(text, "%" G_GUINT64_FORMAT "%s", (guint64)(count / unit),
                           unit == 1      ? ""
                           : unit == 1000 ? "k"
                                          : "M");
}

static void append_generator(GString *name, const struct spec *spec)
{
    g_string_append(name, spec->generator->name);
    for (int p = 0; p < GENERATE_PARAMETER_COUNT; p++) {
        const char *key = spec->generator->parameters[p].name;
        uint64_t value = spec->request.values[p];
        if (!key || (p >= GENERATE_FIRST_EXTRA && !value))
            continue;
        g_string_append_printf(name, "%c%s=", p ? ',' : ':', key);
        if (p == GENERATE_VERTICES)
            append_count(name, value);
        else
            g_string_append_printf(name, "%" G_GUINT64_FORMAT, (guint64)value);
    }
}

static char *base_name(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *base = g_path_get_basename(absolute);
    return g_utf8_make_valid(base, -1);
}

char *dataset_name(const char *text)
{
    struct spec spec;
    struct error ignored;
    if (!spec_parse(text, &spec, &ignored))
        return base_name(text);
    GString *name = g_string_new(spec.tile_vertices ? TILE_PREFIX : "");
    if (spec.generator) {
        append_generator(name, &spec);
    } else {
        g_autofree char *base = base_name(spec.path);
        g_string_append(name, base);
    }
    if (spec.tile_vertices)
        append_count(g_string_append(name, TILE_SUFFIX), spec.tile_vertices);
    g_free(spec.path);
    return g_string_free(name, false);
}

/* The ".." of the first range. That of a path, as in tile:../hero, is none. */
static const char *find_range(const char *text)
{
    const char *count;
    g_autofree char *source = split_tile(text, &count);
    const char *settings = source_generator(source) ? text : count;
    return settings ? strstr(settings, "..") : NULL;
}

static bool expand(const char *text, GPtrArray *specs, struct error *error)
{
    const char *dots = find_range(text);
    if (!dots) {
        struct spec spec;
        if (!spec_parse(text, &spec, error))
            return false;
        /* Noted here too, since a shard reads only some of a plan's datasets. */
        g_autofree char *path = spec.path;
        g_ptr_array_add(specs, g_strdup(text));
        return !path || guard_input(path, error);
    }
    const char *begin = dots, *end = dots + strcspn(dots, ",");
    while (begin > text && begin[-1] != '=')
        begin--;
    g_autofree char *low_text = g_strndup(begin, (size_t)(dots - begin));
    g_autofree char *high_text = g_strndup(dots + 2, (size_t)(end - dots - 2));
    uint64_t value, high;
    if (!flag_parse_count(low_text, &value) || !flag_parse_count(high_text, &high) || !value ||
        value > high)
        return FAIL(error, "%s: a range runs from 1 or more up to its end, as in 1k..16M", text);
    for (;; value = value > high / RANGE_STEP ? high : value * RANGE_STEP) {
        g_autoptr(GString) step = g_string_new_len(text, begin - text);
        append_count(step, value);
        if (!expand(g_string_append(step, end)->str, specs, error))
            return false;
        if (value == high)
            return true;
    }
}

char **dataset_expand(const char *text, struct error *error)
{
    GPtrArray *specs = g_ptr_array_new_with_free_func(g_free);
    bool expanded = expand(text, specs, error);
    g_ptr_array_add(specs, NULL);
    return (char **)g_ptr_array_free(specs, !expanded);
}
