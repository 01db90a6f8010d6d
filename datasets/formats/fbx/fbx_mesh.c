/* A mesh's polygons become triangles, and its points the vertices that an engine would draw. */
#include "datasets/formats/fbx/fbx_steps.h"
#include "datasets/formats/scene/polygon.h"
#include "datasets/input_limits.h"

/* A corner is compared with so many of its point's vertices. Only the tip of a cone has more. */
enum { MOST_COMPARED = 64 };

enum mapping { BY_CORNER, BY_POINT, BY_POLYGON, ALL_SAME };

/* Normals, UVs or materials. Without values, the mesh has none. */
struct layer {
    enum mapping mapping;
    size_t width;
    struct fbx_array values, indices;
};

struct corner {
    uint32_t point, polygon;
};

struct vertex {
    float normal[3], uv[2];
    float material;
};

struct reader {
    struct fbx_tree *tree;
    const struct fbx_element *element;
    struct fbx_array points;
    size_t corner_count, polygon_count;
    struct corner *corners;
    struct layer normals, uvs, materials;
    GArray *vertices;
    uint32_t *corner_vertices;
};

/* A polygon's last point is written as its complement, which is negative. */
static bool read_corners(struct reader *reader, struct error *error)
{
    const struct fbx_element *element = fbx_child(reader->element, "PolygonVertexIndex");
    FBX_SCOPED_ARRAY(indices);
    if (!fbx_array_read(reader->tree, element, 1, &indices, error))
        return false;
    if (indices.count > LIMIT_TRIANGLES)
        return FAIL(error, "more corners of polygons than the limit of %u", LIMIT_TRIANGLES);
    size_t points = reader->points.count / 3;
    reader->corner_count = indices.count;
    reader->corners = g_new(struct corner, indices.count);
    for (size_t i = 0; i < indices.count; i++) {
        double index = indices.values[i], point = index < 0 ? -index - 1 : index;
        if (point < 0 || point >= (double)MIN(points, UINT32_MAX))
            return FAIL(error, "polygon %zu uses point %.10g, but there are %zu points",
                        reader->polygon_count, point, points) ||
                   fbx_blame(reader->tree, element, error);
        reader->corners[i] = (struct corner){(uint32_t)point, (uint32_t)reader->polygon_count};
        reader->polygon_count += index < 0 || i + 1 == indices.count;
    }
    return true;
}

static bool read_layer(struct reader *reader, const char *name, const char *values,
                       const char *indices, struct layer *layer, struct error *error)
{
    struct fbx_tree *tree = reader->tree;
    const struct fbx_element *element = fbx_child(reader->element, name);
    struct fbx_value mapping = fbx_field(tree, element, "MappingInformationType");
    if (fbx_says(mapping, "ByVertice") || fbx_says(mapping, "ByVertex") ||
        fbx_says(mapping, "ByControlPoint"))
        layer->mapping = BY_POINT;
    else if (fbx_says(mapping, "ByPolygon"))
        layer->mapping = BY_POLYGON;
    else if (fbx_says(mapping, "AllSame"))
        layer->mapping = ALL_SAME;
    else if (!fbx_says(mapping, "ByPolygonVertex"))
        return true;
    bool direct =
        !indices || fbx_says(fbx_field(tree, element, "ReferenceInformationType"), "Direct");
    if (!fbx_array_read_any(tree, fbx_child(element, values), &layer->values, error) ||
        (!direct && !fbx_array_read(tree, fbx_child(element, indices), 1, &layer->indices, error)))
        return false;
    if (!layer->values.count)
        return true;
    size_t count = layer->values.count / layer->width;
    size_t given = layer->indices.count ? layer->indices.count : count;
    size_t needed = (size_t[]){reader->corner_count, reader->points.count / 3,
                               reader->polygon_count, 1}[layer->mapping];
    /* Exporters leave out the materials of the last polygons, which then have the first. */
    if (given < needed && indices)
        return FAIL(error, "it has %zu entries, but the mesh needs %zu", given, needed) ||
               fbx_blame(tree, element, error);
    for (size_t i = 0; i < layer->indices.count; i++)
        if (layer->indices.values[i] >= (double)count)
            return FAIL(error, "index %zu is %.10g, but there are %zu values", i,
                        layer->indices.values[i], count) ||
                   fbx_blame(tree, element, error);
    return true;
}

