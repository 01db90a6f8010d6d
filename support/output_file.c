#include "support/output_file.h"

#include "support/array.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#define SEPARATORS "/\\:"
#else
#define SEPARATORS "/"
#define O_BINARY 0
#endif

static const char *base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr(SEPARATORS, name[-1]))
        name--;
    return name;
}

/* `name` in the folder that holds `path`, from malloc. */
static char *beside(const char *path, const char *name)
{
    int folder = (int)(base_name(path) - path);
    size_t size = folder + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined)
        snprintf(joined, size, "%.*s%s", folder, path, name);
    return joined;
}

#ifdef _WIN32
static char *follow_links(const char *path)
{
    return _fullpath(NULL, path, 0);
}

/* Windows has no inode numbers. */
static bool same_inode(const struct stat *a, const struct stat *b)
{
    (void)a, (void)b;
    return false;
}

static bool replace(const char *temporary, const char *target)
{
    errno = EACCES;
    return MoveFileExA(temporary, target, MOVEFILE_REPLACE_EXISTING);
}
#else
/* Not realpath, which fails on a link to a file that is yet to be written. */
static char *follow_links(const char *path)
{
    char *target = string_copy(path), link[4096];
    for (int depth = 0; target && depth < 40; depth++) {
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            break;
        link[length] = 0;
        char *next = beside(link[0] == '/' ? "" : target, link);
        free(target);
        target = next;
    }
    return target;
}

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool replace(const char *temporary, const char *target)
{
    return rename(temporary, target) == 0;
}
#endif

static bool fail_writing(const struct output_file *file, struct error *error)
{
    return FAIL(error, "%s: cannot write it: %s", file->name, strerror(errno));
}

/* Standard output or error, if redirected to this file; else -1. */
static int find_standard_stream(const struct stat *status)
{
    struct stat standard;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &standard) == 0 && same_inode(status, &standard))
            return descriptor;
    return -1;
}

static int open_temporary(struct output_file *file, const struct stat *existing)
{
    if (existing && access(file->name, W_OK) != 0)
        return -1;
    file->target = follow_links(file->name);
    for (unsigned attempt = 0; file->target; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".skinlab-%ld-%u.tmp", (long)getpid(), attempt);
        char *path = beside(file->target, name);
        int descriptor = path ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, 0666) : -1;
        if (descriptor >= 0) {
            file->temporary = path;
            if (existing)
                chmod(path, existing->st_mode & 0777);
            return descriptor;
        }
        free(path);
        if (errno != EEXIST)
            break;
    }
    return -1;
}

static int open_descriptor(struct output_file *file)
{
    struct stat status;
    if (stat(file->name, &status) != 0) {
        /* On Windows a device such as NUL opens, though stat does not find it. */
        int device = open(file->name, O_WRONLY | O_BINARY);
        return device < 0 && errno == ENOENT && *file->name ? open_temporary(file, NULL) : device;
    }
    int standard = find_standard_stream(&status);
    if (standard >= 0)
        return fflush(stdout) == 0 ? dup(standard) : -1;
    return S_ISREG(status.st_mode) ? open_temporary(file, &status)
                                   : open(file->name, O_WRONLY | O_BINARY);
}

bool output_open(struct output_file *file, const char *path, struct error *error)
{
    *file = (struct output_file){.name = path};
    int descriptor = open_descriptor(file);
    file->stream = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (file->stream)
        return true;
    fail_writing(file, error);
    if (descriptor >= 0)
        close(descriptor);
    output_abandon(file);
    return false;
}

bool output_flush(struct output_file *file, struct error *error)
{
    return (fflush(file->stream) == 0 && !ferror(file->stream)) || fail_writing(file, error);
}

bool output_commit(struct output_file *file, struct error *error)
{
    bool written = output_flush(file, error);
    if (fclose(file->stream) != 0 && written)
        written = fail_writing(file, error);
    file->stream = NULL;
    if (written && file->temporary && !replace(file->temporary, file->target))
        written = fail_writing(file, error);
    if (written) {
        free(file->temporary);
        file->temporary = NULL;
    }
    output_abandon(file);
    return written;
}

void output_abandon(struct output_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        remove(file->temporary);
    free(file->temporary);
    free(file->target);
    *file = (struct output_file){0};
}

bool output_close(struct output_file *file, bool complete, struct error *error)
{
    if (complete)
        return output_commit(file, error);
    output_abandon(file);
    return false;
}

bool output_write(const char *path, const void *bytes, size_t size, struct error *error)
{
    struct output_file file;
    if (!output_open(&file, path, error))
        return false;
    fwrite(bytes, 1, size, file.stream);
    return output_commit(&file, error);
}

bool output_check(const char *path, struct error *error)
{
    /* Opening and closing a named pipe would end its reader. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return true;
    struct output_file file;
    bool opened = output_open(&file, path, error);
    output_abandon(&file);
    return opened;
}

/* By name, since the files may be yet to be written, and a hard link is not replaced. */
static bool same_place(const char *a, const char *b)
{
    char *paths[2] = {follow_links(a), follow_links(b)};
    struct stat folders[2];
    bool found = true;
    for (int i = 0; i < 2; i++) {
        char *folder = paths[i] ? beside(paths[i], ".") : NULL;
        found &= folder && stat(folder, &folders[i]) == 0;
        free(folder);
    }
    bool same = found && (strcmp(paths[0], paths[1]) == 0 ||
                          (same_inode(&folders[0], &folders[1]) &&
                           strcmp(base_name(paths[0]), base_name(paths[1])) == 0));
    free(paths[0]);
    free(paths[1]);
    return same;
}

bool output_same_file(const char *a, const char *b)
{
    struct stat status;
    bool replaced =
        stat(a, &status) != 0 || (S_ISREG(status.st_mode) && find_standard_stream(&status) < 0);
    return replaced && same_place(a, b);
}
