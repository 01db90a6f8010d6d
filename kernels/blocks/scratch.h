/* Small tools that bind and prepare share. */
#ifndef SKINLAB_BLOCKS_SCRATCH_H
#define SKINLAB_BLOCKS_SCRATCH_H

#include "bound.h"

#include <string.h>

/* A number per joint of the mesh, all forgotten at once by moving on to the next round. */
struct joint_marks {
    struct joint_mark {
        uint64_t round;
        uint32_t number;
    } * joints;
    uint64_t round;
    uint32_t count; /* of joints met in this round */
};

INLINE struct joint_marks marks_create(struct pool *scratch, size_t joint_count)
{
    struct joint_mark *joints = skinlab_pool_allocate(scratch, joint_count, sizeof *joints);
    if (joints)
        memset(joints, 0, joint_count * sizeof *joints);
    return (struct joint_marks){.joints = joints};
}

INLINE void marks_forget(struct joint_marks *marks)
{
    marks->round++;
    marks->count = 0;
}

INLINE bool is_marked(const struct joint_marks *marks, uint16_t joint)
{
    return marks->joints[joint].round == marks->round;
}

/* Numbers joints in the order in which the round meets them. */
INLINE uint32_t mark_joint(struct joint_marks *marks, uint16_t joint)
{
    if (!is_marked(marks, joint))
        marks->joints[joint] = (struct joint_mark){marks->round, marks->count++};
    return marks->joints[joint].number;
}

/* Stirs a value into a hash, whose high bits are the good ones. */
INLINE uint64_t hash_more(uint64_t hash, uint64_t value)
{
    return ((hash << 23 | hash >> 41) ^ value) * 0x9e3779b97f4a7c15u;
}

/* The number of bits that index a hash table with room to spare for so many keys. */
INLINE unsigned table_bits(size_t keys)
{
    unsigned bits = 2;
    while (((size_t)1 << bits) < 2 * keys)
        bits++;
    return bits;
}

/* For a counting sort: turns the size of each bucket into its start. */
INLINE void sizes_to_starts(uint32_t *buckets, size_t count)
{
    uint32_t start = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = buckets[i];
        buckets[i] = start;
        start += size;
    }
}

#endif
