#include "harness/report/plot.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/text.h"

/* In characters. Tables have every name in full. */
enum { LONGEST_LABEL = 44, LONGEST_LINE = 130 };

struct series {
    const char *label;
    struct look look;
    guint first, count; /* of the plot's points */
};

struct plot *plot_create(enum plot_kind kind, const char *title, const char *subtitle)
{
    struct plot plot = {
        .kind = kind,
        .title = title,
        .subtitle = subtitle,
        .position = {.least = INFINITY, .most = -INFINITY},
        .value = {.least = INFINITY, .most = -INFINITY},
        .series = g_array_new(false, false, sizeof(struct series)),
        .points = g_array_new(false, false, sizeof(struct point)),
        .ticks = g_array_new(false, false, sizeof(struct tick)),
        .guides = g_array_new(false, false, sizeof(struct guide)),
    };
    return g_memdup2(&plot, sizeof plot);
}

void plot_free(struct plot *plot)
{
    g_array_unref(plot->series);
    g_array_unref(plot->points);
    g_array_unref(plot->ticks);
    g_array_unref(plot->guides);
    g_free(plot);
}

void plot_series(struct plot *plot, const char *label, struct look look)
{
    struct series series = {label, look, plot->points->len, 0};
    g_array_append_val(plot->series, series);
}

static bool can_show(const struct plot_axis *axis, double value)
{
    return fabs(value) < 1e30 && (!axis->log || value > 1e-30);
}

void axis_widen(struct plot_axis *axis, double value)
{
    if (!can_show(axis, value))
        return;
    axis->least = fmin(axis->least, value);
    axis->most = fmax(axis->most, value);
}

void plot_point(struct plot *plot, struct point point)
{
    if (!can_show(&plot->position, point.position) || !can_show(&plot->value, point.low) ||
        !can_show(&plot->value, point.high))
        return;
    g_array_append_val(plot->points, point);
    g_array_index(plot->series, struct series, plot->series->len - 1).count++;
    axis_widen(&plot->position, point.position);
    axis_widen(&plot->value, point.low);
    axis_widen(&plot->value, point.high);
}

void plot_tick(struct plot *plot, struct tick tick)
{
    if (!can_show(&plot->position, tick.position))
        return;
    g_array_append_val(plot->ticks, tick);
    axis_widen(&plot->position, tick.position);
}

void plot_guide(struct plot *plot, struct guide guide)
{
    if (!isnan(guide.from_position) && !isnan(guide.from_value) && !isnan(guide.to_position) &&
        !isnan(guide.to_value))
        g_array_append_val(plot->guides, guide);
}

static void set_text(GString *input, const char *variable, const char *text, size_t longest)
{
    g_string_append_printf(input, "%s = ", variable);
    append_gnuplot(input, text_clipped(text ? text : "", longest));
    g_string_append_c(input, '\n');
}

/* Always with an exponent, since gnuplot divides integers as integers. */
static void set_number(GString *input, const char *variable, double value)
{
    g_string_append_printf(input, "%s = %e\n", variable, CLAMP(value, -1e30, 1e30));
}

/* gnuplot has no empty arrays, so each has one element to spare. */
static void declare(GString *input, const char *count, guint size, const char *const *arrays)
{
    g_string_append_printf(input, "%s = %u\n", count, size);
    for (; *arrays; arrays++)
        g_string_append_printf(input, "array %s[%u]\n", *arrays, size + 1);
}

static void write_axis(GString *input, const char *name, const struct plot_axis *axis)
{
    set_text(input, phrase("%s_label", name), axis->label, LONGEST_LINE);
    set_number(input, phrase("%s_least", name), axis->least);
    set_number(input, phrase("%s_most", name), axis->most);
    g_string_append_printf(input, "%s_log = %d\n", name, axis->log);
}

static void write_series(GString *input, const struct plot *plot)
{
    g_autoptr(GString) points = g_string_new("$points << END\n");
    declare(input, "series", plot->series->len,
            (const char *[]){"Label", "Colour", "Marker", "Dash", NULL});
    guint n = 0;
    for (guint i = 0; i < plot->series->len; i++) {
        const struct series *series = &g_array_index(plot->series, struct series, i);
        if (series->count == 0)
            continue;
        n++;
        set_text(input, phrase("Label[%u]", n), series->label, LONGEST_LABEL);
        g_string_append_printf(input, "Colour[%u] = %u; Marker[%u] = %d; Dash[%u] = %d\n", n,
                               series->look.colour, n, series->look.marker, n, series->look.dash);
        for (guint j = series->first; j < series->first + series->count; j++) {
            const struct point *point = &g_array_index(plot->points, struct point, j);
            g_string_append_printf(points, "%e %e %e %e\n", point->position, point->value,
                                   point->low, point->high);
        }
        g_string_append(points, "\n\n");
    }
    g_string_append_printf(input, "series = %u\n%sEND\n", n, points->str);
}

