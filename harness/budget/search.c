#include "harness/budget/search.h"

#include <math.h>

/* A few frames give a median, which is enough to come near. */
#define SCOUT_FRAMES 11
#define MOST_SCOUTS 10
#define MOST_SCOUT_GROWTH 1000
#define NEAR 0.05

/* The search ends when a crowd this much larger has failed. Trials of one crowd differ as much. */
#define RESOLUTION 0.03

/* Past so many trials that fitted, and so took all their frames, it is only chasing noise. */
#define MOST_FITTING_TRIALS 5

/* Noise sets the answer where it takes this much of the budget. */
#define NOISY_SHARE 0.1

static size_t scaled(size_t instances, double factor, size_t least, size_t most)
{
    return (size_t)CLAMP(floor((double)instances * factor), (double)least, (double)most);
}

/* The crowd whose median frame about fills the budget, or 0 on an error. */
static size_t scout(struct question question, size_t most, trial_runner *run, void *context,
                    struct error *error)
{
    question.frames = SCOUT_FRAMES;
    question.percentile = 50;
    size_t instances = 1;
    for (int i = 0; i < MOST_SCOUTS; i++) {
        struct trial trial;
        if (!run(context, &question, instances, &trial, error))
            return 0;
        /* Without time lost to others, or one bad moment would end the scouting. */
        double factor = fmin(question.seconds / (trial.median - trial.noise), MOST_SCOUT_GROWTH);
        size_t tried = instances;
        instances = scaled(tried, factor, 1, most);
        if (instances == tried || fabs(factor - 1) < NEAR)
            break;
    }
    return instances;
}

static size_t step_above(size_t instances)
{
    return instances + MAX((size_t)((double)instances * RESOLUTION), 1);
}

/* Time is about proportional to the crowd. But a rare delay is not, so between two trials it keeps
 * to the middle half, unless a step will close the gap. */
static size_t next_crowd(const struct question *question, const struct answer *answer, size_t most)
{
    const struct trial *fits = &answer->fits, *fails = &answer->fails;
    if (!fits->instances)
        return scaled(fails->instances,
                      CLAMP(question->seconds / fails->at_percentile, 0.5, 1 - RESOLUTION), 1,
                      fails->instances - 1);
    size_t least = step_above(fits->instances);
    if (fails->instances)
        most = MAX(fails->instances - MAX((fails->instances - fits->instances) / 2, 1), least);
    return scaled(fits->instances, question->seconds / fits->at_percentile, MIN(least, most), most);
}

static size_t quiet_instances(const struct question *question, const struct trial *trial)
{
    return scaled(trial->instances, question->seconds / (trial->at_percentile - trial->noise), 0,
                  G_MAXUINT);
}

/* Where most of the tail is not noise, it is the kernel's own. */
static bool is_noisy(const struct question *question, const struct trial *trial, size_t answer)
{
    return trial->instances && trial->noise >= NOISY_SHARE * question->seconds &&
           trial->noise >= (trial->at_percentile - trial->median) / 2 &&
           quiet_instances(question, trial) > answer;
}

bool search_crowd(const struct question *question, size_t most, trial_runner *run, void *context,
                  struct answer *answer, struct error *error)
{
    *answer = (struct answer){0};
    size_t instances = scout(*question, most, run, context, error);
    for (int fitting = 0; instances; instances = next_crowd(question, answer, most)) {
        struct trial trial;
        if (!run(context, question, instances, &trial, error))
            return false;
        bool fits = trial.at_percentile <= question->seconds;
        *(fits ? &answer->fits : &answer->fails) = trial;
        fitting += fits;
        answer->quiet_instances = MAX(answer->quiet_instances, quiet_instances(question, &trial));
        size_t failed = answer->fails.instances;
        if (answer->fits.instances == most ||
            (failed &&
             (failed <= step_above(answer->fits.instances) || fitting >= MOST_FITTING_TRIALS)))
            break;
    }
    answer->noise_limited = is_noisy(question, &answer->fits, answer->fits.instances) ||
                            is_noisy(question, &answer->fails, answer->fits.instances);
    return instances > 0;
}
