#include "support/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *array_allocate(size_t count, size_t size, bool *allocated)
{
    void *array = calloc(count ? count : 1, size);
    if (!array)
        *allocated = false;
    return array;
}

char *string_copy(const char *string)
{
    size_t size = strlen(string) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, string, size) : NULL;
}

void *array_copy(const void *source, size_t count, size_t size, bool *allocated)
{
    void *copy = source ? array_allocate(count, size, allocated) : NULL;
    return copy ? memcpy(copy, source, count * size) : NULL;
}

void *array_resize(void *array, size_t count, size_t size, bool *allocated)
{
    void *resized = count <= SIZE_MAX / size ? realloc(array, (count ? count : 1) * size) : NULL;
    if (!resized)
        *allocated = false;
    return resized ? resized : array;
}

void *array_reserve(void *array, size_t *capacity, size_t count, size_t size, bool *allocated)
{
    if (array && count <= *capacity)
        return array;
    array = array_resize(array, 2 * count, size, allocated);
    if (*allocated)
        *capacity = 2 * count;
    return array;
}

char **strings_copy(char *const *strings, size_t count, bool *allocated)
{
    char **copy = strings ? array_allocate(count, sizeof *copy, allocated) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = array_copy(strings[i], strlen(strings[i]) + 1, 1, allocated);
    return copy;
}

void strings_free(char **strings, size_t count)
{
    for (size_t i = 0; strings && i < count; i++)
        free(strings[i]);
    free(strings);
}
