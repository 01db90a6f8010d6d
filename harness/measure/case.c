#include "harness/measure/case.h"

#include <math.h>
#include <unistd.h>

#include "harness/measure/check.h"
#include "harness/measure/ledger.h"
#include "harness/platform/memory.h"
#include "support/clock.h"
#include "support/quantile.h"
#include "support/watchdog.h"

#define MOST_PALETTE_BYTES ((size_t)1 << 30)

#define BIND_REPEATS 9
#define BIND_REPEAT_SECONDS 0.05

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
    const skinlab_kernel *kernel;
    skinlab_options options; /* the part of the job that the kernel does itself */
    struct ledger ledger;
    size_t bound_bytes;
    bool placed; /* on its NUMA nodes */

    uint64_t next_frame;
    double frame_seconds; /* as last timed, or 0 */
    struct prober prober;
    struct error fault; /* the first that a timed frame had */
};

static const char *intern_foreign(const char *text, size_t most)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, most));
    return g_intern_string(valid);
}

static bool skip(struct result_case *result, enum status status, const char *reason)
{
    result->status = status;
    result->reason = intern_foreign(*reason ? reason : "it gave no reason", sizeof(struct error));
    return false;
}

/* Zero for the fields that a bound from an older header lacks. */
static skinlab_bound known_fields(const skinlab_bound *bound)
{
    skinlab_bound known = {0};
    memcpy(&known, bound, MIN(bound->size, sizeof known));
    return known;
}

static const char *bound_fault(const skinlab_bound *bound)
{
    skinlab_bound known = known_fields(bound);
    size_t alignment = known.palette_alignment;
    if (known.size < offsetof(skinlab_bound, choice))
        return "its bound's `size` is too small: set it to sizeof(skinlab_bound)";
    if (known.granule == 0)
        return "its bound's granule is 0, and must be 1 or more";
    if (alignment == 0 || (alignment & (alignment - 1)) || alignment > MOST_PALETTE_BYTES)
        return "its bound's palette_alignment is not a power of two";
    return known.palette_size > MOST_PALETTE_BYTES ? "its palette is over 1 GiB" : NULL;
}

static skinlab_status bind_part(struct bound_case *bound, size_t part, skinlab_bound **result,
                                skinlab_message *message, double *seconds)
{
    const struct job_data *data = bound->frames.data;
    frames_enter(&bound->frames, "bind", data->patience);
    double start = seconds_now();
    skinlab_status status =
        skinlab_bind(bound->kernel, &data->parts[part].mesh, &bound->options, result, message);
    *seconds += seconds_now() - start;
    frames_leave(&bound->frames);
    return status;
}

static void release(struct bound_case *bound, skinlab_bound *mesh)
{
    frames_enter(&bound->frames, "release", bound->frames.data->patience);
    skinlab_release(mesh);
    frames_leave(&bound->frames);
}

static bool bind_parts(struct bound_case *bound, struct result_case *result)
{
    const struct job_data *data = bound->frames.data;
    double seconds = 0;
    for (size_t i = 0; i < data->part_count; i++) {
        skinlab_message message;
        struct bound_part *part = &bound->frames.parts[i];
        part->part = &data->parts[i];
        skinlab_status status = bind_part(bound, i, &part->bound, &message, &seconds);
        if (status == SKINLAB_OK) {
            if (bound_fault(part->bound))
                return skip(result, STATUS_WRONG, bound_fault(part->bound));
            bound->bound_bytes += part->bound->bytes;
            continue;
        }
        struct error reason;
        error_set(&reason, "%.255s", message.text);
        if (data->part_count > 1)
            error_prefix(&reason, "%s", data->parts[i].name);
        if (status == SKINLAB_NO_MEMORY || bound->ledger.refused)
            return skip(result, STATUS_FAILED, reason.message);
        return skip(result, status == SKINLAB_DECLINED ? STATUS_DECLINED : STATUS_WRONG,
                    reason.message);
    }
    result->bind_ns = seconds * 1e9;
    return true;
}

