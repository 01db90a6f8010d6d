/* A plugin from one loop. You say how your engine lays out its vertices and its palette, and this
 * header supplies bind, pose, release and skinlab_kernels. It is C11 and C++17, and links nothing.
 *
 *     #include <skinlab_plugin.h>
 *
 *     struct vertex { float position[3], weights[4]; uint8_t joints[4]; };
 *
 *     static void skin(skinlab_loop loop)
 *     {
 *         const struct vertex *vertices = (const struct vertex *)loop.vertices;
 *         for (size_t v = loop.begin; v < loop.end; v++) {
 *             ...
 *             skinlab_put_position(&loop, v, position);
 *         }
 *     }
 *
 *     SKINLAB_PLUGIN(.name = "mine", .skin = skin,
 *                    .positions = SKINLAB_MEMBER(struct vertex, position),
 *                    .joints = SKINLAB_MEMBER(struct vertex, joints),
 *                    .weights = SKINLAB_MEMBER(struct vertex, weights))
 *
 * In C++, name the fields in the order in which skinlab_plugin has them. */
#ifndef SKINLAB_PLUGIN_H
#define SKINLAB_PLUGIN_H

#include <stdio.h>
#include <string.h>

#include "skinlab.h"

/* What your loop gets. It skins the vertices from `begin` up to `end`, and writes no others. */
typedef struct skinlab_loop {
    size_t begin, end;
    const float *palette; /* a skin matrix per joint, at an alignment of 64 */

    /* Each of these points at vertex 0, at an alignment of 64, and may be read for 64 bytes past
     * its end. `vertices` is your array of structs. The others are for attributes that have an
     * array of their own, and NULL where the job has no use for them. */
    const void *vertices;
    const float *positions, *normals, *tangents;
    const void *joints, *weights;

    skinlab_output output; /* its normals and tangents are NULL unless the job wants them */
    skinlab_normal_rule normal_rule;
    uint32_t flags; /* of skinlab_skin */
} skinlab_loop;

/* Where an attribute goes. Make one with either macro. */
typedef struct skinlab_field {
    size_t element_size, count, offset, struct_size;
} skinlab_field;

/* An array member of your vertex struct. */
#define SKINLAB_MEMBER(type, member)                                                               \
    {                                                                                              \
        sizeof(((type *)0)->member[0]),                                                            \
            sizeof(((type *)0)->member) / sizeof(((type *)0)->member[0]), offsetof(type, member),  \
            sizeof(type)                                                                           \
    }

/* An array of its own, with `count` elements per vertex. */
#define SKINLAB_ARRAY(element, count)                                                              \
    {                                                                                              \
        sizeof(element), count, 0, 0                                                               \
    }

/* A skin matrix in memory. Vectors are columns; if yours are rows, swap the two words. */
typedef enum skinlab_palette {
    SKINLAB_PALETTE_COLUMNS_4X4 = 0, /* four columns of 4 floats; the translation is at 12 to 14 */
    SKINLAB_PALETTE_ROWS_3X4 = 1,    /* three rows of 4; it is at 3, 7 and 11 */
    SKINLAB_PALETTE_ROWS_4X4 = 2,    /* the same, and then 0 0 0 1 */
    SKINLAB_PALETTE_COLUMNS_3X4 = 3  /* four columns of 3; it is at 9 to 11 */
} skinlab_palette;

