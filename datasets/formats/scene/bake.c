/* Between two corners, a cubic is laid through four samples and tried on two more. Where it misses,
 * the stretch is halved. */
#include "datasets/formats/scene/bake.h"

#include <glib.h>
#include <string.h>

#define TOLERANCE 2e-6
enum { MOST_HALVINGS = 14 };

struct value {
    double at[4];
};

struct baker {
    const struct bake_source *source;
    enum channel_path path;
    size_t width;
    GArray *times, *values; /* as a cubic channel has them */
    struct value last;
    bool straight, constant;
};

/* A quaternion takes the sign that is nearer to `previous`. */
static struct value align(const struct baker *baker, struct value value,
                          const struct value *previous)
{
    if (baker->path == CHANNEL_ROTATION &&
        vector_dot(value.at, previous->at) + value.at[3] * previous->at[3] < 0)
        for (int k = 0; k < 4; k++)
            value.at[k] = -value.at[k];
    return value;
}

static struct value sample(const struct baker *baker, double time, const struct value *previous)
{
    struct value value = {0};
    baker->source->sample(baker->source->context, time, value.at);
    return align(baker, value, previous);
}

/* The error allowed in each number. A scale's is its own, since it may be divided by. */
static struct value tolerance(const struct baker *baker, const struct value *a,
                              const struct value *b)
{
    double size = baker->path == CHANNEL_TRANSLATION
                      ? sqrt(MAX(vector_dot(a->at, a->at), vector_dot(b->at, b->at)))
                      : 1;
    struct value allowed;
    for (int k = 0; k < 4; k++)
        allowed.at[k] =
            1e-12 +
            TOLERANCE * (baker->path == CHANNEL_SCALE ? MAX(fabs(a->at[k]), fabs(b->at[k])) : size);
    return allowed;
}

static bool differ(const struct value *a, const struct value *b, const struct value *allowed)
{
    for (int k = 0; k < 4; k++)
        if (fabs(a->at[k] - b->at[k]) > allowed->at[k])
            return true;
    return false;
}

static float seconds(const struct baker *baker, double time)
{
    return (float)((time - baker->source->corners[0]) / baker->source->units_per_second);
}

/* A key that is no later than the last goes a float after it. `slopes` are per segment, where it
 * leaves the last key and where it reaches this one; NULL for none. */
static void add_key(struct baker *baker, float time, struct value value, const struct value *slopes)
{
    size_t width = baker->width, count = baker->times->len;
    float key[12] = {0};
    float before = count ? g_array_index(baker->times, float, count - 1) : 0;
    if (count && time <= before)
        time = MAX(nextafterf(before, INFINITY), 1e-9f);
    for (size_t k = 0; k < width; k++) {
        key[width + k] = (float)value.at[k];
        baker->constant &= !count || key[width + k] == (float)baker->last.at[k];
        if (!slopes)
            continue;
        g_array_index(baker->values, float, baker->values->len - width + k) =
            (float)(slopes[0].at[k] / ((double)time - before));
        key[k] = (float)(slopes[1].at[k] / ((double)time - before));
    }
    g_array_append_val(baker->times, time);
    g_array_append_vals(baker->values, key, 3 * (guint)width);
    baker->last = value;
}

static struct value hermite(const struct value *from, const struct value *to,
                            const struct value slopes[2], double t)
{
    double u = 1 - t;
    struct value value;
    for (int k = 0; k < 4; k++)
        value.at[k] = u * u * ((1 + 2 * t) * from->at[k] + t * slopes[0].at[k]) +
                      t * t * ((1 + 2 * u) * to->at[k] - u * slopes[1].at[k]);
    return value;
}

