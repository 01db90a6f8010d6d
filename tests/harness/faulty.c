#include "tests/harness/faulty.h"

#include <cJSON.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* clang-format off */
#define FAULTS(X) \
    X(right) X(skipped_tail) X(dropped_influence) X(nan) X(ignored_pose) X(first_pose_only) \
    X(write_before) X(write_after) X(write_between) X(long_palette) X(tires) X(lossy) \
    X(no_granule) X(old_bound) X(new_bound) X(hoards) X(declines) X(crashes_in_bind) \
    X(crashes_in_skin) X(exits) X(hangs) X(chatters) X(sets_a_trap) X(moves_the_mesh) \
    X(closes_files) X(remembers) X(needs_nan) X(skips_tenth) X(skips_half_later) X(ignores_range) \
    X(keeps_pose) X(one_palette) X(flushes) X(needs_denormals) X(rounds_begin) X(rounds_end) \
    X(overruns_head) X(overruns_tail)
/* clang-format on */

#define AS_ENUM(name) FAULT_##name,
enum fault { FAULTS(AS_ENUM) };

#define HOARD_BYTES ((size_t)60 << 20)
#define CALLS_BEFORE_TIRING 12
#define MEMORY 4096

struct influence {
    float position[3], weight; /* in the joint's space */
    uint32_t joint;
};

struct faulty {
    skinlab_bound head;
    enum fault fault;
    skinlab_allocator allocator;
    size_t vertices, joints, calls;
    const float *first_matrices, *last_matrices;
    const void *last_palette;
    float seen[MEMORY]; /* a sum of each pose so far */
    uint32_t *offsets;
    struct influence *influences;
};

static void transform(const float *matrix, const float *point, float *result)
{
    for (int row = 0; row < 3; row++)
        result[row] = matrix[row] * point[0] + matrix[4 + row] * point[1] +
                      matrix[8 + row] * point[2] + matrix[12 + row];
}

static void pack(struct faulty *self, const skinlab_mesh *mesh)
{
    memcpy(self->offsets, mesh->influence_offsets, (self->vertices + 1) * sizeof(uint32_t));
    for (size_t v = 0; v < self->vertices; v++) {
        const float *position = mesh->positions + v * mesh->position_stride / sizeof(float);
        for (uint32_t i = self->offsets[v]; i < self->offsets[v + 1]; i++) {
            struct influence *influence = &self->influences[i];
            influence->joint = mesh->influence_joints[i];
            influence->weight = mesh->influence_weights[i];
            transform(mesh->inverse_binds + 16 * influence->joint, position, influence->position);
        }
    }
}

static skinlab_status bind(enum fault fault, const skinlab_mesh *mesh,
                           const skinlab_options *options, skinlab_bound **bound,
                           skinlab_message *message)
{
    if (fault == FAULT_crashes_in_bind)
        abort();
    if (fault == FAULT_moves_the_mesh)
        *(float *)mesh->positions += 1;
    if (fault == FAULT_closes_files)
        closefrom(STDERR_FILENO + 1);
    if (fault == FAULT_chatters)
        puts("chatter from a plugin");
    if (fault == FAULT_declines && mesh->vertex_count > 100) {
        snprintf(message->text, sizeof message->text, "takes 100 vertices at most");
        return SKINLAB_DECLINED;
    }
    size_t influences = mesh->influence_offsets[mesh->vertex_count];
    size_t needed = sizeof(struct faulty) + influences * sizeof(struct influence) +
                    (mesh->vertex_count + 1) * sizeof(uint32_t);
    size_t bytes = (needed / 64 + 1) * 64 + (fault == FAULT_hoards ? HOARD_BYTES : 0);
    struct faulty *self = options->allocator.allocate(options->allocator.context, bytes, 64);
    if (!self)
        return SKINLAB_NO_MEMORY;
    *self = (struct faulty){.fault = fault,
                            .allocator = options->allocator,
                            .vertices = mesh->vertex_count,
                            .joints = mesh->joint_count};
    self->influences = (struct influence *)(self + 1);
    self->offsets = (uint32_t *)(self->influences + influences);
    pack(self, mesh);
    self->head = (skinlab_bound){
        .size = fault == FAULT_old_bound   ? offsetof(skinlab_bound, bytes_read)
                : fault == FAULT_new_bound ? sizeof(struct faulty)
                                           : sizeof(skinlab_bound),
        .bytes = bytes,
        .palette_size = 16 * sizeof(float) * (mesh->joint_count - (fault == FAULT_long_palette)),
        .palette_alignment = 16,
        .granule = fault == FAULT_no_granule ? 0 : 24,
        .choice = "the plain way",
        .bytes_read = needed,
        .flops = 24 * influences,
    };
    *bound = &self->head;
    return SKINLAB_OK;
}

static void pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    struct faulty *self = (struct faulty *)bound;
    if (self->fault == FAULT_first_pose_only) {
        static float first[16 * 100];
        if (!self->first_matrices)
            self->first_matrices = memcpy(first, matrices, 16 * sizeof(float) * self->joints);
        matrices = self->first_matrices;
    }
    if (self->fault == FAULT_keeps_pose || self->fault == FAULT_one_palette) {
        self->last_matrices = matrices;
        self->last_palette = palette;
    }
    memcpy(palette, matrices, 16 * sizeof(float) * self->joints);
    for (size_t i = 0; self->fault == FAULT_ignored_pose && i < 16 * self->joints; i++)
        ((float *)palette)[i] = i % 16 % 5 == 0;
}

