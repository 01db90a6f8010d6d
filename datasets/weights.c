#include "datasets/weights.h"

#include "datasets/input_limits.h"
#include "support/array.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double sum_weights(const struct rig *rig, uint32_t begin, uint32_t end)
{
    double sum = 0;
    for (uint32_t i = begin; i < end; i++)
        sum += rig->influence_weights[i];
    return sum;
}

struct weight_faults rig_weight_faults(const struct rig *rig)
{
    struct weight_faults faults = {0};
    for (size_t v = 0; v < rig->vertex_count; v++) {
        double sum = sum_weights(rig, rig->influence_offsets[v], rig->influence_offsets[v + 1]);
        /* 0.33 three times is 0.99 as typed, though not as floats. */
        bool off = fabs(sum - 1) > WEIGHT_SUM_TOLERANCE + FLT_EPSILON;
        faults.unweighted += sum == 0;
        faults.unnormalised += sum != 0 && off;
    }
    return faults;
}

/* `slots` remembers where each joint was last written, which finds repeats in linear time. */
static void compact_and_scale(struct rig *rig, uint32_t *slots)
{
    uint32_t begin = 0, kept = 0;
    for (size_t v = 0; v < rig->vertex_count; v++) {
        uint32_t end = rig->influence_offsets[v + 1], first = kept;
        double sum = sum_weights(rig, begin, end);
        /* A sum that is 1 but for rounding is left alone, so normalising twice changes nothing. */
        double scale = sum == 0 || fabs(sum - 1) <= FLT_EPSILON ? 1 : 1 / sum;
        for (uint32_t i = begin; i < end; i++) {
            uint16_t joint = rig->influence_joints[i];
            float weight = (float)(rig->influence_weights[i] * scale);
            uint32_t slot = slots[joint];
            if (slot >= first && slot < kept && rig->influence_joints[slot] == joint) {
                rig->influence_weights[slot] += weight;
            } else if (weight > 0) {
                slots[joint] = kept;
                rig->influence_joints[kept] = joint;
                rig->influence_weights[kept++] = weight;
            }
        }
        rig->influence_offsets[v + 1] = kept;
        begin = end;
    }
}

static bool add_still_joint(struct rig *rig, struct error *error)
{
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    size_t joint = rig->joint_count;
    if (joint == LIMIT_JOINTS)
        return FAIL(error,
                    "vertices without weight need a joint of their own, past the limit of %u",
                    LIMIT_JOINTS);
    bool grown = true;
    rig->inverse_binds = array_resize(rig->inverse_binds, joint + 1, sizeof identity, &grown);
    rig->pose = array_resize(rig->pose, joint + 1, sizeof identity, &grown);
    if (rig->parents)
        rig->parents = array_resize(rig->parents, joint + 1, sizeof *rig->parents, &grown);
    if (rig->joint_names)
        rig->joint_names = array_resize(rig->joint_names, joint + 1, sizeof(char *), &grown);
    if (grown && rig->joint_names) {
        rig->joint_names[joint] = string_copy("unweighted");
        grown = rig->joint_names[joint];
    }
    if (!grown)
        return FAIL(error, "out of memory for %zu joints", joint + 1);
    memcpy(rig->inverse_binds + 16 * joint, identity, sizeof identity);
    memcpy(rig->pose + 16 * joint, identity, sizeof identity);
    if (rig->parents)
        rig->parents[joint] = -1;
    rig->joint_count++;
    return !rig->animation || animation_add_still_joint(rig->animation, error);
}

