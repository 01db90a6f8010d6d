/* libskinlab: CPU mesh skinning kernels behind one interface.
 *
 *     skinlab_prepare  optional, once per asset: proposes the vertex order that skins fastest
 *     skinlab_bind     once per mesh; may decline, fail, allocate and repack
 *     skinlab_pose     once per frame and instance: pose matrices -> palette
 *     skinlab_morph    the same, for a mesh with morph targets: their weights -> palette
 *     skinlab_skin     a range of vertices: palette -> output
 *     skinlab_release
 *
 * A bound mesh is immutable, so any number of threads and instances share one. The caller owns
 * the palettes and outputs, one per instance. The library starts no thread and has no global state.
 *
 * Vectors are columns. A matrix is 16 floats, column-major, with a last row of 0 0 0 1.
 *
 * Every struct that may grow starts with `size`: set it to the struct's sizeof and zero the fields
 * you do not use. Fields are only ever appended, and zero always means the default. */
#ifndef SKINLAB_H
#define SKINLAB_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Only a build of the DLL itself defines SKINLAB_EXPORT. Its users define nothing. */
#if defined(_WIN32) && defined(SKINLAB_EXPORT)
#define SKINLAB_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SKINLAB_API __attribute__((visibility("default")))
#else
#define SKINLAB_API
#endif

/* Changes only if a struct here changes other than by appending. */
#define SKINLAB_ABI_VERSION 1u

#define SKINLAB_MAX_JOINTS 65535u
#define SKINLAB_MAX_MORPHS 65535u

typedef enum skinlab_status {
    SKINLAB_OK = 0,
    SKINLAB_DECLINED = 1, /* a valid request that this kernel or this CPU does not take */
    SKINLAB_INVALID = 2,  /* the mesh or the options break a rule of this header */
    SKINLAB_NO_MEMORY = 3
} skinlab_status;

/* Why a call did not return SKINLAB_OK, as a terminated string. */
typedef struct skinlab_message {
    char text[256];
} skinlab_message;

/* The mesh in its bind pose. Nothing here is used after skinlab_bind returns. */
typedef struct skinlab_mesh {
    size_t size;
    size_t vertex_count;
    size_t joint_count; /* 1 to SKINLAB_MAX_JOINTS */

    /* Finite xyz per vertex, a stride apart: a multiple of 4 bytes, or 0 for 12. Normals and
     * tangents are read only if the options ask for them. */
    const float *positions;
    const float *normals;
    const float *tangents;
    size_t position_stride;
    size_t normal_stride;
    size_t tangent_stride;

    /* Vertex v has the influences from influence_offsets[v] up to influence_offsets[v + 1]: at
     * least one, in any order. Its weights are not negative and sum to 1; skinlab_bind refuses a
     * sum that is off by more than 1e-3. A joint named twice adds up. */
    const uint32_t *influence_offsets;
    const uint16_t *influence_joints;
    const float *influence_weights;

    const float *inverse_binds; /* a matrix per joint */

    /* A float per vertex, a stride apart (a multiple of 4 bytes, or 0 for 4), which is negative
     * where the bitangent is mirrored. NULL if it never is. Only packed tangents carry it. For
     * glTF's xyzw tangents, pass `tangents + 3` and 16. */
    const float *tangent_signs;
    size_t tangent_sign_stride;

    /* options.uv_size bytes per vertex, in any format, a stride apart (0 for that size). */
    const void *uvs;
    size_t uv_stride;

    /* Morph target t has the deltas from morph_offsets[t] up to morph_offsets[t + 1]: any number,
     * in any order. Delta d moves vertex morph_vertices[d] by the finite xyz at 3 * d in each array
     * below, times the target's weight, before the vertex is skinned. A vertex named twice adds up.
     * An array that is NULL moves nothing. */
    size_t morph_count; /* up to SKINLAB_MAX_MORPHS */
    const uint32_t *morph_offsets;
    const uint32_t *morph_vertices;
    const float *morph_positions;
    const float *morph_normals;
    const float *morph_tangents;
} skinlab_mesh;

typedef enum skinlab_outputs {
    SKINLAB_OUTPUTS_POSITIONS = 0,
    SKINLAB_OUTPUTS_NORMALS = 1, /* with positions */
    SKINLAB_OUTPUTS_TANGENTS = 2 /* with positions and normals */
} skinlab_outputs;

