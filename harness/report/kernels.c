#include "harness/report/kernels.h"

#include <string.h>

enum { SOLID = 1, DASHED, DOTTED, DASH_DOT };
enum { PLUS = 1, CROSS, STAR, SQUARE, CIRCLE = 6, UP = 8, DOWN = 10, DIAMOND = 12, PENTAGON = 14 };
#define FILLED(marker) ((marker) + 1)

/* Colours are from Okabe and Ito's and from Paul Tol's palettes for colour-blind readers. No
 * palette keeps this many apart, so each family has its own dash, and each member its own marker.
 */
static const struct known {
    const char *name;
    const char *parent;
    struct look look;
} known[] = {
    {"naive", NULL, {0x000000, PLUS, DOTTED}},
    {"aos", "naive", {0x888888, CROSS, DOTTED}},
    {"precomputed", "aos", {0x999933, STAR, DOTTED}},
    {"padded", "precomputed", {0xCC6677, PENTAGON, DOTTED}},
    {"sse", "padded", {0x56B4E9, SQUARE, DASHED}},
    {"avx2", "sse", {0x0072B2, UP, DASHED}},
    {"fma", "avx2", {0x44AA99, DOWN, DASHED}},
    {"avx512", "fma", {0x332288, DIAMOND, DASHED}},
    {"neon", "padded", {0x6699CC, CIRCLE, DASHED}},
    {"block-sse", "sse", {0x66CCEE, FILLED(SQUARE), SOLID}},
    {"block-avx2", "fma", {0xE69F00, FILLED(UP), SOLID}},
    {"block-avx512", "avx512", {0xAA4499, FILLED(DIAMOND), SOLID}},
    {"block-neon", "neon", {0x997700, FILLED(DOWN), SOLID}},
    {"auto", NULL, {0xD55E00, FILLED(CIRCLE), SOLID}},
    {"auto-unfused", NULL, {0x994F00, DIAMOND, DOTTED}},
    {"threaded", "auto", {0x882255, FILLED(SQUARE), SOLID}},
    {"dq", NULL, {0x004488, CIRCLE, DOTTED}},
    {"dq-auto", "dq", {0xCC79A7, FILLED(DOWN), SOLID}},
    {"ogre", NULL, {0x117733, FILLED(PENTAGON), DASH_DOT}},
};

static const unsigned spare_colours[] = {0x009E73, 0xEE3377, 0x222255, 0xDDAA33,
                                         0x33BBEE, 0x663333, 0x666633};
static const int spare_markers[] = {FILLED(DOWN), CIRCLE, FILLED(SQUARE), STAR, FILLED(UP), CROSS};

static size_t place(const char *kernel)
{
    size_t i = 0;
    while (i < G_N_ELEMENTS(known) && strcmp(known[i].name, kernel) != 0)
        i++;
    return i;
}

struct look kernel_look(const char *kernel)
{
    if (place(kernel) < G_N_ELEMENTS(known))
        return known[place(kernel)].look;
    static GPtrArray *others;
    if (!others)
        others = g_ptr_array_new();
    guint index = others->len;
    if (!g_ptr_array_find(others, g_intern_string(kernel), &index))
        g_ptr_array_add(others, (void *)g_intern_string(kernel));
    return (struct look){spare_colours[index % G_N_ELEMENTS(spare_colours)],
                         spare_markers[index % G_N_ELEMENTS(spare_markers)], DASH_DOT};
}

struct look kernel_variant(const char *kernel, unsigned variant)
{
    static const int markers[] = {CROSS, UP, DIAMOND, STAR, SQUARE};
    struct look look = kernel_look(kernel);
    if (variant > 0) {
        look.marker = markers[variant % G_N_ELEMENTS(markers)];
        look.dash = 1 + (look.dash - 1 + (int)variant) % DASH_DOT;
    }
    return look;
}

int kernel_compare(const char *a, const char *b)
{
    return place(a) != place(b) ? (int)place(a) - (int)place(b) : strcmp(a, b);
}

const char *kernel_parent(const char *kernel)
{
    return place(kernel) < G_N_ELEMENTS(known) ? known[place(kernel)].parent : NULL;
}
