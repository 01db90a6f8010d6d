#include "harness/report/timing.h"
#include "support/quantile.h"

#include <math.h>

double timing_speedup(const struct result_case *result, const struct result_case *baseline)
{
    return (baseline->ns_per_vertex / baseline->drift) / (result->ns_per_vertex / result->drift);
}

static double repetition_time(const struct result_case *result, size_t index)
{
    return result->repetitions[index].real_ns / result->real_ns * result->ns_per_vertex /
           result->drift;
}

static double *sorted_times(const struct result_case *result)
{
    double *times = g_new(double, result->repetition_count);
    for (size_t i = 0; i < result->repetition_count; i++)
        times[i] = repetition_time(result, i);
    quantile(times, result->repetition_count, 0);
    return times;
}

/* Mann and Whitney's test at 5%, after handicapping `result` by the floor. */
bool timing_beats(const struct result_case *result, const struct result_case *other, double floor)
{
    size_t n = result->repetition_count, m = other->repetition_count;
    g_autofree double *ours = sorted_times(result), *theirs = sorted_times(other);
    if (MIN(n, m) < FEWEST_REPETITIONS)
        return ours[n - 1] * UNTESTED_GAP < theirs[0];
    double wins = 0, pairs = (double)n * (double)m;
    for (size_t i = 0, j = 0; j < m; j++) {
        while (i < n && ours[i] * (1 + floor) < theirs[j])
            i++;
        wins += (double)i;
    }
    return wins - 0.5 - pairs / 2 > 1.96 * sqrt(pairs * (double)(n + m + 1) / 12);
}

bool timing_ties(const struct result_case *a, const struct result_case *b, double floor)
{
    return !timing_beats(a, b, floor) && !timing_beats(b, a, floor);
}

double timing_spread(const struct result_case *result)
{
    if (result->repetition_count < 2)
        return NAN;
    return (result->high_ns_per_vertex - result->low_ns_per_vertex) / result->ns_per_vertex;
}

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

struct result_case *timing_mean(const GPtrArray *cases)
{
    const struct result_case *first = cases->pdata[0];
    struct result_case *mean = result_case_create(&first->keys);
    mean->keys.vertices = mean->keys.job.instances = 1;
    mean->ns_per_vertex = mean->low_ns_per_vertex = mean->high_ns_per_vertex = 1;
    mean->repetition_count = first->repetition_count;
    mean->repetitions = g_new(struct repetition, mean->repetition_count);
    for (size_t r = 0; r < mean->repetition_count; r++)
        mean->repetitions[r] = (struct repetition){.real_ns = 1};

    double power = 1.0 / cases->len;
    for (guint i = 0; i < cases->len; i++) {
        const struct result_case *result = cases->pdata[i];
        mean->ns_per_vertex *= pow(result->ns_per_vertex, power);
        mean->low_ns_per_vertex *= pow(result->low_ns_per_vertex, power);
        mean->high_ns_per_vertex *= pow(result->high_ns_per_vertex, power);
        mean->drift *= pow(result->drift, power);
        mean->max_error = fmax(mean->max_error, result->max_error);
        mean->keys.workers = MAX(mean->keys.workers, result->keys.workers);
        mean->repetition_count = MIN(mean->repetition_count, result->repetition_count);
        for (size_t r = 0; r < mean->repetition_count; r++)
            mean->repetitions[r].real_ns *= pow(repetition_time(result, r) * result->drift, power);
    }
    mean->real_ns = mean->ns_per_vertex;
    return mean;
}

int timing_compare(const void *a, const void *b)
{
    double speedup = timing_speedup(*(void *const *)a, *(void *const *)b);
    return (speedup < 1) - (speedup > 1);
}
