#include "datasets/formats/collada/collada_import.h"

#include "datasets/formats/collada/collada_archive.h"
#include "datasets/formats/collada/collada_steps.h"

#include <string.h>

bool collada_recognise(const char *path, GBytes *contents)
{
    size_t size;
    const char *bytes = g_bytes_get_data(contents, &size);
    g_autofree char *name = g_ascii_strdown(path, -1);
    return g_strstr_len(bytes, (gssize)MIN(size, 1024), "<COLLADA") ||
           g_str_has_suffix(name, ".dae") || g_str_has_suffix(name, ".zae");
}

void collada_add_to(GHashTable *table, void *key, const void *item, guint size)
{
    GArray *items = g_hash_table_lookup(table, key);
    if (!items)
        g_hash_table_insert(table, key, items = g_array_new(false, false, size));
    g_array_append_vals(items, item, 1);
}

static bool read_unit_and_axes(struct collada_import *import)
{
    struct collada *document = &import->document;
    xmlNode *asset = xml_child(document->root, "asset"), *unit = xml_child(asset, "unit");
    xmlNode *axis = xml_child(asset, "up_axis");
    const char *up = collada_text(document, axis);
    if (g_str_equal(up, "Z_UP"))
        import->axes = (struct affine){{ {1, 0, 0}, {0, 0, -1}, { 0, 1, 0 } }};
    else if (g_str_equal(up, "X_UP"))
        import->axes = (struct affine){{ {0, 1, 0}, {-1, 0, 0}, { 0, 0, 1 } }};
    else if (*up && !g_str_equal(up, "Y_UP"))
        return COLLADA_FAIL(document, axis, "it must be X_UP, Y_UP or Z_UP");
    return collada_real(document, unit, "meter", &import->unit) &&
           (import->unit > 0 || COLLADA_FAIL(document, unit, "its meter must be above 0"));
}

static bool add_all_shown(struct collada_import *import)
{
    for (guint i = 0; i < import->instances->len; i++) {
        FOR_EACH_CHILD (child, g_array_index(import->instances, struct collada_instance, i).element,
                        NULL) {
            import->scene->unread |= xml_is(child, "instance_camera")  ? UNREAD_CAMERAS
                                     : xml_is(child, "instance_light") ? UNREAD_LIGHTS
                                                                       : 0;
            if ((xml_is(child, "instance_geometry") || xml_is(child, "instance_controller")) &&
                !collada_add_shown(import, i, child))
                return false;
        }
    }
    return true;
}

static bool run_steps(struct collada_import *import)
{
    if (!read_unit_and_axes(import) || !collada_read_clips(import))
        return false;
    struct animation *animation = import->scene->animation;
    animation->clips = g_renew(struct clip, animation->clips, import->clips->len);
    animation->metres_per_unit = 1;
    return collada_add_nodes(import) && add_all_shown(import) && collada_add_clips(import);
}

bool collada_import(struct scene *scene, const char *path, GBytes *contents, struct error *error)
{
    scene_init(scene, 0);
    const void *start = g_bytes_get_region(contents, 1, 0, 2);
    bool zipped = start && memcmp(start, "PK", 2) == 0;
    g_autoptr(GBytes) text =
        zipped ? collada_unzip(path, g_bytes_get_size(contents), error) : g_bytes_ref(contents);
    if (!text)
        return false;
    GDestroyNotify free_array = (GDestroyNotify)g_array_unref;
    g_autoptr(GArray) clips = g_array_new(false, false, sizeof(struct collada_clip));
    g_autoptr(GArray) instances = g_array_new(false, false, sizeof(struct collada_instance));
    g_autoptr(GHashTable) places = g_hash_table_new_full(NULL, NULL, NULL, free_array);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_array);
    g_autoptr(GHashTable) materials = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) still_nodes = g_hash_table_new(g_str_hash, g_str_equal);
    g_array_set_clear_func(clips, collada_clip_clear);
    struct collada_import import = {.scene = scene,
                                    .archive = zipped ? path : NULL,
                                    .unit = 1,
                                    .axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                    .clips = clips,
                                    .instances = instances,
                                    .places = places,
                                    .named = named,
                                    .materials = materials,
                                    .still_nodes = still_nodes};
    bool read = collada_open(&import.document, text, error) && run_steps(&import);
    collada_close(&import.document);
    return read;
}
