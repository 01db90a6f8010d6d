/* An engine's whole use of libskinlab, on a strip of two squares that bends at its middle and has a
 * morph target that raises its far edge.
 *
 *     in the asset pipeline   prepare: reorder the vertices, and remap the indices
 *     at load                 bind
 *     every frame             pose, morph, and skin into a vertex buffer, with the box */
#include <skinlab.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERTICES = 6, INDICES = 12, DELTAS = 2, INFLUENCES = 2, MOST_VERTICES = 64 };

struct source_vertex {
    float position[3], normal[3], tangent[4];
    uint16_t uv[2];
    uint16_t joints[INFLUENCES];
    float weights[INFLUENCES];
};

struct asset {
    size_t vertex_count;
    struct source_vertex vertices[MOST_VERTICES];
    uint32_t indices[INDICES];
    uint32_t morph_vertices[DELTAS];
    /* The influences as skinlab_mesh takes them. */
    uint32_t offsets[MOST_VERTICES + 1];
    uint16_t joints[MOST_VERTICES * INFLUENCES];
    float weights[MOST_VERTICES * INFLUENCES];
};

/* What the GPU reads: 24 bytes. */
struct gpu_vertex {
    float position[3];
    uint32_t normal, tangent; /* 10-10-10-2 */
    uint16_t uv[2];
};

/* Joint 1 sits at x = 1. */
static const float inverse_binds[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,
                                      1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1};
static const uint32_t morph_offsets[] = {0, DELTAS};
static const float morph_deltas[] = {0, 1, 0, 0, 1, 0};

static void make_strip(struct asset *asset)
{
    *asset = (struct asset){.vertex_count = VERTICES,
                            .indices = {0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4},
                            .morph_vertices = {4, 5}};
    for (int v = 0; v < VERTICES; v++) {
        uint16_t x = (uint16_t)(v / 2), z = (uint16_t)(v % 2);
        float second = (float)x / 2;
        asset->vertices[v] = (struct source_vertex){{x, 0, z}, {0, 1, 0}, {1, 0, 0, -1},
                                                    {x, z},    {0, 1},    {1 - second, second}};
    }
}

static skinlab_mesh describe(struct asset *asset)
{
    const struct source_vertex *first = asset->vertices;
    for (size_t v = 0; v < asset->vertex_count; v++) {
        asset->offsets[v + 1] = asset->offsets[v] + INFLUENCES;
        memcpy(asset->joints + INFLUENCES * v, first[v].joints, sizeof first->joints);
        memcpy(asset->weights + INFLUENCES * v, first[v].weights, sizeof first->weights);
    }
    return (skinlab_mesh){
        .size = sizeof(skinlab_mesh),
        .vertex_count = asset->vertex_count,
        .joint_count = 2,
        .positions = first->position,
        .normals = first->normal,
        .tangents = first->tangent,
        .tangent_signs = first->tangent + 3,
        .uvs = first->uv,
        .position_stride = sizeof *first,
        .normal_stride = sizeof *first,
        .tangent_stride = sizeof *first,
        .tangent_sign_stride = sizeof *first,
        .uv_stride = sizeof *first,
        .influence_offsets = asset->offsets,
        .influence_joints = asset->joints,
        .influence_weights = asset->weights,
        .inverse_binds = inverse_binds,
        .morph_count = 1,
        .morph_offsets = morph_offsets,
        .morph_vertices = asset->morph_vertices,
        .morph_positions = morph_deltas,
    };
}

static void check(skinlab_status status, const skinlab_message *message)
{
    if (status != SKINLAB_OK) {
        fprintf(stderr, "%s\n", message->text);
        exit(1);
    }
}

static void prepare(struct asset *asset)
{
    skinlab_mesh mesh = describe(asset);
    skinlab_order *order;
    skinlab_message message;
    check(skinlab_prepare(&mesh, NULL, &order, &message), &message);
    struct asset old = *asset;
    asset->vertex_count = order->vertex_count; /* a few more, for padding */
    for (size_t v = 0; v < order->vertex_count; v++)
        asset->vertices[v] = old.vertices[order->sources[v]];
    for (size_t i = 0; i < INDICES; i++)
        asset->indices[i] = order->remap[old.indices[i]];
    for (size_t d = 0; d < DELTAS; d++)
        asset->morph_vertices[d] = order->remap[old.morph_vertices[d]];
    skinlab_release_order(order);
}

static skinlab_bound *load(struct asset *asset)
{
    skinlab_mesh mesh = describe(asset);
    skinlab_options options = {
        .size = sizeof options,
        .outputs = SKINLAB_OUTPUTS_TANGENTS,
        .directions = SKINLAB_DIRECTIONS_SNORM10,
        .uv_size = sizeof asset->vertices->uv,
        .bounds = 1,
        .output_stride = sizeof(struct gpu_vertex),
    };
    skinlab_bound *bound;
    skinlab_message message;
    check(skinlab_bind(skinlab_find_kernel("auto"), &mesh, &options, &bound, &message), &message);
    return bound;
}

static skinlab_box skin_frame(const skinlab_bound *bound, void *palette, const float *pose,
                              const float *morph_weights, struct gpu_vertex *buffer, size_t count)
{
    skinlab_box box;
    skinlab_output output = {
        .size = sizeof output,
        .positions = buffer->position,
        .normals = &buffer->normal,
        .tangents = &buffer->tangent,
        .uvs = buffer->uv,
        .position_stride = sizeof *buffer,
        .normal_stride = sizeof *buffer,
        .tangent_stride = sizeof *buffer,
        .uv_stride = sizeof *buffer,
        .box = &box,
    };
    skinlab_pose(bound, pose, palette);
    skinlab_morph(bound, morph_weights, palette);
    /* The CPU will not read a vertex buffer again, so its stores may bypass the cache. */
    skinlab_skin(bound, palette, 0, count, &output, SKINLAB_SKIN_STREAM);
    return box;
}

int main(void)
{
    static struct asset asset;
    make_strip(&asset);
    prepare(&asset);
    skinlab_bound *bound = load(&asset);

    /* Each instance has its own palette and vertex buffer. */
    char *memory = malloc(bound->palette_size + bound->palette_alignment);
    if (!memory)
        return 1;
    void *palette = memory + (0 - (uintptr_t)memory) % bound->palette_alignment;
    static _Alignas(64) struct gpu_vertex buffer[MOST_VERTICES];

    /* Joint 1 turns by a right angle about z, and the target is at half its weight. */
    const float pose[] = {1, 0, 0, 0, 0,  1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                          0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1};
    const float morph_weights[] = {0.5f};
    skinlab_box box = skin_frame(bound, palette, pose, morph_weights, buffer, asset.vertex_count);

    printf("the last triangle:\n");
    for (size_t i = INDICES - 3; i < INDICES; i++) {
        const struct gpu_vertex *v = &buffer[asset.indices[i]];
        printf("%g %g %g  normal %08lx  tangent %08lx  uv %d %d\n", v->position[0], v->position[1],
               v->position[2], (unsigned long)v->normal, (unsigned long)v->tangent, v->uv[0],
               v->uv[1]);
    }
    printf("box: %g %g %g to %g %g %g\n", box.min[0], box.min[1], box.min[2], box.max[0],
           box.max[1], box.max[2]);
    free(memory);
    skinlab_release(bound);
}
