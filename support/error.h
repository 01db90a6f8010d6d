/* How everything outside libskinlab reports failure: false or NULL, and a message that names the
 * file, the place, the cause and what to do. Only the command layer prints it. */
#ifndef SUPPORT_ERROR_H
#define SUPPORT_ERROR_H

#include <stdbool.h>

/* To MinGW's GCC, plain printf is Microsoft's, which has no %zu. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif

struct error {
    char message[1024];
};

PRINTF_LIKE(2, 3) void error_set(struct error *error, const char *format, ...);

/* `return FAIL(error, "...", ...);` A macro, so that static analysis sees the false. */
#define FAIL(...) (error_set(__VA_ARGS__), false)

/* Puts "PLACE: " before the message, and returns false. */
PRINTF_LIKE(2, 3) bool error_prefix(struct error *error, const char *format, ...);

/* Takes a warning, a line at a time. Commands pass their own printer, such as cli_warn. */
typedef void warning_sink(const char *format, ...);

/* The sink for callers who want no warnings. */
void ignore_warning(const char *format, ...);

#endif
