/* One table gives each property's name, type and range, and its place in the document. */
#include "datasets/formats/gltf/gltf_document.h"

#include "datasets/animate/animation.h"
#include "support/json_values.h"
#include "support/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

const char *const gltf_type_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                       "MAT4",   "MAT2", "MAT3", NULL};
const char *const gltf_interpolation_names[] = {"STEP", "LINEAR", "CUBICSPLINE", NULL};
static const char *const meshopt_modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const meshopt_filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL",
                                              NULL};

enum kind {
    TEXT,   /* const char * */
    CHOICE, /* int */
    FLAG,   /* bool */
    NUMBER, /* float */
    WHOLE,  /* size_t */
    INDEX,  /* int */
    MAP,    /* GHashTable *, of INDEX by name */
    SELF,   /* cJSON *: the object that holds this property */
    OBJECT  /* its members go into the struct that holds it or, in a list, into an item */
};

/* ANY_ID is no list of the file, and has room for any index. */
enum list { ANY_ID, ACCESSORS, BUFFERS, VIEWS, MESHES, NODES, SCENES, SKINS, LIST_COUNT };

static const char *const list_names[LIST_COUNT] = {"",       "accessors", "buffers", "bufferViews",
                                                   "meshes", "nodes",     "scenes",  "skins"};

struct property {
    const char *name;
    enum kind kind;
    size_t offset;
    size_t item_size; /* makes it a list of such values */
    int length;       /* of that list, or 0 for any */
    enum list list;   /* that an INDEX points into */
    double most;      /* of a WHOLE; by default what an int holds */
    int fallback;     /* of a WHOLE or a CHOICE that is absent */
    bool required;
    const char *const *choices;     /* of a CHOICE */
    const struct property *members; /* of an OBJECT */
};

/* clang-format off */
#define AT(type, field) offsetof(struct gltf_##type, field)
#define LIST_AT(type, field) AT(type, field), .item_size = sizeof *((struct gltf_##type *)NULL)->field.items
#define MEMBERS(...) .members = (const struct property[]){__VA_ARGS__, {0}}
/* Small enough that sums of offsets and lengths cannot overflow. */
#define BYTES .most = 0x1p48

static const struct property meshopt_view[] = {
    {"", SELF, AT(view, packed.json), .required = false},
    {"buffer", INDEX, AT(view, packed.buffer), .required = true, .list = BUFFERS},
    {"byteOffset", WHOLE, AT(view, packed.offset), BYTES},
    {"byteLength", WHOLE, AT(view, packed.length), .required = true, BYTES},
    {"byteStride", WHOLE, AT(view, packed.stride), .required = true, .most = 256},
    {"count", WHOLE, AT(view, count), .required = true},
    {"mode", CHOICE, AT(view, mode), .required = true, .choices = meshopt_modes},
    {"filter", CHOICE, AT(view, filter), .choices = meshopt_filters}, {0}};

