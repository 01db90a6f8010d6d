/* Plans each window in the caller's order and sorted, and packs whichever costs less. */
#include "blocks/plan.h"
#include "blocks/twins.h"

#include <stdio.h>

enum { UNCACHED_VERTICES = 2000000 }; /* a mesh of this many is taken to come from main memory */

struct binder {
    struct planner planner;
    struct sorter *sorter;
    struct twin_finder *finder;
    struct plan *as_given, *sorted;
    char *slab; /* memory for the next windows */
    size_t slab_bytes;
    /* For bound.choice */
    size_t sorted_windows, twins, rigid_blocks, blocks[STEP_END];
};

/* Long windows sort better. But the stage, and what streams past it, must fit in L1; and main
 * memory is fastest where reads and writes alternate often. Measured with
 * `skinlab run --kernel auto --dataset tile:RIG,vertices=1k..16M`. */
static size_t window_vertices(struct format format, bool from_memory)
{
    return from_memory ? SHORT_WINDOW / 2 : is_positions(format) ? WINDOW_VERTICES : SHORT_WINDOW;
}

/* Given the plan's vertices. */
static void finish_plan(struct planner *planner, const uint32_t *moved, struct plan *plan)
{
    if (moved) /* patches ask for the places of twins too, which have none yet */
        memset(plan->places, 0xff, plan->count * sizeof *plan->places);
    for (size_t place = 0; place < plan->lane_count; place++)
        plan->places[plan->vertices[place]] = (uint16_t)place;
    for (size_t place = plan->lane_count; place % planner->lanes; place++)
        plan->vertices[place] = plan->vertices[place - 1];
    skinlab_survey_patches(planner, moved, plan);
    skinlab_choose_steps(planner, plan);
}

/* Whether the block from `vertex` on is followed by a block of its twins. */
static bool is_repeated(const struct binder *binder, struct stretch_to_sort window, size_t vertex)
{
    size_t lanes = binder->planner.lanes;
    if (vertex + 2 * lanes > window.count)
        return false;
    for (size_t v = vertex; v < vertex + lanes; v++)
        if (!skinlab_are_twins(binder->finder, window, v, v + lanes))
            return false;
    return true;
}

static void plan_as_given(struct binder *binder, struct stretch_to_sort window, struct plan *plan)
{
    struct planner *planner = &binder->planner;
    bool may_repeat = planner->pairs && planner->lanes == TWIN_LANES &&
                      planner->style == BLOCKS_TUNED && is_positions(planner->blocks->format);
    size_t lanes = planner->lanes;
    plan->lane_count = 0;
    for (size_t vertex = 0; vertex < window.count; vertex += lanes) {
        bool twice = may_repeat && is_repeated(binder, window, vertex);
        plan->twice[plan->lane_count / lanes] = twice;
        for (size_t v = vertex; v < smaller(vertex + lanes, window.count); v++)
            plan->vertices[plan->lane_count++] = (uint16_t)v;
        vertex += twice * lanes;
    }
    finish_plan(planner, window.moved, plan);
}

/* Twins share a lane, except where lanes are scattered: each goes to one place. */
static void plan_sorted(struct binder *binder, struct stretch_to_sort window, struct plan *plan)
{
    struct planner *planner = &binder->planner;
    const uint16_t *twins = planner->scatters ? planner->blocks->plain_vertices
                                              : skinlab_find_twins(binder->finder, window);
    plan->lane_count = 0;
    for (size_t vertex = 0; vertex < plan->count; vertex++) {
        plan->vertices[plan->lane_count] = (uint16_t)vertex;
        plan->lane_count += twins[vertex] == vertex;
    }
    window.vertices = plan->vertices;
    window.count = plan->lane_count;
    skinlab_sort(binder->sorter, window, planner->lanes);
    finish_plan(planner, window.moved, plan);
    for (size_t vertex = 0; vertex < plan->count; vertex++)
        plan->places[vertex] = plan->places[twins[vertex]];
}

static const struct plan *plan_window(struct binder *binder, struct stretch_to_sort window)
{
    struct plan *as_given = binder->as_given, *sorted = binder->sorted;
    as_given->first = sorted->first = window.first;
    as_given->count = sorted->count = window.count;
    plan_as_given(binder, window, as_given);
    if (binder->planner.style == BLOCKS_PLAIN)
        return as_given;
    plan_sorted(binder, window, sorted);
    return sorted->cost < as_given->cost ? sorted : as_given;
}

