/* The rig's mesh, in a document that has none. Each of the source's meshes becomes a skinned mesh,
 * with a primitive for each material. */
#include "datasets/formats/glb/glb_steps.h"
#include "datasets/formats/gltf/gltf_accessor.h"
#include "support/text.h"

#include <string.h>

struct builder {
    struct glb_export *export;
    /* Has the triangles, normals and UVs. It may have split the rig's vertices. */
    const struct rig *surface;
    const int32_t *materials; /* by triangle, or NULL */
    uint32_t *numbers;        /* by vertex of the surface: its place in the latest primitive */
    bool *used;               /* by vertex of the surface */
    /* Of the mesh that is being added. */
    cJSON *mesh;
    GArray *targets; /* uint32_t */
    bool morphs_normals, morphs_tangents;
};

static void add_attribute(struct builder *builder, cJSON *attributes, const char *name,
                          const float *values, size_t width, const uint32_t *vertices, size_t count)
{
    if (!values)
        return;
    g_autofree float *gathered = g_new(float, width *count);
    bool is_direction = g_str_equal(name, "NORMAL") || g_str_equal(name, "TANGENT");
    bool is_uv = g_str_equal(name, "TEXCOORD_0");
    for (size_t i = 0; i < count; i++) {
        float *value =
            memcpy(gathered + width * i, values + width * vertices[i], width * sizeof *value);
        if (is_uv)
            value[1] = 1 - value[1];
        if (!is_direction)
            continue;
        double direction[3];
        vector_load(value, direction);
        if (vector_normalise(direction) == 0)
            direction[width == 3] = 1;
        vector_store(direction, value);
        if (width == 4)
            value[3] = value[3] < 0 ? -1 : 1;
    }
    set_number(attributes, name,
               glb_add_accessor(&builder->export->writer, gathered, count, width, COMPONENT_FLOAT,
                                GLB_VERTICES));
}

static void add_target(struct builder *builder, cJSON *primitive, const struct morph_target *target,
                       const uint32_t *points, size_t count)
{
    g_autofree uint32_t *places = g_new(uint32_t, count);
    g_autofree size_t *entries = g_new(size_t, count);
    size_t changed = 0;
    for (uint32_t i = 0; i < count; i++) {
        entries[changed] = morph_target_find(target, points[i]);
        if (entries[changed] < target->count)
            places[changed++] = i;
    }
    /* Every target has every kind, since three.js takes the mesh's own for one that is absent. */
    const struct {
        const char *name;
        bool wanted;
        const float *deltas;
    } kinds[] = {{"POSITION", true, target->positions},
                 {"NORMAL", builder->morphs_normals, target->normals},
                 {"TANGENT", builder->morphs_tangents, target->tangents}};
    cJSON *json = append_item(primitive, "targets", cJSON_CreateObject());
    g_autofree float *values = g_new(float, 3 * changed);
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        for (size_t i = 0; kinds[kind].deltas && i < changed; i++)
            memcpy(values + 3 * i, kinds[kind].deltas + 3 * entries[i], sizeof(float[3]));
        if (kinds[kind].wanted)
            set_number(json, kinds[kind].name,
                       glb_add_sparse(&builder->export->writer, count, places, values,
                                      kinds[kind].deltas ? changed : 0));
    }
}

static void add_indices(struct glb_writer *writer, cJSON *primitive, const GArray *corners,
                        size_t vertex_count)
{
    g_autofree uint16_t *narrow = vertex_count < G_MAXUINT16 ? g_new(uint16_t, corners->len) : NULL;
    for (guint i = 0; narrow && i < corners->len; i++)
        narrow[i] = (uint16_t)g_array_index(corners, uint32_t, i);
    if (!corners->len)
        set_number(primitive, "mode", MODE_POINTS);
    else
        set_number(primitive, "indices",
                   glb_add_accessor(writer, narrow ? (void *)narrow : corners->data, corners->len,
                                    1, narrow ? COMPONENT_UINT16 : COMPONENT_UINT32, GLB_INDICES));
}

