#include "datasets/directions.h"

#include "datasets/vector.h"

#include <stdlib.h>

typedef void triangle_direction(const struct rig *rig, const uint32_t corners[3],
                                double direction[3]);

static void triangle_edges(const struct rig *rig, const uint32_t corners[3], double edges[2][3])
{
    for (int e = 0; e < 2; e++)
        for (size_t k = 0; k < 3; k++)
            edges[e][k] = (double)rig->positions[3 * (size_t)corners[e + 1] + k] -
                          rig->positions[3 * (size_t)corners[0] + k];
}

static void triangle_normal(const struct rig *rig, const uint32_t corners[3], double normal[3])
{
    double edges[2][3];
    triangle_edges(rig, corners, edges);
    vector_cross(edges[0], edges[1], normal);
}

/* The direction in which UV coordinate `axis` grows and the other stays. */
static void triangle_uv_axis(const struct rig *rig, const uint32_t corners[3], int axis,
                             double direction[3])
{
    double edges[2][3], steps[2][2];
    triangle_edges(rig, corners, edges);
    for (int e = 0; e < 2; e++)
        for (int k = 0; k < 2; k++)
            steps[e][k] = (double)rig->uvs[2 * (size_t)corners[e + 1] + (k ^ axis)] -
                          rig->uvs[2 * (size_t)corners[0] + (k ^ axis)];
    double area = steps[0][0] * steps[1][1] - steps[1][0] * steps[0][1];
    double sign = (area > 0) - (area < 0);
    for (int k = 0; k < 3; k++)
        direction[k] = sign * (edges[0][k] * steps[1][1] - edges[1][k] * steps[0][1]);
}

static void triangle_u(const struct rig *rig, const uint32_t corners[3], double direction[3])
{
    triangle_uv_axis(rig, corners, 0, direction);
}

static void triangle_v(const struct rig *rig, const uint32_t corners[3], double direction[3])
{
    triangle_uv_axis(rig, corners, 1, direction);
}

/* Three doubles per vertex, or NULL. A NULL `direction` gives zeros. */
static double *sum_over_triangles(const struct rig *rig, triangle_direction *direction)
{
    double *sums = calloc(rig->vertex_count + 1, sizeof(double[3]));
    for (size_t t = 0; sums && direction && t < rig->triangle_count; t++) {
        const uint32_t *corners = rig->triangles + 3 * t;
        double vector[3];
        direction(rig, corners, vector);
        for (int c = 0; c < 3; c++)
            vector_add_scaled(sums + 3 * (size_t)corners[c], 1, vector);
    }
    return sums;
}

bool rig_derive_normals(struct rig *rig, struct error *error)
{
    if (rig->normals)
        return true;
    double *sums = sum_over_triangles(rig, triangle_normal);
    rig->normals = sums ? calloc(rig->vertex_count + 1, sizeof(float[3])) : NULL;
    for (size_t v = 0; rig->normals && v < rig->vertex_count; v++) {
        double *normal = sums + 3 * v;
        if (vector_normalise(normal) == 0)
            normal[1] = 1;
        vector_store(normal, rig->normals + 3 * v);
    }
    free(sums);
    return rig->normals || FAIL(error, "out of memory for %zu normals", rig->vertex_count);
}

static void store_tangent(const float stored_normal[3], double u[3], const double v[3],
                          float tangent[4])
{
    double normal[3], bitangent[3];
    vector_load(stored_normal, normal);
    vector_normalise(normal);
    vector_normalise(u);
    vector_add_scaled(u, -vector_dot(u, normal), normal);
    if (vector_normalise(u) < 1e-3) {
        u[0] = fabs(normal[0]) < 0.7;
        u[1] = 1 - u[0];
        u[2] = 0;
        vector_add_scaled(u, -vector_dot(u, normal), normal);
        vector_normalise(u);
    }
    vector_store(u, tangent);
    vector_cross(normal, u, bitangent);
    tangent[3] = vector_dot(bitangent, v) < 0 ? -1 : 1;
}

bool rig_derive_tangents(struct rig *rig, struct error *error)
{
    if (!rig_derive_normals(rig, error))
        return false;
    if (rig->tangents)
        return true;
    double *us = sum_over_triangles(rig, rig->uvs ? triangle_u : NULL);
    double *vs = sum_over_triangles(rig, rig->uvs ? triangle_v : NULL);
    rig->tangents = us && vs ? calloc(rig->vertex_count + 1, sizeof(float[4])) : NULL;
    for (size_t v = 0; rig->tangents && v < rig->vertex_count; v++)
        store_tangent(rig->normals + 3 * v, us + 3 * v, vs + 3 * v, rig->tangents + 4 * v);
    free(us);
    free(vs);
    return rig->tangents || FAIL(error, "out of memory for %zu tangents", rig->vertex_count);
}
