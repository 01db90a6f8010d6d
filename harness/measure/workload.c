#include "harness/measure/workload.h"

#include <math.h>
#include <time.h>

#include "harness/measure/check.h"
#include "harness/measure/ledger.h"
#include "harness/measure/worker_count.h"
#include "harness/platform/memory.h"
#include "support/clock.h"
#include "support/quantile.h"
#include "support/watchdog.h"

#define MOST_PALETTE_BYTES ((size_t)1 << 30)

#define BIND_REPEATS 9
#define BIND_REPEAT_SECONDS 0.05

/* Enough iterations for the caches and the branch predictor to settle, but for no longer. */
#define WARM_UP_ITERATIONS 8
#define WARM_UP_SECONDS 0.005

struct workload {
    struct binding binding;
    const skinlab_kernel *kernel;
    int suspect;
    struct ledger ledger;
    skinlab_options options;
    struct schedule *schedule;
    size_t bound_bytes;
    size_t frame;
    bool placed;              /* on its NUMA nodes */
    double iteration_seconds; /* as last timed, or 0 */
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

static skinlab_status bind_part(const struct workload *workload, size_t part, skinlab_bound **bound,
                                skinlab_message *message, double *seconds)
{
    const struct stage *stage = workload->binding.stage;
    skinlab_mesh mesh = rig_mesh(&stage->parts[part].rig);
    watchdog_blame(workload->suspect, "bind", stage->patience);
    double start = seconds_now();
    skinlab_status status =
        skinlab_bind(workload->kernel, &mesh, &workload->options, bound, message);
    *seconds += seconds_now() - start;
    return status;
}

static void release(const struct workload *workload, skinlab_bound *bound)
{
    watchdog_blame(workload->suspect, "release", workload->binding.stage->patience);
    skinlab_release(bound);
}

static bool bind_parts(struct workload *workload, struct result_case *result)
{
    const struct stage *stage = workload->binding.stage;
    double seconds = 0;
    for (size_t i = 0; i < stage->part_count; i++) {
        skinlab_message message;
        skinlab_bound **bound = &workload->binding.bounds[i];
        skinlab_status status = bind_part(workload, i, bound, &message, &seconds);
        if (status == SKINLAB_OK) {
            if (bound_fault(*bound))
                return skip(result, STATUS_WRONG, bound_fault(*bound));
            workload->bound_bytes += (*bound)->bytes;
            continue;
        }
        struct error reason;
        error_set(&reason, "%.255s", message.text);
        if (stage->part_count > 1)
            error_prefix(&reason, "%s", stage->parts[i].name);
        if (status == SKINLAB_NO_MEMORY || workload->ledger.refused)
            return skip(result, STATUS_FAILED, reason.message);
        return skip(result, status == SKINLAB_DECLINED ? STATUS_DECLINED : STATUS_WRONG,
                    reason.message);
    }
    result->bind_ns = seconds * 1e9;
    return true;
}

/* Memory that a kernel takes by itself cannot be treated like the other kernels'. */
static bool check_own_memory(const struct workload *workload, struct result_case *result)
{
    const struct stage *stage = workload->binding.stage;
    size_t known = workload->ledger.bytes;
    if (known > 0 && known >= workload->bound_bytes / 2)
        return true;
    if (stage->job.cache == CACHE_COLD)
        return skip(result, STATUS_DECLINED,
                    "its memory is not from options->allocator, so it cannot be evicted");
    if (stage->bytes > HUGE_PAGE)
        g_ptr_array_add(
            stage->warnings,
            g_strdup_printf("the memory of %s is not from options->allocator, so on a large mesh "
                            "it may lack the huge pages that other kernels get",
                            workload->kernel->name));
    return true;
}

static bool create_palettes(struct workload *workload, size_t workers, struct error *error)
{
    size_t bytes = round_up(schedule_palette_bytes(&workload->binding, workers), CACHE_LINE);
    const skinlab_allocator *source = &workload->ledger.source;
    if (!source->allocate)
        return pages_create(&workload->binding.palettes, bytes, error);
    workload->binding.palettes =
        (struct pages){source->allocate(source->context, bytes, CACHE_LINE), bytes};
    return workload->binding.palettes.start || FAIL(error, "out of memory for the palettes");
}

/* What one iteration must read, write and compute. */
static void account(const struct workload *workload, struct result_case *result)
{
    const struct stage *stage = workload->binding.stage;
    double instances = (double)stage->job.instances;
    result->bytes_read = result->bytes_written = result->flops = 0;
    result->working_set = (double)workload->schedule->palette_bytes;
    g_autoptr(GString) choices = g_string_new(NULL);
    for (size_t i = 0; i < stage->part_count; i++) {
        const struct part *part = &stage->parts[i];
        skinlab_bound bound = known_fields(workload->binding.bounds[i]);
        double mesh = bound.bytes_read ? (double)bound.bytes_read : NAN;
        double pose = (double)(part->rig.joint_count * POSE_BYTES_PER_JOINT);
        double output = (double)(part->rig.vertex_count * part->outputs.attributes * XYZ_BYTES);
        result->bytes_read += instances * (mesh + pose);
        result->bytes_written += instances * output;
        result->working_set += mesh + instances * (pose + output);
        result->flops += bound.flops ? instances * (double)bound.flops : NAN;
        if (bound.choice)
            g_string_append_printf(choices, "%s%.255s", choices->len ? "; " : "", bound.choice);
    }
    result->choice = intern_foreign(choices->str, choices->len);
    result->bytes_per_vertex = (double)workload->bound_bytes / (double)stage->vertices;
    result->stream = stage->skin_flags & SKINLAB_SKIN_STREAM;
    result->keys.workers = workload->schedule->workers;
}

static bool prepare(struct workload *workload, const struct workload_request *request,
                    struct result_case *result)
{
    struct binding *binding = &workload->binding;
    const struct catalogue_entry *entry = request->planned->kernel;
    struct error reason;
    if (entry->broken)
        return skip(result, entry->broken, entry->description);
    if (!stage_pose(binding->stage, entry->method, &reason))
        return skip(result, STATUS_DECLINED, reason.message);
    watchdog_blame(workload->suspect, "loading", binding->stage->patience);
    workload->kernel = request->kernel ? request->kernel : catalogue_load(entry, &reason);
    if (!workload->kernel)
        return skip(result, STATUS_FAILED, reason.message);
    if (!bind_parts(workload, result) || !check_own_memory(workload, result))
        return false;

