#include "bound.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Takes the cache line before the memory that it tracks. */
struct allocation {
    struct allocation *next;
};

skinlab_status skinlab_refuse(skinlab_status status, skinlab_message *message, const char *format,
                              ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
    return status;
}

/* Leaves room to add a few cache lines. */
static bool product_fits(size_t count, size_t size)
{
    return count <= SIZE_MAX / 2 / size;
}

void *skinlab_allocate(const skinlab_allocator *allocator, size_t count, size_t size)
{
    if (!product_fits(count, size))
        return NULL;
    size_t bytes = round_up(larger(count * size, 1), CACHE_LINE);
    return allocator->allocate(allocator->context, bytes, CACHE_LINE);
}

void *skinlab_pool_allocate(struct pool *pool, size_t count, size_t size)
{
    struct allocation *allocation = NULL;
    if (!pool->out_of_memory && product_fits(count, size))
        allocation = skinlab_allocate(&pool->allocator, CACHE_LINE + count * size, 1);
    if (!allocation) {
        pool->out_of_memory = true;
        return NULL;
    }
    allocation->next = pool->allocations;
    pool->allocations = allocation;
    pool->bytes += CACHE_LINE + round_up(count * size, CACHE_LINE);
    return (char *)allocation + CACHE_LINE;
}

void skinlab_pool_release(struct pool pool)
{
    for (struct allocation *at = pool.allocations, *next; at; at = next) {
        next = at->next;
        pool.allocator.release(pool.allocator.context, at);
    }
}

void *skinlab_bound_allocate(struct bound *bound, size_t count, size_t size)
{
    bound->head.bytes_read += count * size;
    return skinlab_pool_allocate(&bound->pool, count, size);
}

void *skinlab_bound_create(size_t size, const skinlab_mesh *mesh, const skinlab_options *options)
{
    struct pool pool = {.allocator = options->allocator};
    struct bound *bound = skinlab_pool_allocate(&pool, 1, size);
    if (!bound)
        return NULL;
    memset(bound, 0, size);
    bound->pool = pool;
    bound->vertex_count = mesh->vertex_count;
    bound->joint_count = mesh->joint_count;
    bound->attributes = options->outputs + 1;
    bound->unit = options->normal_rule != SKINLAB_NORMALS_RAW;
    bound->inverse_transpose =
        bound->attributes > NORMAL && options->normal_rule == SKINLAB_NORMALS_INVERSE_TRANSPOSE;

    size_t matrix_bytes = mesh->joint_count * MATRIX_FLOATS * sizeof(float);
    bound->head = (skinlab_bound){
        .size = sizeof bound->head,
        .palette_size = bound->inverse_transpose ? 2 * matrix_bytes : matrix_bytes,
        .palette_alignment = CACHE_LINE,
        .granule = 1,
    };
    bound->inverse_binds = skinlab_bound_allocate(bound, matrix_bytes, 1);
    if (!bound->inverse_binds) {
        skinlab_bound_release(&bound->head);
        return NULL;
    }
    memcpy(bound->inverse_binds, mesh->inverse_binds, matrix_bytes);
    return bound;
}

skinlab_status skinlab_bound_finish(struct bound *bound, skinlab_bound **result,
                                    skinlab_message *message)
{
    if (bound && !bound->pool.out_of_memory) {
        bound->head.bytes = bound->pool.bytes;
        *result = &bound->head;
        return SKINLAB_OK;
    }
    if (bound)
        skinlab_bound_release(&bound->head);
    return skinlab_refuse(SKINLAB_NO_MEMORY, message, "out of memory while binding the mesh");
}

void skinlab_bound_release(skinlab_bound *head)
{
    skinlab_pool_release(((struct bound *)head)->pool);
}
