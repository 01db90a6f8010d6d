#include "support/output_file.h"

#include "support/guard.h"
#include "support/path.h"
#include "support/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#else
#define O_BINARY 0
#endif

static bool replace(const char *temporary, const char *target)
{
#ifdef _WIN32
    errno = EACCES;
    return MoveFileExA(temporary, target, MOVEFILE_REPLACE_EXISTING);
#else
    return rename(temporary, target) == 0;
#endif
}

static bool fail_writing(const struct output_file *file, struct error *error)
{
    return FAIL(error, "%s: cannot write it: %s", file->name, strerror(errno));
}

static void keep_permissions(const char *path, const struct stat *existing)
{
#ifndef _WIN32
    /* Only root may keep the owner, but any member the group. */
    if (chown(path, existing->st_uid, existing->st_gid) != 0)
        (void)!chown(path, (uid_t)-1, existing->st_gid);
#endif
    chmod(path, existing->st_mode & 0777);
}

static int open_temporary(struct output_file *file, const struct stat *existing)
{
    static unsigned serial;
    errno = EACCES; /* to root, access() calls even a read-only file writable */
    if (existing && (!(existing->st_mode & 0222) || access(file->name, W_OK) != 0))
        return -1;
    file->target = path_follow_links(file->name);
    int descriptor = -1;
    temporary_hold();
    for (errno = EEXIST; file->target && descriptor < 0 && errno == EEXIST;) {
        char name[64];
        snprintf(name, sizeof name, ".skinlab-%ld-%u.tmp", (long)getpid(), serial++);
        char *path = path_beside(file->target, name);
        descriptor = path ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, 0666) : -1;
        if (descriptor < 0)
            free(path);
        else
            temporary_add(file->temporary = path);
    }
    temporary_release();
    if (descriptor >= 0 && existing)
        keep_permissions(file->temporary, existing);
    return descriptor;
}

static int open_descriptor(struct output_file *file)
{
    struct stat status;
    if (stat(file->name, &status) != 0) {
        /* On Windows a device such as NUL opens, though stat does not find it. */
        int device = open(file->name, O_WRONLY | O_BINARY);
        return device < 0 && errno == ENOENT && *file->name ? open_temporary(file, NULL) : device;
    }
    int standard = path_standard_stream(file->name);
    if (standard >= 0)
        return fflush(stdout) == 0 ? dup(standard) : -1;
    return S_ISREG(status.st_mode) ? open_temporary(file, &status)
                                   : open(file->name, O_WRONLY | O_BINARY);
}

bool output_open(struct output_file *file, const char *path, struct error *error)
{
    *file = (struct output_file){.name = path};
    if (!guard_output(path, error))
        return false;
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

bool output_finish(struct output_file *file, struct error *error)
{
    FILE *stream = file->stream;
    file->stream = NULL;
    if (!stream)
        return true;
    bool written = (fflush(stream) == 0 && !ferror(stream)) || fail_writing(file, error);
    return fclose(stream) == 0 ? written : written && fail_writing(file, error);
}

static void forget_temporary(struct output_file *file)
{
    temporary_forget(file->temporary);
    free(file->temporary);
    file->temporary = NULL;
}

bool output_commit(struct output_file *file, struct error *error)
{
    bool written =
        output_finish(file, error) &&
        (!file->temporary || replace(file->temporary, file->target) || fail_writing(file, error));
    if (written)
        forget_temporary(file);
    output_abandon(file);
    return written;
}

void output_abandon(struct output_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        remove(file->temporary);
    forget_temporary(file);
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
    if (!guard_claim(path, error))
        return false;
    /* Opening and closing a named pipe would end its reader. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return true;
    struct output_file file;
    bool opened = output_open(&file, path, error);
    output_abandon(&file);
    return opened;
}
