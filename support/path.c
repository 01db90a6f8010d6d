#include "support/path.h"

#include "support/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define SEPARATORS "/\\:"
#define compare_names _stricmp
#else
#define SEPARATORS "/"
#define compare_names strcmp
#endif

static const char *base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr(SEPARATORS, name[-1]))
        name--;
    return name;
}

char *path_beside(const char *path, const char *name)
{
    int folder = (int)(base_name(path) - path);
    size_t size = folder + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined)
        snprintf(joined, size, "%.*s%s", folder, path, name);
    return joined;
}

/* Not realpath, which fails on a link to a file that is yet to be written. */
char *path_follow_links(const char *path)
{
#ifdef _WIN32
    return _fullpath(NULL, path, 0);
#else
    char *target = string_copy(path), link[4096];
    for (int depth = 0; target && depth < 40; depth++) {
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            break;
        link[length] = 0;
        char *next = path_beside(link[0] == '/' ? "" : target, link);
        free(target);
        target = next;
    }
    return target;
#endif
}

/* On Windows every inode number is 0, so files are told apart by their full names. */
static bool has_inode(const char *path, const struct stat *other)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_ino && status.st_ino == other->st_ino &&
           status.st_dev == other->st_dev;
}

static bool same_inode(const char *a, const char *b)
{
    struct stat status;
    return a && b && stat(a, &status) == 0 && has_inode(b, &status);
}

bool path_same_file(const char *a, const char *b)
{
    if (same_inode(a, b))
        return true;
    char *first = path_follow_links(a), *second = path_follow_links(b);
    bool same = first && second && compare_names(base_name(first), base_name(second)) == 0;
    if (same && compare_names(first, second) != 0) {
        char *folders[] = {path_beside(first, "."), path_beside(second, ".")};
        same = same_inode(folders[0], folders[1]);
        free(folders[0]);
        free(folders[1]);
    }
    free(first);
    free(second);
    return same;
}

int path_standard_stream(const char *path)
{
    struct stat status;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &status) == 0 && has_inode(path, &status))
            return descriptor;
    return -1;
}
