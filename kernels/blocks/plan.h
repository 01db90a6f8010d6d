/* How bind makes a window: it orders the vertices (twins.c, sort.c), cuts them into steps
 * (steps.c), finds the steps' palette entries (entries.c), and writes it all (pack.c, patches.c).
 */
#ifndef SKINLAB_BLOCKS_PLAN_H
#define SKINLAB_BLOCKS_PLAN_H

#include "blocks/deltas.h"
#include "blocks/layout.h"
#include "blocks/scratch.h"

/* A joint that a step uses. */
struct used_joint {
    uint16_t joint;
    uint16_t strong_lanes; /* a bit for each lane in which it weighs enough to be the base */
};

struct step {
    enum step_kind kind;
    size_t slots; /* the most influences of any lane */
    struct used_joint *joints;
    size_t joint_count;
    size_t base; /* the place among them of a union's base joint; with none, joint_count */
    size_t rows;
    uint64_t cost;
};

/* One way to lay out a window. Vertices are numbered from its first. */
struct plan {
    size_t first, count;
    bool sorted;
    size_t lane_count; /* fewer than `count` where twins share a lane */
    /* The vertex in each lane. A last block that is not full repeats its last one. */
    uint16_t vertices[WINDOW_VERTICES];
    uint16_t places[WINDOW_VERTICES];          /* the lane of each vertex */
    bool twice[WINDOW_VERTICES / LEAST_LANES]; /* for each block, whether it is written twice */
    size_t step_count;
    struct step steps[WINDOW_VERTICES / LEAST_LANES];
    struct used_joint *joints; /* room for those of all steps */
    uint64_t cost;
    size_t patch_count;
    size_t patched_blocks; /* summed over the morph targets */
    size_t first_moved;    /* if there are any: the first lane that a target moves */
};

/* The differences so far, and a hash table of their places. */
struct entries {
    size_t count, capacity;
    struct difference *list;
    unsigned bits;
    uint16_t *table;
};

/* What is the same for every window. */
struct planner {
    const skinlab_mesh *mesh;
    struct blocks *blocks;
    size_t lanes;
    enum block_style style;
    bool gathers;     /* a step may be a gather */
    bool pairs;       /* a step may have two blocks */
    bool from_memory; /* the mesh is too large for any cache */
    /* What the output that is expected allows: whole vectors from lanes in the caller's order, and
     * writing vertex by vertex. */
    bool goes_straight, scatters;
    struct joint_marks marks;
    struct entries entries;
    struct delta_lists deltas;
};

INLINE size_t plan_blocks(const struct planner *planner, const struct plan *plan)
{
    return round_up(plan->lane_count, planner->lanes) / planner->lanes;
}

/* Cuts the plan's lanes into the steps that cost least, and sets its cost. */
void skinlab_choose_steps(struct planner *planner, struct plan *plan);

void skinlab_entries_create(struct pool *scratch, struct planner *planner);
/* Whether so many more differences fit. */
bool skinlab_entries_fit(const struct planner *planner, size_t count);
/* The entry of `joint` minus `base`. It is added if it is new. */
uint16_t skinlab_difference_entry(struct planner *planner, uint16_t joint, uint16_t base);
/* Gives the bound mesh its differences, and the size of its palette. */
void skinlab_entries_finish(const struct planner *planner);

/* Writes a window into `memory`, which has skinlab_packed_size bytes. */
size_t skinlab_packed_size(const struct planner *planner, const struct plan *plan);
void skinlab_pack_window(struct planner *planner, const struct plan *plan, char *memory,
                         struct window *window);

/* Sets what the plan says of patches. `moved` is NULL if no morph target moves the window. */
void skinlab_survey_patches(const struct planner *planner, const uint32_t *moved,
                            struct plan *plan);
/* Adds the morph targets to a packed window that they move. */
void skinlab_pack_patches(const struct planner *planner, const struct plan *plan,
                          struct window *window);

#endif
