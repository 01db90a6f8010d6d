#include "harness/compare/round.h"

#include <alloca.h>
#include <math.h>
#include <sys/mman.h>

#include "harness/compare/placement.h"
#include "support/clock.h"
#include "support/watchdog.h"

/* Brief rounds settle a clear case soon. Then they grow, since a close one needs time spent
 * sampling, not starting processes. */
#define FIRST_ROUND_SECONDS 2.5e-3
#define MOST_ROUND_SECONDS 0.1
#define ROUNDS_BEFORE_GROWING 10

#define MOST_STACK_OFFSET 65536

/* In memory that the child shares with its parent. */
struct context {
    const struct round *round;
    struct round_result result;
    struct error reasons[SIDES];
    struct prng prng;
};

/* The process's private memory, in bytes. */
struct footprint {
    double mapped, resident;
};

static struct footprint footprint_now(void)
{
    g_autofree char *text = NULL;
    double pages[6] = {0};
    char *next = g_file_get_contents("/proc/self/statm", &text, NULL, NULL) ? text : NULL;
    for (size_t i = 0; next && i < G_N_ELEMENTS(pages); i++)
        pages[i] = g_ascii_strtod(next, &next);
    return (struct footprint){pages[5] * (double)page_size(),
                              (pages[1] - pages[2]) * (double)page_size()};
}

static struct result_case *bind_side(struct bench *bench, struct context *context, enum side side)
{
    const struct round *round = context->round;
    struct case_request request = {
        .planned = &round->sides[side],
        .suspect = side,
        .kernel = bench->kernels[side],
        .verified = round->number > 0,
        .allocator = arena_allocator(&bench->arena),
    };
    struct result_case *result = NULL;
    bench->present = side;
    struct footprint before = footprint_now();
    if (request.kernel)
        bench->cases[side] = case_bind(round->data, &request, &result);
    /* The arena was mapped before, and a thread's stack is hardly touched: neither counts. */
    struct footprint after = footprint_now();
    context->result.own_bytes[side] =
        request.verified ? fmin(after.mapped - before.mapped, after.resident - before.resident)
                         : NAN;
    return result;
}

/* Frees the result. */
static void finish_side(struct bench *bench, enum side side, struct result_case *result,
                        struct context *context)
{
    if (!result)
        return;
    struct bound_case *bound = bench_bring(bench, side);
    if (bound)
        case_finish(bound, context->round->number == 0 || context->round->calls, result);
    context->result.sides[side].status = result->status;
    error_set(&context->reasons[side], "%s", result->reason);
    context->result.workers = MAX(context->result.workers, result->keys.workers);
    context->result.bind_ns[side] = result->bind_ns;
    context->result.bound_bytes[side] = bound ? (double)case_bytes(bound) : NAN;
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
    double seconds = FIRST_ROUND_SECONDS * fmax(1, (double)number / ROUNDS_BEFORE_GROWING);
    return fmin(number == 0 ? seconds : fmax(seconds, preparation / 2), MOST_ROUND_SECONDS);
}

/* Not inlined, so that its frame lies below the caller's padding. */
G_GNUC_NO_INLINE static bool play(struct context *context, struct error *error)
{
    const struct round *round = context->round;
    struct prng *prng = &context->prng;
    double start = seconds_now();
    size_t workers = MAX(round->sides[BASE].keys.workers, round->sides[NEW].keys.workers);
    struct bench bench = {0};
    if (!load(round, bench.kernels, prng, error))
        return false;
    placement_scatter(prng);
    if (!job_data_start(round->data, round->topology, workers, error) ||
        !arena_open(&bench.arena, round->arena_capacity, prng_next(prng), error))
        return false;

    enum side first = prng_below(prng, SIDES), second = !first;
    struct result_case *first_result = bind_side(&bench, context, first);
    if (!arena_finish_first(&bench.arena, error))
        return false;
    placement_scatter(prng);
    struct result_case *second_result = bind_side(&bench, context, second);
    arena_finish_second(&bench.arena);

    if (bench.cases[BASE] && bench.cases[NEW]) {
        if (workers > 1)
            case_warm_up(bench_bring(&bench, first)); /* which places the memory on NUMA nodes */
        double seconds = sampling_seconds(round->number, seconds_now() - start);
        context->result.timing = bench_time(&bench, seconds, round->calls, prng);
    }
    finish_side(&bench, first, first_result, context);
    finish_side(&bench, second, second_result, context);
    /* Releasing one side takes the shared pages from the other, which has its turn another time. */
    case_free(bench_bring(&bench, second));
    arena_close(&bench.arena);
    return true;
}

static bool run_child(void *pointer, struct error *error)
{
    struct context *context = pointer;
    volatile char *padding = alloca(1 + prng_below(&context->prng, MOST_STACK_OFFSET));
    *padding = 0;
    bool played = play(context, error);
    *padding = 0; /* or that would be a tail call */
    return played;
}

bool round_run(const struct round *round, struct round_result *result, struct error *error)
{
    *result = (struct round_result){.sides = {{STATUS_ABSENT, ""}, {STATUS_ABSENT, ""}},
                                    .bound_bytes = {NAN, NAN}};
    for (int side = NEW; side >= BASE; side--) {
        const struct catalogue_entry *entry = round->sides[side].kernel;
        if (entry && entry->broken) {
            result->sides[side] = (struct side_status){entry->broken, entry->description};
            return true;
        }
    }
    struct context *context =
        mmap(NULL, sizeof *context, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (context == MAP_FAILED)
        return FAIL(error, "out of memory");
    *context = (struct context){round, *result, .prng = {g_random_int()}};
    int suspect = NO_SUSPECT;
    enum child_end end =
        watchdog_run(&(struct child_task){.run = run_child, .context = context}, &suspect, error);
    *result = context->result;
    for (int side = BASE; side < SIDES; side++)
        result->sides[side].reason = g_intern_string(context->reasons[side].message);
    munmap(context, sizeof *context);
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
