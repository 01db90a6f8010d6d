#include "harness/report/document.h"

#include "support/output_folder.h"

struct formats {
    GString *html, *markdown;
};

struct document {
    const char *scripts;
    struct output_folder *folder;
    struct formats lead, warnings, findings, body; /* the lead is the first plot */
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

/* Unless someone has changed it since. */
static bool remove_plot(struct output_folder *folder, const char *path, const char *name,
                        const char *checksum)
{
    g_autofree char *bytes = NULL;
    size_t size;
    path = phrase("%s/%s", path, name);
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
        !g_file_get_contents(path, &bytes, &size, NULL))
        return false;
    g_autofree char *found = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, size);
    if (checksum && strcmp(found, checksum) != 0)
        return false;
    output_folder_remove(folder, name);
    return true;
}

/* A page says which plots it came with: see add_figure. Where it has no checksum of a PNG, that
 * goes with its SVG. */
static void remove_earlier_plots(struct output_folder *folder, const char *path)
{
    g_autofree char *page = NULL;
    const char *index = phrase("%s/index.html", path);
    if (!g_file_test(index, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(index, &page, NULL, NULL))
        return;
    g_autoptr(GRegex) figure =
        g_regex_new("base64,([^\"]++)\"(?: data-png=(\\w+))?>\n<figcaption>([\\w-]+)\\.svg",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(figure, page, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        size_t size;
        g_autofree guchar *svg = g_base64_decode(parts[1], &size);
        g_autofree char *checksum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, svg, size);
        if (remove_plot(folder, path, phrase("%s.svg", parts[3]), checksum) || *parts[2])
            remove_plot(folder, path, phrase("%s.png", parts[3]), *parts[2] ? parts[2] : NULL);
    }
}

struct document *document_create(const char *scripts, const char *path, struct error *error)
{
    struct output_folder *folder = output_folder_open(path, error);
    if (!folder)
        return NULL;
    remove_earlier_plots(folder, path);
    struct document document = {
        .scripts = scripts,
        .folder = folder,
        .lead = formats_create(),
        .warnings = formats_create(),
        .findings = formats_create(),
        .body = formats_create(),
        .contents = g_string_new(NULL),
        .name_uses = g_hash_table_new(NULL, NULL),
        .prefix = "",
    };
    return g_memdup2(&document, sizeof document);
}

static void document_free(struct document *document)
{
    formats_free(document->lead);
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

void document_add_finding(struct document *document, const char *text)
{
    const char *part = g_steal_pointer(&document->part_in_findings);
    if (part) {
        add_html(document->findings.html, "<li class=part>", part, "</li>\n");
        add_markdown(document->findings.markdown,
                     document->findings.markdown->len ? "\n### " : "### ", part, "\n\n");
    }
    add_item(document, document->findings, text);
}

void document_add_warning(struct document *document, const char *text)
{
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

static char *read_script(struct document *document, const char *name)
{
    char *text;
    g_autoptr(GError) cause = NULL;
    if (g_file_get_contents(phrase("%s/%s", document->scripts, name), &text, NULL, &cause))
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
static void add_figure(struct document *document, const char *name, const struct plot *plot,
                       const GString *svg, const GString *png)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)svg->str, svg->len);
    g_autofree char *checksum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)png->str, png->len);
    bool leads = document->lead.html->len == 0;
    if (!leads)
        open_content(document);
    GString *html = leads ? document->lead.html : document->body.html;
    add_html(html, "<figure><img alt=\"", phrase("%s: %s", plot->title, plot->subtitle), "\"");
    g_string_append_printf(html,
                           " src=\"data:image/svg+xml;base64,%s\" data-png=%s>\n"
                           "<figcaption>%s.svg, %s.png</figcaption></figure>\n",
                           encoded, checksum, name, name);
    if (leads || !document->folded)
        add_markdown(leads ? document->lead.markdown : summary_body(document), "\n![", plot->title,
                     phrase("](%s.png)\n", name));
}

static void add_file(struct document *document, const char *name, const GString *bytes)
{
    document->failed = document->failed || !output_folder_write(document->folder, name, bytes->str,
                                                                bytes->len, &document->error);
}

void document_plot(struct document *document, const char *name, struct plot *plot)
{
    if (plot->points->len > 0 && !document->failed) {
        name = unique_name(document, name);
        if (document->machine)
            plot->footnote = phrase("%s. %s", text_clipped(document->machine, 48),
                                    plot->footnote ? plot->footnote : "");
        g_autoptr(GString) svg = g_string_new(NULL);
        g_autoptr(GString) png = g_string_new(NULL);
        document->failed = !plot_draw(plot, document->scripts, svg, png, &document->error);
        add_file(document, phrase("%s.svg", name), svg);
        add_file(document, phrase("%s.png", name), png);
        add_figure(document, name, plot, svg, png);
    }
    plot_free(plot);
}

static GString *whole_page(struct document *document, const char *title, const char *subtitle)
{
    g_autofree char *style = read_script(document, "page.css");
    g_autofree char *script = read_script(document, "page.js");
    GString *page = g_string_new("<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
                                 "<meta name=viewport content=\"width=device-width\">\n");
    add_html(page, "<title>", title, "</title>\n");
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n", style);
    g_string_append_printf(page, "<nav>\n<a href=\"#findings\">Findings</a>\n%s</nav>\n<main>\n",
                           document->contents->str);
    add_html(page, "<h1>", title, "</h1>\n");
    add_html(page, "<p class=subtitle>", subtitle, "</p>\n");
    g_string_append_printf(page,
                           "%s<h2 id=findings>Findings</h2>\n<ul class=warnings>%s</ul>\n"
                           "<ul class=findings>%s</ul>\n%s</main>\n"
                           "<script>\n%s</script>\n</body>\n</html>\n",
                           document->lead.html->str, document->warnings.html->str,
                           document->findings.html->str, document->body.html->str, script);
    return page;
}

static GString *whole_summary(const struct document *document, const char *title,
                              const char *subtitle)
{
    GString *summary = g_string_new(NULL);
    add_markdown(summary, "# ", title, "\n\n");
    add_markdown(summary, "", subtitle, "\n");
    g_string_append(summary, document->lead.markdown->str);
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
    add_file(document, "index.html", page);
    add_file(document, "summary.md", summary);
    *error = document->error;
    bool written = output_folder_close(document->folder, !document->failed, error);
    document_free(document);
    return written;
}
