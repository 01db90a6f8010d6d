#include "rigging/fit/inside.h"

/* By a vote of rays, which holes, layers and badly wound faces do not fool. They go to the surface
 * of a 5 x 5 x 5 lattice: the same set whichever axis is up. */
static bool is_inside(const struct scene *skin, vec3s point)
{
    int rays = 0, hits = 0, from_behind = 0;
    for (int n = 0; n < 125; n++) {
        int x = n % 5 - 2, y = n / 5 % 5 - 2, z = n / 25 - 2;
        vec3s direction = vector((float)x, (float)y, (float)z);
        if (glms_vec3_norm_inf(direction) < 2)
            continue;
        struct hit hit = scene_cast(skin, point, glms_vec3_normalize(direction));
        rays++;
        hits += isfinite(hit.distance);
        from_behind += isfinite(hit.distance) && hit.from_behind;
    }
    return hits == rays || 2 * from_behind > rays;
}

float way_out(const struct scene *skin, vec3s point, vec3s direction)
{
    enum { MOST_LAYERS = 16 };
    const float clear = 1e-3f;
    float gone = 0;
    for (int layer = 0; layer < MOST_LAYERS && isfinite(gone); layer++) {
        vec3s from = add_scaled(point, direction, gone);
        if (!is_inside(skin, from))
            return layer ? gone - clear : NAN;
        gone += scene_cast(skin, from, direction).distance + clear;
    }
    return NAN;
}

float depth_at(const struct scene *skin, vec3s point)
{
    float distance = scene_closest(skin, point).distance;
    return is_inside(skin, point) ? distance : -distance;
}

/* From a point of the skin, by `depth` or halfway to the other side. */
static vec3s dive(const struct scene *skin, vec3s from, vec3s direction, float depth)
{
    const float clear = 1e-5f;
    float across = scene_cast(skin, add_scaled(from, direction, clear), direction).distance;
    return add_scaled(from, direction, MIN(depth, across / 2));
}

bool push_inside(const struct scene *skin, const struct surface *surface, float depth, vec3s *point)
{
    float reached = depth_at(skin, *point);
    for (int step = 0; step < 16 && reached < 0.99f * depth; step++) {
        struct closest wall = scene_closest(skin, *point);
        vec3s outwards = glms_vec3_normalize(glms_vec3_sub(wall.point, *point));
        if (reached > 0 && way_out(skin, *point, outwards) > depth)
            break;
        vec3s normal = {0};
        for (int k = 0; k < 3; k++)
            normal = add_scaled(normal, surface->normals[wall.corners[k]], wall.shares[k]);
        vec3s away = glms_vec3_sub(*point, wall.point);
        /* Either way along the normal, since a mesh may wind some parts inside out. */
        const vec3s ways[] = {reached > 0 ? away : glms_vec3_negate(away), glms_vec3_negate(normal),
                              normal};
        float before = reached;
        for (size_t way = 0; way < G_N_ELEMENTS(ways) && (reached == before || reached <= 0);
             way++) {
            vec3s direction = glms_vec3_normalize(ways[way]);
            if (glms_vec3_norm2(direction) == 0)
                continue;
            vec3s tried = dive(skin, wall.point, direction, depth);
            float tried_depth = depth_at(skin, tried);
            if (tried_depth > reached + 1e-5f) {
                reached = tried_depth;
                *point = tried;
            }
        }
        if (reached == before)
            break;
    }
    return reached > 0;
}
