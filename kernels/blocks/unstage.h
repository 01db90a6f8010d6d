/* Copies a window from the stage to the output, in the caller's order. */
#ifndef SKINLAB_BLOCKS_UNSTAGE_H
#define SKINLAB_BLOCKS_UNSTAGE_H

#include "blocks/output.h"
#include "blocks/rows.h"

/* Loads a quad for each vertex of a block, and squeezes out the fourth words. */
INLINE void unstage_xyz(const char *plane, const size_t *offsets, char *to, bool stream)
{
    vector a = load_quads(plane, offsets, 4), b = load_quads(plane, offsets + 1, 4);
    vector c = load_quads(plane, offsets + 2, 4), d = load_quads(plane, offsets + 3, 4);
    vector ab = SHUFFLE(a, b, 2, 2, 0, 0), cd = SHUFFLE(c, d, 2, 2, 0, 0);
    const vector v[3] = {
        SHUFFLE(a, ab, 0, 1, 0, 2), /* a0 a1 a2 b0 */
        SHUFFLE(b, c, 1, 2, 0, 1),  /* b1 b2 c0 c1 */
        SHUFFLE(cd, d, 0, 2, 1, 2), /* c2 d0 d1 d2 */
    };
    store_joined(to, v, 3, stream);
}

INLINE void unstage_blocks(const struct stage *stage, const uint16_t *table, size_t count,
                           const struct span *spans, size_t span_count, size_t first, bool stream)
{
    char *to[MOST_ATTRIBUTES] = {0};
    UNROLLED (size_t s = 0; s < MOST_ATTRIBUTES; s++)
        if (s < span_count)
            to[s] = spans[s].at + first * XYZ_BYTES;
    ROLLED (size_t done = 0; done < count; done += LANES) {
        size_t offsets[LANES];
        /* Two at a time, since loads are what the copy runs out of. */
        UNROLLED (int lane = 0; lane < LANES; lane += 2) {
            uint32_t two;
            memcpy(&two, table + done + lane, sizeof two);
            OPAQUE(two);
            offsets[lane] = (uint16_t)two;
            offsets[lane + 1] = two >> 16;
        }
        UNROLLED (size_t s = 0; s < MOST_ATTRIBUTES; s++)
            if (s < span_count)
                unstage_xyz(stage->bytes + s * STAGE_PITCH, offsets, to[s] + done * XYZ_BYTES,
                            stream);
    }
}

/* Whether span s is xyz from the start of plane s to an array with no gaps. */
INLINE bool is_xyz_array(const struct output *output, size_t s)
{
    const struct span *span = &output->spans[s];
    return s < output->span_count && span->first_word == 4 * s && span->words == 3 &&
           span->stride == XYZ_BYTES;
}

/* The first `arrays` spans in one loop, which reads the table once for all. */
OUT_OF_LINE void unstage_arrays(const struct stage *stage, const uint16_t *table, size_t count,
                                const struct output *output, size_t arrays, size_t first)
{
    if (arrays == 1 && !output->stream)
        unstage_blocks(stage, table, count, output->spans, 1, first, false);
    else if (arrays == 1)
        unstage_blocks(stage, table, count, output->spans, 1, first, true);
    else if (arrays == 2)
        unstage_blocks(stage, table, count, output->spans, 2, first, output->stream);
    else
        unstage_blocks(stage, table, count, output->spans, 3, first, output->stream);
}

INLINE void copy_lines(const char *from, char *to, size_t bytes, bool stream)
{
    size_t done = 0;
    ROLLED (size_t end = stream ? bytes / VECTOR_BYTES * VECTOR_BYTES : 0; done < end;
            done += VECTOR_BYTES)
        store_streaming(to + done, load(from + done));
    memcpy(to + done, from + done, bytes - done);
}

/* Streaming stores must be whole vectors, so the vertices are first put together in L1. */
OUT_OF_LINE void stream_span(const struct stage *stage, const uint16_t *table, size_t count,
                             const struct span *span, char *to)
{
    enum { BATCH = 64 };
    _Alignas(CACHE_LINE) char batch[BATCH * STAGE_PLANES * QUAD_BYTES];
    for (size_t done = 0; done < count; done += BATCH) {
        size_t vertices = smaller(BATCH, count - done);
        skinlab_copy_span(stage, table + done, vertices, span, batch);
        copy_lines(batch, to + done * span->stride, vertices * span->stride, true);
    }
}

/* `table` has the `count` vertices from `first` on. */
static void unstage(const struct stage *stage, const uint16_t *table, size_t count,
                    const struct output *output, size_t first)
{
    size_t arrays = 0, in_blocks = count / LANES * LANES;
    while (SPECIALISED && is_xyz_array(output, arrays))
        arrays++;
    if (arrays > 0)
        unstage_arrays(stage, table, in_blocks, output, arrays, first);
    for (size_t s = 0; s < output->span_count; s++) {
        const struct span *span = &output->spans[s];
        bool streams = s >= arrays && output->stream && span->stride == span->words * WORD_BYTES;
        size_t done = s < arrays || streams ? in_blocks : 0;
        if (streams)
            stream_span(stage, table, in_blocks, span, span->at + first * span->stride);
        if (done < count)
            skinlab_copy_span(stage, table + done, count - done, span,
                              span->at + (first + done) * span->stride);
    }
}

#endif
