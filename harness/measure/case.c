#include "harness/measure/case.h"

#include <math.h>
#include <unistd.h>

#include "harness/measure/bind.h"
#include "harness/measure/check.h"
#include "harness/platform/memory.h"
#include "support/clock.h"
#include "support/quantile.h"
#include "support/watchdog.h"

/* Enough frames for the caches and the branch predictor to settle, but for no longer. */
#define WARM_UP_FRAMES 8
#define WARM_UP_SECONDS 0.005

/* For `threaded`. More workers must be this much faster, since their time varies more. */
#define LEAST_GAIN 1.15
#define TRIAL_ROUNDS 11
#define TRIAL_SECONDS 3e-4
/* With this much work for each, a worker cannot hurt: the others take over what it is slow at. */
#define SURE_SECONDS 15e-6

struct bound_case {
    struct frames frames;
    struct bind bind;
    bool placed; /* on its NUMA nodes */

    uint64_t next_frame;
    double frame_seconds; /* as last timed, or 0 */
    struct prober prober;
    struct error fault; /* the first that a timed frame had */
};

static bool create_palettes(struct bound_case *bound, size_t workers, struct error *error)
{
    size_t bytes = round_up(frames_palette_bytes(&bound->frames, workers), CACHE_LINE);
    struct pages *palettes = &bound->frames.palettes;
    const skinlab_allocator *source = &bound->bind.ledger.source;
    if (!source->allocate)
        return pages_create(palettes, bytes, error);
    *palettes = (struct pages){source->allocate(source->context, bytes, CACHE_LINE), bytes};
    return palettes->start || FAIL(error, "out of memory for the palettes");
}

static double frame_seconds_on(struct bound_case *bound, size_t workers, size_t frames)
{
    struct error no_memory;
    if (!frames_share(&bound->frames, workers, &no_memory))
        watchdog_give_up(NO_SUSPECT, no_memory.message);
    case_time(bound, frames); /* wakes the workers, and fills their caches */
    return case_time(bound, frames).seconds / (double)frames;
}

/* Tries 1, 2, 4 ... `most` workers, and returns the fewest that more do not clearly beat. */
static size_t workers_that_pay(struct bound_case *bound, size_t most)
{
    double alone = fmin(frame_seconds_on(bound, 1, 1), frame_seconds_on(bound, 1, 1));
    size_t frames = (size_t)ceil(TRIAL_SECONDS / fmax(alone, 1e-6));
    size_t chosen = (size_t)CLAMP(alone / SURE_SECONDS, 1, (double)most);
    for (size_t workers = chosen; workers < most;) {
        workers = MIN(2 * workers, most);
        double gains[TRIAL_ROUNDS];
        for (int round = 0; round < TRIAL_ROUNDS; round++) {
            gains[round] = frame_seconds_on(bound, chosen, frames);
            gains[round] /= frame_seconds_on(bound, workers, frames);
        }
        if (quantile(gains, TRIAL_ROUNDS, 0.5) > LEAST_GAIN)
            chosen = workers;
    }
    return chosen;
}

static bool has_morphs(const struct job_data *data)
{
    for (size_t i = 0; i < data->part_count; i++)
        if (data->parts[i].mesh.morph_count)
            return true;
    return false;
}

static bool set_up(struct bound_case *bound, const struct case_request *request,
                   struct result_case *result)
{
    struct frames *frames = &bound->frames;
    const struct catalogue_entry *entry = request->planned->kernel;
    struct error reason;
    if (entry->broken)
        return result_case_skip(result, entry->broken, entry->description);
    if (frames->data->job.morphs && !has_morphs(frames->data))
        return result_case_skip(result, STATUS_DECLINED,
                                "the dataset has no morph targets; humanoid:morphs=50 has");
    if (!job_data_pose(frames->data, entry->method, &reason))
        return result_case_skip(result, STATUS_DECLINED, reason.message);
    frames_enter(frames, "loading", frames->data->patience);
    bound->bind.kernel = request->kernel ? request->kernel : catalogue_load(entry, &reason);
    frames_leave(frames);
    if (!bound->bind.kernel)
        return result_case_skip(result, STATUS_FAILED, reason.message);
    if (!bind_job(&bound->bind, entry->unfused ? 0 : bound->bind.kernel->capabilities, result))
        return false;

