#include "harness/verify/outputs.h"

#include <glib.h>
#include <math.h>

/* Accesses a multiple of 4 KiB apart share a cache set and can look dependent to the CPU, so the
 * arrays of a packed output start a third of that apart. */
#define ALIAS_PERIOD 4096
#define ARRAY_STAGGER (21 * CACHE_LINE)

static const char *const attribute_names[] = {"position", "normal", "tangent"};

struct outputs outputs_lay_out(size_t vertices, size_t instances, skinlab_outputs wanted,
                               enum layout layout)
{
    struct outputs outputs = {.vertices = vertices, .instances = instances};
    outputs.attributes = (size_t)wanted + 1;
    outputs.stride = layout == LAYOUT_PACKED              ? XYZ_BYTES
                     : wanted == SKINLAB_OUTPUTS_TANGENTS ? 48
                                                          : 32;
    outputs.instance_stride = round_up(vertices * outputs.stride, CACHE_LINE) + CACHE_LINE;
    size_t array_bytes = instances * outputs.instance_stride;
    size_t step =
        layout == LAYOUT_PACKED ? round_up(array_bytes, ALIAS_PERIOD) + ARRAY_STAGGER : XYZ_BYTES;
    for (size_t attribute = 0; attribute < outputs.attributes; attribute++)
        outputs.offsets[attribute] = CACHE_LINE + attribute * step;
    outputs.bytes = outputs.offsets[wanted] + array_bytes;
    return outputs;
}

static size_t offset_of(const struct outputs *outputs, size_t attribute, size_t instance,
                        size_t vertex)
{
    return outputs->offsets[attribute] + instance * outputs->instance_stride +
           vertex * outputs->stride;
}

skinlab_output outputs_of_instance(const struct outputs *outputs, size_t instance)
{
    void *arrays[ATTRIBUTE_COUNT] = {0};
    for (size_t attribute = 0; attribute < outputs->attributes; attribute++)
        arrays[attribute] = outputs->pages.start + offset_of(outputs, attribute, instance, 0);
    return (skinlab_output){
        sizeof(skinlab_output), arrays[0],       arrays[1], arrays[2], outputs->stride,
        outputs->stride,        outputs->stride, NULL,      0,         NULL};
}

bool outputs_check_gaps(const struct outputs *outputs, struct error *reason)
{
    /* Walks the floats in address order, as runs: a packed array, or one vertex of a buffer. */
    bool packed = outputs->stride == XYZ_BYTES;
    size_t arrays = packed ? outputs->attributes : 1, runs = packed ? 1 : outputs->vertices;
    size_t run_bytes = XYZ_BYTES * (packed ? outputs->vertices : outputs->attributes);
    size_t gap = 0, vertex = 0;
    for (size_t array = 0; array < arrays; array++) {
        for (size_t instance = 0; instance < outputs->instances; instance++) {
            for (size_t run = 0; run < runs; run++) {
                size_t start = offset_of(outputs, array, instance, run);
                if (pages_first_written(&outputs->pages, gap, start) < start)
                    return FAIL(reason, "wrote outside the xyz floats, %s vertex %zu",
                                gap ? "after" : "before", vertex);
                gap = start + run_bytes;
                vertex = packed ? outputs->vertices - 1 : run;
            }
        }
    }
    if (pages_first_written(&outputs->pages, gap, outputs->pages.bytes) < outputs->pages.bytes)
        return FAIL(reason, "wrote outside the xyz floats, after vertex %zu", vertex);
    return true;
}

static void compare_vertex(const struct outputs *outputs, size_t instance, size_t vertex,
                           const struct expected_vertex *expected, struct worst_vertex *worst)
{
    for (size_t attribute = 0; attribute < outputs->attributes; attribute++) {
        float actual[3];
        memcpy(actual, outputs->pages.start + offset_of(outputs, attribute, instance, vertex),
               sizeof actual);
        for (int axis = 0; axis < 3; axis++) {
            double difference = fabs(actual[axis] - expected->value[attribute][axis]);
            double tolerance = expected->tolerance[attribute][axis];
            if (difference <= worst->error * tolerance || isinf(worst->error))
                continue;
            *worst = (struct worst_vertex){.error = isnan(difference) ? INFINITY
                                                                      : difference / tolerance,
                                           .instance = instance,
                                           .vertex = vertex,
                                           .attribute = (enum attribute)attribute};
            memcpy(worst->expected, expected->value[attribute], sizeof worst->expected);
            memcpy(worst->actual, actual, sizeof actual);
        }
    }
}

void outputs_compare(const struct outputs *outputs, size_t instance,
                     const struct reference *reference, double diagonal, size_t step,
                     struct worst_vertex *worst)
{
    size_t last = outputs->vertices - 1;
    for (size_t vertex = last % step; vertex <= last; vertex += step) {
        struct expected_vertex expected;
        reference_expect(reference, vertex, diagonal, &expected);
        compare_vertex(outputs, instance, vertex, &expected, worst);
    }
}

void outputs_describe_worst(const struct outputs *outputs, const struct worst_vertex *worst,
                            struct error *reason)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "the %s of vertex %zu", attribute_names[worst->attribute], worst->vertex);
    if (outputs->instances > 1)
        g_string_append_printf(text, " of instance %zu", worst->instance);
    size_t start = offset_of(outputs, worst->attribute, worst->instance, worst->vertex);
    if (pages_first_written(&outputs->pages, start, start + XYZ_BYTES) == start + XYZ_BYTES)
        g_string_append(text, " was not written");
    else
        g_string_append_printf(text, " is (%.7g, %.7g, %.7g)", worst->actual[0], worst->actual[1],
                               worst->actual[2]);
    g_string_append_printf(text, ", expected (%.7g, %.7g, %.7g)", worst->expected[0],
                           worst->expected[1], worst->expected[2]);
    if (isfinite(worst->error))
        g_string_append_printf(text, ": %.3g times the tolerance", worst->error);
    error_set(reason, "%s", text->str);
}
