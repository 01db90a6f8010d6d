/* A plugin with two kernels. `steady` is always right. What `varied` does is up to variant(), which
 * is a symbol of the same name in every build: in the plugin, or in a library that it needs. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <threads.h>

#include "kernels/skinlab.h"

const char *variant(void);

#define BALLAST_BYTES (8 << 20)

/* Takes meshes with one joint. */
struct bound {
    skinlab_bound head;
    int passes, period; /* every so many calls make that many passes, and the rest one */
    int last_call;      /* that writes anything; or 0 */
    char *ballast;
    float inverse_bind[16];
    float positions[][3];
};

static int is(const char *name)
{
    return strcmp(variant(), name) == 0;
}

static skinlab_status bind_steady(const skinlab_mesh *mesh, const skinlab_options *options,
                                  skinlab_bound **result, skinlab_message *message)
{
    (void)options;
    (void)message;
    struct bound *bound = malloc(sizeof *bound + mesh->vertex_count * sizeof *bound->positions);
    if (!bound)
        return SKINLAB_NO_MEMORY;
    bound->head = (skinlab_bound){
        .size = sizeof bound->head, .palette_size = 64, .palette_alignment = 4, .granule = 1};
    bound->passes = bound->period = 1;
    bound->last_call = 0;
    bound->ballast = NULL;
    memcpy(bound->inverse_bind, mesh->inverse_binds, sizeof bound->inverse_bind);
    for (size_t v = 0; v < mesh->vertex_count; v++)
        memcpy(bound->positions[v], (const char *)mesh->positions + v * mesh->position_stride, 12);
    *result = &bound->head;
    return SKINLAB_OK;
}

static skinlab_status bind_varied(const skinlab_mesh *mesh, const skinlab_options *options,
                                  skinlab_bound **result, skinlab_message *message)
{
    if (is("crash"))
        abort();
    if (is("decline")) {
        *message = (skinlab_message){"<b>no</b> | `thanks` & \033[1m\n@you"};
        return SKINLAB_DECLINED;
    }
    if (is("dawdle"))
        thrd_sleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    skinlab_status status = bind_steady(mesh, options, result, message);
    if (status == SKINLAB_OK) {
        struct bound *bound = (struct bound *)*result;
        bound->period = is("hiccup") ? 50 : is("stall") ? 500 : 1;
        bound->passes = is("slow") ? 20 : bound->period == 1 ? 1 : 5 * bound->period;
        bound->last_call = is("tired") ? 100 : 0;
        bound->head.bytes = is("large") ? BALLAST_BYTES : 0;
        if (is("hoard") && (bound->ballast = malloc(BALLAST_BYTES)))
            memset(bound->ballast, 1, BALLAST_BYTES);
        bound->positions[0][0] +=
            is("wrong") || (is("fickle") && mkdir("bound", 0777) != 0) ? 1 : 0;
    }
    return status;
}

static void pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    (void)bound;
    memcpy(palette, matrices, 64);
}

static void transform(const float *matrix, const float *from, float *to)
{
    for (int i = 0; i < 3; i++)
        to[i] = matrix[i] * from[0] + matrix[4 + i] * from[1] + matrix[8 + i] * from[2] +
                matrix[12 + i];
}

static void skin(const skinlab_bound *head, const void *palette, size_t begin, size_t end,
                 const skinlab_output *output, uint32_t flags)
{
    (void)flags;
    const struct bound *bound = (const struct bound *)head;
    static _Thread_local int calls;
    int passes = ++calls % bound->period ? 1 : bound->passes;
    if (bound->last_call && calls > bound->last_call)
        return;
    for (int pass = 0; pass < passes; pass++) {
        for (size_t v = begin; v < end; v++) {
            float local[3], posed[3];
            transform(bound->inverse_bind, bound->positions[v], local);
            transform(palette, local, posed);
            memcpy((char *)output->positions + v * output->position_stride, posed, sizeof posed);
        }
    }
}

static void release(skinlab_bound *bound)
{
    free(((struct bound *)bound)->ballast);
    free(bound);
}

#define KERNEL(id)                                                                                 \
    {                                                                                              \
        .size = sizeof(skinlab_kernel), .name = #id, .description = "", .bind = bind_##id,         \
        .pose = pose, .skin = skin, .release = release                                             \
    }

const skinlab_kernel *const *skinlab_kernels(uint32_t abi_version)
{
    static const skinlab_kernel steady = KERNEL(steady), varied = KERNEL(varied);
    static const skinlab_kernel *const both[] = {&steady, &varied, NULL};
    static const skinlab_kernel *const one[] = {&steady, NULL};
    if (is("unloadable"))
        abort();
    return abi_version != SKINLAB_ABI_VERSION ? NULL : is("absent") ? one : both;
}
