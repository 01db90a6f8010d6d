/* A private folder for files that only this process and its tools need. It is made on first use,
 * and removed when the process ends. */
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

#include "support/error.h"

/* The absolute path for a new file of that name, or NULL. It is never freed. */
const char *scratch_path(const char *name, struct error *error);

/* The same, and writes the file. */
const char *scratch_write(const char *name, const char *text, struct error *error);

/* Leaves the folder in place after all. Returns its path, or NULL if there is none. */
const char *scratch_keep(void);

/* Any folder, with all that it holds. It follows no link. */
void remove_folder(const char *path);

#endif
