#include "harness/plugin/labels.h"

#include <string.h>

#include "support/text.h"

/* The names that may tell files apart, the best first. From NAME_FOLDER on they go up the path. */
enum { NAME_NONE, NAME_STEM, NAME_FILE, NAME_FOLDER, NAME_END = NAME_FOLDER + 8 };

static const char *name_of(const struct plugin *plugin, int kind)
{
    const char *dot = strrchr(plugin->file, '.');
    if (kind == NAME_STEM && dot)
        return phrase("%.*s", (int)(dot - plugin->file), plugin->file);
    if (kind < NAME_FOLDER)
        return kind == NAME_NONE ? "" : plugin->file;
    g_autofree char *path = g_canonicalize_filename(plugin->path, NULL);
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    int step = (int)g_strv_length(steps) - 2 - (kind - NAME_FOLDER);
    /* Results hold no user's name. */
    return step < 0 || strcmp(steps[step], g_get_user_name()) == 0 ? "" : phrase("%s", steps[step]);
}

static const char *label_with(const struct plugin *plugin, int kind)
{
    return plain_label(phrase("%s %s", name_of(plugin, kind), plugin->variant));
}

static bool tells_apart(const GPtrArray *plugins, int kind)
{
    for (guint i = 0; i < plugins->len; i++) {
        for (guint j = 0; j < i; j++) {
            const struct plugin *a = plugins->pdata[i], *b = plugins->pdata[j];
            if (a->path != b->path && label_with(a, kind) == label_with(b, kind))
                return false;
        }
    }
    return true;
}

const char *plugin_label(const struct plugin *plugin, const GPtrArray *rivals)
{
    bool one_file = true;
    for (guint i = 0; i < rivals->len; i++)
        one_file &= ((const struct plugin *)rivals->pdata[i])->file == plugin->file;
    int kind = one_file ? NAME_NONE : NAME_STEM;
    while (kind < NAME_END && !tells_apart(rivals, kind))
        kind++;
    if (kind == NAME_END)
        kind = NAME_STEM;

    const char *label = label_with(plugin, kind);
    unsigned number = 1;
    for (guint i = 0; ((const struct plugin *)rivals->pdata[i])->library != plugin->library; i++)
        number += label_with(rivals->pdata[i], kind) == label;
    return number > 1 ? phrase("%s#%u", label, number) : label;
}
