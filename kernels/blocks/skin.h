/* The `skin` of the block kernels: window by window, morph, walk, and copy out if need be. */
#ifndef SKINLAB_BLOCKS_SKIN_H
#define SKINLAB_BLOCKS_SKIN_H

#include "blocks/morph.h"
#include "blocks/unstage.h"
#include "blocks/walk.h"

/* A mesh too large for the inner caches is prefetched; on one that fits, that only costs time.
 * Measured with `skinlab run --kernel auto --dataset tile:RIG,vertices=1k..16M`. */
enum { PREFETCH_FROM_BYTES = 4 << 20 };

/* One call of skinlab_skin. */
struct call {
    const struct blocks *blocks;
    const float *palette;
    size_t end;
    struct output output;
    /* The box is in two parts: of whole windows, and of one that the range cuts short. */
    struct extent extent;
    skinlab_box box;
};

OUT_OF_LINE void skin_through_stage(struct call *call, const struct walk *walk,
                                    const uint16_t *table, size_t first, size_t count, bool uncut)
{
    struct stage stage;
    struct sink sink = stage_sink(&call->output, &stage, &call->extent);
    sink.format.bounds &= uncut;
    walk_window(walk, &sink);
    unstage(&stage, table, count, &call->output, first);
    for (size_t i = 0; call->output.format.bounds && !uncut && i < count; i++)
        skinlab_grow_box(&call->box, stage.bytes + table[i]);
}

/* Whole vertices are written in full lines and in order, so they are first put together in L1. */
OUT_OF_LINE void scatter_and_copy(const struct walk *walk, struct sink sink, size_t count)
{
    struct stage stage;
    char *to = sink.positions;
    sink.positions = stage.bytes;
    walk_window(walk, &sink);
    copy_lines(stage.bytes, to, count * sink.stride, sink.stream);
}

static void skin_window(struct call *call, const struct window *window, size_t first,
                        const float *morphed)
{
    const struct blocks *blocks = call->blocks;
    const struct bound *bound = &blocks->bound;
    size_t granule = bound->head.granule, count = smaller(granule, call->end - first);
    struct walk walk = {
        .mesh = blocks,
        .palette = call->palette,
        .at = {window->steps, window->weights, window->vertices},
        .morphed = morphed,
    };
    if (bound->head.bytes_read >= PREFETCH_FROM_BYTES && first + count < call->end) {
        walk.ahead = (uintptr_t)window[1].steps;
        walk.bytes_ahead = (uint32_t)window[1].bytes / (uint32_t)window->block_count;
    }
    /* Every route but the stage writes all lanes. */
    bool uncut = count == granule || call->end == bound->vertex_count;
    bool in_order = !window->table && count % LANES == 0;
    const struct output *output = &call->output;
    if (uncut && in_order && output->best < TO_SCATTER && SPECIALISED > 0) {
        struct sink sink = output_sink(output, output->best, first, &call->extent);
        walk_window(&walk, &sink);
    } else if (SPECIALISED && uncut && output->scatters && (in_order || window->lane_vertices)) {
        struct sink sink = output_sink(output, TO_SCATTER, first, &call->extent);
        sink.lane_vertices = in_order ? blocks->plain_vertices : window->lane_vertices;
        if (output->whole && (!in_order || output->stream))
            scatter_and_copy(&walk, sink, count);
        else
            walk_window(&walk, &sink);
    } else {
        skin_through_stage(call, &walk, window->table ? window->table : blocks->plain_table, first,
                           count, uncut);
    }
}

/* Adds the active patches to a copy of the blocks that they move, and skins the window. */
OUT_OF_LINE void morph_and_skin_window(struct call *call, const struct window *window, size_t first)
{
    /* The largest is a short window with three xyz, a sign and two words of uv. */
    _Alignas(CACHE_LINE) float copy[SHORT_WINDOW * 12];
    skin_window(call, window, first, morph_blocks(call->blocks, call->palette, window, copy));
}

static void skin(const skinlab_bound *head, const void *palette, size_t begin, size_t end,
                 const skinlab_output *output, uint32_t flags)
{
    struct call call;
    call.blocks = (const struct blocks *)head;
    call.palette = palette;
    call.end = end;
    call.extent = empty_extent();
    call.box = empty_box();
    skinlab_describe_output(call.blocks->format, output, begin, LANES, SPECIALISED, flags,
                            &call.output);
    const struct window *window = call.blocks->windows + begin / head->granule;
    for (size_t first = begin; first < end; first += head->granule, window++) {
        if (window->patch_count > 0)
            morph_and_skin_window(&call, window, first);
        else
            skin_window(&call, window, first, NULL);
    }
    if (call.output.stream)
        fence_stores();
    if (call.output.format.bounds && output->box) {
        merge_extent(&call.box, &call.extent);
        *output->box = call.box;
    }
}

#endif
