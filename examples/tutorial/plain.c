/* Step 1 of docs/tutorial.md: the formula as it is written, a number at a time. */
#include <skinlab_plugin.h>

struct vertex {
    float position[3], weights[4];
    uint8_t joints[4];
};

static void skin(skinlab_loop loop)
{
    const struct vertex *vertices = (const struct vertex *)loop.vertices;
    for (size_t v = loop.begin; v < loop.end; v++) {
        const float *p = vertices[v].position;
        float sum[3] = {0};
        for (int slot = 0; slot < 4; slot++) {
            const float *m = loop.palette + 16 * (size_t)vertices[v].joints[slot];
            for (int r = 0; r < 3; r++)
                sum[r] += vertices[v].weights[slot] *
                          (m[r] * p[0] + m[4 + r] * p[1] + m[8 + r] * p[2] + m[12 + r]);
        }
        skinlab_put_position(&loop, v, sum);
    }
}

SKINLAB_PLUGIN(.name = "plain", .skin = skin, .positions = SKINLAB_MEMBER(struct vertex, position),
               .joints = SKINLAB_MEMBER(struct vertex, joints),
               .weights = SKINLAB_MEMBER(struct vertex, weights))
