#include "harness/verify/judge.h"

#include <glib.h>
#include <math.h>

#include "datasets/vector.h"

/* What moves a position by its tolerance turns a direction by far less than its own: 8-bit weights
 * need a factor of 100 on positions, and 10 on directions. */
#define DIRECTION_SHARE 0.25
#define MOST_DIRECTION_FACTOR 25

static const char *const attribute_names[] = {"position", "normal", "tangent", "uv"};

struct tolerance tolerance_of(double factor, double direction_factor)
{
    if (direction_factor > 0)
        return (struct tolerance){factor, direction_factor, false};
    return (struct tolerance){
        factor, fmin(factor, CLAMP(factor * DIRECTION_SHARE, 1, MOST_DIRECTION_FACTOR)),
        factor > 1};
}

/* Sets xyz and w, and returns how far packing may have moved a coordinate. */
static double unpack(const unsigned char *bytes, skinlab_directions format, double value[4])
{
    union {
        float floats[3];
        int16_t shorts[4];
        uint32_t word;
    } as;
    memcpy(&as, bytes, XYZ_BYTES);
    if (format == SKINLAB_DIRECTIONS_FLOAT) {
        vector_load(as.floats, value);
        return 0;
    }
    double scale = format == SKINLAB_DIRECTIONS_SNORM10 ? 511 : 32767;
    for (int k = 0; k < 4; k++)
        value[k] = format == SKINLAB_DIRECTIONS_SNORM16 ? as.shorts[k] / scale
                   : k < 3 ? ((int32_t)(as.word << (22 - 10 * k)) >> 22) / scale
                           : (double)((int32_t)as.word >> 30);
    return 0.5 / scale;
}

static void blame(struct judgement *judgement, const struct outputs *outputs,
                  const struct written_vertex *written, size_t attribute, double excess, char *what)
{
    size_t size = outputs->arrays[attribute].size, poisoned = 0;
    while (poisoned < size && written->bytes[attribute][poisoned] == POISON)
        poisoned++;
    g_autofree char *instance = g_strdup_printf(" of instance %zu", written->instance);
    error_set(&judgement->fault, "the %s of vertex %zu%s %s", attribute_names[attribute],
              written->vertex, outputs->instances > 1 ? instance : "",
              poisoned == size ? "was not written" : what);
    judgement->worst = excess;
    g_free(what);
}

static void judge_attribute(struct judgement *judgement, const struct outputs *outputs,
                            const struct written_vertex *written, size_t attribute, double sign,
                            struct expected_vertex *expected)
{
    const struct tolerance *tolerance = &judgement->tolerance;
    double factor = attribute ? tolerance->directions : tolerance->positions;
    double actual[4] = {0}, *value = expected->value[attribute], error = 0, excess = 0, allowed[3];
    double packing = unpack(written->bytes[attribute], attribute ? outputs->directions : 0, actual);
    for (int k = 0; k < 3; k++) {
        value[k] = packing > 0 ? CLAMP(value[k], -1, 1) : value[k];
        allowed[k] = expected->tolerance[attribute][k] + packing;
        double off = fabs(actual[k] - value[k]), units = off / allowed[k];
        double over = off / (factor * expected->tolerance[attribute][k] + packing);
        error = isnan(units) ? INFINITY : MAX(error, units);
        excess = isnan(units) ? INFINITY : MAX(excess, over);
    }
    judgement->errors[attribute] = MAX(judgement->errors[attribute], error);

    double worst = MAX(judgement->worst, 1);
    if (excess > worst) {
        blame(judgement, outputs, written, attribute, excess,
              g_strdup_printf("is (%.7g, %.7g, %.7g), expected (%.7g, %.7g, %.7g): %.3g times the "
                              "tolerance",
                              actual[0], actual[1], actual[2], value[0], value[1], value[2],
                              error));
    } else if (packing > 0 && actual[3] != sign && worst == 1) {
        blame(judgement, outputs, written, attribute, INFINITY,
              g_strdup_printf("has a w of %.3g, expected %g", actual[3], sign));
    } else if (attribute && tolerance->exact_length && error > 1) {
        excess = fabs(vector_length(actual) - vector_length(value)) / vector_length(allowed);
        if (excess > worst)
            blame(judgement, outputs, written, attribute, excess,
                  g_strdup_printf("has a length of %.5g, expected %.5g", vector_length(actual),
                                  vector_length(value)));
    }
}

void judge_vertex(struct judgement *judgement, const struct outputs *outputs,
                  const struct written_vertex *written, const struct rig *rig,
                  const struct reference *reference, double diagonal)
{
    struct expected_vertex expected;
    reference_expect(reference, written->vertex, diagonal, &expected);
    for (size_t i = 0; i < ATTRIBUTE_COUNT && outputs->arrays[i].size; i++) {
        double sign = i != ATTRIBUTE_TANGENT                       ? 0
                      : rig->tangents[4 * written->vertex + 3] < 0 ? -1
                                                                   : 1;
        judge_attribute(judgement, outputs, written, i, sign, &expected);
    }
    uint32_t uv = uv_of_vertex(written->vertex);
    if (outputs->arrays[OUTPUT_UV].size && judgement->worst <= 1 &&
        memcmp(written->bytes[OUTPUT_UV], &uv, sizeof uv) != 0)
        blame(judgement, outputs, written, OUTPUT_UV, INFINITY, g_strdup("is not the mesh's"));
}

bool judge_box(const skinlab_box *box, const struct outputs *outputs, size_t instance,
               struct span vertices, struct error *reason)
{
    skinlab_box right = outputs_box(outputs, instance, vertices);
    for (int k = 0; k < 3; k++)
        if (box->min[k] != right.min[k] || box->max[k] != right.max[k])
            return FAIL(reason,
                        "its box has %c from %.9g to %.9g, and its positions go from %.9g to %.9g",
                        "xyz"[k], box -> min[k], box -> max[k], right.min[k], right.max[k]);
    return true;
}
