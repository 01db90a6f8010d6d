#include "harness/compare/sampling.h"

#include <math.h>
#include <sys/resource.h>

#include "harness/compare/placement.h"
#include "support/clock.h"
#include "support/quantile.h"

/* scripts/benchmarks/regression-gate shows the effect of these. Samples are so short that most
 * escape interrupts, and that a pair sees one state of a shared core. */
#define SAMPLE_SECONDS 30e-6
#define SAMPLING_PER_MOVE 1.5 /* times as long as moving the code takes */
#define LEAST_PAIRS 4

/* A call this long does not notice that the other side ran, unless it had other data. */
#define LONG_CALL_SECONDS 50e-6
#define FEW_PAGES 16

/* Being displaced from the caches slows a call by less than this factor. */
#define MOST_DISPLACEMENT 3

#define CPU_CLOCK_ROUNDING 2e-6

/* Some calls of one side, timed together. */
struct stretch {
    size_t calls;
    bool lead_in;   /* it brings back what the other side displaced, and is no sample */
    double seconds; /* without the time for which the system ran something else */
};

struct sampler {
    struct bench *bench;
    size_t size, lead_in; /* in calls */
    GArray *stretches[SIDES];
    size_t calls[SIDES];
};

struct bound_case *bench_bring(struct bench *bench, enum side side)
{
    if (bench->present != side)
        arena_exchange(&bench->arena);
    bench->present = side;
    return bench->cases[side];
}

static double cpu_seconds(const struct rusage *usage)
{
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           1e-6 * (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec);
}

/* A slow call of the kernel's own uses CPU time, or else sleeps. One that was preempted does not.
 */
static double own_seconds(double seconds, const struct rusage *before)
{
    struct rusage after;
    getrusage(RUSAGE_SELF, &after);
    bool slept = after.ru_nvcsw > before->ru_nvcsw && after.ru_nivcsw == before->ru_nivcsw;
    double used = cpu_seconds(&after) - cpu_seconds(before);
    /* Some systems count CPU time only in ticks. */
    return slept || used <= 0 ? seconds : fmin(seconds, used + CPU_CLOCK_ROUNDING);
}

/* Returns the seconds for each call. */
static double run(struct sampler *sampler, enum side side, size_t calls, bool lead_in)
{
    struct bound_case *bound = bench_bring(sampler->bench, side);
    struct rusage before;
    getrusage(RUSAGE_SELF, &before);
    struct stretch stretch = {calls, lead_in,
                              own_seconds(case_time(bound, calls).seconds, &before)};
    g_array_append_val(sampler->stretches[side], stretch);
    sampler->calls[side] += calls;
    return stretch.seconds / (double)calls;
}

static double sample(struct sampler *sampler, enum side side)
{
    if (sampler->lead_in && sampler->bench->present != side)
        run(sampler, side, sampler->lead_in, true);
    return run(sampler, side, sampler->size, false);
}

static void size_samples(struct sampler *sampler)
{
    const struct bench *bench = sampler->bench;
    double seconds = INFINITY; /* of the slower side, at its least disturbed */
    for (int attempt = 0; attempt < 3 && (attempt == 0 || seconds < 5 * LONG_CALL_SECONDS);
         attempt++) {
        double first = run(sampler, bench->present, 1, true);
        run(sampler, !bench->present, 1, true);
        seconds = fmin(seconds, fmax(first, run(sampler, bench->present, 1, true)));
    }
    sampler->size = (size_t)ceil(SAMPLE_SECONDS / fmax(seconds, 1e-8));
    bool needless = seconds > LONG_CALL_SECONDS && bench->arena.unshared->len <= FEW_PAGES;
    sampler->lead_in = needless ? 0 : 1 + sampler->size / 4;
}

/* Returns when to do it again. */
static double move_code(struct sampler *sampler, enum side first)
{
    const skinlab_kernel *const *kernels = sampler->bench->kernels;
    double start = seconds_now();
    placement_move_code(kernels[first], kernels[!first]);
    placement_move_code(kernels[!first], kernels[first]);
    run(sampler, first, 1 + sampler->lead_in, true);
    run(sampler, !first, 1 + sampler->lead_in, true);
    double end = seconds_now();
    /* A move that was preempted says nothing of how long the next will take. */
    return end + fmin(SAMPLING_PER_MOVE * (end - start), 100 * SAMPLE_SECONDS);
}

static double usual_seconds(const GArray *stretches)
{
    g_autofree double *seconds = g_new(double, stretches->len);
    size_t count = 0;
    for (guint i = 0; i < stretches->len; i++) {
        const struct stretch *stretch = &g_array_index(stretches, struct stretch, i);
        if (!stretch->lead_in)
            seconds[count++] = stretch->seconds / (double)stretch->calls;
    }
    return quantile(seconds, count, 0.5);
}

/* Of every call. A lead-in counts as usual calls, unless displacement cannot explain its time. */
static double mean_seconds(const GArray *stretches)
{
    double usual = usual_seconds(stretches), seconds = 0, calls = 0;
    for (guint i = 0; i < stretches->len; i++) {
        const struct stretch *stretch = &g_array_index(stretches, struct stretch, i);
        double expected = usual * (double)stretch->calls;
        bool displaced = stretch->lead_in && stretch->seconds < MOST_DISPLACEMENT * expected;
        seconds += displaced ? expected : stretch->seconds;
        calls += (double)stretch->calls;
    }
    return seconds / calls;
}

/* Pairs come in twos, ABBA or BAAB at random, so that neither drift nor going first favours one. */
struct timing bench_time(struct bench *bench, double seconds, size_t calls, struct prng *prng)
{
    g_autoptr(GArray) base = g_array_new(FALSE, FALSE, sizeof(struct stretch));
    g_autoptr(GArray) new = g_array_new(FALSE, FALSE, sizeof(struct stretch));
    g_autoptr(GArray) log_ratios = g_array_new(FALSE, FALSE, sizeof(double));
    struct sampler sampler = {.bench = bench, .stretches = {base, new}};
    double start = seconds_now();
    size_samples(&sampler);
    /* By the CPU's clock, so that a round that is preempted has no fewer pairs. */
    double end = thread_seconds_now() + seconds, latest = seconds_now() + 10 * seconds;
    double next_move = 0;
    while (log_ratios->len < LEAST_PAIRS ||
           (thread_seconds_now() < end && seconds_now() < latest) ||
           MIN(sampler.calls[BASE], sampler.calls[NEW]) < calls) {
        if (seconds_now() > next_move)
            next_move = move_code(&sampler, prng_below(prng, SIDES));
        for (int pair = 0, side = prng_below(prng, SIDES); pair < 2; pair++, side = !side) {
            double times[SIDES];
            times[side] = sample(&sampler, side);
            times[!side] = sample(&sampler, !side);
            g_array_append_vals(log_ratios, &(double){log(times[NEW] / times[BASE])}, 1);
        }
    }
    double usual = usual_seconds(base);
    double steady =
        undisturbed_mean((double *)log_ratios->data, log_ratios->len, usual * (double)sampler.size);
    return (struct timing){
        .steady = steady,
        .rare = calls ? log(mean_seconds(new) / mean_seconds(base)) - steady : NAN,
        .base_seconds = usual,
        .pace = (seconds_now() - start) / (double)sampler.calls[BASE],
        .calls = MIN(sampler.calls[BASE], sampler.calls[NEW]),
    };
}
