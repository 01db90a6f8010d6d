#include "rigging/blend.h"
#include "rigging/repair/repair.h"

size_t weld_weights(struct rig *rig, const struct twins *twins, size_t rigid_vertices)
{
    size_t first_rigid = rig->vertex_count - rigid_vertices;
    struct blend blend = blend_create(rig);
    struct weight_edit edit = weight_edit_start(rig);
    size_t welded = 0;
    for (size_t group = 0; group < twins->group_count; group++) {
        const uint32_t *members = twins->members + twins->starts[group];
        size_t count = twins->starts[group + 1] - twins->starts[group], same = 1;
        while (same < count &&
               weight_difference(&blend, rig, *members, members[same]) <= WEIGHT_ROUNDING)
            same++;
        if (same == count)
            continue;
        for (size_t i = 0; i < count; i++)
            if (members[i] >= first_rigid || members[count - 1] < first_rigid)
                blend_add_vertex(&blend, rig, members[i], 1);
        weight_edit_set(&edit, members, count, &blend);
        blend_clear(&blend);
        welded += count;
    }
    weight_edit_finish(&edit);
    blend_free(&blend);
    return welded;
}

size_t normalise_sums(struct rig *rig)
{
    size_t count = 0;
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        double sum = weight_sum(rig, vertex);
        if (sum == 0 || fabs(sum - 1) <= WEIGHT_ROUNDING)
            continue;
        for (size_t i = rig->influence_offsets[vertex]; i < rig->influence_offsets[vertex + 1]; i++)
            rig->influence_weights[i] = (float)(rig->influence_weights[i] / sum);
        count++;
    }
    return count;
}