static cJSON *add_primitive(struct builder *builder, const GArray *list, const GArray *corners)
{
    struct glb_export *export = builder->export;
    const struct rig *rig = &export->rig;
    const uint32_t *vertices = (void *)list->data;
    size_t count = list->len;
    g_autofree uint32_t *points = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        points[i] = export->source->points ? export->source->points[vertices[i]] : vertices[i];
    cJSON *primitive = append_item(builder->mesh, "primitives", cJSON_CreateObject());
    cJSON *attributes = cJSON_AddObjectToObject(primitive, "attributes");
    add_attribute(builder, attributes, "POSITION", rig->positions, 3, points, count);
    add_attribute(builder, attributes, "NORMAL", builder->surface->normals, 3, vertices, count);
    if (builder->surface->normals)
        add_attribute(builder, attributes, "TANGENT", rig->tangents, 4, points, count);
    add_attribute(builder, attributes, "TEXCOORD_0", builder->surface->uvs, 2, vertices, count);
    glb_set_weights(export, primitive, points, count, NULL);
    add_indices(&export->writer, primitive, corners, count);
    for (guint i = 0; i < builder->targets->len; i++)
        add_target(builder, primitive,
                   &rig->morphs.targets[g_array_index(builder->targets, uint32_t, i)], points,
                   count);
    return primitive;
}

/* The material of a glTF source's primitive, and the attributes that a rig has no place for. */
static bool copy_looks(struct builder *builder, cJSON *primitive, size_t part, size_t count,
                       struct error *error)
{
    struct gltf_import *import = builder->export->source->gltf;
    const struct gltf_primitive *source = gltf_origin_of(import, part).primitive;
    const cJSON *variants = member(member(source->json, "extensions"), "KHR_materials_variants");
    if (variants)
        set_member(cJSON_AddObjectToObject(primitive, "extensions"), variants->string,
                   cJSON_Duplicate(variants, true));
    set_member(primitive, "material", cJSON_Duplicate(member(source->json, "material"), true));
    const cJSON *attribute;
    cJSON_ArrayForEach (attribute, member(source->json, "attributes")) {
        const char *name = attribute->string;
        if (!(g_str_has_prefix(name, "COLOR_") || g_str_has_prefix(name, "TEXCOORD_") ||
              *name == '_') ||
            g_str_equal(name, "TEXCOORD_0"))
            continue;
        int accessor = gltf_lookup(source->attributes, name);
        size_t width = gltf_width(&import->file.document.accessors.items[accessor]);
        if (!width)
            continue;
        g_autofree float *values = gltf_read_floats(&import->file, accessor, width, &count, error);
        if (!values)
            return error_prefix(error, "%s: %s", builder->export->source->path,
                                text_clipped(name, 40));
        set_number(member(primitive, "attributes"), name,
                   glb_add_accessor(&builder->export->writer, values, count, width, COMPONENT_FLOAT,
                                    GLB_VERTICES));
    }
    return true;
}

static int32_t material_of(const struct builder *builder, uint32_t triangle)
{
    return builder->materials ? builder->materials[triangle] : -1;
}

static int by_material(const void *left, const void *right, void *builder)
{
    return material_of(builder, *(const uint32_t *)left) -
           material_of(builder, *(const uint32_t *)right);
}

static uint32_t take_vertex(struct builder *builder, GArray *vertices, uint32_t vertex)
{
    uint32_t *number = &builder->numbers[vertex];
    if (*number >= vertices->len || g_array_index(vertices, uint32_t, *number) != vertex) {
        *number = vertices->len;
        g_array_append_val(vertices, vertex);
    }
    builder->used[vertex] = true;
    return *number;
}

/* A part with one material keeps the order of its vertices. */
static bool add_part(struct builder *builder, size_t index, const struct model_mesh *part,
                     size_t first_triangle, struct error *error)
{
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = (uint32_t)first_triangle; order->len < part->triangle_count; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, by_material, builder); /* which is stable */
    const uint32_t *triangles = (void *)order->data;
    size_t first = 0, end = 0;
    do {
        int32_t material = order->len ? material_of(builder, triangles[first]) : -1;
        while (end < order->len && material_of(builder, triangles[end]) == material)
            end++;
        g_autoptr(GArray) vertices = g_array_new(false, false, sizeof(uint32_t));
        g_autoptr(GArray) corners = g_array_new(false, false, sizeof(uint32_t));
        for (size_t i = 0; first == 0 && end == order->len && i < part->vertex_count; i++)
            take_vertex(builder, vertices, (uint32_t)(part->first_vertex + i));
        for (size_t i = 3 * first; i < 3 * end; i++) {
            uint32_t vertex = builder->surface->triangles[3 * (size_t)triangles[i / 3] + i % 3];
            uint32_t corner = take_vertex(builder, vertices, vertex);
            g_array_append_val(corners, corner);
        }
        for (size_t i = 0; end == order->len && i < part->vertex_count; i++)
            if (!builder->used[part->first_vertex + i])
                take_vertex(builder, vertices, (uint32_t)(part->first_vertex + i));
        cJSON *primitive = add_primitive(builder, vertices, corners);
        if (material >= 0)
            set_number(primitive, "material", material);
        if (builder->export->source->gltf &&
            !copy_looks(builder, primitive, index, vertices->len, error))
            return false;
        first = end;
    } while (first < order->len);
    return true;
}