static void write_ticks(GString *input, const struct plot *plot)
{
    declare(input, "ticks", plot->ticks->len, (const char *[]){"Tick", "TickLabel", NULL});
    guint notes = 0;
    while (notes < PLOT_NOTES && plot->note_headings[notes])
        notes++;
    declare(input, "notes", notes, (const char *[]){"NoteHeading", NULL});
    declare(input, "cells", notes * plot->ticks->len, (const char *[]){"Note", NULL});
    for (guint n = 0; n < notes; n++)
        set_text(input, phrase("NoteHeading[%u]", n + 1), plot->note_headings[n], LONGEST_LABEL);
    for (guint i = 0; i < plot->ticks->len; i++) {
        const struct tick *tick = &g_array_index(plot->ticks, struct tick, i);
        set_number(input, phrase("Tick[%u]", i + 1), tick->position);
        set_text(input, phrase("TickLabel[%u]", i + 1), tick->label, LONGEST_LABEL);
        for (guint n = 0; n < notes; n++)
            set_text(input, phrase("Note[%u]", i * notes + n + 1), tick->notes[n], LONGEST_LABEL);
    }
}

static void write_guides(GString *input, const struct plot *plot)
{
    declare(input, "guides", plot->guides->len,
            (const char *[]){"Guide", "FromPosition", "FromValue", "ToPosition", "ToValue", NULL});
    for (guint n = 1; n <= plot->guides->len; n++) {
        const struct guide *guide = &g_array_index(plot->guides, struct guide, n - 1);
        set_text(input, phrase("Guide[%u]", n), guide->label, LONGEST_LABEL);
        set_number(input, phrase("FromPosition[%u]", n), guide->from_position);
        set_number(input, phrase("FromValue[%u]", n), guide->from_value);
        set_number(input, phrase("ToPosition[%u]", n), guide->to_position);
        set_number(input, phrase("ToValue[%u]", n), guide->to_value);
    }
}

static GString *plot_input(const struct plot *plot)
{
    GString *input = g_string_new("set encoding utf8\n");
    set_text(input, "heading", plot->title, LONGEST_LINE / 2 + 20);
    set_text(input, "subheading", plot->subtitle, LONGEST_LINE);
    set_text(input, "footnote", plot->footnote, LONGEST_LINE + 20);
    write_axis(input, "position", &plot->position);
    write_axis(input, "value", &plot->value);
    write_series(input, plot);
    write_ticks(input, plot);
    write_guides(input, plot);
    return input;
}

static void connect_streams(void *files)
{
    dup2(((int *)files)[0], STDIN_FILENO);
    dup2(((int *)files)[1], STDOUT_FILENO);
}

/* gnuplot reads and writes files that exist in memory only, so an interrupt leaves none behind. */
static GMappedFile *run_gnuplot(const GString *input, const char *scripts, const char *script,
                                struct error *error)
{
    const char *command[] = {"gnuplot", "--default-settings", "/dev/stdin",
                             phrase("%s/%s.gp", scripts, script), NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "GNUPLOT_LIB", scripts, true);
    int files[] = {memfd_create("input", MFD_CLOEXEC), memfd_create("output", MFD_CLOEXEC)}, status;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    GMappedFile *output = NULL;
    if (pwrite(files[0], input->str, input->len, 0) != (ssize_t)input->len)
        error_set(error, "cannot pass a plot to gnuplot: %s", g_strerror(errno));
    else if (!g_spawn_sync(scripts, (char **)command, environment, G_SPAWN_SEARCH_PATH,
                           connect_streams, files, NULL, &complaint, &status, &cause))
        error_set(error, "plots need gnuplot 5.4 or later (Debian: gnuplot-nox): %s",
                  cause->message);
    else if (!g_spawn_check_wait_status(status, &cause) ||
             !(output = g_mapped_file_new_from_fd(files[1], false, &cause)))
        error_set(error, "gnuplot could not draw a plot: %s\n%s", cause->message, complaint);
    close(files[0]);
    close(files[1]);
    return output;
}

bool plot_draw(const struct plot *plot, const char *scripts, GString *svg, GString *png,
               struct error *error)
{
    static const char *const kinds[] = {"lines", "dots", "bars", "changes", "history"};
    static const char signature[] = "\x89PNG\r\n\x1a\n";
    g_autoptr(GString) input = plot_input(plot);
    g_autoptr(GMappedFile) output = run_gnuplot(input, scripts, kinds[plot->kind], error);
    if (!output)
        return false;
    const char *bytes = g_mapped_file_get_contents(output);
    size_t size = g_mapped_file_get_length(output);
    const char *second = size ? memmem(bytes, size, signature, strlen(signature)) : NULL;
    if (!second)
        return FAIL(error, "gnuplot drew no PNG after the SVG");
    g_string_append_len(svg, bytes, second - bytes);
    g_string_append_len(png, second, bytes + size - second);
    return true;
}