/* Leaves to a separate pass whatever packing or bounding the kernel cannot do. */
static void divide_job(struct bound_case *bound, uint32_t capabilities)
{
    const struct job_data *data = bound->frames.data;
    const struct outputs *outputs = &data->parts->outputs;
    skinlab_options *own = &bound->options;
    *own = bound->frames.options = (skinlab_options){
        .size = sizeof *own,
        .outputs = data->job.outputs,
        .normal_rule = data->job.normals,
        .max_isa = data->job.max_isa,
        .allocator = own->allocator,
        .output_stride = outputs->arrays[ATTRIBUTE_POSITION].stride,
        .directions = outputs->directions,
        .bounds = data->job.bounds,
        .uv_size = outputs->arrays[OUTPUT_UV].size,
    };
    static const uint32_t packing[] = {0, SKINLAB_CAN_SNORM10, SKINLAB_CAN_SNORM16};
    uint32_t needed = packing[own->directions] | (own->uv_size ? SKINLAB_CAN_UVS : 0);
    if (needed & ~capabilities) {
        bound->frames.pass = PASS_PACK;
        own->directions = SKINLAB_DIRECTIONS_FLOAT;
        own->uv_size = own->bounds = 0;
        own->output_stride = XYZ_BYTES;
    } else if (own->bounds && !(capabilities & SKINLAB_CAN_BOUNDS)) {
        bound->frames.pass = PASS_BOX;
        own->bounds = 0;
    }
}

/* Memory that a kernel takes by itself cannot be treated like the other kernels'. */
static bool check_own_memory(const struct bound_case *bound, struct result_case *result)
{
    const struct job_data *data = bound->frames.data;
    size_t known = bound->ledger.bytes;
    if (known > 0 && known >= bound->bound_bytes / 2)
        return true;
    if (data->job.cache == CACHE_COLD)
        return skip(result, STATUS_DECLINED,
                    "its memory is not from options->allocator, so it cannot be evicted");
    if (data->bytes > HUGE_PAGE)
        g_ptr_array_add(
            data->warnings,
            g_strdup_printf("the memory of %s is not from options->allocator, so on a large mesh "
                            "it may lack the huge pages that other kernels get",
                            bound->kernel->name));
    return true;
}

static bool create_palettes(struct bound_case *bound, size_t workers, struct error *error)
{
    size_t bytes = round_up(frames_palette_bytes(&bound->frames, workers), CACHE_LINE);
    struct pages *palettes = &bound->frames.palettes;
    const skinlab_allocator *source = &bound->ledger.source;
    if (!source->allocate)
        return pages_create(palettes, bytes, error);
    *palettes = (struct pages){source->allocate(source->context, bytes, CACHE_LINE), bytes};
    return palettes->start || FAIL(error, "out of memory for the palettes");
}

