#include "harness/verify/outputs.h"

#include <glib.h>
#include <math.h>

/* Accesses a multiple of 4 KiB apart share a cache set and can look dependent to the CPU, so the
 * arrays of a packed output start a third of that apart. */
#define ALIAS_PERIOD 4096
#define ARRAY_STAGGER (21 * CACHE_LINE)

struct outputs outputs_lay_out(size_t vertices, const struct job *job)
{
    static const size_t direction_bytes[] = {XYZ_BYTES, 4, 8};
    struct outputs outputs = {.vertices = vertices, .instances = job->instances};
    if (job->outputs != SKINLAB_OUTPUTS_POSITIONS)
        outputs.directions = job->directions;
    bool interleaved = job->layout == LAYOUT_INTERLEAVED, whole = interleaved && outputs.directions;
    struct output_array *arrays = outputs.arrays;
    for (size_t attribute = 0; attribute <= job->outputs; attribute++)
        arrays[attribute].size = attribute ? direction_bytes[outputs.directions] : XYZ_BYTES;
    arrays[OUTPUT_UV].size = whole ? sizeof(uint32_t) : 0;
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        outputs.vertex_bytes += arrays[i].size;

    size_t stride = whole                                      ? outputs.vertex_bytes
                    : job->outputs == SKINLAB_OUTPUTS_TANGENTS ? 48
                                                               : 32;
    size_t offset = CACHE_LINE;
    for (struct output_array *array = arrays; array < arrays + OUTPUT_COUNT; array++) {
        if (!array->size)
            continue;
        array->stride = interleaved ? stride : array->size;
        array->instance_stride = round_up(vertices * array->stride, CACHE_LINE) + CACHE_LINE;
        array->offset = offset;
        size_t bytes = job->instances * array->instance_stride;
        outputs.bytes = offset + bytes;
        offset += interleaved ? array->size : round_up(bytes, ALIAS_PERIOD) + ARRAY_STAGGER;
    }
    return outputs;
}

skinlab_output outputs_of_instance(const struct outputs *outputs, size_t instance)
{
    return (skinlab_output){
        .size = sizeof(skinlab_output),
        .positions = outputs_at(outputs, ATTRIBUTE_POSITION, instance, 0),
        .normals = outputs_at(outputs, ATTRIBUTE_NORMAL, instance, 0),
        .tangents = outputs_at(outputs, ATTRIBUTE_TANGENT, instance, 0),
        .uvs = outputs_at(outputs, OUTPUT_UV, instance, 0),
        .position_stride = outputs->arrays[ATTRIBUTE_POSITION].stride,
        .normal_stride = outputs->arrays[ATTRIBUTE_NORMAL].stride,
        .tangent_stride = outputs->arrays[ATTRIBUTE_TANGENT].stride,
        .uv_stride = outputs->arrays[OUTPUT_UV].stride,
    };
}

skinlab_box outputs_box(const struct outputs *outputs, size_t instance, struct span vertices)
{
    skinlab_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t vertex = vertices.begin; vertex < vertices.end; vertex++) {
        const float *position = (void *)outputs_at(outputs, ATTRIBUTE_POSITION, instance, vertex);
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = MIN(position[axis], box.min[axis]);
            box.max[axis] = MAX(position[axis], box.max[axis]);
        }
    }
    return box;
}

static void erase(const struct outputs *outputs, size_t attribute, size_t instance,
                  struct span vertices)
{
    const struct output_array *array = &outputs->arrays[attribute];
    size_t run = array->stride == array->size ? vertices.end - vertices.begin : 1;
    for (size_t vertex = vertices.begin; array->size && vertex < vertices.end; vertex += run)
        memset(outputs_at(outputs, attribute, instance, vertex), POISON, run * array->size);
}

bool outputs_check_rest(const struct outputs *outputs, size_t instances, struct span vertices,
                        struct error *reason)
{
    for (size_t instance = 0; instance < instances; instance++)
        for (size_t attribute = 0; attribute < OUTPUT_COUNT; attribute++)
            erase(outputs, attribute, instance, vertices);
    size_t offset = pages_first_written(&outputs->pages, 0);
    if (offset == outputs->pages.bytes)
        return true;
    const struct output_array *array = outputs->arrays;
    if (offset < array->offset)
        return FAIL(reason, "wrote outside its output, before vertex 0");
    for (size_t i = 1; i < OUTPUT_COUNT; i++)
        if (outputs->arrays[i].size && outputs->arrays[i].offset <= offset)
            array = &outputs->arrays[i];
    size_t vertex = (offset - array->offset) % array->instance_stride / array->stride;
    if (vertex < outputs->vertices && (vertex < vertices.begin || vertex >= vertices.end))
        return FAIL(reason, "wrote vertex %zu, when `begin` was %zu and `end` was %zu", vertex,
                    vertices.begin, vertices.end);
    return FAIL(reason, "wrote outside its output, after vertex %zu",
                MIN(vertex, outputs->vertices - 1));
}