    size_t workers = MIN(result->keys.workers, binding->stage->workers->count);
    if (!create_palettes(workload, workers, &reason))
        return skip(result, STATUS_FAILED, reason.message);
    if (workers > 1 && !request->equal_shares)
        binding->profiles = profiles_measure(binding, workload->suspect);
    if (entry->threaded)
        workers = worker_count_that_pays(binding, workers, workload->suspect);
    workload->schedule = schedule_create(binding, workers);
    if (!request->verified && !check_schedule(binding, workload->schedule, workload->suspect, true,
                                              &result->max_error, &reason))
        return skip(result, STATUS_WRONG, reason.message);
    account(workload, result);
    return true;
}

struct workload *workload_create(struct stage *stage, const struct workload_request *request,
                                 struct result_case **result)
{
    *result = result_case_create(&request->planned->keys);
    (*result)->keys.vertices = stage->vertices;
    struct workload *workload = g_new(struct workload, 1);
    *workload = (struct workload){
        .binding = {.stage = stage,
                    .method = request->planned->kernel->method,
                    .bounds = g_new0(skinlab_bound *, stage->part_count)},
        .suspect = request->suspect,
        .ledger = {.source = request->allocator, .limit = request->memory_limit},
    };
    workload->options = (skinlab_options){
        .size = sizeof workload->options,
        .outputs = stage->job.outputs,
        .normal_rule = stage->job.normals,
        .max_isa = stage->job.max_isa,
        .allocator = ledger_open(&workload->ledger),
        .output_stride = stage->parts->outputs.stride,
    };
    if (!prepare(workload, request, *result))
        g_clear_pointer(&workload, workload_free);
    watchdog_blame(NO_SUSPECT, "the harness", 0);
    return workload;
}

void workload_free(struct workload *workload)
{
    if (!workload)
        return;
    struct binding *binding = &workload->binding;
    for (size_t i = 0; i < binding->stage->part_count; i++)
        release(workload, binding->bounds[i]);
    const skinlab_allocator *source = &workload->ledger.source;
    if (!source->allocate)
        pages_free(&binding->palettes);
    else if (binding->palettes.start)
        source->release(source->context, binding->palettes.start);
    ledger_close(&workload->ledger);
    schedule_free(workload->schedule);
    g_free(binding->bounds);
    g_free(binding->profiles);
    g_free(workload);
    watchdog_blame(NO_SUSPECT, "the harness", 0);
}

size_t workload_bytes(const struct workload *workload)
{
    return MAX(workload->ledger.bytes, workload->bound_bytes) + workload->binding.palettes.bytes;
}

void workload_time_bind(struct workload *workload, struct result_case *result)
{
    double samples[BIND_REPEATS] = {result->bind_ns * 1e-9}, spent = samples[0];
    size_t count = 1;
    for (bool bound_all = true; bound_all && count < BIND_REPEATS && spent < BIND_REPEAT_SECONDS;) {
        for (size_t i = 0; bound_all && i < workload->binding.stage->part_count; i++) {
            skinlab_bound *bound;
            bound_all = bind_part(workload, i, &bound, NULL, &samples[count]) == SKINLAB_OK;
            release(workload, bound);
        }
        spent += samples[count];
        count += bound_all;
    }
    watchdog_blame(NO_SUSPECT, "the harness", 0);
    result->bind_ns = quantile(samples, count, 0.5) * 1e9;
}

static void evict_block(const char *memory, size_t bytes, G_GNUC_UNUSED void *context)
{
    memory_evict(memory, bytes);
}

static void evict(const struct workload *workload)
{
    const struct binding *binding = &workload->binding;
    ledger_visit(&workload->ledger, evict_block, NULL);
    memory_evict(binding->palettes.start, workload->schedule->palette_bytes);
    for (size_t i = 0; i < binding->stage->part_count; i++) {
        const struct outputs *outputs = &binding->stage->parts[i].outputs;
        memory_evict(outputs->pages.start, outputs->bytes);
    }
}

double workload_time(struct workload *workload, size_t iterations)
{
    const struct stage *stage = workload->binding.stage;
    bool cold = stage->job.cache == CACHE_COLD;
    size_t batch = cold ? 1 : iterations;
    double seconds = 0;
    for (size_t done = 0; done < iterations; done += batch) {
        /* A busy machine may well take ten times as long as it did a moment ago. */
        watchdog_blame(workload->suspect, "pose or skin",
                       stage->patience + 10 * workload->iteration_seconds * (double)batch);
        if (cold)
            evict(workload);
        double start = seconds_now();
        schedule_run(workload->schedule, workload->frame, batch);
        seconds += seconds_now() - start;
        workload->frame += batch;
    }
    watchdog_blame(NO_SUSPECT, "the harness", 0);
    workload->iteration_seconds = seconds / (double)iterations;
    return seconds;
}

/* A kernel's arrays are mostly in vertex order, so each worker gets its slice of each. */
static void place_block(const char *memory, size_t bytes, void *context)
{
    const struct workload *workload = context;
    size_t workers = workload->schedule->workers, slice = bytes / workers;
    for (size_t worker = 0; worker < workers; worker++)
        workers_place_memory(workload->binding.stage->workers, worker, memory + worker * slice,
                             slice);
}

void workload_warm_up(struct workload *workload)
{
    struct stage *stage = workload->binding.stage;
    if (!workload->placed)
        ledger_visit(&workload->ledger, place_block, workload);
    if (!workload->placed || stage->placed_for != workload->schedule->workers)
        schedule_place_memory(workload->schedule, stage->workers);
    workload->placed = true;
    stage->placed_for = workload->schedule->workers;

    /* An iteration far longer than this has more data than any cache. */
    if (workload->iteration_seconds > 10 * WARM_UP_SECONDS)
        return;
    double seconds = 0;
    int most = stage->job.cache == CACHE_COLD ? 1 : WARM_UP_ITERATIONS;
    for (int i = 0; i < most && seconds < WARM_UP_SECONDS; i++)
        seconds += workload_time(workload, 1);
}

void workload_verify_again(struct workload *workload, struct result_case *result)
{
    struct error reason;
    if (!check_schedule(&workload->binding, workload->schedule, workload->suspect, false,
                        &result->max_error, &reason))
        skip(result, STATUS_WRONG, reason.message);
    watchdog_blame(NO_SUSPECT, "the harness", 0);
}
