/* Words and figures to show, and the escaping that keeps a user's text from becoming markup.
 * Every result is interned: it is never freed, and equal strings are equal pointers. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include <glib.h>

G_GNUC_PRINTF(1, 2) const char *phrase(const char *format, ...);

/* To three digits; "" for a figure that is not finite. */
const char *text_figure(double value);  /* 0.412, 1230 */
const char *text_whole(double value);   /* 4096 */
const char *text_count(double value);   /* 4k, 1.02M */
const char *text_bytes(double value);   /* 48 KiB */
const char *text_ratio(double value);   /* 1.85× */
const char *text_percent(double share); /* 4.2% */

/* "1 case", "2 cases" */
const char *text_plural(size_t count, const char *noun);
/* Adds a phrase to the items of a list. */
#define text_add(items, ...) g_ptr_array_add(items, (void *)phrase(__VA_ARGS__))
/* "a, b and c"; past six items, "a, b, c, d, e and 9 more". */
const char *text_list(const GPtrArray *items);

/* Valid UTF-8 on one line: what cannot be printed is spelled out, as \n or \u202e. */
const char *text_visible(const char *text);
/* The visible text, with its middle left out if it has more characters than `most`. */
const char *text_clipped(const char *text, size_t most);

void append_html(GString *out, const char *text);
void append_markdown(GString *out, const char *text);
/* With its quotes. */
void append_gnuplot(GString *out, const char *text);

#endif
