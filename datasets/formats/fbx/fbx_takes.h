/* A take is FBX's clip: a range of time, and layers of curves on objects' properties. */
#ifndef DATASETS_FORMATS_FBX_FBX_TAKES_H
#define DATASETS_FORMATS_FBX_FBX_TAKES_H

#include "datasets/formats/fbx/fbx_curve.h"

enum fbx_blend { FBX_ADD, FBX_REPLACE, FBX_MIX };

/* What one layer does to one property. A track is an array of these, lowest layer first. */
struct fbx_strand {
    struct fbx_curve *curves[3]; /* NULL where the number is constant */
    double constants[3];         /* NaN where the layer leaves it as it is */
    enum fbx_blend blend;
    bool muted;
    bool composes_rotations, multiplies_scales; /* else they blend number by number */
    double weight;                              /* in percent */
    struct fbx_curve *weight_curve;
    /* Where it came from. In 6.1 there is no curve node, and each element has its Default. */
    struct fbx_object *curve_node;
    struct fbx_element *elements[3];
};

struct fbx_take {
    const char *name;
    double start, stop; /* ticks */
    GHashTable *tracks;
};

struct fbx_takes {
    GArray *list; /* of struct fbx_take */
    GHashTable *curves;
};

/* Call fbx_takes_clear even if it fails. */
bool fbx_takes_read(struct fbx_takes *takes, struct fbx_file *file, struct error *error);
void fbx_takes_clear(struct fbx_takes *takes);

/* NULL if the take leaves the property alone. */
const GArray *fbx_take_track(const struct fbx_take *take, const struct fbx_element *owner,
                             const char *property);

/* Layers blend a rotation, given by its order, and a scale in ways of their own. */
enum { FBX_PLAIN_NUMBERS = -1, FBX_SCALE_FACTORS = -2 };

/* `value` comes as the property is at rest. */
void fbx_track_apply(const GArray *track, int meaning, double time, double value[3]);

/* The times in a take at which some tracks may not be smooth. */
struct fbx_corners {
    GArray *times;
    bool varies, jumps;
};

/* With the take's start and stop. Free `times` after use. */
struct fbx_corners fbx_corners_start(const struct fbx_take *take);

/* Accepts a NULL track. */
bool fbx_corners_add(struct fbx_corners *corners, struct fbx_tree *tree, const GArray *track,
                     struct error *error);

#endif