/* From the last key, at `start`, to a new one with the value `end`. */
static void follow(struct baker *baker, double start, double stop, float key_time, struct value end,
                   int halvings)
{
    /* The trials are at no simple fraction, so that whole turns cannot hide between the samples. */
    static const double shares[] = {0.1371, 1.0 / 3, 2.0 / 3, 0.8293};
    if (baker->times->len > baker->source->most_keys)
        return;
    struct value from = baker->last, inner[4], slopes[2], chord;
    for (int i = 0; i < 4; i++)
        inner[i] = sample(baker, start + shares[i] * (stop - start), i ? &inner[i - 1] : &from);
    end = align(baker, end, &inner[3]);
    for (int k = 0; k < 4; k++) {
        double first = inner[1].at[k] - from.at[k], second = inner[2].at[k] - from.at[k];
        chord.at[k] = end.at[k] - from.at[k];
        slopes[0].at[k] = 9 * first - 4.5 * second + chord.at[k];
        slopes[1].at[k] = 4.5 * first - 9 * second + 5.5 * chord.at[k];
    }
    bool ends_tell = baker->path == CHANNEL_SCALE || differ(&from, &end, &(struct value){0});
    struct value allowed = tolerance(baker, &from, ends_tell ? &end : &inner[1]);
    struct value early = hermite(&from, &end, slopes, shares[0]);
    struct value late = hermite(&from, &end, slopes, shares[3]);
    double middle = (start + stop) / 2;
    if ((differ(&early, &inner[0], &allowed) || differ(&late, &inner[3], &allowed)) &&
        halvings < MOST_HALVINGS && seconds(baker, start) < seconds(baker, middle) &&
        seconds(baker, middle) < key_time) {
        follow(baker, start, middle, seconds(baker, middle), sample(baker, middle, &from),
               halvings + 1);
        follow(baker, middle, stop, key_time, end, halvings + 1);
        return;
    }
    baker->straight &=
        !differ(&slopes[0], &chord, &allowed) && !differ(&slopes[1], &chord, &allowed);
    add_key(baker, key_time, end, slopes);
}

/* A jump becomes two keys a float apart, which glTF too can hold. */
static void add_stretch(struct baker *baker, double start, double stop)
{
    struct value end = sample(baker, stop, &baker->last);
    float time = seconds(baker, stop);
    if (baker->source->jumps) {
        double instant = fmin(1e-10 * baker->source->units_per_second, (stop - start) / 4);
        struct value after = sample(baker, start + instant, &baker->last);
        struct value allowed = tolerance(baker, &after, &baker->last);
        if (differ(&after, &baker->last, &allowed)) {
            /* The corner's exact time may lie just after its float, and has the old value. */
            add_key(baker, 0, baker->last, NULL);
            add_key(baker, 0, after, NULL);
        }
        struct value before = sample(baker, stop - instant, &end);
        allowed = tolerance(baker, &before, &end);
        if (differ(&before, &end, &allowed)) {
            follow(baker, start, stop, nextafterf(time, 0), before, 0);
            add_key(baker, time, align(baker, end, &baker->last), NULL);
            return;
        }
    }
    follow(baker, start, stop, time, end, 0);
}

bool bake_channel(const struct bake_source *source, struct channel *channel)
{
    size_t width = channel_width(channel);
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(float));
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(float));
    struct baker baker = {source, channel->path,    width,           times,
                          values, .straight = true, .constant = true};
    add_key(&baker, 0, sample(&baker, source->corners[0], &(struct value){{0, 0, 0, 1}}), NULL);
    for (size_t i = 1; i < source->corner_count && times->len <= source->most_keys; i++)
        add_stretch(&baker, source->corners[i - 1], source->corners[i]);
    if (times->len > source->most_keys)
        return false;

    channel->key_count = baker.straight && baker.constant ? 1 : times->len;
    channel->interpolation = baker.straight ? INTERPOLATION_LINEAR : INTERPOLATION_CUBIC;
    float *numbers = (float *)values->data;
    for (size_t key = 0; baker.straight && key < channel->key_count; key++)
        memmove(numbers + key * width, numbers + (3 * key + 1) * width, width * sizeof *numbers);
    channel->times = g_memdup2(times->data, channel->key_count * sizeof(float));
    channel->values = g_memdup2(numbers, channel_value_count(channel) * sizeof(float));
    return true;
}

double bezier(double a, double b, double c, double d, double t)
{
    double u = 1 - t;
    return u * u * (u * a + 3 * t * b) + t * t * (3 * u * c + t * d);
}

double bezier_parameter(double share, double first, double second)
{
    double low = 0, high = 1;
    for (int i = 0; i < 40; i++) {
        double middle = (low + high) / 2;
        *(bezier(0, first, second, 1, middle) < share ? &low : &high) = middle;
    }
    return (low + high) / 2;
}
