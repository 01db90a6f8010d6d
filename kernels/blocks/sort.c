/* Vertices with the same joints form a group. Groups fill blocks, those with the most joints first,
 * and a block that a group leaves part empty is filled with the groups that fit it best. Last, like
 * blocks are put together, so that the CPU can predict the loops over them. */
#include "blocks/sort.h"

#include "blocks/layout.h"
#include "blocks/scratch.h"

enum {
    GROUP_JOINTS = 8,     /* a group with more is matched by its first ones */
    MOST_CANDIDATES = 48, /* tried per joint when a block is filled, which keeps the time linear */
    MOST_PROBES = 128,    /* past these a key takes the place of another, whose group may split */
    BLOCK_CLASSES = 128
};
#define NONE UINT32_MAX

struct group {
    uint32_t begin, end; /* its members that are not placed yet */
    uint16_t joints[GROUP_JOINTS];
    uint8_t joint_count;
    bool moved;
};

struct sorter {
    const skinlab_mesh *mesh;
    size_t lanes;

    uint32_t *keys; /* per vertex, a hash of its set of joints */
    uint32_t *table;
    uint16_t *numbers; /* per vertex, its group */
    uint16_t *members;
    struct group *groups;
    uint16_t *ranked; /* the groups, most joints first */
    size_t group_count;
    /* The groups that use a joint are a list, in the order of `ranked`. Link GROUP_JOINTS * g + i
     * stands for joint i of group g. */
    uint32_t *first_links, *next_links;
    struct joint_marks marks;

    uint16_t *placed; /* the new order so far */
    size_t placed_count;
    uint8_t *classes; /* per block of it */
};

struct sorter *skinlab_sorter_create(struct pool *scratch, const skinlab_mesh *mesh,
                                     size_t capacity)
{
    struct sorter *sorter = skinlab_pool_allocate(scratch, 1, sizeof *sorter);
    if (!sorter)
        return NULL;
    *sorter = (struct sorter){
        .mesh = mesh,
        .keys = skinlab_pool_allocate(scratch, capacity, sizeof(uint32_t)),
        .table = skinlab_pool_allocate(scratch, 1u << table_bits(capacity), sizeof(uint32_t)),
        .placed = skinlab_pool_allocate(scratch, capacity, sizeof(uint16_t)),
        .numbers = skinlab_pool_allocate(scratch, capacity, sizeof(uint16_t)),
        .members = skinlab_pool_allocate(scratch, capacity, sizeof(uint16_t)),
        .groups = skinlab_pool_allocate(scratch, capacity, sizeof(struct group)),
        .ranked = skinlab_pool_allocate(scratch, capacity, sizeof(uint16_t)),
        .first_links = skinlab_pool_allocate(scratch, mesh->joint_count, sizeof(uint32_t)),
        .next_links = skinlab_pool_allocate(scratch, capacity, GROUP_JOINTS * sizeof(uint32_t)),
        .marks = marks_create(scratch, mesh->joint_count),
        .classes = skinlab_pool_allocate(scratch, capacity / LEAST_LANES + 1, 1),
    };
    return sorter;
}

/* A radix sort, a byte at a time, which puts together the vertices that the same targets move. */
static void sort_by_targets(struct sorter *sorter, struct stretch_to_sort stretch)
{
    for (unsigned shift = 0; shift < 32; shift += 8) {
        uint32_t starts[256] = {0};
        for (size_t i = 0; i < stretch.count; i++)
            starts[stretch.moved[stretch.vertices[i]] >> shift & 255]++;
        sizes_to_starts(starts, 256);
        for (size_t i = 0; i < stretch.count; i++)
            sorter->members[starts[stretch.moved[stretch.vertices[i]] >> shift & 255]++] =
                stretch.vertices[i];
        memcpy(stretch.vertices, sorter->members, stretch.count * sizeof(uint16_t));
    }
}

/* The hash is a sum, so the order of a vertex's influences does not matter. Two sets that collide
 * only make a slower block. */
static void make_keys(struct sorter *sorter, struct stretch_to_sort stretch)
{
    const uint16_t *joints = sorter->mesh->influence_joints;
    const float *weights = sorter->mesh->influence_weights;
    for (size_t i = 0; i < stretch.count; i++) {
        size_t vertex = stretch.vertices[i];
        const uint32_t *offsets = sorter->mesh->influence_offsets + stretch.first + vertex;
        uint64_t sum = stretch.moved && stretch.moved[vertex];
        for (size_t at = offsets[0], end = offsets[1]; at < end; at++) {
            uint64_t hash = hash_more(1, joints[at]);
            sum += is_zero(weights[at]) ? 0 : hash ^ hash >> 29;
        }
        sorter->keys[i] = (uint32_t)(hash_more(0, sum) >> 32);
    }
}

