/* The hot loops: one walk over a window's block stream. */
#ifndef SKINLAB_BLOCKS_WALK_H
#define SKINLAB_BLOCKS_WALK_H

#include "blocks/send.h"
#include "blocks/transform.h"

struct walk {
    const struct blocks *mesh;
    const float *palette;
    struct place at;
    const float *morphed; /* the vertices after STEP_MORPHED */
    /* The next window is prefetched, so many bytes with each block; or 0. */
    uintptr_t ahead;
    size_t bytes_ahead;
};

/* What one copy of the loops knows of its job. */
struct copy {
    struct format format;
    enum route route;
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

/* The same for steps of one block: gathers, or unions whether written once or twice. */
INLINE void walk_ones(struct walk *walk, struct sink *sink, struct copy copy, enum step_kind kind)
{
    unsigned attributes = copy.format.attributes;
    bool gathers = kind == STEP_GATHER;
    while (gathers ? walk->at.step[STEP_KIND] == kind
                   : walk->at.step[STEP_KIND] <= STEP_UNION_TWICE) {
        struct place at = walk->at;
        size_t rows = at.step[STEP_ROWS];
        bool twice = !gathers && LANES == TWIN_LANES && attributes == 1 &&
                     at.step[STEP_KIND] == STEP_UNION_TWICE;
        struct block block;
        transform_block(
            gathers ? blend_gather(walk->palette, at.step + STEP_ENTRIES, at.weights, rows)
                    : blend_union(walk->palette, at.step + STEP_ENTRIES, at.weights, LANES, rows),
            at.vertices, attributes, &block);
        take_other_rows(walk, copy.format, &block);
        send(sink, copy.format, copy.route, &block, 1, twice);
        finish_step(walk, kind, rows);
    }
}

INLINE void walk_batch(struct walk *walk, struct sink *sink, struct format format, enum route route,
                       bool any)
{
    struct block blocks[BATCH_BLOCKS];
    enum step_kind kind = walk->at.step[STEP_KIND];
    size_t count = transform_batch(walk->mesh, walk->palette, walk->at.step, walk->at.weights,
                                   walk->at.vertices, blocks);
    ROLLED (size_t b = 0; b < count; b++) {
        take_other_rows(walk, format, &blocks[b]);
        if (!any)
            send(sink, format, route, &blocks[b], 1, false);
        finish_step(walk, kind, walk->at.step[STEP_ROWS]);
    }
    if (any)
        send_any(sink, blocks, count);
}

INLINE void enter_morphed(struct walk *walk)
{
    walk->at.step++;
    walk->at.vertices = walk->morphed;
}

/* Like steps come in long runs, and each kind has a loop to itself. */
INLINE void walk_steps(struct walk walk, struct sink sink, struct copy copy)
{
    for (;;) {
        walk_twos(&walk, &sink, copy, STEP_PAIR);
        if (LANES == TWIN_LANES && copy.format.attributes == 1)
            walk_twos(&walk, &sink, copy, STEP_PAIR_TWICE);
        if (LANES == TWIN_LANES && copy.format.attributes == 2)
            walk_twos(&walk, &sink, copy, STEP_ECHO);
        walk_ones(&walk, &sink, copy, STEP_UNION);
        /* A mesh with no locality is all gathers, and takes this route. Others have few. */
        if (LANES > LEAST_LANES && copy.route == TO_ARRAYS && copy.format.attributes <= TANGENT &&
            !walk.mesh->bound.inverse_transpose)
            walk_ones(&walk, &sink, copy, STEP_GATHER);
        if (walk.at.step[STEP_KIND] == STEP_END)
            return;
        if (walk.at.step[STEP_KIND] == STEP_MORPHED)
            enter_morphed(&walk);
        else if (walk.at.step[STEP_KIND] > STEP_UNION_TWICE && walk.at.step[STEP_KIND] < STEP_PAIR)
            walk_batch(&walk, &sink, copy.format, copy.route, false);
    }
}

/* The less a loop has to decide and remember, the faster it is. So the loops are compiled once for
 * each common format and route, and once for all other jobs. */
#define DEFINE_WALK(name, attributes, packed, route)                                               \
    OUT_OF_LINE void name(const struct walk *walk, const struct sink *sink)                        \
    {                                                                                              \
        skinlab_directions as = (packed) ? SKINLAB_DIRECTIONS_SNORM10 : SKINLAB_DIRECTIONS_FLOAT;  \
        struct copy copy = {known_as(sink->format, attributes, as, packed), route};                \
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
DEFINE_WALK(packed_to_stage, 3, true, TO_STAGE)

/* Bind makes no steps of two blocks for these jobs. */
OUT_OF_LINE void any_to_any(const struct walk *start, const struct sink *given)
{
    struct walk walk = *start;
    struct sink sink = *given;
    while (walk.at.step[STEP_KIND] != STEP_END) {
        if (walk.at.step[STEP_KIND] == STEP_MORPHED)
            enter_morphed(&walk);
        walk_batch(&walk, &sink, sink.format, sink.route, true);
    }
}

/* With AVX2, this common job gains 5% by having nothing at all to decide. */
OUT_OF_LINE void plain_normals_to_arrays(const struct walk *start, const struct sink *given)
{
    struct walk walk = *start;
    struct sink sink = *given;
    walk.bytes_ahead = 0;
    sink.stream = false;
    walk_steps(walk, sink, (struct copy){{.attributes = 2, .unit = true}, TO_ARRAYS});
}

static void walk_window(const struct walk *walk, const struct sink *sink)
{
    struct format format = sink->format;
    bool plain = format.unit && !format.bounds && !sink->stream && !walk->bytes_ahead;
    if (!SPECIALISED || !has_own_loops(format, SPECIALISED))
        any_to_any(walk, sink);
    else if (format.attributes == 1)
        (sink->route == TO_ARRAYS ? positions_to_arrays : positions_to_stage)(walk, sink);
    else if (LANES == TWIN_LANES && format.attributes == 2 && sink->route == TO_ARRAYS && plain)
        plain_normals_to_arrays(walk, sink);
    else if (SPECIALISED == 2 || format.attributes == 2)
        (sink->route == TO_ARRAYS  ? normals_to_arrays
         : sink->route == TO_STAGE ? normals_to_stage
                                   : normals_to_scatter)(walk, sink);
    else if (is_floats(format))
        (sink->route == TO_ARRAYS  ? tangents_to_arrays
         : sink->route == TO_STAGE ? tangents_to_stage
                                   : tangents_to_scatter)(walk, sink);
    else
        (sink->route == TO_VERTICES ? packed_to_vertices : packed_to_stage)(walk, sink);
}

#endif
