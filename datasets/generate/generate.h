/* Seeded rigs of any size. The same values give the same bytes on every machine. */
#ifndef DATASETS_GENERATE_GENERATE_H
#define DATASETS_GENERATE_GENERATE_H

#include "datasets/rig.h"

/* Every generator has the parameters before GENERATE_FIRST_EXTRA. The rest add a fault or morphs,
 * and are 0 by default: a canonical spec names them only when they are set. */
enum generate_parameter {
    GENERATE_VERTICES,
    GENERATE_JOINTS,
    GENERATE_INFLUENCES, /* the most that a vertex has */
    GENERATE_SEED,
    GENERATE_FIRST_EXTRA,
    GENERATE_SPLIT_SEAMS = GENERATE_FIRST_EXTRA,
    GENERATE_HEAD_BLEED,
    GENERATE_SCALED_JOINT,
    GENERATE_MORPHS,
    GENERATE_PARAMETER_COUNT
};

/* What to make besides positions, weights, skeleton and pose, which do not depend on these. */
enum {
    GENERATE_NORMALS = 1 << 0,
    GENERATE_TANGENTS = 1 << 1,
    GENERATE_SURFACE = 1 << 2, /* triangles and UVs */
    GENERATE_EVERYTHING = GENERATE_NORMALS | GENERATE_TANGENTS | GENERATE_SURFACE
};

struct generate_request {
    uint64_t values[GENERATE_PARAMETER_COUNT];
    unsigned parts;
};

struct generator_parameter {
    const char *name; /* as written in a spec; NULL where the generator does not have it */
    uint64_t least, most, fallback;
    uint64_t joints_needed; /* for any value but 0 */
};

struct generator {
    const char *name;
    const char *description;
    struct generator_parameter parameters[GENERATE_PARAMETER_COUNT];
    /* Fills the arrays that `generate` allocated. */
    bool (*build)(const struct generate_request *request, struct rig *rig, struct error *error);
};

/* Ends in NULL. */
extern const struct generator *const generators[];

extern const struct generator humanoid_generator, tube_generator, random_generator;

/* Every parameter at its default, and every part. */
struct generate_request generate_defaults(const struct generator *generator);

/* Fails, at no cost, on a request that `generate` would refuse. */
bool generate_check(const struct generator *generator, const struct generate_request *request,
                    struct error *error);

/* An upper bound on the memory that generating needs, and that the rig then holds. */
uint64_t generate_bytes(const struct generate_request *request);

/* The rig has exactly the vertices and joints asked for, and normalised weights. It is left zeroed
 * on failure. */
bool generate(const struct generator *generator, const struct generate_request *request,
              struct rig *rig, struct error *error);

#endif
