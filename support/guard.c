#include "support/guard.h"

#include "support/array.h"
#include "support/path.h"

#include <string.h>
#include <sys/stat.h>

struct file {
    char *path;
    ino_t inode; /* when it was noted; 0 if there was none */
};

static struct files {
    struct file *list;
    size_t count, capacity;
} inputs, claims, updates;

static bool started;

void guard_start(void)
{
    started = true;
}

static ino_t inode_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

static bool add(struct files *files, const char *path, struct error *error)
{
    bool allocated = true;
    files->list = array_reserve(files->list, &files->capacity, files->count + 1,
                                sizeof *files->list, &allocated);
    char *copy = allocated ? string_copy(path) : NULL;
    if (copy)
        files->list[files->count++] = (struct file){copy, inode_of(path)};
    return copy || FAIL(error, "%s: out of memory", path);
}

/* Inputs may be thousands, and keep their inodes, so most are ruled out with no system call. The
 * inode alone would not do: that of a deleted file is used again. */
static const char *find(const struct files *files, const char *path)
{
    ino_t inode = inode_of(path);
    for (size_t i = 0; i < files->count; i++)
        if ((files != &inputs || files->list[i].inode == inode) &&
            path_same_file(files->list[i].path, path))
            return files->list[i].path;
    return NULL;
}

static bool is_guarded(const char *path)
{
    struct stat status;
    return started &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

static bool refuse(const char *output, const char *input, struct error *error)
{
    bool alike = strcmp(output, input) == 0;
    return FAIL(error, "writing %s would overwrite the input%s%s; choose another output", output,
                alike ? "" : " ", alike ? "" : input);
}

bool guard_input(const char *path, struct error *error)
{
    if (!is_guarded(path) || find(&updates, path))
        return true;
    const char *output = find(&claims, path);
    /* Noted even if refused, since a reader may go on without a file of materials. */
    return add(&inputs, path, error) && (!output || refuse(output, path, error));
}

bool guard_output(const char *path, struct error *error)
{
    const char *input = is_guarded(path) && !find(&updates, path) ? find(&inputs, path) : NULL;
    return !input || refuse(path, input, error);
}

bool guard_claim(const char *path, struct error *error)
{
    if (!is_guarded(path))
        return true;
    /* Outputs to a redirected stream follow one another. */
    const char *other = path_standard_stream(path) < 0 ? find(&claims, path) : NULL;
    if (other)
        return FAIL(error, "the outputs %s and %s are the same file", other, path);
    return guard_output(path, error) && add(&claims, path, error);
}

void guard_allow_update(const char *path)
{
    struct error ignored; /* without the entry, the update is refused */
    add(&updates, path, &ignored);
}
