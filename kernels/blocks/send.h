/* From a block's transformed rows to the output or the stage: the box, renormalising, packing, and
 * turning rows into vertices. Skinning and the separate pass both end here. */
#ifndef SKINLAB_BLOCKS_SEND_H
#define SKINLAB_BLOCKS_SEND_H

#include "blocks/output.h"
#include "blocks/rows.h"

#include <float.h>

/* A box per lane. */
struct extent {
    struct xyz low, high;
};

/* Where the next block goes. */
struct sink {
    struct format format;
    enum route route;
    bool stream;
    char *positions, *normals, *tangents, *uvs; /* with one destination, it is `positions` */
    struct extent *extent;                      /* if format.bounds */
    /* For TO_SCATTER, where `positions` stays at the window's first vertex. */
    const uint16_t *lane_vertices;
    size_t stride;
};

INLINE struct extent empty_extent(void)
{
    vector most = splat(INFINITY), least = splat(-INFINITY);
    return (struct extent){{most, most, most}, {least, least, least}};
}

INLINE void grow_extent(struct extent *extent, struct xyz first, struct xyz second)
{
    extent->low.x = minimum(minimum(first.x, second.x), extent->low.x);
    extent->low.y = minimum(minimum(first.y, second.y), extent->low.y);
    extent->low.z = minimum(minimum(first.z, second.z), extent->low.z);
    extent->high.x = maximum(maximum(first.x, second.x), extent->high.x);
    extent->high.y = maximum(maximum(first.y, second.y), extent->high.y);
    extent->high.z = maximum(maximum(first.z, second.z), extent->high.z);
}

OUT_OF_LINE void merge_extent(skinlab_box *box, const struct extent *extent)
{
    float rows[6][LANES];
    memcpy(rows, extent, sizeof rows);
    ROLLED (int lane = 0; lane < LANES; lane++) {
        for (int c = 0; c < 3; c++) {
            box->min[c] = rows[c][lane] < box->min[c] ? rows[c][lane] : box->min[c];
            box->max[c] = rows[3 + c][lane] > box->max[c] ? rows[3 + c][lane] : box->max[c];
        }
    }
}

/* FLT_MIN keeps zero as zero. */
INLINE vector reciprocal_length(struct xyz v)
{
    vector square = multiply_add(v.x, v.x, splat(FLT_MIN));
    return reciprocal_root(multiply_add(v.z, v.z, multiply_add(v.y, v.y, square)));
}

INLINE vector clamp(vector v)
{
    return minimum(maximum(v, splat(-1)), splat(1));
}

/* Floats from 2^23 up are whole numbers, held in the low bits. So adding 2^23 + 2^(bits - 1) rounds
 * v * scale, and leaves it in a field of `bits` with its top bit flipped. The rest of the word is
 * ROUNDER_BITS. Shifting drops those, and one exclusive or cancels all that is left over. */
enum { ROUNDER_BITS = 0x4b000000, ONE_BITS = 0x3f800000 };

INLINE vector round_to_field(vector v, vector scale, int bits)
{
    return multiply_add(v, scale, splat_bits(ROUNDER_BITS + (1u << (bits - 1))));
}

/* `sign` is 1 or -1, or NULL for a normal. */
INLINE vector pack_snorm10(struct xyz v, vector scale, const vector *sign)
{
    vector word = bit_xor(round_to_field(v.x, scale, 10),
                          bit_xor(SHIFT_LEFT(round_to_field(v.y, scale, 10), 10),
                                  SHIFT_LEFT(round_to_field(v.z, scale, 10), 20)));
    uint32_t left_over = ROUNDER_BITS | 1u << 9 | 1u << 19 | 1u << 29;
    if (!sign)
        return bit_xor(word, splat_bits(left_over));
    /* In two bits, 1 is 01 and -1 is 11: the float's sign bit, and a bit that is always set. */
    return bit_xor(word, bit_xor(*sign, splat_bits(left_over ^ ONE_BITS ^ 1u << 30)));
}

INLINE vector pack_snorm16_pair(vector low, vector high)
{
    vector scale = splat(32767);
    vector word =
        bit_xor(round_to_field(low, scale, 16), SHIFT_LEFT(round_to_field(high, scale, 16), 16));
    return bit_xor(word, splat_bits(ROUNDER_BITS | 1u << 15 | 1u << 31));
}

