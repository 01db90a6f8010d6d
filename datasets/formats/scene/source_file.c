#include "datasets/formats/scene/source_file.h"

#include "support/guard.h"
#include "support/text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

GBytes *map_file(const char *path, struct error *error)
{
    struct stat status;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) mapping = NULL;
    if (!guard_input(path, error))
        return NULL;
    if (stat(path, &status) != 0)
        error_set(error, "%s", strerror(errno));
    else if (!S_ISREG(status.st_mode))
        error_set(error, "not a regular file");
    else if ((size_t)status.st_size > LIMIT_FILE_BYTES)
        error_set(error, "larger than the limit of %llu GiB", LIMIT_FILE_BYTES >> 30);
    else if (!status.st_size)
        error_set(error, "the file is empty");
    else if ((mapping = g_mapped_file_new(path, false, &cause)))
        return g_mapped_file_get_bytes(mapping);
    else
        error_set(error, "%s", cause->message);
    return NULL;
}

/* An exact match wins. */
static char *find_entry(const char *folder, const char *name)
{
    g_autofree char *exact = g_build_filename(folder, name, NULL);
    if (g_file_test(exact, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&exact);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));)
        if (g_ascii_strcasecmp(entry, name) == 0)
            return g_build_filename(folder, entry, NULL);
    return NULL;
}

char *find_named_file(const char *model, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(model), *stem = g_path_get_basename(model);
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *named =
        g_path_is_absolute(slashed) ? g_strdup(slashed) : g_build_filename(folder, slashed, NULL);
    if (g_file_test(named, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&named);
    if (strrchr(stem, '.'))
        *strrchr(stem, '.') = 0;
    g_autofree char *base = g_path_get_basename(slashed), *above = g_path_get_dirname(slashed);
    g_autofree char *own = g_path_get_basename(above), *media = g_strconcat(stem, ".fbm", NULL);
    const char *places[] = {own, ".", media, "textures"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *place = find_entry(folder, places[i]);
        g_autofree char *found = place ? find_entry(place, base) : NULL;
        if (found && g_file_test(found, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&found);
    }
    return NULL;
}
