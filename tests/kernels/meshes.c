#include "tests/kernels/meshes.h"

#include "datasets/arrange.h"
#include "datasets/generate/prng.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void random_matrix(struct prng *prng, bool rigid, float *m)
{
    double q[4], square = 0;
    for (int i = 0; i < 4; i++) {
        q[i] = prng_between(prng, -1, 1);
        square += q[i] * q[i];
    }
    bool collapsed = !rigid && prng_below(prng, 12) == 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        double scale = rigid ? 1 : collapsed ? 0 : prng_between(prng, 0.5f, 2);
        if (!rigid && prng_below(prng, 8) == 0)
            scale = -scale;
        m[4 * i + i] = (float)(scale * (1 - 2 * (q[j] * q[j] + q[k] * q[k]) / square));
        m[4 * i + j] = (float)(scale * 2 * (q[i] * q[j] + q[3] * q[k]) / square);
        m[4 * i + k] = (float)(scale * 2 * (q[i] * q[k] - q[3] * q[j]) / square);
        m[12 + i] = prng_between(prng, -2, 2);
    }
}

static void random_direction(struct prng *prng, float *xyz)
{
    bool zero = prng_below(prng, 20) == 0;
    for (int i = 0; i < 3; i++)
        xyz[i] = zero ? 0 : prng_between(prng, -1, 1);
}

static void add_vertex(struct prng *prng, struct mesh_shape shape, size_t first_joint, size_t v,
                       struct rig *rig)
{
    for (int i = 0; i < 3; i++)
        rig->positions[3 * v + i] = prng_between(prng, -1, 1);
    random_direction(prng, rig->normals + 3 * v);
    random_direction(prng, rig->tangents + 4 * v);
    rig->tangents[4 * v + 3] = rig->positions[3 * v] < 0 ? -1 : 1;
    uint32_t first = rig->influence_offsets[v];
    uint32_t count = 1 + prng_below(prng, shape.most_influences);
    uint32_t surely_weighted = first + prng_below(prng, count);
    double sum = 0;
    for (uint32_t i = first; i < first + count; i++) {
        bool unused = i != surely_weighted && prng_below(prng, 10) == 0;
        size_t joint =
            unused ? (size_t)prng_next(prng) : first_joint + prng_below(prng, shape.neighbourhood);
        rig->influence_joints[i] = (uint16_t)(joint % shape.joints);
        rig->influence_weights[i] = unused ? 0 : prng_between(prng, 0.01f, 1);
        sum += rig->influence_weights[i];
    }
    for (uint32_t i = first; i < first + count; i++)
        rig->influence_weights[i] = (float)(rig->influence_weights[i] / sum);
    rig->influence_offsets[v + 1] = first + count;
}

/* One time in five each: only nearly a twin, by its normal, its tangent, its joint or its sign. */
static void add_twin(struct prng *prng, size_t v, struct rig *rig)
{
    size_t other = v - 1 - prng_below(prng, v < 50 ? (uint32_t)v : 50);
    uint32_t from = rig->influence_offsets[other], to = rig->influence_offsets[v];
    uint32_t count = rig->influence_offsets[other + 1] - from;
    memcpy(rig->positions + 3 * v, rig->positions + 3 * other, 3 * sizeof(float));
    memcpy(rig->normals + 3 * v, rig->normals + 3 * other, 3 * sizeof(float));
    memcpy(rig->tangents + 4 * v, rig->tangents + 4 * other, 4 * sizeof(float));
    memcpy(rig->influence_joints + to, rig->influence_joints + from, count * sizeof(uint16_t));
    memcpy(rig->influence_weights + to, rig->influence_weights + from, count * sizeof(float));
    rig->influence_offsets[v + 1] = to + count;
    uint32_t difference = prng_below(prng, 5);
    if (difference == 3)
        rig->tangents[4 * v + 3] *= -1;
    if (difference == 0)
        random_direction(prng, rig->normals + 3 * v);
    if (difference == 1)
        random_direction(prng, rig->tangents + 4 * v);
    if (difference == 2)
        rig->influence_joints[to] = (uint16_t)((rig->influence_joints[to] + 1u) % rig->joint_count);
}

