#include "support/text_file.h"

#include "support/array.h"
#include "support/guard.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Fuzzers set a tiny window, so that short inputs cross its edge. */
#ifndef TEXT_WINDOW
#define TEXT_WINDOW (64 << 10)
#endif

/* A line ends in LF, CRLF or CR. Only an error needs the count, so only then is the part before the
 * window read again. */
static size_t line_number(const struct text *text, const char *place)
{
    uint64_t end = text->offset + (uint64_t)(place - text->bytes);
    size_t line = 1;
    int previous = 0;
    if (text->offset > 0)
        rewind(text->file);
    for (uint64_t at = 0; at < end; at++) {
        int byte = at < text->offset ? getc(text->file) : text->bytes[at - text->offset];
        line += byte == '\r' || (byte == '\n' && previous != '\r');
        previous = byte;
    }
    return line;
}

void text_error(const struct text *text, const char *place, struct error *error, const char *format,
                ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error_prefix(error, "%s: line %zu", text->name, line_number(text, place));
}

struct excerpt text_excerpt(const char *place, const char *stops)
{
    struct excerpt excerpt = {0};
    for (size_t i = 0; i + 1 < sizeof excerpt.text && !strchr(stops, place[i]); i++)
        excerpt.text[i] = place[i] >= ' ' && place[i] <= '~' ? place[i] : '?';
    return excerpt;
}

static bool fail_too_large(const struct text *text, struct error *error)
{
    return FAIL(error, "%s: the file is larger than the limit of %d GiB", text->name,
                (int)(LIMIT_FILE_BYTES >> 30));
}

static bool check_encoding(const struct text *text, const char *fresh, struct error *error)
{
    const char *zero = memchr(fresh, 0, (size_t)(text->bytes + text->size - fresh));
    if (!zero)
        return true;
    bool marked = !strncmp(text->bytes, "\xff\xfe", 2) || !strncmp(text->bytes, "\xfe\xff", 2);
    bool alternating = text->size > 3 && zero < text->bytes + 2 && zero[1] && !zero[2];
    if (text->offset == 0 && (marked || alternating))
        return FAIL(error, "%s: the file is UTF-16 or UTF-32; save it as UTF-8", text->name);
    return TEXT_FAIL(text, zero, error, "a zero byte: the file is binary or damaged, not text");
}

/* Reads to the end of the window, which doubles once it is half full. */
static bool fill(struct text *text, struct error *error)
{
    size_t cursor = text->bytes ? (size_t)(text->cursor - text->bytes) : 0;
    if (text->size >= text->capacity / 2) {
        bool grown = true;
        size_t capacity = text->capacity ? 2 * text->capacity : TEXT_WINDOW;
        text->bytes = array_resize(text->bytes, capacity + 1, 1, &grown);
        if (!grown)
            return FAIL(error, "%s: out of memory", text->name);
        text->capacity = capacity;
    }
    char *fresh = text->bytes + text->size;
    text->size += fread(fresh, 1, text->capacity - text->size, text->file);
    text->bytes[text->size] = 0;
    text->cursor = text->bytes + cursor;
    text->ended = text->size < text->capacity;
    if (ferror(text->file))
        return FAIL(error, "%s: cannot read it: %s", text->name, strerror(errno));
    if (text->offset + text->size > LIMIT_FILE_BYTES)
        return fail_too_large(text, error);
    return check_encoding(text, fresh, error);
}

bool text_read_more(struct text *text, struct error *error)
{
    if (text->size - (size_t)(text->cursor - text->bytes) > LIMIT_ITEM_BYTES)
        return TEXT_FAIL(text, text->cursor, error,
                         "one line or value is longer than the limit of %d MiB",
                         (int)(LIMIT_ITEM_BYTES >> 20));
    size_t dropped = (size_t)(text->cursor - text->bytes);
    text->offset += dropped;
    text->size -= dropped;
    text->cursor -= dropped;
    memmove(text->bytes, text->bytes + dropped, text->size);
    return fill(text, error);
}

bool text_rewind(struct text *text, struct error *error)
{
    if (text->offset > 0) {
        rewind(text->file);
        text->offset = text->size = 0;
        if (!fill(text, error))
            return false;
    }
    text->cursor = text->bytes + (strncmp(text->bytes, "\xef\xbb\xbf", 3) ? 0 : 3);
    return true;
}

static bool open_text(struct text *text, const char *path, bool whole, struct error *error)
{
    *text = (struct text){.name = path};
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return FAIL(error, "%s: this is a folder, not a file", path);
    if (!guard_input(path, error))
        return false;
    text->file = fopen(path, "rb");
    if (!text->file || fstat(fileno(text->file), &status) != 0)
        return FAIL(error, "%s: cannot open it: %s", path, strerror(errno));
    if ((uint64_t)status.st_size > LIMIT_FILE_BYTES)
        return fail_too_large(text, error);
    do {
        if (!fill(text, error))
            return false;
    } while (!text->ended && (whole || !S_ISREG(status.st_mode)));
    return text_rewind(text, error);
}

bool text_open(struct text *text, const char *path, struct error *error)
{
    if (open_text(text, path, false, error))
        return true;
    text_free(text);
    return false;
}

bool text_read(struct text *text, const char *path, struct error *error)
{
    if (!open_text(text, path, true, error)) {
        text_free(text);
        return false;
    }
    text->size -= (size_t)(text->cursor - text->bytes);
    text->cursor = memmove(text->bytes, text->cursor, text->size + 1);
    return true;
}

void text_free(struct text *text)
{
    if (text->file)
        fclose(text->file);
    free(text->bytes);
    *text = (struct text){0};
}
