/* A plugin whose extra work is known. The tests set these with --cflags. */
#include <skinlab_plugin.h>
#include <stdlib.h>

/* In each vertex. */
#ifndef EXTRA
#define EXTRA
#endif
#define NOPS(count) __asm__ volatile(".rept " #count "\nnop\n.endr");
#define TEN(work) work work work work work work work work work work
#define LOAD                                                                                       \
    if (memory == 2)                                                                               \
        abort();
#define STORE memory = 1;
#define DIVIDE quotient = 3 / quotient;
#define MISPREDICT                                                                                 \
    if ((state = state * 6364136223846793005u + 1) >> 63)                                          \
    NOPS(1)
#define AVX512_UNDER_VALGRIND                                                                      \
    if (under_valgrind)                                                                            \
        __asm__ volatile(".byte 0x62, 0xf1, 0x7c, 0x48, 0x58, 0xc0"); /* vaddps on zmm0 */
#define OTHER_CODE_UNDER_VALGRIND                                                                  \
    for (int i = 0; i < 500 && !under_valgrind; i++)                                               \
    STORE

volatile int memory;
volatile double quotient = 7;
uint64_t state;
int under_valgrind;

/* Work that must not be counted. */
__attribute__((constructor)) static void load(void)
{
    const char *preloaded = getenv("LD_PRELOAD");
    under_valgrind = preloaded && strstr(preloaded, "vgpreload");
#ifdef SLOW_START
    for (int i = 0; i < 1000000; i++)
        STORE
#endif
}

static void known_loop(skinlab_loop loop)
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
        EXTRA
    }
}

SKINLAB_PLUGIN(.name = "known", .skin = known_loop)
