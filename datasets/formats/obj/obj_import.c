#include "datasets/formats/obj/obj_import.h"

#include "datasets/formats/obj/obj.h"
#include "datasets/formats/obj/obj_materials.h"
#include "datasets/formats/scene/polygon.h"

#include <string.h>

/* With no padding, so that its bytes can be hashed. */
struct vertex {
    uint32_t point;
    int32_t material;
    float uv[2], normal[3];
};

struct reader {
    struct obj obj;
    struct scene *scene;
    GArray *vertices;
    bool *used;          /* by `v` line */
    GHashTable *numbers; /* of the further vertices, by their bytes */
    GArray *positions, *face, *triangles, *triangle_materials;
    GHashTable *materials; /* numbers, by name */
    GPtrArray *libraries;
    int32_t material;
    bool lacks_normals;
};

bool obj_recognise(const char *path)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    return g_str_has_suffix(name, ".obj");
}

static uint32_t find_vertex(struct reader *reader, const struct obj_corner *corner)
{
    const uint32_t *index = corner->index;
    struct vertex vertex = {.point = index[OBJ_POSITION], .material = reader->material};
    if (index[OBJ_UV] != OBJ_NONE)
        memcpy(vertex.uv, reader->obj.values[OBJ_UV] + 2 * (size_t)index[OBJ_UV], sizeof vertex.uv);
    if (index[OBJ_NORMAL] != OBJ_NONE)
        memcpy(vertex.normal, reader->obj.values[OBJ_NORMAL] + 3 * (size_t)index[OBJ_NORMAL],
               sizeof vertex.normal);
    struct vertex *first = &g_array_index(reader->vertices, struct vertex, vertex.point);
    if (!reader->used[vertex.point])
        *first = vertex;
    reader->used[vertex.point] = true;
    if (first->material == vertex.material && same_floats(first->uv, vertex.uv, 2) &&
        same_floats(first->normal, vertex.normal, 3))
        return vertex.point;
    g_autoptr(GBytes) key = g_bytes_new(&vertex, sizeof vertex);
    void *number;
    if (!g_hash_table_lookup_extended(reader->numbers, key, NULL, &number)) {
        number = GUINT_TO_POINTER(reader->vertices->len);
        g_hash_table_insert(reader->numbers, g_steal_pointer(&key), number);
        g_array_append_val(reader->vertices, vertex);
        g_array_append_vals(reader->positions,
                            reader->obj.values[OBJ_POSITION] + 3 * (size_t)vertex.point, 3);
    }
    return GPOINTER_TO_UINT(number);
}

static bool read_face(struct reader *reader, const struct obj_statement *statement,
                      struct error *error)
{
    GArray *face = g_array_set_size(reader->face, 0);
    for (const char *at = statement->arguments; obj_next_argument(statement, &at);) {
        struct obj_corner corner;
        if (!obj_parse_corner(statement, reader->obj.counts, &at, &corner, error))
            return false;
        reader->lacks_normals |= corner.index[OBJ_NORMAL] == OBJ_NONE;
        uint32_t vertex = find_vertex(reader, &corner);
        g_array_append_val(face, vertex);
    }
    if (face->len < 3)
        return TEXT_FAIL(statement->text, statement->begin, error,
                         "a face needs 3 corners or more, not %u", face->len);
    guint first = reader->triangles->len;
    if (!rig_check_size((struct rig_size){.vertices = reader->vertices->len,
                                          .triangles = first / 3 + face->len - 2},
                        error))
        return false;
    g_array_set_size(reader->triangles, first + 3 * (face->len - 2));
    polygon_triangulate((void *)reader->positions->data, (void *)face->data, face->len,
                        &g_array_index(reader->triangles, uint32_t, first));
    for (guint i = 2; i < face->len; i++)
        g_array_append_val(reader->triangle_materials, reader->material);
    return true;
}

/* The rest of a line that starts with `keyword`, for g_free; or NULL. */
static char *text_after(const struct obj_statement *statement, const char *keyword)
{
    const char *at = statement->arguments;
    size_t length = strlen(keyword);
    if (strncmp(at, keyword, length) != 0 || !g_ascii_isspace(at[length]))
        return NULL;
    return g_strstrip(g_strndup(at + length, (size_t)(statement->end - at) - length));
}

