/* A square tube on a few bones, described plainly, and two things to do with one: write it as FBX,
 * and pose it by multiplying out the format's matrices. */
#ifndef TESTS_DATASETS_FORMATS_FBX_CHARACTER_H
#define TESTS_DATASETS_FORMATS_FBX_CHARACTER_H

#include "encoder.h"

#include "datasets/animate/affine.h"

enum property {
    TRANSLATION,
    ROTATION,
    SCALING,
    PRE_ROTATION,
    POST_ROTATION,
    ROTATION_OFFSET,
    ROTATION_PIVOT,
    SCALING_OFFSET,
    SCALING_PIVOT,
    GEOMETRIC_TRANSLATION,
    GEOMETRIC_ROTATION,
    GEOMETRIC_SCALING,
    PROPERTIES,
    SHAPE_PERCENT = PROPERTIES /* for a curve; its model does not matter */
};

enum inheritance { RRSS, RSRS, RRS };
enum { MOST_MODELS = 64, MOST_CURVES = 640 };

struct model {
    const char *name;
    int parent; /* an earlier model, or -1 */
    enum inheritance inheritance;
    int order;
    double values[PROPERTIES][3];
};

struct key {
    double seconds, value;
    char kind;       /* of the segment after it: Linear, Constant, User's slopes, Automatic */
    float slopes[2]; /* per second, at the two ends of that segment */
};

struct curve {
    int model;
    enum property property;
    int axis;
    int layer; /* 0 or 1 */
    size_t key_count;
    struct key *keys;
    bool repeats;
};

struct character {
    /* Model 0 shows the mesh, and the others are bones. */
    struct model models[MOST_MODELS];
    int model_count;
    /* Ring r has points 4r to 4r+3, at (+-0.5, height r / (rings - 1), +-0.5). Its weight passes
     * from bone to bone, in their order. */
    int rings;
    double height;
    int unweighted_rings; /* the last ones */
    bool flat;            /* a normal for each side, and not for each point */
    bool without_mesh, without_skin;
    /* A blend shape that moves point 0 by (4, 0, 0) and, in version 7, by (0, 0, 1) at 50%. */
    bool shape;
    double percent;
    const char *skinning;        /* or NULL. For Blend, every share is 0.25. */
    const char *texture, *image; /* a path, and what is embedded as Base64 or bytes; or NULL */

    double start, stop;
    double layer_weight;
    int blend_mode; /* of layer 1 */
    int curve_count;
    struct curve curves[MOST_CURVES];
};

/* Three rings 2 apart; bones `upper`, `lower` and `hand` at those rings; no curves. */
struct character *character_arm(void);

/* Every order and inheritance, with linear, constant and cubic keys. These bits of the seed allow
 * more. */
enum { UNEVEN_SCALES = 1, MIRRORS = 2, PIVOTS = 4 };
struct character *character_random(guint32 seed);

void character_free(struct character *character);

static inline void character_clear(struct character **character)
{
    character_free(*character);
}

#define SCOPED_CHARACTER __attribute__((cleanup(character_clear))) struct character

struct curve *character_add_curve(struct character *character, int model, enum property property,
                                  int axis, const struct key *keys, size_t key_count);

#define ADD_CURVE(character, model, property, axis, ...)                                           \
    character_add_curve(character, model, property, axis, (struct key[]){__VA_ARGS__},             \
                        G_N_ELEMENTS(((struct key[]){__VA_ARGS__})))

void character_point(const struct character *character, int point, double position[3]);
double character_weight(const struct character *character, int point, int model);

/* These two play layer 0 only, and no automatic keys. A time that is NaN is the rest pose, in which
 * the mesh was bound. */
struct affine character_global(const struct character *character, int model, double seconds);
void character_pose(const struct character *character, int point, double seconds, double posed[3]);

GBytes *character_write(const struct character *character, enum encoding encoding);

#endif
