#include "harness/compare/round.h"

#include <alloca.h>
#include <math.h>

#include "harness/compare/arena.h"
#include "harness/compare/placement.h"
#include "harness/measure/workload.h"
#include "support/clock.h"
#include "support/quantile.h"
#include "support/watchdog.h"

/* scripts/benchmarks/regression-gate shows the effect of these. Samples are so short that most
 * escape interrupts, and that a pair sees one state of a shared core. Short rounds settle a clear
 * case soon. Then they grow, since a close one needs time spent sampling, not starting processes.
 */
#define SAMPLE_SECONDS 30e-6
#define SHORT_ROUND_SECONDS 2.5e-3
#define SHORT_ROUNDS 10
#define SAMPLING_PER_MOVE 1.5 /* times as long as moving the code takes */

/* An iteration this long does not notice that the other side ran, unless it had other data. */
#define LONG_ITERATION_SECONDS 50e-6
#define FEW_PAGES 16

#define LEAST_PAIRS 4
#define MOST_PAIRS 1024
#define MOST_STACK_OFFSET 65536

struct context {
    const struct round *round;
    struct round_result *result;
    struct prng prng;
};

/* Both sides, bound in the child. A workload may be used only while its side is present. */
struct bench {
    struct arena arena;
    enum side present;
    const skinlab_kernel *kernels[SIDES];
    struct workload *workloads[SIDES];
    struct result_case *results[SIDES];
    size_t lead_in; /* iterations before a sample, to bring back what the other side displaced */
    struct total {
        double seconds, iterations;
    } totals[SIDES]; /* lead-ins included */
};

static struct workload *bring(struct bench *bench, enum side side)
{
    if (bench->present != side)
        arena_exchange(&bench->arena);
    bench->present = side;
    return bench->workloads[side];
}

static double mean_seconds(struct total total)
{
    return total.seconds / total.iterations;
}

static double time_iteration(struct bench *bench, enum side side, size_t iterations)
{
    double seconds = workload_time(bring(bench, side), iterations);
    bench->totals[side].seconds += seconds;
    bench->totals[side].iterations += (double)iterations;
    return seconds / (double)iterations;
}

static double sample(struct bench *bench, enum side side, size_t iterations)
{
    if (bench->lead_in && bench->present != side)
        time_iteration(bench, side, bench->lead_in);
    return time_iteration(bench, side, iterations);
}

/* Returns the iterations in a sample, and sets the lead-in. */
static size_t size_samples(struct bench *bench)
{
    double seconds = INFINITY; /* of the slower side, at its least disturbed */
    bench->lead_in = 1;
    for (int attempt = 0; attempt < 3 && (attempt == 0 || seconds < SHORT_ROUND_SECONDS / 10);
         attempt++) {
        double first = sample(bench, bench->present, 1);
        seconds = fmin(seconds, fmax(first, sample(bench, !bench->present, 1)));
    }
    size_t iterations = (size_t)ceil(SAMPLE_SECONDS / fmax(seconds, 1e-8));
    bool needless = seconds > LONG_ITERATION_SECONDS && bench->arena.unshared->len <= FEW_PAGES;
    bench->lead_in = needless ? 0 : 1 + iterations / 4;
    return iterations;
}

/* Returns when to do it again. */
static double move_code(struct bench *bench, enum side first)
{
    double start = seconds_now();
    placement_move_code(bench->kernels[first], bench->kernels[!first]);
    placement_move_code(bench->kernels[!first], bench->kernels[first]);
    workload_time(bring(bench, first), 1 + bench->lead_in);
    workload_time(bring(bench, !first), 1 + bench->lead_in);
    double end = seconds_now();
    return end + SAMPLING_PER_MOVE * (end - start);
}

/* Pairs come in twos, ABBA or BAAB at random, so that neither drift nor going first favours one. */
static void measure(struct bench *bench, struct prng *prng, double seconds)
{
    size_t iterations = size_samples(bench), pairs = 0;
    bench->totals[BASE] = bench->totals[NEW] = (struct total){0};
    double times[SIDES][MOST_PAIRS], log_ratios[MOST_PAIRS];
    double end = seconds_now() + seconds, next_move = 0;
    while (pairs < LEAST_PAIRS || (pairs < MOST_PAIRS && seconds_now() < end)) {
        if (seconds_now() > next_move)
            next_move = move_code(bench, prng_below(prng, SIDES));
        enum side first = prng_below(prng, SIDES), second = !first;
        times[first][pairs] = sample(bench, first, iterations);
        times[second][pairs++] = sample(bench, second, iterations);
        times[second][pairs] = sample(bench, second, iterations);
        times[first][pairs++] = sample(bench, first, iterations);
    }
    for (size_t i = 0; i < pairs; i++)
        log_ratios[i] = log(times[NEW][i] / times[BASE][i]);
    cJSON *message = cJSON_CreateObject();
    cJSON_AddNumberToObject(message, "log_ratio", undisturbed_mean(log_ratios, pairs));
    cJSON_AddNumberToObject(
        message, "total_log_ratio",
        log(mean_seconds(bench->totals[NEW]) / mean_seconds(bench->totals[BASE])));
    cJSON_AddNumberToObject(message, "seconds", quantile(times[BASE], pairs, 0.5));
    watchdog_send(message);
}

