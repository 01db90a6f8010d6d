#include "rigging/weights/templates/girth.h"

/* For each group, the mean distance of the skin nearest to its bones from its `axes` entry; or 0.
 */
static double *thicknesses(const struct figure *figure, const int32_t *groups,
                           const struct segment *axes, size_t count)
{
    const struct surface *surface = &figure->surface;
    const struct bones *bones = &figure->bones;
    double *sums = g_new0(double, count);
    g_autofree double *areas = g_new0(double, count);
    for (size_t v = 0; v < surface->vertex_count; v++) {
        vec3s point = surface->positions[v];
        int32_t group = groups[bones->list[nearest_bone(bones, point)].joint];
        sums[group] +=
            surface->areas[v] * glms_vec3_distance(point, segment_closest(axes[group], point));
        areas[group] += surface->areas[v];
    }
    for (size_t group = 0; group < count; group++)
        sums[group] /= MAX(areas[group], 1e-12);
    return sums;
}

struct placement *with_target_girths(const struct template_match *match,
                                     const struct placement *placements)
{
    const struct bones *skeleton = &match->template->bones;
    size_t count = match->target->bones.joint_count;
    g_autofree struct segment *from = g_new0(struct segment, count);
    g_autofree struct segment *to = g_new0(struct segment, count);
    /* Backwards, so that the highest joint of a group gives its axis. */
    for (size_t i = skeleton->joint_count; i-- > 0;) {
        uint32_t joint = skeleton->order[i];
        const struct placement *placed = &placements[joint];
        vec3s origin = skeleton->positions[joint],
              axis = similarity_apply(&placed->turn, placed->axis);
        from[match->template_groups[joint]] =
            (struct segment){origin, glms_vec3_add(origin, placed->axis)};
        to[match->template_groups[joint]] =
            (struct segment){placed->position, glms_vec3_add(placed->position, axis)};
    }
    g_autofree double *own = thicknesses(match->template, match->template_groups, from, count);
    g_autofree double *wanted = thicknesses(match->target, match->target_groups, to, count);

    struct placement *result = g_memdup2(placements, skeleton->joint_count * sizeof *result);
    for (size_t joint = 0; joint < skeleton->joint_count; joint++) {
        int32_t group = match->template_groups[joint];
        if (own[group] > 0 && wanted[group] > 0)
            result[joint].girth = (float)(wanted[group] / own[group]);
    }
    return result;
}