struct rig make_mesh(struct mesh_shape shape)
{
    struct rig rig;
    struct error error;
    struct rig_size size = {.vertices = shape.vertices,
                            .influences = shape.vertices * shape.most_influences,
                            .joints = shape.joints,
                            .parts = RIG_NORMALS | RIG_TANGENTS};
    if (shape.joints == 0 || !rig_allocate(&rig, size, &error))
        abort();
    struct prng prng = {shape.seed};
    for (size_t joint = 0; joint < shape.joints; joint++) {
        random_matrix(&prng, true, rig.inverse_binds + 16 * joint);
        random_matrix(&prng, shape.rigid, rig.pose + 16 * joint);
    }
    size_t first_joint = 0;
    for (size_t v = 0; v < shape.vertices; v++) {
        if (v % shape.stretch == 0)
            first_joint = shape.joints - 1 - prng_below(&prng, (uint32_t)shape.joints);
        if (v > 0 && prng_below(&prng, 100) < shape.twin_percent)
            add_twin(&prng, v, &rig);
        else
            add_vertex(&prng, shape, first_joint, v, &rig);
    }
    return rig;
}

void put_in_prepared_order(struct rig *rig)
{
    skinlab_mesh mesh = rig_mesh(rig);
    skinlab_order *order;
    struct error error;
    if (skinlab_prepare(&mesh, NULL, &order, NULL) != SKINLAB_OK ||
        !rig_apply_order(rig, order, &error))
        abort();
    skinlab_release_order(order);
}

#define PICK(prng, ...)                                                                            \
    ((const uint32_t[]){__VA_ARGS__})[prng_below(prng, sizeof((uint32_t[]){__VA_ARGS__}) / 4)]

struct mesh_shape random_shape(uint64_t seed, uint32_t most_vertices)
{
    struct prng prng = {~seed};
    struct mesh_shape shape = {.seed = seed};
    shape.vertices = 1 + prng_below(&prng, most_vertices);
    shape.joints = PICK(&prng, 1, 5, 16, 17, 60, 128, 129, 400);
    shape.most_influences = PICK(&prng, 1, 2, 3, 4, 4, 9, 20);
    shape.neighbourhood = PICK(&prng, 1, 2, 3, 6, 16, 400);
    shape.stretch = PICK(&prng, 1, 5, 40, 300, 5000);
    shape.twin_percent = PICK(&prng, 0, 0, 30, 80);
    shape.rigid = prng_below(&prng, 2);
    return shape;
}

