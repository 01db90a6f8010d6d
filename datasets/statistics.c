#include "datasets/statistics.h"

#include "datasets/input_limits.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { RUN_LENGTH = 16 };

static size_t count_distinct_joints(const struct rig *rig, uint32_t begin, uint32_t end, bool *seen)
{
    size_t distinct = 0;
    for (uint32_t i = begin; i < end; i++) {
        if (rig->influence_weights[i] > 0 && !seen[rig->influence_joints[i]]) {
            seen[rig->influence_joints[i]] = true;
            distinct++;
        }
    }
    for (uint32_t i = begin; i < end; i++)
        seen[rig->influence_joints[i]] = false;
    return distinct;
}

struct rig_statistics rig_statistics(const struct rig *rig)
{
    struct rig_statistics statistics = {.vertices = rig->vertex_count, .joints = rig->joint_count};
    const uint32_t *offsets = rig->influence_offsets;
    bool seen[LIMIT_JOINTS] = {0};
    size_t influences = 0, single = 0, runs = 0, run_joints = 0;
    for (size_t v = 0; v < rig->vertex_count; v++) {
        size_t count = count_distinct_joints(rig, offsets[v], offsets[v + 1], seen);
        influences += count;
        single += count == 1;
        if (count > statistics.most_influences)
            statistics.most_influences = count;
        if (v % RUN_LENGTH == 0) {
            size_t end = v + RUN_LENGTH < rig->vertex_count ? v + RUN_LENGTH : rig->vertex_count;
            run_joints += count_distinct_joints(rig, offsets[v], offsets[end], seen);
            runs++;
        }
    }
    if (runs) {
        statistics.mean_influences = (double)influences / (double)rig->vertex_count;
        statistics.one_influence = (double)single / (double)rig->vertex_count;
        statistics.joints_per_16 = (double)run_joints / (double)runs;
    }
    return statistics;
}

/* Each array's hash seeds the next, so that their lengths and their order count. */
static uint64_t hash_array(uint64_t hash, const void *array, size_t count, size_t size)
{
    return XXH3_64bits_withSeed(array ? array : "", array ? count * size : 0, hash);
}

static uint64_t hash_morphs(uint64_t hash, const struct morphs *morphs)
{
    for (size_t t = 0; t < morphs->target_count; t++) {
        const struct morph_target *target = &morphs->targets[t];
        hash = hash_array(hash, target->vertices, target->count, sizeof(uint32_t));
        hash = hash_array(hash, target->positions, target->count, sizeof(float[3]));
        hash = hash_array(hash, target->normals, target->count, sizeof(float[3]));
        hash = hash_array(hash, target->tangents, target->count, sizeof(float[3]));
    }
    return hash;
}

static uint64_t hash_animation(uint64_t hash, const struct animation *animation)
{
    _Static_assert(sizeof(struct node) == 27 * sizeof(float), "padding would be hashed");
    hash = hash_array(hash, animation->nodes, animation->node_count, sizeof(struct node));
    hash = hash_array(hash, animation->joint_nodes, animation->joint_count, sizeof(uint32_t));
    for (size_t c = 0; c < animation->clip_count; c++) {
        const struct clip *clip = &animation->clips[c];
        hash = hash_array(hash, &clip->duration, 1, sizeof(float));
        for (size_t i = 0; i < clip->channel_count; i++) {
            const struct channel *channel = &clip->channels[i];
            uint32_t kind[] = {channel->node, channel->path, channel->interpolation};
            hash = hash_array(hash, kind, 1, sizeof kind);
            hash = hash_array(hash, channel->times, channel->key_count, sizeof(float));
            hash = hash_array(hash, channel->values, channel_value_count(channel), sizeof(float));
        }
    }
    return hash;
}

uint64_t rig_hash(const struct rig *rig)
{
    struct rig_size size = rig_size_of(rig);
    uint64_t hash = hash_array(0, rig->positions, size.vertices, sizeof(float[3]));
    hash = hash_array(hash, rig->normals, size.vertices, sizeof(float[3]));
    hash = hash_array(hash, rig->tangents, size.vertices, sizeof(float[4]));
    hash = hash_array(hash, rig->uvs, size.vertices, sizeof(float[2]));
    hash = hash_array(hash, rig->triangles, size.triangles, sizeof(uint32_t[3]));
    hash = hash_array(hash, rig->influence_offsets, size.vertices + 1, sizeof(uint32_t));
    hash = hash_array(hash, rig->influence_joints, size.influences, sizeof(uint16_t));
    hash = hash_array(hash, rig->influence_weights, size.influences, sizeof(float));
    hash = hash_array(hash, rig->parents, size.joints, sizeof(int32_t));
    hash = hash_array(hash, rig->inverse_binds, size.joints, sizeof(float[16]));
    hash = hash_array(hash, rig->pose, size.joints, sizeof(float[16]));
    hash = hash_morphs(hash, &rig->morphs);
    return rig->animation ? hash_animation(hash, rig->animation) : hash;
}
