/* The block stream: what bind writes (blocks/pack.c) and skin reads (blocks/walk.h).
 *
 * A block is as many vertices as a vector has lanes, and a row is one vector: a float for each of
 * them. The mesh is cut into windows of consecutive vertices. A window is one piece of memory:
 *
 *     steps     | UNION 0 a | UNION 2 a b-a c-a | PAIR 1 a b-a | GATHER 2 joints.. | END  16 bits
 *                     |            |                 |   |           |
 *     weights         |          w(b) w(c)        w(b) w(b)      w(1st) w(2nd)            rows
 *                     |            |                 |   |           |
 *     vertices     [block]      [block]         [block] [block]   [block]                 rows
 *                                  |
 *                x y z | normal x y z | tangent x y z | tangent sign | uv words
 *
 *     tables    only if sorted: each vertex's place on the stage; each lane's vertex      16 bits
 *
 * Skin reads the three lists side by side, from start to end. A step is its kind, its number of
 * rows of weights per block, and the palette entries that those weights multiply. A block has only
 * the rows that the job needs.
 *
 * Weights sum to 1, so a blend of joints a, b and c is A + w(b) (B - A) + w(c) (C - A). That needs
 * no weight and no multiplication for the base joint a, provided that pose makes the differences.
 * So the palette has more entries than joints, each a matrix:
 *
 *     joints | zero | differences
 *
 * After the entries come as many normal matrices, or a dual quaternion per joint, if the job needs
 * them; and then the weights of the morph targets. */
#ifndef SKINLAB_BLOCKS_LAYOUT_H
#define SKINLAB_BLOCKS_LAYOUT_H

#include "bound.h"

enum {
    /* A mesh's windows are as long as its granule, and at most this, for positions alone. With more
     * in a vertex, they are short. */
    WINDOW_VERTICES = 1536,
    SHORT_WINDOW = WINDOW_VERTICES / 3,
    LEAST_LANES = 4,
    MOST_LANES = 16,
    /* skinlab_prepare puts twins this far apart. So with this many lanes, those of AVX2, one block
     * often repeats another, and there are steps for that. */
    TWIN_LANES = 8,
    WORD_BYTES = 4,
    QUAD_BYTES = 16 /* four words, or 128 bits */
};

enum step_kind {
    /* The entries are a base, then one per row, shared by all lanes. A lane that does not use a
     * joint has a weight of zero for it. With no rows, the block is rigid. */
    STEP_UNION,
    /* A union that is written twice, because the next block has its twins and is left out of the
     * stream. Only for positions alone. */
    STEP_UNION_TWICE,
    /* A union for a job whose normals take the inverse transpose, and so a second blend. */
    STEP_INVERSE_UNION,
    /* A row per influence slot, with a joint for each of its lanes. It needs no locality. */
    STEP_GATHER,
    /* A joint per row, as dual quaternions. Each lane's heaviest weight is negated. */
    STEP_QUATERNIONS,

    /* A union of two blocks, whose rows of weights alternate. They share each broadcast. */
    STEP_PAIR,
    STEP_PAIR_TWICE,
    /* A union that also serves the next block, which has the same weights, lane by lane. Only for
     * positions with normals. */
    STEP_ECHO,

    /* These two are only their kind. */
    STEP_END,
    STEP_MORPHED /* The blocks that follow are read from a copy that has the morph targets added. */
};

/* A step's blocks in the list of vertices, and those of them that have weights of their own. */
INLINE size_t step_blocks(enum step_kind kind)
{
    return kind >= STEP_PAIR ? 2 : 1;
}

INLINE size_t weighted_blocks(enum step_kind kind)
{
    return kind == STEP_PAIR || kind == STEP_PAIR_TWICE ? 2 : 1;
}

enum { STEP_KIND, STEP_ROWS, STEP_ENTRIES }; /* a step's numbers, in order */

INLINE size_t step_numbers(enum step_kind kind, size_t rows, size_t lanes)
{
    return STEP_ENTRIES + (kind == STEP_GATHER        ? rows * lanes
                           : kind == STEP_QUATERNIONS ? rows
                                                      : 1 + rows);
}

/* What one morph target adds to one window: a delta for every lane of the blocks that it moves. */
struct patch {
    uint16_t target;
    uint16_t block_count;
    uint32_t first; /* of its blocks, in the window's lists */
};

struct window {
    const uint16_t *steps;
    const float *weights;
    const float *vertices;
    /* Both are NULL if the lanes are in the caller's order. A window that is planned for a vertex
     * buffer has no twins, and also knows the vertex in each lane. */
    const uint16_t *table;
    const uint16_t *lane_vertices;
    size_t block_count;
    size_t bytes; /* from `steps` on */