static bool is_only_shape(const struct morphs *morphs, size_t index)
{
    const struct morph_target *target = &morphs->targets[index];
    return target->full_weight == 1 && (!index || target[-1].morph != target->morph) &&
           (index + 1 == morphs->target_count || target[1].morph != target->morph);
}

/* A target that moves nothing goes to the first mesh, so that no morph is lost. */
static bool moves_any(const struct morph_target *target, size_t first, size_t end)
{
    size_t low = 0, high = target->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (target->vertices[middle] < first)
            low = middle + 1;
        else
            high = middle;
    }
    return target->count ? low < target->count && target->vertices[low] < end : first == 0;
}

/* Chooses the targets that move the vertices from `first` to before `end`. */
static void add_morphs(struct builder *builder, int node, size_t first, size_t end)
{
    const struct rig *rig = &builder->export->rig;
    struct glb_morphed_node morphed = {node, g_array_new(false, false, sizeof(struct glb_weight))};
    g_array_append_val(builder->export->morphed_nodes, morphed);
    g_array_set_size(builder->targets, 0);
    builder->morphs_normals = builder->morphs_tangents = false;
    for (uint32_t i = 0; i < rig->morphs.target_count; i++) {
        const struct morph_target *target = &rig->morphs.targets[i];
        if (!moves_any(target, first, end))
            continue;
        const struct morph *morph = &rig->morphs.list[target->morph];
        struct glb_weight weight = {target->morph,
                                    is_only_shape(&rig->morphs, i) ? -1 : (int32_t)i};
        g_array_append_val(builder->targets, i);
        g_array_append_val(morphed.weights, weight);
        builder->morphs_normals |= builder->surface->normals && target->normals;
        builder->morphs_tangents |= builder->surface->normals && rig->tangents && target->tangents;
        g_autofree char *name = g_utf8_make_valid(morph->name, -1);
        g_autofree char *shape = g_strdup_printf("%s %g", name, target->full_weight);
        if (target->full_weight != 1)
            glb_lose(builder->export,
                     "glTF has no in-between shapes, so each is a morph of its own, "
                     "keyed to play as before");
        if (!member(builder->mesh, "extras"))
            cJSON_AddObjectToObject(builder->mesh, "extras");
        append_item(member(builder->mesh, "extras"), "targetNames",
                    cJSON_CreateString(target->full_weight == 1 ? name : shape));
        append_item(builder->mesh, "weights",
                    cJSON_CreateNumber(glb_weight_at(&rig->morphs, weight, morph->weight)));
    }
}

static void start_mesh(struct builder *builder, const char *name, size_t first, size_t end)
{
    int mesh, node;
    builder->mesh = glb_add(&builder->export->writer, "meshes", &mesh);
    set_name(builder->mesh, name);
    cJSON *json = glb_add_node(builder->export, NULL, name, &node);
    set_number(json, "mesh", mesh);
    set_number(json, "skin", 0);
    add_morphs(builder, node, first, end);
}

static bool has_stem(const struct model_mesh *part, const char *stem)
{
    g_autofree char *own = model_mesh_stem(part);
    return g_str_equal(own, stem);
}

bool glb_add_meshes(struct glb_export *export, struct error *error)
{
    const struct glb_source *source = export->source;
    const struct rig *surface = source->points ? &source->rig : &export->rig;
    g_autofree uint32_t *numbers = g_new0(uint32_t, surface->vertex_count);
    g_autofree bool *used = g_new0(bool, surface->vertex_count);
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(uint32_t));
    struct builder builder = {export,  surface, source->notes.triangle_materials,
                              numbers, used,    .targets = targets};
    struct model_mesh whole = {"mesh", true, 0, surface->vertex_count, surface->triangle_count};
    const struct model_mesh *parts = source->path ? source->notes.meshes : &whole;
    size_t count = source->path ? source->notes.mesh_count : 1;
    for (size_t i = 0, end = 0, first_triangle = 0; i < count; i++) {
        if (i == end) {
            g_autofree char *stem = model_mesh_stem(&parts[i]);
            do
                end++;
            while (end < count && has_stem(&parts[end], stem));
            start_mesh(&builder, stem, parts[i].first_vertex,
                       parts[end - 1].first_vertex + parts[end - 1].vertex_count);
        }
        if (!add_part(&builder, i, &parts[i], first_triangle, error))
            return false;
        first_triangle += parts[i].triangle_count;
    }
    return true;
}
