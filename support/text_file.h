/* A text file seen through a window, so that a large one is never in memory. A pipe, which cannot
 * be read twice, is held whole. */
#ifndef SUPPORT_TEXT_FILE_H
#define SUPPORT_TEXT_FILE_H

#include "support/error.h"

#include <stdint.h>
#include <stdio.h>

/* Input past these is refused at once. */
#define LIMIT_FILE_BYTES (16ull << 30)
#define LIMIT_ITEM_BYTES (128u << 20) /* a line of an OBJ file, or an entry of a JSON list */

struct text {
    const char *name;
    char *bytes; /* the window: terminated, and with no other zero byte */
    size_t size;
    const char *cursor; /* the reader's place in the window */
    bool ended;         /* the window reaches the end of the file */

    FILE *file;
    size_t capacity;
    uint64_t offset; /* of the window in the file */
};

/* Borrows `path`. The cursor starts after any byte-order mark. Refuses UTF-16, binary data and
 * files past the size limit. */
bool text_open(struct text *text, const char *path, struct error *error);

/* The same, with the whole file in the window. */
bool text_read(struct text *text, const char *path, struct error *error);

/* Drops what is before the cursor and reads on. Other pointers into the window become invalid. */
bool text_read_more(struct text *text, struct error *error);

bool text_rewind(struct text *text, struct error *error);

/* Accepts a zeroed text, and one that failed to open. */
void text_free(struct text *text);

/* Sets "NAME: line N: cause" for a place in the window. Reading cannot go on. */
PRINTF_LIKE(4, 5)
void text_error(const struct text *text, const char *place, struct error *error, const char *format,
                ...);
#define TEXT_FAIL(...) (text_error(__VA_ARGS__), false)

/* The start of what is at `place`, up to one of `stops`, made safe to print. */
struct excerpt {
    char text[32];
};
struct excerpt text_excerpt(const char *place, const char *stops);

#endif