/* A normal is the weighted sum of A n. A tangent always takes the 3x3 for A, and is renormalised
 * when normals are. Renormalising is good to 1e-3 per coordinate, and leaves zero as zero. */
typedef enum skinlab_normal_rule {
    SKINLAB_NORMALS_UNIT = 0, /* A is the skin matrix's 3x3; renormalised */
    SKINLAB_NORMALS_RAW = 1,  /* the same, not renormalised */
    /* A is that 3x3's inverse transpose, or zero where its determinant is at most
     * SKINLAB_SINGULAR times the product of its columns' lengths; renormalised */
    SKINLAB_NORMALS_INVERSE_TRANSPOSE = 2
} skinlab_normal_rule;

#define SKINLAB_SINGULAR 1e-6

/* How normals and tangents are written. A packed coordinate is clamped to -1..1, scaled, rounded to
 * the nearest whole number and stored in two's complement. Its w is 0 for a normal, and the sign,
 * 1 or -1, for a tangent. */
typedef enum skinlab_directions {
    SKINLAB_DIRECTIONS_FLOAT = 0, /* 12 bytes: xyz */
    /* 4 bytes: a uint32_t with x, y and z times 511 in bits 0-9, 10-19 and 20-29, and w in the last
     * two. This is GL_INT_2_10_10_10_REV, and VK_FORMAT_A2B10G10R10_SNORM_PACK32. */
    SKINLAB_DIRECTIONS_SNORM10 = 1,
    SKINLAB_DIRECTIONS_SNORM16 = 2 /* 8 bytes: x, y, z and w times 32767, an int16_t each */
} skinlab_directions;

/* A ceiling on the instruction set: the kernel acts as on a CPU with no more than this. */
typedef enum skinlab_isa {
    SKINLAB_ISA_NATIVE = 0, /* no ceiling */
    SKINLAB_ISA_SCALAR = 1,
    SKINLAB_ISA_SSE = 2,  /* 128-bit vectors: SSE2, NEON or SIMD128 */
    SKINLAB_ISA_AVX2 = 3, /* with FMA */
    SKINLAB_ISA_AVX512 = 4
} skinlab_isa;

typedef struct skinlab_allocator {
    /* Returns NULL on failure. `bytes` is a non-zero multiple of `alignment`, a power of two. */
    void *(*allocate)(void *context, size_t bytes, size_t alignment);
    void (*release)(void *context, void *memory);
    void *context;
} skinlab_allocator;

typedef struct skinlab_options {
    size_t size;
    skinlab_outputs outputs;
    skinlab_normal_rule normal_rule;
    skinlab_isa max_isa;
    skinlab_allocator allocator; /* zeroed: the C library's */
    /* The stride that skinlab_skin will be given for positions, or 0 for 12. It is a hint: any
     * stride works, but a vertex buffer is filled faster by a kernel that expected one. */
    size_t output_stride;

    skinlab_directions directions;
    uint32_t bounds; /* not 0: skinlab_skin also returns the box of the positions */
    size_t uv_size;  /* 4 or 8: skinlab_skin also copies mesh.uvs, to write whole vertices */
} skinlab_options;

/* The least and greatest of each coordinate. With no vertices, min is infinity and max minus that.
 */
typedef struct skinlab_box {
    float min[3];
    float max[3];
} skinlab_box;

/* Where vertex 0 goes, whatever range is skinned. A position is three floats; the options give the
 * size of a direction and of a uv. Each attribute's stride is its size or more, or 0 for its size.
 * Pointers and strides may have any alignment. No other byte is read or written, so attributes may
 * interleave with each other and with your own.
 *
 * A whole vertex is one whose attributes follow each other in this order, with no gap within it or
 * before the next. Those are written in full cache lines, which is the fastest way to fill a vertex
 * buffer. A position, a SNORM10 normal and tangent and a uv of 4 bytes make one of 24 bytes. */
typedef struct skinlab_output {
    size_t size;
    void *positions;
    void *normals;
    void *tangents;
    size_t position_stride;
    size_t normal_stride;
    size_t tangent_stride;

    void *uvs;
    size_t uv_stride;
    /* With options.bounds, each call sets this to the exact box of the positions that it wrote. So
     * each thread needs its own; skinlab_merge_boxes joins them. */
    skinlab_box *box;
} skinlab_output;

