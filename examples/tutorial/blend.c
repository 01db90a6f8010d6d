/* Step 3 of docs/tutorial.md: blend the matrices first, two columns at a time, and transform once.
 * Vectors of eight floats want AVX: build it with -march=native. */
#include <skinlab_plugin.h>

typedef float float4 __attribute__((vector_size(16)));
typedef float float8 __attribute__((vector_size(32)));

struct vertex {
    float position[3], weights[4];
    uint8_t joints[4];
};

static void skin(skinlab_loop loop)
{
    const struct vertex *vertices = (const struct vertex *)loop.vertices;
    for (size_t v = loop.begin; v < loop.end; v++) {
        const float *p = vertices[v].position, *w = vertices[v].weights;
        const uint8_t *joints = vertices[v].joints;
        const float8 *a = (const float8 *)loop.palette + 2 * (size_t)joints[0];
        const float8 *b = (const float8 *)loop.palette + 2 * (size_t)joints[1];
        const float8 *c = (const float8 *)loop.palette + 2 * (size_t)joints[2];
        const float8 *d = (const float8 *)loop.palette + 2 * (size_t)joints[3];
        union {
            float8 halves[2];
            float4 columns[4];
        } m = {{w[0] * a[0] + w[1] * b[0] + w[2] * c[0] + w[3] * d[0],
                w[0] * a[1] + w[1] * b[1] + w[2] * c[1] + w[3] * d[1]}};
        float4 sum = m.columns[3] + m.columns[0] * p[0] + m.columns[1] * p[1] + m.columns[2] * p[2];
        skinlab_put_position(&loop, v, (const float *)&sum);
    }
}

SKINLAB_PLUGIN(.name = "blend", .skin = skin, .positions = SKINLAB_MEMBER(struct vertex, position),
               .joints = SKINLAB_MEMBER(struct vertex, joints),
               .weights = SKINLAB_MEMBER(struct vertex, weights))