static const struct property root = {.kind = OBJECT, MEMBERS(
    {"buffers", OBJECT, LIST_AT(document, buffers), MEMBERS(
        {"", SELF, AT(buffer, json), .required = false},
        {"uri", TEXT, AT(buffer, uri), .required = false},
        {"byteLength", WHOLE, AT(buffer, length), .required = true, BYTES})},
    {"bufferViews", OBJECT, LIST_AT(document, views), MEMBERS(
        {"", SELF, AT(view, plain.json), .required = false},
        {"buffer", INDEX, AT(view, plain.buffer), .required = true, .list = BUFFERS},
        {"byteOffset", WHOLE, AT(view, plain.offset), BYTES},
        {"byteLength", WHOLE, AT(view, plain.length), .required = true, BYTES},
        {"byteStride", WHOLE, AT(view, plain.stride), .most = 252},
        {"extensions", OBJECT, MEMBERS(
            {"EXT_meshopt_compression", OBJECT, .members = meshopt_view},
            {"KHR_meshopt_compression", OBJECT, .members = meshopt_view})})},
    {"accessors", OBJECT, LIST_AT(document, accessors), MEMBERS(
        {"bufferView", INDEX, AT(accessor, base.view), .list = VIEWS},
        {"byteOffset", WHOLE, AT(accessor, base.offset), BYTES},
        {"componentType", WHOLE, AT(accessor, base.component_type), .required = true},
        {"normalized", FLAG, AT(accessor, normalised), .required = false},
        {"count", WHOLE, AT(accessor, base.count), .required = true},
        {"type", CHOICE, AT(accessor, type), .required = true, .choices = gltf_type_names},
        {"sparse", OBJECT, MEMBERS(
            {"count", WHOLE, AT(accessor, sparse_indices.count), .required = true},
            {"indices", OBJECT, .required = true, MEMBERS(
                {"bufferView", INDEX, AT(accessor, sparse_indices.view), .required = true, .list = VIEWS},
                {"byteOffset", WHOLE, AT(accessor, sparse_indices.offset), BYTES},
                {"componentType", WHOLE, AT(accessor, sparse_indices.component_type), .required = true})},
            {"values", OBJECT, .required = true, MEMBERS(
                {"bufferView", INDEX, AT(accessor, sparse_values.view), .required = true, .list = VIEWS},
                {"byteOffset", WHOLE, AT(accessor, sparse_values.offset), BYTES})})})},
    {"meshes", OBJECT, LIST_AT(document, meshes), MEMBERS(
        {"", SELF, AT(mesh, json), .required = false},
        {"name", TEXT, AT(mesh, name), .required = false},
        {"weights", NUMBER, LIST_AT(mesh, weights)},
        {"primitives", OBJECT, LIST_AT(mesh, primitives), .required = true, MEMBERS(
            {"", SELF, AT(primitive, json), .required = false},
            {"attributes", MAP, AT(primitive, attributes), .required = true, .list = ACCESSORS},
            {"indices", INDEX, AT(primitive, indices), .list = ACCESSORS},
            {"mode", WHOLE, AT(primitive, mode), .most = MODE_FAN, .fallback = MODE_TRIANGLES},
            {"targets", OBJECT, LIST_AT(primitive, targets), MEMBERS(
                {"POSITION", INDEX, AT(target, positions), .list = ACCESSORS},
                {"NORMAL", INDEX, AT(target, normals), .list = ACCESSORS},
                {"TANGENT", INDEX, AT(target, tangents), .list = ACCESSORS})},
            {"extensions", OBJECT, MEMBERS({"KHR_draco_mesh_compression", OBJECT, MEMBERS(
                {"bufferView", INDEX, AT(primitive, draco_view), .required = true, .list = VIEWS},
                {"attributes", MAP, AT(primitive, draco_attributes), .required = true})})})})},
    {"nodes", OBJECT, LIST_AT(document, nodes), MEMBERS(
        {"", SELF, AT(node, json), .required = false},
        {"name", TEXT, AT(node, name), .required = false},
        {"children", INDEX, LIST_AT(node, children), .list = NODES},
        {"mesh", INDEX, AT(node, mesh), .list = MESHES},
        {"skin", INDEX, AT(node, skin), .list = SKINS},
        {"matrix", NUMBER, LIST_AT(node, matrix), .length = 16},
        {"translation", NUMBER, LIST_AT(node, translation), .length = 3},
        {"rotation", NUMBER, LIST_AT(node, rotation), .length = 4},
        {"scale", NUMBER, LIST_AT(node, scale), .length = 3},
        {"weights", NUMBER, LIST_AT(node, weights)})},
    {"skins", OBJECT, LIST_AT(document, skins), MEMBERS(
        {"", SELF, AT(skin, json), .required = false},
        {"joints", INDEX, LIST_AT(skin, joints), .required = true, .list = NODES},
        {"inverseBindMatrices", INDEX, AT(skin, inverse_binds), .list = ACCESSORS})},
    {"animations", OBJECT, LIST_AT(document, animations), MEMBERS(
        {"", SELF, AT(animation, json), .required = false},
        {"name", TEXT, AT(animation, name), .required = false},
        {"channels", OBJECT, LIST_AT(animation, channels), MEMBERS(
            {"", SELF, AT(channel, json), .required = false},
            {"sampler", WHOLE, AT(channel, sampler), .required = true},
            {"target", OBJECT, .required = true, MEMBERS(
                {"node", INDEX, AT(channel, node), .list = NODES},
                {"path", TEXT, AT(channel, path), .required = true})})},
        {"samplers", OBJECT, LIST_AT(animation, samplers), MEMBERS(
            {"", SELF, AT(sampler, json), .required = false},
            {"input", INDEX, AT(sampler, input), .required = true, .list = ACCESSORS},
            {"output", INDEX, AT(sampler, output), .required = true, .list = ACCESSORS},
            {"interpolation", CHOICE, AT(sampler, interpolation),
                .choices = gltf_interpolation_names, .fallback = INTERPOLATION_LINEAR})})},
    {"scenes", OBJECT, LIST_AT(document, scenes), MEMBERS(
        {"nodes", INDEX, LIST_AT(scene, roots), .list = NODES})},
    {"scene", INDEX, AT(document, scene), .list = SCENES})};
