#include "harness/measure/poses.h"

#include <glib.h>
#include <stdlib.h>

#include "datasets/animate/morphing.h"
#include "datasets/animate/poses.h"
#include "datasets/animate/reference.h"
#include "datasets/generate/prng.h"
#include "datasets/vector.h"

#define MOST_BASES 16

/* Up to 7 degrees about each axis, and 2% of the mesh along each: thousands of tolerances. */
#define MOST_TURN 0.06f
#define MOST_SHIFT 0.02f

/* A box from so many vertices is a little small, which makes the tolerance a little strict. */
#define BOX_VERTICES 100000

static bool measure_diagonal(struct poses *poses, struct error *error)
{
    const struct rig *rig = poses->rig;
    struct reference *reference =
        reference_create(rig, poses->bases, (struct reference_job){0}, error);
    if (!reference)
        return false;
    double low[3] = {0}, high[3] = {0}, position[3];
    for (size_t vertex = 0; vertex < rig->vertex_count;
         vertex += rig->vertex_count / BOX_VERTICES | 1) {
        reference_position(reference, vertex, position);
        for (int k = 0; k < 3; k++) {
            low[k] = vertex ? MIN(low[k], position[k]) : position[k];
            high[k] = vertex ? MAX(high[k], position[k]) : position[k];
        }
    }
    reference_free(reference);
    vector_add_scaled(high, -1, low);
    poses->diagonal = vector_length(high);
    return true;
}

bool poses_create(struct poses *poses, const struct rig *rig, skinlab_method method,
                  size_t instances, struct error *reason)
{
    size_t count = MIN(2 * instances, MOST_BASES);
    *poses = (struct poses){rig, count, pose_cycle_create(rig, count, reason), 0};
    if (poses->bases &&
        (method == SKINLAB_METHOD_LINEAR || poses_make_rigid(rig, poses->bases, count, reason)) &&
        measure_diagonal(poses, reason))
        return true;
    poses_free(poses);
    return false;
}

void poses_free(struct poses *poses)
{
    free(poses->bases);
    *poses = (struct poses){0};
}

/* Three numbers from -most to most. */
static void draw(struct prng *prng, float most, float values[3])
{
    uint64_t bits = prng_next(prng);
    for (int k = 0; k < 3; k++)
        values[k] = most * ((float)(bits >> 21 * k & 0x1fffff) * 0x1p-20f - 1);
}

void poses_joint(const struct poses *poses, uint64_t frame, size_t instance, size_t joint,
                 float matrix[16])
{
    size_t pose = (frame + 2 * instance) % poses->base_count;
    const float *base = poses->bases + 16 * (pose * poses->rig->joint_count + joint);
    if (frame == 0) {
        memcpy(matrix, base, 16 * sizeof *matrix);
        return;
    }
    struct prng prng = {frame};
    prng.state = prng_next(&prng) + (instance << 16 | joint);
    float axis[3], shift[3];
    draw(&prng, MOST_TURN, axis);
    draw(&prng, MOST_SHIFT * (float)poses->diagonal, shift);

    /* The rotation of the quaternion (x, y, z, 1), so a rigid pose stays rigid. */
    float x = axis[0], y = axis[1], z = axis[2], s = 2 / (1 + x * x + y * y + z * z);
    const float turn[3][4] = {{1 - s * (y * y + z * z), s * (x * y + z), s * (x * z - y), 0},
                              {s * (x * y - z), 1 - s * (x * x + z * z), s * (y * z + x), 0},
                              {s * (x * z + y), s * (y * z - x), 1 - s * (x * x + y * y), 0}};
    float moved[16] = {[12] = base[12] + shift[0], base[13] + shift[1], base[14] + shift[2], 1};
    for (size_t c = 0; c < 12; c += 4)
        for (size_t k = 0; k < 4; k++)
            moved[c + k] =
                turn[0][k] * base[c] + turn[1][k] * base[c + 1] + turn[2][k] * base[c + 2];
    memcpy(matrix, moved, sizeof moved);
}

void poses_morph(const struct poses *poses, uint64_t frame, size_t instance, float *weights)
{
    morph_frame_weights(poses->rig->morphs.target_count,
                        prng_next(&(struct prng){frame}) + instance, weights);
}

size_t pose_floats(const struct rig *rig)
{
    return 16 * (rig->joint_count + (rig->morphs.target_count + 15) / 16);
}

void poses_write(const struct poses *poses, uint64_t frame, size_t instance, float *pose)
{
    for (size_t joint = 0; joint < poses->rig->joint_count; joint++)
        poses_joint(poses, frame, instance, joint, pose + 16 * joint);
    poses_morph(poses, frame, instance, pose + 16 * poses->rig->joint_count);
}
