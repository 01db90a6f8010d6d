#include "harness/plan/axes.h"

#include "datasets/input_limits.h"
#include "support/text.h"

#define VALUES(...) .values = ((const char *const[]){__VA_ARGS__, NULL})

/* clang-format off */
const struct axis axes[AXIS_COUNT] = {
    [AXIS(outputs)] = {"outputs", "outputs", VALUES("positions", "normals", "tangents"),
        .title = "Outputs", "with ", ""},
    [AXIS(layout)] = {"layout", "layout", VALUES("packed", "interleaved"),
        .title = "Output layout", "", " layout"},
    [AXIS(normals)] = {"normals", "normals", VALUES("unit", "raw", "inverse-transpose"),
        .title = "Rule for normals", "", " normals"},
    [AXIS(order)] = {"order", "order", vertex_order_names,
        .title = "Vertex order", "", " order"},
    [AXIS(max_influences)] = {"max-influences", "max_influences", .most = LIMIT_VERTEX_INFLUENCES,
        .help = "Trim each vertex to so many influences",
        .title = "Trimmed influences", "influences cut to ", ""},
    [AXIS(instances)] = {"instances", "instances", .fallback = 1, .most = 10000000,
        .help = "Crowd sizes",
        .title = "Crowds", "a crowd of ", ""},
    [AXIS(pin)] = {"pin", "pin", pin_policy_names,
        .title = "Pinning", "pin ", ""},
    [AXIS(cache)] = {"cache", "cache", VALUES("warm", "cold"),
        .title = "Cold caches", "", " cache"},
    [AXIS(max_isa)] = {"max-isa", "max_isa", VALUES("native", "scalar", "sse", "avx2", "avx512"),
        .title = "Instruction set", "ISA up to ", ""},
    [AXIS(directions)] = {"directions", "directions", VALUES("float", "snorm10", "snorm16"),
        .title = "Packed directions", "", " directions"},
    [AXIS(bounds)] = {"bounds", "bounds", VALUES("off", "on"), .is_switch = true,
        .help = "Also return the posed bounding box",
        .title = "Bounding box", "bounds ", ""},
    [AXIS(morphs)] = {"morphs", "morphs", VALUES("off", "on"),
        .title = "Morph targets", "morphs ", ""},
    [AXIS(weights)] = {"weights", "weights", weight_format_names,
        .title = "Rounded weights", "", " weights"},
};
/* clang-format on */

struct job job_default(void)
{
    struct job job;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        job_set(&job, axis, axes[axis].fallback);
    return job;
}

unsigned job_get(const struct job *job, size_t axis)
{
    unsigned value;
    memcpy(&value, (const char *)job + axis * sizeof value, sizeof value);
    return value;
}

void job_set(struct job *job, size_t axis, unsigned value)
{
    memcpy((char *)job + axis * sizeof value, &value, sizeof value);
}

const char *job_text(const struct job *job, size_t axis)
{
    unsigned value = job_get(job, axis);
    return axes[axis].values ? g_intern_string(axes[axis].values[value]) : phrase("%u", value);
}

const char *job_name(const struct job *job)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (job_get(job, axis) != axes[axis].fallback)
            g_string_append_printf(name, "/%s:%s", axes[axis].flag, job_text(job, axis));
    return g_intern_string(name->str);
}
