#include "rigging/weights/shape/surface.h"

#include "datasets/vector.h"
#include "rigging/disjoint_sets.h"

/* Keeps the entries of a bi-Laplacian within LDL's 32-bit indices. */
enum { MOST_VERTICES = 4000000, MOST_TRIANGLES = 8000000 };

static bool set_frame(struct surface *surface, const struct rig *rig, struct error *error)
{
    double size[3];
    for (int k = 0; k < 3; k++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t v = 0; v < rig->vertex_count; v++) {
            low = MIN(low, rig->positions[3 * v + k]);
            high = MAX(high, rig->positions[3 * v + k]);
        }
        surface->centre[k] = (low + high) / 2;
        size[k] = high - low;
    }
    surface->diagonal = vector_length(size);
    return (surface->diagonal > 0 && isfinite(surface->diagonal)) ||
           FAIL(error, "the mesh has no size: it needs vertices in at least two places");
}

vec3s surface_point(const struct surface *surface, const double point[3])
{
    vec3s result;
    for (int k = 0; k < 3; k++)
        result.raw[k] = (float)((point[k] - surface->centre[k]) / surface->diagonal);
    return result;
}

void surface_point_back(const struct surface *surface, vec3s point, double result[3])
{
    for (int k = 0; k < 3; k++)
        result[k] = surface->centre[k] + surface->diagonal * point.raw[k];
}

static void weld_vertices(struct surface *surface, const struct rig *rig, const uint32_t *groups)
{
    g_autofree uint32_t *numbers = g_new0(uint32_t, rig->vertex_count); /* from 1 */
    surface->welded = g_new(uint32_t, rig->vertex_count);
    surface->originals = g_new(uint32_t, rig->vertex_count);
    surface->positions = g_new(vec3s, rig->vertex_count);
    for (size_t v = 0; v < rig->vertex_count; v++) {
        uint32_t *number = &numbers[groups ? groups[v] : v];
        if (*number == 0) {
            double position[3];
            vector_load(rig->positions + 3 * v, position);
            surface->originals[surface->vertex_count] = (uint32_t)v;
            surface->positions[surface->vertex_count++] = surface_point(surface, position);
            *number = (uint32_t)surface->vertex_count;
        }
        surface->welded[v] = *number - 1;
    }
}

vec3s surface_area_vector(const struct surface *surface, size_t triangle)
{
    const uint32_t *corners = surface->triangles[triangle];
    const vec3s *p = surface->positions;
    return glms_vec3_cross(glms_vec3_sub(p[corners[1]], p[corners[0]]),
                           glms_vec3_sub(p[corners[2]], p[corners[0]]));
}

static void weld_triangles(struct surface *surface, const struct rig *rig)
{
    surface->triangles = g_malloc_n(rig->triangle_count, sizeof *surface->triangles);
    for (size_t t = 0; t < rig->triangle_count; t++) {
        uint32_t *corners = surface->triangles[surface->triangle_count];
        for (int k = 0; k < 3; k++)
            corners[k] = surface->welded[rig->triangles[3 * t + k]];
        surface->triangle_count +=
            corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
}

static void find_islands(struct surface *surface)
{
    surface->islands = count_up(surface->vertex_count);
    for (size_t t = 0; t < surface->triangle_count; t++)
        for (int k = 1; k < 3; k++)
            unite(surface->islands, surface->triangles[t][0], surface->triangles[t][k]);
    number_sets(surface->islands, surface->vertex_count);
}

/* Mirroring a limb turns it inside out, and so does the inner one of two walls. An island is turned
 * back if the volume about its centre is clearly negative. */
static void wind_outwards(struct surface *surface)
{
    struct moments {
        double area, flux, centre[3], normal[3];
    };
    g_autofree struct moments *islands = g_new0(struct moments, surface->vertex_count);
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const uint32_t *corners = surface->triangles[t];
        struct moments *island = &islands[surface->islands[corners[0]]];
        double normal[3], corner[3];
        vector_load(surface_area_vector(surface, t).raw, normal);
        for (int k = 0; k < 3; k++) {
            vector_load(surface->positions[corners[k]].raw, corner);
            island->area += vector_length(normal);
            island->flux += vector_dot(normal, corner);
            vector_add_scaled(island->centre, vector_length(normal), corner);
            vector_add_scaled(island->normal, 1, normal);
        }
    }
    for (size_t t = 0; t < surface->triangle_count; t++) {
        uint32_t *corners = surface->triangles[t], first = corners[0];
        const struct moments *island = &islands[surface->islands[first]];
        /* Both sums are over doubled areas, and count each triangle three times. */
        double volume =
            (island->flux - vector_dot(island->normal, island->centre) / island->area) / 18;
        if (volume < -0.005 * pow(island->area / 6, 1.5)) {
            corners[0] = corners[1];
            corners[1] = first;
        }
    }
}

