#include "datasets/arrange.h"

#include "datasets/generate/prng.h"
#include "support/array.h"

#include <stdlib.h>

const char *const vertex_order_names[] = {"authored", "clustered", "shuffled", NULL};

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
    rig->vertex_count = count;
    free(rig->mesh_file);
    rig->mesh_file = NULL;
    return (gather_attribute(&rig->positions, 3, sources, count) &&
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

static bool renumber_triangles(struct rig *rig, const uint32_t *sources)
{
    if (!rig->triangle_count)
        return true;
    bool allocated = true;
    uint32_t *targets = array_allocate(rig->vertex_count, sizeof *targets, &allocated);
    for (uint32_t v = 0; allocated && v < rig->vertex_count; v++)
        targets[sources[v]] = v;
    for (size_t i = 0; allocated && i < 3 * rig->triangle_count; i++)
        rig->triangles[i] = targets[rig->triangles[i]];
    free(targets);
    return allocated;
}

bool rig_reorder(struct rig *rig, enum vertex_order order, struct error *error)
{
    if (order == ORDER_AUTHORED)
        return true;
    bool done = true;
    uint32_t *sources = array_allocate(rig->vertex_count, sizeof *sources, &done);
    if (done && order == ORDER_SHUFFLED)
        shuffle(sources, rig->vertex_count);
    else if (done)
        done = cluster(rig, sources);
    if (done && renumber_triangles(rig, sources))
        done = rig_gather(rig, sources, rig->vertex_count, error);
    else
        done = FAIL(error, "out of memory to reorder %zu vertices", rig->vertex_count);
    free(sources);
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
    struct rig_size size = {.vertices = vertices, .triangles = copies * rig->triangle_count};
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
