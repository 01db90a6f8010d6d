/* Step 2 of docs/tutorial.md: a column of the matrix at a time, as a vector of four floats. */
#include <skinlab_plugin.h>

typedef float float4 __attribute__((vector_size(16)));

struct vertex {
    float position[3], weights[4];
    uint8_t joints[4];
};

static void skin(skinlab_loop loop)
{
    const struct vertex *vertices = (const struct vertex *)loop.vertices;
    for (size_t v = loop.begin; v < loop.end; v++) {
        const float *p = vertices[v].position;
        float4 sum = {0};
        for (int slot = 0; slot < 4; slot++) {
            const float4 *m = (const float4 *)loop.palette + 4 * (size_t)vertices[v].joints[slot];
            sum += vertices[v].weights[slot] * (m[0] * p[0] + m[1] * p[1] + m[2] * p[2] + m[3]);
        }
        skinlab_put_position(&loop, v, (const float *)&sum);
    }
}

SKINLAB_PLUGIN(.name = "columns", .skin = skin,
               .positions = SKINLAB_MEMBER(struct vertex, position),
               .joints = SKINLAB_MEMBER(struct vertex, joints),
               .weights = SKINLAB_MEMBER(struct vertex, weights))