static void list_joints(const skinlab_mesh *mesh, size_t vertex, struct group *group)
{
    const uint32_t *offsets = mesh->influence_offsets + vertex;
    for (size_t at = offsets[0]; at < offsets[1] && group->joint_count < GROUP_JOINTS; at++)
        if (!is_zero(mesh->influence_weights[at]))
            group->joints[group->joint_count++] = mesh->influence_joints[at];
}

/* The hash table has the first vertex with each key. Until all are met, a group's `end` counts its
 * members. */
static void make_groups(struct sorter *sorter, struct stretch_to_sort stretch)
{
    unsigned bits = table_bits(stretch.count);
    uint32_t *table = memset(sorter->table, 0xff, sizeof *table << bits), *keys = sorter->keys;
    struct group *groups = sorter->groups;
    size_t count = 0;
    for (size_t i = 0; i < stretch.count; i++) {
        size_t slot = keys[i] >> (32 - bits), vertex = stretch.vertices[i];
        for (unsigned probes = 1; table[slot] != NONE && keys[table[slot]] != keys[i]; probes++) {
            slot = (slot + 1) & ((1u << bits) - 1);
            if (probes == MOST_PROBES)
                table[slot] = NONE;
        }
        if (table[slot] == NONE) {
            table[slot] = (uint32_t)i;
            groups[count] = (struct group){.moved = stretch.moved && stretch.moved[vertex]};
            list_joints(sorter->mesh, stretch.first + vertex, &groups[count]);
            sorter->numbers[i] = (uint16_t)count++;
        }
        sorter->numbers[i] = sorter->numbers[table[slot]];
        groups[sorter->numbers[i]].end++;
    }
    sorter->group_count = count;
    for (uint32_t g = 0, start = 0; g < count; g++) {
        uint32_t members = groups[g].end;
        groups[g].begin = groups[g].end = start;
        start += members;
    }
    for (size_t i = 0; i < stretch.count; i++)
        sorter->members[groups[sorter->numbers[i]].end++] = stretch.vertices[i];
}

static void rank_and_link_groups(struct sorter *sorter)
{
    uint32_t starts[GROUP_JOINTS + 1] = {0};
    for (size_t g = 0; g < sorter->group_count; g++) {
        const struct group *group = &sorter->groups[g];
        starts[GROUP_JOINTS - group->joint_count]++;
        for (size_t i = 0; i < group->joint_count; i++)
            sorter->first_links[group->joints[i]] = NONE;
    }
    sizes_to_starts(starts, GROUP_JOINTS + 1);
    for (size_t g = 0; g < sorter->group_count; g++)
        sorter->ranked[starts[GROUP_JOINTS - sorter->groups[g].joint_count]++] = (uint16_t)g;
    for (size_t rank = sorter->group_count; rank-- > 0;) {
        const struct group *group = &sorter->groups[sorter->ranked[rank]];
        for (uint32_t i = 0; i < group->joint_count; i++) {
            uint32_t link = GROUP_JOINTS * (uint32_t)sorter->ranked[rank] + i;
            sorter->next_links[link] = sorter->first_links[group->joints[i]];
            sorter->first_links[group->joints[i]] = link;
        }
    }
}

/* The block that is being filled. Its joints are those in sorter->marks. */
struct open_block {
    size_t room;
    const struct group *opener;
    /* Bit n: every lane has the joint with the mark n, so that it can be the base. */
    uint32_t common;
    bool moved;
};

/* The bits of open_block.common that the group would keep, and how many joints it would add. */
static uint32_t kept_joints(const struct sorter *sorter, const struct group *group, unsigned *added)
{
    uint32_t kept = 0;
    *added = 0;
    for (size_t i = 0; i < group->joint_count; i++) {
        bool marked = is_marked(&sorter->marks, group->joints[i]);
        uint32_t number = sorter->marks.joints[group->joints[i]].number;
        *added += !marked;
        kept |= (uint32_t)(marked & (number < GROUP_JOINTS)) << number % GROUP_JOINTS;
    }
    return kept;
}

/* What the block gains by each lane that the group takes, in 1/16 of a row. The group's own rows
 * come free, and each row that it adds is paid by all lanes. If it is left with whole blocks, that
 * saves filling one, at about half a row for each spare lane. */
static int gain_per_lane(const struct sorter *sorter, const struct open_block *block,
                         const struct group *group)
{
    unsigned added;
    uint32_t kept = kept_joints(sorter, group, &added);
    added += block->common && !(block->common & kept);
    added += group->moved != block->moved;
    int lanes = (int)sorter->lanes, left = (int)(group->end - group->begin);
    int taken = (int)smaller(block->room, (size_t)left);
    int saved = (left & (lanes - 1)) == taken ? lanes - taken : 0;
    return 16 * (group->joint_count - 1) + (8 * saved - 16 * (int)added * lanes) / taken;
}

