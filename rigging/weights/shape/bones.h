/* The skeleton as solvers see it. A bone is a joint that may get weight, with a segment to each of
 * its children. It also takes the segments of the joints below it that get none. */
#ifndef RIGGING_WEIGHTS_SHAPE_BONES_H
#define RIGGING_WEIGHTS_SHAPE_BONES_H

#include "rigging/weights/shape/surface.h"

struct segment {
    vec3s from, to;
};

struct bone {
    uint32_t joint;
    size_t segment_count; /* at least 1 */
    struct segment *segments;
};

struct bones {
    size_t count;
    struct bone *list;

    size_t joint_count;
    vec3s *positions; /* of every joint, in the bind pose */
    int32_t *parents;
    uint32_t *order; /* the joints, each after its parent */
    int32_t *owners; /* each joint's own bone, else its nearest ancestor's, else -1 */
};

/* `used` says which joints are bones; NULL makes all. With `skip_outside`, the roots and controls
 * that stand outside the body are not. Free the bones even on failure. */
bool bones_create(struct bones *bones, const struct rig *rig, const struct surface *surface,
                  const bool *used, bool skip_outside, struct error *error);

/* Takes these joints, which have no bone below them, out of the bones, with the way to them. */
void bones_remove(struct bones *bones, const struct surface *surface, const bool *removed);

void bones_free(struct bones *bones);

static inline bool joint_is_bone(const struct bones *bones, size_t joint)
{
    return bones->owners[joint] >= 0 && bones->list[bones->owners[joint]].joint == joint;
}

/* How far along the segment its closest point is, from 0 to 1. */
static inline float segment_share(struct segment segment, vec3s point)
{
    vec3s along = glms_vec3_sub(segment.to, segment.from);
    float reach = glms_vec3_dot(glms_vec3_sub(point, segment.from), along);
    float square = glms_vec3_norm2(along);
    return reach <= 0 ? 0 : reach >= square ? 1 : reach / square;
}

static inline vec3s segment_closest(struct segment segment, vec3s point)
{
    return glms_vec3_lerp(segment.from, segment.to, segment_share(segment, point));
}

vec3s bone_closest(const struct bone *bone, vec3s point);

static inline float bone_distance(const struct bone *bone, vec3s point)
{
    return glms_vec3_distance(point, bone_closest(bone, point));
}

/* Of equals, the first. */
size_t nearest_bone(const struct bones *bones, vec3s point);

/* 1 / distance^4, kept finite on the bone itself. */
static inline double falloff(double distance)
{
    double square = distance * distance + 1e-12;
    return 1 / (square * square);
}

#endif
