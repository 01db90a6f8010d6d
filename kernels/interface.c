/* The calls of skinlab.h that stand between a caller and any kernel, built in or not. */
#include "blocks/layout.h"
#include "prepare.h"
#include "validate.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <malloc.h>
#define aligned_alloc(alignment, bytes) _aligned_malloc(bytes, alignment)
#define aligned_free _aligned_free
#else
#define aligned_free free
#endif

/* The least that `size` may be: each struct as it was first published. */
#define LEAST_MESH_SIZE (offsetof(skinlab_mesh, inverse_binds) + sizeof(float *))
#define LEAST_OPTIONS_SIZE (offsetof(skinlab_options, output_stride) + sizeof(size_t))

static void *default_allocate(void *context, size_t bytes, size_t alignment)
{
    (void)context;
    return aligned_alloc(alignment, bytes);
}

static void default_release(void *context, void *memory)
{
    (void)context;
    aligned_free(memory);
}

static size_t stride_or(size_t stride, size_t size)
{
    return stride ? stride : size;
}

/* Copies a caller's struct, which may be from an older or a newer header, over a zeroed one. */
static void copy_known(void *ours, size_t our_size, const void *theirs)
{
    memcpy(ours, theirs, smaller(*(const size_t *)theirs, our_size));
    *(size_t *)ours = our_size;
}

/* copy_known, with checks. A newer field that is set asks for what this library cannot do. */
static skinlab_status adopt(void *ours, size_t our_size, const void *theirs, size_t least_size,
                            const char *name, skinlab_message *message)
{
    size_t size = *(const size_t *)theirs;
    if (size < least_size)
        return skinlab_refuse(SKINLAB_INVALID, message, "%s.size is %zu; set it to sizeof(%s)",
                              name, size, name);
    for (size_t i = our_size; i < size; i++)
        if (((const char *)theirs)[i])
            return skinlab_refuse(SKINLAB_DECLINED, message,
                                  "%s sets a field that this version of libskinlab lacks", name);
    copy_known(ours, our_size, theirs);
    return SKINLAB_OK;
}

static skinlab_status complete_options(skinlab_options *options, const skinlab_options *given,
                                       skinlab_message *message)
{
    *options = (skinlab_options){.size = sizeof *options};
    skinlab_status status = SKINLAB_OK;
    if (given)
        status =
            adopt(options, sizeof *options, given, LEAST_OPTIONS_SIZE, "skinlab_options", message);
    if (status != SKINLAB_OK)
        return status;
    if ((unsigned)options->outputs > SKINLAB_OUTPUTS_TANGENTS ||
        (unsigned)options->normal_rule > SKINLAB_NORMALS_INVERSE_TRANSPOSE ||
        (unsigned)options->max_isa > SKINLAB_ISA_AVX512 ||
        (unsigned)options->directions > SKINLAB_DIRECTIONS_SNORM16)
        return skinlab_refuse(
            SKINLAB_INVALID, message,
            "outputs, normal_rule, max_isa or directions is not a value of its enum");
    if (options->uv_size != 0 && options->uv_size != 4 && options->uv_size != 8)
        return skinlab_refuse(SKINLAB_INVALID, message, "uv_size is %zu; it must be 0, 4 or 8",
                              options->uv_size);
    if (!options->allocator.allocate != !options->allocator.release)
        return skinlab_refuse(SKINLAB_INVALID, message,
                              "an allocator needs both its allocate and its release");
    if (!options->allocator.allocate)
        options->allocator = (skinlab_allocator){default_allocate, default_release, NULL};
    options->output_stride = stride_or(options->output_stride, XYZ_BYTES);
    return SKINLAB_OK;
}

static void complete_strides(skinlab_mesh *mesh, const skinlab_options *options)
{
    mesh->position_stride = stride_or(mesh->position_stride, XYZ_BYTES);
    mesh->normal_stride = stride_or(mesh->normal_stride, XYZ_BYTES);
    mesh->tangent_stride = stride_or(mesh->tangent_stride, XYZ_BYTES);
    mesh->tangent_sign_stride = stride_or(mesh->tangent_sign_stride, sizeof(float));
    mesh->uv_stride = stride_or(mesh->uv_stride, options->uv_size);
}

static skinlab_status complete_mesh(skinlab_mesh *mesh, const skinlab_mesh *given,
                                    const skinlab_options *options, skinlab_message *message)
{
    *mesh = (skinlab_mesh){0};
    skinlab_status status =
        adopt(mesh, sizeof *mesh, given, LEAST_MESH_SIZE, "skinlab_mesh", message);
    complete_strides(mesh, options);
    return status;
}

