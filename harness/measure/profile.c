#include "harness/measure/profile.h"

#include <math.h>

#include "harness/measure/schedule.h"
#include "harness/measure/workload.h"
#include "support/clock.h"
#include "support/watchdog.h"

/* A shorter step would measure the clock and the call. */
#define LEAST_STEP 256

/* Each step counts with its quickest pass, which interrupts and page faults have missed. */
#define LEAST_PASSES 3
#define MOST_PASSES 20
#define PASSES_SECONDS 0.02

/* Lowers seconds[i] to step i's time, and seconds[steps] to that of `pose`. */
static void time_pass(const struct task *task, uint32_t flags, const struct profile *profile,
                      double *seconds)
{
    double start = seconds_now();
    skinlab_pose(task->bound, task->matrices[0], task->palette);
    double end = seconds_now();
    seconds[profile->steps] = fmin(seconds[profile->steps], end - start);
    for (size_t i = 0; i < profile->steps; i++) {
        start = end;
        skinlab_skin(task->bound, task->palette, i * profile->step,
                     MIN((i + 1) * profile->step, task->end), &task->output, flags);
        end = seconds_now();
        seconds[i] = fmin(seconds[i], end - start);
    }
}

static void measure(const struct stage *stage, const struct task *task, int suspect,
                    struct profile *profile)
{
    size_t count = profile->vertices = task->end;
    profile->step =
        round_up(MAX(LEAST_STEP, count / PROFILE_STEPS + 1), MIN(task->bound->granule, count));
    profile->steps = round_up(count, profile->step) / profile->step;

    double seconds[PROFILE_STEPS + 1], end = seconds_now() + PASSES_SECONDS;
    for (size_t i = 0; i < G_N_ELEMENTS(seconds); i++)
        seconds[i] = INFINITY;
    for (int pass = 0; pass < LEAST_PASSES || (pass < MOST_PASSES && seconds_now() < end); pass++) {
        watchdog_blame(suspect, "pose or skin", stage->patience);
        time_pass(task, stage->skin_flags, profile, seconds);
    }
    /* No step may be free, however coarse the clock. */
    double posing = (seconds[profile->steps] + 1e-9) / (double)profile->steps;
    for (size_t i = 0; i < profile->steps; i++)
        profile->before[i + 1] = profile->before[i] + seconds[i] + posing;
}

struct profile *profiles_measure(const struct binding *binding, int suspect)
{
    const struct stage *stage = binding->stage;
    struct profile *profiles = g_new0(struct profile, stage->part_count);
    struct schedule *alone = schedule_create(binding, 1);
    for (size_t part = 0; part < stage->part_count; part++)
        measure(stage, &alone->tasks[part * stage->job.instances], suspect, &profiles[part]);
    schedule_free(alone);
    return profiles;
}

double profile_total(const struct profile *profile)
{
    return profile->before[profile->steps];
}

double profile_vertices(const struct profile *profile, double cost)
{
    size_t i = 0;
    while (i + 1 < profile->steps && profile->before[i + 1] < cost)
        i++;
    size_t first = i * profile->step, length = MIN(profile->step, profile->vertices - first);
    double share = (cost - profile->before[i]) / (profile->before[i + 1] - profile->before[i]);
    return (double)first + share * (double)length;
}
