/* COLLADA indexes each attribute of a corner on its own. An engine has one index, so a vertex here
 * is a distinct position of the file with a distinct normal and UV. Two positions are never merged,
 * even where they coincide, since their weights may differ. */
#include "datasets/formats/collada/collada_steps.h"
#include "datasets/formats/scene/polygon.h"

#include <string.h>

enum { POSITION, NORMAL, UV, ATTRIBUTES };
static const char *const semantics[] = {"POSITION", "NORMAL", "TEXCOORD"};
static const size_t widths[] = {3, 3, 2};

struct vertex {
    uint32_t point;
    float values[ATTRIBUTES][3];
};

struct reader {
    struct collada_import *import;
    struct source sources[ATTRIBUTES]; /* with no element where absent */
    size_t offsets[ATTRIBUTES], stride;
    GHashTable *numbers; /* by struct vertex */
    GArray *arrays[ATTRIBUTES], *points, *triangles, *face;
};

static guint hash_vertex(const void *key)
{
    uint32_t words[sizeof(struct vertex) / 4], hash = 0;
    memcpy(words, key, sizeof words);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = ((hash << 13 | hash >> 19) ^ words[i]) * 0x9e3779b1u;
    return hash;
}

static gboolean same_vertex(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct vertex)) == 0; /* NOLINT: equal bits are what is meant */
}

static bool add_input(struct reader *reader, xmlNode *input, size_t offset)
{
    const char *semantic = xml_attribute(input, "semantic");
    if (g_str_equal(semantic, "COLOR"))
        reader->import->scene->unread |= UNREAD_COLOURS;
    for (int kind = 0; kind < ATTRIBUTES; kind++) {
        if (!g_str_equal(semantic, semantics[kind]))
            continue;
        if (reader->sources[kind].element) {
            reader->import->scene->unread |= kind == UV ? UNREAD_UV_SETS : 0;
            continue;
        }
        reader->offsets[kind] = offset;
        return collada_source(&reader->import->document, input, widths[kind],
                              &reader->sources[kind]);
    }
    return true;
}

static bool read_inputs(struct reader *reader, xmlNode *primitive)
{
    struct collada *document = &reader->import->document;
    FOR_EACH_CHILD (input, primitive, "input") {
        size_t offset = 0;
        if (!collada_whole(document, input, "offset", &offset) ||
            !collada_spend(document, input, 64))
            return false;
        reader->stride = MAX(reader->stride, offset + 1);
        if (!g_str_equal(xml_attribute(input, "semantic"), "VERTEX")) {
            if (!add_input(reader, input, offset))
                return false;
            continue;
        }
        FOR_EACH_CHILD (shared, xml_child(primitive->parent, "vertices"), "input")
            if (!add_input(reader, shared, offset))
                return false;
    }
    return reader->sources[POSITION].element ||
           COLLADA_FAIL(document, primitive, "it has no VERTEX <input> that leads to a POSITION");
}

static bool add_corner(struct reader *reader, const xmlNode *list, const int32_t *indices)
{
    struct vertex vertex = {.point = (uint32_t)indices[reader->offsets[POSITION]]};
    for (int kind = 0; kind < ATTRIBUTES; kind++) {
        const struct source *source = &reader->sources[kind];
        int32_t index = indices[reader->offsets[kind]];
        /* Exporters write -1 for a corner that has no UV. */
        if (!source->element || (kind == UV && (index == -1 || !source->count)))
            continue;
        if ((size_t)index >= source->count)
            return COLLADA_FAIL(&reader->import->document, list, "it uses %s %d, but there are %zu",
                                semantics[kind], index, source->count);
        for (size_t k = 0; k < widths[kind]; k++) /* adding 0 makes -0 into 0 */
            vertex.values[kind][k] =
                source->floats[index * source->stride + source->columns[k]] + 0.0f;
    }
    void *number;
    if (!g_hash_table_lookup_extended(reader->numbers, &vertex, NULL, &number)) {
        number = GUINT_TO_POINTER(reader->points->len);
        g_hash_table_insert(reader->numbers, g_memdup2(&vertex, sizeof vertex), number);
        g_array_append_val(reader->points, vertex.point);
        for (int kind = 0; kind < ATTRIBUTES; kind++)
            if (reader->sources[kind].element)
                g_array_append_vals(reader->arrays[kind], vertex.values[kind], (guint)widths[kind]);
    }
    g_array_append_vals(reader->face, &(uint32_t){GPOINTER_TO_UINT(number)}, 1);
    return true;
}

