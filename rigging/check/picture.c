/* Cairo has no depth buffer, so the mesh is rasterised here; cairo scales it down, adds the text
 * and encodes the file. */
#include "rigging/check/picture.h"

#include "rigging/bind_pose.h"
#include "rigging/check/gauge.h"
#include "rigging/roles.h"
#include "support/output_file.h"

#include <cairo.h>
#include <string.h>

enum { PANEL_SIZE = 560, OVERSAMPLE = 2, RASTER = PANEL_SIZE * OVERSAMPLE, LINE = 20, PER_ROW = 4 };

static const double grey[] = {0.82, 0.8, 0.78}, yellow[] = {1, 0.85, 0.1},
                    red[] = {0.9, 0.05, 0.05}, blue[] = {0, 0.3, 1};
static const double yellow_stretch = 1.5, red_stretch = 3, blue_gap = 0.002;

/* A vertex as the viewer sees it: x to the right, y up, z towards the viewer. */
struct dot {
    double position[3], colour[3];
};

struct view {
    struct dot *dots;
    double low[2], high[2];
};

/* With no names to go by: y is up unless the mesh stands on z = 0, and it is wider than deep. */
static struct body_axes guess_axes(const struct rig *rig)
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * rig->vertex_count; i++) {
        low[i % 3] = fmin(low[i % 3], rig->positions[i]);
        high[i % 3] = fmax(high[i % 3], rig->positions[i]);
    }
    int up = fabs(low[2]) < 0.02 * high[2] && fabs(low[1]) >= 0.02 * high[1] ? 2 : 1;
    struct body_axes axes = {0};
    axes.up[up] = 1;
    axes.left[high[3 - up] - low[3 - up] > 1.01 * (high[0] - low[0]) ? 3 - up : 0] = 1;
    vector_cross(axes.left, axes.up, axes.forward);
    return axes;
}

static void tint(double colour[3], const double towards[3], double amount)
{
    for (int k = 0; k < 3; k++)
        colour[k] += CLAMP(amount, 0, 1) * (towards[k] - colour[k]);
}

static struct view look_at(const struct gauge *gauge, double turn)
{
    const struct rig *rig = gauge->rig;
    g_autofree struct joint_role *roles = joint_roles(rig);
    struct body_axes axes;
    if (!find_body_axes(rig, roles, &axes))
        axes = guess_axes(rig);
    g_autofree float *stretches = g_new0(float, rig->vertex_count);
    for (size_t corner = 0; corner < 3 * rig->triangle_count; corner++) {
        uint32_t ends[] = {rig->triangles[corner], rig->triangles[next_corner(corner)]};
        for (int i = 0; i < 2; i++)
            stretches[ends[i]] = MAX(stretches[ends[i]], gauge->stretches[corner]);
    }