/* Writes a direction's rows of words, and returns how many there are. */
INLINE int pack_direction(struct xyz v, const vector *sign, struct format format, vector *words)
{
    skinlab_directions directions = format.directions;
    /* A renormalised coordinate is at most 1.0004, which ten bits round to 1 with no clamp. */
    if (directions == SKINLAB_DIRECTIONS_SNORM10 && !RARELY(!format.unit)) {
        words[0] = pack_snorm10(v, multiply(reciprocal_length(v), splat(511)), sign);
        return 1;
    }
    v = scale_xyz(v, RARELY(!format.unit) ? splat(1) : reciprocal_length(v));
    if (directions == SKINLAB_DIRECTIONS_FLOAT) {
        words[0] = v.x;
        words[1] = v.y;
        words[2] = v.z;
        return 3;
    }
    v = (struct xyz){clamp(v.x), clamp(v.y), clamp(v.z)};
    if (directions == SKINLAB_DIRECTIONS_SNORM10) {
        words[0] = pack_snorm10(v, splat(511), sign);
        return 1;
    }
    words[0] = pack_snorm16_pair(v.x, v.y);
    words[1] = pack_snorm16_pair(v.z, sign ? *sign : splat(0));
    return 2;
}

INLINE void store_plane(char *to, struct four vertices)
{
    store(to, vertices.a);
    store(to + VECTOR_BYTES, vertices.b);
    store(to + 2 * VECTOR_BYTES, vertices.c);
    store(to + 3 * VECTOR_BYTES, vertices.d);
}

INLINE void send_to_array(char **to, const vector *words, int count, bool stream)
{
    if (count == 1)
        store_vertices(*to, words, 1, stream);
    else if (count == 2)
        store_vertices(*to, words, 2, stream);
    else if (count == 3)
        store_vertices(*to, words, 3, stream);
    else
        store_vertices(*to, words, PACKED_VERTEX_WORDS, stream);
    *to += count * VECTOR_BYTES;
}

/* A block's vertices as rows of words: the position, the directions as they are written, the uv. */
struct words {
    vector rows[3 * MOST_ATTRIBUTES + 4];
};

INLINE void make_words(const struct block *block, struct format format, struct words *words)
{
    vector *row = words->rows;
    *row++ = block->position.x;
    *row++ = block->position.y;
    *row++ = block->position.z;
    if (format.attributes > NORMAL)
        row += pack_direction(block->normal, NULL, format, row);
    if (format.attributes > TANGENT)
        row += pack_direction(block->tangent, &block->sign, format, row);
    row[0] = block->uv[0];
    row[1] = block->uv[1];
    /* What fills up the last quad does not matter. */
    row[2] = row[3] = row[0];
}

INLINE void send_to_arrays(struct sink *sink, const vector *rows, struct format format, bool stream)
{
    int direction_words = format.directions == SKINLAB_DIRECTIONS_FLOAT     ? 3
                          : format.directions == SKINLAB_DIRECTIONS_SNORM16 ? 2
                                                                            : 1;
    const vector *uvs = rows + 3 + (format.attributes - 1) * direction_words;
    send_to_array(&sink->positions, rows, 3, stream);
    if (format.attributes > NORMAL)
        send_to_array(&sink->normals, rows + 3, direction_words, stream);
    if (format.attributes > TANGENT)
        send_to_array(&sink->tangents, rows + 3 + direction_words, direction_words, stream);
    if (format.uv_words == 1)
        send_to_array(&sink->uvs, uvs, 1, stream);
    if (format.uv_words == 2)
        send_to_array(&sink->uvs, uvs, 2, stream);
}

INLINE void send_to_stage(struct sink *sink, const vector *rows, struct format format)
{
    int pitch = is_floats(format) ? 3 : 4;
    UNROLLED (int plane = 0; plane < STAGE_PLANES; plane++) {
        const vector *v = rows + pitch * plane;
        int left = (int)vertex_words(format) - pitch * plane;
        if (left > 3 && pitch == 4)
            store_plane(sink->positions + plane * STAGE_PITCH, transpose(v[0], v[1], v[2], v[3]));
        else if (left > 0)
            store_plane(sink->positions + plane * STAGE_PITCH, transpose_three(v[0], v[1], v[2]));
    }
    sink->positions += LANES * QUAD_BYTES;
}

