/* Arithmetic on rows, and the shuffles between rows and vertices, for any vector width.
 *
 * A vector is one, two or four quads of 128 bits. Shuffles within a quad are the same on every
 * instruction set and are cheap, so all the work is done on quads side by side, and whole quads
 * are put in their places last. The comments show one quad. */
#ifndef SKINLAB_BLOCKS_ROWS_H
#define SKINLAB_BLOCKS_ROWS_H

#include "blocks/layout.h"

#include <string.h>

enum { QUADS = LANES / 4, VECTOR_BYTES = LANES * WORD_BYTES };

/* A point or a direction per lane. */
struct xyz {
    vector x, y, z;
};

/* A 3x4 matrix per lane, as its columns. */
struct matrices {
    struct xyz x, y, z, w;
};

/* The rows of a block. The sign is 1 or -1. */
struct block {
    struct xyz position, normal, tangent;
    vector sign, uv[2];
};

/* A call costs about as much as a rigid block, so it is made for this many blocks at a time. */
enum { BATCH_BLOCKS = 48 / LANES };

INLINE vector splat_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return splat(value);
}

INLINE struct xyz load_xyz(const float *rows)
{
    return (struct xyz){load(rows), load(rows + LANES), load(rows + 2 * LANES)};
}

INLINE struct xyz scale_xyz(struct xyz v, vector scale)
{
    return (struct xyz){multiply(v.x, scale), multiply(v.y, scale), multiply(v.z, scale)};
}

/* v * scale + sum */
INLINE struct xyz add_scaled_xyz(struct xyz v, vector scale, struct xyz sum)
{
    return (struct xyz){multiply_add(v.x, scale, sum.x), multiply_add(v.y, scale, sum.y),
                        multiply_add(v.z, scale, sum.z)};
}

INLINE struct xyz transform_points(struct matrices m, struct xyz v)
{
    return add_scaled_xyz(m.z, v.z, add_scaled_xyz(m.y, v.y, add_scaled_xyz(m.x, v.x, m.w)));
}

INLINE struct xyz transform_directions(struct matrices m, struct xyz v)
{
    return add_scaled_xyz(m.z, v.z, add_scaled_xyz(m.y, v.y, scale_xyz(m.x, v.x)));
}

/* Four rows become four vertices, or the other way round. */
struct four {
    vector a, b, c, d;
};

INLINE struct four transpose(vector a, vector b, vector c, vector d)
{
    vector ab_low = zip_low(a, b), ab_high = zip_high(a, b); /* a0 b0 a1 b1, a2 b2 a3 b3 */
    vector cd_low = zip_low(c, d), cd_high = zip_high(c, d);
    return (struct four){SHUFFLE(ab_low, cd_low, 0, 1, 0, 1), SHUFFLE(ab_low, cd_low, 2, 3, 2, 3),
                         SHUFFLE(ab_high, cd_high, 0, 1, 0, 1),
                         SHUFFLE(ab_high, cd_high, 2, 3, 2, 3)};
}

/* Two shuffles fewer, where the fourth word of a vertex does not matter. */
INLINE struct four transpose_three(vector a, vector b, vector c)
{
    vector low = zip_low(a, b), high = zip_high(a, b);
    return (struct four){SHUFFLE(low, c, 0, 1, 0, 0), SHUFFLE(low, c, 2, 3, 1, 1),
                         SHUFFLE(high, c, 0, 1, 2, 3), SHUFFLE(high, c, 2, 3, 3, 3)};
}

/* Stores `count` words of one quad, from its word `first` on. All three numbers are constants. */
INLINE void store_words(char *to, vector v, int quad, int first, int count)
{
    memcpy(to, (const char *)&v + quad * QUAD_BYTES + first * WORD_BYTES, count * WORD_BYTES);
}

/* Quad q of `count` vectors, read across them, has the vertices 4 q to 4 q + 3. So the t-th quad in
 * memory is quad t / count of vector t % count, which pick_quads knows by this number. */
INLINE int quad_at(int t, int count)
{
    return t % count * QUADS + t / count;
}

INLINE vector joined_quads(const vector *v, int count, int i)
{
    int t = i * QUADS;
    return pick_quads(v, quad_at(t, count), quad_at(t + 1, count), quad_at(t + 2, count),
                      quad_at(t + 3, count));
}

