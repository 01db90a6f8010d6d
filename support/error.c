#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

bool error_prefix(struct error *error, const char *format, ...)
{
    struct error cause = *error;
    struct error place;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place.message, sizeof place.message, format, arguments);
    va_end(arguments);
    return FAIL(error, "%s: %s", place.message, cause.message);
}

void ignore_warning(const char *format, ...)
{
    (void)format;
}