/* The windows of a large mesh follow each other in slabs, each for about a sixteenth of those that
 * are left. The last few hundred get an allocation each, so that little memory stays unused. */
static char *window_memory(struct binder *binder, size_t bytes, size_t windows_left)
{
    struct bound *bound = &binder->planner.blocks->bound;
    if (bytes > binder->slab_bytes) {
        binder->slab_bytes = bytes;
        /* A window far larger than usual is no guide to the next. */
        if (windows_left >= 256 && bytes < 64 * WINDOW_VERTICES)
            binder->slab_bytes *= windows_left / 16;
        binder->slab = skinlab_pool_allocate(&bound->pool, binder->slab_bytes, 1);
        if (!binder->slab)
            return NULL;
    }
    bound->head.bytes_read += bytes;
    binder->slab_bytes -= bytes;
    binder->slab += bytes;
    return binder->slab - bytes;
}

/* A multiply-add is two flops. Applying a 3x4 matrix takes 9 of them for a point (18 flops), and
 * 6 and 3 multiplications for a direction (15). A row of weights takes 12 (24 flops); a gather's
 * first row only multiplies, which saves 12. A row of quaternions takes 16, and turning their blend
 * into a matrix 50 flops. Renormalising, packing and morphing are not counted. */
static void count_window(struct binder *binder, const struct plan *plan)
{
    struct blocks *blocks = binder->planner.blocks;
    binder->sorted_windows += plan->sorted;
    binder->twins += plan->count - plan->lane_count;
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        uint64_t flops = (18 + 15 * (blocks->format.attributes - 1)) * step_blocks(step->kind);
        flops += step->kind == STEP_QUATERNIONS ? 32 * step->rows + 50
                 : step->kind == STEP_GATHER    ? 24 * step->rows - 12
                                                : 24 * step->rows * weighted_blocks(step->kind);
        blocks->bound.head.flops += flops * binder->planner.lanes;
        *(step->rows ? &binder->blocks[step->kind] : &binder->rigid_blocks) +=
            step_blocks(step->kind);
    }
}

static void describe(const struct binder *binder, size_t windows)
{
    struct blocks *blocks = binder->planner.blocks;
    size_t gathers = binder->blocks[STEP_GATHER];
    size_t unions = binder->blocks[STEP_UNION] + binder->blocks[STEP_UNION_TWICE] +
                    binder->blocks[STEP_QUATERNIONS];
    size_t pairs = binder->blocks[STEP_PAIR] + binder->blocks[STEP_PAIR_TWICE],
           echoes = binder->blocks[STEP_ECHO];
    double percent =
        100.0 / (double)larger(binder->rigid_blocks + unions + pairs + echoes + gathers, 1);
    snprintf(blocks->choice, sizeof blocks->choice,
             "%s: %zu of %zu windows sorted, %zu twins; blocks %.0f%% rigid, %.0f%% union, "
             "%.0f%% pair, %.0f%% echo, %.0f%% gather; %zu differences",
             blocks->bound.head.kernel->name, binder->sorted_windows, windows, binder->twins,
             percent * (double)binder->rigid_blocks, percent * (double)unions,
             percent * (double)pairs, percent * (double)echoes, percent * (double)gathers,
             blocks->difference_count);
    blocks->bound.head.choice = blocks->choice;
}

static void build_windows(struct binder *binder)
{
    struct planner *planner = &binder->planner;
    struct blocks *blocks = planner->blocks;
    struct bound *bound = &blocks->bound;
    size_t granule = bound->head.granule, vertices = bound->vertex_count;
    size_t windows = round_up(vertices, granule) / granule;
    blocks->windows = skinlab_pool_allocate(&bound->pool, windows, sizeof(struct window));
    uint16_t *table = skinlab_pool_allocate(&bound->pool, 2 * granule, sizeof *table);
    if (!table)
        return;
    for (size_t place = 0; place < granule; place++) {
        table[place] = stage_offset(place, planner->lanes);
        table[granule + place] = (uint16_t)place;
    }
    blocks->plain_table = table;
    blocks->plain_vertices = table + granule;

    for (size_t w = 0; w < windows && !bound->pool.out_of_memory; w++) {
        const uint32_t *moved = skinlab_find_moved(&planner->deltas, w);
        const struct plan *plan =
            plan_window(binder, (struct stretch_to_sort){w * granule, moved, NULL,
                                                         smaller(granule, vertices - w * granule)});
        char *memory = window_memory(binder, skinlab_packed_size(planner, plan), windows - w);
        if (!memory)
            return;
        skinlab_pack_window(planner, plan, memory, &blocks->windows[w]);
        if (moved)
            skinlab_pack_patches(planner, plan, &blocks->windows[w]);
        count_window(binder, plan);
    }
    skinlab_entries_finish(planner);
    describe(binder, windows);
}

