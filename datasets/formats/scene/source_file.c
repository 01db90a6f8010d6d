#include "datasets/formats/scene/source_file.h"

#include "support/guard.h"
#include "support/text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

GBytes *map_file(const char *path, struct error *error)
{
    struct stat status;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) mapping = NULL;
    if (!guard_input(path, error))
        return NULL;
    if (stat(path, &status) != 0)
        error_set(error, "%s", strerror(errno));
    else if (!S_ISREG(status.st_mode))
        error_set(error, "not a regular file");
    else if ((size_t)status.st_size > LIMIT_FILE_BYTES)
        error_set(error, "larger than the limit of %llu GiB", LIMIT_FILE_BYTES >> 30);
    else if (!status.st_size)
        error_set(error, "the file is empty");
    else if ((mapping = g_mapped_file_new(path, false, &cause)))
        return g_mapped_file_get_bytes(mapping);
    else
        error_set(error, "%s", cause->message);
    return NULL;
}