INLINE void store_joined(char *to, const vector *v, int count, bool stream)
{
#define EACH_VECTOR                                                                                \
    UNROLLED (int i = 0; i < PACKED_VERTEX_WORDS; i++)                                             \
        if (i < count)
    vector joined[PACKED_VERTEX_WORDS];
    EACH_VECTOR joined[i] = joined_quads(v, count, i);
    if (RARELY(stream)) {
        EACH_VECTOR store_streaming(to + i * VECTOR_BYTES, joined[i]);
    } else {
        EACH_VECTOR store(to + i * VECTOR_BYTES, joined[i]);
    }
#undef EACH_VECTOR
}

/* Turns `count` rows, a constant 1, 2, 3 or 6, into vertices of so many words with no gaps. */
INLINE void store_vertices(char *to, const vector *rows, int count, bool stream)
{
    vector v[PACKED_VERTEX_WORDS];
    if (count == 1) {
        v[0] = rows[0];
    } else if (count == 2) {
        v[0] = zip_low(rows[0], rows[1]);
        v[1] = zip_high(rows[0], rows[1]);
    } else if (count == 3) {
        vector xy = SHUFFLE(rows[0], rows[1], 0, 2, 0, 2); /* x0 x2 y0 y2 */
        vector yz = SHUFFLE(rows[1], rows[2], 1, 3, 1, 3); /* y1 y3 z1 z3 */
        vector zx = SHUFFLE(rows[2], rows[0], 0, 2, 1, 3); /* z0 z2 x1 x3 */
        v[0] = SHUFFLE(xy, zx, 0, 2, 0, 2);                /* x0 y0 z0 x1 */
        v[1] = SHUFFLE(yz, xy, 0, 2, 1, 3);                /* y1 z1 x2 y2 */
        v[2] = SHUFFLE(zx, yz, 1, 3, 1, 3);                /* z2 x3 y3 z3 */
    } else {
        /* Zipping makes pairs of words, A, B and C: A0 A1, B0 B1, C0 C1, and the same for 2, 3. */
        UNROLLED (int half = 0; half < 2; half++) {
            vector a = half ? zip_high(rows[0], rows[1]) : zip_low(rows[0], rows[1]);
            vector b = half ? zip_high(rows[2], rows[3]) : zip_low(rows[2], rows[3]);
            vector c = half ? zip_high(rows[4], rows[5]) : zip_low(rows[4], rows[5]);
            v[3 * half] = SHUFFLE(a, b, 0, 1, 0, 1);     /* A0 B0 */
            v[3 * half + 1] = SHUFFLE(c, a, 0, 1, 2, 3); /* C0 A1 */
            v[3 * half + 2] = SHUFFLE(b, c, 2, 3, 2, 3); /* B1 C1 */
        }
    }
    store_joined(to, v, count, stream);
}

/* Quad q comes from `from` + q * `pitch`. */
INLINE vector load_spaced_quads(const char *from, size_t pitch)
{
    const size_t offsets[4] = {0, pitch, 2 * pitch, 3 * pitch};
    return load_quads(from, offsets, 1);
}

/* The first four words of a block's vertices, as rows. It reads a quad of each vertex. */
INLINE struct four load_vertices(const char *from, size_t stride)
{
    return transpose(load_spaced_quads(from, 4 * stride),
                     load_spaced_quads(from + stride, 4 * stride),
                     load_spaced_quads(from + 2 * stride, 4 * stride),
                     load_spaced_quads(from + 3 * stride, 4 * stride));
}

/* The same for xyz with no gaps. It reads nothing else. */
INLINE struct xyz load_gapless_xyz(const char *from)
{
    vector a = load_spaced_quads(from, 4 * XYZ_BYTES);                  /* x0 y0 z0 x1 */
    vector b = load_spaced_quads(from + QUAD_BYTES, 4 * XYZ_BYTES);     /* y1 z1 x2 y2 */
    vector c = load_spaced_quads(from + 2 * QUAD_BYTES, 4 * XYZ_BYTES); /* z2 x3 y3 z3 */
    vector xy = SHUFFLE(b, c, 2, 3, 1, 2);                              /* x2 y2 x3 y3 */
    vector yz = SHUFFLE(a, b, 1, 2, 0, 1);                              /* y0 z0 y1 z1 */
    return (struct xyz){SHUFFLE(a, xy, 0, 3, 0, 2), SHUFFLE(yz, xy, 0, 2, 1, 3),
                        SHUFFLE(yz, c, 1, 3, 0, 3)};
}

#endif
