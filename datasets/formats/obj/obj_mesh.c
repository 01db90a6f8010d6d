#include "datasets/formats/obj/obj_mesh.h"

#include "datasets/formats/obj/obj.h"
#include "support/array.h"
#include "support/number.h"
#include "support/output_file.h"

#include <stdlib.h>
#include <string.h>

struct mesh_reader {
    struct obj obj;
    struct rig *rig;
    unsigned char *assigned; /* for each vertex, a bit per kind of attribute */
    bool any_normal;
    size_t triangle_capacity;
    uint32_t first, previous; /* corners of the current face */
};

static void assign(struct mesh_reader *reader, uint32_t vertex, enum obj_kind kind, uint32_t index)
{
    if (index == OBJ_NONE || reader->assigned[vertex] & (1 << kind))
        return;
    reader->assigned[vertex] |= (unsigned char)(1 << kind);
    reader->any_normal |= kind == OBJ_NORMAL;
    size_t width = kind == OBJ_UV ? 2 : 3;
    float *target = kind == OBJ_UV ? reader->rig->uvs : reader->rig->normals;
    memcpy(target + width * vertex, reader->obj.values[kind] + width * index,
           width * sizeof *target);
}

static bool add_corner(const struct obj_corner *corner, size_t face_corner, void *context)
{
    struct mesh_reader *reader = context;
    struct rig *rig = reader->rig;
    uint32_t vertex = corner->index[OBJ_POSITION];
    assign(reader, vertex, OBJ_UV, corner->index[OBJ_UV]);
    assign(reader, vertex, OBJ_NORMAL, corner->index[OBJ_NORMAL]);
    if (face_corner == 0)
        reader->first = vertex;
    if (face_corner >= 2) {
        uint32_t triangle[3] = {reader->first, reader->previous, vertex};
        bool grown = true;
        rig->triangles = array_reserve(rig->triangles, &reader->triangle_capacity,
                                       rig->triangle_count + 1, sizeof triangle, &grown);
        if (!grown)
            return false;
        memcpy(rig->triangles + 3 * rig->triangle_count++, triangle, sizeof triangle);
    }
    reader->previous = vertex;
    return true;
}

static bool read_mesh(struct mesh_reader *reader, const char *path, struct error *error)
{
    struct rig *rig = reader->rig;
    const size_t *counts = reader->obj.counts;
    struct rig_size size = {
        .vertices = counts[OBJ_POSITION],
        .parts = (counts[OBJ_UV] ? RIG_UVS : 0) | (counts[OBJ_NORMAL] ? RIG_NORMALS : 0),
    };
    if (!rig_allocate(rig, size, error))
        return error_prefix(error, "%s", path);
    memcpy(rig->positions, reader->obj.values[OBJ_POSITION], size.vertices * sizeof(float[3]));
    rig->mesh_file = string_copy(path);
    reader->assigned = calloc(size.vertices, 1);
    if (!rig->mesh_file || !reader->assigned)
        return FAIL(error, "%s: out of memory", path);
    if (!obj_each_corner(&reader->obj, add_corner, reader, error))
        return false;
    /* With one to each vertex, as in a cloud of points, they pair by their place in the file. */
    for (enum obj_kind kind = OBJ_UV; kind <= OBJ_NORMAL; kind++)
        for (uint32_t v = 0; counts[kind] == size.vertices && v < size.vertices; v++)
            assign(reader, v, kind, v);
    /* Normals that belong to no vertex must not stand in the way of derived ones. */
    if (!reader->any_normal) {
        free(rig->normals);
        rig->normals = NULL;
    }
    return true;
}

bool obj_read_mesh(const char *path, struct rig *rig, struct error *error)
{
    *rig = (struct rig){0};
    struct mesh_reader reader = {.rig = rig};
    bool read = obj_open(&reader.obj, path, true, error) && read_mesh(&reader, path, error);
    obj_free(&reader.obj);
    free(reader.assigned);
    if (!read)
        rig_free(rig);
    return read;
}

static void print_attribute(FILE *stream, const char *keyword, const float *values, size_t width,
                            size_t count)
{
    char line[4 * (NUMBER_MAX_LENGTH + 1)];
    char *arguments = line + snprintf(line, sizeof line, "%s", keyword);
    for (size_t v = 0; values && v < count; v++) {
        char *end = arguments;
        for (size_t k = 0; k < width; k++) {
            *end++ = ' ';
            end = number_format_float(end, values[width * v + k]);
        }
        *end++ = '\n';
        fwrite(line, 1, (size_t)(end - line), stream);
    }
}

static void print_mesh(FILE *stream, const struct rig *rig)
{
    print_attribute(stream, "v", rig->positions, 3, rig->vertex_count);
    print_attribute(stream, "vt", rig->uvs, 2, rig->vertex_count);
    print_attribute(stream, "vn", rig->normals, 3, rig->vertex_count);
    const bool present[OBJ_ATTRIBUTES] = {true, rig->uvs, rig->normals};
    int fields = rig->normals ? 3 : rig->uvs ? 2 : 1;
    char line[10 * (NUMBER_MAX_LENGTH + 1)] = "f";
    for (size_t t = 0; t < rig->triangle_count; t++) {
        char *end = line + 1;
        for (size_t corner = 3 * t; corner < 3 * t + 3; corner++) {
            for (int field = 0; field < fields; field++) {
                *end++ = field ? '/' : ' ';
                if (present[field])
                    end = number_format_integer(end, (size_t)rig->triangles[corner] + 1);
            }
        }
        *end++ = '\n';
        fwrite(line, 1, (size_t)(end - line), stream);
    }
}

static bool same_array(const void *a, const void *b, size_t count, size_t size)
{
    return count == 0 || (a && b ? memcmp(a, b, count * size) == 0 : a == b);
}

static bool matches_mesh_file(const struct rig *rig)
{
    struct rig original;
    struct error ignored;
    if (!rig->mesh_file || !obj_read_mesh(rig->mesh_file, &original, &ignored))
        return false;
    size_t vertices = rig->vertex_count, triangles = rig->triangle_count;
    bool same = original.vertex_count == vertices && original.triangle_count == triangles &&
                same_array(original.positions, rig->positions, vertices, sizeof(float[3])) &&
                same_array(original.normals, rig->normals, vertices, sizeof(float[3])) &&
                same_array(original.uvs, rig->uvs, vertices, sizeof(float[2])) &&
                same_array(original.triangles, rig->triangles, triangles, sizeof(uint32_t[3]));
    rig_free(&original);
    return same;
}

static bool copy_text(const char *path, FILE *stream, struct error *error)
{
    struct text text;
    bool copied = text_open(&text, path, error);
    while (copied) {
        size_t length = text.size - (size_t)(text.cursor - text.bytes);
        fwrite(text.cursor, 1, length, stream);
        text.cursor += length;
        if (text.ended)
            break;
        copied = text_read_more(&text, error);
    }
    text_free(&text);
    return copied;
}

bool obj_print_mesh(FILE *stream, const struct rig *rig, struct error *error)
{
    if (matches_mesh_file(rig))
        return copy_text(rig->mesh_file, stream, error);
    print_mesh(stream, rig);
    return true;
}

bool obj_write_mesh(const char *path, const struct rig *rig, struct error *error)
{
    struct output_file file;
    return output_open(&file, path, error) &&
           output_close(&file, obj_print_mesh(file.stream, rig, error), error);
}
