/* Arrays from malloc, for code that cannot use GLib. A failure clears `*allocated`, so that a run
 * of calls is checked once. An empty array is not NULL. */
#ifndef SUPPORT_ARRAY_H
#define SUPPORT_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed. */
void *array_allocate(size_t count, size_t size, bool *allocated);

/* NULL stays NULL. */
void *array_copy(const void *source, size_t count, size_t size, bool *allocated);

/* Returns the old array on failure. */
void *array_resize(void *array, size_t count, size_t size, bool *allocated);

/* Makes room for `count` entries, doubling `*capacity` as needed. */
void *array_reserve(void *array, size_t *capacity, size_t count, size_t size, bool *allocated);

/* strdup, which C11 lacks. */
char *string_copy(const char *string);

/* An array of strings, each from malloc. NULL stays NULL. */
char **strings_copy(char *const *strings, size_t count, bool *allocated);
void strings_free(char **strings, size_t count);

#endif
