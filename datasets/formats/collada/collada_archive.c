#include "datasets/formats/collada/collada_archive.h"

#include <string.h>
#include <unzip.h>

enum { MOST_INFLATION = 200, MANIFEST_BYTES = 1 << 16 };

/* The first entry whose path, with a slash in front, ends in `ending` in either case. */
static GBytes *unzip(const char *path, const char *ending, size_t most)
{
    unzFile archive = unzOpen64(path);
    if (!archive)
        return NULL;
    GBytes *contents = NULL;
    for (int status = unzGoToFirstFile(archive); status == UNZ_OK;
         status = unzGoToNextFile(archive)) {
        char name[1024] = "/";
        unz_file_info64 entry;
        if (unzGetCurrentFileInfo64(archive, &entry, name + 1, sizeof name - 2, NULL, 0, NULL, 0) !=
                UNZ_OK ||
            strlen(name) < strlen(ending) || strstr(name, "/__MACOSX/") ||
            g_ascii_strcasecmp(name + strlen(name) - strlen(ending), ending) != 0)
            continue;
        size_t size = entry.uncompressed_size;
        g_autofree char *bytes = size <= MIN(most, G_MAXINT) ? g_try_malloc(size) : NULL;
        if (bytes && unzOpenCurrentFile(archive) == UNZ_OK &&
            unzReadCurrentFile(archive, bytes, (unsigned)size) == (int)size &&
            unzCloseCurrentFile(archive) == UNZ_OK)
            contents = g_bytes_new_take(g_steal_pointer(&bytes), size);
        break;
    }
    unzClose(archive);
    return contents;
}

static char *ending_of(const char *url)
{
    g_autofree char *path = g_strdelimit(g_strdup(url), "\\", '/');
    g_autofree char *name = g_path_get_basename(path);
    return g_strconcat("/", name, NULL);
}

GBytes *collada_unzip(const char *path, size_t size, struct error *error)
{
    g_autoptr(GBytes) manifest = unzip(path, "/manifest.xml", MANIFEST_BYTES);
    g_autofree char *text =
        manifest ? g_strndup(g_bytes_get_data(manifest, NULL), g_bytes_get_size(manifest)) : NULL;
    g_auto(GStrv) around =
        g_regex_split_simple("<dae_root>\\s*([^<#]*?)\\s*[<#]", text ? text : "", G_REGEX_RAW, 0);
    g_autofree char *root =
        g_strv_length(around) > 1 ? g_uri_unescape_string(around[1], NULL) : NULL;
    g_autofree char *ending = root ? ending_of(root) : g_strdup(".dae");
    GBytes *document = unzip(path, ending, MOST_INFLATION * size);
    if (!document)
        error_set(error,
                  "the archive holds no .dae file, is damaged, or inflates more than the limit of "
                  "%d times; unzip it",
                  MOST_INFLATION);
    return document;
}

GBytes *collada_unzip_image(const char *path, const char *image, size_t *allowance)
{
    g_autofree char *ending = ending_of(image);
    GBytes *contents = unzip(path, ending, *allowance / 2);
    *allowance -= contents ? g_bytes_get_size(contents) : 0;
    return contents;
}
