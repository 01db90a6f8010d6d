/* Rays and closest points against a surface, through Embree. Threads may share a scene. */
#ifndef RIGGING_WEIGHTS_SHAPE_SCENE_H
#define RIGGING_WEIGHTS_SHAPE_SCENE_H

#include "rigging/weights/shape/surface.h"

typedef struct scene Scene;

/* Both borrow the surface. */
struct scene *scene_of_triangles(const struct surface *surface, struct error *error);
struct scene *scene_of_vertices(const struct surface *surface, const bool *chosen,
                                struct error *error);

void scene_free(struct scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* Whether nothing lies between the points. What touches either end does not count. */
bool scene_sees(const struct scene *scene, vec3s from, vec3s to);

struct hit {
    float distance; /* infinite for a miss */
    bool from_behind;
};

/* `direction` has unit length. */
struct hit scene_cast(const struct scene *scene, vec3s from, vec3s direction);

struct closest {
    float distance; /* infinite in an empty scene */
    vec3s point;
    uint32_t corners[3]; /* the same three times in a scene of vertices */
    float shares[3];     /* barycentric */
};

/* Of several that are as close, but for rounding, it takes the first. */
struct closest scene_closest(const struct scene *scene, vec3s point);

#endif
