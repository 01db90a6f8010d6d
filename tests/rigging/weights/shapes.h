/* Small rigs built from tubes, and ways to weight them and look at the result. */
#ifndef TESTS_RIGGING_WEIGHTS_SHAPES_H
#define TESTS_RIGGING_WEIGHTS_SHAPES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "rigging/weights/weights.h"

/* Shows the message in `error` if the call fails. */
#define MUST(call)                                                                                 \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s", error.message);                                                         \
    } while (0)

#define ASSERT_BELOW(value, limit)                                                                 \
    do {                                                                                           \
        if (!((value) < (limit)))                                                                  \
            fail_msg("%s is %g", #value, (double)(value));                                         \
    } while (0)

/* With room for a few thousand vertices, and none yet. */
struct rig empty_rig(void);

uint32_t add_vertex(struct rig *rig, vec3s position);
void add_triangle(struct rig *rig, uint32_t a, uint32_t b, uint32_t c);
void add_joint(struct rig *rig, int32_t parent, vec3s position);

enum { SIDES = 16 };

struct tube {
    vec3s from, to;
    float radius;
    uint32_t steps; /* it has one ring more, each of SIDES vertices */
    bool open, inside_out;
};

void add_tube(struct rig *rig, struct tube tube);

struct rig humanoid(unsigned vertices);

vec3s position_of(const struct rig *rig, size_t vertex);
vec3s joint_at(const struct rig *rig, size_t joint);
double weight_of(const struct rig *rig, size_t vertex, size_t joint);

/* The L1 between the weights of each vertex. */
struct difference {
    double mean, most;
};
struct difference weights_differ(const struct rig *a, const struct rig *b);

/* Welds, and fills in the solver, the warnings and, where 0, the influences and threads. */
struct rig solve_with(const struct solver *solver, const struct rig *rig,
                      struct weight_options options);

/* The weight of a bone in a finished table. */
double table_weight(const struct weight_table *table, size_t vertex, size_t bone);

#endif
