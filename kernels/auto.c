/* `auto` and `dq-auto`: the widest blocks that the CPU has, each window laid out in the way that
 * costs least. */
#include "blocks/layout.h"
#include "list.h"

#define DECLARE_ISA(id) extern const struct block_isa skinlab_##id##_isa;
#define LIST_ISA(id) &skinlab_##id##_isa,
DECLARE_ISA(block_scalar)
BLOCK_KERNELS(DECLARE_ISA)

const struct block_isa *skinlab_widest_blocks(skinlab_isa max_isa)
{
    static const struct block_isa *const isas[] = {LIST_ISA(block_scalar) BLOCK_KERNELS(LIST_ISA)};
    uint32_t features = skinlab_cpu_features(max_isa);
    size_t widest = sizeof isas / sizeof(struct block_isa *) - 1;
    while (widest > 0 && isas[widest]->kernel->cpu_features & ~features)
        widest--;
    return isas[widest];
}

static skinlab_status bind_best(enum block_style style, const skinlab_kernel *scalar,
                                const skinlab_mesh *mesh, const skinlab_options *options,
                                skinlab_bound **bound, skinlab_message *message)
{
    const struct block_isa *isa = skinlab_widest_blocks(options->max_isa);
    if (isa->specialised || !is_floats(format_of(options)) || options->bounds || mesh->morph_count)
        return skinlab_blocks_bind(isa, style, mesh, options, bound, message);
    /* Without vectors, a vertex at a time is twice as fast, for the jobs that the ladder does. */
    skinlab_status status = scalar->bind(mesh, options, bound, message);
    if (status == SKINLAB_OK) {
        (*bound)->kernel = scalar;
        (*bound)->choice = scalar->name;
    }
    return status;
}

static skinlab_status bind_linear(const skinlab_mesh *mesh, const skinlab_options *options,
                                  skinlab_bound **bound, skinlab_message *message)
{
    if (lacks_fields(mesh, options))
        return skinlab_bind(&skinlab_auto_kernel, mesh, options, bound, message);
    return bind_best(BLOCKS_TUNED, &skinlab_padded_kernel, mesh, options, bound, message);
}

static skinlab_status bind_quaternions(const skinlab_mesh *mesh, const skinlab_options *options,
                                       skinlab_bound **bound, skinlab_message *message)
{
    if (lacks_fields(mesh, options))
        return skinlab_bind(&skinlab_dq_auto_kernel, mesh, options, bound, message);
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