/* Only `name` and `skin` are needed. */
typedef struct skinlab_plugin {
    const char *name;
    void (*skin)(skinlab_loop loop);

    /* Three floats, or four: w is then 1 for a position, 0 for a normal and a tangent's sign. By
     * default positions are SKINLAB_ARRAY(float, 3). Without normals or tangents, jobs that want
     * them are declined. */
    skinlab_field positions, normals, tangents;

    /* As many of each as a vertex has slots, the heaviest first. Spare slots have a weight of 0,
     * and the first slot's joint. A mesh that needs more slots is declined.
     * Joints are uint8_t, uint16_t or uint32_t; by default SKINLAB_ARRAY(uint16_t, 4).
     * Weights are float, or else uint8_t or uint16_t that sum to exactly 255 or 65535; by default
     * an array of floats. */
    skinlab_field joints, weights;

    skinlab_palette palette;

    /* For a loop with a vertex in each lane of a vector. So many vertices then share one struct,
     * whose elements are arrays: `float position[3][8]` or SKINLAB_ARRAY(float[8], 3) for 8 lanes.
     * `begin` is a multiple of this, and the last struct is filled up with the last vertex. */
    size_t lanes;

    uint32_t cpu_features; /* SKINLAB_CPU_ bits that the loop needs */
    /* SKINLAB_CAN_RAW_NORMALS if it heeds loop.normal_rule; SKINLAB_CAN_BOUNDS if it sets
     * *loop.output.box where that is not NULL. */
    uint32_t capabilities;
    uint32_t flops_per_vertex; /* for the distance from the machine's limits; 0 to leave out */
    const char *description;
} skinlab_plugin;

/* A float at a time: a wider load would have to wait for the narrow stores that made `xyz`. */
static inline void skinlab_put(void *first, size_t stride, size_t vertex, const float *xyz)
{
    char *place = (char *)first + vertex * stride;
    float x = xyz[0], y = xyz[1], z = xyz[2];
    memcpy(place, &x, 4);
    memcpy(place + 4, &y, 4);
    memcpy(place + 8, &z, 4);
}

static inline void skinlab_put_position(const skinlab_loop *loop, size_t vertex, const float *xyz)
{
    skinlab_put(loop->output.positions, loop->output.position_stride, vertex, xyz);
}

static inline void skinlab_put_normal(const skinlab_loop *loop, size_t vertex, const float *xyz)
{
    skinlab_put(loop->output.normals, loop->output.normal_stride, vertex, xyz);
}

static inline void skinlab_put_tangent(const skinlab_loop *loop, size_t vertex, const float *xyz)
{
    skinlab_put(loop->output.tangents, loop->output.tangent_stride, vertex, xyz);
}

/* Once in a plugin, with the fields of a skinlab_plugin. */
#define SKINLAB_PLUGIN(...)                                                                        \
    _Pragma("GCC diagnostic push") _Pragma(                                                        \
        "GCC diagnostic ignored \"-Wmissing-field-initializers\"") static const skinlab_plugin *   \
    skinlab_this_plugin(void)                                                                      \
    {                                                                                              \
        static const skinlab_plugin plugin = {__VA_ARGS__};                                        \
        return &plugin;                                                                            \
    }                                                                                              \
    _Pragma("GCC diagnostic pop")

/* The rest is how it works. */

static const skinlab_plugin *skinlab_this_plugin(void);

enum {
    SKINLAB_FIELD_POSITIONS,
    SKINLAB_FIELD_NORMALS,
    SKINLAB_FIELD_TANGENTS,
    SKINLAB_FIELD_JOINTS,
    SKINLAB_FIELD_WEIGHTS,
    SKINLAB_FIELDS
};
#define SKINLAB_MOST_SLOTS 64

typedef struct skinlab_plugin_layout {
    skinlab_field fields[SKINLAB_FIELDS]; /* with the defaults; a count of 0 where it is left out */
    size_t lanes, struct_size;
} skinlab_plugin_layout;

typedef struct skinlab_plugin_mesh {
    skinlab_bound head;
    skinlab_options options;
    size_t joint_count;
    float *inverse_binds;
    char *vertices, *arrays[SKINLAB_FIELDS];
} skinlab_plugin_mesh;

