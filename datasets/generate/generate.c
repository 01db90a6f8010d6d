#include "datasets/generate/generate.h"

#include "datasets/generate/humanoid/face.h"

#include <inttypes.h>

const struct generator *const generators[] = {&humanoid_generator, &tube_generator,
                                              &random_generator, NULL};

struct generate_request generate_defaults(const struct generator *generator)
{
    struct generate_request request = {.parts = GENERATE_EVERYTHING};
    for (int i = 0; i < GENERATE_PARAMETER_COUNT; i++)
        request.values[i] = generator->parameters[i].fallback;
    return request;
}

/* Room that a generator leaves unused is never touched, so it takes no memory. */
static struct rig_size room_for(const struct generate_request *request)
{
    size_t vertices = request->values[GENERATE_VERTICES];
    bool surface = request->parts & GENERATE_SURFACE;
    return (struct rig_size){
        .vertices = vertices,
        .influences = vertices * request->values[GENERATE_INFLUENCES],
        .triangles = surface ? 2 * vertices : 0,
        .joints = request->values[GENERATE_JOINTS],
        .parts = (request->parts & GENERATE_NORMALS ? RIG_NORMALS : 0) |
                 (request->parts & GENERATE_TANGENTS ? RIG_TANGENTS : 0) | (surface ? RIG_UVS : 0),
        .deltas = request->values[GENERATE_MORPHS] * face_target_size(vertices)};
}

uint64_t generate_bytes(const struct generate_request *request)
{
    /* Besides the arrays: a table of the vertex order, what picks a face's vertices, each joint's
     * keys, and the cage. */
    struct rig_size room = room_for(request);
    size_t face = room.deltas ? 5 * room.vertices : 0;
    return rig_bytes(room) + face + room.triangles * sizeof(uint32_t) / 2 + room.joints * 1024 +
           (2 << 20);
}

bool generate_check(const struct generator *generator, const struct generate_request *request,
                    struct error *error)
{
    const uint64_t *values = request->values;
    for (int i = 0; i < GENERATE_PARAMETER_COUNT; i++) {
        const struct generator_parameter *parameter = &generator->parameters[i];
        if (!parameter->name)
            continue;
        if (values[i] < parameter->least || values[i] > parameter->most)
            return FAIL(error, "%s: %s goes from %" PRIu64 " to %" PRIu64 ", not %" PRIu64,
                        generator->name, parameter->name, parameter->least, parameter->most,
                        values[i]);
        if (values[i] && values[GENERATE_JOINTS] < parameter->joints_needed)
            return FAIL(error, "%s: %s needs joints=%" PRIu64 " or more", generator->name,
                        parameter->name, parameter->joints_needed);
    }
    return rig_check_size(room_for(request), error) || error_prefix(error, "%s", generator->name);
}

bool generate(const struct generator *generator, const struct generate_request *request,
              struct rig *rig, struct error *error)
{
    *rig = (struct rig){0};
    if (!generate_check(generator, request, error) || !rig_allocate(rig, room_for(request), error))
        return false;
    rig->triangle_count = 0;
    bool ok = generator->build(request, rig, error);
    if (!ok)
        rig_free(rig);
    return ok;
}