/* Returns the area, and the squared length of the side facing each corner. Every side is made a
 * little longer, which gives a flat triangle some height (Sharp and Crane 2020). */
static double measure_triangle(const struct surface *surface, size_t triangle, double squares[3])
{
    const uint32_t *corners = surface->triangles[triangle];
    double sides[3], perimeter = 0;
    for (int k = 0; k < 3; k++)
        perimeter += sides[k] = glms_vec3_distance(surface->positions[corners[(k + 1) % 3]],
                                                   surface->positions[corners[(k + 2) % 3]]);
    double margin = 1e-4 * perimeter + 1e-7, half = (perimeter + 3 * margin) / 2, heron = half;
    for (int k = 0; k < 3; k++) {
        squares[k] = (sides[k] + margin) * (sides[k] + margin);
        heron *= half - sides[k] - margin;
    }
    return sqrt(heron);
}

void surface_measure(struct surface *surface)
{
    for (size_t v = 0; v < surface->vertex_count; v++) {
        surface->normals[v] = glms_vec3_zero();
        surface->areas[v] = 1e-14;
    }
    for (size_t t = 0; t < surface->triangle_count; t++) {
        double squares[3], area = measure_triangle(surface, t, squares);
        vec3s normal = surface_area_vector(surface, t);
        for (int k = 0; k < 3; k++) {
            uint32_t v = surface->triangles[t][k];
            surface->normals[v] = glms_vec3_add(surface->normals[v], normal);
            surface->areas[v] += area / 3;
        }
    }
    /* The two faces of a double-sided sheet cancel, and leave only rounding errors. */
    for (size_t v = 0; v < surface->vertex_count; v++) {
        float length = glms_vec3_norm(surface->normals[v]);
        surface->normals[v] = glms_vec3_scale(surface->normals[v],
                                              length > 0.01 * surface->areas[v] ? 1 / length : 0);
    }
}

bool surface_from_rig(struct surface *surface, const struct rig *rig, const uint32_t *groups,
                      struct error *error)
{
    *surface = (struct surface){0};
    if (rig->vertex_count > MOST_VERTICES || rig->triangle_count > MOST_TRIANGLES)
        return FAIL(error, "the solvers take up to %d vertices and %d triangles, not %zu and %zu",
                    MOST_VERTICES, MOST_TRIANGLES, rig->vertex_count, rig->triangle_count);
    if (!set_frame(surface, rig, error))
        return false;
    weld_vertices(surface, rig, groups);
    weld_triangles(surface, rig);
    find_islands(surface);
    wind_outwards(surface);
    surface->normals = g_new(vec3s, surface->vertex_count);
    surface->areas = g_new(double, surface->vertex_count);
    surface_measure(surface);
    return true;
}

void surface_clear(struct surface *surface)
{
    g_free(surface->positions);
    g_free(surface->normals);
    g_free(surface->areas);
    g_free(surface->islands);
    g_free(surface->triangles);
    g_free(surface->welded);
    g_free(surface->originals);
    *surface = (struct surface){0};
}

double triangle_winding(const struct surface *surface, size_t triangle, vec3s point)
{
    vec3s p[3];
    for (int k = 0; k < 3; k++)
        p[k] = glms_vec3_normalize(
            glms_vec3_sub(surface->positions[surface->triangles[triangle][k]], point));
    return atan2f(glms_vec3_dot(p[0], glms_vec3_cross(p[1], p[2])), 1 + glms_vec3_dot(p[0], p[1]) +
                                                                        glms_vec3_dot(p[1], p[2]) +
                                                                        glms_vec3_dot(p[2], p[0])) /
           (2 * G_PI);
}

double surface_winding(const struct surface *surface, vec3s point)
{
    double sum = 0;
    for (size_t t = 0; t < surface->triangle_count; t++)
        sum += triangle_winding(surface, t, point);
    return sum;
}

struct sparse *surface_laplacian(const struct surface *surface)
{
    g_autofree struct edge *edges = g_new(struct edge, 3 * surface->triangle_count);
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const uint32_t *corners = surface->triangles[t];
        double squares[3], area = measure_triangle(surface, t, squares);
        for (int k = 0; k < 3; k++) {
            int next = (k + 1) % 3, last = (k + 2) % 3;
            double cotangent = (squares[next] + squares[last] - squares[k]) / (4 * area);
            edges[3 * t + k] = (struct edge){(int)corners[next], (int)corners[last], cotangent / 2};
        }
    }
    return sparse_laplacian(surface->vertex_count, edges, 3 * surface->triangle_count);
}
