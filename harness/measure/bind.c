#include "harness/measure/bind.h"

#include <math.h>

#include "harness/platform/memory.h"
#include "support/clock.h"
#include "support/quantile.h"

#define MOST_PALETTE_BYTES ((size_t)1 << 30)

#define BIND_REPEATS 9
#define BIND_REPEAT_SECONDS 0.05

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

static skinlab_status bind_part(struct bind *bind, size_t part, skinlab_bound **result,
                                skinlab_message *message, double *seconds)
{
    const struct job_data *data = bind->frames->data;
    frames_enter(bind->frames, "bind", data->patience);
    double start = seconds_now();
    skinlab_status status =
        skinlab_bind(bind->kernel, &data->parts[part].mesh, &bind->options, result, message);
    *seconds += seconds_now() - start;
    frames_leave(bind->frames);
    return status;
}

static void release(struct bind *bind, skinlab_bound *mesh)
{
    frames_enter(bind->frames, "release", bind->frames->data->patience);
    skinlab_release(mesh);
    frames_leave(bind->frames);
}

static bool bind_parts(struct bind *bind, struct result_case *result)
{
    const struct job_data *data = bind->frames->data;
    double seconds = 0;
    for (size_t i = 0; i < data->part_count; i++) {
        skinlab_message message;
        struct bound_part *part = &bind->frames->parts[i];
        part->part = &data->parts[i];
        skinlab_status status = bind_part(bind, i, &part->bound, &message, &seconds);
        if (status == SKINLAB_OK) {
            if (bound_fault(part->bound))
                return result_case_skip(result, STATUS_WRONG, bound_fault(part->bound));
            bind->bytes += part->bound->bytes;
            continue;
        }
        struct error reason;
        error_set(&reason, "%.255s", message.text);
        if (data->part_count > 1)
            error_prefix(&reason, "%s", data->parts[i].name);
        if (status == SKINLAB_NO_MEMORY || bind->ledger.refused)
            return result_case_skip(result, STATUS_FAILED, reason.message);
        return result_case_skip(result, status == SKINLAB_DECLINED ? STATUS_DECLINED : STATUS_WRONG,
                                reason.message);
    }
    result->bind_ns = seconds * 1e9;
    return true;
}

/* Leaves to a separate pass whatever packing or bounding the kernel cannot do. */
static void divide_job(struct bind *bind, uint32_t capabilities)
{
    const struct job_data *data = bind->frames->data;
    const struct outputs *outputs = &data->parts->outputs;
    skinlab_options *own = &bind->options;
    *own = bind->frames->options = (skinlab_options){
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
        bind->frames->pass = PASS_PACK;
        own->directions = SKINLAB_DIRECTIONS_FLOAT;
        own->uv_size = own->bounds = 0;
        own->output_stride = XYZ_BYTES;
    } else if (own->bounds && !(capabilities & SKINLAB_CAN_BOUNDS)) {
        bind->frames->pass = PASS_BOX;
        own->bounds = 0;
    }
}

/* Memory that a kernel takes by itself cannot be treated like the other kernels'. */
static bool check_own_memory(const struct bind *bind, struct result_case *result)
{
    const struct job_data *data = bind->frames->data;
    size_t known = bind->ledger.bytes;
    if (known > 0 && known >= bind->bytes / 2)
        return true;
    if (data->job.cache == CACHE_COLD)
        return result_case_skip(
            result, STATUS_DECLINED,
            "its memory is not from options->allocator, so it cannot be evicted");
    if (data->bytes > HUGE_PAGE)
        g_ptr_array_add(
            data->warnings,
            g_strdup_printf("the memory of %s is not from options->allocator, so on a large mesh "
                            "it may lack the huge pages that other kernels get",
                            bind->kernel->name));
    return true;
}

bool bind_job(struct bind *bind, uint32_t capabilities, struct result_case *result)
{
    divide_job(bind, capabilities);
    return bind_parts(bind, result) && check_own_memory(bind, result);
}

void bind_release(struct bind *bind)
{
    for (size_t i = 0; i < bind->frames->data->part_count; i++)
        release(bind, bind->frames->parts[i].bound);
}

void bind_account(const struct bind *bind, struct result_case *result)
{
    const struct job_data *data = bind->frames->data;
    double instances = (double)data->job.instances;
    result->bytes_read = result->bytes_written = result->flops = result->working_set = 0;
    g_autoptr(GString) choices = g_string_new(NULL);
    for (size_t i = 0; i < data->part_count; i++) {
        const struct part *part = &data->parts[i];
        skinlab_bound known = known_fields(bind->frames->parts[i].bound);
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
    g_autofree char *valid = g_utf8_make_valid(choices->str, -1);
    result->choice = g_intern_string(valid);
    result->bytes_per_vertex = (double)bind->bytes / (double)data->vertices;
    result->stream = data->skin_flags & SKINLAB_SKIN_STREAM;
    result->separate_pass = bind->frames->pass != PASS_NONE;
    result->keys.workers = bind->frames->workers;
}

void bind_time(struct bind *bind, struct result_case *result)
{
    double samples[BIND_REPEATS] = {result->bind_ns * 1e-9}, spent = samples[0];
    size_t count = 1;
    for (bool bound_all = true; bound_all && count < BIND_REPEATS && spent < BIND_REPEAT_SECONDS;) {
        for (size_t i = 0; bound_all && i < bind->frames->data->part_count; i++) {
            skinlab_bound *mesh;
            bound_all = bind_part(bind, i, &mesh, NULL, &samples[count]) == SKINLAB_OK;
            release(bind, mesh);
        }
        spent += samples[count];
        count += bound_all;
    }
    result->bind_ns = quantile(samples, count, 0.5) * 1e9;
}
