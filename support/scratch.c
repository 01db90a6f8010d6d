#include "support/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/temporary.h"
#include "support/text.h"

#define MOST_OPEN_FOLDERS 8

static const char *folder;
static pid_t owner; /* a forked child may call exit too */

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
    remove(path);
    return 0;
}

void remove_folder(const char *path)
{
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* Tools leave files of their own, as a compiler does under -save-temps=obj. */
static void tidy_up(void)
{
    if (getpid() == owner)
        remove_folder(folder);
}

static bool make_folder(struct error *error)
{
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *path = g_build_filename(parent, "skinlab-XXXXXX", NULL);
    temporary_hold();
    if (mkdtemp(path)) {
        folder = g_intern_string(path);
        owner = getpid();
        temporary_add(folder);
        atexit(tidy_up);
    } else {
        error_set(error, "cannot make a folder in %s: %s; set TMPDIR to another", parent,
                  g_strerror(errno));
    }
    temporary_release();
    return folder;
}

const char *scratch_path(const char *name, struct error *error)
{
    if (!folder && !make_folder(error))
        return NULL;
    const char *path = phrase("%s/%s", folder, name);
    unlink(path);
    temporary_forget(path);
    temporary_add(path);
    return path;
}

const char *scratch_write(const char *name, const char *text, struct error *error)
{
    const char *path = scratch_path(name, error);
    g_autoptr(GError) cause = NULL;
    if (!path || g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &cause))
        return path;
    error_set(error, "%s", cause->message);
    return NULL;
}

const char *scratch_keep(void)
{
    owner = 0;
    return folder;
}