static skinlab_plugin_layout skinlab_plugin_lay_out(const skinlab_options *options)
{
    const skinlab_plugin *plugin = skinlab_this_plugin();
    size_t lanes = plugin->lanes ? plugin->lanes : 1;
    size_t slots = plugin->joints.count    ? plugin->joints.count
                   : plugin->weights.count ? plugin->weights.count
                                           : 4;
    skinlab_field positions = {4 * lanes, 3, 0, 0}, joints = {2 * lanes, slots, 0, 0},
                  weights = {4 * lanes, slots, 0, 0};
    skinlab_plugin_layout layout = {{plugin->positions.count ? plugin->positions : positions,
                                     plugin->normals, plugin->tangents,
                                     plugin->joints.count ? plugin->joints : joints,
                                     plugin->weights.count ? plugin->weights : weights},
                                    lanes,
                                    0};
    for (int i = 0; i < SKINLAB_FIELDS; i++)
        if (layout.fields[i].struct_size)
            layout.struct_size = layout.fields[i].struct_size;
    for (int i = (int)options->outputs + 1; i <= SKINLAB_FIELD_TANGENTS; i++)
        layout.fields[i].count = 0;
    return layout;
}

/* What is wrong with the layout, or NULL. */
static const char *skinlab_plugin_fault(const skinlab_plugin_layout *layout)
{
    const skinlab_field *fields = layout->fields;
    size_t lanes = layout->lanes, slots = fields[SKINLAB_FIELD_JOINTS].count;
    for (int i = 0; i < SKINLAB_FIELDS; i++) {
        size_t size = fields[i].element_size, count = fields[i].count;
        if (count && i <= SKINLAB_FIELD_TANGENTS && (size != 4 * lanes || count < 3 || count > 4))
            return "positions, normals and tangents must be 3 or 4 floats in each lane";
        if (count && size != lanes && size != 2 * lanes && size != 4 * lanes)
            return "a joint or a weight must take 1, 2 or 4 bytes in each lane";
        if (fields[i].struct_size && fields[i].struct_size != layout->struct_size)
            return "every SKINLAB_MEMBER must be of one struct";
    }
    if (slots != fields[SKINLAB_FIELD_WEIGHTS].count || slots > SKINLAB_MOST_SLOTS)
        return "there must be as many joints as weights, and at most 64";
    return NULL;
}

/* Returns how many slots the vertex needs. If it has that many, they are filled. */
static size_t skinlab_plugin_slots(const skinlab_mesh *mesh, size_t vertex, size_t slots,
                                   uint32_t *joints, float *weights)
{
    size_t used = 0;
    for (uint32_t i = mesh->influence_offsets[vertex]; i < mesh->influence_offsets[vertex + 1];
         i++) {
        float weight = mesh->influence_weights[i];
        if (weight == 0 || used++ >= slots)
            continue;
        size_t slot = used - 1;
        for (; slot > 0 && weights[slot - 1] < weight; slot--) {
            joints[slot] = joints[slot - 1];
            weights[slot] = weights[slot - 1];
        }
        joints[slot] = mesh->influence_joints[i];
        weights[slot] = weight;
    }
    for (size_t slot = used; slot < slots; slot++) {
        joints[slot] = joints[0];
        weights[slot] = 0;
    }
    return used;
}

/* Rounds down, and then up those that lost the most, until they add up to `one`. */
static void skinlab_plugin_round(const float *weights, size_t slots, uint32_t one, uint32_t *whole)
{
    double total = 0, lost[SKINLAB_MOST_SLOTS] = {0};
    for (size_t slot = 0; slot < slots; slot++)
        total += (double)weights[slot];
    uint32_t given = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        double exact = (double)weights[slot] / total * one;
        whole[slot] = (uint32_t)exact;
        lost[slot] = exact - whole[slot];
        given += whole[slot];
    }
    for (; given < one; given++) {
        size_t most = 0;
        for (size_t slot = 1; slot < slots; slot++)
            most = lost[slot] > lost[most] ? slot : most;
        whole[most]++;
        lost[most]--;
    }
}

