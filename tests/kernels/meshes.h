/* Seeded meshes that are as awkward as skinlab.h allows: zero weights, joints named twice, twins,
 * zero normals, and stretches with and without locality. */
#ifndef TESTS_KERNELS_MESHES_H
#define TESTS_KERNELS_MESHES_H

#include "datasets/rig.h"

struct mesh_shape {
    uint64_t seed;
    size_t vertices, joints;
    uint32_t most_influences;
    uint32_t neighbourhood; /* a vertex picks its joints from this many */
    uint32_t stretch;       /* vertices until the neighbourhood moves */
    uint32_t twin_percent;
    bool rigid; /* else joints are scaled, mirrored and collapsed too */
};

struct rig make_mesh(struct mesh_shape shape);

/* Vertices may be added. */
void put_in_prepared_order(struct rig *rig);

/* A shape of any kind, of up to `most_vertices`. */
struct mesh_shape random_shape(uint64_t seed, uint32_t most_vertices);

/* What an engine's mesh has besides: uvs of 8 bytes, and morph targets with a weight each. */
struct dressing {
    skinlab_mesh mesh;  /* borrows from the rig */
    struct rig morphed; /* shares all but positions, normals and tangents with the rig */
    float *weights;
};

/* The targets name vertices twice and in any order, and some are empty or of weight zero. */
struct dressing dress(const struct rig *rig, uint64_t seed, size_t targets);
/* The targets move twins alike, as an artist's do, but now and then differ in one thing. */
struct dressing dress_smoothly(const struct rig *rig, uint64_t seed, size_t targets);
void dressing_free(struct dressing *dressing);

#endif
