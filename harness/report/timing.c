#include "harness/report/timing.h"

struct point timing_point(const struct result_case *result, double position)
{
    return (struct point){position, result->ns_per_vertex, result->low_ns_per_vertex,
                          result->high_ns_per_vertex};
}

struct point timing_rate(const struct result_case *result, double position, double scale)
{
    return (struct point){position, scale / result->ns_per_vertex,
                          scale / result->high_ns_per_vertex, scale / result->low_ns_per_vertex};
}
