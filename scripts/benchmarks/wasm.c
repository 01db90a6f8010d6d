/* What wasm.mjs calls, so that it need not know the layout of skinlab.h's structs. */
#include <skinlab.h>
#include <stdlib.h>

struct character {
    skinlab_bound *bound;
    void *palette;
    size_t vertex_count;
};

/* The name of a linear kernel that runs here, "" for another, and NULL past the last. */
const char *kernel_name(int index);
int is_scalar(int index);
struct character *bind_character(int kernel, size_t vertex_count, size_t joint_count,
                                 const float *positions, const uint32_t *offsets,
                                 const uint16_t *joints, const float *weights,
                                 const float *inverse_binds);
void skin_character(const struct character *character, const float *pose, void *positions);

const char *kernel_name(int index)
{
    const skinlab_kernel *kernel = skinlab_kernels(SKINLAB_ABI_VERSION)[index];
    return !kernel ? NULL : kernel->method == SKINLAB_METHOD_LINEAR ? kernel->name : "";
}

int is_scalar(int index)
{
    return skinlab_kernels(SKINLAB_ABI_VERSION)[index]->cpu_features == 0;
}

struct character *bind_character(int kernel, size_t vertex_count, size_t joint_count,
                                 const float *positions, const uint32_t *offsets,
                                 const uint16_t *joints, const float *weights,
                                 const float *inverse_binds)
{
    skinlab_mesh mesh = {.size = sizeof mesh,
                         .vertex_count = vertex_count,
                         .joint_count = joint_count,
                         .positions = positions,
                         .influence_offsets = offsets,
                         .influence_joints = joints,
                         .influence_weights = weights,
                         .inverse_binds = inverse_binds};
    skinlab_bound *bound;
    if (skinlab_bind(skinlab_kernels(SKINLAB_ABI_VERSION)[kernel], &mesh, NULL, &bound, NULL) !=
        SKINLAB_OK)
        return NULL;
    struct character *character = malloc(sizeof *character);
    *character = (struct character){
        bound, aligned_alloc(bound->palette_alignment, bound->palette_size), vertex_count};
    return character;
}

void skin_character(const struct character *character, const float *pose, void *positions)
{
    skinlab_output output = {.size = sizeof output, .positions = positions};
    skinlab_pose(character->bound, pose, character->palette);
    skinlab_skin(character->bound, character->palette, 0, character->vertex_count, &output, 0);
}
