#include "datasets/formats/fbx/fbx_objects.h"

#include "datasets/formats/fbx/fbx_parse.h"
#include "datasets/formats/scene/scene.h"
#include "support/text.h"

#include <string.h>

static const struct {
    const char *element, *type; /* a NULL type matches any */
    enum fbx_kind kind;
} kinds[] = {
    {"AnimationCurve", NULL, FBX_CURVE},
    {"AnimationCurveNode", NULL, FBX_CURVE_NODE},
    {"AnimationLayer", NULL, FBX_LAYER},
    {"AnimationStack", NULL, FBX_STACK},
    {"Model", NULL, FBX_MODEL},
    {"Geometry", "Mesh", FBX_MESH},
    {"Geometry", "Shape", FBX_SHAPE},
    {"Geometry", "Nurbs", FBX_SURFACE},
    {"Geometry", "NurbsSurface", FBX_SURFACE},
    {"Geometry", "TrimNurbsSurface", FBX_SURFACE},
    {"Geometry", "Patch", FBX_SURFACE},
    {"Deformer", "Skin", FBX_SKIN},
    {"Deformer", "Cluster", FBX_CLUSTER},
    {"Deformer", "BlendShape", FBX_BLEND_SHAPE},
    {"Deformer", "BlendShapeChannel", FBX_SHAPE_CHANNEL},
    {"Deformer", "VertexCacheDeformer", FBX_CACHE},
    {"Constraint", "Character", FBX_OTHER},
    {"Constraint", NULL, FBX_CONSTRAINT},
    {"NodeAttribute", "Camera", FBX_CAMERA},
    {"NodeAttribute", "Light", FBX_LIGHT},
    {"Pose", NULL, FBX_POSE},
    {"Material", NULL, FBX_MATERIAL},
    {"Texture", NULL, FBX_TEXTURE},
    {"LayeredTexture", NULL, FBX_TEXTURE},
    {"Video", NULL, FBX_VIDEO},
};

static enum fbx_kind kind_of(const struct fbx_element *element, struct fbx_value type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (fbx_is(element, kinds[i].element) && (!kinds[i].type || fbx_says(type, kinds[i].type)))
            return kinds[i].kind;
    return FBX_OTHER;
}

const char *fbx_string(struct fbx_file *file, struct fbx_value value)
{
    if (value.type != FBX_TEXT)
        return "";
    char *text = g_string_chunk_insert_len(file->strings, value.bytes, (gssize)value.length);
    char *to = strchr(text, '&');
    if (file->tree.binary || !to)
        return text;
    for (const char *from = to; *from; from++) {
        bool quote = strncmp(from, "&quot;", 6) == 0;
        *to++ = quote ? '"' : *from;
        from += quote ? 5 : 0;
    }
    *to = '\0';
    return text;
}

/* ASCII writes "Class::name", and binary "name\0\1Class". */
static const char *name_of(struct fbx_file *file, struct fbx_value value)
{
    const char *text = fbx_string(file, value), *colons = strstr(text, "::");
    return colons && strlen(text) <= value.length && !memchr(value.bytes, '\0', value.length)
               ? colons + 2
               : text;
}

