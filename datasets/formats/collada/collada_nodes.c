/* The tree of nodes, and each clip's curves baked into keys for them. */
#include "datasets/formats/collada/collada_steps.h"
#include "datasets/formats/scene/bake.h"
#include "datasets/formats/scene/factors.h"

#include <string.h>

/* What a node and a key cost, in numbers of the allowance. */
enum { NODE_COST = 256, KEY_COST = 16 };

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The clip's ends, and the times of these tracks' keys between them; or NULL. `steps` is the size
 * of the stack that will be sampled at each. */
static GArray *find_corners(struct collada *document, const struct collada_clip *clip,
                            const GArray *tracks, size_t steps)
{
    double ends[] = {clip->start, clip->start + clip->duration};
    g_autoptr(GArray) times =
        g_array_append_vals(g_array_new(false, false, sizeof(double)), ends, 2);
    const struct collada_track *list = (void *)tracks->data;
    for (guint i = 0; i < tracks->len; i++) {
        for (size_t key = 0; key < list[i].curve.times.count; key++) {
            double time = collada_key_time(&list[i].curve, key);
            if (time > ends[0] && time < ends[1])
                g_array_append_val(times, time);
        }
    }
    g_array_sort(times, compare_times);
    double *corners = (void *)times->data;
    guint count = 1;
    for (guint i = 1; i < times->len; i++)
        if (corners[i] != corners[count - 1])
            corners[count++] = corners[i];
    return collada_spend(document, list->element,
                         times->len + count * (steps + 1) * (tracks->len / 8 + 1))
               ? g_array_set_size(g_steal_pointer(&times), count)
               : NULL;
}

/* 0 for a node that no clip keys, else the links that it needs. */
static bool count_links(struct collada_import *import, xmlNode *element, const GPtrArray *stack,
                        size_t *links)
{
    struct affine local = collada_stack_at(stack, NULL, 0, 1);
    bool keyed = false, sheared = has_shear(&local);
    if (!collada_spend(&import->document, element, NODE_COST + import->clips->len))
        return false;
    for (guint i = 0; i < import->clips->len; i++) {
        const struct collada_clip *clip = &g_array_index(import->clips, struct collada_clip, i);
        const GArray *tracks = g_hash_table_lookup(clip->tracks, element);
        if (!tracks)
            continue;
        keyed = true;
        g_autoptr(GArray) corners = find_corners(&import->document, clip, tracks, stack->len);
        if (!corners)
            return false;
        const double *times = (void *)corners->data;
        for (guint j = 0; !sheared && j < 2 * corners->len - 1; j++) {
            double time = times[j / 2] + 0.382 * (times[(j + 1) / 2] - times[j / 2]);
            local = collada_stack_at(stack, tracks, time, 1);
            sheared = has_shear(&local);
        }
    }
    *links = !keyed ? 0 : sheared ? SHEAR_LINKS : 1;
    return true;
}

static bool add_links(struct collada_import *import, struct collada_instance *instance,
                      int32_t parent)
{
    g_autoptr(GPtrArray) stack = collada_read_stack(&import->document, instance->element);
    size_t links;
    if (!stack || !count_links(import, instance->element, stack, &links))
        return false;
    struct affine rest = collada_stack_at(stack, NULL, 0, import->unit);
    instance->first_link = (uint32_t)import->scene->animation->node_count;
    for (size_t link = 0; link < MAX(links, 1); link++) {
        struct node node = node_identity(parent);
        if (links || !has_shear(&rest))
            node = affine_link(&rest, link, MAX(links, 1), parent);
        else
            affine_store(&rest, node.matrix);
        parent = (int32_t)(instance->node = instance->first_link + (uint32_t)link);
        char *name = link + 1 < links
                         ? g_strdup("")
                         : scene_name(collada_name(instance->element), "node", instance->node);
        if (!scene_add_node(import->scene, node, name, import->document.error))
            return false;
    }
    return true;
}

static bool add_node(struct collada_import *import, xmlNode *element, int32_t parent, size_t scope,
                     int depth)
{
    struct collada *document = &import->document;
    struct collada_instance instance = {.element = element, .scope = scope};
    if (depth > COLLADA_MOST_DEPTH)
        return COLLADA_FAIL(document, element, "it holds itself, or is nested over %d deep",
                            COLLADA_MOST_DEPTH);
    if (!add_links(import, &instance, parent))
        return false;
    size_t index = import->instances->len;
    g_array_append_val(import->instances, instance);
    collada_add_to(import->places, element, &index, sizeof index);
    for (const char *const *name = (const char *[]){"sid", "id", "name", NULL}; *name; name++) {
        g_autofree char *key = g_strconcat(*name, " ", xml_attribute(element, *name), NULL);
        collada_add_to(import->named, g_string_chunk_insert_const(document->texts, key), &index,
                       sizeof index);
    }
    FOR_EACH_CHILD (child, element, NULL) {
        bool copy = xml_is(child, "instance_node");
        xmlNode *below = copy ? collada_follow(document, child, "url", "node") : child;
        if (!below ||
            (xml_is(below, "node") && !add_node(import, below, (int32_t)instance.node,
                                                copy ? import->instances->len : scope, depth + 1)))
            return false;
    }
    g_array_index(import->instances, struct collada_instance, index).end = import->instances->len;
    return true;
}

