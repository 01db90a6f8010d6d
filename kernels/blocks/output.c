#include "blocks/output.h"

#include <string.h>

static void add_span(struct output *output, struct span span)
{
    struct span *last = output->span_count ? &output->spans[output->span_count - 1] : NULL;
    /* A span may run through several planes only if it starts with one. */
    if (last && last->first_word % 4 == 0 && last->first_word + last->words == span.first_word &&
        last->stride == span.stride &&
        (uintptr_t)last->at + last->words * WORD_BYTES == (uintptr_t)span.at) {
        last->words += span.words;
        return;
    }
    unsigned room = 4 - span.first_word % 4;
    if (span.words > room) {
        output->spans[output->span_count++] =
            (struct span){span.at, span.stride, span.first_word, room};
        span = (struct span){span.at + room * WORD_BYTES, span.stride, span.first_word + room,
                             span.words - room};
    }
    output->spans[output->span_count++] = span;
}

void skinlab_describe_output(struct format format, const skinlab_output *given, size_t begin,
                             size_t lanes, unsigned specialised, uint32_t flags,
                             struct output *output)
{
    size_t direction = direction_size(format.directions), whole_size = 0;
    const size_t sizes[FIELDS] = {XYZ_BYTES, format.attributes > NORMAL ? direction : 0,
                                  format.attributes > TANGENT ? direction : 0,
                                  format.uv_words * WORD_BYTES};
    char *const firsts[FIELDS] = {given->positions, given->normals, given->tangents,
                                  format.uv_words ? given->uvs : NULL};
    const size_t strides[FIELDS] = {given->position_stride, given->normal_stride,
                                    given->tangent_stride, format.uv_words ? given->uv_stride : 0};
    bool arrays = true, adjacent = true, aligned[FIELDS];
    for (int f = 0; f < FIELDS; whole_size += sizes[f++]) {
        output->at[f] = sizes[f] ? firsts[f] : NULL;
        output->strides[f] = sizes[f] && strides[f] ? strides[f] : sizes[f];
        uintptr_t at = (uintptr_t)output->at[f];
        arrays &= output->strides[f] == sizes[f];
        adjacent &= !sizes[f] || (at == (uintptr_t)firsts[POSITION] + whole_size &&
                                  output->strides[f] == strides[POSITION]);
        aligned[f] = (at + begin * output->strides[f]) % (lanes * WORD_BYTES) == 0;
    }
    bool whole = adjacent && strides[POSITION] == whole_size;
    output->format = format;
    output->whole = whole;
    output->scatters = adjacent && can_scatter(format, specialised);
    if (is_packed_vertex(format) && has_own_loops(format, specialised))
        output->best = whole ? TO_VERTICES : TO_STAGE;
    else
        output->best = arrays ? TO_ARRAYS : output->scatters ? TO_SCATTER : TO_STAGE;
    output->stream = flags & SKINLAB_SKIN_STREAM && aligned[POSITION] &&
                     (whole || (arrays && aligned[NORMAL] && aligned[TANGENT] && aligned[UV]));

    output->span_count = 0;
    for (unsigned f = 0, word = 0; f < FIELDS; f++) {
        unsigned words = (unsigned)sizes[f] / WORD_BYTES;
        if (words > 0)
            add_span(output, (struct span){output->at[f], output->strides[f], word, words});
        word += is_floats(format) ? 4 : words;
    }
}

INLINE void copy_vertex(const char *from, char *to, size_t bytes)
{
    memcpy(to, from, smaller(bytes, QUAD_BYTES));
    if (bytes > QUAD_BYTES)
        memcpy(to + QUAD_BYTES, from + STAGE_PITCH, smaller(bytes - QUAD_BYTES, QUAD_BYTES));
    if (bytes > 2 * QUAD_BYTES)
        memcpy(to + 2 * QUAD_BYTES, from + 2 * STAGE_PITCH, bytes - 2 * QUAD_BYTES);
}

/* With a constant size, each memcpy is one or two moves. */
INLINE void copy_vertices(const char *from, const uint16_t *table, size_t count, char *to,
                          size_t stride, size_t words)
{
    ROLLED (; count >= 2; count -= 2, table += 2, to += 2 * stride) {
        size_t first = table[0], second = table[1];
        copy_vertex(from + first, to, words * WORD_BYTES);
        copy_vertex(from + second, to + stride, words * WORD_BYTES);
    }
    if (count)
        copy_vertex(from + table[0], to, words * WORD_BYTES);
}

void skinlab_copy_span(const struct stage *stage, const uint16_t *table, size_t count,
                       const struct span *span, char *to)
{
    const char *from =
        stage->bytes + span->first_word / 4 * STAGE_PITCH + span->first_word % 4 * WORD_BYTES;
#define CASE(words)                                                                                \
    case words:                                                                                    \
        copy_vertices(from, table, count, to, span->stride, words);                                \
        break;
    /* The largest vertex has three xyz and two words of uv. */
    switch (span->words) {
        CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) CASE(9) CASE(10) CASE(11)
    }
}

void skinlab_grow_box(skinlab_box *box, const char *xyz)
{
    skinlab_box point;
    memcpy(point.min, xyz, XYZ_BYTES);
    memcpy(point.max, xyz, XYZ_BYTES);
    skinlab_merge_boxes(box, &point);
}
