#include "support/output_file.h"

#include "support/guard.h"
#include "support/path.h"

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

static int open_temporary(struct output_file *file, const struct stat *existing)
{
    if (existing && access(file->name, W_OK) != 0)
        return -1;
    file->target = path_follow_links(file->name);
    for (unsigned attempt = 0; file->target; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".skinlab-%ld-%u.tmp", (long)getpid(), attempt);
        char *path = path_beside(file->target, name);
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