static GHashTable *table_by_bytes(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

static GBytes *key_of(struct fbx_value value)
{
    return value.type == FBX_TEXT ? g_bytes_new_static(value.bytes, value.length)
                                  : g_bytes_new(&value.integer, sizeof value.integer);
}

struct fbx_object *fbx_find(struct fbx_file *file, struct fbx_value key)
{
    g_autoptr(GBytes) bytes = key_of(key);
    return g_hash_table_lookup(file->by_key, bytes);
}

static void object_free(void *data)
{
    struct fbx_object *object = data;
    g_clear_pointer(&object->properties, g_hash_table_unref);
    g_free(object);
}

static struct fbx_object *add_object(GPtrArray *list, struct fbx_object object)
{
    object.number = -1;
    g_ptr_array_add(list, g_memdup2(&object, sizeof object));
    return list->pdata[list->len - 1];
}

static void read_templates(struct fbx_file *file, struct fbx_object **by_kind)
{
    const struct fbx_tree *tree = &file->tree;
    for (const struct fbx_element *type =
             fbx_child(fbx_child(&tree->root, "Definitions"), "ObjectType");
         type; type = fbx_sibling(type, "ObjectType")) {
        struct fbx_element *template = fbx_child(type, "PropertyTemplate");
        for (size_t i = 0; template && i < G_N_ELEMENTS(kinds); i++)
            if (!kinds[i].type && fbx_says(fbx_value_at(tree, type, 0), kinds[i].element))
                by_kind[kinds[i].kind] =
                    add_object(file->templates, (struct fbx_object){.element = template});
    }
}

/* Of two objects with one key, links go to the first. */
static void index_object(struct fbx_file *file, struct fbx_value key, struct fbx_object *object)
{
    if (key.type != FBX_NONE && !fbx_find(file, key))
        g_hash_table_insert(file->by_key, key_of(key), object);
    else if (object->kind == FBX_MODEL || object->kind == FBX_CLUSTER)
        file->ambiguous = object;
}

static void read_objects(struct fbx_file *file, const struct fbx_element *list)
{
    struct fbx_object *templates[FBX_VIDEO + 1] = {0};
    read_templates(file, templates);
    for (struct fbx_element *element = list->children; element; element = element->next) {
        struct fbx_cursor cursor = fbx_values(&file->tree, element);
        struct fbx_value key = fbx_next(&cursor);
        struct fbx_value name = key.type == FBX_NUMBER ? fbx_next(&cursor) : key;
        struct fbx_value type = fbx_next(&cursor);
        enum fbx_kind kind = kind_of(element, type);
        struct fbx_object object = {kind, element, key.integer, name_of(file, name),
                                    .template = templates[kind]};
        index_object(file, key, add_object(file->objects, object));
        if (kind != FBX_MODEL || file->tree.version >= 7000)
            continue;
        /* A model of 6.1 holds its geometry, which others may link to by a second name. */
        object.kind = fbx_child(element, "Vertices")      ? FBX_MESH
                      : fbx_child(element, "KnotVectorU") ? FBX_SURFACE
                                                          : FBX_OTHER;
        if (object.kind != FBX_OTHER)
            index_object(file, fbx_field(&file->tree, element, "NodeAttributeName"),
                         add_object(file->objects, object));
    }
}

static void read_links(struct fbx_file *file, const struct fbx_element *list)
{
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(struct fbx_link));
    g_autoptr(GHashTable) meshes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = table_by_bytes();
    for (guint i = 1; i < file->objects->len; i++) {
        struct fbx_link link = {file->objects->pdata[i], .target = file->objects->pdata[i - 1]};
        if (link.source->element == link.target->element) {
            g_array_append_val(links, link);
            g_hash_table_insert(meshes, link.target, link.source);
        }
    }
    for (const struct fbx_element *element = list->children; element; element = element->next) {
        struct fbx_cursor cursor = fbx_values(&file->tree, element);
        struct fbx_value type = fbx_next(&cursor);
        bool to_property = fbx_says(type, "OP");
        struct fbx_value source = fbx_next(&cursor);
        struct fbx_link link = {.source = fbx_find(file, source)};
        link.target = fbx_find(file, fbx_next(&cursor));
        /* The scene's root, whose id is 0, is not listed. It is needed only as a joint. */
        if (!link.source && source.type == FBX_NUMBER && !source.integer && link.target &&
            link.target->kind == FBX_CLUSTER) {
            link.source = add_object(file->objects, (struct fbx_object){FBX_MODEL, &file->tree.root,
                                                                        .name = "RootNode"});
            index_object(file, source, link.source);
        }
        if (!link.source || !link.target || !(to_property || fbx_says(type, "OO")))
            continue;
        link.property = to_property ? fbx_string(file, fbx_next(&cursor)) : NULL;
        if (link.source->kind == FBX_SKIN && g_hash_table_contains(meshes, link.target))
            link.target = g_hash_table_lookup(meshes, link.target);
        /* ZBrush writes a link twice. Only a material's repeats mean something. */
        if (link.property || link.source->kind == FBX_MATERIAL ||
            g_hash_table_add(seen,
                             g_bytes_new((void *[]){link.source, link.target}, 2 * sizeof(void *))))
            g_array_append_val(links, link);
    }
    size_t count;
    file->links = g_array_steal(links, &count);
    while (count--) {
        struct fbx_link *link = &file->links[count];
        link->next_source = link->target->sources;
        link->next_target = link->source->targets;
        link->target->sources = link->source->targets = link;
    }
}

/* Recent headers may choose a coarser tick; 127 stands for the usual one. */
static double ticks_per_second(const struct fbx_tree *tree)
{
    const struct fbx_element *header = fbx_child(&tree->root, "FBXHeaderExtension");
    struct fbx_value choice = fbx_field(tree, fbx_child(header, "OtherFlags"), "TCDefinition");
    bool coarse = fbx_field(tree, header, "FBXHeaderVersion").integer >= 1004 &&
                  choice.type == FBX_NUMBER && choice.integer != 127;
    return coarse ? 141120000 : 46186158000;
}

