/* The hot loops: one walk over a window's block stream. */
#ifndef SKINLAB_BLOCKS_WALK_H
#define SKINLAB_BLOCKS_WALK_H

#include "blocks/send.h"
#include "blocks/transform.h"

struct walk {
    const struct blocks *mesh;
    const float *palette;
    struct place at;
    /* The next window is prefetched, so many bytes with each block; or 0. */
    uintptr_t ahead;
    size_t bytes_ahead;
};

/* What one copy of the loops knows of its job. */
struct copy {
    struct format format;
    enum route route;
    bool any; /* it knows nothing, does a block at a time and leaves the rest to send_any */
};

/* Adds the rows that are only copied, and moves on to the next block's. */
INLINE void take_other_rows(struct walk *walk, struct format format, struct block *block)
{
    const float *row = walk->at.vertices + 3 * format.attributes * LANES;
    walk->at.vertices += block_rows(format) * LANES;
    block->sign = has_signs(format) ? load(row) : splat(0);
    row += has_signs(format) * LANES;
    block->uv[0] = format.uv_words > 0 ? load(row) : splat(0);
    block->uv[1] = format.uv_words > 1 ? load(row + LANES) : splat(0);
}

INLINE void finish_step(struct walk *walk, enum step_kind kind, size_t rows)
{
    walk->at.step += step_numbers(kind, rows, LANES);
    walk->at.weights += weighted_blocks(kind) * rows * LANES;
    if (RARELY(walk->bytes_ahead)) {
        uintptr_t line = walk->ahead;
        walk->ahead += step_blocks(kind) * walk->bytes_ahead;
        ROLLED (; line < walk->ahead; line += CACHE_LINE)
            PREFETCH((const void *)line);
    }
}

/* The steps of one kind of two blocks, for as long as they follow each other. */
INLINE void walk_twos(struct walk *walk, struct sink *sink, struct copy copy, enum step_kind kind)
{
    size_t pitch = block_rows(copy.format) * LANES;
    unsigned attributes = copy.format.attributes;
    while (walk->at.step[STEP_KIND] == kind) {
        struct place at = walk->at;
        size_t rows = at.step[STEP_ROWS];
        struct block blocks[2];
        if (kind == STEP_ECHO) {
            struct matrices m =
                blend_union(walk->palette, at.step + STEP_ENTRIES, at.weights, LANES, rows);
            transform_block(m, at.vertices, attributes, &blocks[0]);
            transform_block(m, at.vertices + pitch, attributes, &blocks[1]);
        } else {
            transform_pair(walk->palette, at, rows, pitch, attributes, blocks);
        }
        take_other_rows(walk, copy.format, &blocks[0]);
        take_other_rows(walk, copy.format, &blocks[1]);
        send(sink, copy.format, copy.route, blocks, 2, kind == STEP_PAIR_TWICE);
        finish_step(walk, kind, rows);
    }
}

/* Any step, a block at a time. */
INLINE void walk_step(struct walk *walk, struct sink *sink, struct copy copy, enum step_kind kind)
{
    const uint16_t *step = walk->at.step;
    size_t rows = step[STEP_ROWS], pitch = weighted_blocks(kind) * LANES;
    unsigned attributes = copy.format.attributes;
    bool twice = attributes == 1 && kind == STEP_UNION_TWICE;
    ROLLED (size_t b = 0; b < step_blocks(kind); b++) {
        const float *weights = walk->at.weights + b * (pitch - LANES);
        struct block block, slow;
        if (RARELY(!SPECIALISED || (kind > STEP_UNION_TWICE && kind < STEP_PAIR))) {
            transform_slowly(walk->mesh, walk->palette, step, weights, walk->at.vertices, &slow);
            /* Field by field, so that `block` need not be in memory. */
            block.position = slow.position;
            if (attributes > NORMAL)
                block.normal = slow.normal;
            if (attributes > TANGENT)
                block.tangent = slow.tangent;
        } else {
            transform_block(blend_union(walk->palette, step + STEP_ENTRIES, weights, pitch, rows),
                            walk->at.vertices, attributes, &block);
        }
        take_other_rows(walk, copy.format, &block);
        if (copy.any)
            send_any(sink, &block);
        else
            send(sink, copy.format, copy.route, &block, 1, twice);
    }
    finish_step(walk, kind, rows);
}

/* Like steps come in long runs. */
INLINE void walk_steps(struct walk walk, struct sink sink, struct copy copy)
{
    while (walk.at.step[STEP_KIND] != STEP_END) {
        if (!copy.any)
            walk_twos(&walk, &sink, copy, STEP_PAIR);
        if (!copy.any && copy.format.attributes == 1)
            walk_twos(&walk, &sink, copy, STEP_PAIR_TWICE);
        if (!copy.any && copy.format.attributes == 2)
            walk_twos(&walk, &sink, copy, STEP_ECHO);
        while (walk.at.step[STEP_KIND] < (copy.any ? STEP_END : STEP_PAIR))
            walk_step(&walk, &sink, copy, walk.at.step[STEP_KIND]);
    }
}

/* The less a loop has to decide and remember, the faster it is. So the loops are compiled once for
 * each common format and route, and once for all other jobs. */
#define DEFINE_WALK(name, attributes, packed, route)                                               \
    OUT_OF_LINE void name(const struct walk *walk, const struct sink *sink)                        \
    {                                                                                              \
        skinlab_directions as = (packed) ? SKINLAB_DIRECTIONS_SNORM10 : SKINLAB_DIRECTIONS_FLOAT;  \
        struct copy copy = {known_as(sink->format, attributes, as, packed), route, false};         \
        walk_steps(*walk, *sink, copy);                                                            \
    }
DEFINE_WALK(positions_to_arrays, 1, false, TO_ARRAYS)
DEFINE_WALK(positions_to_stage, 1, false, TO_STAGE)
DEFINE_WALK(normals_to_arrays, 2, false, TO_ARRAYS)
DEFINE_WALK(normals_to_scatter, 2, false, TO_SCATTER)
DEFINE_WALK(normals_to_stage, 2, false, TO_STAGE)
DEFINE_WALK(tangents_to_arrays, 3, false, TO_ARRAYS)
DEFINE_WALK(tangents_to_scatter, 3, false, TO_SCATTER)
DEFINE_WALK(tangents_to_stage, 3, false, TO_STAGE)
DEFINE_WALK(packed_to_vertices, 3, true, TO_VERTICES)
DEFINE_WALK(packed_to_scatter, 3, true, TO_SCATTER)

OUT_OF_LINE void any_to_any(const struct walk *walk, const struct sink *sink)
{
    walk_steps(*walk, *sink, (struct copy){sink->format, sink->route, true});
}

static void walk_window(const struct walk *walk, const struct sink *sink)
{
    void (*const floats[MOST_ATTRIBUTES][TO_STAGE + 1])(const struct walk *,
                                                        const struct sink *) = {
        {positions_to_arrays, NULL, NULL, positions_to_stage},
        {normals_to_arrays, NULL, normals_to_scatter, normals_to_stage},
        {tangents_to_arrays, NULL, tangents_to_scatter, tangents_to_stage},
    };
    if (SPECIALISED && is_floats(sink->format))
        floats[sink->format.attributes - 1][sink->route](walk, sink);
    else if (SPECIALISED && sink->route == TO_VERTICES)
        packed_to_vertices(walk, sink);
    else if (SPECIALISED && sink->route == TO_SCATTER)
        packed_to_scatter(walk, sink);
    else
        any_to_any(walk, sink);
}

#endif
