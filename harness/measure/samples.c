#include "harness/measure/samples.h"

#include <math.h>

#include "support/clock.h"

/* Samples grow to match the slowest case's single frame, up to this. Past it, every sample spans
 * many of the system's time slices anyway. */
#define MOST_MATCHED_SECONDS 0.05

/* On a tiny mesh, making poses and checking take longer than the kernel. A sample and its untimed
 * parts then last this many times what was asked, and no more. */
#define MOST_OVERHEAD 5

/* A frame's cost is the least of a few trials, each so short that some escape disturbance. */
#define TRIALS 3
#define TRIAL_SECONDS 2e-4

#define BRIEF_FRAMES 100
#define BRIEF_SECONDS 0.01

#define RIG_REPETITIONS 21
#define RIG_SECONDS 0.001

/* Seconds per frame. */
struct cost {
    double timed, elapsed;
};

static struct cost find_cost(struct bound_case *bound)
{
    struct cost least = {INFINITY, INFINITY};
    case_warm_up(bound);
    size_t frames = 1;
    for (int trial = 0; trial < TRIALS && (trial == 0 || least.timed < MOST_MATCHED_SECONDS);) {
        double start = seconds_now(), timed = case_time(bound, frames).seconds;
        double elapsed = seconds_now() - start;
        least.timed = fmin(least.timed, timed / (double)frames);
        least.elapsed = fmin(least.elapsed, elapsed / (double)frames);
        if (elapsed < TRIAL_SECONDS)
            frames *= 2;
        else
            trial++;
    }
    return least;
}

static void add_sample(const struct contender *contender, size_t frames)
{
    struct sample sample = case_time(contender->bound, frames);
    struct result_case *result = contender->result;
    result->repetitions[result->repetition_count++] = (struct repetition){
        frames, sample.seconds * 1e9 / (double)frames, sample.cpu_seconds * 1e9 / (double)frames};
}

static void shuffle(size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t other = (size_t)g_random_int_range(0, (int)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

void sample_cases(const struct contender *contenders, size_t count, size_t repetitions,
                  double min_time, const struct counters *counters)
{
    g_autofree struct cost *costs = g_new(struct cost, count);
    double seconds = min_time;
    for (size_t i = 0; i < count; i++) {
        costs[i] = find_cost(contenders[i].bound);
        seconds = fmax(seconds, fmin(costs[i].timed, MOST_MATCHED_SECONDS));
    }
    g_autofree size_t *frames = g_new(size_t, count), *order = g_new0(size_t, count);
    for (size_t i = 0; i < count; i++) {
        struct result_case *result = contenders[i].result;
        /* Evictions take far longer than the frames between them, and count towards the time. */
        double overhead = result->keys.job.cache == CACHE_COLD ? 1 : MOST_OVERHEAD;
        frames[i] = (size_t)ceil(seconds / fmax(costs[i].timed, costs[i].elapsed / overhead));
        result->repetitions = g_new(struct repetition, repetitions);
    }
    for (size_t repetition = 0; repetition < repetitions; repetition++) {
        shuffle(order, count);
        for (size_t i = 0; i < count; i++) {
            case_warm_up(contenders[order[i]].bound);
            add_sample(&contenders[order[i]], frames[order[i]]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        result_case_summarise(contenders[i].result);
        if (counters) {
            case_warm_up(contenders[i].bound);
            case_count(contenders[i].bound, frames[i], counters, contenders[i].result);
        }
        case_finish(contenders[i].bound, true, contenders[i].result);
    }
}

void sample_briefly(const struct contender *contender)
{
    double frames = BRIEF_SECONDS / case_time(contender->bound, 1).cpu_seconds;
    contender->result->repetitions = g_new(struct repetition, 1);
    add_sample(contender, (size_t)CLAMP(frames, 1, BRIEF_FRAMES));
    result_case_summarise(contender->result);
    case_finish(contender->bound, false, contender->result);
}

bool sample_rigs(const struct rig *const *rigs, size_t count, double *ns_per_vertex,
                 struct error *error)
{
    g_autoptr(Catalogue) catalogue = catalogue_create(NULL, ignore_warning, error);
    struct topology *topology = topology_load(error);
    g_autofree struct job_data **data = g_new0(struct job_data *, count);
    g_autofree struct contender *contenders = g_new0(struct contender, count);
    struct planned_case planned = {catalogue_find(catalogue, "auto"),
                                   {.job = job_default(), .workers = 1}};
    bool fine = topology;
    for (size_t i = 0; fine && i < count; i++) {
        struct contender *contender = &contenders[i];
        data[i] = job_data_of_rig(rigs[i], error);
        fine = data[i] && job_data_start(data[i], topology, 1, error) &&
               ((contender->bound = case_bind(data[i], &(struct case_request){.planned = &planned},
                                              &contender->result)) ||
                FAIL(error, "%s", contender->result->reason));
    }
    if (fine)
        sample_cases(contenders, count, RIG_REPETITIONS, RIG_SECONDS, NULL);
    for (size_t i = 0; i < count; i++) {
        const struct result_case *result = contenders[i].result;
        fine = fine && (result->status == STATUS_MEASURED || FAIL(error, "%s", result->reason));
        ns_per_vertex[i] = fine ? result->ns_per_vertex : NAN;
        case_free(contenders[i].bound);
        result_case_free(contenders[i].result);
        job_data_free(data[i]);
    }
    if (topology)
        topology_free(topology);
    return fine;
}
