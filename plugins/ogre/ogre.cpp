// Ogre's software skinning as a kernel: the peer that skinlab measures itself against.
//
// Ogre takes one influence count per call, so it gets its best case: aligned, packed sources, cut
// into chunks that are each padded to their own largest count and merged with like neighbours.
// Morph targets are added as engines add them, by a vectorised sparse pass into a temporary mesh.
// That mesh holds only the chunks that a target can move.
#include "skinlab.h"

#include <OgreMatrix4.h>
#include <OgreOptimisedUtil.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <memory>
#include <memory_resource>
#include <new>
#include <vector>

namespace
{

// Measured by building with each of 16, 32 and 64 and running `skinlab compare` on the builds.
constexpr size_t chunk_vertices = 32;
constexpr size_t most_influences = 4; // beyond which Ogre is silently wrong
constexpr size_t most_joints = 256;   // it has 8-bit indices
constexpr size_t xyz_bytes = 3 * sizeof(float);

// The caller's allocator, which lets the harness place and evict the mesh as for any kernel.
struct Memory : std::pmr::memory_resource {
    skinlab_allocator allocator{};
    void *do_allocate(size_t bytes, size_t /*alignment*/) override
    {
        void *memory = allocator.allocate(allocator.context, bytes / 64 * 64 + 64, 64);
        return memory ? memory : throw std::bad_alloc();
    }
    void do_deallocate(void *memory, size_t /*bytes*/, size_t /*alignment*/) override
    {
        allocator.release(allocator.context, memory);
    }
    bool do_is_equal(const memory_resource &other) const noexcept override
    {
        return this == &other;
    }
};

using Row = float __attribute__((vector_size(16)));

constexpr size_t unmorphed = SIZE_MAX;

struct Call {
    size_t begin, end, influences, first_slot;
    size_t temporary; // where `begin` is in the temporary mesh, or unmorphed
};

struct Mesh : skinlab_bound {
    Memory memory;
    std::pmr::vector<float> positions{&memory}, normals{&memory}, weights{&memory};
    std::pmr::vector<unsigned char> joints{&memory};
    std::pmr::vector<Ogre::Affine3> inverse_binds{&memory};
    std::pmr::vector<Call> calls{&memory};

    // The temporary mesh at rest: its packed positions, then as many normals. Target t adds the
    // deltas from first_deltas[t] on, each to one aligned vector of it.
    size_t temporary_vertices = 0, temporary_offset = 0;
    std::pmr::vector<Row> rest{&memory}, deltas{&memory};
    std::pmr::vector<uint32_t> delta_places{&memory};
    std::pmr::vector<size_t> first_deltas{&memory};
};

Ogre::Affine3 affine(const float *m)
{
    return {m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14]};
}

// With a spare float, since Ogre loads four at a time.
void pack(std::pmr::vector<float> &packed, const float *xyz, size_t stride, size_t count)
{
    packed.resize(3 * count + 1);
    for (size_t vertex = 0; vertex < count; vertex++)
        std::copy_n(xyz + vertex * (stride / sizeof(float)), 3, &packed[3 * vertex]);
}

size_t influence_count(const skinlab_mesh &mesh, size_t vertex)
{
    return mesh.influence_offsets[vertex + 1] - mesh.influence_offsets[vertex];
}

std::vector<Call> plan_calls(const skinlab_mesh &mesh)
{
    std::vector<bool> moves(mesh.vertex_count / chunk_vertices + 1);
    for (size_t d = 0; mesh.morph_count && d < mesh.morph_offsets[mesh.morph_count]; d++)
        moves[mesh.morph_vertices[d] / chunk_vertices] = true;
    std::vector<Call> calls;
    size_t slots = 0, temporary = 0;
    for (size_t begin = 0; begin < mesh.vertex_count; begin += chunk_vertices) {
        size_t end = std::min(begin + chunk_vertices, mesh.vertex_count), influences = 0;
        for (size_t vertex = begin; vertex < end; vertex++)
            influences = std::max(influences, influence_count(mesh, vertex));
        bool morphed = moves[begin / chunk_vertices];
        if (!calls.empty() && calls.back().influences == influences &&
            (calls.back().temporary != unmorphed) == morphed)
            calls.back().end = end;
        else
            calls.push_back({begin, end, influences, slots, morphed ? temporary : unmorphed});
        temporary += morphed ? chunk_vertices : 0;
        slots += (end - begin) * influences;
    }
    return calls;
}

