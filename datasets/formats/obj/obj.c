#include "datasets/formats/obj/obj.h"

#include "datasets/input_limits.h"
#include "support/array.h"

#include <stdlib.h>

struct attribute_reader {
    struct obj *obj;
    bool with_uvs;
    size_t capacities[OBJ_ATTRIBUTES];
};

static bool read_attribute(const struct obj_statement *statement, void *context,
                           struct error *error)
{
    struct attribute_reader *reader = context;
    enum obj_kind kind = statement->kind;
    if (kind > OBJ_NORMAL)
        return true;
    struct obj *obj = reader->obj;
    size_t index = obj->counts[kind]++;
    if (index == LIMIT_VERTICES)
        return TEXT_FAIL(statement->text, statement->begin, error,
                         "more vertices, UVs or normals than the limit of %u", LIMIT_VERTICES);
    if (kind == OBJ_UV && !reader->with_uvs)
        return true;
    int width = kind == OBJ_UV ? 2 : 3;
    bool grown = true;
    obj->values[kind] = array_reserve(obj->values[kind], &reader->capacities[kind], index + 1,
                                      width * sizeof(float), &grown);
    if (!grown)
        return TEXT_FAIL(statement->text, statement->begin, error, "out of memory");
    float *numbers = obj->values[kind] + width * index;
    numbers[1] = 0; /* a UV may have only u */
    return obj_parse_floats(statement, kind == OBJ_UV ? 1 : 3, width, numbers, error);
}

bool obj_open(struct obj *obj, const char *path, bool with_uvs, struct error *error)
{
    *obj = (struct obj){0};
    struct attribute_reader reader = {.obj = obj, .with_uvs = with_uvs};
    return text_open(&obj->text, path, error) &&
           obj_each_statement(&obj->text, read_attribute, &reader, error) &&
           (obj->counts[OBJ_POSITION] ||
            FAIL(error, "%s: no vertices: an OBJ file has a 'v' line for each", path));
}

struct corner_reader {
    const struct obj *obj;
    obj_corner_visitor *visit;
    void *context;
    size_t triangles;
};

static bool read_corners(const struct obj_statement *statement, void *context, struct error *error)
{
    struct corner_reader *reader = context;
    bool face = statement->kind == OBJ_FACE;
    if (!face && statement->kind != OBJ_LINE_OR_POINT)
        return true;
    size_t count = 0;
    for (const char *at = statement->arguments; obj_next_argument(statement, &at); count++) {
        struct obj_corner corner;
        if (!obj_parse_corner(statement, reader->obj->counts, &at, &corner, error))
            return false;
        if (face && count >= 2 && ++reader->triangles > LIMIT_TRIANGLES)
            return TEXT_FAIL(statement->text, at, error, "more triangles than the limit of %u",
                             LIMIT_TRIANGLES);
        if (!reader->visit(&corner, face ? count : 0, reader->context))
            return TEXT_FAIL(statement->text, at, error, "out of memory");
    }
    return !face || count >= 3 ||
           TEXT_FAIL(statement->text, statement->begin, error,
                     "a face needs 3 corners or more, not %zu", count);
}

bool obj_each_corner(struct obj *obj, obj_corner_visitor *visit, void *context, struct error *error)
{
    struct corner_reader reader = {.obj = obj, .visit = visit, .context = context};
    return obj_each_statement(&obj->text, read_corners, &reader, error);
}

void obj_free(struct obj *obj)
{
    text_free(&obj->text);
    for (int kind = 0; kind < OBJ_ATTRIBUTES; kind++)
        free(obj->values[kind]);
    *obj = (struct obj){0};
}
