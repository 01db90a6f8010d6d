/* tinygltf checks few indices, and takes a property of the wrong type, or a whole number written as
 * 4.0, for an absent one. So it is given a checked copy of the properties that a rig needs. */
#include "datasets/formats/gltf/gltf_file.h"
#include "datasets/formats/scene/scene.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum kind { TEXT, FLAG, NUMBER, WHOLE, STRIDE, INDEX, OBJECT, MAP };
enum list { ACCESSORS, BUFFERS, VIEWS, MESHES, NODES, SCENES, SKINS, LIST_COUNT };

static const char *const list_names[LIST_COUNT] = {"accessors", "buffers", "bufferViews", "meshes",
                                                   "nodes",     "scenes",  "skins"};

struct property {
    const char *name;
    enum kind kind;
    bool required;
    int items;                      /* the length of an array of such values, or ANY */
    enum list list;                 /* that an INDEX, or each value of a MAP, points into */
    double least, most;             /* of a WHOLE; by default what an int holds */
    const char *const *choices;     /* of a TEXT, or NULL for any */
    const struct property *members; /* of an OBJECT */
    const char *rename;
};

enum { ANY = -1 };
#define MEMBERS(...)                                                                               \
    .members = (const struct property[])                                                           \
    {                                                                                              \
        __VA_ARGS__,                                                                               \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }
#define CHOICES(...)                                                                               \
    .choices = (const char *const[])                                                               \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

/* clang-format off */
static const struct property root = {.kind = OBJECT, MEMBERS(
    {"buffers", OBJECT, .items = ANY, MEMBERS(
        {"uri", .kind = TEXT},
        {"byteLength", WHOLE, .required = true, .most = 0x1p53})},
    {"bufferViews", OBJECT, .items = ANY, MEMBERS(
        {"buffer", INDEX, .required = true, .list = BUFFERS},
        {"byteOffset", WHOLE, .most = 0x1p48},
        {"byteLength", WHOLE, .required = true, .most = 0x1p48},
        {"byteStride", STRIDE, .most = 252})},
    {"accessors", OBJECT, .items = ANY, MEMBERS(
        {"bufferView", INDEX, .list = VIEWS},
        {"byteOffset", WHOLE, .most = 0x1p48},
        {"componentType", WHOLE, .required = true, .least = COMPONENT_INT8, .most = COMPONENT_FLOAT},
        {"normalized", .kind = FLAG},
        {"count", WHOLE, .required = true},
        {"type", TEXT, .required = true,
            CHOICES("SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4")},
        {"sparse", OBJECT, MEMBERS(
            {"count", WHOLE, .required = true},
            {"indices", OBJECT, .required = true, MEMBERS(
                {"bufferView", INDEX, .required = true, .list = VIEWS},
                {"byteOffset", .kind = WHOLE},
                {"componentType", WHOLE, .required = true})},
            {"values", OBJECT, .required = true, MEMBERS(
                {"bufferView", INDEX, .required = true, .list = VIEWS},
                {"byteOffset", .kind = WHOLE})})})},
    {"meshes", OBJECT, .items = ANY, MEMBERS(
        {"name", .kind = TEXT},
        {"primitives", OBJECT, .required = true, .items = ANY, MEMBERS(
            {"attributes", MAP, .required = true, .list = ACCESSORS},
            /* Under their own name, tinygltf refuses sparse indices that have no bufferView. */
            {"indices", INDEX, .list = ACCESSORS, .rename = "material"},
            {"mode", WHOLE, .most = 6},
            {"targets", MAP, .items = ANY, .list = ACCESSORS})})},
    {"nodes", OBJECT, .items = ANY, MEMBERS(
        {"name", .kind = TEXT},
        {"children", INDEX, .items = ANY, .list = NODES},
        {"mesh", INDEX, .list = MESHES},
        {"skin", INDEX, .list = SKINS},
        {"matrix", NUMBER, .items = 16},
        {"translation", NUMBER, .items = 3},
        {"rotation", NUMBER, .items = 4},
        {"scale", NUMBER, .items = 3})},
    {"skins", OBJECT, .items = ANY, MEMBERS(
        {"joints", INDEX, .required = true, .items = ANY, .list = NODES},
        {"inverseBindMatrices", INDEX, .list = ACCESSORS})},
    {"animations", OBJECT, .items = ANY, MEMBERS(
        {"name", .kind = TEXT},
        {"channels", OBJECT, .items = ANY, MEMBERS(
            {"sampler", WHOLE, .required = true},
            {"target", OBJECT, .required = true, MEMBERS(
                {"node", INDEX, .list = NODES},
                {"path", TEXT, .required = true})})},
        {"samplers", OBJECT, .items = ANY, MEMBERS(
            {"input", INDEX, .required = true, .list = ACCESSORS},
            {"output", INDEX, .required = true, .list = ACCESSORS},
            {"interpolation", TEXT, CHOICES("STEP", "LINEAR", "CUBICSPLINE")})})},
    {"scenes", OBJECT, .items = ANY, MEMBERS({"nodes", INDEX, .items = ANY, .list = NODES})},
    {"scene", INDEX, .list = SCENES})};
/* clang-format on */

struct walk {
    int counts[LIST_COUNT];
    GString *place; /* such as nodes[3].children[1] */
    struct error *error;
};

static cJSON *must_be(struct walk *walk, const char *what)
{
    error_set(walk->error, "%s must be %s", walk->place->str, what);
    return NULL;
}