static void skin_vertex(const struct faulty *self, const float *palette, size_t v, float *sum)
{
    uint32_t first = self->offsets[v], end = self->offsets[v + 1];
    if (self->fault == FAULT_dropped_influence && end - first > 1)
        end--;
    for (uint32_t i = first; i < end; i++) {
        float moved[3];
        transform(palette + 16 * self->influences[i].joint, self->influences[i].position, moved);
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += self->influences[i].weight * moved[axis];
    }
    if (self->fault == FAULT_nan && v == self->vertices / 2)
        sum[1] = NAN;
    if (self->fault == FAULT_lossy)
        sum[0] += 1e-3f;
}

/* A kernel that cached frames would gain where this one aborts: on a joint that it has met. */
static void recognise(struct faulty *self, const float *palette)
{
    size_t slot = self->calls++ % (MEMORY / 4) * 4;
    const char *seen = (const char *)self->seen;
    const void *bytes = palette + 16 * (self->joints - 1);
    for (size_t i = 0; i < MEMORY; i += 4)
        if (memcmp(seen + i * sizeof(float), bytes, 4 * sizeof(float)) == 0)
            abort();
    memcpy(self->seen + slot, bytes, 4 * sizeof(float));
}

/* Returns how many of the vertices from `begin` to do. */
static size_t shirk(struct faulty *self, size_t count, const float *first)
{
    switch (self->fault) {
    case FAULT_tires:
        return self->calls++ < CALLS_BEFORE_TIRING ? count : 0;
    case FAULT_skips_half_later:
        return self->calls++ < CALLS_BEFORE_TIRING || self->calls > 100 ? count : count / 2;
    case FAULT_skips_tenth:
        return ++self->calls % 10 || self->calls < CALLS_BEFORE_TIRING ? count : 0;
    case FAULT_needs_nan:
        return isnan(*first) ? count : 0;
    case FAULT_flushes:
    case FAULT_needs_denormals: {
        volatile float least = FLT_MIN;
        return (least / 4 == 0) == (self->fault == FAULT_flushes) ? count : 0;
    }
    default:
        return count;
    }
}

static void skin(const skinlab_bound *bound, const void *palette, size_t begin, size_t end,
                 const skinlab_output *output, uint32_t flags)
{
    (void)flags;
    struct faulty *self = (struct faulty *)bound;
    if (self->fault == FAULT_crashes_in_skin)
        raise(SIGILL);
    if (self->fault == FAULT_exits)
        _exit(0);
    while (self->fault == FAULT_hangs)
        pause();
    if (self->fault == FAULT_remembers)
        recognise(self, palette);
    if (self->fault == FAULT_keeps_pose || self->fault == FAULT_one_palette)
        palette = self->fault == FAULT_keeps_pose ? self->last_matrices : self->last_palette;
    if (self->fault == FAULT_ignores_range || (self->fault == FAULT_overruns_head && begin == 0) ||
        (self->fault == FAULT_overruns_tail && end == self->vertices)) {
        begin = 0;
        end = self->vertices;
    }
    if (self->fault == FAULT_rounds_begin)
        begin -= begin % (2 * bound->granule);
    if (self->fault == FAULT_rounds_end && end < self->vertices)
        end += end % 2;
    char *positions = output->positions;
    size_t stride = output->position_stride;
    end = begin + shirk(self, end - begin, (float *)(positions + begin * stride));
    for (size_t v = begin; v < (self->fault == FAULT_skipped_tail ? end / 8 * 8 : end); v++) {
        float sum[3] = {0};
        skin_vertex(self, palette, v, sum);
        memcpy(positions + v * stride, sum, sizeof sum);
    }
    if (self->fault == FAULT_write_before)
        positions[-1] = 0;
    if (self->fault == FAULT_write_after)
        positions[(self->vertices - 1) * stride + 12] = 0;
    if (self->fault == FAULT_write_between && stride > 12)
        positions[7 * stride + 12] = 0;
}

static void *abort_instead(size_t bytes)
{
    (void)bytes;
    abort();
}

static void release(skinlab_bound *bound)
{
    const skinlab_allocator *allocator = &((struct faulty *)bound)->allocator;
    /* Stands for damage that shows only later, in the harness's own code. */
    if (((struct faulty *)bound)->fault == FAULT_sets_a_trap)
        cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = abort_instead});
    allocator->release(allocator->context, bound);
}

#define AS_KERNEL(name)                                                                            \
    static skinlab_status bind_##name(const skinlab_mesh *mesh, const skinlab_options *options,    \
                                      skinlab_bound **bound, skinlab_message *message)             \
    {                                                                                              \
        return bind(FAULT_##name, mesh, options, bound, message);                                  \
    }                                                                                              \
    static const skinlab_kernel name##_kernel = {sizeof(skinlab_kernel),                           \
                                                 #name,                                            \
                                                 "For tests",                                      \
                                                 0,                                                \
                                                 0,                                                \
                                                 SKINLAB_METHOD_LINEAR,                            \
                                                 bind_##name,                                      \
                                                 pose,                                             \
                                                 skin,                                             \
                                                 release,                                          \
                                                 NULL};
FAULTS(AS_KERNEL)

#define AS_POINTER(name) &name##_kernel,
const skinlab_kernel *const faulty_kernels[] = {FAULTS(AS_POINTER) NULL};
