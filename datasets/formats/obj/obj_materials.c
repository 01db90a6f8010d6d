#include "datasets/formats/obj/obj_materials.h"

#include "datasets/formats/scene/source_file.h"
#include "support/text_file.h"

#include <string.h>

#define BLANKS " \t"

static const char *skip_word(const char *text)
{
    text += strcspn(text, BLANKS);
    return text + strspn(text, BLANKS);
}

/* One number stands for all three. */
static void read_numbers(const char *text, float *values, int count)
{
    for (int k = 0; k < count; k++) {
        char *end;
        float value = (float)g_ascii_strtod(text, &end);
        if (end == text && k == 0)
            return;
        values[k] = end == text ? values[0] : value;
        text = end;
    }
}

/* The file's name follows options, such as "-s 1 1 1" or "-clamp on", and may hold spaces. */
static void read_map(struct scene *scene, const char *text, const char *folder,
                     struct texture *texture)
{
    while (*text == '-') {
        bool vector = text[1] && strchr("ost", text[1]) && g_ascii_isspace(text[2]);
        int most = vector ? 3 : g_str_has_prefix(text, "-mm") ? 2 : 1;
        text = skip_word(text);
        scene->unread |= vector ? UNREAD_TEXTURE_PLACES : 0;
        for (int i = 0; i < most; i++) {
            char *end;
            g_ascii_strtod(text, &end);
            if (i == 0 || (end > text && g_ascii_isspace(*end)))
                text = skip_word(text);
        }
    }
    g_free(texture->path);
    texture->path = !*text                     ? NULL
                    : g_path_is_absolute(text) ? g_strdup(text)
                                               : g_build_filename(folder, text, NULL);
}

static void read_statement(struct scene *scene, struct material *material, const char *line,
                           const char *folder)
{
    g_autofree char *keyword = g_ascii_strdown(line, (gssize)strcspn(line, BLANKS));
    const char *rest = skip_word(line);
    if (g_str_equal(keyword, "kd"))
        read_numbers(rest, material->colour, 3);
    else if (g_str_equal(keyword, "ke"))
        read_numbers(rest, material->emission, 3);
    else if (g_str_equal(keyword, "d"))
        read_numbers(rest, &material->colour[3], 1);
    else if (g_str_equal(keyword, "map_kd"))
        read_map(scene, rest, folder, &material->textures[TEXTURE_COLOUR]);
    else if (g_str_equal(keyword, "map_ke"))
        read_map(scene, rest, folder, &material->textures[TEXTURE_EMISSION]);
    else if (g_str_equal(keyword, "norm"))
        read_map(scene, rest, folder, &material->textures[TEXTURE_NORMAL]);
    else if (g_str_has_prefix(keyword, "map_") || g_str_equal(keyword, "bump") ||
             g_str_equal(keyword, "disp") || g_str_equal(keyword, "refl"))
        scene->unread |= UNREAD_TEXTURES;
}

static bool read_file(struct scene *scene, GHashTable *numbers, const char *model, const char *name)
{
    g_autofree char *path = find_named_file(model, name);
    struct text text = {0};
    struct error ignored;
    bool read = path && text_read(&text, path, &ignored);
    g_auto(GStrv) lines = g_strsplit_set(read ? text.cursor : "", "\r\n", -1);
    text_free(&text);
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *folder = g_path_get_dirname(slashed);
    struct material *material = NULL;
    for (char **next = lines; *next; next++) {
        const char *line = g_strstrip(*next);
        void *number;
        if (g_ascii_strncasecmp(line, "newmtl", strlen("newmtl")) == 0)
            material =
                g_hash_table_lookup_extended(numbers, skip_word(line), NULL, &number)
                    ? &g_array_index(scene->materials, struct material, GPOINTER_TO_UINT(number))
                    : NULL;
        else if (material)
            read_statement(scene, material, line, g_str_equal(folder, ".") ? "" : folder);
    }
    return read;
}

/* Spaces may part several names, or be in one. */
void obj_read_materials(struct scene *scene, GHashTable *numbers, const char *model,
                        const char *files)
{
    if (read_file(scene, numbers, model, files))
        return;
    g_auto(GStrv) names = g_strsplit_set(files, BLANKS, -1);
    for (char **name = names; *name; name++)
        if (**name && !read_file(scene, numbers, model, *name))
            scene->unread |= UNREAD_MATERIAL_FILES;
}
