/* Where a run keeps its results. An unfinished run never replaces an earlier FILE: it goes to
 * FILE.partial, which --resume prefers and a finished run removes. */
#ifndef HARNESS_RUN_RESULT_FILE_H
#define HARNESS_RUN_RESULT_FILE_H

#include "harness/results/results.h"

struct result_file {
    const char *path;       /* or NULL, to keep nothing */
    const char *unfinished; /* `path` or FILE.partial; NULL for a device or a pipe */
    double saved_at;
};

/* Checks that the files can be written. With `resume`, *earlier gets the results to go on with, or
 * stays NULL if there are none. */
bool result_file_open(struct result_file *file, const char *path, bool resume,
                      struct results **earlier, struct error *error);

/* Whether it is time for a checkpoint, so that --resume follows even a power cut. */
bool result_file_is_due(const struct result_file *file);

/* Returns the path that it wrote, or NULL with the reason. */
const char *result_file_save(struct result_file *file, const struct results *results, bool finished,
                             struct error *error);

#endif
