/* Turns any function of time into a channel's keys: as few as follow it to about a millionth,
 * between the keys too. Formats whose curves a channel cannot hold, such as those on Euler angles,
 * come through here. */
#ifndef DATASETS_FORMATS_SCENE_BAKE_H
#define DATASETS_FORMATS_SCENE_BAKE_H

#include "datasets/animate/animation.h"

struct bake_source {
    /* Writes channel_width numbers. A rotation is a unit quaternion of either sign. */
    void (*sample)(void *context, double time, double value[4]);
    void *context;
    /* Ascending, from the clip's start to its end; at least one. The function is smooth between. */
    const double *corners;
    size_t corner_count;
    bool jumps; /* whether it may jump at a corner */
    double units_per_second;
    size_t most_keys;
};

/* `channel` comes with its node and path, and gets keys whose time counts from the first corner. If
 * they would be more than `most_keys` it gets none, and the result is false. */
bool bake_channel(const struct bake_source *source, struct channel *channel);

double bezier(double a, double b, double c, double d, double t);
/* With weighted handles, time too is a Bezier curve: from 0 to 1, by `first` and `second`, and
 * never decreasing. This is the parameter at which it reaches `share`. */
double bezier_parameter(double share, double first, double second);

#endif
