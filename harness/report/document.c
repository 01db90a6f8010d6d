#include "harness/report/document.h"

#include "support/output_file.h"

struct formats {
    GString *html, *markdown;
};

struct document {
    const char *scripts, *folder;
    struct formats warnings, findings, body;
    GString *contents;
    GHashTable *name_uses;

    const char *machine, *prefix, *topic;
    /* Headings that wait for something to stand under them. */
    const char *part_in_findings, *part_in_body, *section, *section_in_summary, *fold;
    unsigned sections;
    bool parted, folded;

    bool failed;
    struct error error;
};

static struct formats formats_create(void)
{
    return (struct formats){g_string_new(NULL), g_string_new(NULL)};
}

static void formats_free(struct formats formats)
{
    g_string_free(formats.html, true);
    g_string_free(formats.markdown, true);
}

struct document *document_create(const char *scripts, const char *folder)
{
    struct document document = {
        .scripts = scripts,
        .folder = folder,
        .warnings = formats_create(),
        .findings = formats_create(),
        .body = formats_create(),
        .contents = g_string_new(NULL),
        .name_uses = g_hash_table_new(NULL, NULL),
        .prefix = "",
    };
    return g_memdup2(&document, sizeof document);
}

void document_free(struct document *document)
{
    formats_free(document->warnings);
    formats_free(document->findings);
    formats_free(document->body);
    g_string_free(document->contents, true);
    g_hash_table_unref(document->name_uses);
    g_free(document);
}

static void add_html(GString *out, const char *before, const char *text, const char *after)
{
    g_string_append(out, before);
    append_html(out, text);
    g_string_append(out, after);
}

static void add_markdown(GString *out, const char *before, const char *text, const char *after)
{
    g_string_append(out, before);
    append_markdown(out, text);
    g_string_append(out, after);
}

static void close_fold(struct document *document)
{
    if (document->folded)
        g_string_append(document->body.html, "</details>\n");
    document->folded = false;
    document->fold = NULL;
}

void document_part(struct document *document, const char *title, const char *machine,
                   const char *prefix)
{
    document->part_in_findings = document->part_in_body = title;
    document->parted = title;
    document->machine = machine;
    document->prefix = prefix;
}

void document_section(struct document *document, const char *title)
{
    close_fold(document);
    document->topic = document->section = document->section_in_summary = title;
}

void document_fold(struct document *document, const char *line)
{
    close_fold(document);
    document->fold = line;
}

static void open_section(struct document *document)
{
    struct formats body = document->body;
    if (document->part_in_body) {
        add_html(body.html, "<h2 class=part>", document->part_in_body, "</h2>\n");
        add_markdown(body.markdown, "\n## ", document->part_in_body, "\n");
        add_html(document->contents, "<b>", document->part_in_body, "</b>\n");
    }
    if (document->section) {
        unsigned number = ++document->sections;
        add_html(body.html, phrase("<h2 id=s%u>", number), document->section, "</h2>\n");
        add_html(document->contents, phrase("<a href=\"#s%u\">", number), document->section,
                 "</a>\n");
    }
    document->part_in_body = document->section = NULL;
}

static void open_content(struct document *document)
{
    open_section(document);
    if (document->fold) {
        add_html(document->body.html, "<details><summary>", document->fold, "</summary>\n");
        document->folded = true;
    }
    document->fold = NULL;
}

static GString *summary_body(struct document *document)
{
    const char *section = g_steal_pointer(&document->section_in_summary);
    if (section)
        add_markdown(document->body.markdown, document->parted ? "\n### " : "\n## ", section, "\n");
    return document->body.markdown;
}

static void add_item(struct document *document, struct formats list, const char *text)
{
    open_section(document);
    add_html(list.html, phrase("<li><a href=\"#s%u\">", document->sections), document->topic,
             ".</a>");
    add_html(list.html, " ", text, "</li>\n");
    add_markdown(list.markdown, "- **", document->topic, ".**");
    add_markdown(list.markdown, " ", text, "\n");
}

void document_finding(struct document *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *part = g_steal_pointer(&document->part_in_findings);
    if (part) {
        add_html(document->findings.html, "<li class=part>", part, "</li>\n");
        add_markdown(document->findings.markdown,
                     document->findings.markdown->len ? "\n### " : "### ", part, "\n\n");
    }
    add_item(document, document->findings, text);
}

void document_warning(struct document *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_item(document, document->warnings, text);
}

void document_note(struct document *document, const char *text)
{
    open_content(document);
    add_html(document->body.html, "<p>", text, "</p>\n");
}

