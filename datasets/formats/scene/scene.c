#include "datasets/formats/scene/scene.h"

#include "datasets/formats/scene/factors.h"
#include "datasets/input_limits.h"

#include <math.h>
#include <string.h>

enum { MOST_NAME_BYTES = 255 };

bool all_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

bool same_floats(const float *a, const float *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

bool same_weights(const struct rig *a, size_t in_a, const struct rig *b, size_t in_b)
{
    size_t i = a->influence_offsets[in_a], j = b->influence_offsets[in_b];
    size_t count = a->influence_offsets[in_a + 1] - i;
    return count == b->influence_offsets[in_b + 1] - j &&
           memcmp(a->influence_joints + i, b->influence_joints + j, count * sizeof(uint16_t)) ==
               0 &&
           same_floats(a->influence_weights + i, b->influence_weights + j, count);
}

void part_clear(void *data)
{
    struct part *part = data;
    g_free(part->name);
    g_free(part->triangle_materials);
    rig_free(&part->mesh);
}

static void morph_clear(void *data)
{
    g_free(((struct morph *)data)->name);
}

void scene_init(struct scene *scene, size_t clip_count)
{
    *scene = (struct scene){
        .animation = g_new0(struct animation, 1),
        .node_names = g_ptr_array_new_with_free_func(g_free),
        .joints = g_array_new(false, false, sizeof(struct joint)),
        .joint_numbers =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .morphs = g_array_new(false, false, sizeof(struct morph)),
        .materials = g_array_new(false, false, sizeof(struct material)),
        .parts = g_array_new(false, false, sizeof(struct part)),
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(scene->morphs, morph_clear);
    g_array_set_clear_func(scene->materials, material_clear);
    g_array_set_clear_func(scene->parts, part_clear);
    scene->animation->clips = g_new0(struct clip, clip_count);
}

void scene_clear(struct scene *scene)
{
    animation_free(g_steal_pointer(&scene->animation));
    g_clear_pointer(&scene->node_names, g_ptr_array_unref);
    g_clear_pointer(&scene->joints, g_array_unref);
    g_clear_pointer(&scene->joint_numbers, g_hash_table_unref);
    g_clear_pointer(&scene->morphs, g_array_unref);
    g_clear_pointer(&scene->materials, g_array_unref);
    g_clear_pointer(&scene->parts, g_array_unref);
    g_clear_pointer(&scene->warnings, g_ptr_array_unref);
}

void scene_warn(struct scene *scene, const char *format, ...)
{
    enum { MOST_WARNINGS = 20 };
    if (scene->warnings->len > MOST_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(scene->warnings, text, g_str_equal, NULL))
        g_ptr_array_add(scene->warnings, scene->warnings->len < MOST_WARNINGS
                                             ? g_steal_pointer(&text)
                                             : g_strdup("further warnings are left out"));
}

char *scene_name(const char *name, const char *kind, size_t number)
{
    if (!*name && kind)
        return g_strdup_printf("%s_%zu", kind, number);
    char *safe = g_utf8_make_valid(name, (gssize)strnlen(name, MOST_NAME_BYTES));
    for (char *c = safe; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = '?';
    return safe;
}

struct material *scene_add_material(struct scene *scene, const char *name)
{
    struct material material = material_create(name);
    g_array_append_val(scene->materials, material);
    return &g_array_index(scene->materials, struct material, scene->materials->len - 1);
}

/* Exporters that invert a matrix leave rounding errors in its last row. */
static bool make_affine(float matrix[16], struct error *error)
{
    if (!all_finite(matrix, 16))
        return FAIL(error, "the matrix holds a number that is not finite");
    for (int i = 3; i < 16; i += 4) {
        float expected = i == 15;
        if (fabsf(matrix[i] - expected) > 1e-3f)
            return FAIL(error, "the matrix's last row is not 0 0 0 1; it may be row-major");
        matrix[i] = expected;
    }
    return true;
}

bool scene_add_node(struct scene *scene, struct node node, char *name, struct error *error)
{
    g_ptr_array_add(scene->node_names, name);
    if (!make_affine(node.matrix, error))
        return error_prefix(error, "node '%s'", name);
    if (!all_finite(node.translation, 3) || !all_finite(node.rotation, 4) ||
        !all_finite(node.scale, 3))
        return FAIL(error, "node '%s': the transform holds a number that is not finite", name);
    struct animation *animation = scene->animation;
    size_t count = animation->node_count++;
    if ((count & (count + 1)) == 0)
        animation->nodes = g_renew(struct node, animation->nodes, 2 * count + 1);
    animation->nodes[count] = node;
    return true;
}

bool scene_add_joint(struct scene *scene, struct joint joint, uint16_t *number, struct error *error)
{
    if (!make_affine(joint.inverse_bind, error))
        return error_prefix(error, "inverse bind of '%s'",
                            (char *)scene->node_names->pdata[joint.node]);
    g_autoptr(GBytes) key = g_bytes_new(&joint, sizeof joint);
    void *found;
    if (!g_hash_table_lookup_extended(scene->joint_numbers, key, NULL, &found)) {
        if (scene->joints->len == LIMIT_JOINTS)
            return FAIL(error, "more joints than the limit of %d", LIMIT_JOINTS);
        found = GUINT_TO_POINTER(scene->joints->len);
        g_hash_table_insert(scene->joint_numbers, g_steal_pointer(&key), found);
        g_array_append_val(scene->joints, joint);
    }
    *number = (uint16_t)GPOINTER_TO_UINT(found);
    return true;
}

static bool check_attribute(const char *name, const float *values, size_t width, size_t count,
                            struct error *error)
{
    for (size_t vertex = 0; values && vertex < count; vertex++)
        if (!all_finite(values + width * vertex, width))
            return FAIL(error, "the %s of vertex %zu is not finite", name, vertex);
    return true;
}

bool scene_add_part(struct scene *scene, struct part part, struct error *error)
{
    g_array_append_val(scene->parts, part);
    const struct rig *mesh = &part.mesh;
    size_t count = mesh->vertex_count;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        if (mesh->triangles[i] >= count)
            return FAIL(error, "triangle %zu uses vertex %u, but there are %zu vertices", i / 3,
                        mesh->triangles[i], count);
    const uint32_t *offsets = mesh->influence_offsets;
    for (size_t vertex = 0; offsets && vertex < count; vertex++)
        for (size_t i = offsets[vertex]; i < offsets[vertex + 1]; i++)
            if (!isfinite(mesh->influence_weights[i]) || mesh->influence_weights[i] < 0)
                return FAIL(error, "vertex %zu has a weight that is negative or not finite",
                            vertex);
    for (size_t t = 0; t < mesh->morphs.target_count; t++) {
        struct morph_target *target = &mesh->morphs.targets[t];
        if (!morph_target_check(target, count, error))
            return error_prefix(error, "morph '%s'",
                                g_array_index(scene->morphs, struct morph, target->morph).name);
        morph_target_drop_zeros(target);
    }
    for (size_t vertex = 0; mesh->dual_shares && vertex < count; vertex++)
        mesh->dual_shares[vertex] = fminf(fmaxf(mesh->dual_shares[vertex], 0), 1);
    return check_attribute("position", mesh->positions, 3, count, error) &&
           check_attribute("normal", mesh->normals, 3, count, error) &&
           check_attribute("tangent", mesh->tangents, 4, count, error) &&
           check_attribute("UV", mesh->uvs, 2, count, error);
}

void scene_add_clip(struct scene *scene, const char *name, size_t most_channels)
{
    scene->animation->clips[scene->animation->clip_count++] = (struct clip){
        .name = scene_name(name, NULL, 0), .channels = g_new(struct channel, most_channels)};
}

/* Keys replace a part of a node's transform, so a node with keys cannot keep its matrix. */
static void split_matrix(struct node *node)
{
    struct affine matrix = affine_load(node->matrix);
    if (!same_floats(node->matrix, node_identity(-1).matrix, 16))
        *node = affine_link(&matrix, 0, 1, node->parent);
}

bool scene_add_channel(struct scene *scene, struct channel channel, struct error *error)
{
    struct clip *clip = &scene->animation->clips[scene->animation->clip_count - 1];
    if (channel.path == CHANNEL_WEIGHT) {
        size_t count = clip->morph_channel_count++;
        if ((count & (count + 1)) == 0)
            clip->morph_channels = g_renew(struct channel, clip->morph_channels, 2 * count + 1);
        clip->morph_channels[count] = channel;
    } else {
        clip->channels[clip->channel_count++] = channel;
        split_matrix(&scene->animation->nodes[channel.node]);
    }
    size_t key_size = channel_value_count(&channel) / channel.key_count;
    for (size_t key = 0; key < channel.key_count; key++) {
        if (!isfinite(channel.times[key]) || !all_finite(channel.values + key * key_size, key_size))
            return FAIL(error, "key %zu holds a number that is not finite", key);
        if (key && channel.times[key] < channel.times[key - 1])
            return FAIL(error, "key %zu is earlier than the key before it", key);
    }
    clip->duration = fmaxf(clip->duration, channel.times[channel.key_count - 1]);
    return true;
}
