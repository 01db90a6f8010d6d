/* Which curves each clip plays, and on what. All of a file's animations lie on one timeline; an
 * <animation_clip> names some of them and a stretch of it. */
#include "datasets/formats/collada/collada_steps.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

void collada_clip_clear(void *data)
{
    struct collada_clip *clip = data;
    g_ptr_array_unref(clip->targets);
    g_hash_table_unref(clip->tracks);
}

static struct collada_clip *add_clip(struct collada_import *import, const xmlNode *element)
{
    struct collada_clip clip = {
        .name = collada_name(element),
        .targets = g_ptr_array_new(),
        .tracks = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    g_array_append_val(import->clips, clip);
    return &g_array_index(import->clips, struct collada_clip, import->clips->len - 1);
}

/* Breadth first, as the specification has it. */
static xmlNode *find_sid(struct collada *document, xmlNode *top, const char *sid)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, top);
    for (guint i = 0; i < queue->len; i++) {
        FOR_EACH_CHILD (child, queue->pdata[i], NULL) {
            if (!collada_spend(document, child, 1))
                return NULL;
            if (strcmp(xml_attribute(child, "sid"), sid) == 0)
                return child;
            g_ptr_array_add(queue, child);
        }
    }
    return NULL;
}

/* The number that ".X", "(2)" or "(column)(row)" picks, or -1. */
static long parse_member(const char *member)
{
    static const char *const names[] = {".X", ".Y", ".Z", ".W", ".ANGLE"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(member, names[i]) == 0)
            return (long)MIN(i, 3);
    long index = -1;
    for (long factor = 1; *member == '(' && factor <= 4; factor *= 4) {
        char *end;
        long number = strtol(member + 1, &end, 10);
        if (*end != ')' || number < 0 || number > G_MAXUINT16)
            return -1;
        index = MAX(index, 0) + factor * number;
        member = end + 1;
    }
    return *member ? -1 : index;
}

/* Reads "ID/SID/.../SID" and a member. `*target` stays NULL where that is nothing of a rig. */
static bool resolve(struct collada *document, const xmlNode *channel, xmlNode **target,
                    struct collada_track *track, size_t *width)
{
    g_auto(GStrv) path = g_strsplit(xml_attribute(channel, "target"), "/", -1);
    guint count = g_strv_length(path);
    if (!count)
        return true;
    char *last = path[count - 1], *suffix = strchr(last, '(');
    suffix = suffix ? suffix : strrchr(last, '.');
    long member = suffix ? parse_member(suffix) : -1;
    if (member >= 0)
        *suffix = 0;
    xmlNode *element = collada_find(document, count > 1 ? "node" : "source", path[0], NULL);
    if (count == 1 && !element && (element = collada_find(document, "_array", path[0], NULL)))
        element = element->parent;
    for (guint i = 1; element && i < count; i++)
        element = find_sid(document, element, path[i]);
    size_t whole = collada_step_width(element);
    if (element && count == 1 && xml_is(element->parent, "morph")) {
        const GArray *weights = collada_floats(document, xml_child(element, "float_array"));
        if (!weights)
            return false;
        whole = weights->len;
    }
    if (!element || !whole)
        return collada_spend(document, channel, 64);
    if (member >= (long)whole)
        return COLLADA_FAIL(document, channel, "it keys number %ld of %zu", member + 1, whole);
    *target = count > 1 ? element->parent : element;
    *track = (struct collada_track){.element = element, .first = MAX(member, 0)};
    *width = member < 0 ? whole : 1;
    return true;
}