/* A vertex of 6 words is written as a quad and a pair; one of 9, as two quads and a word. */
INLINE void scatter(struct sink *sink, const vector *rows, int words)
{
    struct four first = transpose(rows[0], rows[1], rows[2], rows[3]);
    struct four second = transpose(rows[4], rows[5], rows[6], rows[7]);
    const vector firsts[4] = {first.a, first.b, first.c, first.d};
    const vector seconds[4] = {second.a, second.b, second.c, second.d};
    const vector pairs[2] = {zip_low(rows[4], rows[5]), zip_high(rows[4], rows[5])};
    UNROLLED (int lane = 0; lane < LANES; lane++) {
        char *to = sink->positions + sink->lane_vertices[lane] * sink->stride;
        int i = lane % 4, quad = lane / 4;
        store_words(to, firsts[i], quad, 0, 4);
        if (words == 6) {
            store_words(to + QUAD_BYTES, pairs[i / 2], quad, i % 2 * 2, 2);
        } else {
            store_words(to + QUAD_BYTES, seconds[i], quad, 0, 4);
            store_words(to + 2 * QUAD_BYTES, rows[8], quad, i, 1);
        }
    }
    sink->lane_vertices += LANES;
}

INLINE void send_words(struct sink *sink, const vector *rows, struct format format,
                       enum route route)
{
    if (route == TO_ARRAYS)
        send_to_arrays(sink, rows, format, sink->stream);
    else if (route == TO_VERTICES)
        send_to_array(&sink->positions, rows, PACKED_VERTEX_WORDS, sink->stream);
    else if (route == TO_SCATTER)
        scatter(sink, rows, (int)vertex_words(format));
    else
        send_to_stage(sink, rows, format);
}

/* Sends one block or two. With the route and the format's attributes and directions as constants,
 * every word has a fixed register, and all that does not apply falls away. */
INLINE void send(struct sink *sink, struct format format, enum route route,
                 const struct block *blocks, int count, bool twice)
{
    struct words first, second;
    make_words(&blocks[0], format, &first);
    if (count == 2)
        make_words(&blocks[1], format, &second);
    if (RARELY(format.bounds))
        grow_extent(sink->extent, blocks[0].position, blocks[count - 1].position);
    send_words(sink, first.rows, format, route);
    if (twice)
        send_words(sink, first.rows, format, route);
    if (count == 2)
        send_words(sink, second.rows, format, route);
    if (count == 2 && twice)
        send_words(sink, second.rows, format, route);
}

/* The format, with the compiler told what it holds. */
INLINE struct format known_as(struct format format, unsigned attributes,
                              skinlab_directions directions, unsigned uv_words)
{
    return (struct format){attributes, directions, uv_words, format.unit, format.bounds};
}

/* For the jobs that have no loops of their own. They go to arrays or to the stage. */
OUT_OF_LINE void send_any(struct sink *given, const struct block *blocks, size_t count)
{
    struct sink sink = *given;
    struct format format = sink.format;
    ROLLED (const struct block *block = blocks; block < blocks + count; block++) {
        struct words words;
        make_words(block, format, &words);
        if (format.bounds)
            grow_extent(sink.extent, block->position, block->position);
        if (SPECIALISED && sink.route == TO_ARRAYS)
            send_to_arrays(&sink, words.rows, format, sink.stream);
        else
            send_to_stage(&sink, words.rows, format);
    }
    *given = sink;
}

/* To the output, from the vertex `first` on. */
INLINE struct sink output_sink(const struct output *output, enum route route, size_t first,
                               struct extent *extent)
{
    char *at[FIELDS];
    UNROLLED (int f = 0; f < FIELDS; f++)
        at[f] = output->at[f] ? output->at[f] + first * output->strides[f] : NULL;
    return (struct sink){
        .format = output->format,
        .route = route,
        .stream = output->stream,
        .positions = at[POSITION],
        .normals = at[NORMAL],
        .tangents = at[TANGENT],
        .uvs = at[UV],
        .extent = extent,
        .stride = output->strides[POSITION],
    };
}

INLINE struct sink stage_sink(const struct output *output, struct stage *stage,
                              struct extent *extent)
{
    return (struct sink){
        .format = output->format, .route = TO_STAGE, .positions = stage->bytes, .extent = extent};
}

#endif