static bool read_statement(const struct obj_statement *statement, void *context,
                           struct error *error)
{
    struct reader *reader = context;
    if (statement->kind == OBJ_FACE)
        return read_face(reader, statement, error);
    if (statement->kind == OBJ_LINE_OR_POINT)
        scene_warn(reader->scene, "points and lines keep their vertices, but make no faces");
    if (statement->kind == OBJ_POSITION && !statement->before[OBJ_POSITION] &&
        obj_skip_arguments(statement, 6) > obj_skip_arguments(statement, 5) + 1)
        reader->scene->unread |= UNREAD_COLOURS;
    if (statement->kind != OBJ_OTHER)
        return true;
    char *library = text_after(statement, "mtllib"), *name = text_after(statement, "usemtl");
    if (library)
        g_ptr_array_add(reader->libraries, library);
    void *number;
    if (!name)
        return true;
    if (!g_hash_table_lookup_extended(reader->materials, name, NULL, &number)) {
        number = GUINT_TO_POINTER(reader->scene->materials->len);
        scene_add_material(reader->scene, name);
    }
    g_hash_table_insert(reader->materials, name, number);
    reader->material = GPOINTER_TO_INT(number);
    return true;
}

static bool add_part(struct reader *reader, const char *path, uint32_t **points,
                     struct error *error)
{
    g_autofree char *name = g_path_get_basename(path);
    if (strrchr(name, '.'))
        *strrchr(name, '.') = 0;
    if (!scene_add_node(reader->scene, node_identity(-1), scene_name(name, "mesh", 0), error))
        return false;
    size_t count = reader->vertices->len;
    bool normals =
        reader->obj.counts[OBJ_NORMAL] && reader->triangles->len && !reader->lacks_normals;
    struct part part = {.name = scene_name(name, "mesh", 0),
                        .mesh = {.vertex_count = count,
                                 .normals = normals ? g_new(float, 3 * count) : NULL,
                                 .uvs = reader->obj.counts[OBJ_UV] ? g_new(float, 2 * count) : NULL,
                                 .triangle_count = reader->triangles->len / 3}};
    part.mesh.positions = g_array_steal(reader->positions, NULL);
    part.mesh.triangles = g_array_steal(reader->triangles, NULL);
    part.triangle_materials = g_array_steal(reader->triangle_materials, NULL);
    *points = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        const struct vertex *vertex = &g_array_index(reader->vertices, struct vertex, i);
        (*points)[i] = i < reader->obj.counts[OBJ_POSITION] ? (uint32_t)i : vertex->point;
        if (part.mesh.normals)
            memcpy(part.mesh.normals + 3 * i, vertex->normal, sizeof vertex->normal);
        if (part.mesh.uvs)
            memcpy(part.mesh.uvs + 2 * i, vertex->uv, sizeof vertex->uv);
    }
    return scene_add_part(reader->scene, part, error);
}

static void reader_free(struct reader *reader)
{
    obj_free(&reader->obj);
    g_free(reader->used);
    g_array_unref(reader->vertices);
    g_array_unref(reader->positions);
    g_array_unref(reader->face);
    g_array_unref(reader->triangles);
    g_array_unref(reader->triangle_materials);
    g_hash_table_unref(reader->numbers);
    g_hash_table_unref(reader->materials);
    g_ptr_array_unref(reader->libraries);
}

bool obj_import(struct scene *scene, const char *path, uint32_t **points, struct error *error)
{
    scene_init(scene, 0);
    struct reader reader = {.scene = scene, .material = -1};
    if (!obj_open(&reader.obj, path, true, error)) {
        obj_free(&reader.obj);
        return false;
    }
    guint count = (guint)reader.obj.counts[OBJ_POSITION];
    reader.used = g_new0(bool, count);
    reader.vertices = g_array_set_size(g_array_new(false, true, sizeof(struct vertex)), count);
    reader.positions = g_array_append_vals(g_array_new(false, false, sizeof(float)),
                                           reader.obj.values[OBJ_POSITION], 3 * count);
    reader.face = g_array_new(false, false, sizeof(uint32_t));
    reader.triangles = g_array_new(false, false, sizeof(uint32_t));
    reader.triangle_materials = g_array_new(false, false, sizeof(int32_t));
    reader.numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    reader.materials = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reader.libraries = g_ptr_array_new_with_free_func(g_free);
    bool read = obj_each_statement(&reader.obj.text, read_statement, &reader, error) &&
                add_part(&reader, path, points, error);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; read && i < reader.libraries->len; i++)
        if (g_hash_table_add(seen, reader.libraries->pdata[i]))
            obj_read_materials(scene, reader.materials, path, reader.libraries->pdata[i]);
    for (guint i = 0; i < scene->materials->len; i++)
        material_let_textures_replace(&g_array_index(scene->materials, struct material, i));
    reader_free(&reader);
    return read;
}
