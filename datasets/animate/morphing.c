#include "datasets/animate/morphing.h"

#include "datasets/generate/prng.h"

#include <float.h>
#include <stdlib.h>

/* A morph's stops are its targets' full weights, and 0. The shape is linear between two stops, and
 * goes straight on past the first and the last. */
double morph_target_weight(const struct morphs *morphs, size_t target, double morph_weight)
{
    const struct morph_target *targets = morphs->targets, *own = &targets[target];
    /* Up to two stops on each side, nearest first. */
    double stops[2][2] = {{0}};
    int counts[2] = {0};
    for (int side = 0; side < 2; side++) {
        double direction = side ? 1 : -1, last = own->full_weight;
        for (size_t t = side ? target + 1 : target - 1; counts[side] < 2;) {
            bool more = t < morphs->target_count && targets[t].morph == own->morph;
            if (last * direction < 0 && (!more || targets[t].full_weight * direction > 0)) {
                last = 0;
            } else if (more) {
                last = targets[t].full_weight;
                t = side ? t + 1 : t - 1;
            } else {
                break;
            }
            stops[side][counts[side]++] = last;
        }
    }
    int side = morph_weight > own->full_weight;
    if (!counts[side])
        side = !side;
    double weight = (morph_weight - stops[side][0]) / (own->full_weight - stops[side][0]);
    return weight < 0 && counts[side] == 2 ? 0 : weight;
}

enum { POSITIONS, NORMALS, TANGENTS };

static float *deltas_of(const struct morph_target *target, int attribute)
{
    return attribute == POSITIONS ? target->positions
           : attribute == NORMALS ? target->normals
                                  : target->tangents;
}

/* Directions stay of unit length. Their deltas shrink with them, so that any later weights give
 * the direction that they would have given before. `sums` is a zeroed xyz per vertex. */
static bool add_deltas(struct rig *rig, int attribute, const double *changes, double *sums)
{
    const struct morphs *morphs = &rig->morphs;
    float *values = (float *[]){rig->positions, rig->normals, rig->tangents}[attribute];
    for (size_t t = 0; t < morphs->target_count; t++) {
        const struct morph_target *target = &morphs->targets[t];
        const float *deltas = deltas_of(target, attribute);
        for (size_t i = 0; deltas && changes[t] != 0 && i < 3 * target->count; i++)
            sums[3 * (size_t)target->vertices[i / 3] + i % 3] += changes[t] * deltas[i];
    }
    for (size_t v = 0; values && v < rig->vertex_count; v++) {
        float *value = values + (attribute == TANGENTS ? 4 : 3) * v;
        double *sum = sums + 3 * v, moved[3], length = 0;
        if (vector_length(sum) != 0) {
            vector_load(value, moved);
            vector_add_scaled(moved, 1, sum);
            if (!(vector_length(moved) <= FLT_MAX))
                return false;
            length = attribute == POSITIONS ? 0 : vector_normalise(moved);
            vector_store(moved, value);
        }
        sum[0] = length;
    }
    for (size_t t = 0; values && attribute != POSITIONS && t < morphs->target_count; t++) {
        const struct morph_target *target = &morphs->targets[t];
        float *deltas = deltas_of(target, attribute);
        for (size_t i = 0; deltas && i < 3 * target->count; i++) {
            double length = sums[3 * (size_t)target->vertices[i / 3]];
            if (length > FLT_EPSILON)
                deltas[i] = (float)(deltas[i] / length);
        }
    }
    return true;
}

bool rig_morph(struct rig *rig, const float *weights, struct error *error)
{
    struct morphs *morphs = &rig->morphs;
    double *changes = calloc(morphs->target_count + 1, sizeof *changes);
    if (!changes)
        return FAIL(error, "out of memory for %zu morph targets", morphs->target_count);
    bool changed = false, done = true;
    for (size_t t = 0; t < morphs->target_count; t++) {
        uint32_t morph = morphs->targets[t].morph;
        changes[t] = morph_target_weight(morphs, t, weights ? weights[morph] : 0) -
                     morph_target_weight(morphs, t, morphs->list[morph].applied);
        changed |= changes[t] != 0;
    }
    for (size_t i = 0; i < morphs->count; i++)
        morphs->list[i].applied = weights ? weights[i] : 0;
    for (int attribute = POSITIONS; changed && done && attribute <= TANGENTS; attribute++) {
        double *sums = calloc(rig->vertex_count, sizeof(double[3]));
        done = sums ? add_deltas(rig, attribute, changes, sums) ||
                          FAIL(error, "the morphs move a vertex beyond the range of a float")
                    : FAIL(error, "out of memory to morph %zu vertices", rig->vertex_count);
        free(sums);
    }
    if (changed)
        rig_forget_mesh_file(rig);
    free(changes);
    return done;
}

bool rig_morph_at(struct rig *rig, const struct clip *clip, double time, struct error *error)
{
    float *weights = calloc(rig->morphs.count + 1, sizeof *weights);
    if (!weights)
        return FAIL(error, "out of memory for %zu morphs", rig->morphs.count);
    for (size_t i = 0; i < rig->morphs.count; i++)
        weights[i] = rig->morphs.list[i].weight;
    if (clip)
        clip_sample_morphs(clip, time, weights);
    bool done = rig_morph(rig, weights, error);
    free(weights);
    return done;
}

/* Knuth's selection sampling: each target is taken with the chance of those still wanted among
 * those still left. */
void morph_frame_weights(size_t target_count, uint64_t frame, float *weights)
{
    struct prng prng = {frame};
    prng.state = prng_next(&prng);
    size_t wanted = target_count < 5 ? 1 : (target_count + 2) / 5;
    for (size_t t = 0; t < target_count; t++) {
        bool active = prng_below(&prng, (uint32_t)(target_count - t)) < wanted;
        wanted -= active;
        weights[t] = active ? prng_between(&prng, 0.1f, 1) : 0;
    }
}
