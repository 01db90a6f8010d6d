/* A step's blocks, from the bind pose to the pose. */
#ifndef SKINLAB_BLOCKS_TRANSFORM_H
#define SKINLAB_BLOCKS_TRANSFORM_H

#include "blocks/blend.h"
#include "blocks/quaternions.h"

/* A place in the three lists of the block stream. */
struct place {
    const uint16_t *step;
    const float *weights;
    const float *vertices;
};

INLINE void transform_block(struct matrices m, const float *rows, unsigned attributes,
                            struct block *block)
{
    rows = pinned(rows);
    if (attributes > NORMAL)
        block->normal = transform_directions(m, load_xyz(rows + 3 * LANES));
    if (attributes > TANGENT)
        block->tangent = transform_directions(m, load_xyz(rows + 6 * LANES));
    block->position = transform_points(m, load_xyz(rows));
}

/* Gathers, quaternions and inverse transposes take long enough to afford a call, and so need not be
 * in every copy of the loops. */
OUT_OF_LINE void transform_slowly(const struct blocks *mesh, const float *palette,
                                  const uint16_t *step, const float *weights, const float *vertices,
                                  struct block *block)
{
    const float *extras = palette + mesh->entry_count * MATRIX_FLOATS;
    const uint16_t *entries = step + STEP_ENTRIES;
    size_t kind = step[STEP_KIND], rows = step[STEP_ROWS];
    ROLLED (int turn = 0; turn <= mesh->bound.inverse_transpose; turn++, palette = extras) {
        struct matrices m = kind == STEP_QUATERNIONS
                                ? blend_quaternions(extras, entries, weights, rows)
                            : SPECIALISED && kind == STEP_GATHER
                                ? blend_gather(palette, entries, weights, rows)
                                : blend_union(palette, entries, weights, LANES, rows);
        if (turn)
            block->normal = transform_directions(m, load_xyz(vertices + 3 * LANES));
        else
            transform_block(m, vertices, mesh->format.attributes, block);
    }
}

INLINE void set_coordinate(struct xyz *v, int coordinate, vector value)
{
    *(coordinate == 0 ? &v->x : coordinate == 1 ? &v->y : &v->z) = value;
}

/* `pitch` floats lie between the two blocks' rows. */
INLINE void transform_pair(const float *palette, struct place at, size_t rows, size_t pitch,
                           unsigned attributes, struct block *blocks)
{
    const uint16_t *entries = at.step + STEP_ENTRIES;
    if (attributes == 1) {
        blocks[0].position = load_xyz(at.vertices);
        blocks[1].position = load_xyz(at.vertices + pitch);
        transform_pair_of_points(palette, entries, at.weights, rows, &blocks[0].position,
                                 &blocks[1].position);
        return;
    }
    UNROLLED (int c = 0; c < 3; c++) {
        struct coordinate sums[2];
        blend_pair_coordinate(palette, entries, at.weights, rows, c, sums);
        const float *from = pinned(at.vertices);
        UNROLLED (int b = 0; b < 2; b++) {
            const float *v = from + b * pitch;
            set_coordinate(&blocks[b].position, c, point_coordinate(sums[b], load_xyz(v)));
            set_coordinate(&blocks[b].normal, c,
                           direction_coordinate(sums[b], load_xyz(v + 3 * LANES)));
            if (attributes > TANGENT)
                set_coordinate(&blocks[b].tangent, c,
                               direction_coordinate(sums[b], load_xyz(v + 6 * LANES)));
        }
    }
}

#endif
