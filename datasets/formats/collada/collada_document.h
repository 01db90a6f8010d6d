/* A COLLADA file as a tree of XML elements, with the links between them.
 * What these functions return belongs to the document. One that fails sets the document's error. */
#ifndef DATASETS_FORMATS_COLLADA_COLLADA_DOCUMENT_H
#define DATASETS_FORMATS_COLLADA_COLLADA_DOCUMENT_H

#include "support/error.h"

#include <glib.h>
#include <libxml/tree.h>
#include <stdint.h>

enum { COLLADA_MOST_DEPTH = 1000, COLLADA_NUMBERS_PER_BYTE = 64 };

struct collada {
    xmlDoc *xml;
    xmlNode *root;
    GHashTable *ids;
    GPtrArray *arrays, *word_lists;
    GStringChunk *texts;
    size_t allowance; /* numbers that may yet be unpacked */
    struct error *error;
};

/* End with collada_close, even if this fails. */
bool collada_open(struct collada *document, GBytes *contents, struct error *error);
void collada_close(struct collada *document);

/* Sets "line N: <element>: cause". */
PRINTF_LIKE(3, 4)
void collada_error(struct collada *document, const xmlNode *element, const char *format, ...);
#define COLLADA_FAIL(...) (collada_error(__VA_ARGS__), false)

/* Keeps time and memory in proportion to the file's size where it uses one element many times. */
bool collada_spend(struct collada *document, const xmlNode *element, size_t numbers);

/* These take NULL for an element. A NULL name matches any; an absent attribute is "". */
bool xml_is(const xmlNode *element, const char *name);
xmlNode *xml_next(xmlNode *from, const char *name); /* `from` itself, or a later sibling */
xmlNode *xml_child(const xmlNode *parent, const char *name);
const char *xml_attribute(const xmlNode *element, const char *name);
/* The child with this value of an attribute, such as an <input> by its semantic. */
xmlNode *xml_find(const xmlNode *parent, const char *name, const char *attribute,
                  const char *value);
/* The first that it has of name, sid and id. */
const char *collada_name(const xmlNode *element);

#define FOR_EACH_CHILD(child, parent, name)                                                        \
    for (xmlNode * (child) = xml_child(parent, name); child;                                       \
         (child) = xml_next((child)->next, name))

/* The element of that name and id, or NULL with no error. One inside `scope` is preferred. */
xmlNode *collada_find(const struct collada *document, const char *name, const char *id,
                      const xmlNode *scope);
/* The same for the URL in an attribute. */
xmlNode *collada_lookup(const struct collada *document, const xmlNode *element,
                        const char *attribute, const char *name);
/* As collada_lookup, but it is an error if there is none. */
xmlNode *collada_follow(struct collada *document, const xmlNode *element, const char *attribute,
                        const char *name);

/* Without the white space around it. */
const char *collada_text(struct collada *document, const xmlNode *element);

#endif