/* Gives the last joint to the `unweighted` vertices that have no influence. */
static bool fill_empty_vertices(struct rig *rig, size_t unweighted, struct error *error)
{
    uint32_t *offsets = rig->influence_offsets;
    size_t end = offsets[rig->vertex_count] + unweighted;
    bool grown = true;
    rig->influence_joints = array_resize(rig->influence_joints, end, sizeof(uint16_t), &grown);
    rig->influence_weights = array_resize(rig->influence_weights, end, sizeof(float), &grown);
    if (!grown)
        return FAIL(error, "out of memory for %zu influences", end);
    for (size_t v = rig->vertex_count; v-- > 0;) {
        size_t count = offsets[v + 1] - offsets[v];
        offsets[v + 1] = (uint32_t)end;
        end -= count ? count : 1;
        uint16_t *joints = rig->influence_joints + end;
        float *weights = rig->influence_weights + end;
        memmove(joints, rig->influence_joints + offsets[v], count * sizeof *joints);
        memmove(weights, rig->influence_weights + offsets[v], count * sizeof *weights);
        if (!count) {
            *joints = (uint16_t)(rig->joint_count - 1);
            *weights = 1;
        }
    }
    return true;
}

bool rig_normalise(struct rig *rig, warning_sink *warn, struct error *error)
{
    struct weight_faults faults = rig_weight_faults(rig);
    uint32_t *slots = calloc(rig->joint_count + 1, sizeof *slots);
    if (!slots)
        return FAIL(error, "out of memory for %zu joints", rig->joint_count);
    compact_and_scale(rig, slots);
    free(slots);
    if (faults.unnormalised)
        warn("the weights of %zu %s did not sum to 1, and were normalised", faults.unnormalised,
             faults.unnormalised == 1 ? "vertex" : "vertices");
    if (!faults.unweighted)
        return true;
    warn("%zu %s no weight, and will stay at rest", faults.unweighted,
         faults.unweighted == 1 ? "vertex has" : "vertices have");
    return add_still_joint(rig, error) && fill_empty_vertices(rig, faults.unweighted, error);
}

/* Ties go to the lower joint, so that twins keep the same set in whatever order they list it. */
static uint32_t find_heaviest(const struct rig *rig, uint32_t begin, uint32_t end)
{
    const float *weights = rig->influence_weights;
    const uint16_t *joints = rig->influence_joints;
    uint32_t best = begin;
    for (uint32_t i = begin + 1; i < end; i++)
        if (weights[i] > weights[best] || (weights[i] == weights[best] && joints[i] < joints[best]))
            best = i;
    return best;
}

void rig_trim_influences(struct rig *rig, size_t most)
{
    float *weights = rig->influence_weights;
    uint16_t *joints = rig->influence_joints;
    uint32_t begin = 0, kept = 0;
    for (size_t v = 0; v < rig->vertex_count; v++) {
        uint32_t end = rig->influence_offsets[v + 1], first = kept;
        bool trimmed = end - begin > most;
        for (uint32_t i = begin; i < end && i - begin < most; i++) {
            uint32_t pick = trimmed ? find_heaviest(rig, i, end) : i;
            uint16_t joint = joints[pick];
            float weight = weights[pick];
            joints[pick] = joints[i];
            weights[pick] = weights[i];
            joints[kept] = joint;
            weights[kept++] = weight;
        }
        double sum = trimmed ? sum_weights(rig, first, kept) : 0;
        for (uint32_t i = first; sum > 0 && i < kept; i++)
            weights[i] = (float)(weights[i] / sum);
        rig->influence_offsets[v + 1] = kept;
        begin = end;
    }
}

const char *const weight_format_names[] = {"float", "unorm16", "unorm8", NULL};

/* It is the running sum that is rounded, so each weight makes up for the errors before it. */
void rig_round_weights(struct rig *rig, enum weight_format format)
{
    double steps = format == WEIGHTS_UNORM8 ? UINT8_MAX : UINT16_MAX;
    uint32_t begin = 0, kept = 0;
    for (size_t v = 0; format != WEIGHTS_FLOAT && v < rig->vertex_count; v++) {
        uint32_t end = rig->influence_offsets[v + 1];
        double total = sum_weights(rig, begin, end), sum = 0, given = 0;
        for (uint32_t i = begin; i < end; i++) {
            sum += rig->influence_weights[i];
            double due = round(sum / total * steps);
            if (due > given) {
                rig->influence_joints[kept] = rig->influence_joints[i];
                rig->influence_weights[kept++] = (float)((due - given) / steps);
            }
            given = due;
        }
        rig->influence_offsets[v + 1] = kept;
        begin = end;
    }
}
