#include "tests/kernels/trial.h"

#include "datasets/animate/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* As a float it is NaN, so a vertex that was skipped cannot pass. */
enum { FILLER = 0xff };

const struct subject *subjects(void)
{
    static struct subject list[64];
    struct subject *next = list;
    uint32_t features = skinlab_cpu_features(SKINLAB_ISA_NATIVE);
    for (const skinlab_kernel *const *k = skinlab_kernels(SKINLAB_ABI_VERSION); *k; k++) {
        if ((*k)->cpu_features & ~features)
            continue;
        *next++ = (struct subject){*k, SKINLAB_ISA_NATIVE};
        for (skinlab_isa isa = SKINLAB_ISA_SCALAR;
             strstr((*k)->name, "auto") && skinlab_cpu_features(isa) != features; isa++)
            *next++ = (struct subject){*k, isa};
    }
    return list;
}

static struct guarded guarded_create(size_t size, size_t misaligned, bool ends_on_guard)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), open = (size + misaligned) / page * page + page;
    char *mapping = mmap(NULL, open + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(mapping, MAP_FAILED);
    assert_int_equal(mprotect(mapping + page, open, PROT_READ | PROT_WRITE), 0);
    memset(mapping + page, FILLER, open);
    char *bytes = mapping + page + (ends_on_guard ? open - size : misaligned);
    return (struct guarded){mapping, bytes, open + 2 * page, size};
}

static void create_output(struct trial *trial, struct layout layout)
{
    const skinlab_options *job = &trial->options;
    size_t direction = (const size_t[]){12, 4, 8}[job->directions], whole = 0, offset = 0;
    size_t *sizes = trial->sizes, given[FIELDS] = {0}, count = trial->rig->vertex_count;
    for (unsigned f = 0; f < FIELDS; f++)
        whole += sizes[f] = f == 0              ? 12
                            : f == UV           ? job->uv_size
                            : f <= job->outputs ? direction
                                                : 0;
    for (unsigned f = 0; f < FIELDS; offset += sizes[f++]) {
        if (!sizes[f])
            continue;
        size_t last = layout.interleaved ? whole : sizes[f];
        trial->strides[f] = layout.stride > last ? layout.stride : last;
        given[f] = layout.stride || layout.interleaved ? trial->strides[f] : 0;
        if (f == 0 || !layout.interleaved)
            trial->arrays[f] = guarded_create(count ? (count - 1) * trial->strides[f] + last : 0,
                                              layout.misaligned, layout.ends_on_guard);
        trial->firsts[f] =
            layout.interleaved ? trial->arrays[0].bytes + offset : trial->arrays[f].bytes;
    }
    char **at = trial->firsts;
    trial->output = (skinlab_output){sizeof trial->output,
                                     at[0],
                                     at[1],
                                     at[2],
                                     given[0],
                                     given[1],
                                     given[2],
                                     at[UV],
                                     given[UV],
                                     NULL};
}

static bool needs_passes(const struct trial *trial)
{
    return !(trial->subject.kernel->capabilities & SKINLAB_CAN_BOUNDS);
}

static struct trial start(struct subject subject, const struct rig *rig, skinlab_mesh mesh,
                          skinlab_options job, struct layout layout)
{
    struct trial trial = {.rig = rig, .mesh = mesh, .subject = subject, .options = job};
    create_output(&trial, layout);
    size_t stride = trial.strides[0];
    trial.options.size = sizeof job;
    trial.options.max_isa = subject.max_isa;
    trial.options.output_stride = !layout.unannounced ? stride : stride == 12 ? 32 : 12;
    job = trial.options;
    if (needs_passes(&trial))
        job.uv_size = job.bounds = job.directions = 0;
    skinlab_message message;
    if (skinlab_bind(subject.kernel, &mesh, &job, &trial.bound, &message) != SKINLAB_OK) {
        fail_msg("%s: %s", subject.kernel->name, message.text);
        abort();
    }
    trial.palette = guarded_create(trial.bound->palette_size, 0, true);
    skinlab_pose(trial.bound, rig->pose, trial.palette.bytes);
    return trial;
}

struct trial trial_start(struct subject subject, const struct rig *rig, skinlab_outputs outputs,
                         skinlab_normal_rule rule, struct layout layout)
{
    return start(subject, rig, rig_mesh(rig),
                 (skinlab_options){.outputs = outputs, .normal_rule = rule}, layout);
}

struct trial trial_start_job(struct subject subject, const struct dressing *dressing,
                             skinlab_options job, struct layout layout)
{
    struct trial trial = start(subject, &dressing->morphed, dressing->mesh, job, layout);
    skinlab_morph(trial.bound, dressing->weights, trial.palette.bytes);
    return trial;
}

static void skin_then_pack(const struct trial *trial, size_t begin, size_t end,
                           const skinlab_output *output, uint32_t flags)
{
    struct guarded xyz[3];
    for (int a = 0; a < 3; a++)
        xyz[a] = guarded_create(12 * end, 0, true);
    skinlab_output floats = {.size = sizeof floats,
                             .positions = xyz[0].bytes,
                             .normals = xyz[1].bytes,
                             .tangents = xyz[2].bytes};
    skinlab_skin(trial->bound, trial->palette.bytes, begin, end, &floats, 0);
    skinlab_pack(&trial->mesh, &trial->options, &floats, begin, end, output, flags);
    for (int a = 0; a < 3; a++)
        munmap(xyz[a].mapping, xyz[a].mapped);
}