/* `values` has 32 bits each, as floats or whole numbers. Only the latter are ever cut short. */
static void skinlab_plugin_store(const skinlab_plugin_mesh *mesh,
                                 const skinlab_plugin_layout *layout, int attribute, size_t vertex,
                                 const void *values)
{
    const skinlab_field *field = &layout->fields[attribute];
    size_t size = field->element_size / layout->lanes, block = vertex / layout->lanes;
    for (size_t i = 0; i < field->count; i++) {
        char *first = field->struct_size
                          ? mesh->vertices + block * field->struct_size + field->offset
                          : mesh->arrays[attribute] + block * field->count * field->element_size;
        uint32_t word;
        memcpy(&word, (const char *)values + 4 * i, 4);
        uint16_t half = (uint16_t)word;
        uint8_t byte = (uint8_t)word;
        memcpy(first + i * field->element_size + vertex % layout->lanes * size,
               size == 4   ? (const void *)&word
               : size == 2 ? (const void *)&half
                           : (const void *)&byte,
               size);
    }
}

/* Makes vertex `place` a copy of `vertex`. Returns how many slots that needs. */
static size_t skinlab_plugin_fill(const skinlab_plugin_mesh *mesh,
                                  const skinlab_plugin_layout *layout, const skinlab_mesh *given,
                                  size_t vertex, size_t place)
{
    const float *sources[] = {given->positions, given->normals, given->tangents};
    size_t strides[] = {given->position_stride, given->normal_stride, given->tangent_stride};
    for (int i = 0; i <= (int)mesh->options.outputs; i++) {
        float xyzw[4] = {0, 0, 0, i == SKINLAB_FIELD_NORMALS ? 0.0f : 1.0f};
        memcpy(xyzw, (const char *)sources[i] + vertex * strides[i], 12);
        if (i == SKINLAB_FIELD_TANGENTS && given->tangent_signs &&
            given->tangent_signs[vertex * given->tangent_sign_stride / 4] < 0)
            xyzw[3] = -1;
        skinlab_plugin_store(mesh, layout, i, place, xyzw);
    }
    const skinlab_field *field = &layout->fields[SKINLAB_FIELD_WEIGHTS];
    uint32_t joints[SKINLAB_MOST_SLOTS] = {0}, whole[SKINLAB_MOST_SLOTS] = {0};
    float weights[SKINLAB_MOST_SLOTS];
    size_t needed = skinlab_plugin_slots(given, vertex, field->count, joints, weights);
    size_t size = field->element_size / layout->lanes;
    if (size < 4)
        skinlab_plugin_round(weights, field->count, size == 1 ? 255 : 65535, whole);
    skinlab_plugin_store(mesh, layout, SKINLAB_FIELD_JOINTS, place, joints);
    skinlab_plugin_store(mesh, layout, SKINLAB_FIELD_WEIGHTS, place,
                         size < 4 ? (const void *)whole : (const void *)weights);
    return needed;
}

static size_t skinlab_plugin_matrix_floats(void)
{
    skinlab_palette form = skinlab_this_plugin()->palette;
    return form == SKINLAB_PALETTE_ROWS_3X4 || form == SKINLAB_PALETTE_COLUMNS_3X4 ? 12 : 16;
}

/* Whole cache lines, and a spare one for a vector load at the end. */
static size_t skinlab_plugin_room(size_t bytes)
{
    return bytes ? (bytes + 127) / 64 * 64 : 0;
}

