/* Ear clipping. A convex polygon comes out as a fan from its first corner. */
#include "datasets/formats/scene/polygon.h"

#include "datasets/vector.h"

#include <glib.h>
#include <stdbool.h>

/* Keeps the time linear in the size of the file. What is left after that becomes a fan. */
enum { MOST_TESTS_PER_CORNER = 2000 };

struct corner {
    double at[3];
    size_t before, after;
};

/* Positive where a, b and c go round the normal as the polygon does. */
static double turn(const double normal[3], const struct corner *a, const struct corner *b,
                   const struct corner *c)
{
    double first[3], second[3], across[3];
    for (int k = 0; k < 3; k++) {
        first[k] = b->at[k] - a->at[k];
        second[k] = c->at[k] - a->at[k];
    }
    vector_cross(first, second, across);
    return vector_dot(across, normal);
}

static bool same_place(const struct corner *a, const struct corner *b)
{
    return a->at[0] == b->at[0] && a->at[1] == b->at[1] && a->at[2] == b->at[2];
}

static bool is_ear(const double normal[3], const struct corner *ring, size_t tip, ptrdiff_t *tests)
{
    const struct corner *b = &ring[tip], *a = &ring[b->before], *c = &ring[b->after];
    --*tests;
    if (turn(normal, a, b, c) <= 0)
        return false;
    for (const struct corner *other = &ring[c->after]; other != a; other = &ring[other->after]) {
        --*tests;
        if (turn(normal, c, a, other) >= 0 && turn(normal, a, b, other) >= 0 &&
            turn(normal, b, c, other) >= 0 && !same_place(other, a) && !same_place(other, b) &&
            !same_place(other, c))
            return false;
    }
    return true;
}

void polygon_triangulate(const float *positions, const uint32_t *corners, size_t count,
                         uint32_t *triangles)
{
    struct corner few[8];
    g_autofree struct corner *many = count > G_N_ELEMENTS(few) ? g_new(struct corner, count) : NULL;
    struct corner *ring = many ? many : few;
    double normal[3] = {0};
    for (size_t i = 0; i < count; i++) {
        ring[i] =
            (struct corner){.before = i ? i - 1 : count - 1, .after = i + 1 < count ? i + 1 : 0};
        for (int k = 0; k < 3; k++)
            ring[i].at[k] = (double)positions[3 * (size_t)corners[i] + k] -
                            positions[3 * (size_t)corners[0] + k];
        double across[3];
        vector_cross(ring[i ? i - 1 : 0].at, ring[i].at, across);
        vector_add_scaled(normal, 1, across);
    }
    ptrdiff_t tests = MOST_TESTS_PER_CORNER * (ptrdiff_t)count;
    for (size_t left = count, tip = 1; left >= 3; left--) {
        for (size_t tried = 0;
             left > 3 && tried < left && tests > 0 && !is_ear(normal, ring, tip, &tests); tried++)
            tip = ring[tip].after;
        size_t before = ring[tip].before, after = ring[tip].after;
        *triangles++ = corners[before];
        *triangles++ = corners[tip];
        *triangles++ = corners[after];
        ring[before].after = after;
        ring[after].before = before;
        tip = after;
    }
}