/* A negative index means that the corner has no value, and leaves it zero. */
static void look_up(const struct reader *reader, const struct layer *layer, size_t corner,
                    float *value)
{
    if (!layer->values.count)
        return;
    size_t entry = (size_t[]){corner, reader->corners[corner].point,
                              reader->corners[corner].polygon, 0}[layer->mapping];
    double index = layer->indices.count ? layer->indices.values[entry] : (double)entry;
    if (index < 0 || (index + 1) * (double)layer->width > (double)layer->values.count)
        return;
    for (size_t k = 0; k < layer->width; k++)
        value[k] = (float)layer->values.values[(size_t)index * layer->width + k];
}

static uint32_t find_or_add(GArray *vertices, uint32_t first, const struct vertex *vertex)
{
    for (uint32_t i = vertices->len; i-- > first && vertices->len - i <= MOST_COMPARED;) {
        const struct vertex *other = &g_array_index(vertices, struct vertex, i);
        if (same_floats(other->normal, vertex->normal, 3) &&
            same_floats(other->uv, vertex->uv, 2) && other->material == vertex->material)
            return i;
    }
    g_array_append_vals(vertices, vertex, 1);
    return vertices->len - 1;
}

/* Vertices come in the order of their points. Weights belong to points, and no two points are
 * merged, so neither are two vertices whose weights differ. */
static void find_vertices(struct reader *reader, struct fbx_instance *instance)
{
    size_t points = instance->point_count = reader->points.count / 3;
    g_autofree uint32_t *ends = g_new0(uint32_t, points + 1);
    g_autofree uint32_t *by_point = g_new0(uint32_t, reader->corner_count);
    for (size_t i = 0; i < reader->corner_count; i++)
        ends[reader->corners[i].point + 1]++;
    for (size_t point = 0; point < points; point++)
        ends[point + 1] += ends[point];
    for (uint32_t i = 0; i < reader->corner_count; i++)
        by_point[ends[reader->corners[i].point]++] = i;

    uint32_t *firsts = instance->first_vertices = g_new0(uint32_t, points + 1);
    reader->corner_vertices = g_new(uint32_t, reader->corner_count);
    for (size_t point = 0, i = 0; point < points; point++) {
        for (; i < ends[point]; i++) {
            struct vertex vertex = {0};
            look_up(reader, &reader->normals, by_point[i], vertex.normal);
            look_up(reader, &reader->uvs, by_point[i], vertex.uv);
            look_up(reader, &reader->materials, by_point[i], &vertex.material);
            reader->corner_vertices[by_point[i]] =
                find_or_add(reader->vertices, firsts[point], &vertex);
        }
        firsts[point + 1] = reader->vertices->len;
    }
}

struct affine fbx_normal_placement(const struct affine *placement)
{
    double determinant = affine_determinant(placement);
    if (determinant == 0)
        return *placement;
    struct affine inverse = affine_inverse_transpose(placement), scaled = {0};
    for (int c = 0; c < 3; c++)
        vector_add_scaled(scaled.columns[c], cbrt(fabs(determinant)), inverse.columns[c]);
    return scaled;
}

static void copy_vertices(const struct reader *reader, const struct fbx_instance *instance,
                          struct rig *mesh)
{
    size_t count = mesh->vertex_count = reader->vertices->len;
    mesh->positions = g_new(float, 3 * count);
    mesh->normals = reader->normals.values.count ? g_new(float, 3 * count) : NULL;
    mesh->uvs = reader->uvs.values.count ? g_new(float, 2 * count) : NULL;
    struct affine for_normals = fbx_normal_placement(&instance->placement);
    for (size_t point = 0, i = 0; point < instance->point_count; point++) {
        double position[3], normal[3], placed[3];
        affine_apply(&instance->placement, reader->points.values + 3 * point, 1, position);
        for (; i < instance->first_vertices[point + 1]; i++) {
            const struct vertex *vertex = &g_array_index(reader->vertices, struct vertex, i);
            vector_store(position, mesh->positions + 3 * i);
            if (mesh->uvs)
                memcpy(mesh->uvs + 2 * i, vertex->uv, sizeof vertex->uv);
            if (!mesh->normals)
                continue;
            vector_load(vertex->normal, normal);
            affine_apply(&for_normals, normal, 0, placed);
            vector_normalise(placed);
            vector_store(placed, mesh->normals + 3 * i);
        }
    }
}