static void check_box(const struct trial *trial, size_t begin, size_t end, const skinlab_box *box)
{
    for (size_t c = 0; c < 3; c++) {
        float low = INFINITY, high = -INFINITY, value;
        for (size_t vertex = begin; vertex < end; vertex++) {
            memcpy(&value, trial->firsts[0] + vertex * trial->strides[0] + 4 * c, sizeof value);
            low = fminf(low, value);
            high = fmaxf(high, value);
        }
        if (box->min[c] != low || box->max[c] != high)
            fail_msg("%s, ceiling %d: the box of %zu to %zu spans %g to %g, not %g to %g",
                     trial->subject.kernel->name, trial->subject.max_isa, begin, end, box->min[c],
                     box->max[c], low, high);
    }
}

void trial_skin(const struct trial *trial, size_t begin, size_t end, uint32_t flags)
{
    skinlab_box box = {{0}, {0}};
    skinlab_output output = trial->output;
    output.box = trial->options.bounds ? &box : NULL;
    if (needs_passes(trial) && (trial->options.directions || trial->options.uv_size)) {
        skin_then_pack(trial, begin, end, &output, flags);
    } else {
        skinlab_skin(trial->bound, trial->palette.bytes, begin, end, &output, flags);
        if (needs_passes(trial) && output.box)
            skinlab_find_box(&output, begin, end, trial->subject.max_isa);
    }
    if (output.box)
        check_box(trial, begin, end, &box);
}

/* Reads a field of 12 bytes as floats and any other as a packed direction. Returns the half step
 * by which packing may move a coordinate, or 0. */
static double decode(const char *at, size_t size, double xyzw[4])
{
    float floats[4] = {0};
    int16_t shorts[4];
    uint32_t word;
    memcpy(size == 12 ? (void *)floats : size == 8 ? (void *)shorts : &word, at, size);
    for (int c = 0; c < 4; c++)
        xyzw[c] = size == 12  ? floats[c]
                  : size == 8 ? shorts[c] / 32767.0
                  : c == 3    ? (int32_t)word >> 30
                              : ((int32_t)(word << (22 - 10 * c)) >> 22) / 511.0;
    return size == 12 ? 0 : size == 8 ? 0.5 / 32767 : 0.5 / 511;
}

/* Puts the filler back where it has checked. */
static void check_vertex(const struct trial *trial, size_t vertex,
                         const struct expected_vertex *expected)
{
    const skinlab_mesh *mesh = &trial->mesh;
    double sign = mesh->tangent_signs && mesh->tangent_signs[4 * vertex] < 0 ? -1 : 1;
    for (unsigned a = 0; a <= trial->options.outputs && a < ATTRIBUTE_COUNT; a++) {
        char *at = trial->firsts[a] + vertex * trial->strides[a];
        double xyzw[4], step = decode(at, trial->sizes[a], xyzw);
        memset(at, FILLER, trial->sizes[a]);
        for (int c = 0; c < 3; c++) {
            double value =
                step > 0 ? fmax(-1, fmin(1, expected->value[a][c])) : expected->value[a][c];
            if (!(fabs(xyzw[c] - value) <= expected->tolerance[a][c] + step) ||
                (step > 0 && xyzw[c] < -1))
                fail_msg("%s, ceiling %d (%s): attribute %u of vertex %zu of %zu is %g, not %g",
                         trial->subject.kernel->name, trial->subject.max_isa,
                         trial->bound->choice ? trial->bound->choice : "no choice", a, vertex,
                         trial->rig->vertex_count, xyzw[c], value);
        }
        assert_true(step == 0 || xyzw[3] == (a == ATTRIBUTE_TANGENT ? sign : 0));
    }
    if (trial->sizes[UV]) {
        char *at = trial->firsts[UV] + vertex * trial->strides[UV];
        assert_memory_equal(at, (const char *)mesh->uvs + 8 * vertex, trial->sizes[UV]);
        memset(at, FILLER, trial->sizes[UV]);
    }
}

void trial_check(const struct trial *trial, size_t begin, size_t end)
{
    struct error error;
    struct reference_job job = {.method = trial->subject.kernel->method,
                                .outputs = trial->options.outputs,
                                .normal_rule = trial->options.normal_rule};
    struct reference *reference = reference_create(trial->rig, trial->rig->pose, job, &error);
    assert_non_null(reference);
    double diagonal = reference_diagonal(reference);
    for (size_t vertex = begin; vertex < end; vertex++) {
        struct expected_vertex expected;
        reference_expect(reference, vertex, diagonal, &expected);
        check_vertex(trial, vertex, &expected);
    }
    reference_free(reference);

    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (const struct guarded *array = trial->arrays; array < trial->arrays + FIELDS; array++) {
        const char *open = array->mapping ? array->mapping + page : NULL;
        if (open && ((uint8_t)open[0] != FILLER ||
                     memcmp(open, open + 1, array->mapped - 2 * page - 1) != 0))
            fail_msg("%s, ceiling %d, wrote outside vertices %zu to %zu of %zu",
                     trial->subject.kernel->name, trial->subject.max_isa, begin, end,
                     trial->rig->vertex_count);
    }
}

void trial_end(struct trial *trial)
{
    munmap(trial->palette.mapping, trial->palette.mapped);
    for (int f = 0; f < FIELDS; f++)
        if (trial->arrays[f].mapping)
            munmap(trial->arrays[f].mapping, trial->arrays[f].mapped);
    skinlab_release(trial->bound);
}

long chosen(const skinlab_bound *bound, const char *word)
{
    const char *at = strstr(bound->choice, word);
    if (!at) {
        fail_msg("'%s' does not say '%s'", bound->choice, word);
        abort();
    }
    while (at[-1] >= '0' && at[-1] <= '9')
        at--;
    return strtol(at, NULL, 10);
}
