/* The two ways in which files store keys. */
#include "datasets/formats/fbx/fbx_curve.h"

#include <math.h>

bool fbx_key_data_read(struct fbx_tree *tree, const struct fbx_element *element,
                       struct fbx_array *data, struct error *error)
{
    if (!fbx_array_read_any(tree, element, data, error))
        return false;
    struct fbx_value packed = fbx_value_at(tree, element, 0);
    bool as_bits = packed.type == FBX_ARRAY ? *packed.bytes == 'i' : fbx_key_data_is_bits(tree);
    for (size_t i = 0; as_bits && i < data->count; i++) {
        if (fabs(data->values[i]) >= 0x1p32 || data->values[i] != floor(data->values[i]))
            continue;
        uint32_t bits = (uint32_t)(int64_t)data->values[i];
        float value;
        memcpy(&value, &bits, sizeof value);
        data->values[i] = value;
    }
    return true;
}

/* The third float's bits are two weights, in ten-thousandths. */
static struct fbx_stored_key describe_run(double flags, const double *data)
{
    struct fbx_stored_key key = {.flags = fbx_key_flags(flags),
                                 .data = {data[0], data[1], data[2]}};
    float packed = (float)data[2];
    uint32_t bits;
    memcpy(&bits, &packed, sizeof bits);
    key.weights[0] = key.flags & FBX_KEY_WEIGHTED ? (bits & 0xffff) / 1e4 : 1.0 / 3;
    key.weights[1] = key.flags & FBX_KEY_NEXT_WEIGHTED ? (bits >> 16) / 1e4 : 1.0 / 3;
    return key;
}

/* Times and values have an array each. Runs of keys share their flags and tangents. */
static bool read_arrays(struct fbx_tree *tree, const struct fbx_element *element, GArray *keys,
                        struct error *error)
{
    FBX_SCOPED_ARRAY(times);
    FBX_SCOPED_ARRAY(values);
    FBX_SCOPED_ARRAY(flags);
    FBX_SCOPED_ARRAY(data);
    FBX_SCOPED_ARRAY(runs);
    if (!fbx_array_read(tree, fbx_child(element, "KeyTime"), 1, &times, error) ||
        !fbx_array_read(tree, fbx_child(element, "KeyValueFloat"), 1, &values, error) ||
        !fbx_array_read(tree, fbx_child(element, "KeyAttrFlags"), 1, &flags, error) ||
        !fbx_array_read(tree, fbx_child(element, "KeyAttrRefCount"), 1, &runs, error) ||
        !fbx_key_data_read(tree, fbx_child(element, "KeyAttrDataFloat"), &data, error) ||
        !fbx_spend(tree, 4 * times.count, error))
        return false;
    if (times.count != values.count)
        return FAIL(error, "%zu times, but %zu values", times.count, values.count);
    if (flags.count != runs.count || data.count != 4 * runs.count)
        return FAIL(error, "KeyAttrFlags, KeyAttrDataFloat and KeyAttrRefCount do not match");
    g_array_set_size(keys, (guint)times.count);
    size_t done = 0;
    for (size_t run = 0; run < runs.count; run++) {
        struct fbx_stored_key key = describe_run(flags.values[run], data.values + 4 * run);
        for (size_t i = 0; (double)i < runs.values[run] && done < times.count; i++, done++) {
            key.time = times.values[done];
            key.value = values.values[done];
            g_array_index(keys, struct fbx_stored_key, done) = key;
        }
    }
    return done == times.count ||
           FAIL(error, "KeyAttrRefCount covers %zu of %zu keys", done, times.count);
}

/* Past the end it gives 0, and the caller sees from `*at` that it went there. */
static double take(const struct fbx_array *list, size_t *at)
{
    return (*at)++ < list->count ? list->values[*at - 1] : 0;
}

/* n and c: no weights; a: both; r and l: one. */
static bool take_weights(const struct fbx_array *list, size_t *at, struct fbx_stored_key *key)
{
    double which = take(list, at);
    if (which == 'a' || which == 'r')
        key->weights[0] = take(list, at);
    if (which == 'a' || which == 'l')
        key->weights[1] = take(list, at);
    return which == 'a' || which == 'r' || which == 'l' || which == 'n' || which == 'c';
}

/* s and b: the user's slopes; t: TCB; a, d, p and q: automatic, with parameters that are not used.
 */
