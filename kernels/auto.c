/* `auto` and `dq-auto`: the widest blocks that the CPU has, each window laid out in the way that
 * costs least; on a CPU with none, the top of the ladder that it reaches. */
#include "blocks/layout.h"
#include "list.h"
#include "passes.h"

#if defined(__x86_64__)
extern const struct block_isa skinlab_block_avx512_isa, skinlab_block_avx2_isa;
static const struct block_isa *const widest_first[] = {&skinlab_block_avx512_isa,
                                                       &skinlab_block_avx2_isa};
#define PER_VERTEX_VECTORS skinlab_sse_kernel
#define HAS_BLOCKS 1
#elif defined(__aarch64__)
extern const struct block_isa skinlab_block_neon_isa;
static const struct block_isa *const widest_first[] = {&skinlab_block_neon_isa};
#define PER_VERTEX_VECTORS skinlab_neon_kernel
#define HAS_BLOCKS 1
#else
#define PER_VERTEX_VECTORS skinlab_padded_kernel
#define HAS_BLOCKS 0
#endif

static bool runs(const skinlab_kernel *kernel, const skinlab_options *options)
{
    return !(kernel->cpu_features & ~skinlab_cpu_features(options->max_isa));
}

static skinlab_status bind_best(enum block_style style, const skinlab_kernel *fallback,
                                const skinlab_mesh *mesh, const skinlab_options *options,
                                skinlab_bound **bound, skinlab_message *message)
{
    if (mesh->morph_count || options->bounds || options->uv_size || options->directions)
        return skinlab_stepwise_bind(style == BLOCKS_QUATERNIONS ? &skinlab_dq_kernel : fallback,
                                     mesh, options, bound, message);
#if HAS_BLOCKS
    for (size_t i = 0; i < sizeof widest_first / sizeof(struct block_isa *); i++)
        if (runs(widest_first[i]->kernel, options))
            return skinlab_blocks_bind(widest_first[i], style, mesh, options, bound, message);
#else
    (void)style;
#endif
    skinlab_status status = fallback->bind(mesh, options, bound, message);
    if (status == SKINLAB_OK) {
        (*bound)->kernel = fallback;
        (*bound)->choice = fallback->name;
    }
    return status;
}

static skinlab_status bind_linear(const skinlab_mesh *mesh, const skinlab_options *options,
                                  skinlab_bound **bound, skinlab_message *message)
{
    const skinlab_kernel *fallback =
        runs(&PER_VERTEX_VECTORS, options) ? &PER_VERTEX_VECTORS : &skinlab_padded_kernel;
    return bind_best(BLOCKS_TUNED, fallback, mesh, options, bound, message);
}

static skinlab_status bind_quaternions(const skinlab_mesh *mesh, const skinlab_options *options,
                                       skinlab_bound **bound, skinlab_message *message)
{
    return bind_best(BLOCKS_QUATERNIONS, &skinlab_dq_kernel, mesh, options, bound, message);
}

const skinlab_kernel skinlab_auto_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "auto",
    .description = "The best way that the CPU and the mesh allow, chosen window by window",
    .capabilities = CAN_EVERYTHING,
    .bind = bind_linear,
    .pose = skinlab_pose,
    .skin = skinlab_skin,
    .release = skinlab_release,
    .morph = skinlab_morph,
};

const skinlab_kernel skinlab_dq_auto_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "dq-auto",
    .description = "Dual quaternions in sorted joint-union blocks, as wide as the CPU allows",
    .capabilities = CAN_EVERYTHING,
    .method = SKINLAB_METHOD_DUAL_QUATERNION,
    .bind = bind_quaternions,
    .pose = skinlab_pose,
    .skin = skinlab_skin,
    .release = skinlab_release,
    .morph = skinlab_morph,
};