static bool add_track(struct collada_import *import, struct collada_clip *clip, xmlNode *channel)
{
    struct collada *document = &import->document;
    struct collada_track track;
    xmlNode *target = NULL;
    size_t width = 0;
    if (!resolve(document, channel, &target, &track, &width))
        return false;
    if (!target) {
        scene_warn(import->scene, "keys for '%s' move no node or morph, and are left out",
                   text_clipped(xml_attribute(channel, "target"), 80));
        return true;
    }
    xmlNode *sampler = collada_follow(document, channel, "source", "sampler");
    if (!sampler || !collada_spend(document, channel, 64) ||
        !collada_curve_read(document, sampler, width, &track.curve))
        return false;
    if (!track.curve.times.count)
        return true;
    if (!g_hash_table_contains(clip->tracks, target))
        g_ptr_array_add(clip->targets, target);
    collada_add_to(clip->tracks, target, &track, sizeof track);
    /* Until close_clip, these are the earliest time and the latest. */
    clip->start = fmin(clip->start, collada_key_time(&track.curve, 0));
    clip->duration =
        fmax(clip->duration, collada_key_time(&track.curve, track.curve.times.count - 1));
    return true;
}

static bool add_tracks(struct collada_import *import, struct collada_clip *clip, xmlNode *animation)
{
    FOR_EACH_CHILD (child, animation, NULL)
        if (!collada_spend(&import->document, child, 1) ||
            (xml_is(child, "channel") && !add_track(import, clip, child)) ||
            (xml_is(child, "animation") && !add_tracks(import, clip, child)))
            return false;
    return true;
}

/* `element` is an <animation_clip>, or NULL. */
static bool close_clip(struct collada *document, struct collada_clip *clip, const xmlNode *element)
{
    double end = -INFINITY;
    if (!collada_real(document, element, "start", &clip->start) ||
        !collada_real(document, element, "end", &end))
        return false;
    /* Keys are floats, and one at the start must not come just after it. */
    clip->start = (float)clip->start;
    end = (float)end;
    clip->duration = fmax((end > clip->start ? end : clip->duration) - clip->start, 0);
    return true;
}

static bool read_named_clip(struct collada_import *import, xmlNode *element)
{
    struct collada_clip *clip = add_clip(import, element);
    FOR_EACH_CHILD (instance, element, "instance_animation") {
        xmlNode *animation = collada_follow(&import->document, instance, "url", "animation");
        if (!animation || !add_tracks(import, clip, animation))
            return false;
    }
    return close_clip(&import->document, clip, element);
}

/* Whether `animation` keys something that `owners` has for another one. */
static bool collides(GHashTable *owners, const xmlNode *animation, xmlNode *top)
{
    bool collision = false;
    FOR_EACH_CHILD (child, animation, "animation")
        collision |= collides(owners, child, top);
    FOR_EACH_CHILD (channel, animation, "channel") {
        const char *target = xml_attribute(channel, "target");
        const xmlNode *owner = g_hash_table_lookup(owners, target);
        collision |= owner && owner != top;
        g_hash_table_insert(owners, (void *)target, top);
    }
    return collision;
}

/* With no clip named, the animations play together, unless two of them key the same thing. */
static bool read_timeline(struct collada_import *import)
{
    g_autoptr(GPtrArray) animations = g_ptr_array_new();
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    bool apart = false;
    FOR_EACH_CHILD (library, import->document.root, "library_animations") {
        FOR_EACH_CHILD (animation, library, "animation") {
            g_ptr_array_add(animations, animation);
            apart |= collides(owners, animation, animation);
        }
    }
    for (guint i = 0; i < animations->len;) {
        struct collada_clip *clip =
            add_clip(import, apart || animations->len == 1 ? animations->pdata[i] : NULL);
        for (guint end = apart ? i + 1 : animations->len; i < end; i++)
            if (!add_tracks(import, clip, animations->pdata[i]))
                return false;
        close_clip(&import->document, clip, NULL);
        if (!clip->targets->len)
            g_array_remove_index(import->clips, import->clips->len - 1);
    }
    return true;
}

bool collada_read_clips(struct collada_import *import)
{
    FOR_EACH_CHILD (library, import->document.root, "library_animation_clips")
        FOR_EACH_CHILD (element, library, "animation_clip")
            if (!read_named_clip(import, element))
                return false;
    return import->clips->len || read_timeline(import);
}