    size_t patch_count;
    const struct patch *patches;
    size_t unmoved_blocks;         /* before STEP_MORPHED */
    const uint16_t *patch_offsets; /* each patch's blocks, in floats from there */
    const float *deltas;           /* for each of those blocks, its first blocks.delta_rows rows */
};

/* A palette entry that pose makes from two joints. */
struct difference {
    uint16_t joint, base;
};

/* What skinning a vertex gives, as options of skinlab.h. */
struct format {
    unsigned attributes;
    skinlab_directions directions;
    unsigned uv_words;
    bool unit;
    bool bounds;
};

struct blocks {
    struct bound bound;
    struct format format;
    struct window *windows;
    const uint16_t *plain_table, *plain_vertices; /* for windows in the caller's order */

    size_t entry_count;
    size_t difference_count;
    struct difference *differences;
    size_t morph_count;
    size_t morph_weights; /* where they start in the palette, in floats */
    unsigned delta_rows;

    char choice[192];
};

INLINE struct format format_of(const skinlab_options *options)
{
    return (struct format){
        .attributes = options->outputs + 1,
        .directions = options->outputs ? options->directions : SKINLAB_DIRECTIONS_FLOAT,
        .uv_words = (unsigned)options->uv_size / WORD_BYTES,
        .unit = options->normal_rule != SKINLAB_NORMALS_RAW,
        .bounds = options->bounds,
    };
}

INLINE bool is_floats(struct format format)
{
    return format.directions == SKINLAB_DIRECTIONS_FLOAT && format.uv_words == 0;
}

INLINE bool is_positions(struct format format)
{
    return format.attributes == 1 && format.uv_words == 0;
}

INLINE bool has_signs(struct format format)
{
    return format.attributes > TANGENT && format.directions != SKINLAB_DIRECTIONS_FLOAT;
}

/* Of a block in the list of vertices. */
INLINE unsigned block_rows(struct format format)
{
    return 3 * format.attributes + has_signs(format) + format.uv_words;
}

/* Of a skinned vertex. */
INLINE unsigned vertex_words(struct format format)
{
    unsigned direction_words = (unsigned)direction_size(format.directions) / WORD_BYTES;
    return 3 + (format.attributes - 1) * direction_words + format.uv_words;
}

/* The vertex of 24 bytes, which has loops of its own, as floats have. */
enum { PACKED_VERTEX_WORDS = 6 };

INLINE bool is_packed_vertex(struct format format)
{
    return format.attributes == 3 && format.directions == SKINLAB_DIRECTIONS_SNORM10 &&
           format.uv_words == 1;
}

/* Whether an instruction set has loops just for this format, by its block_isa.specialised. Only
 * those take steps of two blocks. */
INLINE bool has_own_loops(struct format format, unsigned specialised)
{
    return format.attributes <= specialised && (is_floats(format) || is_packed_vertex(format));
}

/* Whether they include one that writes each lane to its own place in a vertex buffer. */
INLINE bool can_scatter(struct format format, unsigned specialised)
{
    return has_own_loops(format, specialised) && is_floats(format) && format.attributes > 1;
}

/* The stage holds a sorted window's results, in L1, until they are copied out in order. It has up
 * to three planes, each with a quad per lane. The one plane of a long window runs on into the
 * room of the others. */
enum { STAGE_PLANES = 3, STAGE_PITCH = SHORT_WINDOW * QUAD_BYTES };

/* Where a lane, counted through the window's blocks, is in a plane. Four rows are transposed within
 * each quad, so lane 4 q + i of a block lands in quad q of its vector i. */
INLINE uint16_t stage_offset(size_t place, size_t lanes)
{
    size_t lane = place & (lanes - 1);
    return (uint16_t)(QUAD_BYTES * (place - lane + lane % 4 * (lanes / 4) + lane / 4));
}

/* All that an instruction set provides; blocks/kernel.h defines one. */
struct block_isa {
    const skinlab_kernel *kernel;
    size_t lanes;
    /* The most attributes for which it has loops of their own; 0 where it has no vectors. */
    unsigned specialised;
    /* skinlab_pack and skinlab_find_box, with the defaults filled in. */
    void (*pack)(const skinlab_mesh *mesh, struct format format, const skinlab_output *floats,
                 size_t begin, size_t end, const skinlab_output *output, uint32_t flags);
    void (*find_box)(const skinlab_output *output, size_t begin, size_t end);
};

/* The widest that this CPU runs under the ceiling. There always is one. */
const struct block_isa *skinlab_widest_blocks(skinlab_isa max_isa);

enum block_style {
    BLOCKS_PLAIN, /* joint unions in the caller's order */
    BLOCKS_TUNED, /* whatever costs least */
    BLOCKS_QUATERNIONS
};

skinlab_status skinlab_blocks_bind(const struct block_isa *isa, enum block_style style,
                                   const skinlab_mesh *mesh, const skinlab_options *options,
                                   skinlab_bound **result, skinlab_message *message);

#endif
