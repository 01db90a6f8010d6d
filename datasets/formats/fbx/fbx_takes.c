#include "datasets/formats/fbx/fbx_takes.h"

#include <math.h>

struct reader {
    struct fbx_file *file;
    struct fbx_takes *takes;
    struct fbx_take *take;
    double first_key, last_key;
    struct error *error;
};

struct track_key {
    const struct fbx_element *owner;
    const char *property;
};

static guint hash_key(const void *data)
{
    const struct track_key *key = data;
    return g_direct_hash(key->owner) * 31 + g_str_hash(key->property);
}

static gboolean same_key(const void *left, const void *right)
{
    const struct track_key *a = left, *b = right;
    return a->owner == b->owner && strcmp(a->property, b->property) == 0;
}

const GArray *fbx_take_track(const struct fbx_take *take, const struct fbx_element *owner,
                             const char *property)
{
    return g_hash_table_lookup(take->tracks, &(struct track_key){owner, property});
}

static bool add_strand(struct reader *reader, struct track_key key, const struct fbx_strand *strand)
{
    GArray *track = g_hash_table_lookup(reader->take->tracks, &key);
    if (!track) {
        track = g_array_new(false, false, sizeof *strand);
        g_hash_table_insert(reader->take->tracks, g_memdup2(&key, sizeof key), track);
    }
    g_array_append_vals(track, strand, 1);
    return fbx_spend(&reader->file->tree, 64, reader->error);
}

static bool set_curve(struct reader *reader, struct fbx_strand *strand, int axis,
                      struct fbx_element *element)
{
    struct fbx_curve *curve = g_hash_table_lookup(reader->takes->curves, element);
    if (!curve) {
        curve = fbx_curve_read(reader->file, element, reader->error);
        if (!curve)
            return false;
        g_hash_table_insert(reader->takes->curves, element, curve);
    }
    strand->elements[axis] = element;
    if (curve->count) {
        strand->curves[axis] = curve;
        reader->first_key = fmin(reader->first_key, curve->keys[0].time);
        reader->last_key = fmax(reader->last_key, curve->keys[curve->count - 1].time);
    }
    return true;
}

/* A property of one number has it first, whatever its name. */
static int axis_of(const char *name)
{
    name += g_str_has_prefix(name, "d|") ? 2 : 0;
    return strcmp(name, "Y") == 0 ? 1 : strcmp(name, "Z") == 0 ? 2 : 0;
}

static bool read_curve_node(struct reader *reader, struct fbx_object *node, const char *property,
                            struct fbx_strand *strand)
{
    struct fbx_file *file = reader->file;
    g_autofree char *single = g_strconcat("d|", property, NULL);
    strand->curve_node = node;
    for (int k = 0; k < 3; k++)
        strand->constants[k] =
            fbx_number(file, node, (const char *[]){"d|X", "d|Y", "d|Z"}[k], NAN);
    fbx_numbers(file, node, single, 1, strand->constants);
    for (struct fbx_link *link = node->sources; link; link = link->next_source)
        if (!fbx_spend(&file->tree, 1, reader->error) ||
            (link->source->kind == FBX_CURVE && link->property &&
             !set_curve(reader, strand, axis_of(link->property), link->source->element)))
            return false;
    return true;
}

/* With `weight_only`, takes the layer's keyed weight into `base`; else adds its strands. */
static bool read_layer_pass(struct reader *reader, struct fbx_object *layer,
                            struct fbx_strand *base, bool weight_only)
{
    for (struct fbx_link *member = layer->sources; member; member = member->next_source) {
        struct fbx_object *node = member->source;
        if (!fbx_spend(&reader->file->tree, 8, reader->error))
            return false;
        for (struct fbx_link *link = node->kind == FBX_CURVE_NODE ? node->targets : NULL; link;
             link = link->next_target) {
            if (!fbx_spend(&reader->file->tree, link->property ? strlen(link->property) + 1 : 1,
                           reader->error))
                return false;
            if (!link->property || weight_only != (link->target == layer))
                continue;
            struct fbx_strand strand = *base;
            if (!read_curve_node(reader, node, link->property, &strand))
                return fbx_blame_object(link->target, reader->error);
            if (weight_only && strcmp(link->property, "Weight") == 0)
                base->weight_curve = strand.curves[0];
            if (!weight_only &&
                !add_strand(reader, (struct track_key){link->target->element, link->property},
                            &strand))
                return false;
        }
    }
    return true;
}

static bool read_stack(struct reader *reader, struct fbx_object *stack)
{
    struct fbx_file *file = reader->file;
    bool lowest = true;
    FBX_EACH_SOURCE (link, stack, FBX_LAYER) {
        struct fbx_object *layer = link->source;
        double mode = fbx_number(file, layer, "BlendMode", 0);
        struct fbx_strand base = {
            .blend = lowest      ? FBX_REPLACE
                     : mode == 0 ? FBX_ADD
                     : mode == 2 ? FBX_MIX
                                 : FBX_REPLACE,
            .muted = fbx_number(file, layer, "Mute", 0) != 0,
            .composes_rotations = fbx_number(file, layer, "RotationAccumulationMode", 0) == 0,
            .multiplies_scales = fbx_number(file, layer, "ScaleAccumulationMode", 0) == 0,
            .weight = fbx_number(file, layer, "Weight", 100)};
        lowest = false;
        if (!read_layer_pass(reader, layer, &base, true) ||
            !read_layer_pass(reader, layer, &base, false))
            return false;
    }
    return true;
}

