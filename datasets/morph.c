#include "datasets/morph.h"

#include "support/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool morph_target_allocate(struct morph_target *target, size_t count, bool normals, bool tangents)
{
    bool allocated = true;
    target->count = count;
    target->vertices = array_allocate(count, sizeof(uint32_t), &allocated);
    target->positions = array_allocate(count, sizeof(float[3]), &allocated);
    target->normals = normals ? array_allocate(count, sizeof(float[3]), &allocated) : NULL;
    target->tangents = tangents ? array_allocate(count, sizeof(float[3]), &allocated) : NULL;
    return allocated;
}

void morph_target_free(struct morph_target *target)
{
    free(target->vertices);
    free(target->positions);
    free(target->normals);
    free(target->tangents);
}

struct morph_target *morphs_add_target(struct morphs *morphs, uint32_t morph, size_t count,
                                       bool normals, bool tangents, struct error *error)
{
    bool allocated = true;
    size_t used = morphs->target_count;
    if ((used & (used + 1)) == 0)
        morphs->targets =
            array_resize(morphs->targets, 2 * used + 1, sizeof *morphs->targets, &allocated);
    if (allocated) {
        morphs->targets[morphs->target_count++] =
            (struct morph_target){.morph = morph, .full_weight = 1};
        allocated = morph_target_allocate(&morphs->targets[used], count, normals, tangents);
    }
    if (allocated)
        return &morphs->targets[used];
    error_set(error, "out of memory for a morph target of %zu vertices", count);
    return NULL;
}

static void copy_delta(float *target, size_t to, const float *source, size_t from)
{
    if (target && source)
        memmove(target + 3 * to, source + 3 * from, sizeof(float[3]));
}

void morph_target_copy_entry(struct morph_target *target, size_t to, uint32_t vertex,
                             const struct morph_target *source, size_t from)
{
    target->vertices[to] = vertex;
    copy_delta(target->positions, to, source->positions, from);
    copy_delta(target->normals, to, source->normals, from);
    copy_delta(target->tangents, to, source->tangents, from);
}

size_t morph_target_find(const struct morph_target *target, size_t vertex)
{
    size_t low = 0, high = target->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (target->vertices[middle] < vertex)
            low = middle + 1;
        else
            high = middle;
    }
    return low < target->count && target->vertices[low] == vertex ? low : target->count;
}

/* Zero only if all of an entry's numbers are, and finite only if all of them are. */
static double entry_size(const struct morph_target *target, size_t entry)
{
    const float *deltas[] = {target->positions, target->normals, target->tangents};
    double size = 0;
    for (int i = 0; i < 3; i++)
        for (int k = 0; deltas[i] && k < 3; k++)
            size += fabsf(deltas[i][3 * entry + k]);
    return size;
}

void morph_target_drop_zeros(struct morph_target *target)
{
    size_t kept = 0;
    for (size_t i = 0; i < target->count; i++)
        if (entry_size(target, i) != 0)
            morph_target_copy_entry(target, kept++, target->vertices[i], target, i);
    target->count = kept;
    /* A scene may hold hundreds of targets that came with an entry for every vertex. */
    bool shrunk = true;
    target->vertices = array_resize(target->vertices, kept, sizeof(uint32_t), &shrunk);
    float **deltas[] = {&target->positions, &target->normals, &target->tangents};
    for (int i = 0; i < 3; i++)
        if (*deltas[i])
            *deltas[i] = array_resize(*deltas[i], kept, sizeof(float[3]), &shrunk);
}

bool morph_target_check(const struct morph_target *target, size_t vertex_count, struct error *error)
{
    if (!isfinite(target->full_weight) || target->full_weight == 0)
        return FAIL(error, "the full weight must be finite and not 0");
    for (size_t i = 0; i < target->count; i++) {
        uint32_t vertex = target->vertices[i];
        if (vertex >= vertex_count)
            return FAIL(error, "it moves vertex %u, but there are %zu vertices", vertex,
                        vertex_count);
        if (i && vertex <= target->vertices[i - 1])
            return FAIL(error, "vertex %u follows vertex %u; list them in ascending order, once",
                        vertex, target->vertices[i - 1]);
        if (!isfinite(entry_size(target, i)))
            return FAIL(error, "what it adds to vertex %u is not finite", vertex);
    }
    return true;
}

bool morphs_copy(struct morphs *copy, const struct morphs *morphs)
{
    bool copied = true;
    *copy = (struct morphs){0};
    copy->list = array_copy(morphs->list, morphs->count, sizeof *copy->list, &copied);
    while (copied && copy->count < morphs->count) {
        struct morph *morph = &copy->list[copy->count++];
        morph->name = string_copy(morph->name);
        copied = morph->name;
    }
    for (size_t t = 0; copied && t < morphs->target_count; t++) {
        const struct morph_target *from = &morphs->targets[t];
        struct error ignored;
        struct morph_target *to = morphs_add_target(copy, from->morph, from->count, from->normals,
                                                    from->tangents, &ignored);
        if (!to)
            return false;
        to->full_weight = from->full_weight;
        for (size_t i = 0; i < from->count; i++)
            morph_target_copy_entry(to, i, from->vertices[i], from, i);
    }
    return copied;
}

void morphs_free(struct morphs *morphs)
{
    for (size_t i = 0; i < morphs->count; i++)
        free(morphs->list[i].name);
    free(morphs->list);
    for (size_t i = 0; i < morphs->target_count; i++)
        morph_target_free(&morphs->targets[i]);
    free(morphs->targets);
    *morphs = (struct morphs){0};
}
