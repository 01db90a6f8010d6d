/* The ways to blend a block's matrices, one per kind of step. */
#ifndef SKINLAB_BLOCKS_BLEND_H
#define SKINLAB_BLOCKS_BLEND_H

#include "blocks/rows.h"

INLINE const float *entry_at(const float *palette, uint16_t entry)
{
    return palette + (size_t)entry * MATRIX_FLOATS;
}

/* Keeps the loads from a pointer at this place. Compilers otherwise share them between branches
 * or keep them for later, and either way run out of registers. */
INLINE const float *pinned(const float *floats)
{
    OPAQUE(floats);
    return floats;
}

INLINE struct xyz splat_column(const float *matrix, int column)
{
    const float *quad = matrix + 4 * column;
    return (struct xyz){splat_word(quad, 0), splat_word(quad, 1), splat_word(quad, 2)};
}

/* Starts as the base, in every lane, and adds each entry times its row of weights. The rows are
 * `pitch` floats apart. */
INLINE struct matrices blend_union(const float *palette, const uint16_t *entries,
                                   const float *weights, size_t pitch, size_t rows)
{
    const float *m = pinned(entry_at(palette, entries[0]));
    struct matrices sum = {splat_column(m, 0), splat_column(m, 1), splat_column(m, 2),
                           splat_column(m, 3)};
    ROLLED (size_t row = 0; row < rows; row++, weights += pitch) {
        vector weight = load(weights);
        m = entry_at(palette, entries[1 + row]);
        sum.x = add_scaled_xyz(splat_column(m, 0), weight, sum.x);
        sum.y = add_scaled_xyz(splat_column(m, 1), weight, sum.y);
        sum.z = add_scaled_xyz(splat_column(m, 2), weight, sum.z);
        sum.w = add_scaled_xyz(splat_column(m, 3), weight, sum.w);
    }
    return sum;
}

#ifndef SETTLE
#define SETTLE(a, b) (void)0
#endif

/* One coordinate of two blocks. */
struct two {
    vector first, second;
};

INLINE struct two transform_coordinate(const float *m, int coordinate, struct xyz first,
                                       struct xyz second)
{
    vector x = splat_word(m, coordinate), w = splat_word(m + 12, coordinate);
    struct two sum = {multiply_add(x, first.x, w), multiply_add(x, second.x, w)};
    vector y = splat_word(m + 4, coordinate);
    sum = (struct two){multiply_add(y, first.y, sum.first), multiply_add(y, second.y, sum.second)};
    vector z = splat_word(m + 8, coordinate);
    return (struct two){multiply_add(z, first.z, sum.first), multiply_add(z, second.z, sum.second)};
}

INLINE struct two add_weighted(struct two sum, struct two term, const float *weights)
{
    sum.first = multiply_add(term.first, load(weights), sum.first);
    sum.second = multiply_add(term.second, load(weights + LANES), sum.second);
    SETTLE(sum.first, sum.second);
    return sum;
}

/* For positions alone, transforming the points by each entry and blending the results takes as
 * many multiply-adds as blending the matrices. But it needs three sums in place of twelve, which
 * leaves the registers for two blocks to share each broadcast. */
INLINE void transform_pair_of_points(const float *palette, const uint16_t *entries,
                                     const float *weights, size_t rows, struct xyz *first,
                                     struct xyz *second)
{
    const float *m = pinned(entry_at(palette, entries[0]));
    struct two x = transform_coordinate(m, 0, *first, *second);
    struct two y = transform_coordinate(m, 1, *first, *second);
    struct two z = transform_coordinate(m, 2, *first, *second);
    ROLLED (size_t row = 0; row < rows; row++, weights += 2 * LANES) {
        m = entry_at(palette, entries[1 + row]);
        x = add_weighted(x, transform_coordinate(m, 0, *first, *second), weights);
        y = add_weighted(y, transform_coordinate(m, 1, *first, *second), weights);
        z = add_weighted(z, transform_coordinate(m, 2, *first, *second), weights);
    }
    *first = (struct xyz){x.first, y.first, z.first};
    *second = (struct xyz){x.second, y.second, z.second};
}

/* A row of a matrix per lane: what makes one coordinate of the result. */
struct coordinate {
    vector x, y, z, w;
};

INLINE struct coordinate splat_coordinate(const float *m, int coordinate)
{
    return (struct coordinate){splat_word(m, coordinate), splat_word(m + 4, coordinate),
                               splat_word(m + 8, coordinate), splat_word(m + 12, coordinate)};
}