void fill(Mesh &bound, const skinlab_mesh &mesh, bool with_normals)
{
    pack(bound.positions, mesh.positions, mesh.position_stride, mesh.vertex_count);
    if (with_normals)
        pack(bound.normals, mesh.normals, mesh.normal_stride, mesh.vertex_count);
    bound.inverse_binds.reserve(mesh.joint_count);
    for (size_t joint = 0; joint < mesh.joint_count; joint++)
        bound.inverse_binds.push_back(affine(mesh.inverse_binds + 16 * joint));
    size_t slots = 0;
    for (const Call &call : bound.calls)
        slots += (call.end - call.begin) * call.influences;
    bound.weights.resize(slots);
    bound.joints.resize(slots);
    for (const Call &call : bound.calls) {
        for (size_t vertex = call.begin; vertex < call.end; vertex++) {
            size_t from = mesh.influence_offsets[vertex];
            size_t to = call.first_slot + (vertex - call.begin) * call.influences;
            for (size_t i = 0; i < influence_count(mesh, vertex); i++) {
                bound.weights[to + i] = mesh.influence_weights[from + i];
                bound.joints[to + i] = static_cast<unsigned char>(mesh.influence_joints[from + i]);
            }
        }
    }

    bound.size = sizeof(skinlab_bound);
    bound.bytes_read = (bound.positions.size() + bound.normals.size() + slots) * sizeof(float) +
                       slots + bound.calls.size() * sizeof(Call) +
                       mesh.joint_count * sizeof(Ogre::Affine3);
    bound.bytes = sizeof bound + bound.bytes_read;
    bound.flops = 24 * slots + mesh.vertex_count * (with_normals ? 21 : 6);
    bound.palette_size = mesh.joint_count * (sizeof(Ogre::Affine3) + sizeof(Ogre::Affine3 *));
    bound.palette_alignment = 64;
    bound.granule = chunk_vertices;
}

const Call *call_of(const Mesh &mesh, size_t vertex)
{
    return &*std::partition_point(mesh.calls.begin(), mesh.calls.end(),
                                  [vertex](const Call &call) { return call.end <= vertex; });
}

void fill_morphs(Mesh &bound, const skinlab_mesh &mesh)
{
    for (const Call &call : bound.calls)
        if (call.temporary != unmorphed)
            bound.temporary_vertices = call.temporary + (call.end - call.begin + 3) / 4 * 4;
    size_t attributes = bound.normals.empty() ? 1 : 2, floats = 3 * bound.temporary_vertices;
    bound.rest.resize(attributes * floats / 4 + 1);
    const float *sources[] = {bound.positions.data(), bound.normals.data()};
    for (const Call &call : bound.calls)
        for (size_t a = 0; call.temporary != unmorphed && a < attributes; a++)
            std::copy_n(sources[a] + 3 * call.begin, 3 * (call.end - call.begin),
                        reinterpret_cast<float *>(bound.rest.data()) + a * floats +
                            3 * call.temporary);

    const float *changes[] = {mesh.morph_positions, mesh.morph_normals};
    std::vector<Row> deltas;
    std::vector<uint32_t> places;
    bound.first_deltas.assign(mesh.morph_count + 1, 0);
    for (size_t target = 0; target < mesh.morph_count; target++) {
        std::map<size_t, std::array<float, 4>> sums;
        for (size_t d = mesh.morph_offsets[target]; d < mesh.morph_offsets[target + 1]; d++) {
            const Call *call = call_of(bound, mesh.morph_vertices[d]);
            size_t first = 3 * (call->temporary + mesh.morph_vertices[d] - call->begin);
            for (size_t a = 0; a < attributes; a++)
                for (size_t k = 0, at = a * floats + first; changes[a] && k < 3; k++, at++)
                    sums[at / 4][at % 4] += changes[a][3 * d + k];
        }
        for (const auto &[place, sum] : sums) {
            places.push_back(static_cast<uint32_t>(place));
            deltas.push_back(Row{sum[0], sum[1], sum[2], sum[3]});
        }
        bound.first_deltas[target + 1] = deltas.size();
    }
    bound.deltas.assign(deltas.begin(), deltas.end());
    bound.delta_places.assign(places.begin(), places.end());
    bound.temporary_offset = (bound.palette_size + 63) / 64 * 64;
    bound.palette_size = bound.temporary_offset + bound.rest.size() * sizeof(Row);
    bound.bytes +=
        (bound.rest.size() + deltas.size()) * sizeof(Row) + places.size() * sizeof(uint32_t);
}

