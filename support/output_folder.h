/* A set of files that appear together or not at all. Each is an output_file, so links, permissions
 * and inputs are respected alike. Other files in an existing folder stay. Uses GLib. */
#ifndef SUPPORT_OUTPUT_FOLDER_H
#define SUPPORT_OUTPUT_FOLDER_H

#include "support/output_file.h"

struct output_folder;

/* Makes the folder and its missing parents. Unless it returns NULL, end with output_folder_close.
 */
struct output_folder *output_folder_open(const char *path, struct error *error);

/* The stream of a new file, good until the next call here; or NULL. */
FILE *output_folder_add(struct output_folder *folder, const char *name, struct error *error);
bool output_folder_write(struct output_folder *folder, const char *name, const void *bytes,
                         size_t size, struct error *error);

/* Has a file removed when the new ones go into place, unless one of them has its name. */
void output_folder_remove(struct output_folder *folder, const char *name);

/* If `complete`, moves the files into place, while other writers and output_folder_lock wait. If
 * not, discards them and the folders that were made, and returns false. Frees `folder`. */
bool output_folder_close(struct output_folder *folder, bool complete, struct error *error);

/* For a reader: no set of files goes into the folder until output_folder_unlock gets the result. */
int output_folder_lock(const char *path);
void output_folder_unlock(int lock);

#endif