static skinlab_plugin_mesh *skinlab_plugin_allocate(const skinlab_mesh *given,
                                                    const skinlab_options *options,
                                                    const skinlab_plugin_layout *layout)
{
    size_t blocks = (given->vertex_count + layout->lanes - 1) / layout->lanes;
    size_t sizes[SKINLAB_FIELDS + 2] = {64 * given->joint_count, blocks * layout->struct_size};
    for (int i = 0; i < SKINLAB_FIELDS; i++)
        if (!layout->fields[i].struct_size)
            sizes[2 + i] = blocks * layout->fields[i].count * layout->fields[i].element_size;
    size_t head = skinlab_plugin_room(sizeof(skinlab_plugin_mesh)), bytes = head;
    for (int i = 0; i < SKINLAB_FIELDS + 2; i++)
        bytes += skinlab_plugin_room(sizes[i]);
    void *memory = options->allocator.allocate(options->allocator.context, bytes, 64);
    if (!memory)
        return NULL;

    skinlab_plugin_mesh *mesh = (skinlab_plugin_mesh *)memset(memory, 0, bytes);
    char *next = (char *)memory + head;
    mesh->inverse_binds = (float *)memcpy(next, given->inverse_binds, sizes[0]);
    for (int i = 1; i < SKINLAB_FIELDS + 2; i++) {
        next += skinlab_plugin_room(sizes[i - 1]);
        *(i == 1 ? &mesh->vertices : &mesh->arrays[i - 2]) = sizes[i] ? next : NULL;
        mesh->head.bytes_read += sizes[i];
    }
    mesh->head.size = sizeof mesh->head;
    mesh->head.bytes = bytes;
    mesh->head.palette_size =
        skinlab_plugin_room(given->joint_count * skinlab_plugin_matrix_floats() * sizeof(float));
    mesh->head.palette_alignment = 64;
    mesh->head.granule = layout->lanes;
    mesh->head.flops = (uint64_t)given->vertex_count * skinlab_this_plugin()->flops_per_vertex;
    mesh->options = *options;
    mesh->joint_count = given->joint_count;
    return mesh;
}

static void skinlab_plugin_release(skinlab_bound *bound)
{
    const skinlab_allocator *allocator = &((skinlab_plugin_mesh *)bound)->options.allocator;
    allocator->release(allocator->context, bound);
}

static skinlab_status skinlab_plugin_bind(const skinlab_mesh *given, const skinlab_options *options,
                                          skinlab_bound **bound, skinlab_message *message)
{
    skinlab_plugin_layout layout = skinlab_plugin_lay_out(options);
    const skinlab_field *joints = &layout.fields[SKINLAB_FIELD_JOINTS];
    const char *fault = skinlab_plugin_fault(&layout);
    if (fault) {
        snprintf(message->text, sizeof message->text, "in SKINLAB_PLUGIN, %s", fault);
        return SKINLAB_INVALID;
    }
    if (joints->element_size == layout.lanes && given->joint_count > 256) {
        snprintf(message->text, sizeof message->text, "its 8-bit joints cannot number %lu",
                 (unsigned long)given->joint_count);
        return SKINLAB_DECLINED;
    }
    skinlab_plugin_mesh *mesh = skinlab_plugin_allocate(given, options, &layout);
    if (!mesh)
        return SKINLAB_NO_MEMORY;
    for (size_t place = 0; place < given->vertex_count || place % layout.lanes; place++) {
        size_t vertex = place < given->vertex_count ? place : given->vertex_count - 1;
        size_t needed = skinlab_plugin_fill(mesh, &layout, given, vertex, place);
        if (needed > joints->count) {
            skinlab_plugin_release(&mesh->head);
            snprintf(message->text, sizeof message->text,
                     "takes at most %u influences, and vertex %lu has %u; see --max-influences",
                     (unsigned)joints->count, (unsigned long)vertex, (unsigned)needed);
            return SKINLAB_DECLINED;
        }
    }
    *bound = &mesh->head;
    return SKINLAB_OK;
}

