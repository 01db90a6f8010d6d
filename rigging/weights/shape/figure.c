#include "rigging/weights/shape/figure.h"

#include "rigging/bind_pose.h"
#include "rigging/blend.h"
#include "rigging/twins.h"

/* NULL if there are none, or just one: a .glb with no weights yet has them all on its root. */
static bool *weighted_joints(const struct rig *rig)
{
    g_autofree bool *used = joints_in_use(rig);
    size_t count = 0;
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        count += used[joint];
    return count > 1 ? g_steal_pointer(&used) : NULL;
}

struct figure *figure_create(const struct rig *rig, const uint32_t *groups, const bool *joints,
                             struct error *error)
{
    g_autoptr(Figure) result = g_new0(struct figure, 1);
    g_autofree bool *weighted = weighted_joints(rig);
    result->rig = rig;
    if (!surface_from_rig(&result->surface, rig, groups, error) ||
        !bones_create(&result->bones, rig, &result->surface, joints ? joints : weighted, !joints,
                      error))
        return NULL;
    result->roles = joint_roles(rig);
    return g_steal_pointer(&result);
}

struct figure *figure_of_template(const struct rig *rig, struct error *error)
{
    g_autofree bool *weighted = joints_in_use(rig);
    if (!memchr(weighted, true, rig->joint_count)) {
        error_set(error, "the template has no weights");
        return NULL;
    }
    struct twins twins = twins_find(rig, TOUCH_JOINS);
    struct figure *result = figure_create(rig, twins.groups, weighted, error);
    twins_free(&twins);
    if (!result) {
        error_prefix(error, "the template");
        return NULL;
    }
    result->totals = g_new0(float, result->surface.vertex_count);
    for (size_t v = 0; v < result->surface.vertex_count; v++)
        result->totals[v] = (float)weight_sum(rig, result->surface.originals[v]);
    return result;
}

void figure_free(struct figure *figure)
{
    surface_clear(&figure->surface);
    bones_free(&figure->bones);
    g_free(figure->roles);
    g_free(figure->totals);
    g_free(figure);
}