static bool add_face(struct reader *reader, const xmlNode *primitive, const xmlNode *list,
                     const int32_t *indices, size_t count)
{
    g_array_set_size(reader->face, 0);
    for (size_t i = 0; i < count; i++)
        if (!add_corner(reader, list, indices + i * reader->stride))
            return false;
    if (count < 3 || xml_is(primitive, "lines") || xml_is(primitive, "linestrips")) {
        scene_warn(reader->import->scene,
                   "points and lines keep their vertices, but make no faces");
        return true;
    }
    guint first = reader->triangles->len;
    g_array_set_size(reader->triangles, first + 3 * ((guint)count - 2));
    uint32_t *triangles = &g_array_index(reader->triangles, uint32_t, first);
    const uint32_t *face = (void *)reader->face->data;
    bool strip = xml_is(primitive, "tristrips");
    if (count > 3 && !strip && !xml_is(primitive, "trifans")) {
        polygon_triangulate((void *)reader->arrays[POSITION]->data, face, count, triangles);
        return true;
    }
    for (size_t i = 0; i + 2 < count; i++) {
        size_t swapped = strip && i % 2;
        *triangles++ = face[strip ? i : 0];
        *triangles++ = face[i + 1 + swapped];
        *triangles++ = face[i + 2 - swapped];
    }
    return true;
}

static bool add_faces(struct reader *reader, xmlNode *primitive, xmlNode *list)
{
    struct collada *document = &reader->import->document;
    const GArray *indices = collada_integers(document, list);
    const GArray *counts = xml_is(primitive, "polylist")
                               ? collada_integers(document, xml_child(primitive, "vcount"))
                               : indices;
    if (!indices || !counts || !collada_spend(document, list, 16 + 4 * (size_t)indices->len))
        return false;
    size_t corners = indices->len / reader->stride, done = 0;
    for (size_t face = 0; done < corners; face++) {
        size_t count = xml_is(primitive, "triangles") ? 3 : corners;
        if (counts != indices)
            count = face < counts->len ? (size_t)g_array_index(counts, int32_t, face) : SIZE_MAX;
        if (count > corners - done)
            break;
        if (!add_face(reader, primitive, list,
                      &g_array_index(indices, int32_t, done * reader->stride), count))
            return false;
        done += count;
    }
    size_t promised = 0;
    for (guint face = 0; counts != indices && face < counts->len; face++)
        promised += (uint32_t)g_array_index(counts, int32_t, face);
    return (done * reader->stride == indices->len && promised <= done) ||
           COLLADA_FAIL(document, list, "its %u indices, %zu to a corner, do not make up the faces",
                        indices->len, reader->stride);
}

static bool read_faces(struct reader *reader, xmlNode *primitive)
{
    FOR_EACH_CHILD (child, primitive, NULL) {
        if (xml_is(child, "ph"))
            scene_warn(reader->import->scene, "holes in polygons are filled");
        xmlNode *list = xml_is(child, "ph") ? xml_child(child, "p") : child;
        if (xml_is(list, "p") && !add_faces(reader, primitive, list))
            return false;
    }
    return true;
}

bool collada_read_piece(struct collada_import *import, xmlNode *primitive,
                        struct collada_piece *piece)
{
    struct reader reader = {.import = import,
                            .numbers =
                                g_hash_table_new_full(hash_vertex, same_vertex, g_free, NULL),
                            .points = piece->points = g_array_new(false, false, sizeof(uint32_t)),
                            .triangles = g_array_new(false, false, sizeof(uint32_t)),
                            .face = g_array_new(false, false, sizeof(uint32_t))};
    for (int kind = 0; kind < ATTRIBUTES; kind++)
        reader.arrays[kind] = g_array_new(false, false, sizeof(float));
    bool read = (!xml_child(primitive, "p") && !xml_child(primitive, "ph")) ||
                (read_inputs(&reader, primitive) && read_faces(&reader, primitive));
    struct rig *mesh = &piece->part.mesh;
    mesh->vertex_count = reader.points->len;
    mesh->triangle_count = reader.triangles->len / 3;
    mesh->triangles = (void *)g_array_free(reader.triangles, false);
    float **arrays[] = {&mesh->positions, &mesh->normals, &mesh->uvs};
    for (int kind = 0; kind < ATTRIBUTES; kind++)
        *arrays[kind] = (void *)g_array_free(reader.arrays[kind], !reader.sources[kind].element);
    /* Exporters give NaN as the normal of a face with no area. */
    if (mesh->normals && !all_finite(mesh->normals, 3 * mesh->vertex_count))
        g_clear_pointer(&mesh->normals, g_free);
    g_array_unref(reader.face);
    g_hash_table_unref(reader.numbers);
    return read;
}

void collada_piece_clear(struct collada_piece *piece)
{
    part_clear(&piece->part);
    g_array_unref(piece->points);
}
