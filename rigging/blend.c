#include "rigging/blend.h"

#include "datasets/generate/prng.h"
#include "datasets/statistics.h"

#include <math.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct blend blend_create(const struct rig *rig)
{
    return (struct blend){.weights = g_new0(double, rig->joint_count),
                          .listed = g_new0(bool, rig->joint_count),
                          .joints = g_new(uint16_t, rig->joint_count)};
}

void blend_free(struct blend *blend)
{
    g_free(blend->weights);
    g_free(blend->listed);
    g_free(blend->joints);
}

void blend_clear(struct blend *blend)
{
    for (size_t i = 0; i < blend->count; i++) {
        blend->weights[blend->joints[i]] = 0;
        blend->listed[blend->joints[i]] = false;
    }
    blend->count = 0;
}

void blend_add(struct blend *blend, size_t joint, double weight)
{
    if (!blend->listed[joint])
        blend->joints[blend->count++] = (uint16_t)joint;
    blend->listed[joint] = true;
    blend->weights[joint] += weight;
}

double weight_sum(const struct rig *rig, size_t vertex)
{
    double sum = 0;
    for (size_t i = rig->influence_offsets[vertex]; i < rig->influence_offsets[vertex + 1]; i++)
        sum += rig->influence_weights[i];
    return sum;
}

double weight_share(const struct rig *rig, size_t vertex, const bool *joints)
{
    double share = 0;
    for (size_t i = rig->influence_offsets[vertex]; i < rig->influence_offsets[vertex + 1]; i++)
        share += joints[rig->influence_joints[i]] ? rig->influence_weights[i] : 0;
    return share > 0 ? share / weight_sum(rig, vertex) : 0;
}

void blend_add_vertex(struct blend *blend, const struct rig *rig, size_t vertex, double factor)
{
    uint32_t begin = rig->influence_offsets[vertex], end = rig->influence_offsets[vertex + 1];
    double sum = weight_sum(rig, vertex);
    for (uint32_t i = begin; i < end && sum > 0; i++)
        blend_add(blend, rig->influence_joints[i], factor * rig->influence_weights[i] / sum);
}

double weight_difference(struct blend *blend, const struct rig *rig, size_t a, size_t b)
{
    blend_add_vertex(blend, rig, a, 1);
    blend_add_vertex(blend, rig, b, -1);
    double difference = 0;
    for (size_t i = 0; i < blend->count; i++)
        difference += fabs(blend->weights[blend->joints[i]]);
    blend_clear(blend);
    return difference;
}

/* The mean, by weight, of a number from -1 to 1 that each joint draws. */
static double rank_weights(const struct rig *rig, size_t vertex)
{
    double rank = 0, sum = weight_sum(rig, vertex);
    for (size_t i = rig->influence_offsets[vertex]; i < rig->influence_offsets[vertex + 1]; i++)
        rank += (double)rig->influence_weights[i] *
                prng_between(&(struct prng){rig->influence_joints[i]}, -1, 1);
    return sum > 0 ? rank / sum : 0;
}

static int by_rank(const void *first, const void *second)
{
    const struct weight_set *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash)
                              : (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

void list_weight_sets(const struct rig *rig, const uint32_t *vertices, size_t count, GArray *sets)
{
    struct weight_set *list = (void *)g_array_set_size(sets, (guint)count)->data;
    for (size_t i = 0; i < count; i++) {
        uint32_t begin = rig->influence_offsets[vertices[i]];
        size_t length = rig->influence_offsets[vertices[i] + 1] - begin;
        uint64_t hash = XXH3_64bits(rig->influence_joints + begin, length * sizeof(uint16_t));
        hash = XXH3_64bits_withSeed(rig->influence_weights + begin, length * sizeof(float), hash);
        list[i] = (struct weight_set){rank_weights(rig, vertices[i]), hash, vertices[i], 1};
    }
    g_array_sort(sets, by_rank);
    guint kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && list[kept - 1].hash == list[i].hash)
            list[kept - 1].count++;
        else
            list[kept++] = list[i];
    }
    g_array_set_size(sets, kept);
}

struct joint_weight {
    uint16_t joint;
    float weight;
};

struct edited_span {
    uint32_t first, count; /* a count of 0 keeps the old weights */
};

struct weight_edit weight_edit_start(struct rig *rig)
{
    size_t most = rig_statistics(rig).most_influences;
    return (struct weight_edit){.rig = rig,
                                .most = MAX(most, 4),
                                .influences =
                                    g_array_new(false, false, sizeof(struct joint_weight)),
                                .spans = g_new0(struct edited_span, rig->vertex_count)};
}

static int heaviest_first(const void *first, const void *second)
{
    const struct joint_weight *a = first, *b = second;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : a->joint - b->joint;
}

void weight_edit_set(struct weight_edit *edit, const uint32_t *vertices, size_t count,
                     const struct blend *blend)
{
    struct edited_span span = {edit->influences->len, 0};
    g_array_set_size(edit->influences, span.first + (guint)blend->count);
    struct joint_weight *list = &g_array_index(edit->influences, struct joint_weight, span.first);
    for (size_t i = 0; i < blend->count; i++)
        list[i] = (struct joint_weight){blend->joints[i], (float)blend->weights[blend->joints[i]]};
    qsort(list, blend->count, sizeof *list, heaviest_first);

    double sum = 0;
    for (; span.count < MIN(blend->count, edit->most) && list[span.count].weight > 0; span.count++)
        sum += list[span.count].weight;
    for (size_t i = 0; i < span.count; i++)
        list[i].weight = (float)(list[i].weight / sum);
    g_array_set_size(edit->influences, span.first + span.count);
    for (size_t i = 0; i < count; i++)
        edit->spans[vertices[i]] = span;
}

void weight_edit_finish(struct weight_edit *edit)
{
    struct rig *rig = edit->rig;
    size_t room = rig->influence_offsets[rig->vertex_count] + 1;
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++)
        room += edit->spans[vertex].count;
    uint16_t *joints = g_new(uint16_t, room);
    float *weights = g_new(float, room);

    uint32_t begin = 0, total = 0;
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        struct edited_span span = edit->spans[vertex];
        uint32_t end = rig->influence_offsets[vertex + 1];
        for (uint32_t i = 0; i < (span.count ? span.count : end - begin); i++, total++) {
            struct joint_weight influence =
                span.count ? g_array_index(edit->influences, struct joint_weight, span.first + i)
                           : (struct joint_weight){rig->influence_joints[begin + i],
                                                   rig->influence_weights[begin + i]};
            joints[total] = influence.joint;
            weights[total] = influence.weight;
        }
        rig->influence_offsets[vertex + 1] = total;
        begin = end;
    }
    free(rig->influence_joints);
    free(rig->influence_weights);
    rig->influence_joints = joints;
    rig->influence_weights = weights;
    g_array_free(edit->influences, true);
    g_free(edit->spans);
}