// Or the vertex count, where there is none.
size_t first_zero_normal(const skinlab_mesh &mesh)
{
    size_t vertex = 0;
    for (; vertex < mesh.vertex_count; vertex++) {
        const float *n = mesh.normals + vertex * (mesh.normal_stride / sizeof(float));
        if (n[0] == 0 && n[1] == 0 && n[2] == 0)
            break;
    }
    return vertex;
}

skinlab_status decline(skinlab_message *message, const char *what, size_t most, size_t found)
{
    snprintf(message->text, sizeof message->text, "Ogre takes at most %zu %s; this mesh has %zu",
             most, what, found);
    return SKINLAB_DECLINED;
}

skinlab_status bind(const skinlab_mesh *mesh, const skinlab_options *options,
                    skinlab_bound **result, skinlab_message *message)
try {
    if (mesh->joint_count > most_joints)
        return decline(message, "joints", most_joints, mesh->joint_count);
    bool with_normals = options->outputs != SKINLAB_OUTPUTS_POSITIONS;
    if (size_t zero; with_normals && (zero = first_zero_normal(*mesh)) < mesh->vertex_count) {
        snprintf(message->text, sizeof message->text,
                 "Ogre turns a zero normal into NaN; vertex %zu has one", zero);
        return SKINLAB_DECLINED;
    }
    auto bound = std::make_unique<Mesh>();
    bound->memory.allocator = options->allocator;
    std::vector<Call> calls = plan_calls(*mesh);
    bound->calls.assign(calls.begin(), calls.end());
    size_t influences = 0;
    for (const Call &call : bound->calls)
        influences = std::max(influences, call.influences);
    if (influences > most_influences)
        return decline(message, "influences per vertex", most_influences, influences);
    fill(*bound, *mesh, with_normals);
    if (mesh->morph_count)
        fill_morphs(*bound, *mesh);
    *result = bound.release();
    return SKINLAB_OK;
} catch (const std::bad_alloc &) {
    snprintf(message->text, sizeof message->text, "out of memory while binding the mesh");
    return SKINLAB_NO_MEMORY;
}

// The palette is the matrices, the table of pointers to them that Ogre takes, and the temporary
// mesh. Ogre reads three rows of each matrix. Its own product of two matrices is scalar, and would
// take twice as long.
void pose(const skinlab_bound *head, const float *matrices, void *palette)
{
    const auto &inverse_binds = static_cast<const Mesh *>(head)->inverse_binds;
    auto *skin_matrices = static_cast<Ogre::Affine3 *>(palette);
    auto *pointers = reinterpret_cast<Ogre::Affine3 **>(skin_matrices + inverse_binds.size());
    for (size_t joint = 0, count = inverse_binds.size(); joint < count; joint++) {
        const float *m = matrices + 16 * joint;
        const auto *inverse = reinterpret_cast<const Row *>(inverse_binds[joint][0]);
        auto *rows = reinterpret_cast<Row *>(skin_matrices[joint][0]);
        for (int r = 0; r < 3; r++)
            rows[r] = m[r] * inverse[0] + m[4 + r] * inverse[1] + m[8 + r] * inverse[2] +
                      m[12 + r] * inverse[3];
        pointers[joint] = skin_matrices + joint;
    }
}

