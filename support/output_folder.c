#include "support/output_folder.h"

#include "support/guard.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <string.h>

static bool fail_writing(const char *path, struct error *error)
{
    return FAIL(error, "%s: cannot write it: %s", path, strerror(errno));
}

bool output_folder_open(struct output_folder *folder, const char *path, struct error *error)
{
    *folder = (struct output_folder){.existed = g_file_test(path, G_FILE_TEST_IS_DIR)};
    if (!*path)
        return FAIL(error, "the name of the output folder is empty");
    g_autofree char *target = g_strdup(path);
    for (size_t end = strlen(target); end > 1 && target[end - 1] == '/'; end--)
        target[end - 1] = 0;
    if (!folder->existed && g_file_test(target, G_FILE_TEST_EXISTS))
        return FAIL(error, "%s: this is a file, and a folder is to be written", path);
    /* Inside an existing folder, since it may be a mount point or have a read-only parent. */
    g_autofree char *home = folder->existed ? g_strdup(target) : g_path_get_dirname(target);
    g_autofree char *staging = g_build_filename(home, ".skinlab-XXXXXX", NULL);
    if (g_mkdir_with_parents(home, 0777) != 0 || !g_mkdtemp_full(staging, 0777))
        return fail_writing(path, error);
    folder->path = g_steal_pointer(&target);
    folder->staging = g_steal_pointer(&staging);
    return true;
}

static GPtrArray *list_names(const char *path)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_ptr_array_add(names, g_strdup(name));
    return names;
}

/* Looks for what would stop a move before making the first. */
static bool move_files(const struct output_folder *folder, const GPtrArray *names,
                       struct error *error)
{
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *target = g_build_filename(folder->path, names->pdata[i], NULL);
        if (g_file_test(target, G_FILE_TEST_IS_DIR))
            return FAIL(error, "%s: a folder is in the way of this file", target);
        if (!guard_output(target, error))
            return false;
    }
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *staged = g_build_filename(folder->staging, names->pdata[i], NULL);
        g_autofree char *target = g_build_filename(folder->path, names->pdata[i], NULL);
        if (g_rename(staged, target) != 0)
            return fail_writing(target, error);
    }
    return true;
}

bool output_folder_close(struct output_folder *folder, bool complete, struct error *error)
{
    g_autoptr(GPtrArray) names = list_names(folder->staging);
    if (!complete) {
        g_autoptr(GString) message = g_string_new(error->message);
        g_string_replace(message, folder->staging, folder->path, 0);
        error_set(error, "%s", message->str);
    } else if (folder->existed) {
        complete = move_files(folder, names, error);
    } else if (g_rename(folder->staging, folder->path) != 0) {
        complete = fail_writing(folder->path, error);
    }
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *staged = g_build_filename(folder->staging, names->pdata[i], NULL);
        g_remove(staged);
    }
    g_rmdir(folder->staging);
    g_free(folder->staging);
    g_free(folder->path);
    *folder = (struct output_folder){0};
    return complete;
}
