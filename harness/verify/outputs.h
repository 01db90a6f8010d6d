/* The output buffers of every instance of one mesh. */
#ifndef HARNESS_VERIFY_OUTPUTS_H
#define HARNESS_VERIFY_OUTPUTS_H

#include "datasets/animate/reference.h"
#include "harness/plan/axes.h"
#include "harness/verify/pages.h"

#define XYZ_BYTES (3 * sizeof(float))

struct outputs {
    size_t vertices, instances, attributes;
    size_t stride;          /* from one vertex to the next */
    size_t instance_stride; /* leaves a gap, and keeps each instance on a cache line of its own */
    size_t offsets[ATTRIBUTE_COUNT]; /* of instance 0 */
    size_t bytes;
    struct pages pages; /* for the caller to create, of `bytes`, and to free */
};

struct outputs outputs_lay_out(size_t vertices, size_t instances, skinlab_outputs wanted,
                               enum layout layout);

skinlab_output outputs_of_instance(const struct outputs *outputs, size_t instance);

/* Fails if, since pages_poison, a byte was written that is no xyz float of the job. */
bool outputs_check_gaps(const struct outputs *outputs, struct error *reason);

/* The vertex that is furthest out, so far. Starts zeroed. */
struct worst_vertex {
    double error; /* over the tolerance; infinite for NaN */
    size_t instance, vertex;
    enum attribute attribute;
    double expected[3];
    float actual[3];
};

/* Compares every `step`th vertex of one instance, and its last, with the reference. */
void outputs_compare(const struct outputs *outputs, size_t instance,
                     const struct reference *reference, double diagonal, size_t step,
                     struct worst_vertex *worst);

void outputs_describe_worst(const struct outputs *outputs, const struct worst_vertex *worst,
                            struct error *reason);

#endif
