#include "datasets/formats/glb/glb_keys.h"

#include "datasets/formats/scene/bake.h"

#include <float.h>
#include <string.h>

/* Blender reads no tangents, so cubic keys are set at least this close. The curve stays the same.
 */
enum { KEYS_PER_SECOND = 30, MOST_PIECES = 300 };

static struct glb_keys keys_create(enum interpolation interpolation, size_t width)
{
    return (struct glb_keys){interpolation, width, g_array_new(false, false, sizeof(float)),
                             g_array_new(false, true, sizeof(float))};
}

void glb_keys_clear(struct glb_keys *keys)
{
    g_array_unref(keys->times);
    g_array_unref(keys->values);
}

/* Returns the new key's value, which is zero. Its tangents lie before and after that. */
static float *add_key(struct glb_keys *keys, float time)
{
    bool cubic = keys->interpolation == INTERPOLATION_CUBIC;
    guint start = keys->values->len;
    g_array_append_val(keys->times, time);
    g_array_set_size(keys->values, start + (guint)keys->width * (cubic ? 3 : 1));
    return &g_array_index(keys->values, float, start + (cubic ? keys->width : 0));
}

static size_t count_pieces(float start, float stop)
{
    return (size_t)CLAMP(ceil(((double)stop - start) * KEYS_PER_SECOND - 0.01), 1, MOST_PIECES);
}

/* Adds keys on the cubic between a key and the next. */
static void divide(struct glb_keys *keys, const struct channel *channel, size_t key)
{
    size_t width = keys->width;
    const float *from = channel->values + (3 * key + 1) * width, *to = from + 3 * width;
    const float *leaving = from + width, *arriving = to - width;
    float start = channel->times[key], stop = channel->times[key + 1];
    if (same_floats(from, to, width) && same_floats(leaving, (float[4]){0}, width) &&
        same_floats(arriving, (float[4]){0}, width))
        return;
    double span = (double)stop - start;
    for (size_t piece = 1, pieces = count_pieces(start, stop); piece < pieces; piece++) {
        float time = (float)(start + span * (double)piece / (double)pieces), values[4], slopes[4];
        double t = ((double)time - start) / span, u = 1 - t, square = 0;
        for (size_t k = 0; k < width; k++) {
            values[k] = (float)(u * u * ((1 + 2 * t) * from[k] + t * span * leaving[k]) +
                                t * t * ((1 + 2 * u) * to[k] - u * span * arriving[k]));
            slopes[k] = (float)(6 * t * u * ((double)to[k] - from[k]) / span +
                                u * (1 - 3 * t) * leaving[k] + t * (1 - 3 * u) * arriving[k]);
            square += (double)values[k] * values[k];
        }
        /* A rotation's key must be of unit length, which its curve need not be. */
        if (time <= 0 || (channel->path == CHANNEL_ROTATION && fabs(square - 1) > 1e-3))
            continue;
        float *value = memcpy(add_key(keys, time), values, width * sizeof *value);
        memcpy(value - width, slopes, width * sizeof *value);
        memcpy(value + width, slopes, width * sizeof *value);
    }
}

/* Of keys at one time the last holds from then on, so the others move a float earlier. */
static void part_times(GArray *list)
{
    float *times = (void *)list->data;
    for (guint i = list->len - 1; i > 0; i--)
        times[i - 1] = fminf(times[i - 1], nextafterf(times[i], -INFINITY));
    times[0] = fmaxf(times[0], 0);
    for (guint i = 1; i < list->len; i++)
        times[i] = fmaxf(times[i], nextafterf(times[i - 1], INFINITY));
}

struct glb_keys glb_node_keys(const struct channel *channel, float end)
{
    size_t width = channel_width(channel), last = channel->key_count - 1, first = 0;
    size_t stride = channel_value_count(channel) / channel->key_count;
    while (first < last && channel->times[first + 1] <= 0)
        first++;
    struct glb_keys keys =
        keys_create(first < last ? channel->interpolation : INTERPOLATION_LINEAR, width);
    bool cubic = keys.interpolation == INTERPOLATION_CUBIC;
    float held[4];
    for (size_t key = first; key <= last; key++) {
        const float *from = channel->values + key * stride + (stride > width ? width : 0);
        float *value = memcpy(add_key(&keys, channel->times[key]), from, width * sizeof *value);
        if (channel->path == CHANNEL_ROTATION && !cubic)
            normalise_rotation(value);
        memcpy(held, value, width * sizeof *value);
        if (cubic)
            memcpy(value - width, from - width, width * sizeof *value);
        if (cubic && key < last) {
            memcpy(value + width, from + width, width * sizeof *value);
            divide(&keys, channel, key);
        }
    }
    if (channel->times[last] < end)
        memcpy(add_key(&keys, end), held, width * sizeof *held);
    part_times(keys.times);
    return keys;
}