void document_command(struct document *document, const char *command)
{
    open_content(document);
    add_html(document->body.html, "<pre>", command, "</pre>\n");
    /* Nothing in an indented block is markup. */
    g_string_append_printf(summary_body(document), "\n    %s\n", text_visible(command));
}

void document_table(struct document *document, struct table *table)
{
    if (table_rows(table) > 0) {
        open_content(document);
        table_to_html(table, document->body.html);
        if (!document->folded)
            table_to_markdown(table, summary_body(document));
    }
    table_free(table);
}

static char *read_text(struct document *document, const char *folder, const char *name)
{
    char *text;
    g_autoptr(GError) cause = NULL;
    if (g_file_get_contents(phrase("%s/%s", folder, name), &text, NULL, &cause))
        return text;
    if (!document->failed)
        error_set(&document->error, "%s", cause->message);
    document->failed = true;
    return g_strdup("");
}

static const char *unique_name(struct document *document, const char *name)
{
    name = phrase("%s%s", document->prefix, name);
    unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(document->name_uses, name)) + 1;
    g_hash_table_insert(document->name_uses, (void *)name, GUINT_TO_POINTER(uses));
    return uses == 1 ? name : phrase("%s-%u", name, uses);
}

/* As an image, an SVG can run no script, and its ids cannot clash with another's. */
static void embed(struct document *document, const char *name, const struct plot *plot)
{
    g_autofree char *svg = read_text(document, document->folder, phrase("%s.svg", name));
    g_autofree char *encoded = g_base64_encode((const guchar *)svg, strlen(svg));
    open_content(document);
    add_html(document->body.html, "<figure><img alt=\"",
             phrase("%s: %s", plot->title, plot->subtitle), "\"");
    g_string_append_printf(document->body.html,
                           " src=\"data:image/svg+xml;base64,%s\">\n"
                           "<figcaption>%s.svg, %s.png</figcaption></figure>\n",
                           encoded, name, name);
    if (!document->folded)
        add_markdown(summary_body(document), "\n![", plot->title, phrase("](%s.png)\n", name));
}

void document_plot(struct document *document, const char *name, struct plot *plot)
{
    if (plot->points->len > 0 && !document->failed) {
        name = unique_name(document, name);
        if (document->machine)
            plot->footnote = phrase("%s. %s", text_clipped(document->machine, 48),
                                    plot->footnote ? plot->footnote : "");
        document->failed =
            !plot_draw(plot, document->scripts, document->folder, name, &document->error);
        embed(document, name, plot);
    }
    plot_free(plot);
}

static GString *whole_page(struct document *document, const char *title, const char *subtitle)
{
    g_autofree char *style = read_text(document, document->scripts, "page.css");
    g_autofree char *script = read_text(document, document->scripts, "page.js");
    GString *page = g_string_new("<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
                                 "<meta name=viewport content=\"width=device-width\">\n");
    add_html(page, "<title>", title, "</title>\n");
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n", style);
    g_string_append_printf(page, "<nav>\n<a href=\"#findings\">Findings</a>\n%s</nav>\n<main>\n",
                           document->contents->str);
    add_html(page, "<h1>", title, "</h1>\n");
    add_html(page, "<p class=subtitle>", subtitle, "</p>\n");
    g_string_append_printf(page,
                           "<h2 id=findings>Findings</h2>\n<ul class=warnings>%s</ul>\n"
                           "<ul class=findings>%s</ul>\n%s</main>\n"
                           "<script>\n%s</script>\n</body>\n</html>\n",
                           document->warnings.html->str, document->findings.html->str,
                           document->body.html->str, script);
    return page;
}

static GString *whole_summary(const struct document *document, const char *title,
                              const char *subtitle)
{
    GString *summary = g_string_new(NULL);
    add_markdown(summary, "# ", title, "\n\n");
    add_markdown(summary, "", subtitle, "\n");
    if (document->warnings.markdown->len)
        g_string_append_printf(summary, "\n## Warnings\n\n%s", document->warnings.markdown->str);
    g_string_append_printf(summary, "\n## Findings\n\n%s%s", document->findings.markdown->str,
                           document->body.markdown->str);
    return summary;
}

bool document_write(struct document *document, const char *title, const char *subtitle,
                    struct error *error)
{
    close_fold(document);
    g_autoptr(GString) page = whole_page(document, title, subtitle);
    g_autoptr(GString) summary = whole_summary(document, title, subtitle);
    if (document->failed)
        return FAIL(error, "%s", document->error.message);
    return output_write(phrase("%s/index.html", document->folder), page->str, page->len, error) &&
           output_write(phrase("%s/summary.md", document->folder), summary->str, summary->len,
                        error);
}
