/* A table for the terminal, aligned by libsmartcols. */
#ifndef SUPPORT_COLUMNS_H
#define SUPPORT_COLUMNS_H

#include <glib.h>
#include <stdio.h>

struct columns;

/* `headings` has a tab between columns. A '>' before a heading aligns its column to the right. If
 * every heading is empty, their line is left out. */
struct columns *columns_create(const char *headings);

/* Fills the next cell, row by row. Any text is safe: it goes through text_visible. */
G_GNUC_PRINTF(2, 3) void columns_cell(struct columns *columns, const char *format, ...);

/* Fills the rest of a row from text with a tab between cells. The last cell takes all that is left,
 * so a user's text, which may hold tabs, goes there or through columns_cell. */
G_GNUC_PRINTF(2, 3) void columns_row(struct columns *columns, const char *format, ...);

/* Prints the table with `indent` before each line, and frees it. With no rows, prints nothing. */
void columns_print(struct columns *columns, const char *indent, FILE *stream);

/* The same with no indent, after an empty line. */
void columns_print_apart(struct columns *columns, FILE *stream);

#endif