/* Returns whether every polygon had three corners or more. */
static bool copy_triangles(const struct reader *reader, bool mirrored, struct rig *mesh)
{
    bool all_faces = true;
    mesh->triangles = g_new(uint32_t, 3 * (reader->corner_count - reader->polygon_count));
    for (size_t first = 0, end = 0; first < reader->corner_count; first = end) {
        while (end < reader->corner_count &&
               reader->corners[end].polygon == reader->corners[first].polygon)
            end++;
        all_faces &= end - first >= 3;
        if (end - first < 3)
            continue;
        polygon_triangulate(mesh->positions, reader->corner_vertices + first, end - first,
                            mesh->triangles + 3 * mesh->triangle_count);
        mesh->triangle_count += end - first - 2;
    }
    mesh->triangles = g_renew(uint32_t, mesh->triangles, 3 * mesh->triangle_count);
    for (size_t i = 0; mirrored && i < mesh->triangle_count; i++) {
        uint32_t *corners = mesh->triangles + 3 * i, second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
    return all_faces;
}

/* A mesh numbers its materials in the order in which they link to its model. */
static void copy_materials(const struct reader *reader, const struct fbx_object *model,
                           struct part *part)
{
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(int32_t));
    FBX_EACH_SOURCE (link, model, FBX_MATERIAL)
        g_array_append_val(numbers, link->source->number);
    part->triangle_materials = numbers->len ? g_new(int32_t, part->mesh.triangle_count) : NULL;
    for (size_t i = 0; numbers->len && i < part->mesh.triangle_count; i++) {
        float own =
            g_array_index(reader->vertices, struct vertex, part->mesh.triangles[3 * i]).material;
        guint index = own >= 0 && own < (double)numbers->len ? (guint)own : 0;
        part->triangle_materials[i] = g_array_index(numbers, int32_t, index);
    }
}

static bool read_mesh(struct reader *reader, struct fbx_import *import,
                      struct fbx_instance *instance, struct part *part, struct error *error)
{
    if (!fbx_array_read(reader->tree, fbx_child(reader->element, "Vertices"), 3, &reader->points,
                        error) ||
        !read_corners(reader, error) ||
        !read_layer(reader, "LayerElementNormal", "Normals", "NormalsIndex", &reader->normals,
                    error) ||
        !read_layer(reader, "LayerElementUV", "UV", "UVIndex", &reader->uvs, error) ||
        !read_layer(reader, "LayerElementMaterial", "Materials", NULL, &reader->materials, error))
        return false;
    for (size_t i = 0; i < reader->normals.values.count; i++) {
        if (!isfinite(reader->normals.values.values[i])) {
            scene_warn(&import->scene,
                       "mesh '%s' has normals that are not finite; all are left out", part->name);
            fbx_array_clear(&reader->normals.values);
        }
    }
    find_vertices(reader, instance);
    copy_vertices(reader, instance, &part->mesh);
    if (!copy_triangles(reader, affine_determinant(&instance->placement) < 0, &part->mesh))
        scene_warn(&import->scene, "points and lines keep their vertices, but make no faces");
    copy_materials(reader, instance->node->model, part);
    if (fbx_child(reader->element, "LayerElementColor"))
        import->scene.unread |= UNREAD_COLOURS;
    if (fbx_sibling(fbx_child(reader->element, "LayerElementUV"), "LayerElementUV"))
        import->scene.unread |= UNREAD_UV_SETS;
    return fbx_spend(reader->tree, 8 * part->mesh.vertex_count, error);
}

bool fbx_read_mesh(struct fbx_import *import, struct fbx_instance *instance, struct part *part,
                   struct error *error)
{
    struct reader reader = {
        &import->file.tree,   instance->mesh->element,
        .normals.width = 3,   .uvs.width = 2,
        .materials.width = 1, .vertices = g_array_new(false, false, sizeof(struct vertex))};
    bool read = read_mesh(&reader, import, instance, part, error);
    struct layer *layers[] = {&reader.normals, &reader.uvs, &reader.materials};
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        fbx_array_clear(&layers[i]->values);
        fbx_array_clear(&layers[i]->indices);
    }
    fbx_array_clear(&reader.points);
    g_array_unref(reader.vertices);
    g_free(reader.corners);
    g_free(reader.corner_vertices);
    return read;
}
