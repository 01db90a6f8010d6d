/* Writes the morph deltas of a window as patches: for each target, whole rows to add to the blocks
 * that it moves. */
#include "blocks/plan.h"

enum { MOST_BLOCKS = WINDOW_VERTICES / LEAST_LANES };

/* The deltas of one target in one window, and the blocks that they fall in. */
struct touched {
    const struct listed_delta *begin, *end;
    size_t block_count;
    uint16_t blocks[MOST_BLOCKS]; /* in the order in which they were met */
    uint16_t places[MOST_BLOCKS]; /* of a block in that list, if it is there */
};

#define NO_LANE SIZE_MAX

/* A twin has no lane of its own, and its deltas are there already. */
static size_t lane_of(const struct planner *planner, const struct plan *plan, uint32_t delta)
{
    size_t vertex = planner->mesh->morph_vertices[delta] - plan->first,
           place = plan->places[vertex];
    return place < plan->lane_count && plan->vertices[place] == vertex ? place : NO_LANE;
}

/* Moves on to the window's next target, if there is one; from a zeroed `touched`, to its first. */
static bool next_target(const struct planner *planner, const struct plan *plan,
                        struct touched *touched)
{
    const struct delta_lists *lists = &planner->deltas;
    const uint32_t *starts = lists->starts + plan->first / lists->stretch_vertices;
    const struct listed_delta *end = lists->deltas + starts[1];
    touched->begin = touched->end = touched->end ? touched->end : lists->deltas + starts[0];
    touched->block_count = 0;
    for (; touched->end < end && touched->end->target == touched->begin->target; touched->end++) {
        size_t lane = lane_of(planner, plan, touched->end->delta), block = lane / planner->lanes;
        if (lane == NO_LANE)
            continue;
        size_t place = touched->places[block];
        if (place >= touched->block_count || touched->blocks[place] != block) {
            touched->places[block] = (uint16_t)touched->block_count;
            touched->blocks[touched->block_count++] = (uint16_t)block;
        }
    }
    return touched->begin < end;
}

static void add_deltas(const struct planner *planner, const struct plan *plan,
                       const struct touched *touched, float *rows)
{
    size_t lanes = planner->lanes, delta_rows = planner->blocks->delta_rows;
    for (const struct listed_delta *at = touched->begin; at < touched->end; at++) {
        size_t place = lane_of(planner, plan, at->delta);
        if (place == NO_LANE)
            continue;
        float *block = rows + touched->places[place / lanes] * delta_rows * lanes;
        /* Spare lanes repeat the last vertex, and must move with it to stay inside the box. */
        size_t end = place == plan->lane_count - 1 ? lanes : place % lanes + 1;
        for (unsigned row = 0; row < delta_rows; row++) {
            const float *deltas = mesh_deltas(planner->mesh, row / 3);
            for (size_t lane = place % lanes; deltas && lane < end; lane++)
                block[row * lanes + lane] += deltas[3 * (size_t)at->delta + row % 3];
        }
    }
}

void skinlab_survey_patches(const struct planner *planner, const uint32_t *moved, struct plan *plan)
{
    plan->patch_count = plan->patched_blocks = plan->first_moved = 0;
    if (!moved)
        return;
    while (!moved[plan->vertices[plan->first_moved]])
        plan->first_moved++;
    for (struct touched touched = {0}; next_target(planner, plan, &touched); plan->patch_count++)
        plan->patched_blocks += touched.block_count;
}

void skinlab_pack_patches(const struct planner *planner, const struct plan *plan,
                          struct window *window)
{
    size_t block_floats = planner->blocks->delta_rows * planner->lanes,
           blocks = plan->patched_blocks;
    window->patch_count = plan->patch_count;

    /* Which deltas a frame reads depends on its weights, so none count as read. */
    struct pool *pool = &planner->blocks->bound.pool;
    float *rows = skinlab_pool_allocate(pool, blocks, block_floats * sizeof(float));
    uint16_t *offsets = skinlab_pool_allocate(pool, blocks, sizeof *offsets);
    struct patch *patches = skinlab_pool_allocate(pool, window->patch_count, sizeof *patches);
    if (pool->out_of_memory)
        return;
    window->deltas = memset(rows, 0, blocks * block_floats * sizeof(float));
    window->patch_offsets = offsets;
    window->patches = patches;
    uint32_t first = 0;
    for (struct touched touched = {0}; next_target(planner, plan, &touched);) {
        *patches++ =
            (struct patch){(uint16_t)touched.begin->target, (uint16_t)touched.block_count, first};
        add_deltas(planner, plan, &touched, rows + first * block_floats);
        for (size_t i = 0; i < touched.block_count; i++)
            offsets[first++] = (uint16_t)((touched.blocks[i] - window->unmoved_blocks) *
                                          block_rows(planner->blocks->format) * planner->lanes);
    }
}
