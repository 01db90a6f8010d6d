/* The differences of joints that pose puts in the palette. Each is made once, however many steps
 * use it. */
#include "blocks/plan.h"

/* 256 KiB of palette. Past that, steps do without a base. */
enum { MOST_DIFFERENCES = 4096 };

void skinlab_entries_create(struct pool *scratch, struct planner *planner)
{
    const skinlab_mesh *mesh = planner->mesh;
    /* An entry's number has 16 bits, and the zero matrix takes one. */
    size_t capacity = smaller(MOST_DIFFERENCES, UINT16_MAX - mesh->joint_count);
    capacity =
        smaller(capacity, mesh->vertex_count ? mesh->influence_offsets[mesh->vertex_count] : 0);
    unsigned bits = table_bits(capacity);
    planner->entries = (struct entries){
        .capacity = capacity,
        .list = skinlab_pool_allocate(scratch, capacity, sizeof(struct difference)),
        .bits = bits,
        .table = skinlab_pool_allocate(scratch, 1u << bits, sizeof(uint16_t)),
    };
    if (planner->entries.table)
        memset(planner->entries.table, 0xff, sizeof(uint16_t) << bits);
}

bool skinlab_entries_fit(const struct planner *planner, size_t count)
{
    return planner->entries.count + count <= planner->entries.capacity;
}

uint16_t skinlab_difference_entry(struct planner *planner, uint16_t joint, uint16_t base)
{
    struct entries *entries = &planner->entries;
    size_t slot = (size_t)(hash_more(base, joint) >> (64 - entries->bits)), place;
    while ((place = entries->table[slot]) != UINT16_MAX &&
           (entries->list[place].joint != joint || entries->list[place].base != base))
        slot = (slot + 1) & ((1u << entries->bits) - 1);
    if (place == UINT16_MAX) {
        place = entries->count++;
        entries->table[slot] = (uint16_t)place;
        entries->list[place] = (struct difference){joint, base};
    }
    return (uint16_t)(planner->mesh->joint_count + 1 + place);
}

void skinlab_entries_finish(const struct planner *planner)
{
    const struct entries *entries = &planner->entries;
    struct blocks *blocks = planner->blocks;
    struct bound *bound = &blocks->bound;
    blocks->differences = skinlab_bound_allocate(bound, entries->count, sizeof(struct difference));
    if (!blocks->differences)
        return;
    memcpy(blocks->differences, entries->list, entries->count * sizeof(struct difference));
    blocks->difference_count = entries->count;

    blocks->entry_count = bound->joint_count + 1 + entries->count;
    size_t matrices = blocks->entry_count * MATRIX_FLOATS;
    blocks->morph_weights = matrices + (bound->inverse_transpose ? matrices : 0) +
                            (bound->quaternions ? bound->joint_count * DUAL_QUATERNION_FLOATS : 0);
    bound->head.palette_size =
        round_up((blocks->morph_weights + blocks->morph_count) * sizeof(float), CACHE_LINE);
}
