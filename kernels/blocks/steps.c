/* Cuts a window's lanes into steps, each of the kind that a table of costs finds cheapest. */
#include "blocks/plan.h"
#include "blocks/twins.h"

/* The base joint gets the weight that the others leave, and with it their rounding errors. Where it
 * weighs at least this, those stay under 2e-4 of its own part, even if all others are collapsed. */
#define STRONG_WEIGHT (1.0f / 1024)

/* In tenths of a cycle on Zen 3 with AVX2; only the ratios matter. To tune one, change it and
 * `skinlab compare` the two builds of the library on real rigs. */
enum {
    ATTRIBUTE_COST = 100, /* transforming and writing one attribute of a block */
    ALONE_COST = 25,      /* more, for a step of one block */
    ROW_COST = 82,        /* a row of weights of a union or an echo */
    PAIR_ROW_COST = 130,  /* a row of each block of a pair */
    TWICE_COST = 30,      /* writing a block again */
    QUATERNION_ROW_COST = 110,
    GATHER_COST = 240,    /* of a block, whatever its rows */
    GATHER_ROW_COST = 50, /* and for each lane of the row: */
    GATHER_LANE_COST = 10,
    STAGE_COST = 75,      /* more, for three words of a block that go by the stage */
    PATCH_COST = 12,      /* three words of a block that a target moves, if one in five is active */
    COPY_COST = 35,       /* three words of a block that is copied to be morphed */
    MEMORY_LINE_COST = 50 /* reading a cache line from main memory */
};

/* Whether the block after the one at `place` has the same influences, lane by lane. */
static bool is_echoed(const struct planner *planner, const struct plan *plan, size_t place)
{
    const uint16_t *vertices = plan->vertices + place;
    for (size_t lane = 0; lane < planner->lanes; lane++)
        if (!skinlab_same_influences(planner->mesh, plan->first + vertices[lane],
                                     plan->first + vertices[planner->lanes + lane]))
            return false;
    return true;
}

INLINE struct used_joint *use_joint(struct joint_marks *marks, struct used_joint *joints,
                                    uint16_t joint)
{
    if (!is_marked(marks, joint))
        joints[marks->count] = (struct used_joint){joint, 0};
    return &joints[mark_joint(marks, joint)];
}

/* Lists the joints of the block at `place`. Influences of weight zero do not count. */
static struct step survey_block(struct planner *planner, const struct plan *plan, size_t place,
                                struct used_joint *joints)
{
    const uint32_t *offsets = planner->mesh->influence_offsets + plan->first;
    const uint16_t *mesh_joints = planner->mesh->influence_joints;
    const float *weights = planner->mesh->influence_weights;
    marks_forget(&planner->marks);
    struct joint_marks marks = planner->marks; /* a copy, which the stores below cannot alias */
    struct step step = {.kind = plan->twice[place / planner->lanes] ? STEP_UNION_TWICE : STEP_UNION,
                        .joints = joints};
    for (size_t lane = 0; lane < planner->lanes; lane++) {
        size_t vertex = plan->vertices[place + lane], slots = 0;
        for (size_t i = offsets[vertex], end = offsets[vertex + 1]; i < end; i++) {
            if (weights[i] == 0)
                continue;
            use_joint(&marks, joints, mesh_joints[i])->strong_lanes |=
                (uint16_t)((weights[i] >= STRONG_WEIGHT) << lane);
            slots++;
        }
        step.slots = larger(step.slots, slots);
    }
    step.joint_count = marks.count;
    return step;
}

/* Of the joints that could be the base it takes the lowest, so that steps agree and pose has fewer
 * differences to make. */
static void choose_base(const struct planner *planner, bool may_derive, struct step *step)
{
    step->base = step->joint_count == 1 ? 0 : step->joint_count;
    for (size_t i = 0; may_derive && i < step->joint_count; i++)
        if (step->joints[i].strong_lanes == (1u << planner->lanes) - 1 &&
            (step->base == step->joint_count ||
             step->joints[i].joint < step->joints[step->base].joint))
            step->base = i;
    step->rows = step->joint_count - (step->base < step->joint_count);
}

static void price_block(const struct planner *planner, bool may_derive, struct step *step)
{
    choose_base(planner, may_derive, step);
    step->cost = ALONE_COST + (uint64_t)ROW_COST * step->rows;
    uint64_t gather_cost =
        GATHER_COST + (uint64_t)step->slots * (GATHER_ROW_COST + GATHER_LANE_COST * planner->lanes);
    if (planner->style == BLOCKS_QUATERNIONS && step->joint_count > 1) {
        step->kind = STEP_QUATERNIONS;
        step->cost = (uint64_t)QUATERNION_ROW_COST * step->rows;
    } else if (planner->gathers && step->kind == STEP_UNION && gather_cost < step->cost) {
        step->kind = STEP_GATHER;
        step->base = step->joint_count;
        step->rows = step->slots;
        step->cost = gather_cost;
    }
}