static void bind_side(struct bench *bench, const struct round *round, enum side side)
{
    struct workload_request request = {
        .planned = &round->sides[side],
        .suspect = side,
        .kernel = bench->kernels[side],
        .verified = round->number > 0,
        .equal_shares = true,
        .allocator = arena_allocator(&bench->arena),
    };
    bench->present = side;
    if (request.kernel)
        bench->workloads[side] = workload_create(round->stage, &request, &bench->results[side]);
}

static void finish_side(struct bench *bench, const struct round *round, enum side side)
{
    struct result_case *result = bench->results[side];
    if (!result)
        return;
    if (bring(bench, side) && round->number == 0)
        workload_verify_again(bench->workloads[side], result);
    cJSON *message = cJSON_CreateObject();
    cJSON_AddNumberToObject(message, "side", side);
    cJSON_AddNumberToObject(message, "status", result->status);
    cJSON_AddStringToObject(message, "reason", result->reason);
    cJSON_AddNumberToObject(message, "workers", (double)result->keys.workers);
    watchdog_send(message);
    result_case_free(result);
}

static bool load(const struct round *round, const skinlab_kernel *kernels[SIDES], struct prng *prng,
                 struct error *error)
{
    uint64_t seed = prng_next(prng);
    for (int i = 0, side = prng_below(prng, SIDES); i < SIDES; i++, side = !side) {
        const struct catalogue_entry *entry = round->sides[side].kernel;
        watchdog_blame(side, "loading", round->timeout);
        if (entry && !(kernels[side] = placement_load(entry, seed, error)))
            return false;
    }
    watchdog_blame(NO_SUSPECT, "the harness", 0);
    return true;
}

/* Where getting ready is dear, it pays to sample for longer. The first round's verifying is not. */
static double sampling_seconds(size_t number, double preparation)
{
    double seconds = SHORT_ROUND_SECONDS * fmax(1, (double)number / SHORT_ROUNDS);
    return number == 0 ? seconds : fmax(seconds, preparation / 2);
}

/* Not inlined, so that its frame lies below the caller's padding. */
G_GNUC_NO_INLINE static bool play(const struct round *round, struct prng *prng, struct error *error)
{
    double start = seconds_now();
    size_t workers = MAX(round->sides[BASE].keys.workers, round->sides[NEW].keys.workers);
    struct bench bench = {0};
    if (!load(round, bench.kernels, prng, error))
        return false;
    placement_scatter(prng);
    if (!stage_start(round->stage, round->topology, workers, error) ||
        !arena_open(&bench.arena, round->arena_capacity, prng_next(prng), error))
        return false;

    enum side first = prng_below(prng, SIDES), second = !first;
    bind_side(&bench, round, first);
    if (!arena_finish_first(&bench.arena, error))
        return false;
    placement_scatter(prng);
    bind_side(&bench, round, second);
    arena_finish_second(&bench.arena);

    if (bench.workloads[BASE] && bench.workloads[NEW]) {
        if (workers > 1)
            workload_warm_up(bring(&bench, first)); /* which places the memory on NUMA nodes */
        measure(&bench, prng, sampling_seconds(round->number, seconds_now() - start));
    }
    finish_side(&bench, round, first);
    finish_side(&bench, round, second);
    /* Releasing one side takes the shared pages from the other, which has its turn another time. */
    workload_free(bring(&bench, second));
    arena_close(&bench.arena);
    return true;
}

static bool run_child(void *pointer, struct error *error)
{
    struct context *context = pointer;
    volatile char *padding = alloca(1 + prng_below(&context->prng, MOST_STACK_OFFSET));
    *padding = 0;
    bool played = play(context->round, &context->prng, error);
    *padding = 0; /* or that would be a tail call */
    return played;
}

static double number(const cJSON *message, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(message, key));
}

static const char *text(const cJSON *message, const char *key)
{
    return g_intern_string(cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(message, key)));
}

static void receive(void *pointer, const cJSON *message)
{
    struct round_result *result = ((struct context *)pointer)->result;
    if (text(message, "reason")) {
        enum side side = (int)number(message, "side");
        result->sides[side] =
            (struct side_status){(enum status)number(message, "status"), text(message, "reason")};
        result->workers = MAX(result->workers, (size_t)number(message, "workers"));
        return;
    }
    result->log_ratio = number(message, "log_ratio");
    result->total_log_ratio = number(message, "total_log_ratio");
    result->seconds = number(message, "seconds");
}

bool round_run(const struct round *round, struct round_result *result, struct error *error)
{
    *result = (struct round_result){.sides = {{STATUS_ABSENT, ""}, {STATUS_ABSENT, ""}}};
    for (int side = NEW; side >= BASE; side--) {
        const struct catalogue_entry *entry = round->sides[side].kernel;
        if (entry && entry->broken) {
            result->sides[side] = (struct side_status){entry->broken, entry->description};
            return true;
        }
    }
    struct context context = {round, result, {g_random_int()}};
    int suspect = NO_SUSPECT;
    enum child_end end =
        watchdog_run(&(struct child_job){run_child, receive, NULL, &context}, &suspect, error);
    if ((end == CHILD_CRASHED || end == CHILD_HUNG) && suspect != NO_SUSPECT) {
        result->sides[suspect] = (struct side_status){
            end == CHILD_HUNG ? STATUS_HUNG : STATUS_CRASHED, g_intern_string(error->message)};
        return true;
    }
    for (int side = BASE; end == CHILD_FINISHED && side < SIDES; side++)
        if (result->sides[side].status == STATUS_FAILED)
            return FAIL(error, "%s: %s", side_names[side], result->sides[side].reason);
    return end == CHILD_FINISHED;
}
