#include "datasets/formats/collada/collada_document.h"

#include "support/text.h"

#include <libxml/parser.h>
#include <string.h>

void collada_error(struct collada *document, const xmlNode *element, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_set(document->error, "line %ld: <%.60s>: %s", xmlGetLineNo(element), element->name,
              text_clipped(cause, 300));
}

bool collada_spend(struct collada *document, const xmlNode *element, size_t numbers)
{
    if (numbers > document->allowance)
        return COLLADA_FAIL(document, element,
                            "the file unpacks to more than the limit of %d numbers for each byte",
                            COLLADA_NUMBERS_PER_BYTE);
    document->allowance -= numbers;
    return true;
}

bool xml_is(const xmlNode *element, const char *name)
{
    return element && element->type == XML_ELEMENT_NODE &&
           (!name || strcmp((const char *)element->name, name) == 0);
}

xmlNode *xml_next(xmlNode *from, const char *name)
{
    while (from && !xml_is(from, name))
        from = from->next;
    return from;
}

xmlNode *xml_child(const xmlNode *parent, const char *name)
{
    return parent ? xml_next(parent->children, name) : NULL;
}

const char *xml_attribute(const xmlNode *element, const char *name)
{
    const xmlAttr *attribute = element ? xmlHasProp(element, (const xmlChar *)name) : NULL;
    const xmlNode *text = attribute ? attribute->children : NULL;
    return text && text->content ? (const char *)text->content : "";
}

xmlNode *xml_find(const xmlNode *parent, const char *name, const char *attribute, const char *value)
{
    FOR_EACH_CHILD (child, parent, name)
        if (strcmp(xml_attribute(child, attribute), value) == 0)
            return child;
    return NULL;
}

const char *collada_name(const xmlNode *element)
{
    const char *name = xml_attribute(element, "name"), *sid = xml_attribute(element, "sid");
    return *name ? name : *sid ? sid : xml_attribute(element, "id");
}

const char *collada_text(struct collada *document, const xmlNode *element)
{
    xmlChar *content = element ? xmlNodeGetContent(element) : NULL;
    const char *text =
        g_string_chunk_insert_const(document->texts, content ? g_strstrip((char *)content) : "");
    xmlFree(content);
    return text;
}

/* Ids should be unique, but exporters repeat them between kinds of element and between meshes. */
static char *id_key(const char *name, const char *id, const xmlNode *scope)
{
    return g_strdup_printf("%p %s %s", (const void *)scope,
                           g_str_has_suffix(name, "_array") ? "_array" : name, id);
}

xmlNode *collada_find(const struct collada *document, const char *name, const char *id,
                      const xmlNode *scope)
{
    g_autofree char *key = id_key(name, id, scope);
    xmlNode *found = g_hash_table_lookup(document->ids, key);
    return found || !scope ? found : collada_find(document, name, id, NULL);
}

xmlNode *collada_lookup(const struct collada *document, const xmlNode *element,
                        const char *attribute, const char *name)
{
    if (!element)
        return NULL;
    const char *id = xml_attribute(element, attribute);
    id += *id == '#';
    const xmlNode *scope = xml_is(element, "channel") ? element->parent : element->parent->parent;
    xmlNode *found = collada_find(document, name, id, scope);
    g_autofree char *unescaped = found ? NULL : g_uri_unescape_string(id, NULL);
    return unescaped ? collada_find(document, name, unescaped, scope) : found;
}

xmlNode *collada_follow(struct collada *document, const xmlNode *element, const char *attribute,
                        const char *name)
{
    xmlNode *found = collada_lookup(document, element, attribute, name);
    if (!found)
        collada_error(document, element, "its %s '%s' names no <%s> of this file", attribute,
                      xml_attribute(element, attribute), name);
    return found;
}

static bool index_ids(struct collada *document, xmlNode *element, int depth)
{
    if (depth > COLLADA_MOST_DEPTH)
        return COLLADA_FAIL(document, element, "nested deeper than the limit of %d",
                            COLLADA_MOST_DEPTH);
    const char *id = xml_attribute(element, "id");
    for (int scoped = 0; *id && scoped < 2; scoped++) {
        g_autofree char *key =
            id_key((const char *)element->name, id, scoped ? element->parent : NULL);
        if (!g_hash_table_contains(document->ids, key))
            g_hash_table_insert(document->ids, g_steal_pointer(&key), element);
    }
    FOR_EACH_CHILD (child, element, NULL)
        if (!index_ids(document, child, depth + 1))
            return false;
    return true;
}

/* Large meshes need XML_PARSE_HUGE, which also lifts the limit on how far entities may expand.
 * COLLADA has no use for them. */
static void ignore_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                          const xmlChar *system_id, xmlChar *content) /* NOLINT: libxml2's type */
{
    (void)parser, (void)name, (void)type, (void)public_id, (void)system_id, (void)content;
}

static void ignore_message(void *context, const char *format, ...)
{
    (void)context, (void)format;
}

static bool parse(struct collada *document, const char *bytes, size_t size, const char *encoding)
{
    xmlParserCtxt *parser = xmlNewParserCtxt();
    parser->sax->entityDecl = ignore_entity;
    parser->sax->attributeDecl = NULL;
    xmlSetGenericErrorFunc(NULL, ignore_message);
    document->xml = xmlCtxtReadMemory(parser, bytes, (int)size, NULL, encoding,
                                      XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_BIG_LINES |
                                          XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    const xmlError *cause = xmlCtxtGetLastError(parser);
    if (!document->xml) {
        g_autofree char *text = g_strdup(cause && cause->message ? cause->message : "");
        error_set(document->error, "line %d: not well-formed XML, or cut short: %s",
                  cause ? cause->line : 0, text_clipped(g_strstrip(text), 200));
    }
    xmlFreeParserCtxt(parser);
    return document->xml;
}

bool collada_open(struct collada *document, GBytes *contents, struct error *error)
{
    size_t size;
    const char *bytes = g_bytes_get_data(contents, &size);
    *document = (struct collada){
        .ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .word_lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .texts = g_string_chunk_new(4096),
        .allowance = COLLADA_NUMBERS_PER_BYTE * MAX(size, 1 << 18),
        .error = error};
    if (size > G_MAXINT)
        return FAIL(error, "larger than COLLADA's limit of 2 GiB");
    for (; size && g_ascii_isspace(*bytes); size--)
        bytes++;
    /* Exporters declare UTF-8, and then write a path or a name in the system's code page. */
    bool mislabelled = !memchr(bytes, 0, size) && !g_utf8_validate_len(bytes, size, NULL);
    g_autofree char *valid =
        mislabelled ? g_convert(bytes, (gssize)size, "UTF-8", "ISO-8859-1", NULL, &size, NULL)
                    : NULL;
    if (!parse(document, valid ? valid : bytes, MIN(size, G_MAXINT), valid ? "UTF-8" : NULL))
        return false;
    document->root = xmlDocGetRootElement(document->xml);
    if (!xml_is(document->root, "COLLADA"))
        return FAIL(error, "its root element is not <COLLADA>");
    return index_ids(document, document->root, 0);
}

void collada_close(struct collada *document)
{
    xmlFreeDoc(document->xml);
    g_hash_table_unref(document->ids);
    g_ptr_array_unref(document->arrays);
    g_ptr_array_unref(document->word_lists);
    g_string_chunk_free(document->texts);
}
