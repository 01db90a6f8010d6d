/* Follows "Curve Interpolation" in chapter 4 of the COLLADA 1.4.1 specification. */
#include "datasets/formats/collada/collada_curve.h"

#include "datasets/formats/scene/bake.h"

#include "support/json_values.h"

#include <math.h>

enum { LINEAR, STEP, BEZIER, HERMITE };
static const char *const kind_names[] = {"LINEAR", "STEP", "BEZIER", "HERMITE", NULL};

/* Blender marks keys as BEZIER and gives no tangents where it has sampled every frame. */
static int kind_of(const struct collada_curve *curve, size_t key)
{
    const struct source *kinds = &curve->kinds;
    int kind =
        kinds->count
            ? json_find_word(kind_names, kinds->words[MIN(key, kinds->count - 1) * kinds->stride])
            : LINEAR;
    return kind >= BEZIER && !(curve->in_tangents.count && curve->out_tangents.count) ? LINEAR
                                                                                      : kind;
}

static bool read_keyed(struct collada *document, xmlNode *sampler, const char *semantic,
                       size_t width, size_t count, struct source *source)
{
    if (!collada_input(document, sampler, semantic, width, source))
        return false;
    source->count = MIN(source->count, source->length / source->stride);
    if (source->count < count)
        return COLLADA_FAIL(document, sampler, "it has %zu keys, but %zu of %s", count,
                            source->count, semantic);
    for (size_t i = 0; i < count * source->stride; i++)
        if (!isfinite(source->floats[i]))
            return COLLADA_FAIL(document, sampler, "its %s is not finite", semantic);
    return collada_spend(document, sampler, count * source->stride);
}

bool collada_curve_read(struct collada *document, xmlNode *sampler, size_t width,
                        struct collada_curve *curve)
{
    *curve = (struct collada_curve){.width = width};
    if (!collada_input(document, sampler, "INPUT", 1, &curve->times))
        return false;
    size_t count = curve->times.count;
    if (!count)
        return true;
    if (!read_keyed(document, sampler, "OUTPUT", width, count, &curve->values) ||
        (xml_find(sampler, "input", "semantic", "INTERPOLATION") &&
         !collada_input(document, sampler, "INTERPOLATION", SOURCE_WORDS, &curve->kinds)) ||
        (xml_find(sampler, "input", "semantic", "IN_TANGENT") &&
         !(read_keyed(document, sampler, "IN_TANGENT", width, count, &curve->in_tangents) &&
           read_keyed(document, sampler, "OUT_TANGENT", width, count, &curve->out_tangents))))
        return false;
    for (size_t key = 0; key < count; key++) {
        double time = collada_key_time(curve, key);
        if (!isfinite(time) || (key && time < collada_key_time(curve, key - 1)))
            return COLLADA_FAIL(document, sampler,
                                "key %zu is earlier than the key before it, or not finite", key);
        if (kind_of(curve, key) < 0)
            return COLLADA_FAIL(document, sampler,
                                "key %zu is not %s; export with the animation sampled", key,
                                json_list_words(kind_names).text);
    }
    return true;
}

size_t collada_curve_locate(const struct collada_curve *curve, double time, double *share)
{
    size_t low = 0, high = curve->times.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(collada_key_time(curve, middle) <= time ? &low : &high) = middle;
    }
    double start = collada_key_time(curve, low);
    bool held = high == curve->times.count || time <= start || kind_of(curve, low) == STEP;
    *share = held ? 0 : (time - start) / (collada_key_time(curve, high) - start);
    return low;
}

bool collada_curve_is_straight(const struct collada_curve *curve, size_t key)
{
    return kind_of(curve, key) == LINEAR;
}

/* The control point beside `key`, on the side of the other key: its time as a share of the stretch,
 * and its value. A tangent is a time and a value or, in older files, a value alone. */
static void control_point(const struct collada_curve *curve, size_t start, bool at_end,
                          size_t component, double point[2])
{
    size_t key = start + at_end;
    const struct source *tangents = at_end ? &curve->in_tangents : &curve->out_tangents;
    bool timed = tangents->stride >= 2 * curve->width;
    const float *tangent = tangents->floats + key * tangents->stride + component * (1 + timed);
    double first = collada_key_time(curve, start),
           span = collada_key_time(curve, start + 1) - first;
    double third = at_end ? -1.0 / 3 : 1.0 / 3;
    if (kind_of(curve, start) == HERMITE) {
        point[0] = at_end + third * (timed ? tangent[0] / span : 1);
        point[1] =
            curve->values.floats[key * curve->values.stride + component] + third * tangent[timed];
    } else {
        point[0] = timed ? (tangent[0] - first) / span : at_end + third;
        point[1] = tangent[timed];
    }
    point[0] = fmin(fmax(point[0], 0), 1); /* or time would run backwards */
}

double collada_curve_value(const struct collada_curve *curve, size_t key, double share,
                           size_t component)
{
    const float *values = curve->values.floats + key * curve->values.stride + component;
    if (share <= 0)
        return *values;
    double from = values[0], to = values[curve->values.stride];
    if (collada_curve_is_straight(curve, key))
        return from + share * (to - from);
    double leaving[2], arriving[2];
    control_point(curve, key, false, component, leaving);
    control_point(curve, key, true, component, arriving);
    return bezier(from, leaving[1], arriving[1], to,
                  bezier_parameter(share, leaving[0], arriving[0]));
}
