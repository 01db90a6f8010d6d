/* A table, filled a cell at a time in reading order. Strings are borrowed. */
#ifndef HARNESS_REPORT_TABLE_H
#define HARNESS_REPORT_TABLE_H

#include <glib.h>

struct table;

/* The headings end in NULL. More can be added before the first cell. */
struct table *table_create(const char *const *headings);
#define TABLE(...) table_create((const char *[]){__VA_ARGS__, NULL})
void table_add_heading(struct table *table, const char *heading);
void table_free(struct table *table);

void table_text(struct table *table, const char *text);
/* The kernel's name, or `text` if that is not NULL, after a patch of its colour. */
void table_kernel(struct table *table, const char *kernel, const char *text);
/* Shown as `format` has it, such as text_ratio. Sorts by `value`, or last if that is NaN. */
void table_number(struct table *table, double value, const char *(*format)(double));

size_t table_rows(const struct table *table);
void table_to_html(const struct table *table, GString *out);
void table_to_markdown(const struct table *table, GString *out);

#endif
