/* The separate passes, for kernels that cannot pack or bound. */
#ifndef SKINLAB_BLOCKS_PASSES_H
#define SKINLAB_BLOCKS_PASSES_H

#include "blocks/send.h"
#include "blocks/unstage.h"

enum {
    SIGN = FIELDS, /* one more source than a vertex has fields */
    SOURCES,
    PASS_VERTICES = 256, /* at a time, where they go by the stage */
    /* A load takes a quad, and so may reach over the next three vertices. */
    PASS_REACH = 3
};

/* Where the pass reads, at its next vertex. */
struct sources {
    const char *at[SOURCES];
    size_t strides[SOURCES];
};

INLINE struct xyz load_source_xyz(struct sources *sources, int field)
{
    const char *from = sources->at[field];
    sources->at[field] += LANES * sources->strides[field];
    if (sources->strides[field] == XYZ_BYTES)
        return load_gapless_xyz(from);
    struct four rows = load_vertices(from, sources->strides[field]);
    return (struct xyz){rows.a, rows.b, rows.c};
}

INLINE struct four load_source_words(struct sources *sources, int field)
{
    const char *from = sources->at[field];
    sources->at[field] += LANES * sources->strides[field];
    if (sources->strides[field] == WORD_BYTES)
        return (struct four){load(from), splat(0), splat(0), splat(0)};
    return load_vertices(from, sources->strides[field]);
}

INLINE void load_block(struct sources *sources, struct format format, struct block *block)
{
    block->position = load_source_xyz(sources, POSITION);
    block->sign = block->uv[0] = block->uv[1] = splat(0);
    if (format.attributes > NORMAL)
        block->normal = load_source_xyz(sources, NORMAL);
    if (format.attributes > TANGENT)
        block->tangent = load_source_xyz(sources, TANGENT);
    if (has_signs(format)) {
        /* Adding zero turns -0, which is not negative, into 0. */
        vector sign = add(load_source_words(sources, SIGN).a, splat(0));
        block->sign = bit_xor(bit_and(sign, splat_bits(0x80000000)), splat(1));
    }
    if (format.uv_words > 0) {
        struct four uvs = load_source_words(sources, UV);
        block->uv[0] = uvs.a;
        block->uv[1] = uvs.b;
    }
}

/* The packed vertex has a loop of its own, as it has in skinning. */
OUT_OF_LINE void pack_to(const struct sources *from, size_t count, const struct sink *to)
{
    struct sources sources = *from;
    size_t left = round_up(count, LANES) / LANES;
    if (SPECIALISED > TANGENT && to->route == TO_VERTICES) {
        struct sink sink = *to;
        struct format format = {3, SKINLAB_DIRECTIONS_SNORM10, 1, false, sink.format.bounds};
        ROLLED (; left > 0; left--) {
            struct block block;
            load_block(&sources, format, &block);
            send(&sink, format, TO_VERTICES, &block, 1, false);
        }
    }
    struct sink sink = *to;
    for (size_t batch; left > 0; left -= batch) {
        struct block blocks[BATCH_BLOCKS];
        batch = smaller(left, BATCH_BLOCKS);
        ROLLED (size_t b = 0; b < batch; b++)
            load_block(&sources, to->format, &blocks[b]);
        send_any(&sink, blocks, batch);
    }
}

OUT_OF_LINE struct sources sources_at(const skinlab_mesh *mesh, const skinlab_output *floats,
                                      const size_t *sizes, size_t vertex)
{
    /* With a stride of 0, these stand in for a mesh that has no signs. */
    static const float positive[4] = {0};
    struct sources sources = {
        {floats->positions, floats->normals, floats->tangents, mesh->uvs,
         (const char *)(mesh->tangent_signs ? mesh->tangent_signs : positive)},
        {floats->position_stride, floats->normal_stride, floats->tangent_stride, mesh->uv_stride,
         mesh->tangent_signs ? mesh->tangent_sign_stride : 0},
    };
    for (int s = 0; s < SOURCES; s++)
        if (sizes[s])
            sources.at[s] += vertex * sources.strides[s];
    return sources;
}

/* The last few vertices are copied to where a quad of each can be read, and the last one is
 * repeated to fill the blocks. */
OUT_OF_LINE void pack_last(struct sources sources, const size_t *sizes, size_t count,
                           const struct sink *sink)
{
    char quads[SOURCES][2 * LANES][QUAD_BYTES] = {0};
    ROLLED (int s = 0; s < SOURCES; s++) {
        for (size_t i = 0; sizes[s] && i < round_up(count, LANES); i++)
            memcpy(quads[s][i], sources.at[s] + smaller(i, count - 1) * sources.strides[s],
                   sizes[s]);
        sources.at[s] = quads[s][0];
        sources.strides[s] = QUAD_BYTES;
    }
    pack_to(&sources, count, sink);
}

/* How many vertices of a range can be loaded where they are, in whole blocks. */
INLINE size_t loadable(size_t count)
{
    return (larger(count, PASS_REACH) - PASS_REACH) / LANES * LANES;
}

static void pack(const skinlab_mesh *mesh, struct format format, const skinlab_output *floats,
                 size_t begin, size_t end, const skinlab_output *given, uint32_t flags)
{
    const size_t sizes[SOURCES] = {XYZ_BYTES, format.attributes > NORMAL ? XYZ_BYTES : 0,
                                   format.attributes > TANGENT ? XYZ_BYTES : 0,
                                   format.uv_words * WORD_BYTES, has_signs(format) * sizeof(float)};
    format.unit = false;
    struct extent extent = empty_extent();
    struct output output;
    skinlab_describe_output(format, given, begin, LANES, SPECIALISED, flags, &output);
    size_t last = begin + loadable(end - begin);
    if (SPECIALISED && output.best < TO_SCATTER && begin < last) {
        struct sources sources = sources_at(mesh, floats, sizes, begin);
        struct sink sink = output_sink(&output, output.best, begin, &extent);
        pack_to(&sources, last - begin, &sink);
        begin = last;
    }

    struct stage stage;
    struct sink sink = stage_sink(&output, &stage, &extent);
    uint16_t table[PASS_VERTICES];
    ROLLED (size_t place = 0; place < smaller(PASS_VERTICES, end - begin); place++)
        table[place] = stage_offset(place, LANES);
    for (size_t count; begin < end; begin += count) {
        struct sources sources = sources_at(mesh, floats, sizes, begin);
        count = begin < last ? smaller(PASS_VERTICES, last - begin) : end - begin;
        if (begin < last)
            pack_to(&sources, count, &sink);
        else
            pack_last(sources, sizes, count, &sink);
        unstage(&stage, table, count, &output, begin);
    }
    if (output.stream)
        fence_stores();
    if (format.bounds && given->box) {
        *given->box = empty_box();
        merge_extent(given->box, &extent);
    }
}

static void find_box(const skinlab_output *output, size_t begin, size_t end)
{
    const char *positions = output->positions;
    size_t stride = output->position_stride,
           last = begin + (SPECIALISED ? loadable(end - begin) : 0);
    struct extent extent = empty_extent();
    struct sources sources = {{begin < end ? positions + begin * stride : NULL}, {stride}};
    ROLLED (; begin + LANES < last; begin += 2 * LANES) {
        struct xyz first = load_source_xyz(&sources, POSITION);
        grow_extent(&extent, first, load_source_xyz(&sources, POSITION));
    }
    *output->box = empty_box();
    struct extent lanes = extent; /* so that the loop above keeps its own in registers */
    merge_extent(output->box, &lanes);
    for (; begin < end; begin++)
        skinlab_grow_box(output->box, positions + begin * stride);
}

#endif