/* clang-format on */

#define STORE(to, type, ...) (memcpy(to, &(type){__VA_ARGS__}, sizeof(type)), true)

struct walk {
    struct gltf_document *document;
    int counts[LIST_COUNT];
    GString *place; /* such as nodes[3].children[1] */
    struct error *error;
};

static bool must_be(struct walk *walk, const char *what)
{
    return FAIL(walk->error, "%s must be %s", walk->place->str, what);
}

static bool check_whole(struct walk *walk, const struct property *property, const cJSON *value)
{
    double number = cJSON_GetNumberValue(value);
    double most = property->most > 0 ? property->most : G_MAXINT - 1;
    if (!(number >= 0 && number <= most && number == floor(number)))
        return must_be(walk, phrase("a whole number from 0 to %.0f", most));
    int count = walk->counts[property->list];
    return !property->list || number < count ||
           FAIL(walk->error, "%s is %d, but the file has %d %s", walk->place->str, value->valueint,
                count, list_names[property->list]);
}

static bool read_member(struct walk *walk, const struct property *property, cJSON *value, char *to);

static bool read_map(struct walk *walk, const struct property *property, cJSON *value, char *to)
{
    GHashTable *map = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_ptr_array_add(walk->document->maps, map);
    for (cJSON *item = value->child; item; item = item->next) {
        int index = -1;
        struct property entry = {text_clipped(item->string, 60), INDEX, .list = property->list};
        if (!read_member(walk, &entry, item, (char *)&index))
            return false;
        g_hash_table_insert(map, g_strdup(item->string), GINT_TO_POINTER(index + 1));
    }
    return STORE(to, void *, map);
}

static bool read_object(struct walk *walk, const struct property *property, cJSON *value, char *to)
{
    for (const struct property *field = property->members; field->name; field++) {
        if (field->kind == SELF)
            memcpy(to + field->offset, &value, sizeof(void *));
        else if (!read_member(walk, field, member(value, field->name), to + field->offset))
            return false;
    }
    return true;
}

static bool read_value(struct walk *walk, const struct property *property, cJSON *value, char *to)
{
    int choice;
    switch (property->kind) {
    case TEXT:
        return cJSON_IsString(value) ? STORE(to, char *, value->valuestring)
                                     : must_be(walk, "text");
    case CHOICE:
        choice = json_find_word(property->choices, cJSON_GetStringValue(value));
        return choice >= 0 ? STORE(to, int, choice)
                           : must_be(walk, phrase("%s", json_list_words(property->choices).text));
    case FLAG:
        return cJSON_IsBool(value) ? STORE(to, bool, cJSON_IsTrue(value))
                                   : must_be(walk, "true or false");
    case NUMBER:
        return fabs(cJSON_GetNumberValue(value)) <= FLT_MAX
                   ? STORE(to, float, (float)value->valuedouble)
                   : must_be(walk, "a finite number");
    case WHOLE:
        return check_whole(walk, property, value) && STORE(to, size_t, (size_t)value->valuedouble);
    case INDEX:
        return check_whole(walk, property, value) && STORE(to, int, value->valueint);
    default:
        if (!cJSON_IsObject(value))
            return must_be(walk, "an object");
        return (property->kind == MAP ? read_map : read_object)(walk, property, value, to);
    }
}

