#include "rigging/check/differences.h"

#include "datasets/weights.h"
#include "rigging/blend.h"

#include <math.h>
#include <stdlib.h>

double weight_distance(const struct rig *own, const struct rig *solved)
{
    if (rig_weight_faults(own).unweighted == own->vertex_count)
        return NAN;
    struct blend blend = blend_create(solved);
    double sum = 0;
    for (size_t vertex = 0; vertex < own->vertex_count; vertex++) {
        blend_add_vertex(&blend, own, vertex, 1);
        blend_add_vertex(&blend, solved, vertex, -1);
        for (size_t i = 0; i < blend.count; i++)
            sum += fabs(blend.weights[blend.joints[i]]);
        blend_clear(&blend);
    }
    blend_free(&blend);
    return sum / (double)own->vertex_count;
}

double *joint_totals(const struct rig *rig)
{
    double *totals = g_new0(double, rig->joint_count);
    for (size_t i = 0; i < rig->influence_offsets[rig->vertex_count]; i++)
        totals[rig->influence_joints[i]] += rig->influence_weights[i];
    return totals;
}

static int widest_first(const void *first, const void *second)
{
    const struct joint_spread *a = first, *b = second;
    if (a->spread != b->spread)
        return a->spread > b->spread ? -1 : 1;
    return a->joint < b->joint ? -1 : 1;
}

struct joint_spread *joint_spreads(const struct rig *const *rigs, size_t count)
{
    struct joint_spread *spreads = g_new0(struct joint_spread, rigs[0]->joint_count);
    struct blend any = blend_create(rigs[0]);
    g_autofree struct blend *each = g_new(struct blend, count);
    for (size_t r = 0; r < count; r++)
        each[r] = blend_create(rigs[0]);
    for (size_t vertex = 0; vertex < rigs[0]->vertex_count; vertex++) {
        blend_clear(&any);
        for (size_t r = 0; r < count; r++) {
            blend_clear(&each[r]);
            blend_add_vertex(&each[r], rigs[r], vertex, 1);
            blend_add_vertex(&any, rigs[r], vertex, 1);
        }
        for (const uint16_t *joint = any.joints; joint < any.joints + any.count; joint++) {
            double least = 1, most = 0;
            for (size_t r = 0; r < count; r++) {
                least = fmin(least, each[r].weights[*joint]);
                most = fmax(most, each[r].weights[*joint]);
            }
            spreads[*joint].spread += most - least;
        }
    }
    for (size_t r = 0; r < count; r++)
        blend_free(&each[r]);
    blend_free(&any);
    for (size_t joint = 0; joint < rigs[0]->joint_count; joint++)
        spreads[joint].joint = joint;
    qsort(spreads, rigs[0]->joint_count, sizeof *spreads, widest_first);
    return spreads;
}
