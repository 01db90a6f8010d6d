#include "datasets/generate/humanoid/face.h"

#include "datasets/generate/prng.h"
#include "support/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

/* Floats that are not negative sort as their bits do. */
static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Writes the indices of the `wanted` smallest distances, ascending. The largest of those distances
 * is found a digit at a time, which takes linear time where sorting would not. */
static void pick_nearest(const float *distances, size_t count, size_t wanted, uint32_t *picked)
{
    uint32_t limit = 0, known = 0;
    for (int shift = 32 - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        size_t tally[DIGITS] = {0};
        for (size_t i = 0; i < count; i++)
            if ((bits_of(distances[i]) & known) == limit)
                tally[bits_of(distances[i]) >> shift & (DIGITS - 1)]++;
        uint32_t digit = 0;
        while (digit < DIGITS - 1 && tally[digit] < wanted)
            wanted -= tally[digit++];
        limit |= digit << shift;
        known |= (uint32_t)(DIGITS - 1) << shift;
    }
    /* What is still wanted comes from those at the limit itself. */
    for (uint32_t i = 0; i < count; i++) {
        bool tied = bits_of(distances[i]) == limit && wanted;
        wanted -= tied;
        if (tied || bits_of(distances[i]) < limit)
            *picked++ = i;
    }
}

/* A bump round one vertex of the face, which fades towards its rim. */
static void shape_target(const struct rig *rig, const uint32_t *face, size_t face_size,
                         float *distances, struct prng *prng, struct morph_target *target)
{
    const float *centre = rig->positions + 3 * (size_t)face[prng_below(prng, (uint32_t)face_size)];
    for (size_t i = 0; i < face_size; i++) {
        distances[i] = 0;
        for (size_t k = 0; k < 3; k++) {
            float step = rig->positions[3 * (size_t)face[i] + k] - centre[k];
            distances[i] += step * step;
        }
    }
    pick_nearest(distances, face_size, target->count, target->vertices);
    float rim = 1e-6f, push[3], tilt[3];
    for (size_t i = 0; i < target->count; i++)
        rim = fmaxf(rim, distances[target->vertices[i]]);
    for (int k = 0; k < 3; k++) {
        push[k] = prng_between(prng, -0.02f, 0.02f);
        tilt[k] = prng_between(prng, -0.15f, 0.15f);
    }
    for (size_t i = 0; i < target->count; i++) {
        float strength = 1 - 0.9f * distances[target->vertices[i]] / rim;
        target->vertices[i] = face[target->vertices[i]];
        for (size_t k = 0; k < 3; k++) {
            target->positions[3 * i + k] = strength * push[k];
            if (target->normals)
                target->normals[3 * i + k] = strength * tilt[k];
        }
    }
}

bool face_add_morphs(struct rig *rig, size_t count, uint64_t seed, struct error *error)
{
    size_t vertices = rig->vertex_count, face_size = (vertices * 15 + 99) / 100;
    bool done = true;
    float *distances = array_allocate(vertices, sizeof *distances, &done), top = 0;
    uint32_t *face = array_allocate(face_size, sizeof *face, &done);
    rig->morphs.list = array_allocate(count, sizeof *rig->morphs.list, &done);
    for (size_t v = 0; v < vertices; v++)
        top = fmaxf(top, rig->positions[3 * v + 1]);
    for (size_t v = 0; done && v < vertices; v++)
        distances[v] = top - rig->positions[3 * v + 1];
    if (done)
        pick_nearest(distances, vertices, face_size, face);

    struct prng prng = {~seed};
    for (uint32_t morph = 0; done && morph < count; morph++) {
        char name[32];
        snprintf(name, sizeof name, "face_%u", morph);
        rig->morphs.list[rig->morphs.count++].name = array_copy(name, strlen(name) + 1, 1, &done);
        struct morph_target *target = morphs_add_target(
            &rig->morphs, morph, face_target_size(vertices), rig->normals, false, error);
        done = done && target;
        if (done)
            shape_target(rig, face, face_size, distances, &prng, target);
    }
    free(distances);
    free(face);
    return done || FAIL(error, "humanoid: out of memory for %zu morph targets", count);
}
