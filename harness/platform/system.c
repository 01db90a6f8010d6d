#include "harness/platform/system.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "support/text.h"

const char *system_root = "";

char *system_text(const char *path)
{
    char *text;
    bool read = g_file_get_contents(phrase("%s%s", system_root, path), &text, NULL, NULL);
    return read ? g_strstrip(text) : g_strdup("");
}

/* The file cut at each line that matches: the text before, the pattern's groups, the text between,
 * the groups again, and so on. */
static GStrv find_lines(const char *pattern, const char *path)
{
    g_autofree char *text = system_text(path);
    return g_regex_split_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

double system_number(const char *key, const char *path)
{
    g_auto(GStrv) found = find_lines(phrase("^%s[ \t:]*(-?[0-9.]+)", key), path);
    return g_strv_length(found) > 1 ? g_ascii_strtod(found[1], NULL) : NAN;
}

/* A container's mount shows only the hierarchy below `root`. */
static bool add_folders(GStrvBuilder *folders, const char *cgroup, const char *root,
                        const char *mount_point)
{
    size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(cgroup, root, hidden) != 0 || (cgroup[hidden] && cgroup[hidden] != '/'))
        return false;
    const char *below = strcmp(cgroup, "/") == 0 ? "" : cgroup + hidden;
    g_autofree char *folder = g_strconcat(mount_point, below, NULL);
    g_strv_builder_add(folders, folder);
    for (char *slash; (slash = strrchr(folder + strlen(mount_point), '/'));) {
        *slash = '\0';
        g_strv_builder_add(folders, folder);
    }
    return true;
}

GStrv system_cgroups(const char *controller)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    /* Version 1 wins: a controller that it has taken is absent from version 2. */
    const char *listed = phrase("(?:[^:\\s]*,)?%s(?:,[^:\\s]*)?", controller);
    g_auto(GStrv) first = find_lines(phrase("^\\d+:%s:(.+)$", listed), "/proc/self/cgroup");
    g_auto(GStrv) second = find_lines("^\\d+::(.+)$", "/proc/self/cgroup");
    GStrv own = g_strv_length(first) > 1 ? first : second;
    /* id parent device root mount-point options... - type source controllers */
    const char *type = own == first ? phrase("cgroup \\S+ %s$", listed) : "cgroup2 ";
    g_auto(GStrv) mounts =
        find_lines(phrase("^\\S+ \\S+ \\S+ (\\S+) (\\S+) .* - %s", type), "/proc/self/mountinfo");
    for (guint i = 1; g_strv_length(own) > 1 && i + 1 < g_strv_length(mounts); i += 3) {
        g_autofree char *root = g_strcompress(mounts[i]);
        g_autofree char *mount_point = g_strcompress(mounts[i + 1]);
        if (add_folders(folders, own[1], root, mount_point))
            break;
    }
    return g_strv_builder_end(folders);
}