    struct view view = {
        g_new(struct dot, rig->vertex_count), {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    double sine = sin(turn * G_PI / 180), cosine = cos(turn * G_PI / 180);
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        const double *point = gauge->posed[vertex];
        double left = vector_dot(point, axes.left), forward = vector_dot(point, axes.forward);
        struct dot *dot = &view.dots[vertex];
        *dot = (struct dot){{cosine * left + sine * forward, vector_dot(point, axes.up),
                             cosine * forward - sine * left},
                            {grey[0], grey[1], grey[2]}};
        tint(dot->colour, yellow, (stretches[vertex] - 1) / (yellow_stretch - 1));
        tint(dot->colour, red,
             (stretches[vertex] - yellow_stretch) / (red_stretch - yellow_stretch));
        tint(dot->colour, blue, gauge->gaps[gauge->twins->groups[vertex]] / blue_gap);
        for (int k = 0; k < 2; k++) {
            view.low[k] = fmin(view.low[k], dot->position[k]);
            view.high[k] = fmax(view.high[k], dot->position[k]);
        }
    }
    return view;
}

struct raster {
    uint32_t pixels[RASTER][RASTER];
    float depths[RASTER][RASTER]; /* where the pixel is set */
};

/* Twice the signed area, on the screen. */
static double area(const double *a, const double *b, const double *c)
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static double brightness(const double *a, const double *b, const double *c)
{
    static const double light[] = {-0.36, 0.48, 0.8};
    double first[3], second[3], normal[3];
    for (int k = 0; k < 3; k++) {
        first[k] = b[k] - a[k];
        second[k] = c[k] - a[k];
    }
    vector_cross(first, second, normal);
    vector_normalise(normal);
    return 0.35 + 0.65 * fmax(copysign(1, normal[2]) * vector_dot(normal, light), 0);
}

static void draw_triangle(struct raster *raster, const struct dot *a, const struct dot *b,
                          const struct dot *c)
{
    const double *p = a->position, *q = b->position, *r = c->position;
    double whole = area(p, q, r), shade = 255 * brightness(p, q, r);
    if (!isnormal(whole))
        return;
    int from[2], to[2];
    for (int k = 0; k < 2; k++) {
        from[k] = (int)fmax(ceil(fmin(p[k], fmin(q[k], r[k]))), 0);
        to[k] = (int)fmin(fmax(p[k], fmax(q[k], r[k])), RASTER - 1);
    }
    for (int y = from[1]; y <= to[1]; y++) {
        for (int x = from[0]; x <= to[0]; x++) {
            double pixel[] = {x, y};
            double u = area(pixel, q, r) / whole, v = area(p, pixel, r) / whole, w = 1 - u - v;
            float depth = (float)(u * p[2] + v * q[2] + w * r[2]);
            int row = RASTER - 1 - y;
            if (fmin(u, fmin(v, w)) < -1e-9 ||
                (raster->pixels[row][x] && depth <= raster->depths[row][x]))
                continue;
            uint32_t colour = 0xff;
            for (int k = 0; k < 3; k++)
                colour =
                    colour << 8 |
                    (uint8_t)(shade * (u * a->colour[k] + v * b->colour[k] + w * c->colour[k]));
            raster->pixels[row][x] = colour;
            raster->depths[row][x] = depth;
        }
    }
}

/* `span` is the length that a panel shows. */
static void draw_mesh(cairo_t *cairo, const struct rig *rig, const struct view *view, double span)
{
    for (struct dot *dot = view->dots; dot < view->dots + rig->vertex_count; dot++)
        for (int k = 0; k < 3; k++)
            dot->position[k] =
                RASTER *
                (0.5 +
                 (dot->position[k] - (k < 2 ? (view->low[k] + view->high[k]) / 2 : 0)) / span);
    g_autofree struct raster *raster = g_new0(struct raster, 1);
    for (size_t i = 0; i < 3 * rig->triangle_count; i += 3)
        draw_triangle(raster, &view->dots[rig->triangles[i]], &view->dots[rig->triangles[i + 1]],
                      &view->dots[rig->triangles[i + 2]]);

    cairo_surface_t *image = cairo_image_surface_create_for_data(
        (void *)raster->pixels, CAIRO_FORMAT_ARGB32, RASTER, RASTER, sizeof raster->pixels[0]);
    cairo_surface_set_device_scale(image, OVERSAMPLE, OVERSAMPLE);
    cairo_set_source_surface(cairo, image, 0, 0);
    cairo_paint(cairo);
    cairo_surface_finish(image);
    cairo_surface_destroy(image);
}

static void draw_caption(cairo_t *cairo, const char *caption)
{
    g_autofree char *text = g_utf8_make_valid(caption, -1);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    cairo_set_source_rgb(cairo, 0, 0, 0);
    for (int i = 0; lines[i]; i++) {
        cairo_text_extents_t extents;
        cairo_text_extents(cairo, lines[i], &extents);
        cairo_move_to(cairo, fmax((PANEL_SIZE - extents.x_advance) / 2, 0),
                      PANEL_SIZE + LINE * (i + 0.5));
        cairo_show_text(cairo, lines[i]);
    }
}

static void draw_key(cairo_t *cairo, int y)
{
    g_autofree char *some = g_strdup_printf("stretched %gx", yellow_stretch);
    g_autofree char *much = g_strdup_printf("%gx or more", red_stretch);
    const char *labels[] = {some, much, "open seam"};
    const double *colours[] = {yellow, red, blue};
    for (int i = 0; i < 3; i++) {
        cairo_set_source_rgb(cairo, colours[i][0], colours[i][1], colours[i][2]);
        cairo_rectangle(cairo, LINE + 160 * i, y, 14, -14);
        cairo_fill(cairo);
        cairo_set_source_rgb(cairo, 0, 0, 0);
        cairo_move_to(cairo, 2 * LINE + 160 * i, y - 2);
        cairo_show_text(cairo, labels[i]);
    }
}

static cairo_surface_t *draw(const struct panel *panels, const struct view *views, int count)
{
    double span = 0;
    int height = 0;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 2; k++)
            span = fmax(span, 1.08 * (views[i].high[k] - views[i].low[k]));
        g_auto(GStrv) lines = g_strsplit(panels[i].caption, "\n", -1);
        int needed = PANEL_SIZE + LINE * (int)g_strv_length(lines);
        height = MAX(height, needed);
    }
    int bottom = height * ((count + PER_ROW - 1) / PER_ROW) + 2 * LINE;
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, PANEL_SIZE * MIN(count, PER_ROW), bottom);
    cairo_t *cairo = cairo_create(surface);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    cairo_set_font_size(cairo, 15);
    for (int i = 0; i < count; i++) {
        int row = i / PER_ROW;
        cairo_save(cairo);
        cairo_translate(cairo, PANEL_SIZE * (i % PER_ROW), height * row);
        draw_mesh(cairo, panels[i].rig, &views[i], span);
        draw_caption(cairo, panels[i].caption);
        cairo_restore(cairo);
    }
    draw_key(cairo, bottom - LINE / 2);
    cairo_destroy(cairo);
    return surface;
}

static cairo_status_t append_bytes(void *array, const unsigned char *bytes, unsigned count)
{
    g_byte_array_append(array, bytes, count);
    return CAIRO_STATUS_SUCCESS;
}

bool picture_write(const char *path, const struct panel *panels, size_t count, struct error *error)
{
    g_autofree struct view *views = g_new0(struct view, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct gauge gauge = gauge_create(panels[i].rig, panels[i].twins);
        ok = gauge_read_pose(&gauge, panels[i].pose, error);
        if (ok)
            views[i] = look_at(&gauge, panels[i].turn);
        gauge_free(&gauge);
    }
    if (ok) {
        g_autoptr(GByteArray) png = g_byte_array_new();
        cairo_surface_t *surface = draw(panels, views, (int)count);
        cairo_status_t status = cairo_surface_write_to_png_stream(surface, append_bytes, png);
        cairo_surface_destroy(surface);
        ok = status == CAIRO_STATUS_SUCCESS
                 ? output_write(path, png->data, png->len, error)
                 : FAIL(error, "%s: cannot draw: %s", path, cairo_status_to_string(status));
    }
    for (size_t i = 0; i < count; i++)
        g_free(views[i].dots);
    return ok;
}
