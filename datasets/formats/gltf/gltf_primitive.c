#include "datasets/formats/gltf/gltf_accessor.h"
#include "datasets/formats/gltf/gltf_compression.h"
#include "datasets/formats/gltf/gltf_import.h"
#include "datasets/input_limits.h"

/* What a part costs however few its vertices, in numbers of the allowance. */
enum { PART_OVERHEAD = 256 };

static int attribute(struct gltf_origin origin, const char *name)
{
    return gltf_lookup(origin.primitive->attributes, name);
}

static bool read_attributes(struct gltf_import *import, struct gltf_origin origin, struct rig *mesh,
                            struct error *error)
{
    const struct {
        const char *name;
        size_t width;
        float **values;
    } attributes[] = {{"POSITION", 3, &mesh->positions},
                      {"NORMAL", 3, &mesh->normals},
                      {"TANGENT", 4, &mesh->tangents},
                      {"TEXCOORD_0", 2, &mesh->uvs}};
    struct gltf_accessor positions =
        import->file.document.accessors.items[attribute(origin, "POSITION")];
    if (positions.base.view < 0 && !positions.sparse_indices.count &&
        gltf_lookup(origin.primitive->draco_attributes, "POSITION") < 0)
        return FAIL(error, "POSITION has no data");
    if (!rig_check_size((struct rig_size){.vertices = positions.base.count}, error))
        return error_prefix(error, "POSITION");
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        int accessor = attribute(origin, attributes[i].name);
        if (accessor >= 0 &&
            !(*attributes[i].values = gltf_read_floats(&import->file, accessor, attributes[i].width,
                                                       &mesh->vertex_count, error)))
            return error_prefix(error, "%s", attributes[i].name);
    }
    /* glTF's v runs down the image, and OBJ's up. */
    for (size_t vertex = 0; mesh->uvs && vertex < mesh->vertex_count; vertex++)
        mesh->uvs[2 * vertex + 1] = 1 - mesh->uvs[2 * vertex + 1];
    return true;
}

static size_t corner_of(size_t mode, size_t triangle, size_t corner)
{
    if (mode == MODE_STRIP)
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return 3 * triangle + corner;
}

static bool read_triangles(struct gltf_import *import, struct gltf_primitive primitive,
                           struct rig *mesh, struct error *error)
{
    if (primitive.mode < MODE_TRIANGLES) {
        scene_warn(&import->scene, "points and lines keep their vertices, but make no faces");
        return true;
    }
    size_t count = primitive.indices < 0 ? mesh->vertex_count : 0;
    g_autofree uint32_t *indices = NULL;
    if (primitive.indices >= 0 &&
        !(indices = gltf_read_integers(&import->file, primitive.indices, 1, &count, error)))
        return error_prefix(error, "indices");
    if (primitive.mode == MODE_TRIANGLES && count % 3)
        scene_warn(&import->scene, "corners that do not make a whole triangle are left out");
    mesh->triangle_count = primitive.mode == MODE_TRIANGLES ? count / 3 : MAX(count, 2) - 2;
    mesh->triangles = g_new(uint32_t, 3 * mesh->triangle_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        size_t corner = corner_of(primitive.mode, i / 3, i % 3);
        mesh->triangles[i] = indices ? indices[corner] : (uint32_t)corner;
    }
    return true;
}

/* Adds JOINTS_n and then WEIGHTS_n to `arrays`. */
static bool read_joint_set(struct gltf_import *import, struct gltf_origin origin, size_t set,
                           size_t count, GPtrArray *arrays, struct error *error)
{
    for (int weights = 0; weights < 2; weights++) {
        g_autofree char *name = g_strdup_printf("%s_%zu", weights ? "WEIGHTS" : "JOINTS", set);
        int accessor = attribute(origin, name);
        if (accessor < 0)
            return FAIL(error, "%s is missing", name);
        void *array = weights ? (void *)gltf_read_floats(&import->file, accessor, 4, &count, error)
                              : gltf_read_integers(&import->file, accessor, 4, &count, error);
        if (!array)
            return error_prefix(error, "%s", name);
        g_ptr_array_add(arrays, array);
    }
    return true;
}

