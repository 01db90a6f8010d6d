/* A set of files that appear together or not at all. They are written to a staging folder, and
 * moved once all are whole. Other files in an existing folder stay. Uses GLib. */
#ifndef SUPPORT_OUTPUT_FOLDER_H
#define SUPPORT_OUTPUT_FOLDER_H

#include "support/error.h"

struct output_folder {
    char *path;
    char *staging; /* write plain files here, by any means */
    bool existed;
};

/* Makes missing parents. Unless it fails, end with output_folder_close. */
bool output_folder_open(struct output_folder *folder, const char *path, struct error *error);

/* If `complete`, moves the files into place. If not, discards them and returns false, with `error`
 * as the caller set it but naming the folder in place of the staging folder. */
bool output_folder_close(struct output_folder *folder, bool complete, struct error *error);

#endif