/* Among the groups that share a joint with the one that opened the block; NULL if none is left. */
static struct group *best_fit(struct sorter *sorter, const struct open_block *block)
{
    struct group *best = NULL;
    int most = INT16_MIN;
    for (size_t i = 0; i < block->opener->joint_count; i++) {
        uint32_t *link = &sorter->first_links[block->opener->joints[i]];
        for (size_t tried = 0; *link != NONE && tried < MOST_CANDIDATES;) {
            struct group *group = &sorter->groups[*link / GROUP_JOINTS];
            if (group->begin == group->end) {
                *link = sorter->next_links[*link];
                continue;
            }
            int gain = gain_per_lane(sorter, block, group);
            if (gain > most) {
                most = gain;
                best = group;
            }
            link = &sorter->next_links[*link];
            tried++;
        }
    }
    return best;
}

/* Blocks are ordered by class: those that targets move last, pairs first, then by their rows. */
static uint8_t block_class(bool moved, size_t rows, bool paired)
{
    return (uint8_t)(64 * moved + 32 * !paired + smaller(rows, 31));
}

static void place_members(struct sorter *sorter, struct group *group, size_t count)
{
    memcpy(sorter->placed + sorter->placed_count, sorter->members + group->begin,
           count * sizeof(uint16_t));
    sorter->placed_count += count;
    group->begin += (uint32_t)count;
}

/* Starts a block with what is left of the group at `rank`, fills it, and returns its class. */
static uint8_t fill_block(struct sorter *sorter, size_t rank, bool matches)
{
    struct group *group = &sorter->groups[sorter->ranked[rank]];
    struct open_block block = {sorter->lanes, group, UINT32_MAX, false};
    marks_forget(&sorter->marks);
    while (group) {
        unsigned added;
        for (size_t i = 0; i < group->joint_count; i++)
            mark_joint(&sorter->marks, group->joints[i]);
        block.common &= kept_joints(sorter, group, &added);
        block.moved |= group->moved;
        size_t taken = smaller(block.room, group->end - group->begin);
        place_members(sorter, group, taken);
        block.room -= taken;
        group = block.room && matches ? best_fit(sorter, &block) : NULL;
        for (; !group && block.room && rank < sorter->group_count; rank++) {
            struct group *next = &sorter->groups[sorter->ranked[rank]];
            group = next->begin < next->end ? next : NULL;
        }
    }
    return block_class(block.moved, sorter->marks.count - (block.common != 0), false);
}

static void fill_blocks(struct sorter *sorter, size_t count)
{
    /* Where hardly two vertices have the same joints, matching takes long and finds nothing. */
    bool matches = sorter->group_count < 64 + count * 3 / 4;
    size_t lanes = sorter->lanes;
    uint8_t *class = sorter->classes;
    for (size_t rank = 0; rank < sorter->group_count; rank++) {
        struct group *group = &sorter->groups[sorter->ranked[rank]];
        size_t whole = (group->end - group->begin) / lanes;
        place_members(sorter, group, whole * lanes);
        for (size_t i = 0; i < whole; i++)
            *class ++ = block_class(group->moved, group->joint_count - 1, (i | 1) < whole);
        if (group->begin < group->end)
            *class ++ = fill_block(sorter, rank, matches);
    }
}

/* A last block that is not full stays last. */
static void sort_blocks(struct sorter *sorter, uint16_t *vertices)
{
    size_t lanes = sorter->lanes, whole = sorter->placed_count / lanes;
    uint32_t starts[BLOCK_CLASSES] = {0};
    for (size_t block = 0; block < whole; block++)
        starts[sorter->classes[block]]++;
    sizes_to_starts(starts, BLOCK_CLASSES);
    memcpy(vertices, sorter->placed, sorter->placed_count * sizeof *vertices);
    for (size_t block = 0; block < whole; block++)
        memcpy(vertices + starts[sorter->classes[block]]++ * lanes, sorter->placed + block * lanes,
               lanes * sizeof *vertices);
}

void skinlab_sort(struct sorter *sorter, struct stretch_to_sort stretch, size_t lanes)
{
    sorter->lanes = lanes;
    sorter->placed_count = 0;
    if (stretch.moved)
        sort_by_targets(sorter, stretch);
    make_keys(sorter, stretch);
    make_groups(sorter, stretch);
    rank_and_link_groups(sorter);
    fill_blocks(sorter, stretch.count);
    sort_blocks(sorter, stretch.vertices);
}
