/* What the fuzzers ask of any rig that a reader accepts. */
#ifndef TESTS_DATASETS_FORMATS_SOUND_RIG_H
#define TESTS_DATASETS_FORMATS_SOUND_RIG_H

#include "datasets/formats/scene/scene.h"

static inline bool is_sound(const struct rig *rig)
{
    bool sound = all_finite(rig->positions, 3 * rig->vertex_count);
    for (size_t i = 0; i < 3 * rig->triangle_count; i++)
        sound &= rig->triangles[i] < rig->vertex_count;
    for (size_t i = 0; i < rig->influence_offsets[rig->vertex_count]; i++)
        sound &= rig->influence_joints[i] < rig->joint_count && rig->influence_weights[i] > 0;
    const struct animation *animation = rig->animation;
    struct error error;
    for (size_t i = 0; i < animation->clip_count; i++)
        sound &= animation_sample(animation, &animation->clips[i], animation->clips[i].duration / 3,
                                  rig->pose, &error);
    return sound;
}

#endif
