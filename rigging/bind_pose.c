#include "rigging/bind_pose.h"

#include <glib.h>
#include <string.h>

char *joint_label(const struct rig *rig, size_t joint)
{
    return rig->joint_names && *rig->joint_names[joint] ? g_strdup(rig->joint_names[joint])
                                                        : g_strdup_printf("%zu", joint);
}

int find_joint(const struct rig *rig, const char *label, struct error *error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t joint = 0; rig->joint_names && joint < rig->joint_count; joint++) {
        if (strcmp(rig->joint_names[joint], label) == 0)
            return (int)joint;
        g_string_append_printf(names, ", %s", rig->joint_names[joint]);
    }
    guint64 index;
    if (g_ascii_string_to_unsigned(label, 10, 0, rig->joint_count - 1, &index, NULL))
        return (int)index;
    error_set(error, "no joint is called '%s'; choose from 0 to %zu%s", label, rig->joint_count - 1,
              names->str);
    return -1;
}

uint32_t *joints_from_root(const struct rig *rig)
{
    uint32_t *order = g_new0(uint32_t, rig->joint_count);
    g_autofree bool *placed = g_new0(bool, rig->joint_count);
    size_t count = 0;
    for (int joint = 0; joint < (int)rig->joint_count; joint++) {
        for (int at = joint; at >= 0 && !placed[at]; at = joint_parent_of(rig, at))
            count++;
        size_t place = count;
        for (int at = joint; at >= 0 && !placed[at]; at = joint_parent_of(rig, at)) {
            order[--place] = (uint32_t)at;
            placed[at] = true;
        }
    }
    return order;
}

bool *joints_below(const struct rig *rig, int top)
{
    bool *below = g_new0(bool, rig->joint_count);
    g_autofree uint32_t *order = joints_from_root(rig);
    for (size_t i = 0; i < rig->joint_count; i++) {
        int parent = joint_parent_of(rig, order[i]);
        below[order[i]] = (int)order[i] == top || (parent >= 0 && below[parent]);
    }
    return below;
}

bool *joints_in_use(const struct rig *rig)
{
    bool *used = g_new0(bool, rig->joint_count);
    for (size_t i = 0; i < rig->influence_offsets[rig->vertex_count]; i++)
        used[rig->influence_joints[i]] |= rig->influence_weights[i] > 0;
    return used;
}

struct affine bind_transform(const struct rig *rig, size_t joint)
{
    struct affine inverse_bind = affine_load(rig->inverse_binds + 16 * joint);
    return affine_determinant(&inverse_bind) != 0 ? affine_inverse(&inverse_bind)
                                                  : (struct affine){0};
}

void joint_direction(const struct rig *rig, size_t from, size_t to, double direction[3])
{
    struct affine start = bind_transform(rig, from), end = bind_transform(rig, to);
    for (int k = 0; k < 3; k++)
        direction[k] = end.columns[3][k] - start.columns[3][k];
    vector_normalise(direction);
}

void snap_to_axis(double direction[3])
{
    for (int k = 0; k < 3; k++) {
        if (fabs(direction[k]) > 0.906) {
            direction[k] = copysign(1, direction[k]);
            direction[(k + 1) % 3] = direction[(k + 2) % 3] = 0;
        }
    }
}

struct affine rest_placement(const struct rig *rig, const float *rest_pose)
{
    g_autofree uint32_t *order = joints_from_root(rig);
    g_autofree bool *used = joints_in_use(rig);
    for (size_t i = 0; i < rig->joint_count; i++) {
        struct affine rest = affine_load(rest_pose + 16 * order[i]);
        struct affine inverse_bind = affine_load(rig->inverse_binds + 16 * order[i]);
        struct affine skin = affine_multiply(&rest, &inverse_bind);
        if (used[order[i]] && affine_determinant(&skin) != 0)
            return skin;
    }
    return (struct affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}