static void skinlab_plugin_pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    const skinlab_plugin_mesh *mesh = (const skinlab_plugin_mesh *)bound;
    skinlab_palette form = skinlab_this_plugin()->palette;
    size_t floats = skinlab_plugin_matrix_floats();
    for (size_t joint = 0; joint < mesh->joint_count; joint++) {
        const float *a = matrices + 16 * joint, *b = mesh->inverse_binds + 16 * joint;
        float product[4][4], *out = (float *)palette + floats * joint;
        for (size_t c = 0; c < 4; c++)
            for (size_t r = 0; r < 4; r++)
                product[c][r] = a[r] * b[4 * c] + a[4 + r] * b[4 * c + 1] +
                                a[8 + r] * b[4 * c + 2] + a[12 + r] * b[4 * c + 3];
        if (form == SKINLAB_PALETTE_COLUMNS_4X4 || form == SKINLAB_PALETTE_COLUMNS_3X4)
            for (size_t c = 0; c < 4; c++)
                memcpy(out + c * floats / 4, product[c], floats / 4 * sizeof(float));
        else
            for (size_t r = 0; r < floats / 4; r++)
                for (size_t c = 0; c < 4; c++)
                    out[4 * r + c] = product[c][r];
    }
}

static void skinlab_plugin_skin(const skinlab_bound *bound, const void *palette, size_t begin,
                                size_t end, const skinlab_output *output, uint32_t flags)
{
    const skinlab_plugin_mesh *mesh = (const skinlab_plugin_mesh *)bound;
    skinlab_loop loop = {begin,
                         end,
                         (const float *)palette,
                         mesh->vertices,
                         (const float *)(const void *)mesh->arrays[SKINLAB_FIELD_POSITIONS],
                         (const float *)(const void *)mesh->arrays[SKINLAB_FIELD_NORMALS],
                         (const float *)(const void *)mesh->arrays[SKINLAB_FIELD_TANGENTS],
                         mesh->arrays[SKINLAB_FIELD_JOINTS],
                         mesh->arrays[SKINLAB_FIELD_WEIGHTS],
                         *output,
                         mesh->options.normal_rule,
                         flags};
    if (mesh->options.outputs < SKINLAB_OUTPUTS_NORMALS)
        loop.output.normals = NULL;
    if (mesh->options.outputs < SKINLAB_OUTPUTS_TANGENTS)
        loop.output.tangents = NULL;
    if (!mesh->options.bounds)
        loop.output.box = NULL;
    skinlab_this_plugin()->skin(loop);
}

/* What the compiler was allowed to use, so that a CPU without it declines and does not crash. */
static uint32_t skinlab_plugin_compiled_for(void)
{
    uint32_t features = 0;
#ifdef __AVX2__
    features |= SKINLAB_CPU_AVX2;
#endif
#ifdef __FMA__
    features |= SKINLAB_CPU_FMA;
#endif
#ifdef __AVX512F__
    features |= SKINLAB_CPU_AVX512;
#endif
    return features;
}

const skinlab_kernel *const *skinlab_kernels(uint32_t abi_version)
{
    static skinlab_kernel kernel;
    static const skinlab_kernel *const kernels[] = {&kernel, NULL};
    const skinlab_plugin *plugin = skinlab_this_plugin();
    kernel.size = sizeof kernel;
    kernel.name = plugin->name;
    kernel.description = plugin->description ? plugin->description : "";
    kernel.cpu_features = plugin->cpu_features | skinlab_plugin_compiled_for();
    kernel.capabilities = plugin->capabilities;
    if (plugin->normals.count)
        kernel.capabilities |= SKINLAB_CAN_NORMALS;
    if (plugin->normals.count && plugin->tangents.count)
        kernel.capabilities |= SKINLAB_CAN_TANGENTS;
    kernel.bind = skinlab_plugin_bind;
    kernel.pose = skinlab_plugin_pose;
    kernel.skin = plugin->skin ? skinlab_plugin_skin : NULL;
    kernel.release = skinlab_plugin_release;
    return abi_version == SKINLAB_ABI_VERSION ? kernels : NULL;
}

#endif
