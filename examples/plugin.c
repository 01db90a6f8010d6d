/* The smallest useful plugin: one scalar loop, for positions.
 *
 *     skinlab run --plugin plugin.c --kernel example,auto --dataset humanoid */
#include <skinlab_plugin.h>

static void skin(skinlab_loop loop)
{
    const uint16_t *joints = (const uint16_t *)loop.joints;
    const float *weights = (const float *)loop.weights;
    for (size_t v = loop.begin; v < loop.end; v++) {
        const float *p = loop.positions + 3 * v;
        float sum[3] = {0};
        for (size_t slot = 4 * v; slot < 4 * v + 4; slot++) {
            const float *m = loop.palette + 16 * (size_t)joints[slot];
            for (int r = 0; r < 3; r++)
                sum[r] +=
                    weights[slot] * (m[r] * p[0] + m[4 + r] * p[1] + m[8 + r] * p[2] + m[12 + r]);
        }
        skinlab_put_position(&loop, v, sum);
    }
}

SKINLAB_PLUGIN(.name = "example", .skin = skin, .description = "Four slots a vertex, scalar")
