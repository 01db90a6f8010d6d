#include "datasets/arrange.h"

#include "datasets/generate/prng.h"
#include "support/array.h"

#include <stdlib.h>

const char *const vertex_order_names[] = {"authored", "clustered", "shuffled", "prepared", NULL};

/* One attribute at a time, so that a large mesh is never held twice. */
static bool gather_attribute(float **attribute, size_t width, const uint32_t *sources, size_t count)
{
    if (!*attribute)
        return true;
    bool allocated = true;
    float *gathered = array_allocate(count, width * sizeof *gathered, &allocated);
    for (size_t v = 0; allocated && v < count; v++)
        for (size_t k = 0; k < width; k++)
            gathered[width * v + k] = (*attribute)[width * sources[v] + k];
    free(*attribute);
    *attribute = gathered;
    return allocated;
}

static bool gather_influences(struct rig *rig, const uint32_t *sources, size_t count, size_t total)
{
    bool allocated = true;
    uint32_t *offsets = array_allocate(count + 1, sizeof *offsets, &allocated);
    uint16_t *joints = array_allocate(total, sizeof *joints, &allocated);
    float *weights = array_allocate(total, sizeof *weights, &allocated);
    uint32_t next = 0;
    for (size_t v = 0; allocated && v < count; v++) {
        const uint32_t *range = rig->influence_offsets + sources[v];
        for (uint32_t i = range[0]; i < range[1]; i++, next++) {
            joints[next] = rig->influence_joints[i];
            weights[next] = rig->influence_weights[i];
        }
        offsets[v + 1] = next;
    }
    free(rig->influence_offsets);
    free(rig->influence_joints);
    free(rig->influence_weights);
    rig->influence_offsets = offsets;
    rig->influence_joints = joints;
    rig->influence_weights = weights;
    return allocated;
}

/* The new vertices that are copies of old vertex v: first[v], next[that] and so on, up to NONE. */
struct copies {
    uint32_t *first, *next;
};

#define NONE UINT32_MAX

struct moved_entry {
    uint32_t vertex, entry;
};