/* What one frame must read, write and compute. */
static void account(const struct bound_case *bound, struct result_case *result)
{
    const struct job_data *data = bound->frames.data;
    double instances = (double)data->job.instances;
    result->bytes_read = result->bytes_written = result->flops = result->working_set = 0;
    g_autoptr(GString) choices = g_string_new(NULL);
    for (size_t i = 0; i < data->part_count; i++) {
        const struct part *part = &data->parts[i];
        skinlab_bound known = known_fields(bound->frames.parts[i].bound);
        double mesh = known.bytes_read ? (double)known.bytes_read : NAN;
        double pose = (double)(pose_floats(&part->rig) * sizeof(float));
        double output = (double)(part->rig.vertex_count * part->outputs.vertex_bytes);
        result->bytes_read += instances * (mesh + pose);
        result->bytes_written += instances * output;
        result->working_set += mesh + instances * (pose + (double)known.palette_size + output);
        result->flops += known.flops ? instances * (double)known.flops : NAN;
        if (known.choice)
            g_string_append_printf(choices, "%s%.255s", choices->len ? "; " : "", known.choice);
    }
    result->choice = intern_foreign(choices->str, choices->len);
    result->bytes_per_vertex = (double)bound->bound_bytes / (double)data->vertices;
    result->stream = data->skin_flags & SKINLAB_SKIN_STREAM;
    result->separate_pass = bound->frames.pass != PASS_NONE;
    result->keys.workers = bound->frames.workers;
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
        return skip(result, entry->broken, entry->description);
    if (frames->data->job.morphs && !has_morphs(frames->data))
        return skip(result, STATUS_DECLINED,
                    "the dataset has no morph targets; humanoid:morphs=50 has");
    if (!job_data_pose(frames->data, entry->method, &reason))
        return skip(result, STATUS_DECLINED, reason.message);
    frames_enter(frames, "loading", frames->data->patience);
    bound->kernel = request->kernel ? request->kernel : catalogue_load(entry, &reason);
    frames_leave(frames);
    if (!bound->kernel)
        return skip(result, STATUS_FAILED, reason.message);
    divide_job(bound, entry->unfused ? 0 : bound->kernel->capabilities);
    if (!bind_parts(bound, result) || !check_own_memory(bound, result))
        return false;

    size_t workers = MIN(result->keys.workers, frames->data->workers->count);
    if (!create_palettes(bound, workers, &reason))
        return skip(result, STATUS_FAILED, reason.message);
    if (entry->threaded && workers > 1)
        workers = workers_that_pay(bound, workers);
    if (!frames_share(frames, workers, &reason))
        return skip(result, STATUS_FAILED, reason.message);
    bool right = request->verified || check_before_timing(frames, result->errors, &reason);
    for (size_t attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        result->max_error = fmax(result->max_error, result->errors[attribute]);
    if (!right)
        return skip(result, STATUS_WRONG, reason.message);
    account(bound, result);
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
        .ledger = {.source = request->allocator, .limit = request->memory_limit},
    };
    bound->options.allocator = ledger_open(&bound->ledger);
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
    for (size_t i = 0; i < frames->data->part_count; i++)
        release(bound, frames->parts[i].bound);
    const skinlab_allocator *source = &bound->ledger.source;
    if (!source->allocate)
        pages_free(&frames->palettes);
    else if (frames->palettes.start)
        source->release(source->context, frames->palettes.start);
    ledger_close(&bound->ledger);
    prober_free(&bound->prober, frames->data);
    frames_free(frames);
    g_free(frames->parts);
    g_free(bound);
}

size_t case_bytes(const struct bound_case *bound)
{
    return MAX(bound->ledger.bytes, bound->bound_bytes) + bound->frames.palettes.bytes;
}

void case_time_bind(struct bound_case *bound, struct result_case *result)
{
    double samples[BIND_REPEATS] = {result->bind_ns * 1e-9}, spent = samples[0];
    size_t count = 1;
    for (bool bound_all = true; bound_all && count < BIND_REPEATS && spent < BIND_REPEAT_SECONDS;) {
        for (size_t i = 0; bound_all && i < bound->frames.data->part_count; i++) {
            skinlab_bound *mesh;
            bound_all = bind_part(bound, i, &mesh, NULL, &samples[count]) == SKINLAB_OK;
            release(bound, mesh);
        }
        spent += samples[count];
        count += bound_all;
    }
    result->bind_ns = quantile(samples, count, 0.5) * 1e9;
}

static void evict_block(const char *memory, size_t bytes, G_GNUC_UNUSED void *context)
{
    memory_evict(memory, bytes);
}

static void evict(const struct bound_case *bound)
{
    const struct job_data *data = bound->frames.data;
    ledger_visit(&bound->ledger, evict_block, NULL);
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
        ledger_visit(&bound->ledger, place_block, frames);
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
        skip(result, STATUS_WRONG, reason.message);
    }
}