INLINE struct coordinate add_scaled_coordinate(struct coordinate c, vector scale,
                                               struct coordinate sum)
{
    return (struct coordinate){multiply_add(c.x, scale, sum.x), multiply_add(c.y, scale, sum.y),
                               multiply_add(c.z, scale, sum.z), multiply_add(c.w, scale, sum.w)};
}

/* With directions too it is cheaper to blend the matrices. Those of two blocks do not fit in
 * sixteen registers, so they are blended a coordinate at a time. */
INLINE void blend_pair_coordinate(const float *palette, const uint16_t *entries,
                                  const float *weights, size_t rows, int coordinate,
                                  struct coordinate *sums)
{
    sums[0] = sums[1] = splat_coordinate(pinned(entry_at(palette, entries[0])), coordinate);
    ROLLED (size_t row = 0; row < rows; row++, weights += 2 * LANES) {
        struct coordinate term = splat_coordinate(entry_at(palette, entries[1 + row]), coordinate);
        sums[0] = add_scaled_coordinate(term, load(weights), sums[0]);
        sums[1] = add_scaled_coordinate(term, load(weights + LANES), sums[1]);
    }
}

INLINE vector point_coordinate(struct coordinate c, struct xyz v)
{
    return multiply_add(c.z, v.z, multiply_add(c.y, v.y, multiply_add(c.x, v.x, c.w)));
}

INLINE vector direction_coordinate(struct coordinate c, struct xyz v)
{
    return multiply_add(c.z, v.z, multiply_add(c.y, v.y, multiply(c.x, v.x)));
}

enum { MATRIX_VECTORS = MATRIX_FLOATS / LANES };

/* Left to itself, Clang loads four joints as a vector, and pays more to take it apart. */
INLINE const float *lane_entry(const float *palette, const uint16_t *joint)
{
    size_t entry = *joint;
    OPAQUE(entry);
    return palette + entry * MATRIX_FLOATS;
}

/* Four lanes' own blends of whole matrices, each in MATRIX_VECTORS vectors. Transposed, the same
 * part of the four gives a vector each of x, y and z, whose quads are successive columns. */
INLINE void gather_four_lanes(const float *palette, const uint16_t *joints, const float *weights,
                              size_t rows, vector *x, vector *y, vector *z)
{
    vector sums[4][MATRIX_VECTORS];
    UNROLLED (int lane = 0; lane < 4; lane++) {
        const float *m = lane_entry(palette, joints + lane);
        UNROLLED (int part = 0; part < MATRIX_VECTORS; part++)
            sums[lane][part] = multiply(load(m + part * LANES), splat_word(weights, lane));
    }
    ROLLED (size_t at = LANES; at < rows * LANES; at += LANES) {
        UNROLLED (int lane = 0; lane < 4; lane++) {
            const float *m = lane_entry(palette, joints + at + lane);
            UNROLLED (int part = 0; part < MATRIX_VECTORS; part++)
                sums[lane][part] = multiply_add(load(m + part * LANES),
                                                splat_word(weights + at, lane), sums[lane][part]);
        }
    }
    UNROLLED (int part = 0; part < MATRIX_VECTORS; part++) {
        struct four turned = transpose(sums[0][part], sums[1][part], sums[2][part], sums[3][part]);
        x[part] = turned.a;
        y[part] = turned.b;
        z[part] = turned.c;
    }
}

/* Counted through the four vectors of x, quad 4 q + c has column c of the lanes from 4 q on. */
INLINE struct xyz pick_column(const vector *x, const vector *y, const vector *z, int c)
{
    return (struct xyz){pick_quads(x, c, 4 + c, 8 + c, 12 + c),
                        pick_quads(y, c, 4 + c, 8 + c, 12 + c),
                        pick_quads(z, c, 4 + c, 8 + c, 12 + c)};
}

INLINE struct matrices blend_gather(const float *palette, const uint16_t *joints,
                                    const float *weights, size_t rows)
{
    vector x[4], y[4], z[4];
    UNROLLED (int quad = 0; quad < QUADS; quad++) {
        int at = quad * MATRIX_VECTORS;
        gather_four_lanes(palette, joints + 4 * quad, weights + 4 * quad, rows, x + at, y + at,
                          z + at);
    }
    return (struct matrices){pick_column(x, y, z, 0), pick_column(x, y, z, 1),
                             pick_column(x, y, z, 2), pick_column(x, y, z, 3)};
}

#endif
