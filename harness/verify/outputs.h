/* The output buffers of every instance of one mesh. */
#ifndef HARNESS_VERIFY_OUTPUTS_H
#define HARNESS_VERIFY_OUTPUTS_H

#include "datasets/animate/reference.h"
#include "harness/plan/axes.h"
#include "harness/verify/pages.h"
#include "support/schedule.h"

#define XYZ_BYTES (3 * sizeof(float))

/* Follows enum attribute. A uv is copied, never computed, and only into a whole packed vertex. */
enum { OUTPUT_UV = ATTRIBUTE_COUNT, OUTPUT_COUNT };

struct output_array {
    size_t size;            /* of one vertex's; 0 where the job does not write it */
    size_t stride;          /* from one vertex to the next */
    size_t instance_stride; /* leaves a gap, and keeps each instance on a cache line of its own */
    size_t offset;          /* of instance 0 */
};

struct outputs {
    size_t vertices, instances;
    skinlab_directions directions;
    struct output_array arrays[OUTPUT_COUNT];
    size_t vertex_bytes; /* that are written */
    size_t bytes;
    struct pages pages; /* for the caller to create, of `bytes`, and to free */
};

struct outputs outputs_lay_out(size_t vertices, const struct job *job);

static inline unsigned char *outputs_at(const struct outputs *outputs, size_t attribute,
                                        size_t instance, size_t vertex)
{
    const struct output_array *array = &outputs->arrays[attribute];
    return array->size ? outputs->pages.start + array->offset + instance * array->instance_stride +
                             vertex * array->stride
                       : NULL;
}

skinlab_output outputs_of_instance(const struct outputs *outputs, size_t instance);

/* A copy of what a kernel wrote for one vertex. */
struct written_vertex {
    size_t instance, vertex;
    unsigned char bytes[OUTPUT_COUNT][XYZ_BYTES];
};

/* Fills in `bytes`. It is quick enough to run between timed frames. */
static inline void outputs_read(const struct outputs *outputs, struct written_vertex *written)
{
    for (size_t attribute = 0; attribute < OUTPUT_COUNT; attribute++)
        if (outputs->arrays[attribute].size) /* the gap after each instance has the excess */
            memcpy(written->bytes[attribute],
                   outputs_at(outputs, attribute, written->instance, written->vertex), XYZ_BYTES);
}

/* The box of the positions that an instance has now. */
skinlab_box outputs_box(const struct outputs *outputs, size_t instance, struct span vertices);

/* Fails if, since pages_poison, any byte was written but those of `vertices` in the first so many
 * instances. Otherwise the pages end up poisoned again. */
bool outputs_check_rest(const struct outputs *outputs, size_t instances, struct span vertices,
                        struct error *reason);

#endif