static int compare_entries(const void *first, const void *second)
{
    const struct moved_entry *a = first, *b = second;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static bool gather_target(struct morph_target *target, struct copies copies)
{
    size_t count = 0;
    for (size_t i = 0; i < target->count; i++)
        for (uint32_t v = copies.first[target->vertices[i]]; v != NONE; v = copies.next[v])
            count++;
    struct morph_target old = *target;
    bool allocated = morph_target_allocate(target, count, old.normals, old.tangents);
    struct moved_entry *moved = array_allocate(count, sizeof *moved, &allocated), *end = moved;
    if (allocated) {
        for (uint32_t i = 0; i < old.count; i++)
            for (uint32_t v = copies.first[old.vertices[i]]; v != NONE; v = copies.next[v])
                *end++ = (struct moved_entry){v, i};
        qsort(moved, count, sizeof *moved, compare_entries);
        for (size_t i = 0; i < count; i++)
            morph_target_copy_entry(target, i, moved[i].vertex, &old, moved[i].entry);
    }
    free(moved);
    morph_target_free(&old);
    return allocated;
}

static bool gather_morphs(struct rig *rig, const uint32_t *sources, size_t count)
{
    if (!rig->morphs.target_count)
        return true;
    bool done = true;
    struct copies copies = {array_allocate(rig->vertex_count, sizeof(uint32_t), &done),
                            array_allocate(count, sizeof(uint32_t), &done)};
    for (size_t v = 0; done && v < rig->vertex_count; v++)
        copies.first[v] = NONE;
    for (uint32_t v = 0; done && v < count; v++) {
        copies.next[v] = copies.first[sources[v]];
        copies.first[sources[v]] = v;
    }
    for (size_t t = 0; done && t < rig->morphs.target_count; t++)
        done = gather_target(&rig->morphs.targets[t], copies);
    free(copies.first);
    free(copies.next);
    return done;
}

/* Makes vertex i a copy of vertex sources[i], `count` in all. The triangles are the caller's to
 * renumber. */
static bool rig_gather(struct rig *rig, const uint32_t *sources, size_t count, struct error *error)
{
    struct rig_size size = {.vertices = count};
    for (size_t v = 0; v < count; v++)
        size.influences +=
            rig->influence_offsets[sources[v] + 1] - rig->influence_offsets[sources[v]];
    if (!rig_check_size(size, error))
        return false;
    bool morphs_gathered = gather_morphs(rig, sources, count);
    rig->vertex_count = count;
    rig_forget_mesh_file(rig);
    return (morphs_gathered && gather_attribute(&rig->dual_shares, 1, sources, count) &&
            gather_attribute(&rig->positions, 3, sources, count) &&
            gather_attribute(&rig->normals, 3, sources, count) &&
            gather_attribute(&rig->tangents, 4, sources, count) &&
            gather_attribute(&rig->uvs, 2, sources, count) &&
            gather_influences(rig, sources, count, size.influences)) ||
           FAIL(error, "out of memory for %zu vertices", count);
}

struct cluster_key {
    const uint16_t *joints; /* sorted */
    uint32_t count;
    uint32_t vertex;
};

static int compare_joints(const void *a, const void *b)
{
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

static int compare_keys(const void *first, const void *second)
{
    const struct cluster_key *a = first, *b = second;
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->joints[i] != b->joints[i])
            return a->joints[i] - b->joints[i];
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static bool cluster(const struct rig *rig, uint32_t *sources)
{
    const uint32_t *offsets = rig->influence_offsets;
    bool allocated = true;
    uint16_t *joints =
        array_copy(rig->influence_joints, offsets[rig->vertex_count], sizeof *joints, &allocated);
    struct cluster_key *keys = array_allocate(rig->vertex_count, sizeof *keys, &allocated);
    if (allocated) {
        for (uint32_t v = 0; v < rig->vertex_count; v++) {
            keys[v] = (struct cluster_key){joints + offsets[v], offsets[v + 1] - offsets[v], v};
            qsort(joints + offsets[v], keys[v].count, sizeof *joints, compare_joints);
        }
        qsort(keys, rig->vertex_count, sizeof *keys, compare_keys);
        for (size_t v = 0; v < rig->vertex_count; v++)
            sources[v] = keys[v].vertex;
    }
    free(joints);
    free(keys);
    return allocated;
}

static void shuffle(uint32_t *sources, size_t count)
{
    struct prng prng = {1};
    for (uint32_t v = 0; v < count; v++) {
        uint32_t other = prng_below(&prng, v + 1);
        sources[v] = sources[other];
        sources[other] = v;
    }
}

bool rig_apply_order(struct rig *rig, const skinlab_order *order, struct error *error)
{
    for (size_t i = 0; i < 3 * rig->triangle_count; i++)
        rig->triangles[i] = order->remap[rig->triangles[i]];
    return rig_gather(rig, order->sources, order->vertex_count, error);
}

bool rig_reorder(struct rig *rig, enum vertex_order order, struct error *error)
{
    if (order == ORDER_AUTHORED)
        return true;
    size_t count = rig->vertex_count;
    bool done = true;
    uint32_t *sources = array_allocate(count, sizeof *sources, &done);
    uint32_t *remap = array_allocate(rig->triangle_count ? count : 0, sizeof *remap, &done);
    if (done && order == ORDER_SHUFFLED)
        shuffle(sources, count);
    else if (done)
        done = cluster(rig, sources);
    for (uint32_t v = 0; done && rig->triangle_count && v < count; v++)
        remap[sources[v]] = v;
    skinlab_order chosen = {.vertex_count = count, .sources = sources, .remap = remap};
    done = done ? rig_apply_order(rig, &chosen, error)
                : FAIL(error, "out of memory to reorder %zu vertices", count);
    free(sources);
    free(remap);
    return done;
}

/* A triangle that the cut passes through is left out. */
static bool tile_triangles(struct rig *rig, size_t vertices, size_t most)
{
    bool allocated = true;
    uint32_t *tiled = array_allocate(most, sizeof(uint32_t[3]), &allocated);
    size_t count = 0;
    for (size_t base = 0; allocated && base < vertices; base += rig->vertex_count) {
        for (size_t t = 0; t < rig->triangle_count; t++) {
            bool whole = true;
            for (size_t c = 0; c < 3; c++) {
                tiled[3 * count + c] = (uint32_t)base + rig->triangles[3 * t + c];
                whole &= tiled[3 * count + c] < vertices;
            }
            count += whole;
        }
    }
    free(rig->triangles);
    rig->triangles = tiled;
    rig->triangle_count = count;
    return allocated;
}

bool rig_tile(struct rig *rig, size_t vertices, struct error *error)
{
    if (!rig->vertex_count)
        return FAIL(error, "there is no vertex to repeat");
    size_t copies = (vertices + rig->vertex_count - 1) / rig->vertex_count;
    struct rig_size size = {.vertices = vertices,
                            .triangles = copies * rig->triangle_count,
                            .deltas = copies * rig_size_of(rig).deltas};
    if (!rig_check_size(size, error))
        return false;
    bool done = true;
    uint32_t *sources = array_allocate(vertices, sizeof *sources, &done);
    for (uint32_t v = 0; done && v < vertices; v++)
        sources[v] = v % (uint32_t)rig->vertex_count;
    if (done && tile_triangles(rig, vertices, size.triangles))
        done = rig_gather(rig, sources, vertices, error);
    else
        done = FAIL(error, "out of memory for %zu vertices", vertices);
    free(sources);
    return done;
}
