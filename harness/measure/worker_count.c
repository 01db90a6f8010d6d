#include "harness/measure/worker_count.h"

#include <math.h>

#include "harness/measure/workload.h"
#include "support/clock.h"
#include "support/quantile.h"
#include "support/watchdog.h"

/* More workers must be this much faster, since their time varies more than one worker's. */
#define LEAST_GAIN 1.15

/* With this much work for each, waking the workers costs nothing worth a trial. */
#define SURE_SECONDS 1e-3

/* With this much for each they should pay, so a trial that says otherwise is repeated: a core that
 * has just woken, most of all a virtual one, can take many milliseconds to be worth a whole one. */
#define LIKELY_SECONDS 5e-6
#define LIKELY_TRIALS 12

#define TRIAL_ROUNDS 11
#define TRIAL_SECONDS 3e-4

static double time_iteration(const struct schedule *schedule, size_t iterations)
{
    schedule_run(schedule, 0, FRAMES); /* wakes the workers, and fills their caches */
    double start = seconds_now();
    schedule_run(schedule, 0, iterations);
    return (seconds_now() - start) / (double)iterations;
}

/* The median of paired samples, which a disturbance during a few of them does not move. */
static double gain(const struct schedule *before, const struct schedule *after, size_t iterations)
{
    double ratios[TRIAL_ROUNDS];
    for (int round = 0; round < TRIAL_ROUNDS; round++)
        ratios[round] = time_iteration(before, iterations) / time_iteration(after, iterations);
    return quantile(ratios, TRIAL_ROUNDS, 0.5);
}

size_t worker_count_that_pays(const struct binding *binding, size_t most, int suspect)
{
    if (most == 1)
        return 1;
    watchdog_blame(suspect, "pose or skin", 10 * binding->stage->patience);
    struct schedule *best = schedule_create(binding, 1);
    double alone = fmin(time_iteration(best, 1), time_iteration(best, 1));
    bool sure = alone > SURE_SECONDS * (double)most;
    size_t iterations = (size_t)ceil(TRIAL_SECONDS / fmax(alone, 1e-8)), chosen = sure ? most : 1;
    for (size_t workers = 1; !sure && workers < most;) {
        workers = MIN(2 * workers, most);
        struct schedule *trial = schedule_create(binding, workers);
        bool pays = false;
        int trials = alone > LIKELY_SECONDS * (double)workers ? LIKELY_TRIALS : 1;
        while (!pays && trials--) {
            watchdog_blame(suspect, "pose or skin", binding->stage->patience);
            pays = gain(best, trial, iterations) > LEAST_GAIN;
        }
        schedule_free(pays ? best : trial);
        if (pays) {
            best = trial;
            chosen = workers;
        }
    }
    schedule_free(best);
    return chosen;
}
