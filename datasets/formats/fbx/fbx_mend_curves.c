/* Curves keep their keys and their kinds of tangent. Values and slopes are multiplied. */
#include "datasets/formats/fbx/fbx_mend_steps.h"

static void multiply_value(struct fbx_editor *editor, const struct fbx_element *element,
                           size_t index, double factor)
{
    if (element)
        fbx_change_numbers(editor, element, index,
                           &(double){fbx_value_at(editor->tree, element, index).real * factor}, 1);
}

static bool is_cubic(uint32_t flags)
{
    return flags & FBX_KEY_CUBIC && !(flags & FBX_KEY_CONSTANT);
}

static bool finds_own_slopes(uint32_t flags)
{
    return is_cubic(flags) && (flags & FBX_KEY_TCB || !(flags & FBX_KEY_USER));
}

struct runs {
    GArray *flags, *data, *lengths; /* of doubles */
};

/* A key's first number is for its own right side, and its second for the next key's left side. Each
 * is a slope unless that side's key finds its own. */
static void add_run(struct runs *runs, double flags, double next_flags, const double data[4],
                    double length, double factor)
{
    uint32_t own = fbx_key_flags(flags), next = fbx_key_flags(next_flags);
    bool stores = is_cubic(own) && !(own & FBX_KEY_TCB);
    double scaled[] = {data[0] * (stores && !finds_own_slopes(own) ? factor : 1),
                       data[1] * (stores && !finds_own_slopes(next) ? factor : 1), data[2],
                       data[3]};
    guint count = runs->flags->len;
    if (length <= 0)
        return;
    bool same = count && g_array_index(runs->flags, double, count - 1) == flags;
    for (guint k = 0; same && k < 4; k++)
        same = g_array_index(runs->data, double, 4 * count - 4 + k) == scaled[k];
    if (same) {
        g_array_index(runs->lengths, double, count - 1) += length;
        return;
    }
    g_array_append_val(runs->flags, flags);
    g_array_append_vals(runs->data, scaled, 4);
    g_array_append_val(runs->lengths, length);
}

static void set_runs(struct fbx_editor *editor, const struct fbx_element *curve, struct runs runs)
{
    double *data = (double *)runs.data->data;
    bool as_bits = fbx_key_data_is_bits(editor->tree);
    for (guint i = 0; as_bits && i < runs.data->len; i++) {
        union {
            float real;
            int32_t bits;
        } number = {(float)data[i]};
        data[i] = number.bits;
    }
    fbx_set_array(editor, curve, "KeyAttrDataFloat", as_bits ? 'I' : 'F', data, runs.data->len);
    fbx_set_array(editor, curve, "KeyAttrFlags", 'I', (double *)runs.flags->data, runs.flags->len);
    fbx_set_array(editor, curve, "KeyAttrRefCount", 'I', (double *)runs.lengths->data,
                  runs.lengths->len);
}

/* The import has checked that the arrays match. */
static bool multiply_arrays(struct fbx_editor *editor, const struct fbx_element *curve,
                            double factor, struct error *error)
{
    struct fbx_tree *tree = editor->tree;
    FBX_SCOPED_ARRAY(values);
    FBX_SCOPED_ARRAY(flags);
    FBX_SCOPED_ARRAY(data);
    FBX_SCOPED_ARRAY(lengths);
    if (!fbx_array_read(tree, fbx_child(curve, "KeyValueFloat"), 1, &values, error) ||
        !fbx_array_read(tree, fbx_child(curve, "KeyAttrFlags"), 1, &flags, error) ||
        !fbx_array_read(tree, fbx_child(curve, "KeyAttrRefCount"), 1, &lengths, error) ||
        !fbx_key_data_read(tree, fbx_child(curve, "KeyAttrDataFloat"), &data, error))
        return false;
    if (!values.count)
        return true;
    for (size_t i = 0; i < values.count; i++)
        values.values[i] *= factor;
    fbx_set_array(editor, curve, "KeyValueFloat", 'F', values.values, values.count);

    g_autoptr(GArray) new_flags = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) new_data = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) new_lengths = g_array_new(false, false, sizeof(double));
    struct runs runs = {new_flags, new_data, new_lengths};
    bool sloped = false;
    for (size_t i = 0; i < flags.count; i++) {
        const double *own = data.values + 4 * i;
        double length = CLAMP(lengths.values[i], 0, (double)values.count);
        add_run(&runs, flags.values[i], flags.values[i], own, length - 1, factor);
        add_run(&runs, flags.values[i], flags.values[MIN(i + 1, flags.count - 1)], own,
                MIN(length, 1), factor);
        sloped |= is_cubic(fbx_key_flags(flags.values[i])) && (own[0] != 0 || own[1] != 0);
    }
    if (sloped)
        set_runs(editor, curve, runs);
    return true;
}

static bool multiply_list(struct fbx_editor *editor, const struct fbx_element *channel,
                          double factor, struct error *error)
{
    const struct fbx_element *element = fbx_child(channel, "Key");
    int64_t version = fbx_field(editor->tree, channel, "KeyVer").integer;
    FBX_SCOPED_ARRAY(list);
    if (!fbx_array_read(editor->tree, element, 1, &list, error))
        return false;
    for (size_t at = 0; at < list.count;) {
        double *numbers = list.values + at;
        struct fbx_stored_key key;
        if (!fbx_old_key_read(&list, &at, version, &key, error))
            return false;
        numbers[1] *= factor;
        for (int k = 4; key.flags & FBX_KEY_USER && k < 6; k++)
            numbers[k] *= factor;
    }
    if (list.count)
        fbx_change_numbers(editor, element, 0, list.values, list.count);
    return true;
}

bool fbx_multiply_strand(struct fbx_mend *mend, const struct fbx_strand *strand,
                         const double factors[3], struct error *error)
{
    struct fbx_editor *editor = &mend->editor;
    for (int k = 0; k < 3; k++) {
        if (factors[k] == 1)
            continue;
        const struct fbx_element *constant =
            strand->curve_node ? fbx_own_property(&mend->import.file, strand->curve_node,
                                                  (const char *[]){"d|X", "d|Y", "d|Z"}[k])
                               : NULL;
        multiply_value(editor, constant, fbx_property_header(constant), factors[k]);
        const struct fbx_element *curve = strand->elements[k];
        multiply_value(editor, fbx_child(curve, "Default"), 0, factors[k]);
        if (curve && !(strand->curve_node ? multiply_arrays : multiply_list)(editor, curve,
                                                                             factors[k], error))
            return false;
    }
    return true;
}
