#include "rigging/blend.h"
#include "rigging/repair/repair.h"

/* A chin hangs well below the head joint, so height alone would miss it. But the skull shows how
 * much the spine took for each part that the head kept: that `ratio` goes back to the head first,
 * and the rest moves by height. Both are continuous, so twins stay together and no crease forms. */
static bool repair_vertex(const struct rig *rig, const struct head *head, size_t vertex,
                          double height, double ratio, struct blend *blend)
{
    double spine = weight_share(rig, vertex, head->spine);
    double along_neck = (height - head->neck_height) / (head->head_height - head->neck_height);
    double taken =
        fmin(ratio * weight_share(rig, vertex, head->skull), spine) * ramp(0, 0.2, along_neck);
    double by_height = ramp(head->neck_height, head->fade_to, height),
           rest = (spine - taken) * by_height;
    double to_neck = head->neck < 0 ? 0 : rest * (1 - ramp(0.5, 1, along_neck));
    if (taken + rest == 0)
        return false;
    blend_add_vertex(blend, rig, vertex, 1);
    for (size_t i = 0; i < blend->count; i++)
        if (head->spine[blend->joints[i]])
            blend->weights[blend->joints[i]] *= (1 - taken / spine) * (1 - by_height);
    blend_add(blend, head->head, taken + rest - to_neck);
    if (to_neck > 0)
        blend_add(blend, head->neck, to_neck);
    return true;
}

size_t repair_head_bleed(struct rig *rig, const struct twins *twins, const struct head *head,
                         size_t most_influences)
{
    struct head_bleed bleed = find_head_bleed(rig, head);
    if (!bleed.vertices)
        return 0;
    /* Limited, or a trace of head weight low on the neck would draw all of the spine's. */
    double ratio = bleed.usual_share / fmax(1 - bleed.usual_share, 0.1);
    struct blend blend = blend_create(rig), scratch = blend_create(rig);
    struct weight_edit edit = weight_edit_start(rig);
    edit.most = most_influences ? most_influences : edit.most;
    size_t changed = 0;
    for (uint32_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        /* Twins that agree within the tolerance could otherwise drift past it. */
        uint32_t first = first_twin(twins, vertex);
        uint32_t model =
            weight_difference(&scratch, rig, vertex, first) <= SEAM_DIFFERENCE ? first : vertex;
        if (head->carried[vertex] &&
            repair_vertex(rig, head, model, head->heights[vertex], ratio, &blend)) {
            weight_edit_set(&edit, &vertex, 1, &blend);
            blend_clear(&blend);
            changed++;
        }
    }
    weight_edit_finish(&edit);
    blend_free(&blend);
    blend_free(&scratch);
    return changed;
}