static void price_pair(const struct planner *planner, const struct plan *plan, size_t place,
                       bool may_derive, struct step *step)
{
    choose_base(planner, may_derive, step);
    /* With tangents too, an echo would run out of registers. */
    if (planner->blocks->format.attributes == 2 && planner->lanes == TWIN_LANES && step->rows > 0 &&
        is_echoed(planner, plan, place))
        step->kind = STEP_ECHO;
    step->cost = (uint64_t)(step->kind == STEP_ECHO ? ROW_COST : PAIR_ROW_COST) * step->rows;
}

/* Lists the joints of two blocks. */
static struct step join(struct planner *planner, const struct step *first,
                        const struct step *second, struct used_joint *joints)
{
    struct step pair = {.kind = first->kind == STEP_UNION ? STEP_PAIR : STEP_PAIR_TWICE,
                        .slots = larger(first->slots, second->slots),
                        .joints = joints};
    marks_forget(&planner->marks);
    for (size_t i = 0; i < first->joint_count; i++)
        use_joint(&planner->marks, pair.joints, first->joints[i].joint);
    for (size_t i = 0; i < second->joint_count; i++) {
        size_t at = use_joint(&planner->marks, pair.joints, second->joints[i].joint) - pair.joints;
        if (at < first->joint_count)
            pair.joints[at].strong_lanes =
                first->joints[at].strong_lanes & second->joints[i].strong_lanes;
    }
    pair.joint_count = planner->marks.count;
    return pair;
}

static uint64_t window_cost(const struct planner *planner, const struct plan *plan)
{
    struct format format = planner->blocks->format;
    uint64_t cost = ATTRIBUTE_COST * format.attributes * plan_blocks(planner, plan);
    if (!plan->sorted)
        cost += TWICE_COST * (plan->count - plan->lane_count) / planner->lanes;
    for (size_t i = 0; i < plan->step_count; i++)
        cost += plan->steps[i].cost;
    if (plan->sorted || !planner->goes_straight || plan->count % planner->lanes)
        cost += STAGE_COST * plan->count / planner->lanes * round_up(vertex_words(format), 3) / 3;
    if (plan->patched_blocks)
        cost += (PATCH_COST * plan->patched_blocks * planner->blocks->delta_rows +
                 COPY_COST * (plan->lane_count - plan->first_moved) / planner->lanes *
                     block_rows(format)) /
                3;
    if (planner->from_memory)
        cost += skinlab_packed_size(planner, plan) / CACHE_LINE * MEMORY_LINE_COST;
    return cost;
}

/* From the last block to the first, finds the cheapest way to do each and all after it: alone, or
 * with the next. plan->steps holds the step that starts at each block, until the unused go. */
void skinlab_choose_steps(struct planner *planner, struct plan *plan)
{
    size_t lanes = planner->lanes, blocks = plan_blocks(planner, plan);
    struct used_joint *joints = plan->joints;
    for (size_t block = 0; block < blocks; block++) {
        plan->steps[block] = survey_block(planner, plan, block * lanes, joints);
        joints += plan->steps[block].joint_count;
    }
    bool may_derive = planner->style != BLOCKS_QUATERNIONS &&
                      skinlab_entries_fit(planner, (size_t)(joints - plan->joints));

    struct step next = {.kind = STEP_END}; /* the next block, alone */
    uint64_t from_next = 0, after_next = 0;
    for (size_t block = blocks; block-- > 0;) {
        struct step *step = &plan->steps[block];
        price_block(planner, may_derive, step);
        struct step alone = *step;
        uint64_t from_here = alone.cost + from_next;
        if (planner->pairs && alone.kind == next.kind &&
            (next.kind == STEP_UNION || next.kind == STEP_UNION_TWICE)) {
            struct step pair = join(planner, &alone, &next, joints);
            price_pair(planner, plan, block * lanes, may_derive, &pair);
            bool allowed = planner->style != BLOCKS_QUATERNIONS || pair.rows == 0;
            if (allowed && pair.cost + after_next <= from_here) {
                *step = pair;
                from_here = pair.cost + after_next;
                joints += pair.joint_count;
            }
        }
        next = alone;
        after_next = from_next;
        from_next = from_here;
    }

    plan->step_count = 0;
    for (size_t block = 0; block < blocks; block += step_blocks(plan->steps[block].kind))
        plan->steps[plan->step_count++] = plan->steps[block];
    plan->cost = window_cost(planner, plan);
}
