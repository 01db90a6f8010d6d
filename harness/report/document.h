/* The page and its Markdown summary, written side by side. All text is plain, and is escaped here.
 * The first failure stops the drawing, and document_write returns it. */
#ifndef HARNESS_REPORT_DOCUMENT_H
#define HARNESS_REPORT_DOCUMENT_H

#include "harness/report/plot.h"
#include "harness/report/table.h"
#include "support/text.h"

struct document;

/* `scripts` holds the plot scripts and the page's style; files go to the folder `path`. Unless this
 * returns NULL, end with document_write, which frees the document. */
struct document *document_create(const char *scripts, const char *path, struct error *error);
/* Also removes the plots of the page that it replaces. */
bool document_write(struct document *document, const char *title, const char *subtitle,
                    struct error *error);

/* What follows is about `machine`, which its plots name; their files start with `prefix`. Only a
 * report with several parts gives them a `title`. */
void document_part(struct document *document, const char *title, const char *machine,
                   const char *prefix);

/* A section appears once it has content. */
void document_section(struct document *document, const char *title);
/* Until the next section, content is folded away under this line, and left out of the summary. */
void document_fold(struct document *document, const char *line);

/* Both go to the top of the page, after its first plot and warnings first, under the name of the
 * current section. */
void document_add_finding(struct document *document, const char *text);
void document_add_warning(struct document *document, const char *text);
#define document_finding(document, ...) document_add_finding(document, phrase(__VA_ARGS__))
#define document_warning(document, ...) document_add_warning(document, phrase(__VA_ARGS__))

/* On the page only. */
void document_note(struct document *document, const char *text);
void document_command(struct document *document, const char *command);

/* Both free what they are given, and show nothing if it is empty. A name that is used again gains a
 * number. */
void document_table(struct document *document, struct table *table);
void document_plot(struct document *document, const char *name, struct plot *plot);

#endif
