/* How layers combine. */
#include "datasets/formats/fbx/fbx_rotation.h"
#include "datasets/formats/fbx/fbx_takes.h"

static double signed_power(double value, double power)
{
    return power > 0 ? copysign(pow(fabs(value), power), value) : 1;
}

static void blend_rotations(enum fbx_blend blend, int order, double weight, const double own[3],
                            double value[3])
{
    struct fbx_rotation below = fbx_rotation_from_euler(value, order);
    struct fbx_rotation step = fbx_rotation_from_euler(own, order);
    if (blend == FBX_MIX)
        step = fbx_rotation_multiply(fbx_rotation_inverse(below), step);
    fbx_rotation_to_euler(fbx_rotation_multiply(below, fbx_rotation_share(step, weight)), order,
                          value);
}

static void apply_strand(const struct fbx_strand *strand, int meaning, double time, double value[3])
{
    bool multiplies = meaning == FBX_SCALE_FACTORS && strand->multiplies_scales;
    double own[3];
    for (int k = 0; k < 3; k++) {
        own[k] =
            strand->curves[k] ? fbx_curve_value(strand->curves[k], time) : strand->constants[k];
        if (isnan(own[k]) && !strand->curves[k])
            own[k] = strand->blend == FBX_ADD ? multiplies : value[k];
    }
    if (strand->blend == FBX_REPLACE) {
        memcpy(value, own, sizeof own);
        return;
    }
    double percent =
        strand->weight_curve ? fbx_curve_value(strand->weight_curve, time) : strand->weight;
    double weight = CLAMP(percent / 100, 0, 1), kept = strand->blend == FBX_MIX ? 1 - weight : 1;
    if (meaning >= 0 && strand->composes_rotations) {
        blend_rotations(strand->blend, meaning, weight, own, value);
        return;
    }
    for (int k = 0; k < 3; k++)
        value[k] = multiplies ? signed_power(value[k], kept) * signed_power(own[k], weight)
                              : kept * value[k] + weight * own[k];
}

void fbx_track_apply(const GArray *track, int meaning, double time, double value[3])
{
    for (guint i = 0; i < track->len; i++)
        if (!g_array_index(track, struct fbx_strand, i).muted)
            apply_strand(&g_array_index(track, struct fbx_strand, i), meaning, time, value);
}

struct fbx_corners fbx_corners_start(const struct fbx_take *take)
{
    struct fbx_corners corners = {.times = g_array_new(false, false, sizeof(double))};
    g_array_append_vals(corners.times, (double[]){take->start, take->stop},
                        take->stop > take->start ? 2 : 1);
    return corners;
}

bool fbx_corners_add(struct fbx_corners *corners, struct fbx_tree *tree, const GArray *track,
                     struct error *error)
{
    GArray *times = corners->times;
    for (guint i = 0; track && i < track->len; i++) {
        const struct fbx_strand *strand = &g_array_index(track, struct fbx_strand, i);
        for (int k = 0; k < 4; k++) {
            const struct fbx_curve *curve = k < 3 ? strand->curves[k] : strand->weight_curve;
            if (!curve || !curve->varies || strand->muted)
                continue;
            corners->varies = true;
            corners->jumps |= curve->jumps;
            if (!fbx_curve_corners(tree, curve, g_array_index(times, double, 0),
                                   g_array_index(times, double, times->len - 1), times, error))
                return false;
        }
    }
    return true;
}
