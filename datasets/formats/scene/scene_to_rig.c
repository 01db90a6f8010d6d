#include "datasets/animate/morphing.h"
#include "datasets/directions.h"
#include "datasets/formats/scene/scene.h"

#include <string.h>

/* Tangents are kept only if every part has them, since they can be derived for the whole rig. */
static struct rig_size total_size(const struct scene *scene)
{
    struct rig_size total = {.joints = scene->joints->len, .parts = RIG_SKELETON | RIG_TANGENTS};
    for (guint i = 0; i < scene->parts->len; i++) {
        struct rig_size size = rig_size_of(&g_array_index(scene->parts, struct part, i).mesh);
        total.vertices += size.vertices;
        total.influences += size.influences;
        total.triangles += size.triangles;
        total.parts |= size.parts & (RIG_NORMALS | RIG_UVS | RIG_DUAL_SHARES);
        total.parts &= size.parts | ~(unsigned)RIG_TANGENTS;
    }
    return total;
}

static void copy_attribute(float *to, size_t first, const float *from, size_t count, size_t width)
{
    if (to && from)
        memcpy(to + first * width, from, count * width * sizeof *to);
}

static void copy_mesh(struct rig *rig, size_t first, size_t first_triangle, const struct rig *mesh)
{
    size_t count = mesh->vertex_count;
    copy_attribute(rig->positions, first, mesh->positions, count, 3);
    copy_attribute(rig->normals, first, mesh->normals, count, 3);
    copy_attribute(rig->tangents, first, mesh->tangents, count, 4);
    copy_attribute(rig->uvs, first, mesh->uvs, count, 2);
    copy_attribute(rig->dual_shares, first, mesh->dual_shares, count, 1);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        rig->triangles[3 * first_triangle + i] = (uint32_t)first + mesh->triangles[i];
    uint32_t base = rig->influence_offsets[first];
    for (size_t vertex = 1; vertex <= count; vertex++)
        rig->influence_offsets[first + vertex] = base + mesh->influence_offsets[vertex];
    for (size_t i = 0; i < mesh->influence_offsets[count]; i++) {
        rig->influence_joints[base + i] = mesh->influence_joints[i];
        rig->influence_weights[base + i] = mesh->influence_weights[i];
    }
}

static bool copy_parts(struct scene *scene, struct rig *rig, struct model_notes *notes,
                       struct error *error)
{
    size_t triangles = 0;
    notes->materials = g_array_steal(scene->materials, &notes->material_count);
    if (notes->material_count)
        notes->triangle_materials = g_new(int32_t, rig->triangle_count);
    notes->meshes = g_new(struct model_mesh, scene->parts->len);
    for (guint i = 0; i < scene->parts->len; i++) {
        struct part *part = &g_array_index(scene->parts, struct part, i);
        struct rig *mesh = &part->mesh;
        if (rig->normals && !rig_derive_normals(mesh, error))
            return false;
        copy_mesh(rig, part->first_vertex, triangles, mesh);
        notes->meshes[notes->mesh_count++] =
            (struct model_mesh){g_strdup(part->name), part->skinned, part->first_vertex,
                                mesh->vertex_count, mesh->triangle_count};
        for (size_t j = 0; notes->triangle_materials && j < mesh->triangle_count; j++)
            notes->triangle_materials[triangles + j] =
                part->triangle_materials ? part->triangle_materials[j] : -1;
        triangles += mesh->triangle_count;
        rig_free(mesh);
    }
    return true;
}

/* A joint's parent is the nearest joint above it; nodes in between stay in the animation. */
static void copy_skeleton(struct scene *scene, struct rig *rig)
{
    struct animation *animation = rig->animation = g_steal_pointer(&scene->animation);
    animation->node_names = g_new(char *, animation->node_count);
    for (size_t i = 0; i < animation->node_count; i++)
        animation->node_names[i] = g_strdup(scene->node_names->pdata[i]);
    animation->joint_count = rig->joint_count;
    animation->joint_nodes = g_new(uint32_t, rig->joint_count);
    g_autofree int32_t *nearest = g_new(int32_t, animation->node_count);
    memset(nearest, -1, animation->node_count * sizeof *nearest);
    for (size_t i = rig->joint_count; i--;) {
        const struct joint *joint = &g_array_index(scene->joints, struct joint, i);
        nearest[joint->node] = (int32_t)i;
        animation->joint_nodes[i] = joint->node;
        rig->joint_names[i] = g_strdup(scene->node_names->pdata[joint->node]);
        memcpy(rig->inverse_binds + 16 * i, joint->inverse_bind, sizeof joint->inverse_bind);
    }
    for (size_t i = 0; i < animation->node_count; i++)
        if (nearest[i] < 0 && animation->nodes[i].parent >= 0)
            nearest[i] = nearest[animation->nodes[i].parent];
    for (size_t i = 0; i < rig->joint_count; i++) {
        int32_t above = animation->nodes[animation->joint_nodes[i]].parent;
        rig->parents[i] = above < 0 ? -1 : nearest[above];
    }
}

static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    if (a->skinned != b->skinned)
        return b->skinned - a->skinned;
    return (a->mesh_number > b->mesh_number) - (a->mesh_number < b->mesh_number);
}

bool scene_arrange(struct scene *scene, struct error *error)
{
    if (!scene->parts->len && !scene->animation->clip_count)
        return FAIL(error, "the file shows no mesh; export the character with its skin");
    if (scene->parts->len && !scene->joints->len)
        scene_warn(scene, "no mesh has a skin, so all are taken as rigid parts");
    g_array_sort(scene->parts, compare_parts); /* which is stable */
    size_t vertices = 0;
    for (guint i = 0; i < scene->parts->len; i++) {
        struct part *part = &g_array_index(scene->parts, struct part, i);
        part->first_vertex = vertices;
        vertices += part->mesh.vertex_count;
    }
    return scene_attach_rigid_parts(scene, error);
}

bool scene_to_rig(struct scene *scene, struct rig *rig, struct model_notes *notes,
                  struct error *error)
{
    if (!scene_arrange(scene, error) || !rig_allocate(rig, total_size(scene), error) ||
        !scene_join_morphs(scene, rig, error) || !copy_parts(scene, rig, notes, error))
        return false;
    copy_skeleton(scene, rig);
    if (!animation_sample(rig->animation, NULL, 0, rig->pose, error) ||
        !rig_morph_at(rig, NULL, 0, error))
        return false;
    if (!all_finite(rig->pose, 16 * rig->joint_count) ||
        !all_finite(rig->positions, 3 * rig->vertex_count) ||
        (rig->normals && !all_finite(rig->normals, 3 * rig->vertex_count)) ||
        (rig->tangents && !all_finite(rig->tangents, 4 * rig->vertex_count)))
        return FAIL(error, "the nodes' transforms multiply to more than a float holds");
    notes->unread = scene->unread;
    notes->warnings = (char **)g_ptr_array_steal(scene->warnings, &notes->warning_count);
    return true;
}