static bool take_tangents(const struct fbx_array *list, size_t *at, int64_t key_version,
                          struct fbx_stored_key *key)
{
    double kind = take(list, at);
    bool user = kind == 's' || kind == 'b', pair = kind == 'p' || kind == 'q';
    if (user || kind == 't') {
        key->flags = FBX_KEY_CUBIC | (user ? FBX_KEY_USER : FBX_KEY_TCB);
        for (int i = 0; i < (user ? 2 : 3); i++)
            key->data[i] = take(list, at);
        return !user || key_version == 4003 || take_weights(list, at, key);
    }
    key->flags = FBX_KEY_CUBIC | FBX_KEY_TIME_INDEPENDENT | FBX_KEY_NO_OVERSHOOT;
    *at += pair ? 2 : kind == 'd';
    int weight_lists = (kind != 'a') + (kind != 'd' && key_version > 4004);
    bool known = pair || kind == 'a' || kind == 'd';
    while (known && weight_lists--)
        known = take_weights(list, at, key);
    return known;
}

bool fbx_old_key_read(const struct fbx_array *list, size_t *at, int64_t key_version,
                      struct fbx_stored_key *key, struct error *error)
{
    *key = (struct fbx_stored_key){.weights = {1.0 / 3, 1.0 / 3}};
    key->time = take(list, at);
    key->value = take(list, at);
    double kind = take(list, at);
    key_version = key_version > 0 ? key_version : 4005;
    if (kind == 'C')
        key->flags =
            FBX_KEY_CONSTANT | (key_version >= 4004 && take(list, at) == 'n' ? FBX_KEY_NEXT : 0);
    bool known =
        kind == 'C' || kind == 'L' || (kind == 'U' && take_tangents(list, at, key_version, key));
    return (known && *at <= list->count) || FAIL(error, "a key is cut short or of no known kind");
}

/* One list of numbers and letters. */
static bool read_list(struct fbx_tree *tree, const struct fbx_element *element, GArray *keys,
                      struct error *error)
{
    FBX_SCOPED_ARRAY(list);
    if (!fbx_array_read(tree, fbx_child(element, "Key"), 1, &list, error))
        return false;
    int64_t key_version = fbx_field(tree, element, "KeyVer").integer;
    for (size_t at = 0; at < list.count;) {
        struct fbx_stored_key key;
        if (!fbx_old_key_read(&list, &at, key_version, &key, error))
            return false;
        g_array_append_val(keys, key);
    }
    return true;
}

static struct fbx_extrapolation read_extrapolation(const struct fbx_tree *tree,
                                                   const struct fbx_element *element)
{
    struct fbx_value repeats = fbx_field(tree, element, "Repetition");
    bool counted = repeats.type == FBX_NUMBER && repeats.integer >= 0;
    return (struct fbx_extrapolation){(char)(fbx_field(tree, element, "Type").integer & 0x7f),
                                      counted ? (double)repeats.integer : INFINITY};
}

static bool check_order(const GArray *keys, struct error *error)
{
    for (guint i = 0; i < keys->len; i++) {
        const struct fbx_stored_key *key = &g_array_index(keys, struct fbx_stored_key, i);
        if (fabs(key->time) > 0x1p63)
            return FAIL(error, "the time of key %u does not fit in 64 bits", i);
        if (i && key->time < key[-1].time)
            return FAIL(error, "key %u is earlier than the key before it", i);
    }
    return true;
}

static bool is_flat(const GArray *keys)
{
    const struct fbx_stored_key *first = (const void *)keys->data;
    for (const struct fbx_stored_key *key = first; key < first + keys->len; key++)
        if (key->value != first->value ||
            (key->flags & FBX_KEY_CUBIC && (key->data[0] != 0 || key->data[1] != 0)))
            return false;
    return true;
}

struct fbx_curve *fbx_curve_read(struct fbx_file *file, const struct fbx_element *element,
                                 struct error *error)
{
    struct fbx_tree *tree = &file->tree;
    g_autoptr(GArray) keys = g_array_new(false, false, sizeof(struct fbx_stored_key));
    if (!(fbx_is(element, "Channel") ? read_list : read_arrays)(tree, element, keys, error) ||
        !check_order(keys, error)) {
        fbx_blame(tree, element, error);
        return NULL;
    }
    /* Exporters key every frame of curves that never change. Only their range matters. */
    if (keys->len > 2 && is_flat(keys))
        g_array_remove_range(keys, 1, keys->len - 2);
    struct fbx_curve *curve = g_malloc0(sizeof *curve + keys->len * sizeof *curve->keys);
    curve->count = keys->len;
    curve->beyond[FBX_BEFORE] = read_extrapolation(tree, fbx_child(element, "Pre-Extrapolation"));
    curve->beyond[FBX_AFTER] = read_extrapolation(tree, fbx_child(element, "Post-Extrapolation"));
    fbx_curve_set_keys(curve, (const struct fbx_stored_key *)keys->data, file->ticks_per_second);
    return curve;
}