/* A direction's stride of 0 becomes `direction_stride`. The first fields are read whatever `size`
 * says, since nothing here can refuse an output. */
static skinlab_output complete_output(const skinlab_output *given, size_t direction_stride)
{
    bool has_box = given->size >= offsetof(skinlab_output, box) + sizeof(skinlab_box *);
    return (skinlab_output){
        .size = sizeof(skinlab_output),
        .positions = given->positions,
        .normals = given->normals,
        .tangents = given->tangents,
        .position_stride = stride_or(given->position_stride, XYZ_BYTES),
        .normal_stride = stride_or(given->normal_stride, direction_stride),
        .tangent_stride = stride_or(given->tangent_stride, direction_stride),
        .uvs = has_box ? given->uvs : NULL,
        .uv_stride = has_box ? given->uv_stride : 0,
        .box = has_box ? given->box : NULL,
    };
}

static const char *first_missing_feature(uint32_t missing)
{
    return missing & SKINLAB_CPU_AVX512    ? "AVX-512"
           : missing & SKINLAB_CPU_AVX2    ? "AVX2"
           : missing & SKINLAB_CPU_FMA     ? "FMA"
           : missing & SKINLAB_CPU_SSE2    ? "SSE2"
           : missing & SKINLAB_CPU_NEON    ? "NEON"
           : missing & SKINLAB_CPU_SIMD128 ? "SIMD128"
                                           : "a CPU feature unknown to this library";
}

static const char *first_missing_capability(uint32_t has, const skinlab_mesh *mesh,
                                            const skinlab_options *options)
{
    if (mesh->morph_count > 0 && !(has & SKINLAB_CAN_MORPH))
        return "morph targets";
    if (options->bounds && !(has & SKINLAB_CAN_BOUNDS))
        return "bounds";
    if (options->uv_size && !(has & SKINLAB_CAN_UVS))
        return "uvs";
    if (options->outputs == SKINLAB_OUTPUTS_POSITIONS)
        return NULL;
    if (options->directions == SKINLAB_DIRECTIONS_SNORM10 && !(has & SKINLAB_CAN_SNORM10))
        return "snorm10 directions";
    if (options->directions == SKINLAB_DIRECTIONS_SNORM16 && !(has & SKINLAB_CAN_SNORM16))
        return "snorm16 directions";
    if (!(has & SKINLAB_CAN_NORMALS))
        return "normals";
    if (options->outputs == SKINLAB_OUTPUTS_TANGENTS && !(has & SKINLAB_CAN_TANGENTS))
        return "tangents";
    if (options->normal_rule == SKINLAB_NORMALS_RAW && !(has & SKINLAB_CAN_RAW_NORMALS))
        return "raw normals";
    if (options->normal_rule == SKINLAB_NORMALS_INVERSE_TRANSPOSE &&
        !(has & SKINLAB_CAN_INVERSE_TRANSPOSE))
        return "normals by the inverse transpose";
    return NULL;
}

static skinlab_status check_kernel(const skinlab_kernel *kernel, const skinlab_mesh *mesh,
                                   const skinlab_options *options, skinlab_message *message)
{
    if (kernel->capabilities & SKINLAB_CAN_MORPH &&
        (kernel->size < offsetof(skinlab_kernel, morph) + sizeof kernel->morph || !kernel->morph))
        return skinlab_refuse(SKINLAB_INVALID, message,
                              "the kernel sets SKINLAB_CAN_MORPH, but has no `morph`");
    uint32_t absent = kernel->cpu_features & ~skinlab_cpu_features(SKINLAB_ISA_NATIVE);
    if (absent)
        return skinlab_refuse(SKINLAB_DECLINED, message, "needs %s, which this CPU lacks",
                              first_missing_feature(absent));
    uint32_t barred = kernel->cpu_features & ~skinlab_cpu_features(options->max_isa);
    if (barred)
        return skinlab_refuse(SKINLAB_DECLINED, message, "needs %s, which is above the ISA ceiling",
                              first_missing_feature(barred));
    const char *capability = first_missing_capability(kernel->capabilities, mesh, options);
    if (capability)
        return skinlab_refuse(SKINLAB_DECLINED, message, "does not do %s", capability);
    return SKINLAB_OK;
}

