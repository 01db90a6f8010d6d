/* The values of flags, as users type them. `flag` is the name without its dashes. A failure says
 * what the flag takes. */
#ifndef SUPPORT_FLAG_H
#define SUPPORT_FLAG_H

#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

/* A whole number such as 20000, 20k or 1.5M. */
bool flag_parse_count(const char *text, uint64_t *count);

bool flag_count(const char *flag, const char *text, size_t least, size_t most, size_t *count,
                struct error *error);

/* `unit`, which may be "", can follow the number. */
bool flag_number(const char *flag, const char *text, const char *unit, double least, double most,
                 double *number, struct error *error);

/* The index in `choices`, which ends in NULL. Upper and lower case are alike. */
bool flag_choice(const char *flag, const char *text, const char *const *choices, size_t *index,
                 struct error *error);

#endif