bool collada_add_nodes(struct collada_import *import)
{
    struct collada *document = &import->document;
    xmlNode *chosen = xml_child(xml_child(document->root, "scene"), "instance_visual_scene");
    xmlNode *scene = xml_child(xml_child(document->root, "library_visual_scenes"), "visual_scene");
    /* Some exporters give their one scene no id. */
    if (chosen && !g_str_equal(xml_attribute(chosen, "url"), "#") &&
        !(scene = collada_follow(document, chosen, "url", "visual_scene")))
        return false;
    if (!scene)
        return COLLADA_FAIL(document, document->root, "it has no <visual_scene>");
    bool turned = import->axes.columns[1][1] != 1;
    if (turned && !scene_add_node(import->scene, affine_link(&import->axes, 0, 1, -1),
                                  g_strdup("y_up"), document->error))
        return false;
    FOR_EACH_CHILD (node, scene, "node")
        if (!add_node(import, node, turned ? 0 : -1, 0, 0))
            return false;
    return true;
}

struct sampling {
    const GArray *tracks;
    enum channel_path path;
    const GPtrArray *stack;
    double unit;
    size_t link, links;
    size_t morph; /* among those of the controller */
};

static void sample_node(void *context, double time, double value[4])
{
    const struct sampling *sampling = context;
    struct affine local = collada_stack_at(sampling->stack, sampling->tracks, time, sampling->unit);
    double parts[3][4];
    affine_split(&local, sampling->link, sampling->links, parts);
    memcpy(value, parts[sampling->path], sizeof *parts);
}

static void sample_weight(void *context, double time, double value[4])
{
    const struct sampling *sampling = context;
    const struct collada_track *track = (void *)sampling->tracks->data;
    double share;
    size_t key = collada_curve_locate(&track->curve, time, &share);
    value[0] = collada_curve_value(&track->curve, key, share, sampling->morph - track->first);
}

static bool add_channel(struct collada_import *import, const struct collada_clip *clip,
                        struct sampling *sampling, size_t node)
{
    struct collada *document = &import->document;
    const xmlNode *element = g_array_index(sampling->tracks, struct collada_track, 0).element;
    g_autoptr(GArray) corners =
        find_corners(document, clip, sampling->tracks, sampling->stack ? sampling->stack->len : 0);
    if (!corners)
        return false;
    struct bake_source source = {.sample = sampling->stack ? sample_node : sample_weight,
                                 .context = sampling,
                                 .corners = (void *)corners->data,
                                 .corner_count = corners->len,
                                 .jumps = true,
                                 .units_per_second = 1,
                                 .most_keys = document->allowance / KEY_COST};
    struct channel channel = {.node = (uint32_t)node, .path = sampling->path};
    if (!bake_channel(&source, &channel))
        return collada_spend(document, element, SIZE_MAX);
    document->allowance -= KEY_COST * channel.key_count;
    return scene_add_channel(import->scene, channel, document->error);
}

static bool key_node(struct collada_import *import, const struct collada_clip *clip,
                     const GArray *tracks, size_t place)
{
    struct collada_instance instance =
        g_array_index(import->instances, struct collada_instance, place);
    g_autoptr(GPtrArray) stack = collada_read_stack(&import->document, instance.element);
    struct sampling sampling = {tracks, .stack = stack, .unit = import->unit,
                                .links = instance.node - instance.first_link + 1};
    for (; stack && sampling.link < sampling.links; sampling.link++)
        for (sampling.path = CHANNEL_TRANSLATION; sampling.path <= CHANNEL_SCALE; sampling.path++)
            if (!add_channel(import, clip, &sampling, instance.first_link + sampling.link))
                return false;
    return stack;
}

static bool key_morphs(struct collada_import *import, const struct collada_clip *clip,
                       const GArray *tracks, size_t first_morph)
{
    g_autoptr(GArray) one = g_array_new(false, false, sizeof(struct collada_track));
    for (guint i = 0; i < tracks->len; i++) {
        const struct collada_track *track = &g_array_index(tracks, struct collada_track, i);
        struct sampling sampling = {g_array_append_vals(g_array_set_size(one, 0), track, 1),
                                    CHANNEL_WEIGHT, .morph = track->first};
        for (; sampling.morph < track->first + track->curve.width; sampling.morph++)
            if (first_morph + sampling.morph < import->scene->morphs->len &&
                !add_channel(import, clip, &sampling, first_morph + sampling.morph))
                return false;
    }
    return true;
}

static bool add_clip(struct collada_import *import, const struct collada_clip *clip)
{
    size_t keyed = 0;
    for (guint i = 0; i < clip->targets->len; i++) {
        const GArray *places = g_hash_table_lookup(import->places, clip->targets->pdata[i]);
        keyed += places ? places->len : 0;
    }
    scene_add_clip(import->scene, clip->name, keyed * 3 * SHEAR_LINKS);
    struct animation *animation = import->scene->animation;
    animation->clips[animation->clip_count - 1].duration = (float)clip->duration;
    for (guint i = 0; i < clip->targets->len; i++) {
        xmlNode *target = clip->targets->pdata[i];
        const GArray *places = g_hash_table_lookup(import->places, target);
        for (guint j = 0; places && j < places->len; j++)
            if (!(xml_is(target, "node") ? key_node : key_morphs)(
                    import, clip, g_hash_table_lookup(clip->tracks, target),
                    g_array_index(places, size_t, j)))
                return false;
    }
    return true;
}

bool collada_add_clips(struct collada_import *import)
{
    for (guint i = 0; i < import->clips->len; i++)
        if (!add_clip(import, &g_array_index(import->clips, struct collada_clip, i)))
            return error_prefix(import->document.error, "clip %u", i);
    return true;
}
