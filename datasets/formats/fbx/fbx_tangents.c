/* The slopes that a file leaves to its reader. Autodesk does not publish the rules for automatic
 * ones; the constants here are those that the ufbx project measured. Slopes are per second. */
#include "datasets/formats/fbx/fbx_curve.h"

#include <math.h>

/* A key's two sides. An end of the curve lacks one, whose span is then 0. */
struct sides {
    double spans[2];  /* seconds */
    double chords[2]; /* the slope of a straight line to the neighbour */
    double weights[2];
};

static bool is_end(const struct sides *sides)
{
    return sides->spans[FBX_BEFORE] == 0 || sides->spans[FBX_AFTER] == 0;
}

/* A bias, in percent, leans the slope towards one chord. Past 500 it steepens it outright. */
static double lean(const struct sides *sides, double slope, double bias)
{
    double share = fabs(bias) / 100;
    double way = is_end(sides) ? 0 : sides->chords[bias > 0] - slope;
    double excess = fmax(share - 5, 0);
    return slope + share * way + copysign(40 * excess * excess, fabs(way) > 1e-5 ? way : bias);
}

static double automatic_slope(const struct sides *sides, uint32_t flags, double bias)
{
    const double *spans = sides->spans, *chords = sides->chords;
    double whole = spans[FBX_BEFORE] + spans[FBX_AFTER];
    bool level = (spans[0] > 0 && chords[0] == 0) || (spans[1] > 0 && chords[1] == 0);
    if (whole == 0 || (flags & FBX_KEY_CLAMP && level))
        return 0;
    double slope = (chords[0] * spans[0] + chords[1] * spans[1]) / whole;
    /* Halfway from the line through both neighbours to the parabola through all three keys. */
    if (!(flags & FBX_KEY_TIME_INDEPENDENT))
        slope = lean(sides, is_end(sides) ? slope : (chords[0] + chords[1]) / 2, bias);
    for (int side = 0; flags & FBX_KEY_NO_OVERSHOOT && side < 2; side++) {
        double steepest = sides->weights[side] > 0 ? chords[side] / sides->weights[side] : 0;
        slope = CLAMP(slope, fmin(steepest, 0), fmax(steepest, 0));
    }
    return slope;
}

/* Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control".
 */
static double tcb_slope(const struct sides *sides, const double tcb[3], int side)
{
    double continuity = side == FBX_AFTER ? tcb[1] : -tcb[1];
    double sum = (1 + tcb[2]) * (1 + continuity) * sides->chords[FBX_BEFORE] +
                 (1 - tcb[2]) * (1 - continuity) * sides->chords[FBX_AFTER];
    return (1 - tcb[0]) * sum / (is_end(sides) ? 1 : 2);
}

static enum fbx_segment segment_of(uint32_t flags)
{
    if (flags & FBX_KEY_CONSTANT)
        return flags & FBX_KEY_NEXT ? FBX_HOLD_NEXT : FBX_HOLD;
    return flags & FBX_KEY_CUBIC ? FBX_CUBIC : FBX_LINEAR;
}

/* What a key stores for one end of the segment after it. */
static double stored_slope(const struct fbx_stored_key *key, int end, double chord)
{
    enum fbx_segment segment = segment_of(key->flags);
    if (segment == FBX_CUBIC)
        return key->flags & FBX_KEY_TCB ? 0 : key->data[end];
    return segment == FBX_LINEAR ? chord : 0;
}

static double stored_weight(const struct fbx_stored_key *key, int end)
{
    bool weighted = segment_of(key->flags) == FBX_CUBIC && !(key->flags & FBX_KEY_TCB);
    return weighted ? CLAMP(key->weights[end], 0, 1) : 1.0 / 3;
}

static struct sides sides_of(const struct fbx_stored_key *key, bool first, bool last,
                             double ticks_per_second)
{
    const struct fbx_stored_key *neighbours[] = {first ? key : key - 1, last ? key : key + 1};
    struct sides sides = {.weights = {stored_weight(neighbours[0], 1), stored_weight(key, 0)}};
    for (int side = 0; side < 2; side++) {
        double span = (neighbours[side]->time - key->time) / ticks_per_second;
        sides.spans[side] = fabs(span);
        sides.chords[side] = span != 0 ? (neighbours[side]->value - key->value) / span : 0;
    }
    return sides;
}

void fbx_curve_set_keys(struct fbx_curve *curve, const struct fbx_stored_key *keys,
                        double ticks_per_second)
{
    for (size_t i = 0; i < curve->count; i++) {
        const struct fbx_stored_key *from = &keys[i];
        bool last = i + 1 == curve->count;
        struct sides sides = sides_of(from, !i, last, ticks_per_second);
        struct fbx_key *key = &curve->keys[i];
        *key = (struct fbx_key){from->time, (float)from->value, .segment = segment_of(from->flags)};
        double stored[] = {i ? stored_slope(from - 1, 1, sides.chords[FBX_BEFORE]) : 0,
                           stored_slope(from, 0, sides.chords[FBX_AFTER])};
        for (int side = 0; side < 2; side++) {
            double slope = stored[side];
            if (key->segment == FBX_CUBIC && from->flags & FBX_KEY_TCB)
                slope = tcb_slope(&sides, from->data, side);
            else if (key->segment == FBX_CUBIC && !(from->flags & FBX_KEY_USER))
                slope = automatic_slope(&sides, from->flags, side ? slope : -slope);
            key->slopes[side] = (float)(slope / ticks_per_second);
            key->weights[side] = (float)sides.weights[side];
            curve->varies |= sides.spans[side] > 0 && slope != 0;
        }
        curve->varies |= key->value != curve->keys[0].value;
        curve->jumps |= !last && (key->segment < FBX_LINEAR || sides.spans[FBX_AFTER] == 0);
    }
    curve->jumps |= curve->beyond[FBX_BEFORE].kind == 'R' || curve->beyond[FBX_AFTER].kind == 'R';
}