struct sampling {
    const struct morphs *morphs;
    struct glb_weight weight;
    const struct channel *channel; /* or NULL */
};

static void sample_weight(void *context, double time, double value[4])
{
    const struct sampling *sampling = context;
    float weight = sampling->morphs->list[sampling->weight.morph].weight;
    if (sampling->channel) {
        struct channel channel = *sampling->channel;
        channel.node = 0;
        clip_sample_morphs(&(struct clip){.duration = FLT_MAX,
                                          .morph_channel_count = 1,
                                          .morph_channels = &channel},
                           time, &weight);
    }
    value[0] = glb_weight_at(sampling->morphs, sampling->weight, weight);
}

/* Adds the times between which the weight is a line or, if it returns true, a cubic. */
static bool add_corners(struct sampling *sampling, GArray *times)
{
    const struct channel *channel = sampling->channel;
    struct glb_keys own = glb_node_keys(channel, 0);
    g_autofree double *corners = g_new(double, own.times->len + 1);
    size_t count = 1;
    corners[0] = 0;
    for (guint key = 0; key < own.times->len; key++) {
        float time = g_array_index(own.times, float, key), before = nextafterf(time, 0);
        g_array_append_val(times, time);
        if (channel->interpolation == INTERPOLATION_STEP && key)
            g_array_append_val(times, before);
        if (time > 0)
            corners[count++] = time;
    }
    glb_keys_clear(&own);
    /* The share of an in-between shape has corners of its own, which baking finds. */
    struct channel baked = {.path = CHANNEL_WEIGHT};
    if (sampling->weight.target >= 0 && channel->interpolation != INTERPOLATION_STEP &&
        bake_channel(
            &(struct bake_source){sample_weight, sampling, corners, count, false, 1, G_MAXUINT / 4},
            &baked))
        g_array_append_vals(times, baked.times, (guint)baked.key_count);
    g_free(baked.times);
    g_free(baked.values);
    return channel->interpolation == INTERPOLATION_CUBIC;
}

static int compare_times(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

/* The tangents of the cubic through a stretch's ends and two samples between them. */
static void fit_slopes(struct sampling *sampling, float start, float stop, float *from, float *to,
                       size_t width)
{
    double span = (double)stop - start, first[4], second[4], chord = (double)*to - *from;
    if (span < 16 * FLT_EPSILON * stop || span < 1e-9)
        return; /* a jump */
    sample_weight(sampling, start + span / 3, first);
    sample_weight(sampling, stop - span / 3, second);
    double a = first[0] - *from, b = second[0] - *from;
    from[width] = (float)((9 * a - 4.5 * b + chord) / span);
    *(to - width) = (float)((4.5 * a - 9 * b + 5.5 * chord) / span);
}

struct glb_keys glb_weight_keys(struct glb_writer *writer, const struct morphs *morphs,
                                const GArray *weights, const struct channel *const *channels,
                                float end)
{
    size_t width = weights->len;
    g_autofree struct sampling *samplings = g_new(struct sampling, width);
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(float));
    g_array_append_vals(times, (float[]){0, end}, 2);
    bool cubic = false;
    for (size_t i = 0; i < width; i++) {
        struct glb_weight weight = g_array_index(weights, struct glb_weight, i);
        samplings[i] = (struct sampling){morphs, weight, channels[weight.morph]};
        cubic |= samplings[i].channel && add_corners(&samplings[i], times);
    }
    g_array_sort(times, compare_times);
    float *sorted = (void *)times->data;
    size_t count = 1;
    for (guint i = 1; i < times->len; i++)
        if (sorted[i] != sorted[count - 1])
            sorted[count++] = sorted[i];
    cubic &= sorted[count - 1] > 0;
    if (!glb_has_room(writer, count * width * (cubic ? 3 : 1) * sizeof(float),
                      "keying every morph of a mesh whenever one has a key"))
        count = 1;
    struct glb_keys keys = keys_create(cubic ? INTERPOLATION_CUBIC : INTERPOLATION_LINEAR, width);
    for (size_t key = 0; key < count; key++) {
        float *values = add_key(&keys, sorted[key]);
        for (size_t i = 0; i < width; i++) {
            double value[4];
            sample_weight(&samplings[i], sorted[key], value);
            values[i] = (float)value[0];
            if (cubic && key)
                fit_slopes(&samplings[i], sorted[key - 1], sorted[key], values + i - 3 * width,
                           values + i, width);
        }
    }
    return keys;
}
