#include "support/columns.h"

#include <libsmartcols.h>
#include <locale.h>
#include <string.h>

#include "support/text.h"

struct columns {
    struct libscols_table *table;
    struct libscols_line *line;
    size_t cells;
};

struct columns *columns_create(const char *headings)
{
    struct columns *columns = g_new0(struct columns, 1);
    columns->table = scols_new_table();
    scols_table_set_termforce(columns->table, SCOLS_TERMFORCE_NEVER);
    scols_table_set_column_separator(columns->table, "  ");
    scols_table_enable_noheadings(columns->table, !headings[strspn(headings, "\t>")]);
    g_auto(GStrv) names = g_strsplit(headings, "\t", -1);
    for (char **name = names; *name; name++) {
        int right = **name == '>';
        scols_table_new_column(columns->table, *name + right, 0, right ? SCOLS_FL_RIGHT : 0);
    }
    return columns;
}

void columns_cell(struct columns *columns, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    size_t column = columns->cells++ % scols_table_get_ncols(columns->table);
    if (column == 0)
        columns->line = scols_table_new_line(columns->table, NULL);
    scols_line_set_data(columns->line, column, text_visible(text));
}

void columns_row(struct columns *columns, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    size_t width = scols_table_get_ncols(columns->table), left = width - columns->cells % width;
    g_auto(GStrv) cells = g_strsplit(text, "\t", (int)left);
    for (size_t i = 0, given = g_strv_length(cells); i < left; i++)
        columns_cell(columns, "%s", i < given ? cells[i] : "");
}

void columns_print_apart(struct columns *columns, FILE *stream)
{
    if (columns->cells)
        fputc('\n', stream);
    columns_print(columns, "", stream);
}

/* Cells are UTF-8 whatever the user's locale. libsmartcols is left to escape what it cannot decode
 * even so: told not to, version 2.41 never returns. */
static char *lay_out(struct libscols_table *table)
{
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t users = uselocale(utf8);
    char *text = NULL;
    scols_print_table_to_string(table, &text);
    uselocale(users);
    return text;
}

void columns_print(struct columns *columns, const char *indent, FILE *stream)
{
    g_autofree char *text = columns->cells ? lay_out(columns->table) : NULL;
    if (text) {
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        for (char **line = lines; *line; line++)
            fprintf(stream, "%s%s\n", indent, g_strchomp(*line));
    }
    scols_unref_table(columns->table);
    g_free(columns);
}