static bool read_list(struct walk *walk, const struct property *property, cJSON *value, char *to)
{
    if (!cJSON_IsArray(value))
        return must_be(walk, "a list");
    GLTF_LIST(char) list = {cJSON_GetArraySize(value), NULL};
    if (property->length && list.count != (size_t)property->length)
        return FAIL(walk->error, "%s must hold %d numbers", walk->place->str, property->length);
    list.items = g_malloc0_n(list.count, property->item_size);
    g_ptr_array_add(walk->document->lists, list.items);
    memcpy(to, &list, sizeof list);
    size_t length = walk->place->len, i = 0;
    for (cJSON *item = value->child; item; item = item->next, i++) {
        g_string_append_printf(walk->place, "[%zu]", i);
        if (!read_value(walk, property, item, list.items + i * property->item_size))
            return false;
        g_string_truncate(walk->place, length);
    }
    return true;
}

/* Whatever is not set here stays zero. */
static bool set_absent(const struct property *property, char *to)
{
    if (property->item_size)
        return true;
    if (property->kind == TEXT)
        return STORE(to, const char *, "");
    if (property->kind == WHOLE)
        return STORE(to, size_t, property->fallback);
    if (property->kind == INDEX || property->kind == CHOICE)
        return STORE(to, int, property->kind == INDEX ? -1 : property->fallback);
    return true;
}

static bool read_member(struct walk *walk, const struct property *property, cJSON *value, char *to)
{
    size_t length = walk->place->len;
    g_string_append(g_string_append(walk->place, length ? "." : ""), property->name);
    bool read = value ? (property->item_size ? read_list : read_value)(walk, property, value, to)
                : property->required ? must_be(walk, "given")
                                     : set_absent(property, to);
    g_string_truncate(walk->place, length);
    return read;
}

bool gltf_document_read(struct gltf_document *document, cJSON *json, struct error *error)
{
    *document = (struct gltf_document){
        .lists = g_ptr_array_new_with_free_func(g_free),
        .maps = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref)};
    g_autoptr(GString) place = g_string_new(NULL);
    struct walk walk = {.document = document, .place = place, .error = error};
    for (int i = ACCESSORS; i < LIST_COUNT; i++)
        walk.counts[i] = cJSON_GetArraySize(member(json, list_names[i]));
    return read_object(&walk, &root, json, (char *)document);
}

void gltf_document_clear(struct gltf_document *document)
{
    g_clear_pointer(&document->lists, g_ptr_array_unref);
    g_clear_pointer(&document->maps, g_ptr_array_unref);
}

int gltf_lookup(GHashTable *map, const char *name)
{
    return map ? GPOINTER_TO_INT(g_hash_table_lookup(map, name)) - 1 : -1;
}

size_t gltf_joint_sets(const struct gltf_primitive *primitive)
{
    size_t joints = 0, weights = 0;
    GHashTableIter attributes;
    g_hash_table_iter_init(&attributes, primitive->attributes);
    for (void *name; g_hash_table_iter_next(&attributes, &name, NULL);) {
        joints += g_str_has_prefix(name, "JOINTS_");
        weights += g_str_has_prefix(name, "WEIGHTS_");
    }
    return MAX(joints, weights);
}

size_t gltf_width(const struct gltf_accessor *accessor)
{
    return accessor->type < 4 ? accessor->type + 1 : accessor->type == 4 ? 16 : 0;
}
