/* Numbers in text, through C++'s <charconv>: unlike strtof and printf it ignores the locale, and it
 * is several times faster. */
#ifndef SUPPORT_NUMBER_H
#define SUPPORT_NUMBER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NUMBER_MAX_LENGTH = 24 };

/* These return the end of the number, or NULL if there is none. One too large is infinite. */
const char *number_parse_float(const char *begin, const char *end, float *value);
const char *number_parse_double(const char *begin, const char *end, double *value);
const char *number_parse_integer(const char *begin, const char *end, int64_t *value);

/* These return the end of what they wrote, and do not terminate it. A float gets the fewest digits
 * that read back as the same float. */
char *number_format_float(char *text, float value);
char *number_format_integer(char *text, size_t value);

#ifdef __cplusplus
}
#endif

#endif
