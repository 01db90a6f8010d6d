/* One number over time, as FBX defines it. Times are in the file's ticks. */
#ifndef DATASETS_FORMATS_FBX_FBX_CURVE_H
#define DATASETS_FORMATS_FBX_FBX_CURVE_H

#include "datasets/formats/fbx/fbx_objects.h"

/* How a curve goes from a key to the next. */
enum fbx_segment { FBX_HOLD, FBX_HOLD_NEXT, FBX_LINEAR, FBX_CUBIC };

enum { FBX_BEFORE, FBX_AFTER };

struct fbx_key {
    double time;
    float value;
    /* On each side: the slope per tick, and the share of the segment that its handle spans. */
    float slopes[2], weights[2];
    enum fbx_segment segment;
};

struct fbx_extrapolation {
    char kind;      /* Repeat, Mirror, Add up as it repeats, Keep the slope; else constant */
    double repeats; /* may be infinite */
};

struct fbx_curve {
    struct fbx_extrapolation beyond[2];
    bool varies, jumps;
    size_t hint;  /* the key last used */
    size_t count; /* times never decrease */
    struct fbx_key keys[];
};

/* From an AnimationCurve of version 7 or a Channel of 6.1. For g_free; it may have no keys. */
struct fbx_curve *fbx_curve_read(struct fbx_file *file, const struct fbx_element *element,
                                 struct error *error);

/* The curve must have a key. */
double fbx_curve_value(struct fbx_curve *curve, double time);

/* Merges into `times`, ascending doubles, those between start and stop at which the curve may not
 * be smooth: its keys, and their repeats. */
bool fbx_curve_corners(struct fbx_tree *tree, const struct fbx_curve *curve, double start,
                       double stop, GArray *times, struct error *error);

/* The flags of version 7, to which the letters of 6.1 are translated. */
enum {
    FBX_KEY_CONSTANT = 0x2,
    FBX_KEY_CUBIC = 0x8,
    FBX_KEY_NEXT = 0x100, /* of a constant key */
    FBX_KEY_TCB = 0x200,
    FBX_KEY_USER = 0x400,
    FBX_KEY_CLAMP = 0x1000,
    FBX_KEY_TIME_INDEPENDENT = 0x2000,
    FBX_KEY_NO_OVERSHOOT = 0x4000,
    FBX_KEY_WEIGHTED = 0x1000000,
    FBX_KEY_NEXT_WEIGHTED = 0x2000000
};

static inline uint32_t fbx_key_flags(double stored)
{
    return stored > -0x1p32 && stored < 0x1p32 ? (uint32_t)(int64_t)stored : 0;
}

/* Reads KeyAttrDataFloat: four floats for each run of keys. */
bool fbx_key_data_read(struct fbx_tree *tree, const struct fbx_element *element,
                       struct fbx_array *data, struct error *error);

/* Whether the file writes those floats as the integers that have the same bits. */
static inline bool fbx_key_data_is_bits(const struct fbx_tree *tree)
{
    return !tree->binary && tree->version >= 7200;
}

/* A key as the file has it. It describes the segment that follows. */
struct fbx_stored_key {
    double time, value;
    uint32_t flags;
    /* A user's slopes per second at the segment's two ends; for automatic ones, their biases; for
     * TCB, tension, continuity and bias. */
    double data[3];
    double weights[2];
};

/* Takes one key from a list of 6.1, at `*at`. The slopes of a user's key are its values 4 and 5. */
bool fbx_old_key_read(const struct fbx_array *list, size_t *at, int64_t key_version,
                      struct fbx_stored_key *key, struct error *error);

/* Sets a curve's keys, with the slopes that the file leaves to the reader. */
void fbx_curve_set_keys(struct fbx_curve *curve, const struct fbx_stored_key *keys,
                        double ticks_per_second);

#endif
