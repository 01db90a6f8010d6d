/* A plugin without skinlab_plugin.h: it has its own bind, pose and release.
 *
 *     skinlab run --plugin whole_plugin.c --kernel whole,auto --dataset humanoid */
#include <skinlab.h>
#include <stdio.h>
#include <string.h>

enum { SLOTS = 4 };

struct vertex {
    float position[3], weights[SLOTS];
    uint16_t joints[SLOTS];
};

struct mesh {
    skinlab_bound head; /* first, so that a pointer to it is a pointer to this */
    skinlab_allocator allocator;
    size_t joint_count;
    float *inverse_binds;
    struct vertex vertices[];
};

static void release(skinlab_bound *bound)
{
    struct mesh *mesh = (struct mesh *)bound;
    mesh->allocator.release(mesh->allocator.context, mesh);
}

static skinlab_status bind(const skinlab_mesh *given, const skinlab_options *options,
                           skinlab_bound **bound, skinlab_message *message)
{
    size_t matrix_bytes = given->joint_count * 16 * sizeof(float);
    size_t bytes = sizeof(struct mesh) + given->vertex_count * sizeof(struct vertex) + matrix_bytes;
    struct mesh *mesh =
        options->allocator.allocate(options->allocator.context, (bytes + 63) / 64 * 64, 64);
    if (!mesh)
        return SKINLAB_NO_MEMORY;
    memset(mesh, 0, bytes);
    mesh->head = (skinlab_bound){
        .size = sizeof mesh->head,
        .bytes = bytes,
        .palette_size = matrix_bytes,
        .palette_alignment = 64,
        .granule = 1,
    };
    mesh->allocator = options->allocator;
    mesh->joint_count = given->joint_count;
    mesh->inverse_binds =
        memcpy(mesh->vertices + given->vertex_count, given->inverse_binds, matrix_bytes);

    for (size_t v = 0; v < given->vertex_count; v++) {
        size_t first = given->influence_offsets[v], count = given->influence_offsets[v + 1] - first;
        if (count > SLOTS) {
            release(&mesh->head);
            snprintf(message->text, sizeof message->text, "takes at most %d influences", SLOTS);
            return SKINLAB_DECLINED;
        }
        struct vertex *vertex = &mesh->vertices[v];
        memcpy(vertex->position, (const char *)given->positions + v * given->position_stride,
               sizeof vertex->position);
        memcpy(vertex->weights, given->influence_weights + first, count * sizeof(float));
        memcpy(vertex->joints, given->influence_joints + first, count * sizeof(uint16_t));
    }
    *bound = &mesh->head;
    return SKINLAB_OK;
}

/* The palette is each joint's pose times its inverse bind. */
static void pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    const struct mesh *mesh = (const struct mesh *)bound;
    for (size_t i = 0; i < mesh->joint_count * 16; i++) {
        const float *row = matrices + i / 16 * 16 + i % 4,
                    *column = mesh->inverse_binds + i / 4 * 4;
        ((float *)palette)[i] =
            row[0] * column[0] + row[4] * column[1] + row[8] * column[2] + row[12] * column[3];
    }
}

static void skin(const skinlab_bound *bound, const void *palette, size_t begin, size_t end,
                 const skinlab_output *output, uint32_t flags)
{
    (void)flags;
    for (size_t v = begin; v < end; v++) {
        const struct vertex *vertex = &((const struct mesh *)bound)->vertices[v];
        const float *p = vertex->position;
        float sum[3] = {0};
        for (int slot = 0; slot < SLOTS; slot++) {
            const float *m = (const float *)palette + 16 * vertex->joints[slot];
            for (int r = 0; r < 3; r++)
                sum[r] += vertex->weights[slot] *
                          (m[r] * p[0] + m[4 + r] * p[1] + m[8 + r] * p[2] + m[12 + r]);
        }
        memcpy((char *)output->positions + v * output->position_stride, sum, sizeof sum);
    }
}

const skinlab_kernel *const *skinlab_kernels(uint32_t abi_version)
{
    static const skinlab_kernel whole = {
        .size = sizeof whole,
        .name = "whole",
        .description = "Four slots a vertex, scalar",
        .bind = bind,
        .pose = pose,
        .skin = skin,
        .release = release,
    };
    static const skinlab_kernel *const kernels[] = {&whole, NULL};
    return abi_version == SKINLAB_ABI_VERSION ? kernels : NULL;
}
