#include "harness/results/timing.h"

#include <math.h>

#include "support/quantile.h"

/* Between a ratio of wall times and the same ratio of CPU times. */
#define MOST_CLOCK_DISAGREEMENT 1.25

double timing_speedup(const struct result_case *result, const struct result_case *baseline)
{
    return (baseline->ns_per_vertex / baseline->drift) / (result->ns_per_vertex / result->drift);
}

/* Per vertex, and free of drift. A thread's CPU time may count more than was timed. */
static double sample_time(const struct result_case *result, size_t index, bool cpu)
{
    const struct repetition *sample = &result->repetitions[index];
    double ns = cpu && sample->cpu_ns > 0 ? fmin(sample->cpu_ns, sample->real_ns) : sample->real_ns;
    return ns / case_vertices(&result->keys) / result->drift;
}

static double *sorted_times(const struct result_case *result, bool cpu)
{
    double *times = g_new(double, result->repetition_count);
    for (size_t i = 0; i < result->repetition_count; i++)
        times[i] = sample_time(result, i, cpu);
    quantile(times, result->repetition_count, 0);
    return times;
}

/* Mann and Whitney's test at 5%, after handicapping `result` by the floor. */
static bool beats_by_clock(const struct result_case *result, const struct result_case *other,
                           double floor, bool cpu)
{
    size_t n = result->repetition_count, m = other->repetition_count;
    g_autofree double *ours = sorted_times(result, cpu), *theirs = sorted_times(other, cpu);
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

static double share_on_cpu(const struct result_case *result)
{
    g_autofree double *times = sorted_times(result, true);
    return quantile(times, result->repetition_count, 0.5) * result->drift / result->ns_per_vertex;
}

double timing_lost_share(const struct result_case *result)
{
    double share = share_on_cpu(result);
    return share * MOST_CLOCK_DISAGREEMENT < 1 ? 1 - share : 0;
}

bool timing_disturbed(const struct result_case *a, const struct result_case *b)
{
    return fabs(log(share_on_cpu(a) / share_on_cpu(b))) > log(MOST_CLOCK_DISAGREEMENT);
}

bool timing_beats(const struct result_case *result, const struct result_case *other, double floor)
{
    return beats_by_clock(result, other, floor, false) &&
           beats_by_clock(result, other, floor, true) && !timing_disturbed(result, other);
}

bool timing_is_ahead(const struct result_case *result, const struct result_case *other)
{
    double floor =
        timing_disturbed(result, other) ? MOST_CLOCK_DISAGREEMENT - 1 : INTERLEAVED_FLOOR;
    return beats_by_clock(result, other, floor, false) &&
           beats_by_clock(result, other, floor, true);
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

struct result_case *timing_mean(const GPtrArray *cases)
{
    const struct result_case *first = cases->pdata[0];
    struct result_case *mean = result_case_create(&first->keys);
    mean->keys.vertices = mean->keys.job.instances = 1;
    mean->ns_per_vertex = mean->low_ns_per_vertex = mean->high_ns_per_vertex = 1;
    mean->repetition_count = first->repetition_count;
    mean->repetitions = g_new(struct repetition, mean->repetition_count);
    for (size_t r = 0; r < mean->repetition_count; r++)
        mean->repetitions[r] = (struct repetition){.real_ns = 1, .cpu_ns = 1};

    double power = 1.0 / cases->len;
    for (guint i = 0; i < cases->len; i++) {
        const struct result_case *result = cases->pdata[i];
        mean->ns_per_vertex *= pow(result->ns_per_vertex, power);
        mean->low_ns_per_vertex *= pow(result->low_ns_per_vertex, power);
        mean->high_ns_per_vertex *= pow(result->high_ns_per_vertex, power);
        mean->drift *= pow(result->drift, power);
        mean->max_error = fmax(mean->max_error, result->max_error);
        for (size_t a = 0; a < G_N_ELEMENTS(mean->errors); a++)
            mean->errors[a] = fmax(mean->errors[a], result->errors[a]);
        mean->separate_pass |= result->separate_pass;
        mean->keys.workers = MAX(mean->keys.workers, result->keys.workers);
        mean->repetition_count = MIN(mean->repetition_count, result->repetition_count);
        for (size_t r = 0; r < mean->repetition_count; r++) {
            struct repetition *sample = &mean->repetitions[r];
            sample->real_ns *= pow(sample_time(result, r, false) * result->drift, power);
            sample->cpu_ns *= pow(sample_time(result, r, true) * result->drift, power);
        }
    }
    mean->real_ns = mean->ns_per_vertex;
    return mean;
}

int timing_compare(const void *a, const void *b)
{
    double speedup = timing_speedup(*(void *const *)a, *(void *const *)b);
    return (speedup < 1) - (speedup > 1);
}
