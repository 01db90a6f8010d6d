#include "harness/report/table.h"

#include <math.h>

#include "harness/report/kernels.h"
#include "support/text.h"

/* A summary has to fit in a comment on a pull request. */
#define MOST_MARKDOWN_ROWS 25

struct cell {
    const char *text;
    const char *kernel;
    bool numeric;
    double value;
};

struct table {
    GPtrArray *headings;
    GArray *cells;
};

struct table *table_create(const char *const *headings)
{
    struct table *table = g_new(struct table, 1);
    *table = (struct table){g_ptr_array_new(), g_array_new(false, false, sizeof(struct cell))};
    for (; *headings; headings++)
        table_add_heading(table, *headings);
    return table;
}

void table_add_heading(struct table *table, const char *heading)
{
    g_ptr_array_add(table->headings, (void *)heading);
}

void table_free(struct table *table)
{
    g_ptr_array_unref(table->headings);
    g_array_unref(table->cells);
    g_free(table);
}

static void add_cell(struct table *table, struct cell cell)
{
    g_array_append_val(table->cells, cell);
}

void table_text(struct table *table, const char *text)
{
    add_cell(table, (struct cell){.text = text});
}

void table_kernel(struct table *table, const char *kernel, const char *text)
{
    add_cell(table, (struct cell){.text = text ? text : kernel, .kernel = kernel});
}

void table_number(struct table *table, double value, const char *(*format)(double))
{
    add_cell(table, (struct cell){.text = format(value), .numeric = true, .value = value});
}

size_t table_rows(const struct table *table)
{
    return table->cells->len / MAX(table->headings->len, 1);
}

static const struct cell *cell_at(const struct table *table, size_t row, size_t column)
{
    return &g_array_index(table->cells, struct cell, row * table->headings->len + column);
}

static void cell_to_html(const struct cell *cell, GString *out)
{
    g_string_append(out, cell->numeric ? "<td class=n" : "<td");
    if (cell->numeric && isfinite(cell->value))
        g_string_append_printf(out, " data-value=\"%.8g\"", cell->value);
    g_string_append_c(out, '>');
    if (cell->kernel)
        g_string_append_printf(out, "<i style=\"background:#%06x\"></i>",
                               kernel_look(cell->kernel).colour);
    append_html(out, cell->text);
    g_string_append(out, "</td>");
}

void table_to_html(const struct table *table, GString *out)
{
    g_string_append(out, "<div class=scroll><table>\n<thead><tr>");
    for (guint column = 0; column < table->headings->len; column++) {
        g_string_append(out, cell_at(table, 0, column)->numeric ? "<th class=n>" : "<th>");
        g_string_append(out, "<button>");
        append_html(out, table->headings->pdata[column]);
        g_string_append(out, "</button></th>");
    }
    g_string_append(out, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < table_rows(table); row++) {
        g_string_append(out, "<tr>");
        for (guint column = 0; column < table->headings->len; column++)
            cell_to_html(cell_at(table, row, column), out);
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</tbody></table></div>\n");
}

void table_to_markdown(const struct table *table, GString *out)
{
    for (guint column = 0; column < table->headings->len; column++) {
        g_string_append(out, column ? " | " : "\n| ");
        append_markdown(out, table->headings->pdata[column]);
    }
    g_string_append(out, " |\n|");
    for (guint column = 0; column < table->headings->len; column++)
        g_string_append(out, cell_at(table, 0, column)->numeric ? "--:|" : "---|");
    size_t rows = table_rows(table);
    for (size_t row = 0; row < MIN(rows, MOST_MARKDOWN_ROWS); row++) {
        for (guint column = 0; column < table->headings->len; column++) {
            g_string_append(out, column ? " | " : "\n| ");
            append_markdown(out, cell_at(table, row, column)->text);
        }
        g_string_append(out, " |");
    }
    g_string_append_c(out, '\n');
    if (rows > MOST_MARKDOWN_ROWS)
        g_string_append_printf(out, "\nindex.html has all %zu rows.\n", rows);
}
