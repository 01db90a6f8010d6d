/* Files that appear whole or not at all: the bytes go to a temporary file beside the target, which
 * is renamed over it once they are all written. A symbolic link is followed and a file's
 * permissions are kept; a read-only file is refused. An interrupt removes the temporary file. A
 * device or a pipe, such as /dev/stdout, is written directly. */
#ifndef SUPPORT_OUTPUT_FILE_H
#define SUPPORT_OUTPUT_FILE_H

#include "support/error.h"

#include <stdio.h>

struct output_file {
    FILE *stream;     /* write here; output_commit checks for errors */
    const char *name; /* for messages */
    char *target;
    char *temporary;
};

/* Borrows `path`. Unless it fails, end with exactly one of the next two. */
bool output_open(struct output_file *file, const char *path, struct error *error);
bool output_commit(struct output_file *file, struct error *error);
void output_abandon(struct output_file *file);

/* Closes the stream, and says whether everything was written: for a caller who has more to do
 * before committing or abandoning. */
bool output_finish(struct output_file *file, struct error *error);

/* Commits if `complete`; else abandons, and returns false. */
bool output_close(struct output_file *file, bool complete, struct error *error);

/* All three steps, for bytes in memory. */
bool output_write(const char *path, const void *bytes, size_t size, struct error *error);

/* Whether output_open would succeed, to ask once for each output before the work starts. It claims
 * the file (see guard.h), and changes nothing on disk. */
bool output_check(const char *path, struct error *error);

#endif
