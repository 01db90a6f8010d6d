#include "support/output_folder.h"

#include "support/path.h"
#include "support/temporary.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct output_folder {
    char *path;
    GArray *files;     /* of struct output_file; only the last has a stream */
    GPtrArray *names;  /* theirs */
    GPtrArray *made;   /* folders, the outermost first */
    GHashTable *stale; /* files to remove */
};

static bool make_folders(struct output_folder *folder, const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    g_autofree char *target = path_follow_links(path);
    g_autofree char *parent = g_path_get_dirname(target);
    if (strcmp(parent, target) != 0 && !make_folders(folder, parent))
        return false;
    if (mkdir(target, 0777) != 0)
        return errno == EEXIST;
    g_ptr_array_add(folder->made, target);
    return temporary_add(g_steal_pointer(&target));
}

struct output_folder *output_folder_open(const char *path, struct error *error)
{
    struct output_folder *folder = g_new(struct output_folder, 1);
    *folder = (struct output_folder){
        .path = g_strdup(path),
        .files = g_array_new(false, false, sizeof(struct output_file)),
        .names = g_ptr_array_new_with_free_func(g_free),
        .made = g_ptr_array_new_with_free_func(g_free),
        .stale = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    temporary_hold();
    if (!*path)
        error_set(error, "the name of the output folder is empty");
    else if (!make_folders(folder, path))
        error_set(error, "%s: cannot write it: %s", path, strerror(errno));
    else
        error_set(error, "%s: this is a file, and a folder is to be written", path);
    temporary_release();
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return folder;
    output_folder_close(folder, false, error);
    return NULL;
}

static struct output_file *file_at(const struct output_folder *folder, guint index)
{
    return &g_array_index(folder->files, struct output_file, index);
}

static bool finish_last(const struct output_folder *folder, struct error *error)
{
    return folder->files->len == 0 || output_finish(file_at(folder, folder->files->len - 1), error);
}

FILE *output_folder_add(struct output_folder *folder, const char *name, struct error *error)
{
    char *path = g_build_filename(folder->path, name, NULL);
    g_ptr_array_add(folder->names, path);
    struct output_file file;
    if (!finish_last(folder, error) || !output_open(&file, path, error))
        return NULL;
    g_array_append_val(folder->files, file);
    return file.stream;
}

bool output_folder_write(struct output_folder *folder, const char *name, const void *bytes,
                         size_t size, struct error *error)
{
    FILE *stream = output_folder_add(folder, name, error);
    if (stream)
        fwrite(bytes, 1, size, stream);
    return stream && finish_last(folder, error);
}

void output_folder_remove(struct output_folder *folder, const char *name)
{
    g_hash_table_add(folder->stale, g_build_filename(folder->path, name, NULL));
}

/* Where the folder cannot be locked, the work goes ahead without. */
static int lock_folder(const char *path, int kind)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0)
        flock(descriptor, kind);
    return descriptor;
}

int output_folder_lock(const char *path)
{
    return lock_folder(path, LOCK_SH);
}

void output_folder_unlock(int lock)
{
    if (lock >= 0)
        close(lock);
}

bool output_folder_close(struct output_folder *folder, bool complete, struct error *error)
{
    complete = complete && finish_last(folder, error);
    int lock = complete ? lock_folder(folder->path, LOCK_EX) : -1;
    temporary_hold();
    for (guint i = 0; i < folder->files->len; i++) {
        g_hash_table_remove(folder->stale, file_at(folder, i)->name);
        complete = output_close(file_at(folder, i), complete, error);
    }
    g_autofree void **stale = g_hash_table_get_keys_as_array(folder->stale, NULL);
    for (void **path = stale; complete && *path; path++)
        unlink(*path);
    for (guint i = folder->made->len; i-- > 0;) {
        if (!complete)
            rmdir(folder->made->pdata[i]);
        temporary_forget(folder->made->pdata[i]);
    }
    temporary_release();
    output_folder_unlock(lock);
    g_array_unref(folder->files);
    g_ptr_array_unref(folder->names);
    g_ptr_array_unref(folder->made);
    g_hash_table_unref(folder->stale);
    g_free(folder->path);
    g_free(folder);
    return complete;
}