    size_t workers = MIN(result->keys.workers, frames->data->workers->count);
    if (!create_palettes(bound, workers, &reason))
        return result_case_skip(result, STATUS_FAILED, reason.message);
    if (entry->threaded && workers > 1)
        workers = workers_that_pay(bound, workers);
    if (!frames_share(frames, workers, &reason))
        return result_case_skip(result, STATUS_FAILED, reason.message);
    bool right = request->verified || check_before_timing(frames, result->errors, &reason);
    for (size_t attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        result->max_error = fmax(result->max_error, result->errors[attribute]);
    if (!right)
        return result_case_skip(result, STATUS_WRONG, reason.message);
    bind_account(&bound->bind, result);
    return true;
}

struct bound_case *case_bind(struct job_data *data, const struct case_request *request,
                             struct result_case **result)
{
    const struct catalogue_entry *entry = request->planned->kernel;
    *result = result_case_create(&request->planned->keys);
    (*result)->keys.vertices = data->vertices;
    struct bound_case *bound = g_new(struct bound_case, 1);
    *bound = (struct bound_case){
        .frames = {.data = data,
                   .parts = g_new0(struct bound_part, data->part_count),
                   .method = entry->method,
                   .float_mode = entry->float_mode,
                   .suspect = request->suspect},
        .bind = {.frames = &bound->frames,
                 .ledger = {.source = request->allocator, .limit = request->memory_limit}},
    };
    bound->bind.options.allocator = ledger_open(&bound->bind.ledger);
    /* No kernel can know which poses are to come, nor which of its vertices will be checked. */
    if (getentropy(&bound->prober.prng, sizeof bound->prober.prng) != 0)
        bound->prober.prng.state = (uint64_t)g_get_real_time();
    bound->next_frame = prng_next(&bound->prober.prng) >> 1 | 1u << 8;
    if (!set_up(bound, request, *result))
        g_clear_pointer(&bound, case_free);
    return bound;
}

void case_free(struct bound_case *bound)
{
    if (!bound)
        return;
    struct frames *frames = &bound->frames;
    bind_release(&bound->bind);
    const skinlab_allocator *source = &bound->bind.ledger.source;
    if (!source->allocate)
        pages_free(&frames->palettes);
    else if (frames->palettes.start)
        source->release(source->context, frames->palettes.start);
    ledger_close(&bound->bind.ledger);
    prober_free(&bound->prober, frames->data);
    frames_free(frames);
    g_free(frames->parts);
    g_free(bound);
}

size_t case_bytes(const struct bound_case *bound)
{
    return MAX(bound->bind.ledger.bytes, bound->bind.bytes) + bound->frames.palettes.bytes;
}

void case_time_bind(struct bound_case *bound, struct result_case *result)
{
    bind_time(&bound->bind, result);
}

static void evict_block(const char *memory, size_t bytes, G_GNUC_UNUSED void *context)
{
    memory_evict(memory, bytes);
}

static void evict(const struct bound_case *bound)
{
    const struct job_data *data = bound->frames.data;
    ledger_visit(&bound->bind.ledger, evict_block, NULL);
    memory_evict(bound->frames.palettes.start, bound->frames.palettes.bytes);
    for (size_t i = 0; i < data->part_count; i++) {
        memory_evict(data->parts[i].outputs.pages.start, data->parts[i].outputs.bytes);
        if (data->parts[i].uvs && bound->frames.pass == PASS_PACK)
            memory_evict(data->parts[i].uvs, data->parts[i].rig.vertex_count * sizeof(uint32_t));
    }
}

/* Where counters are read, and their sums. */
struct counting {
    const struct counters *counters;
    double totals[COUNTER_KINDS];
};

static void add_counts(struct counting *counting, size_t workers, double sign)
{
    if (!counting)
        return;
    double now[COUNTER_KINDS];
    counters_read(counting->counters, workers, now);
    for (int kind = 0; kind < COUNTER_KINDS; kind++)
        counting->totals[kind] += sign * now[kind];
}

/* The timed loop. Its frames are as many as have poses ready. */
static struct sample time_posed(struct bound_case *bound, struct probe *probes, size_t count)
{
    struct frames *frames = &bound->frames;
    /* A busy machine may well take ten times as long as it did a moment ago. */
    frames_enter(frames, "pose or skin",
                 frames->data->patience + 10 * bound->frame_seconds * (double)count);
    double cpu_start = thread_seconds_now(), start = seconds_now();
    for (size_t slot = 0; slot < count; slot++) {
        frames_run(frames, slot, false);
        outputs_read(&frames->data->parts[probes[slot].part].outputs, &probes[slot].written);
    }
    double seconds = seconds_now() - start, cpu_seconds = thread_seconds_now() - cpu_start;
    frames_leave(frames);
    return (struct sample){seconds, fmin(cpu_seconds, seconds)};
}

static struct sample time_frames(struct bound_case *bound, size_t total, struct counting *counting)
{
    struct frames *frames = &bound->frames;
    bool cold = frames->data->job.cache == CACHE_COLD;
    struct sample sum = {0};
    for (size_t done = 0, count; done < total; done += count, bound->next_frame += count) {
        count = MIN(total - done, cold ? 1 : frames->data->posed_frames);
        struct probe probes[MOST_POSED_FRAMES];
        for (size_t i = 0; i < count; i++)
            probes[i] = probe_choose(&bound->prober, frames->data);
        probe_erase_uv(&probes[0], frames->data);
        frames_pose(frames, bound->next_frame, count);
        if (cold)
            evict(bound);
        add_counts(counting, frames->workers, -1);
        struct sample sample = time_posed(bound, probes, count);
        add_counts(counting, frames->workers, 1);
        sum = (struct sample){sum.seconds + sample.seconds, sum.cpu_seconds + sample.cpu_seconds};

        bool right = !*bound->fault.message;
        for (size_t i = 0; right && i < count; i++)
            right = probe_check(&bound->prober, frames, &probes[i], bound->next_frame + i,
                                &bound->fault);
        if (right)
            probe_outputs(&bound->prober, frames, bound->next_frame + count - 1, sample.cpu_seconds,
                          &bound->fault);
    }
    bound->frame_seconds = sum.seconds / (double)total;
    return sum;
}

struct sample case_time(struct bound_case *bound, size_t frames)
{
    return time_frames(bound, frames, NULL);
}

void case_count(struct bound_case *bound, size_t frames, const struct counters *counters,
                struct result_case *result)
{
    struct counting counting = {.counters = counters};
    time_frames(bound, frames, &counting);
    result->cycles = counting.totals[COUNTER_CYCLES] / (double)frames;
    result->instructions = counting.totals[COUNTER_INSTRUCTIONS] / (double)frames;
    result->cache_misses = counting.totals[COUNTER_CACHE_MISSES] / (double)frames;
    result->branch_misses = counting.totals[COUNTER_BRANCH_MISSES] / (double)frames;
}

void case_watch(struct bound_case *bound, step_watcher *watcher)
{
    bound->frames.watcher = watcher;
}

void case_rehearse(struct bound_case *bound, uint64_t first, size_t count)
{
    struct frames *frames = &bound->frames;
    size_t posed = MIN(count, frames->data->posed_frames);
    frames_pose(frames, first, posed);
    frames_enter(frames, "pose or skin", 0); /* a profiler may take any time */
    for (size_t i = 0; i < count; i++)
        frames_run(frames, i % posed, false);
    frames_leave(frames);
}

/* Arrays are mostly in the order of vertices or instances, so each worker gets a slice of each. */
static void place_block(const char *memory, size_t bytes, void *context)
{
    const struct frames *frames = context;
    size_t slice = bytes / frames->workers;
    for (size_t worker = 0; worker < frames->workers; worker++)
        workers_place_memory(frames->data->workers, worker, memory + worker * slice, slice);
}

void case_warm_up(struct bound_case *bound)
{
    struct frames *frames = &bound->frames;
    if (!bound->placed) {
        ledger_visit(&bound->bind.ledger, place_block, frames);
        place_block((const char *)frames->palettes.start, frames->palettes.bytes, frames);
    }
    if (!bound->placed || frames->data->placed_for != frames->workers)
        frames_place_memory(frames);
    bound->placed = true;
    frames->data->placed_for = frames->workers;

    /* A frame far longer than this has more data than any cache. */
    if (bound->frame_seconds > 10 * WARM_UP_SECONDS)
        return;
    double seconds = 0;
    int most = frames->data->job.cache == CACHE_COLD ? 1 : WARM_UP_FRAMES;
    for (int i = 0; i < most && seconds < WARM_UP_SECONDS; i++)
        seconds += case_time(bound, 1).seconds;
}

void case_finish(struct bound_case *bound, bool again, struct result_case *result)
{
    struct error reason = bound->fault;
    if (*reason.message || (again && !check_frame(&bound->frames, bound->next_frame++, &reason))) {
        error_prefix(&reason, "while it was timed");
        result_case_skip(result, STATUS_WRONG, reason.message);
    }
}