static void *zeroed(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

static float *random_floats(struct prng *prng, size_t count)
{
    float *floats = zeroed(count, sizeof *floats);
    for (size_t i = 0; i < count; i++)
        floats[i] = prng_between(prng, -1, 1);
    return floats;
}

/* In double precision, rounded once. An attribute has `width` floats per vertex. */
static float *morph(const struct dressing *dressing, const float *base, size_t width,
                    const float *deltas)
{
    if (!base)
        return NULL;
    const skinlab_mesh *mesh = &dressing->mesh;
    size_t count = mesh->vertex_count * width;
    double *sums = zeroed(count, sizeof *sums);
    for (size_t t = 0; deltas && t < mesh->morph_count; t++)
        for (size_t d = mesh->morph_offsets[t]; d < mesh->morph_offsets[t + 1]; d++)
            for (size_t c = 0; c < 3; c++)
                sums[mesh->morph_vertices[d] * width + c] +=
                    (double)dressing->weights[t] * deltas[3 * d + c];
    float *morphed = zeroed(count, sizeof *morphed);
    for (size_t i = 0; i < count; i++)
        morphed[i] = (float)(base[i] + sums[i]);
    free(sums);
    return morphed;
}

/* The same numbers for twins, but for one vertex in a hundred. */
static struct prng prng_of_point(const struct rig *rig, uint32_t vertex, uint64_t salt,
                                 struct prng *chance)
{
    uint32_t x;
    memcpy(&x, rig->positions + 3 * (size_t)vertex, sizeof x);
    struct prng prng = {prng_below(chance, 100) ? salt << 32 | x : prng_next(chance)};
    return (struct prng){prng_next(&prng)};
}

static float *smooth_deltas(const struct rig *rig, const skinlab_mesh *mesh, unsigned attribute,
                            struct prng *chance)
{
    float *deltas = zeroed(3 * (size_t)mesh->morph_offsets[mesh->morph_count], sizeof *deltas);
    for (size_t t = 0; t < mesh->morph_count; t++) {
        for (size_t d = mesh->morph_offsets[t]; d < mesh->morph_offsets[t + 1]; d++) {
            /* Neighbouring targets have the same deltas, so only their numbers tell them apart. */
            struct prng prng =
                prng_of_point(rig, mesh->morph_vertices[d], t / 2 + 9 * attribute, chance);
            for (size_t c = 0; c < 3; c++)
                deltas[3 * d + c] = prng_between(&prng, -1, 1);
        }
    }
    return deltas;
}

static void morph_all(const struct rig *rig, struct dressing *dressing)
{
    const skinlab_mesh *mesh = &dressing->mesh;
    dressing->morphed.positions = morph(dressing, rig->positions, 3, mesh->morph_positions);
    dressing->morphed.normals = morph(dressing, rig->normals, 3, mesh->morph_normals);
    dressing->morphed.tangents = morph(dressing, rig->tangents, 4, mesh->morph_tangents);
}

static void add_signs_and_uvs(const struct rig *rig, struct prng *prng, skinlab_mesh *mesh)
{
    mesh->tangent_signs = rig->tangents && prng_below(prng, 8) ? rig->tangents + 3 : NULL;
    mesh->tangent_sign_stride = 4 * sizeof(float);
    mesh->uvs = random_floats(prng, 2 * rig->vertex_count);
    mesh->uv_stride = 8;
}

struct dressing dress_smoothly(const struct rig *rig, uint64_t seed, size_t targets)
{
    struct prng prng = {seed};
    uint32_t *offsets = zeroed(targets + 1, sizeof *offsets);
    uint32_t *vertices = zeroed(targets * rig->vertex_count, sizeof *vertices);
    struct dressing dressing = {rig_mesh(rig), *rig, random_floats(&prng, targets)};
    for (size_t t = 0; t < targets; t++) {
        offsets[t + 1] = offsets[t];
        for (uint32_t v = 0; v < rig->vertex_count; v++) {
            struct prng point = prng_of_point(rig, v, ~t, &prng);
            if (prng_below(&point, 3) == 0)
                vertices[offsets[t + 1]++] = v;
        }
    }
    skinlab_mesh *mesh = &dressing.mesh;
    add_signs_and_uvs(rig, &prng, mesh);
    mesh->morph_count = targets;
    mesh->morph_offsets = offsets;
    mesh->morph_vertices = vertices;
    mesh->morph_positions = smooth_deltas(rig, mesh, 0, &prng);
    mesh->morph_normals = smooth_deltas(rig, mesh, 1, &prng);
    mesh->morph_tangents = smooth_deltas(rig, mesh, 2, &prng);
    morph_all(rig, &dressing);
    return dressing;
}

struct dressing dress(const struct rig *rig, uint64_t seed, size_t targets)
{
    struct prng prng = {seed};
    uint32_t count = (uint32_t)rig->vertex_count, reach = 1 + prng_below(&prng, count + 1) / 2;
    uint32_t *offsets = zeroed(targets + 1, sizeof *offsets);
    uint32_t *vertices = zeroed(targets * reach, sizeof *vertices);
    struct dressing dressing = {rig_mesh(rig), *rig, random_floats(&prng, targets)};
    for (size_t t = 0; t < targets; t++) {
        uint32_t first = prng_below(&prng, count + 1) / 2;
        offsets[t + 1] =
            offsets[t] + (count && prng_below(&prng, 8) ? 1 + prng_below(&prng, reach) : 0);
        for (size_t d = offsets[t]; d < offsets[t + 1]; d++)
            vertices[d] = (first + prng_below(&prng, reach)) % count;
        if (prng_below(&prng, 3) == 0)
            dressing.weights[t] = 0;
    }
    skinlab_mesh *mesh = &dressing.mesh;
    size_t floats = 3 * (size_t)offsets[targets];
    add_signs_and_uvs(rig, &prng, mesh);
    mesh->morph_count = targets;
    mesh->morph_offsets = offsets;
    mesh->morph_vertices = vertices;
    mesh->morph_positions = prng_below(&prng, 8) ? random_floats(&prng, floats) : NULL;
    mesh->morph_normals = prng_below(&prng, 4) ? random_floats(&prng, floats) : NULL;
    mesh->morph_tangents = prng_below(&prng, 2) ? random_floats(&prng, floats) : NULL;
    morph_all(rig, &dressing);
    return dressing;
}

void dressing_free(struct dressing *dressing)
{
    const skinlab_mesh *mesh = &dressing->mesh;
    const void *owned[] = {mesh->uvs,
                           mesh->morph_offsets,
                           mesh->morph_vertices,
                           mesh->morph_positions,
                           mesh->morph_normals,
                           mesh->morph_tangents,
                           dressing->weights,
                           dressing->morphed.positions,
                           dressing->morphed.normals,
                           dressing->morphed.tangents};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        free((void *)owned[i]);
}
