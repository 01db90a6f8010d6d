#include "harness/platform/peaks.h"

#include <glib.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#include "support/clock.h"

/* Each trial moves at least this much per worker: long beside waking the workers, and short enough
 * that some trials escape every interruption. */
#define TRIAL_BYTES (16u << 20)
#define TRIAL_ROUNDS 30000
#define FLOP_TRIALS 20

#define SEARCHES 3 /* of every way to move a mix; only one where a trial is long */
#define REPEATS 2  /* of the best way */
#define MOST_STREAMS 6

static const struct {
    size_t reads, writes;
} mixes[MIXES] = {{1, 0}, {4, 1}, {3, 1}, {2, 1}, {1, 1}, {1, 2}, {0, 1}};

double mix_written_share(size_t mix)
{
    return (double)mixes[mix].writes / (double)(mixes[mix].reads + mixes[mix].writes);
}

const struct loops *peaks_loops(size_t index)
{
    static const struct loops *const built[] = {
        &scalar_loops,
#if defined(__x86_64__)
        &sse_loops,
        &avx2_loops,
        &avx512_loops,
#elif defined(__aarch64__)
        &neon_loops,
#endif
    };
    uint32_t lacking = ~skinlab_cpu_features(SKINLAB_ISA_NATIVE);
    return index < G_N_ELEMENTS(built) && !(built[index]->cpu_features & lacking) ? built[index]
                                                                                  : NULL;
}

static double nanoseconds_for(const struct workers *workers, pool_task *loop, void *context)
{
    double start = seconds_now();
    pool_run(workers->pool, workers->count, loop, context);
    return 1e9 * (seconds_now() - start);
}

static void compute(void *context, G_GNUC_UNUSED size_t worker, G_GNUC_UNUSED size_t workers)
{
    ((const struct loops *)context)->multiply_add(TRIAL_ROUNDS);
}

double peaks_flops(const struct workers *workers, const struct loops *loops)
{
    double least = INFINITY;
    for (int i = 0; i < FLOP_TRIALS; i++)
        least = fmin(least, nanoseconds_for(workers, compute, (void *)loops));
    return loops->multiply_add(1) * TRIAL_ROUNDS * (double)workers->count / least;
}

/* The C library may know a faster way, such as a string instruction. */
static void move_with_libc(const struct streams *streams, size_t passes)
{
    for (size_t pass = 0; pass < passes; pass++) {
        if (streams->reads)
            memcpy(streams->buffer + streams->length, streams->buffer, streams->length);
        else
            memset(streams->buffer, 1, streams->length);
        __asm__ volatile("" : : : "memory"); /* or the passes become one */
    }
}

struct trial {
    void (*move)(const struct streams *streams, size_t passes);
    struct streams streams; /* of worker 0 */
    size_t share;           /* bytes per worker */
    size_t spacing;         /* from one worker's share to the next */
    double bandwidth;
};

static size_t passes_of(const struct trial *trial)
{
    return TRIAL_BYTES / trial->share + 1;
}

static void move(void *context, size_t worker, G_GNUC_UNUSED size_t workers)
{
    const struct trial *trial = context;
    struct streams streams = trial->streams;
    streams.buffer += worker * trial->spacing;
    trial->move(&streams, passes_of(trial));
}

static void keep_if_faster(const struct workers *workers, struct trial trial, struct trial *best)
{
    size_t streams = trial.streams.reads + trial.streams.writes;
    /* An odd count of chunks keeps the streams out of each other's cache sets. */
    trial.streams.length = ((trial.share / CHUNK_BYTES / streams - 1) | 1) * CHUNK_BYTES;
    size_t bytes = trial.streams.length * streams * passes_of(&trial) * workers->count;
    trial.bandwidth = (double)bytes / nanoseconds_for(workers, move, &trial);
    if (trial.bandwidth > best->bandwidth)
        *best = trial;
}

/* Tries each way to move a mix, with the widest vectors. */
static void search(const struct workers *workers, struct trial trial, size_t mix,
                   struct trial *best)
{
    size_t reads = mixes[mix].reads, writes = mixes[mix].writes;
    for (size_t i = 0; peaks_loops(i); i++)
        trial.move = peaks_loops(i)->move;
    /* Streaming stores come last, since they empty the cache. */
    for (int bypass = 0; bypass <= (writes > 0); bypass++) {
        for (int prefetch = 0; prefetch <= 1; prefetch++) {
            for (size_t copies = 1; copies * (reads + writes) <= MOST_STREAMS; copies *= 2) {
                trial.streams = (struct streams){trial.streams.buffer, 0,      copies * reads,
                                                 copies * writes,      bypass, prefetch};
                keep_if_faster(workers, trial, best);
            }
        }
    }
    if (mix == MIX_COPY || mix == MIX_WRITE) {
        trial.move = move_with_libc;
        trial.streams.reads = reads;
        trial.streams.writes = writes;
        keep_if_faster(workers, trial, best);
    }
}

/* Each worker is the first to touch its share, which puts it on that worker's NUMA node. */
static void touch(void *context, size_t worker, G_GNUC_UNUSED size_t workers)
{
    const struct trial *trial = context;
    memset(trial->streams.buffer + worker * trial->spacing, 1, trial->share);
}

bool peaks_bandwidth(const struct workers *workers, size_t bytes, double bandwidth[MIXES])
{
    const size_t huge_page = 2u << 20;
    struct trial trial = {.share = MAX(bytes / workers->count, 2 * MOST_STREAMS * CHUNK_BYTES)};
    trial.spacing = (trial.share / huge_page + 1) * huge_page;
    size_t size = trial.spacing * workers->count + huge_page;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    madvise(memory, size, MADV_HUGEPAGE);
    trial.streams.buffer = memory + -(uintptr_t)memory % huge_page;
    pool_run(workers->pool, workers->count, touch, &trial);

    /* The mixes take turns, so that a disturbance does not hit every trial of one. */
    struct trial best[MIXES] = {{0}};
    for (size_t round = 0; round < SEARCHES + REPEATS; round++) {
        for (size_t mix = 0; mix < MIXES; mix++) {
            if (round == 0 || (round < SEARCHES && trial.share < TRIAL_BYTES))
                search(workers, trial, mix, &best[mix]);
            else
                keep_if_faster(workers, best[mix], &best[mix]);
        }
    }
    munmap(memory, size);

    /* A mix can also be moved as all its reads and then all its writes. */
    for (size_t mix = 0; mix < MIXES; mix++) {
        double written = mix_written_share(mix);
        double in_turn =
            1 / ((1 - written) / best[MIX_READ].bandwidth + written / best[MIX_WRITE].bandwidth);
        bandwidth[mix] = fmax(bandwidth[mix], fmax(best[mix].bandwidth, in_turn));
    }
    return true;
}
