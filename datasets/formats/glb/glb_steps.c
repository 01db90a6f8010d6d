#include "datasets/formats/glb/glb_steps.h"

void glb_lose(struct glb_export *export, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(export->losses, text, g_str_equal, NULL))
        g_ptr_array_add(export->losses, g_steal_pointer(&text));
}

cJSON *glb_add_node(struct glb_export *export, cJSON *parent, const char *name, int *number)
{
    cJSON *node = glb_add(&export->writer, "nodes", number);
    set_name(node, name);
    append_item(parent ? parent : member(export->writer.json, "scenes")->child,
                parent ? "children" : "nodes", cJSON_CreateNumber(*number));
    return node;
}

void glb_set_transform(cJSON *json, const struct node *node)
{
    struct node identity = node_identity(-1), unit = *node;
    normalise_rotation(unit.rotation);
    const float *parts[] = {unit.translation, unit.rotation, unit.scale};
    const float *defaults[] = {identity.translation, identity.rotation, identity.scale};
    set_member(json, "matrix", NULL);
    for (enum channel_path path = CHANNEL_TRANSLATION; path <= CHANNEL_SCALE; path++) {
        size_t width = channel_width(&(struct channel){.path = path});
        set_member(json, gltf_path_names[path],
                   same_floats(parts[path], defaults[path], width)
                       ? NULL
                       : cJSON_CreateFloatArray(parts[path], (int)width));
    }
}

void normalise_rotation(float quaternion[4])
{
    double square = 0;
    for (int k = 0; k < 4; k++)
        square += (double)quaternion[k] * quaternion[k];
    for (int k = 0; k < 4; k++) {
        if (fabs(square - 1) > 1e-6)
            quaternion[k] = square > 0 ? (float)(quaternion[k] / sqrt(square)) : (float)(k == 3);
        quaternion[k] = CLAMP(quaternion[k], -1, 1);
    }
}

struct influence {
    uint16_t slot;
    float weight;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct influence *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1) : a->slot - b->slot;
}

/* Returns whether the primitive had it. */
static bool set_attribute(cJSON *primitive, const char *kind, size_t set, int accessor)
{
    g_autofree char *name = g_strdup_printf("%s_%zu", kind, set);
    bool had = member(member(primitive, "attributes"), name);
    set_member(member(primitive, "attributes"), name,
               accessor < 0 ? NULL : cJSON_CreateNumber(accessor));
    /* What Draco's own list leaves out is read as plain data, in Draco's order of vertices. */
    cJSON *draco = member(member(primitive, "extensions"), "KHR_draco_mesh_compression");
    set_member(member(draco, "attributes"), name, NULL);
    return had;
}

/* Khronos's validator lets a sum be 2e-7 off for each weight, which is less than a rig may be. */
static void tighten_sum(struct influence *list, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += list[i].weight;
    for (size_t i = 0; i < count && fabs(sum - 1) > 1e-7 * (double)count; i++)
        list[i].weight = (float)(list[i].weight / sum);
}

void glb_set_weights(struct glb_export *export, cJSON *primitive, const uint32_t *vertices,
                     size_t count, const int32_t *slots)
{
    const struct rig *rig = &export->rig;
    const uint32_t *offsets = rig->influence_offsets;
    size_t sets = 1;
    for (size_t i = 0; i < count; i++)
        sets = MAX(sets, (offsets[vertices[i] + 1] - offsets[vertices[i]] + 3) / 4);
    if (!glb_has_room(&export->writer, 4 * sets * count * (sizeof(uint16_t) + sizeof(float)),
                      "giving every vertex of a mesh as many weights as the one with the most"))
        return;
    g_autofree struct influence *lists = g_new0(struct influence, 4 * sets * count);
    for (size_t i = 0; i < count; i++) {
        struct influence *list = lists + 4 * sets * i;
        size_t used = 0;
        for (size_t j = offsets[vertices[i]]; j < offsets[vertices[i] + 1]; j++) {
            int32_t slot = slots ? slots[rig->influence_joints[j]] : rig->influence_joints[j];
            if (slot >= 0 && rig->influence_weights[j] > 0)
                list[used++] = (struct influence){(uint16_t)slot, rig->influence_weights[j]};
        }
        tighten_sum(list, used);
        qsort(list, used, sizeof *list, heaviest_first); /* for engines that read only four */
    }
    g_autofree uint16_t *joints = g_new(uint16_t, 4 * count);
    g_autofree float *weights = g_new(float, 4 * count);
    for (size_t set = 0; set < sets; set++) {
        for (size_t i = 0; i < 4 * count; i++) {
            struct influence influence = lists[4 * (i / 4 * sets + set) + i % 4];
            joints[i] = influence.slot;
            weights[i] = influence.weight;
        }
        struct glb_writer *writer = &export->writer;
        set_attribute(primitive, "JOINTS", set,
                      glb_add_accessor(writer, joints, count, 4, COMPONENT_UINT16, GLB_VERTICES));
        set_attribute(primitive, "WEIGHTS", set,
                      glb_add_accessor(writer, weights, count, 4, COMPONENT_FLOAT, GLB_VERTICES));
    }
    for (size_t set = sets; set_attribute(primitive, "JOINTS", set, -1); set++)
        set_attribute(primitive, "WEIGHTS", set, -1);
}
