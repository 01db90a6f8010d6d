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

/* In plain C this is thousands of bytes, so there it is not repeated for each kind of step. */
OUT_OF_LINE void transform_block_once(const struct matrices *m, const float *rows,
                                      unsigned attributes, struct block *block)
{
    transform_block(*m, rows, attributes, block);
}

/* Does the steps of one kind from `at` on, and returns how many. Inverse transposes need a second
 * blend, of `extras`. An inverse union does both; any other step is run again, `normals_alone`. */
INLINE size_t transform_run(enum step_kind kind, struct format format, const float *palette,
                            const float *extras, struct place at, bool normals_alone,
                            struct block *blocks)
{
    size_t count = 0, first_kind = at.step[STEP_KIND];
    do {
        const uint16_t *entries = at.step + STEP_ENTRIES;
        size_t rows = at.step[STEP_ROWS];
        struct matrices m =
            kind == STEP_QUATERNIONS ? blend_quaternions(palette, entries, at.weights, rows)
            : kind == STEP_GATHER    ? blend_gather(palette, entries, at.weights, rows)
                                     : blend_union(palette, entries, at.weights, LANES, rows);
        if (kind == STEP_INVERSE_UNION) {
            struct block *block = &blocks[count];
            if (format.attributes > TANGENT)
                block->tangent = transform_directions(m, load_xyz(at.vertices + 6 * LANES));
            block->position = transform_points(m, load_xyz(at.vertices));
            m = blend_union(extras, entries, at.weights, LANES, rows);
        }
        if (normals_alone || kind == STEP_INVERSE_UNION)
            blocks[count].normal = transform_directions(m, load_xyz(at.vertices + 3 * LANES));
        else if (SPECIALISED)
            transform_block(m, at.vertices, format.attributes, &blocks[count]);
        else
            transform_block_once(&m, at.vertices, format.attributes, &blocks[count]);
        at.step += step_numbers(kind, rows, LANES);
        at.weights += rows * LANES;
        at.vertices += block_rows(format) * LANES;
    } while (++count < BATCH_BLOCKS && at.step[STEP_KIND] == first_kind);
    return count;
}

/* Gathers, quaternions and inverse transposes are not in every copy of the loops, but here. */
OUT_OF_LINE size_t transform_batch(const struct blocks *mesh, const float *palette,
                                   const uint16_t *step, const float *weights,
                                   const float *vertices, struct block *blocks)
{
    const float *extras = palette + mesh->entry_count * MATRIX_FLOATS;
    struct place at = {step, weights, vertices};
    if (step[STEP_KIND] == STEP_QUATERNIONS)
        return transform_run(STEP_QUATERNIONS, mesh->format, extras, extras, at, false, blocks);
    if (SPECIALISED && step[STEP_KIND] == STEP_INVERSE_UNION)
        return transform_run(STEP_INVERSE_UNION, mesh->format, palette, extras, at, false, blocks);
    size_t count = 0;
    ROLLED (int turn = 0; turn <= mesh->bound.inverse_transpose; turn++, palette = extras)
        count = SPECIALISED && step[STEP_KIND] == STEP_GATHER
                    ? transform_run(STEP_GATHER, mesh->format, palette, extras, at, turn, blocks)
                    : transform_run(STEP_UNION, mesh->format, palette, extras, at, turn, blocks);
    return count;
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
            vector position = point_coordinate(sums[b], load_xyz(v));
            vector normal = direction_coordinate(sums[b], load_xyz(v + 3 * LANES));
            SETTLE(position, normal);
            set_coordinate(&blocks[b].position, c, position);
            set_coordinate(&blocks[b].normal, c, normal);
            if (attributes > TANGENT)
                set_coordinate(&blocks[b].tangent, c,
                               direction_coordinate(sums[b], load_xyz(v + 6 * LANES)));
        }
    }
}

#endif
