#include "support/text.h"

#include <math.h>
#include <string.h>

const char *phrase(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

const char *text_figure(double value)
{
    if (!isfinite(value))
        return "";
    double size = fabs(value);
    if (size < 1e-4 || size >= 1e9)
        return phrase("%.3g", value);
    return phrase("%.*f", MAX(2 - (int)floor(log10(size * 1.0005)), 0), value);
}

static const char *with_prefix(double value, double base, const char *const units[4])
{
    int power = 0;
    for (; power < 3 && value >= 999.5; power++)
        value /= base;
    return isfinite(value) ? phrase("%.3g%s", value, units[power]) : "";
}

const char *text_whole(double value)
{
    return phrase("%.0f", value);
}

const char *text_count(double value)
{
    return with_prefix(value, 1000, (const char *[]){"", "k", "M", "G"});
}

const char *text_bytes(double value)
{
    return with_prefix(value, 1024, (const char *[]){" B", " KiB", " MiB", " GiB"});
}

const char *text_ratio(double value)
{
    if (!isfinite(value))
        return "";
    return value < 0.1 ? phrase("%.2g×", value) : phrase("%.*f×", value < 9.995 ? 2 : 1, value);
}

const char *text_percent(double share)
{
    return isfinite(share) ? phrase("%.*f%%", fabs(share) < 0.0995, 100 * share) : "";
}

const char *text_plural(size_t count, const char *noun)
{
    return phrase("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *text_list(const GPtrArray *items)
{
    guint shown = items->len > 6 ? 5 : items->len;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < shown; i++) {
        if (i > 0)
            g_string_append(list, i + 1 == items->len ? " and " : ", ");
        g_string_append(list, items->pdata[i]);
    }
    if (shown < items->len)
        g_string_append_printf(list, " and %u more", items->len - shown);
    return g_intern_string(list->str);
}

const char *text_visible(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) visible = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_isprint(character))
            g_string_append_unichar(visible, character);
        else if (character == '\n')
            g_string_append(visible, "\\n");
        else
            g_string_append_printf(visible, "\\u%04x", character);
    }
    return g_intern_string(visible->str);
}

const char *text_clipped(const char *text, size_t most)
{
    text = text_visible(text);
    glong length = g_utf8_strlen(text, -1), head = (glong)most / 2, tail = (glong)most - head - 1;
    if (length <= (glong)most)
        return text;
    return phrase("%.*s…%s", (int)(g_utf8_offset_to_pointer(text, head) - text), text,
                  g_utf8_offset_to_pointer(text, length - tail));
}

void append_html(GString *out, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text_visible(text), -1);
    g_string_append(out, escaped);
}

void append_markdown(GString *out, const char *text)
{
    for (const char *at = text_visible(text); *at; at++) {
        if (*at == '<') {
            g_string_append(out, "&lt;");
            continue;
        }
        if (strchr("\\`*_[]>|&~$#@", *at) || g_str_has_prefix(at, "://"))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

/* Inside quotes gnuplot still runs backticks, so all but letters go in octal. Its SVG
 * terminal passes "&#x" through as an entity, and "]]>", which XML forbids; an invisible joiner
 * after the first character stops both. */
void append_gnuplot(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (const char *at = text_visible(text); *at; at++) {
        if (g_ascii_isalpha(*at))
            g_string_append_c(out, *at);
        else
            g_string_append_printf(out, "\\%03o", (unsigned char)*at);
        if (g_str_has_prefix(at, "&#") || g_str_has_prefix(at, "]]>"))
            g_string_append(out, "\u2060");
    }
    g_string_append_c(out, '"');
}