void morph(const skinlab_bound *head, const float *weights, void *palette)
{
    const Mesh &mesh = *static_cast<const Mesh *>(head);
    auto *temporary = reinterpret_cast<Row *>(static_cast<char *>(palette) + mesh.temporary_offset);
    std::copy(mesh.rest.begin(), mesh.rest.end(), temporary);
    const Row *deltas = mesh.deltas.data();
    const uint32_t *places = mesh.delta_places.data();
    for (size_t target = 0; target + 1 < mesh.first_deltas.size(); target++) {
        float weight = weights[target];
        size_t end = weight != 0 ? mesh.first_deltas[target + 1] : 0;
        for (size_t d = mesh.first_deltas[target]; d < end; d++)
            temporary[places[d]] += weight * deltas[d];
    }
}

float *vertex_at(void *first, size_t stride, size_t vertex)
{
    return reinterpret_cast<float *>(static_cast<char *>(first) + vertex * stride);
}

void skin(const skinlab_bound *head, const void *palette, size_t begin, size_t end,
          const skinlab_output *out, uint32_t /*flags*/)
{
    const Mesh &mesh = *static_cast<const Mesh *>(head);
    const auto *pointers = reinterpret_cast<const Ogre::Affine3 *const *>(
        static_cast<const Ogre::Affine3 *>(palette) + mesh.inverse_binds.size());
    bool with_normals = !mesh.normals.empty();
    Ogre::OptimisedUtil *ogre = Ogre::OptimisedUtil::getImplementation();
    const auto *temporary =
        reinterpret_cast<const float *>(static_cast<const char *>(palette) + mesh.temporary_offset);
    const Call *call = begin < end ? call_of(mesh, begin) : nullptr;
    for (size_t from = begin; from < end; from = call->end, ++call) {
        size_t slot = call->first_slot + (from - call->begin) * call->influences;
        const float *positions = &mesh.positions[3 * from];
        const float *normals = with_normals ? &mesh.normals[3 * from] : nullptr;
        if (call->temporary != unmorphed) {
            positions = temporary + 3 * (call->temporary + from - call->begin);
            normals = with_normals ? positions + 3 * mesh.temporary_vertices : nullptr;
        }
        ogre->softwareVertexSkinning(
            positions, vertex_at(out->positions, out->position_stride, from), normals,
            with_normals ? vertex_at(out->normals, out->normal_stride, from) : nullptr,
            &mesh.weights[slot], &mesh.joints[slot], pointers, xyz_bytes, out->position_stride,
            xyz_bytes, out->normal_stride, call->influences * sizeof(float), call->influences,
            call->influences, std::min(end, call->end) - from);
    }
}

void release(skinlab_bound *bound)
{
    delete static_cast<Mesh *>(bound);
}

#ifdef __x86_64__
constexpr uint32_t cpu_features = SKINLAB_CPU_SSE2;
#else
constexpr uint32_t cpu_features = 0;
#endif

const skinlab_kernel kernel = {
    sizeof(skinlab_kernel),
    "ogre",
    "Ogre's softwareVertexSkinning (128-bit vectors), given its best case",
    cpu_features,
    SKINLAB_CAN_NORMALS | SKINLAB_CAN_MORPH,
    SKINLAB_METHOD_LINEAR,
    bind,
    pose,
    skin,
    release,
    morph,
};

} // namespace

const skinlab_kernel *const *skinlab_kernels(uint32_t abi_version)
{
    static const skinlab_kernel *const kernels[] = {&kernel, nullptr};
    return abi_version == SKINLAB_ABI_VERSION ? kernels : nullptr;
}