/* With room for a joint per influence of any window, for its block and for two pairs. */
static struct plan *create_plan(struct pool *scratch, const skinlab_mesh *mesh, size_t granule,
                                bool sorted)
{
    size_t most = 0;
    for (size_t first = 0; first < mesh->vertex_count; first += granule)
        most = larger(most, mesh->influence_offsets[smaller(first + granule, mesh->vertex_count)] -
                                mesh->influence_offsets[first]);
    struct used_joint *joints = skinlab_pool_allocate(scratch, most, 3 * sizeof *joints);
    struct plan *plan = skinlab_pool_allocate(scratch, 1, sizeof *plan);
    if (plan) {
        plan->sorted = sorted;
        plan->joints = joints;
        memset(plan->twice, 0, sizeof plan->twice);
    }
    return plan;
}

static void build(struct blocks *blocks, const struct block_isa *isa, enum block_style style,
                  const skinlab_mesh *mesh, const skinlab_options *options)
{
    bool from_memory = mesh->vertex_count >= UNCACHED_VERTICES;
    size_t granule = blocks->bound.head.granule = window_vertices(blocks->format, from_memory);
    size_t stride = options->output_stride, lanes = isa->lanes;
    bool has_loops = has_own_loops(blocks->format, isa->specialised);
    struct pool scratch = {.allocator = options->allocator};
    struct binder binder = {
        .planner = {.mesh = mesh,
                    .blocks = blocks,
                    .lanes = lanes,
                    .style = style,
                    .gathers = isa->specialised && style == BLOCKS_TUNED,
                    .pairs = has_loops && !blocks->bound.inverse_transpose,
                    .from_memory = from_memory,
                    .goes_straight =
                        stride == XYZ_BYTES || (has_loops && is_packed_vertex(blocks->format) &&
                                                stride == PACKED_VERTEX_WORDS * WORD_BYTES),
                    .scatters =
                        can_scatter(blocks->format, isa->specialised) && stride != XYZ_BYTES,
                    .marks = marks_create(&scratch, mesh->joint_count)},
        .sorter = skinlab_sorter_create(&scratch, mesh, granule),
        .finder = skinlab_twin_finder_create(&scratch, mesh, &binder.planner.deltas, blocks->format,
                                             granule),
        .as_given = create_plan(&scratch, mesh, granule, false),
        .sorted = create_plan(&scratch, mesh, granule, true),
    };
    skinlab_entries_create(&scratch, &binder.planner);
    skinlab_list_deltas(&scratch, mesh, granule, &binder.planner.deltas);
    if (scratch.out_of_memory)
        blocks->bound.pool.out_of_memory = true;
    else
        build_windows(&binder);
    skinlab_pool_release(scratch);
}

skinlab_status skinlab_blocks_bind(const struct block_isa *isa, enum block_style style,
                                   const skinlab_mesh *mesh, const skinlab_options *options,
                                   skinlab_bound **result, skinlab_message *message)
{
    struct blocks *blocks = skinlab_bound_create(sizeof *blocks, mesh, options);
    if (blocks) {
        blocks->bound.head.kernel = isa->kernel;
        blocks->format = format_of(options);
        blocks->morph_count = mesh->morph_count;
        blocks->delta_rows = 3;
        for (unsigned attribute = NORMAL; attribute < blocks->format.attributes; attribute++)
            if (mesh_deltas(mesh, attribute))
                blocks->delta_rows = 3 * (attribute + 1);
        if (style == BLOCKS_QUATERNIONS)
            bound_use_quaternions(&blocks->bound);
        build(blocks, isa, style, mesh, options);
    }
    return skinlab_bound_finish((struct bound *)blocks, result, message);
}