static bool is_whole(const cJSON *value, double least, double most)
{
    double number = cJSON_GetNumberValue(value);
    return number >= least && number <= most && number == floor(number);
}

static cJSON *copy_text(struct walk *walk, const struct property *property, const cJSON *value)
{
    if (!cJSON_IsString(value))
        return must_be(walk, "text");
    if (property->choices && !g_strv_contains(property->choices, value->valuestring)) {
        g_autofree char *choices = g_strjoinv(" or ", (char **)property->choices);
        return must_be(walk, choices);
    }
    g_autofree char *text = scene_name(value->valuestring, NULL, 0);
    return cJSON_CreateString(text);
}

static cJSON *copy_whole(struct walk *walk, const struct property *property, const cJSON *value)
{
    int count = walk->counts[property->list];
    double most = property->most > 0 ? property->most : G_MAXINT;
    if (!is_whole(value, property->least, most))
        error_set(walk->error, "%s must be a whole number from %.0f to %.0f", walk->place->str,
                  property->least, most);
    else if (property->kind == STRIDE && value->valueint % 4)
        must_be(walk, "a multiple of 4");
    else if (property->kind == INDEX && value->valueint >= count)
        error_set(walk->error, "%s is %d, but the file has %d %s", walk->place->str,
                  value->valueint, count, list_names[property->list]);
    else
        return cJSON_CreateNumber(fabs(value->valuedouble));
    return NULL;
}

static cJSON *copy_property(struct walk *walk, const struct property *property, const cJSON *value);

/* Adds a checked copy of `value` to `object`, or else deletes `object`. */
static bool copy_member(struct walk *walk, const struct property *property, const cJSON *value,
                        cJSON *object)
{
    size_t length = walk->place->len;
    g_string_append_printf(walk->place, length ? ".%s" : "%s", property->name);
    cJSON *copy = NULL;
    if (value)
        copy = copy_property(walk, property, value);
    else if (property->required)
        must_be(walk, "given");
    else
        copy = cJSON_CreateNumber(-1); /* Without a node, tinygltf would drop the channel. */
    g_string_truncate(walk->place, length);
    if (copy)
        return cJSON_AddItemToObject(object, property->rename ? property->rename : property->name,
                                     copy);
    cJSON_Delete(object);
    return false;
}

static cJSON *copy_object(struct walk *walk, const struct property *property, const cJSON *value)
{
    if (!cJSON_IsObject(value))
        return must_be(walk, "an object");
    cJSON *copy = cJSON_CreateObject();
    for (const cJSON *item = value->child; property->kind == MAP && item; item = item->next) {
        g_autofree char *name = scene_name(item->string, NULL, 0);
        if (!copy_member(walk, &(struct property){name, INDEX, .list = property->list}, item, copy))
            return NULL;
    }
    for (const struct property *field = property->members; field && field->name; field++) {
        const cJSON *item = member(value, field->name);
        if ((item || field->required || (field->kind == INDEX && !field->items)) &&
            !copy_member(walk, field, item, copy))
            return NULL;
    }
    return copy;
}

static cJSON *copy_value(struct walk *walk, const struct property *property, const cJSON *value)
{
    switch (property->kind) {
    case TEXT:
        return copy_text(walk, property, value);
    case FLAG:
        return cJSON_IsBool(value) ? cJSON_Duplicate(value, false) : must_be(walk, "true or false");
    case NUMBER:
        return fabs(cJSON_GetNumberValue(value)) <= FLT_MAX ? cJSON_Duplicate(value, false)
                                                            : must_be(walk, "a finite number");
    case WHOLE:
    case STRIDE:
    case INDEX:
        return copy_whole(walk, property, value);
    default:
        return copy_object(walk, property, value);
    }
}

static cJSON *copy_property(struct walk *walk, const struct property *property, const cJSON *value)
{
    if (!property->items)
        return copy_value(walk, property, value);
    if (!cJSON_IsArray(value))
        return must_be(walk, "a list");
    if (property->items != ANY && cJSON_GetArraySize(value) != property->items) {
        error_set(walk->error, "%s must hold %d numbers", walk->place->str, property->items);
        return NULL;
    }
    cJSON *copy = cJSON_CreateArray();
    size_t length = walk->place->len, i = 0;
    for (const cJSON *item = value->child; item; item = item->next) {
        g_string_append_printf(walk->place, "[%zu]", i++);
        if (!cJSON_AddItemToArray(copy, copy_value(walk, property, item))) {
            cJSON_Delete(copy);
            return NULL;
        }
        g_string_truncate(walk->place, length);
    }
    return copy;
}

struct gltf_document *gltf_document_create(const cJSON *json, struct error *error)
{
    g_autoptr(GString) place = g_string_new(NULL);
    struct walk walk = {.place = place, .error = error};
    for (int i = 0; i < LIST_COUNT; i++)
        walk.counts[i] = cJSON_GetArraySize(member(json, list_names[i]));
    cJSON *copy = copy_object(&walk, &root, json);
    if (!copy)
        return NULL;
    /* gltf_file.c loads these: tinygltf would look in the working folder too, and read devices. */
    cJSON_DeleteItemFromObjectCaseSensitive(copy, "buffers");
    g_autofree char *text = cJSON_PrintUnformatted(copy);
    cJSON_Delete(copy);
    struct gltf_document *document = gltf_parse(text, error->message, sizeof error->message);
    if (!document)
        g_strstrip(g_strdelimit(error->message, "\n", ' '));
    return document;
}