static const char *first_text(struct fbx_file *file, const struct fbx_element *element)
{
    return fbx_string(file, fbx_value_at(&file->tree, element, 0));
}

/* In 6.1 a channel has keys itself, or a channel for each of X, Y and Z. */
static bool read_channel(struct reader *reader, struct track_key key, struct fbx_element *channel)
{
    struct fbx_strand strand = {.constants = {NAN, NAN, NAN}, .blend = FBX_REPLACE};
    struct fbx_element *part = fbx_child(channel, "Channel");
    bool whole = !part;
    for (part = whole ? channel : part; part; part = whole ? NULL : fbx_sibling(part, "Channel")) {
        int axis = whole ? 0 : axis_of(first_text(reader->file, part));
        struct fbx_value constant = fbx_field(&reader->file->tree, part, "Default");
        if (constant.type == FBX_NUMBER)
            strand.constants[axis] = constant.real;
        if (!set_curve(reader, &strand, axis, part))
            return false;
    }
    return add_strand(reader, key, &strand);
}

static bool read_channels(struct reader *reader, const struct fbx_object *model,
                          const struct fbx_element *parent)
{
    for (struct fbx_element *channel = fbx_child(parent, "Channel"); channel;
         channel = fbx_sibling(channel, "Channel")) {
        const char *name = first_text(reader->file, channel);
        if (fbx_is(parent, "Channel"))
            name = strcmp(name, "T") == 0   ? "Lcl Translation"
                   : strcmp(name, "R") == 0 ? "Lcl Rotation"
                   : strcmp(name, "S") == 0 ? "Lcl Scaling"
                                            : name;
        if (strcmp(name, "Transform") == 0
                ? !read_channels(reader, model, channel)
                : !read_channel(reader, (struct track_key){model->element, name}, channel))
            return false;
    }
    return true;
}

static bool read_old_take(struct reader *reader, const struct fbx_element *take)
{
    for (const struct fbx_element *keyed = fbx_child(take, "Model"); keyed;
         keyed = fbx_sibling(keyed, "Model")) {
        struct fbx_object *model =
            fbx_find(reader->file, fbx_value_at(&reader->file->tree, keyed, 0));
        if (model && !read_channels(reader, model, keyed))
            return fbx_blame_object(model, reader->error);
    }
    return true;
}

static void offer_range(struct fbx_take *take, double start, double stop)
{
    if (take->stop <= take->start && stop > start && start > -0x1p63 && stop < 0x1p63) {
        take->start = start;
        take->stop = stop;
    }
}

/* Of version 7 from its stack, and of 6.1 from `old`, which 7 may keep beside the stack. The range
 * is the first of those stated that is not empty, else that of the keys. */
static bool read_take(struct reader reader, const char *name, struct fbx_object *stack,
                      const struct fbx_element *old)
{
    struct fbx_file *file = reader.file;
    GArray *list = reader.takes->list;
    struct fbx_take take = {name, .tracks = g_hash_table_new_full(hash_key, same_key, g_free,
                                                                  (GDestroyNotify)g_array_unref)};
    g_array_append_val(list, take);
    reader.take = &g_array_index(list, struct fbx_take, list->len - 1);
    if (stack ? !read_stack(&reader, stack) : !read_old_take(&reader, old))
        return false;
    if (stack) {
        offer_range(reader.take, fbx_number(file, stack, "LocalStart", 0),
                    fbx_number(file, stack, "LocalStop", 0));
        offer_range(reader.take, fbx_number(file, stack, "ReferenceStart", 0),
                    fbx_number(file, stack, "ReferenceStop", 0));
    }
    for (int i = 0; i < 2; i++) {
        const struct fbx_element *range = fbx_child(old, i ? "ReferenceTime" : "LocalTime");
        offer_range(reader.take, fbx_value_at(&file->tree, range, 0).real,
                    fbx_value_at(&file->tree, range, 1).real);
    }
    offer_range(reader.take, reader.first_key, reader.last_key);
    return true;
}

static void take_clear(void *data)
{
    g_hash_table_unref(((struct fbx_take *)data)->tracks);
}

bool fbx_takes_read(struct fbx_takes *takes, struct fbx_file *file, struct error *error)
{
    *takes = (struct fbx_takes){g_array_new(false, false, sizeof(struct fbx_take)),
                                g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_array_set_clear_func(takes->list, take_clear);
    struct reader reader = {file, takes, NULL, INFINITY, -INFINITY, error};
    g_autoptr(GHashTable) old_takes = g_hash_table_new(g_str_hash, g_str_equal);
    for (struct fbx_element *old = fbx_child(fbx_child(&file->tree.root, "Takes"), "Take"); old;
         old = fbx_sibling(old, "Take")) {
        const char *name = first_text(file, old);
        if (file->tree.version < 7000 && !read_take(reader, name, NULL, old))
            return false;
        g_hash_table_insert(old_takes, (char *)name, old);
    }
    for (guint i = 0; i < file->objects->len; i++) {
        struct fbx_object *stack = file->objects->pdata[i];
        if (stack->kind != FBX_STACK)
            continue;
        if (!read_take(reader, stack->name, stack, g_hash_table_lookup(old_takes, stack->name)))
            return fbx_blame_object(stack, error);
        g_hash_table_remove(old_takes, stack->name);
    }
    return true;
}

void fbx_takes_clear(struct fbx_takes *takes)
{
    g_clear_pointer(&takes->list, g_array_unref);
    g_clear_pointer(&takes->curves, g_hash_table_unref);
}