bool fbx_file_read(struct fbx_file *file, GBytes *contents, struct error *error)
{
    *file = (struct fbx_file){
        .objects = g_ptr_array_new_with_free_func(object_free),
        .templates = g_ptr_array_new_with_free_func(object_free),
        .by_key = table_by_bytes(),
        .strings = g_string_chunk_new(1 << 14),
    };
    struct fbx_tree *tree = &file->tree;
    if (!fbx_tree_read(tree, contents, error))
        return false;
    const struct fbx_element *objects = fbx_child(&tree->root, "Objects");
    const struct fbx_element *links = fbx_child(&tree->root, "Connections");
    if (!objects || !links || (!tree->binary && !links->closing))
        return FAIL(error, "the file has no %s; it may be cut short",
                    objects ? "Connections" : "Objects");
    const struct fbx_element *takes = fbx_child(&tree->root, "Takes");
    if (takes && !tree->binary && !takes->closing)
        return FAIL(error, "the file ends before its clips") || fbx_blame(tree, takes, error);
    read_objects(file, objects);
    read_links(file, links);
    file->settings.element =
        fbx_child(tree->version >= 7000 ? &tree->root : objects, "GlobalSettings");
    file->ticks_per_second = ticks_per_second(tree);
    return true;
}

void fbx_file_clear(struct fbx_file *file)
{
    g_clear_pointer(&file->objects, g_ptr_array_unref);
    g_clear_pointer(&file->templates, g_ptr_array_unref);
    g_clear_pointer(&file->by_key, g_hash_table_unref);
    g_clear_pointer(&file->settings.properties, g_hash_table_unref);
    g_clear_pointer(&file->strings, g_string_chunk_free);
    g_clear_pointer(&file->links, g_free);
    fbx_tree_clear(&file->tree);
}

struct fbx_link *fbx_link_from(struct fbx_link *link, enum fbx_kind kind)
{
    while (link && link->source->kind != kind)
        link = link->next_source;
    return link;
}

struct fbx_object *fbx_source(const struct fbx_object *object, enum fbx_kind kind)
{
    struct fbx_link *link = fbx_link_from(object->sources, kind);
    return link ? link->source : NULL;
}

struct fbx_element *fbx_property_list(const struct fbx_element *element)
{
    struct fbx_element *list = fbx_child(element, "Properties70");
    return list ? list : fbx_child(element, "Properties60");
}

struct fbx_element *fbx_own_property(struct fbx_file *file, struct fbx_object *object,
                                     const char *name)
{
    if (!object->properties) {
        object->properties = g_hash_table_new(g_str_hash, g_str_equal);
        const struct fbx_element *list = fbx_property_list(object->element);
        for (struct fbx_element *entry = list ? list->children : NULL; entry; entry = entry->next)
            g_hash_table_insert(object->properties,
                                (char *)fbx_string(file, fbx_value_at(&file->tree, entry, 0)),
                                entry);
    }
    return g_hash_table_lookup(object->properties, name);
}

size_t fbx_property_header(const struct fbx_element *property)
{
    return fbx_is(property, "P") ? 4 : 3;
}

bool fbx_numbers(struct fbx_file *file, struct fbx_object *object, const char *name, size_t count,
                 double *values)
{
    const struct fbx_element *property = fbx_own_property(file, object, name);
    if (!property)
        return object->template && fbx_numbers(file, object->template, name, count, values);
    struct fbx_cursor cursor = fbx_values(&file->tree, property);
    for (size_t i = 0; i < fbx_property_header(property); i++)
        fbx_next(&cursor);
    size_t found = 0;
    for (struct fbx_value value; found < count && (value = fbx_next(&cursor)).type == FBX_NUMBER;)
        values[found++] = value.real;
    return found;
}

double fbx_number(struct fbx_file *file, struct fbx_object *object, const char *name,
                  double otherwise)
{
    fbx_numbers(file, object, name, 1, &otherwise);
    return otherwise;
}

static size_t cost_of(const struct fbx_element *element)
{
    enum { BYTES_PER_NUMBER = 64 };
    size_t cost = 1 + (size_t)(element->values_end - element->values) / BYTES_PER_NUMBER;
    for (const struct fbx_element *child = element->children; child; child = child->next)
        cost += cost_of(child);
    return cost;
}

bool fbx_visit(struct fbx_file *file, const struct fbx_object *object, struct error *error)
{
    size_t cost = cost_of(object->element);
    for (const struct fbx_link *link = object->sources; link; link = link->next_source)
        cost++;
    return fbx_spend(&file->tree, cost, error);
}

bool fbx_blame_object(const struct fbx_object *object, struct error *error)
{
    g_autofree char *name = scene_name(object->name, NULL, 0);
    g_autofree char *kind = g_strndup(object->element->name, object->element->name_length);
    return error_prefix(error, "%s '%s'", text_clipped(kind, 47), name);
}