/* Flags of skinlab_skin. They never change the bytes written; kernels ignore unknown ones. */
enum {
    /* The output will have left the cache before it is read, as with a crowd or a huge mesh. A
     * kernel may then bypass the cache, and fences its stores before it returns. */
    SKINLAB_SKIN_STREAM = 1 << 0
};

/* Bits of skinlab_kernel.cpu_features. */
enum {
    SKINLAB_CPU_SSE2 = 1 << 0,
    SKINLAB_CPU_AVX2 = 1 << 1,
    SKINLAB_CPU_FMA = 1 << 2,
    SKINLAB_CPU_AVX512 = 1 << 3, /* F, VL, BW and DQ */
    SKINLAB_CPU_NEON = 1 << 4,
    SKINLAB_CPU_SIMD128 = 1 << 5 /* WebAssembly's */
};

/* Bits of skinlab_kernel.capabilities: what a kernel does besides positions. skinlab_bind declines
 * the rest on its behalf. One that cannot pack or bound can be bound without those options, and be
 * followed by skinlab_pack or skinlab_find_box. */
enum {
    SKINLAB_CAN_NORMALS = 1 << 0,
    SKINLAB_CAN_TANGENTS = 1 << 1,
    SKINLAB_CAN_RAW_NORMALS = 1 << 2,
    SKINLAB_CAN_INVERSE_TRANSPOSE = 1 << 3,
    SKINLAB_CAN_SNORM10 = 1 << 4,
    SKINLAB_CAN_SNORM16 = 1 << 5,
    SKINLAB_CAN_UVS = 1 << 6,
    SKINLAB_CAN_BOUNDS = 1 << 7,
    SKINLAB_CAN_MORPH = 1 << 8 /* it has a `morph` */
};

typedef enum skinlab_method {
    SKINLAB_METHOD_LINEAR = 0,
    /* Skin matrices must be rigid. Each quaternion is blended with the sign that agrees with the
     * vertex's heaviest influence, the first of equals. Directions are rotated, and renormalised
     * unless the rule is SKINLAB_NORMALS_RAW. */
    SKINLAB_METHOD_DUAL_QUATERNION = 1
} skinlab_method;

typedef struct skinlab_kernel skinlab_kernel;

/* A mesh as one kernel holds it. The kernel's own struct starts with this one. */
typedef struct skinlab_bound {
    size_t size;
    /* Whose pose, skin and release take it. A kernel's bind leaves this NULL, unless it handed the
     * mesh on to another kernel. */
    const skinlab_kernel *kernel;
    size_t bytes;             /* memory held until release */
    size_t palette_size;      /* a multiple of the alignment, in the built-in kernels */
    size_t palette_alignment; /* a power of two */
    size_t granule;           /* ranges start on multiples of this many vertices */
    const char *choice;       /* what bind chose, in words, or NULL */

    /* What skinning every vertex once reads of `bytes`, and the floating-point operations that it
     * executes, a multiply-add counting two. 0 where the kernel does not say. */
    size_t bytes_read;
    uint64_t flops;
} skinlab_bound;

/* The functions are those below, with the defaults filled in: a kernel sees only meshes that
 * passed validation, options that it is capable of, an allocator, and no stride of 0. The exception
 * is the output of a kernel that can pack or copy uvs: there, the strides of directions and uvs
 * come as the caller gave them. */
struct skinlab_kernel {
    size_t size;
    const char *name;
    const char *description; /* one line */
    uint32_t cpu_features;   /* SKINLAB_CPU_ bits that it needs */
    uint32_t capabilities;   /* SKINLAB_CAN_ bits */
    skinlab_method method;
    skinlab_status (*bind)(const skinlab_mesh *mesh, const skinlab_options *options,
                           skinlab_bound **bound, skinlab_message *message);
    void (*pose)(const skinlab_bound *bound, const float *matrices, void *palette);
    void (*skin)(const skinlab_bound *bound, const void *palette, size_t begin, size_t end,
                 const skinlab_output *output, uint32_t flags);
    void (*release)(skinlab_bound *bound);
    void (*morph)(const skinlab_bound *bound, const float *weights, void *palette);
};

/* A vertex order that skinlab_prepare proposes. */
typedef struct skinlab_order {
    size_t size;
    size_t vertex_count; /* the mesh's, and the padding */
    /* New vertex v is a copy of old vertex sources[v], in every attribute and influence. Padding
     * repeats old vertices, never one that a morph target moves, and no triangle will use it. */
    const uint32_t *sources;
    /* Old vertex v is now remap[v]. Apply it to your index buffer and to mesh.morph_vertices. */
    const uint32_t *remap;
} skinlab_order;