skinlab_status skinlab_prepare(const skinlab_mesh *mesh, const skinlab_options *options,
                               skinlab_order **order, skinlab_message *message)
{
    skinlab_message unread;
    if (!message)
        message = &unread;
    message->text[0] = '\0';
    if (order)
        *order = NULL;
    if (!mesh || !order)
        return skinlab_refuse(SKINLAB_INVALID, message, "the mesh or result is NULL");

    skinlab_options full_options, positions_only = {0};
    skinlab_mesh full_mesh;
    skinlab_status status = complete_options(&full_options, options, message);
    if (status == SKINLAB_OK)
        status = complete_mesh(&full_mesh, mesh, &positions_only, message);
    if (status == SKINLAB_OK)
        status = skinlab_validate(&full_mesh, &positions_only, message);
    if (status != SKINLAB_OK)
        return status;
    *order = skinlab_propose_order(&full_mesh, &full_options.allocator);
    return *order ? SKINLAB_OK
                  : skinlab_refuse(SKINLAB_NO_MEMORY, message,
                                   "out of memory while ordering the mesh");
}

skinlab_status skinlab_bind(const skinlab_kernel *kernel, const skinlab_mesh *mesh,
                            const skinlab_options *options, skinlab_bound **bound,
                            skinlab_message *message)
{
    skinlab_message unread;
    if (!message)
        message = &unread;
    message->text[0] = '\0';
    if (bound)
        *bound = NULL;
    if (!kernel || !mesh || !bound)
        return skinlab_refuse(SKINLAB_INVALID, message, "the kernel, mesh or result is NULL");

    skinlab_options full_options;
    skinlab_mesh full_mesh;
    skinlab_bound *result = NULL;
    skinlab_status status = complete_options(&full_options, options, message);
    if (status == SKINLAB_OK)
        status = complete_mesh(&full_mesh, mesh, &full_options, message);
    if (status == SKINLAB_OK)
        status = check_kernel(kernel, &full_mesh, &full_options, message);
    if (status == SKINLAB_OK)
        status = skinlab_validate(&full_mesh, &full_options, message);
    if (status == SKINLAB_OK)
        status = kernel->bind(&full_mesh, &full_options, &result, message);
    if (status != SKINLAB_OK)
        return status;
    if (!result)
        return skinlab_refuse(SKINLAB_INVALID, message, "the kernel's bind gave no bound mesh");
    if (!result->kernel)
        result->kernel = kernel;
    *bound = result;
    return SKINLAB_OK;
}

void skinlab_pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    bound->kernel->pose(bound, matrices, palette);
}

void skinlab_morph(const skinlab_bound *bound, const float *weights, void *palette)
{
    if (bound->kernel->capabilities & SKINLAB_CAN_MORPH)
        bound->kernel->morph(bound, weights, palette);
}

void skinlab_skin(const skinlab_bound *bound, const void *palette, size_t begin, size_t end,
                  const skinlab_output *output, uint32_t flags)
{
    /* Only a kernel that packs knows the size of its directions. */
    bool packs = bound->kernel->capabilities & (SKINLAB_CAN_SNORM10 | SKINLAB_CAN_SNORM16);
    skinlab_output full = complete_output(output, packs ? 0 : XYZ_BYTES);
    if (begin < end)
        bound->kernel->skin(bound, palette, begin, end, &full, flags);
    else if (full.box)
        *full.box = empty_box();
}

void skinlab_release(skinlab_bound *bound)
{
    if (bound)
        bound->kernel->release(bound);
}

void skinlab_merge_boxes(skinlab_box *box, const skinlab_box *other)
{
    for (int c = 0; c < 3; c++) {
        box->min[c] = other->min[c] < box->min[c] ? other->min[c] : box->min[c];
        box->max[c] = other->max[c] > box->max[c] ? other->max[c] : box->max[c];
    }
}

void skinlab_pack(const skinlab_mesh *mesh, const skinlab_options *options,
                  const skinlab_output *floats, size_t begin, size_t end,
                  const skinlab_output *output, uint32_t flags)
{
    skinlab_mesh full_mesh = {0};
    skinlab_options full_options = {0};
    copy_known(&full_mesh, sizeof full_mesh, mesh);
    copy_known(&full_options, sizeof full_options, options);
    complete_strides(&full_mesh, &full_options);
    skinlab_output from = complete_output(floats, XYZ_BYTES);
    skinlab_output to = complete_output(output, direction_size(full_options.directions));
    skinlab_widest_blocks(full_options.max_isa)
        ->pack(&full_mesh, format_of(&full_options), &from, begin, larger(begin, end), &to, flags);
}

void skinlab_find_box(const skinlab_output *output, size_t begin, size_t end, skinlab_isa max_isa)
{
    skinlab_output full = complete_output(output, XYZ_BYTES);
    skinlab_widest_blocks(max_isa)->find_box(&full, begin, larger(begin, end));
}
