#include "harness/run/result_file.h"

#include <unistd.h>

#include "support/clock.h"
#include "support/guard.h"
#include "support/output_file.h"
#include "support/text.h"

#define CHECKPOINT_SECONDS 5

static bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* It is about to be replaced or removed, so it has to be one that a run left there. */
static bool check_leftover(const char *partial, struct error *error)
{
    g_autoptr(Results) results = results_read(partial, error);
    return (results && cJSON_IsTrue(results_info(results, "partial"))) ||
           FAIL(error,
                "%s is where an unfinished run is kept, and it holds something else: move it, or "
                "choose another name with -o",
                partial);
}

bool result_file_open(struct result_file *file, const char *path, bool resume,
                      struct results **earlier, struct error *error)
{
    *file = (struct result_file){.path = path, .saved_at = seconds_now()};
    if (!path)
        return !resume || FAIL(error, "--resume goes on with the file that -o names: give -o FILE");
    if (exists(path) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return output_check(path, error);

    const char *partial = phrase("%s.partial", path);
    bool aside = exists(partial) || (exists(path) && !resume);
    file->unfinished = aside ? partial : path;
    if (!output_check(path, error) || (aside && !output_check(partial, error)))
        return false;
    if (!exists(file->unfinished))
        return true;
    guard_allow_update(file->unfinished);
    if (aside && !check_leftover(partial, error))
        return false;
    return !resume || (*earlier = results_read(file->unfinished, error));
}

bool result_file_is_due(const struct result_file *file)
{
    return file->unfinished && seconds_now() - file->saved_at >= CHECKPOINT_SECONDS;
}

const char *result_file_save(struct result_file *file, const struct results *results, bool finished,
                             struct error *error)
{
    const char *path = finished || !file->unfinished ? file->path : file->unfinished;
    file->saved_at = seconds_now();
    if (!results_write(results, path, error))
        return NULL;
    if (file->unfinished && file->unfinished != path)
        unlink(file->unfinished);
    return path;
}
