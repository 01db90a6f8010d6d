#include "blocks/twins.h"

#include "blocks/scratch.h"

struct twin_finder {
    const skinlab_mesh *mesh;
    const struct delta_lists *deltas;
    struct format format;
    unsigned bits;
    uint16_t *last; /* the last vertex with each hash of so many bits */
    uint32_t *hashes;
    uint16_t *twins, *suspects;
};

bool skinlab_same_influences(const skinlab_mesh *mesh, size_t a, size_t b)
{
    size_t i = mesh->influence_offsets[a], j = mesh->influence_offsets[b];
    size_t count = mesh_influence_count(mesh, a);
    bool differ = count != mesh_influence_count(mesh, b);
    for (size_t k = 0; !differ && k < count; k++)
        differ = (mesh->influence_joints[i + k] != mesh->influence_joints[j + k]) |
                 (float_bits(mesh->influence_weights[i + k]) !=
                  float_bits(mesh->influence_weights[j + k]));
    return !differ;
}

bool skinlab_are_twins(const struct twin_finder *finder, struct stretch_to_sort stretch, size_t a,
                       size_t b)
{
    const skinlab_mesh *mesh = finder->mesh;
    struct format format = finder->format;
    if (stretch.moved && !skinlab_moved_alike(finder->deltas, format.attributes, a, b))
        return false;
    a += stretch.first;
    b += stretch.first;
    bool differ = has_signs(format) && mesh_tangent_sign(mesh, a) != mesh_tangent_sign(mesh, b);
    if (format.uv_words)
        differ |= memcmp(mesh_uv(mesh, a), mesh_uv(mesh, b), format.uv_words * WORD_BYTES) != 0;
    for (unsigned attribute = 0; attribute < format.attributes; attribute++) {
        const float *p = mesh_attribute(mesh, attribute, a),
                    *q = mesh_attribute(mesh, attribute, b);
        for (int c = 0; c < 3; c++)
            differ |= float_bits(p[c]) != float_bits(q[c]);
    }
    return !differ && skinlab_same_influences(mesh, a, b);
}

struct twin_finder *skinlab_twin_finder_create(struct pool *scratch, const skinlab_mesh *mesh,
                                               const struct delta_lists *deltas,
                                               struct format format, size_t capacity)
{
    unsigned bits = table_bits(4 * capacity);
    struct twin_finder *finder = skinlab_pool_allocate(scratch, 1, sizeof *finder);
    if (!finder)
        return NULL;
    *finder = (struct twin_finder){
        .mesh = mesh,
        .deltas = deltas,
        .format = format,
        .bits = bits,
        .last = skinlab_pool_allocate(scratch, 1u << bits, sizeof(uint16_t)),
        .hashes = skinlab_pool_allocate(scratch, capacity, sizeof(uint32_t)),
        .twins = skinlab_pool_allocate(scratch, capacity, sizeof(uint16_t)),
        .suspects = skinlab_pool_allocate(scratch, capacity, sizeof(uint16_t)),
    };
    return finder;
}

/* Only the last vertex with the same hash is tried. That misses a few twins, but takes no branch
 * that depends on the mesh, and constant time however many vertices share a point. */
const uint16_t *skinlab_find_twins(struct twin_finder *finder, struct stretch_to_sort stretch)
{
    const skinlab_mesh mesh = *finder->mesh; /* a copy, which the stores below cannot alias */
    uint32_t *hashes = memset(finder->hashes, 0, stretch.count * sizeof *hashes);
    for (unsigned attribute = 0; attribute < finder->format.attributes; attribute++) {
        for (size_t vertex = 0; vertex < stretch.count; vertex++) {
            uint32_t xyz[3];
            memcpy(xyz, mesh_attribute(&mesh, attribute, stretch.first + vertex), sizeof xyz);
            uint64_t hash = hash_more(hashes[vertex], (uint64_t)xyz[0] << 32 | xyz[1]);
            hashes[vertex] = (uint32_t)(hash_more(hash, xyz[2]) >> 32);
        }
    }

    uint16_t *last = memset(finder->last, 0, sizeof *last << finder->bits), *twins = finder->twins;
    size_t suspects = 0;
    for (size_t vertex = 0, shift = 32 - finder->bits; vertex < stretch.count; vertex++) {
        uint16_t *slot = &last[hashes[vertex] >> shift];
        bool same = hashes[*slot] == hashes[vertex];
        twins[vertex] = same ? *slot : (uint16_t)vertex;
        finder->suspects[suspects] = *slot = (uint16_t)vertex;
        suspects += same;
    }
    for (size_t i = 0; i < suspects; i++) {
        uint16_t vertex = finder->suspects[i], earlier = twins[vertex];
        twins[vertex] =
            skinlab_are_twins(finder, stretch, earlier, vertex) ? twins[earlier] : vertex;
    }
    return twins;
}