static bool read_influences(struct gltf_import *import, struct gltf_origin origin, size_t sets,
                            struct rig *mesh, struct error *error)
{
    size_t slots = 4 * sets * mesh->vertex_count;
    if (4 * sets > LIMIT_VERTEX_INFLUENCES)
        return FAIL(error, "more influences a vertex than the limit of %u",
                    LIMIT_VERTEX_INFLUENCES);
    if (!rig_check_size((struct rig_size){.influences = slots}, error))
        return false;
    g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func(g_free);
    for (size_t set = 0; set < sets; set++)
        if (!read_joint_set(import, origin, set, mesh->vertex_count, arrays, error))
            return false;
    size_t joint_count = import->file.document.skins.items[origin.skin].joints.count;
    const uint16_t *numbers = import->skin_joints->pdata[origin.skin];
    mesh->influence_offsets = g_new0(uint32_t, mesh->vertex_count + 1);
    mesh->influence_joints = g_new(uint16_t, slots);
    mesh->influence_weights = g_new(float, slots);
    uint32_t used = 0;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        for (size_t slot = 0; slot < 4 * sets; slot++) {
            uint32_t joint = ((uint32_t *)arrays->pdata[slot / 4 * 2])[4 * vertex + slot % 4];
            float weight = ((float *)arrays->pdata[slot / 4 * 2 + 1])[4 * vertex + slot % 4];
            if (weight == 0)
                continue;
            if (joint >= joint_count)
                return FAIL(error, "JOINTS_%zu: vertex %zu uses joint %u, but skins[%d] has %zu",
                            slot / 4, vertex, joint, origin.skin, joint_count);
            mesh->influence_joints[used] = numbers[joint];
            mesh->influence_weights[used++] = weight;
        }
        mesh->influence_offsets[vertex + 1] = used;
    }
    return true;
}

static char *part_name(const struct gltf_import *import, struct gltf_origin origin)
{
    struct gltf_mesh mesh = import->file.document.meshes.items[origin.mesh];
    const char *node_name = import->file.document.nodes.items[origin.node].name;
    g_autofree char *name = scene_name(*node_name ? node_name : mesh.name, "mesh", origin.mesh);
    return mesh.primitives.count > 1
               ? g_strdup_printf("%s[%td]", name, origin.primitive - mesh.primitives.items)
               : g_strdup(name);
}

bool gltf_import_primitive(struct gltf_import *import, struct gltf_origin origin,
                           struct error *error)
{
    struct scene *scene = &import->scene;
    struct gltf_primitive primitive = *origin.primitive;
    if (!gltf_spend(&import->file, PART_OVERHEAD + g_hash_table_size(primitive.attributes),
                    error) ||
        !gltf_unpack_primitive(&import->file, &primitive, error))
        return false;
    if (attribute(origin, "POSITION") < 0) {
        scene_warn(scene, "primitives without POSITION are left out");
        return true;
    }
    scene->unread |= (attribute(origin, "COLOR_0") >= 0 ? UNREAD_COLOURS : 0) |
                     (attribute(origin, "TEXCOORD_1") >= 0 ? UNREAD_UV_SETS : 0);
    size_t joint_sets = gltf_joint_sets(&primitive);
    if (gltf_needs_draco(&import->file, &primitive))
        primitive.mode = MODE_TRIANGLES; /* Draco gives a strip back as triangles */
    struct part part = {.name = part_name(import, origin),
                        .skinned = origin.skin >= 0 && joint_sets,
                        .mesh_number = origin.mesh,
                        .node = import->node_numbers[origin.node],
                        .origin = import->origins->len};
    if (!part.skinned && (origin.skin >= 0 || joint_sets))
        scene_warn(scene, "mesh '%s' has %s, so it is taken as a rigid part", part.name,
                   origin.skin >= 0 ? "a skin but no weights" : "weights but no skin");
    if (!part.skinned)
        origin.skin = -1;
    if (read_attributes(import, origin, &part.mesh, error) &&
        gltf_import_targets(import, origin, &part.mesh, error) &&
        read_triangles(import, primitive, &part.mesh, error) &&
        (!part.skinned || read_influences(import, origin, joint_sets, &part.mesh, error))) {
        g_array_append_val(import->origins, origin);
        if (part.skinned && import->skin_moves->pdata[origin.skin])
            mesh_transform(&part.mesh, import->skin_moves->pdata[origin.skin]);
        return scene_add_part(scene, part, error);
    }
    part_clear(&part);
    return false;
}
