/* No output replaces an input. Readers note their files here, commands claim their outputs before
 * they start work, and whichever of the two comes second fails. A forked child inherits the claims.
 * Links and other spellings of a name count; devices and pipes, which lose nothing, do not.
 * Not for use from several threads at once. */
#ifndef SUPPORT_GUARD_H
#define SUPPORT_GUARD_H

#include "support/error.h"

/* For main(). Until then everything passes, so that a test may rewrite what it has read. */
void guard_start(void);

/* Notes a file or folder that is read, or that would be if it existed. text_open calls it. */
bool guard_input(const char *path, struct error *error);

/* Claims an output, once: a second claim of the file fails. output_check calls it. */
bool guard_claim(const char *path, struct error *error);

/* Whether a file may be written now. output_open calls it. */
bool guard_output(const char *path, struct error *error);

/* From now on this file may be both read and written: updating it is the command's job. */
void guard_allow_update(const char *path);

#endif