/* Every kernel built for this architecture, ending in NULL; or NULL if `abi_version` is not one
 * that the library speaks. A plugin is a shared object that exports this one function. */
SKINLAB_API const skinlab_kernel *const *skinlab_kernels(uint32_t abi_version);

/* The built-in kernel of that name, or NULL. "auto" takes any valid mesh on any CPU. */
SKINLAB_API const skinlab_kernel *skinlab_find_kernel(const char *name);

/* The SKINLAB_CPU_ bits that this CPU has, up to the ceiling. */
SKINLAB_API uint32_t skinlab_cpu_features(skinlab_isa max_isa);

/* Proposes an order that puts vertices with the same joints side by side. Reorder your mesh by it,
 * then bind as usual. It depends on the influences, the positions and the morph targets, and on
 * nothing else: it is the same on every CPU, and suits every job. The time is near-linear.
 * Of `options`, only the allocator is used; it and `message` may be NULL. Unless the status is
 * SKINLAB_OK, *order is NULL. */
SKINLAB_API skinlab_status skinlab_prepare(const skinlab_mesh *mesh, const skinlab_options *options,
                                           skinlab_order **order, skinlab_message *message);

/* Accepts NULL. */
SKINLAB_API void skinlab_release_order(skinlab_order *order);

/* Validates the mesh and lets the kernel repack it. `options` and `message` may be NULL. Unless
 * the status is SKINLAB_OK, *bound is NULL and nothing stays allocated. The built-in kernels need
 * up to 128 KiB of stack. */
SKINLAB_API skinlab_status skinlab_bind(const skinlab_kernel *kernel, const skinlab_mesh *mesh,
                                        const skinlab_options *options, skinlab_bound **bound,
                                        skinlab_message *message);

/* Fills `palette`, of bound->palette_size bytes at bound->palette_alignment, from a global pose
 * matrix per joint. A joint's skin matrix is its pose times its inverse bind. The palette keeps no
 * pointer to `matrices`. */
SKINLAB_API void skinlab_pose(const skinlab_bound *bound, const float *matrices, void *palette);

/* Puts a weight per morph target into `palette`, which keeps no pointer to them. A mesh with morph
 * targets needs both this and skinlab_pose before it is skinned, in either order; neither undoes
 * the other. Weights are any finite numbers, and a target of weight zero is skipped. In the
 * built-in kernels the deltas are added by skinlab_skin, for its own range only. */
SKINLAB_API void skinlab_morph(const skinlab_bound *bound, const float *weights, void *palette);

/* Skins the vertices from `begin` up to `end`. `begin` is a multiple of bound->granule; `end` is
 * anywhere up to the vertex count. Disjoint ranges may run at once on any threads, and give the
 * same bytes as one call. The built-in kernels need up to 32 KiB of stack, or 56 KiB for a mesh
 * with morph targets. */
SKINLAB_API void skinlab_skin(const skinlab_bound *bound, const void *palette, size_t begin,
                              size_t end, const skinlab_output *output, uint32_t flags);

/* Accepts NULL. */
SKINLAB_API void skinlab_release(skinlab_bound *bound);

/* Grows `box` to hold `other`. */
SKINLAB_API void skinlab_merge_boxes(skinlab_box *box, const skinlab_box *other);

/* The separate pass for a kernel that cannot pack. It reads any range of skinned `floats`, and
 * writes `output` as skinlab_skin would under `options`, with the uvs and the box if they ask for
 * them. It takes the tangents' signs and the uvs from `mesh`, and checks nothing. The two outputs
 * do not overlap, except that they may have the very same positions. It is fastest where `floats`
 * has strides of 12. */
SKINLAB_API void skinlab_pack(const skinlab_mesh *mesh, const skinlab_options *options,
                              const skinlab_output *floats, size_t begin, size_t end,
                              const skinlab_output *output, uint32_t flags);

/* The separate pass for a kernel that cannot bound: sets *output->box from the positions that any
 * range of `output` holds. */
SKINLAB_API void skinlab_find_box(const skinlab_output *output, size_t begin, size_t end,
                                  skinlab_isa max_isa);

#ifdef __cplusplus
}
#endif

#endif
