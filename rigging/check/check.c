#include "rigging/check/check.h"

#include "rigging/bind_pose.h"
#include "rigging/blend.h"

enum { MENTIONED_VERTICES = 200000 }; /* see scripts/benchmarks/rig-growth */

static void place_weight_faults(const struct rig *rig, struct rig_faults *faults)
{
    faults->weights = rig_weight_faults(rig);
    faults->worst_sum = 1;
    for (uint32_t vertex = (uint32_t)rig->vertex_count; vertex-- > 0;) {
        double sum = weight_sum(rig, vertex);
        if (sum == 0) {
            faults->first_unweighted = vertex;
        } else if (fabs(sum - 1) >= fabs(faults->worst_sum - 1)) {
            faults->worst_sum = sum;
            faults->worst_unnormalised = vertex;
        }
    }
}

/* A rest pose that only places the whole mesh elsewhere is still the bind pose. */
static bool compare_rest_pose(const struct rig *rig, double diagonal, struct rig_faults *faults,
                              struct error *error)
{
    g_autofree float *pose = g_new(float, 16 * rig->joint_count);
    if (!animation_sample(rig->animation, NULL, 0, pose, error))
        return false;
    struct affine placement = rest_placement(rig, pose), back = affine_inverse(&placement);
    g_autofree bool *used = joints_in_use(rig);
    for (uint32_t joint = (uint32_t)rig->joint_count; joint-- > 0;) {
        struct affine rest = affine_load(pose + 16 * joint), bind = bind_transform(rig, joint);
        rest = affine_multiply(&back, &rest);
        bool off = false;
        for (int c = 0; c < 4; c++) {
            vector_add_scaled(rest.columns[c], -1, bind.columns[c]);
            off |= vector_length(rest.columns[c]) >
                   1e-3 * (c < 3 ? vector_length(bind.columns[c]) : diagonal);
        }
        if (off && used[joint]) {
            faults->joints_off_bind++;
            faults->first_off_bind = joint;
        }
    }
    return true;
}

bool rig_find_faults(const struct rig *rig, enum touch_rule rule, size_t rigid_vertices,
                     struct rig_faults *faults, struct error *error)
{
    struct twins twins = twins_of_model(rig, rule, rigid_vertices);
    struct scales scales = find_scales(rig);
    g_free(scales.joints);
    *faults = (struct rig_faults){.seams = count_seam_pairs(rig, &twins),
                                  .unit_scale = scales.unit,
                                  .scaled_joints = scales.count};
    place_weight_faults(rig, faults);
    struct head head;
    faults->head_found = head_find(rig, &twins, (struct head_choice){0}, &head, error);
    if (faults->head_found)
        faults->bleed = find_head_bleed(rig, &head);
    head_free(&head);
    bool ok = !rig->animation || compare_rest_pose(rig, twins.diagonal, faults, error);
    twins_free(&twins);
    return ok;
}

/* Normalising has already warned of vertices with no weight or a wrong sum. */
void rig_mention_faults(const struct rig *rig, const char *name, warning_sink *warn)
{
    struct rig_faults faults;
    struct error error;
    if (rig->vertex_count > MENTIONED_VERTICES ||
        !rig_find_faults(rig, TOUCH_BY_WEIGHTS, 0, &faults, &error))
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    if (faults.seams.count)
        g_string_append(list, ", seams that tear");
    if (faults.bleed.vertices)
        g_string_append(list, ", spine weight in the skull");
    if (faults.scaled_joints)
        g_string_append(list, ", scaled joints");
    if (list->len)
        warn("%s has %s; see `skinlab rig check`", name, list->str + 2);
}
