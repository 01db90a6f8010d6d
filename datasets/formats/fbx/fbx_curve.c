#include "datasets/formats/fbx/fbx_curve.h"

#include "datasets/formats/scene/bake.h"

#include <math.h>

/* The last key at or before a time that is not before the first. */
static const struct fbx_key *find_key(struct fbx_curve *curve, double time)
{
    const struct fbx_key *keys = curve->keys;
    size_t low = keys[curve->hint].time <= time ? curve->hint : 0, high = curve->count;
    if (low + 2 < high && time < keys[low + 2].time)
        high = low + 2;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(keys[middle].time <= time ? &low : &high) = middle;
    }
    curve->hint = low;
    return &keys[low];
}

static double value_within(struct fbx_curve *curve, double time)
{
    const struct fbx_key *key = find_key(curve, time), *next = key + 1;
    if (time <= key->time || next == curve->keys + curve->count || key->segment == FBX_HOLD)
        return key->value;
    if (key->segment == FBX_HOLD_NEXT)
        return next->value;
    double span = next->time - key->time, t = (time - key->time) / span;
    if (key->segment == FBX_LINEAR)
        return key->value + t * ((double)next->value - key->value);
    double leaving = key->weights[FBX_AFTER], arriving = next->weights[FBX_BEFORE];
    if (leaving != 1.0f / 3 || arriving != 1.0f / 3)
        t = bezier_parameter(t, leaving, 1 - arriving);
    return bezier(key->value, key->value + leaving * span * key->slopes[FBX_AFTER],
                  next->value - arriving * span * next->slopes[FBX_BEFORE], next->value, t);
}

static double length_of(const struct fbx_curve *curve)
{
    return curve->keys[curve->count - 1].time - curve->keys[0].time;
}

static bool repeats(const struct fbx_curve *curve, int side)
{
    char kind = curve->beyond[side].kind;
    return (kind == 'R' || kind == 'M' || kind == 'A') && curve->beyond[side].repeats >= 1 &&
           length_of(curve) >= 1;
}

double fbx_curve_value(struct fbx_curve *curve, double time)
{
    const struct fbx_key *ends[] = {curve->keys, curve->keys + curve->count - 1};
    if (time >= ends[FBX_BEFORE]->time && time <= ends[FBX_AFTER]->time)
        return value_within(curve, time);
    int side = time > ends[FBX_AFTER]->time;
    const struct fbx_key *near = ends[side], *far = ends[!side];
    struct fbx_extrapolation beyond = curve->beyond[side];
    if (beyond.kind == 'K')
        return near->value + (time - near->time) * near->slopes[!side];
    if (!repeats(curve, side))
        return near->value;

    double length = length_of(curve), distance = fabs(time - near->time);
    double done = fmin(floor(distance / length), beyond.repeats - 1);
    double into = fmin(distance - done * length, length);
    if (beyond.kind == 'M' && fmod(done, 2) == 0)
        into = length - into;
    double value = value_within(curve, far->time + (side ? into : -into));
    return beyond.kind == 'A' ? value + (done + 1) * ((double)near->value - far->value) : value;
}

/* Of one pass through the keys: 0 is the keys themselves, 1 the first repeat after them. */
static void add_pass(const struct fbx_curve *curve, double pass, double start, double stop,
                     GArray *times)
{
    bool mirrored = curve->beyond[pass > 0].kind == 'M' && fmod(pass, 2) != 0;
    double first = curve->keys[0].time, length = length_of(curve);
    for (size_t i = 0; i < curve->count; i++) {
        double offset = curve->keys[mirrored ? curve->count - 1 - i : i].time - first;
        double time = first + pass * length + (mirrored ? length - offset : offset);
        if (time > start && time < stop)
            g_array_append_val(times, time);
    }
}

static void merge(GArray *times, const GArray *more)
{
    size_t count, i = 0, j = 0, kept = 0;
    g_autofree double *old = g_array_steal(times, &count);
    g_array_set_size(times, (guint)count + more->len);
    double *merged = (double *)times->data;
    while (i < count || j < more->len) {
        bool take_old = j == more->len || (i < count && old[i] <= g_array_index(more, double, j));
        double time = take_old ? old[i++] : g_array_index(more, double, j++);
        if (!kept || time > merged[kept - 1])
            merged[kept++] = time;
    }
    g_array_set_size(times, (guint)kept);
}

bool fbx_curve_corners(struct fbx_tree *tree, const struct fbx_curve *curve, double start,
                       double stop, GArray *times, struct error *error)
{
    double length = fmax(length_of(curve), 1), first = curve->keys[0].time;
    double least = repeats(curve, FBX_BEFORE) ? -curve->beyond[FBX_BEFORE].repeats : 0;
    double most = repeats(curve, FBX_AFTER) ? curve->beyond[FBX_AFTER].repeats : 0;
    double from = fmin(fmax(floor((start - first) / length), least), most);
    double passes = fmin(fmax(floor((stop - first) / length), least), most) - from + 1;
    if (!fbx_spend(tree, (size_t)fmin(passes * (double)curve->count, 1e18) + times->len, error))
        return false;
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; i < (size_t)passes; i++)
        add_pass(curve, from + (double)i, start, stop, own);
    merge(times, own);
    return true;
}
