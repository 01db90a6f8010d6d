#include "datasets/formats/collada/collada_transform.h"

#include "datasets/formats/scene/factors.h"

#include <math.h>

static const struct affine identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct affine affine_from_rows(const float rows[16])
{
    struct affine affine;
    for (int i = 0; i < 12; i++)
        affine.columns[i % 4][i / 4] = rows[i];
    return affine;
}

static struct affine look_at(const double v[9])
{
    struct affine view = {.columns[2] = {v[0] - v[3], v[1] - v[4], v[2] - v[5]},
                          .columns[3] = {v[0], v[1], v[2]}};
    vector_normalise(view.columns[2]);
    vector_cross(v + 6, view.columns[2], view.columns[0]);
    vector_normalise(view.columns[0]);
    vector_cross(view.columns[2], view.columns[0], view.columns[1]);
    return view;
}

/* As RenderMan's: moves points along the second axis so that the first turns by the angle. */
static struct affine skew(const double v[7])
{
    double along[3] = {v[4], v[5], v[6]}, across[3] = {v[1], v[2], v[3]};
    vector_normalise(along);
    double height = vector_dot(across, along);
    vector_add_scaled(across, -height, along);
    double start = atan2(height, vector_normalise(across));
    struct affine skewed = identity;
    for (int k = 0; k < 3; k++)
        vector_add_scaled(skewed.columns[k],
                          (tan(start + v[0] * G_PI / 180) - tan(start)) * across[k], along);
    return skewed;
}

size_t collada_step_width(const xmlNode *element)
{
    static const struct {
        const char *name;
        size_t width;
    } steps[] = {{"translate", 3}, {"scale", 3},  {"rotate", 4},
                 {"skew", 7},      {"lookat", 9}, {"matrix", 16}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (xml_is(element, steps[i].name))
            return steps[i].width;
    return 0;
}

GPtrArray *collada_read_stack(struct collada *document, const xmlNode *node)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    FOR_EACH_CHILD (step, node, NULL) {
        size_t width = collada_step_width(step);
        if (!collada_spend(document, step, 16) || (width && !collada_fixed(document, step, width)))
            return NULL;
        if (width)
            g_ptr_array_add(stack, step);
    }
    return g_steal_pointer(&stack);
}

static struct affine step_at(xmlNode *step, const GArray *tracks, double time)
{
    const GArray *rest = collada_floats(NULL, step); /* which has been parsed */
    double v[16] = {0};
    for (guint i = 0; i < rest->len; i++)
        v[i] = g_array_index(rest, float, i);
    for (guint i = 0; tracks && i < tracks->len; i++) {
        const struct collada_track *track = &g_array_index(tracks, struct collada_track, i);
        if (track->element != step)
            continue;
        const struct collada_curve *curve = &track->curve;
        double share;
        size_t key = collada_curve_locate(curve, time, &share);
        /* Blending matrices number by number would shrink a limb as it turns, so no engine does. */
        if (curve->width == 16 && share > 0 && collada_curve_is_straight(curve, key)) {
            const float *keys = curve->values.floats + key * curve->values.stride;
            struct affine from = affine_from_rows(keys),
                          to = affine_from_rows(keys + curve->values.stride);
            return affine_blend(&from, &to, share);
        }
        for (size_t k = 0; k < curve->width; k++)
            v[track->first + k] = collada_curve_value(curve, key, share, k);
    }
    switch (rest->len) {
    case 4:
        return affine_turn(v, v[3] * G_PI / 180);
    case 7:
        return skew(v);
    case 9:
        return look_at(v);
    case 16:
        return (struct affine){
            {{v[0], v[4], v[8]}, {v[1], v[5], v[9]}, {v[2], v[6], v[10]}, {v[3], v[7], v[11]}}};
    default:
        return xml_is(step, "scale")
                   ? (struct affine){{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}}}
                   : (struct affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {v[0], v[1], v[2]}}};
    }
}

struct affine collada_stack_at(const GPtrArray *stack, const GArray *tracks, double time,
                               double unit)
{
    struct affine local = identity;
    for (guint i = 0; i < stack->len; i++) {
        struct affine step = step_at(stack->pdata[i], tracks, time);
        local = affine_multiply(&local, &step);
    }
    for (int k = 0; k < 3; k++)
        local.columns[3][k] *= unit;
    return local;
}
