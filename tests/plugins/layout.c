/* A kernel for whichever layout of skinlab_plugin.h the tests choose with -D. It also checks what
 * that header promises, and writes NaN if it does not hold. */
#include <math.h>
#include <skinlab_plugin.h>

#ifndef JOINT
#define JOINT uint16_t
#endif
#ifndef WEIGHT
#define WEIGHT float
#endif
#ifndef SLOTS
#define SLOTS 4
#endif
#ifndef FLOATS
#define FLOATS 3
#endif
#ifndef LANES
#define LANES 1
#endif
#ifndef PALETTE
#define PALETTE SKINLAB_PALETTE_COLUMNS_4X4
#endif

struct vertex {
    JOINT joints[SLOTS][LANES];
    float positions[FLOATS][LANES], normals[FLOATS][LANES], tangents[FLOATS][LANES];
    WEIGHT weights[SLOTS][LANES];
};

#ifdef ARRAYS
#define FIELD(name, type, count) SKINLAB_ARRAY(type[LANES], count)
#define GET(name, type, count, i)                                                                  \
    ((const type *)loop.name)[(v / LANES * (count) + (i)) * LANES + v % LANES]
#else
#define FIELD(name, type, count) SKINLAB_MEMBER(struct vertex, name)
#define GET(name, type, count, i)                                                                  \
    ((const struct vertex *)loop.vertices)[v / LANES].name[i][v % LANES]
#endif

static float element(const float *palette, size_t joint, size_t row, size_t column)
{
    switch (PALETTE) {
    case SKINLAB_PALETTE_ROWS_3X4:
        return palette[12 * joint + 4 * row + column];
    case SKINLAB_PALETTE_ROWS_4X4:
        return palette[16 * joint + 4 * row + column] * palette[16 * joint + 15];
    case SKINLAB_PALETTE_COLUMNS_3X4:
        return palette[12 * joint + 3 * column + row];
    default:
        return palette[16 * joint + 4 * column + row];
    }
}

static void normalise(float *d)
{
    float length = sqrtf(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
    for (int r = 0; r < 3 && length > 0; r++)
        d[r] /= length;
}

static void skin(skinlab_loop loop)
{
    float one = sizeof(WEIGHT) == 1 ? 255 : sizeof(WEIGHT) == 2 ? 65535 : 1;
    for (size_t v = loop.begin; v < loop.end; v++) {
        float position[3] = {0}, normal[3] = {0}, tangent[3] = {0}, total = 0;
        int fine = loop.begin % LANES == 0;
        for (size_t slot = 0; slot < SLOTS; slot++) {
            float weight = GET(weights, WEIGHT, SLOTS, slot);
            fine &= slot == 0 || weight <= GET(weights, WEIGHT, SLOTS, slot - 1);
            total += weight;
            for (size_t r = 0; r < 3; r++) {
                for (size_t c = 0; c < 4; c++) {
                    float m =
                        weight / one * element(loop.palette, GET(joints, JOINT, SLOTS, slot), r, c);
                    position[r] += c < FLOATS ? m * GET(positions, float, FLOATS, c) : m;
                    if (loop.output.normals && c < FLOATS)
                        normal[r] += m * GET(normals, float, FLOATS, c);
                    if (loop.output.tangents && c < 3)
                        tangent[r] += m * GET(tangents, float, FLOATS, c);
                }
            }
        }
        if (!fine || (one > 1 && total != one))
            position[0] = NAN;
        normalise(normal);
        normalise(tangent);
        skinlab_put_position(&loop, v, position);
        if (loop.output.normals)
            skinlab_put_normal(&loop, v, normal);
        if (loop.output.tangents)
            skinlab_put_tangent(&loop, v, tangent);
    }
}

SKINLAB_PLUGIN(.name = "layout", .skin = skin, .positions = FIELD(positions, float, FLOATS),
               .normals = FIELD(normals, float, FLOATS), .tangents = FIELD(tangents, float, FLOATS),
               .joints = FIELD(joints, JOINT, SLOTS), .weights = FIELD(weights, WEIGHT, SLOTS),
               .palette = PALETTE, .lanes = LANES)
