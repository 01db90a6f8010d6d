/* Each faulty kernel is rejected, and a right one passes however its work is shared. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "harness/measure/case.h"
#include "tests/harness/faulty.h"

#define TIMED_FRAMES 300
#define RIG "humanoid:vertices=1003"

static struct topology *topology;

static struct job_data *start_job(const char *const *specs, struct job job, size_t workers)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    for (; *specs; specs++)
        g_array_append_vals(sources, &(struct source){*specs, *specs, NULL}, 1);
    job.instances = MAX(job.instances, 1);
    job.pin = PIN_NONE;
    struct error error = {""};
    struct job_data *data = job_data_load(&(struct group){.sources = sources, .job = job},
                                          &(struct plan){.tolerance = 1, .timeout = 10}, &error);
    assert_string_equal(error.message, "");
    assert_true(job_data_start(data, topology, workers, &error));
    return data;
}

static struct bound_case *bind_kernel(struct job_data *data, const skinlab_kernel *kernel,
                                      struct result_case **result)
{
    struct catalogue_entry entry = {.name = kernel->name};
    fegetmode(&entry.float_mode);
    struct planned_case planned = {&entry, {.job = data->job, .workers = data->workers->count}};
    return case_bind(data, &(struct case_request){.planned = &planned, .kernel = kernel}, result);
}

static struct bound_case *create(struct job_data *data, const char *name,
                                 struct result_case **result)
{
    const skinlab_kernel *const *kernel = faulty_kernels;
    while (strcmp((*kernel)->name, name) != 0)
        kernel++;
    return bind_kernel(data, *kernel, result);
}

static void expect(const char *kernel, struct job job, enum status status, const char *reason)
{
    struct job_data *data = start_job((const char *[]){RIG, NULL}, job, 1);
    struct result_case *result;
    /* A right kernel goes first, so that stale output cannot pass for the next one's. */
    case_free(create(data, "right", &result));
    result_case_free(result);
    struct bound_case *bound = create(data, kernel, &result);
    if (bound) {
        case_time(bound, TIMED_FRAMES);
        case_finish(bound, false, result);
    }
    assert_int_equal(result->status, status);
    if (!strstr(result->reason, reason))
        fail_msg("%s: '%s' lacks '%s'", kernel, result->reason, reason);
    case_free(bound);
    result_case_free(result);
    job_data_free(data);
}

static void wrong_values_are_rejected(G_GNUC_UNUSED void **state)
{
    for (unsigned instances = 1; instances <= 3; instances += 2) {
        for (enum layout layout = LAYOUT_PACKED; layout <= LAYOUT_INTERLEAVED; layout++) {
            struct job job = {.layout = layout, .instances = instances};
            expect("right", job, STATUS_MEASURED, "");
            expect("skipped_tail", job, STATUS_WRONG, "was not written");
            expect("dropped_influence", job, STATUS_WRONG, "times the tolerance");
            expect("nan", job, STATUS_WRONG, "vertex 501");
            expect("ignored_pose", job, STATUS_WRONG, "expected (");
            expect("first_pose_only", job, STATUS_WRONG,
                   instances > 1 ? "of instance" : "after the pose changed");
        }
    }
}

static void stray_writes_are_rejected(G_GNUC_UNUSED void **state)
{
    for (enum layout layout = LAYOUT_PACKED; layout <= LAYOUT_INTERLEAVED; layout++) {
        struct job job = {.layout = layout};
        expect("write_before", job, STATUS_WRONG, "before vertex 0");
        expect("write_after", job, STATUS_WRONG, "after vertex 1002");
        expect("long_palette", job, STATUS_WRONG, "palette_size");
    }
    expect("write_between", (struct job){.layout = LAYOUT_INTERLEAVED}, STATUS_WRONG,
           "after vertex 7");
    expect("no_granule", (struct job){0}, STATUS_WRONG, "granule");
    expect("declines", (struct job){0}, STATUS_DECLINED, "100 vertices at most");
}

static void timed_frames_are_checked(G_GNUC_UNUSED void **state)
{
    for (unsigned instances = 1; instances <= 3; instances += 2) {
        struct job job = {.instances = instances};
        expect("needs_nan", job, STATUS_WRONG, "after the pose changed");
        expect("skips_tenth", job, STATUS_WRONG, "while it was timed");
    }
    expect("tires", (struct job){0}, STATUS_WRONG, "while it was timed");
    expect("skips_half_later", (struct job){0}, STATUS_WRONG, "while it was timed");
}

static void no_pose_comes_twice(G_GNUC_UNUSED void **state)
{
    expect("remembers", (struct job){.instances = 3}, STATUS_MEASURED, "");
}

static void the_rules_of_the_interface_are_tried(G_GNUC_UNUSED void **state)
{
    for (enum layout layout = LAYOUT_PACKED; layout <= LAYOUT_INTERLEAVED; layout++) {
        struct job job = {.layout = layout};
        expect("ignores_range", job, STATUS_WRONG, "wrote vertex 0, when `begin` was 504");
        expect("rounds_begin", job, STATUS_WRONG, "wrote vertex 480, when `begin` was 504");
        expect("rounds_end", job, STATUS_WRONG, "wrote vertex 755, when `begin` was 504");
        expect("overruns_head", job, STATUS_WRONG, "wrote vertex 251, when `begin` was 0");
        expect("overruns_tail", job, STATUS_WRONG, "wrote vertex 0, when `begin` was 744");
        expect("keeps_pose", job, STATUS_WRONG, "keeps a pointer to the pose");
        expect("one_palette", job, STATUS_WRONG, "posing one palette changes another");
    }
}

/* A kernel around `auto`, which can pack and morph, with one of three faults. */
static enum { NO_FAULT, UNDOES_MORPH, SPARES_UVS, DROPS_SIGNS } wrapped_fault;
static skinlab_bound *wrapped;

static skinlab_status bind_wrapped(const skinlab_mesh *mesh, const skinlab_options *options,
                                   skinlab_bound **bound, skinlab_message *message)
{
    static skinlab_bound outer;
    skinlab_mesh own = *mesh;
    if (wrapped_fault == DROPS_SIGNS)
        own.tangent_signs = NULL;
    skinlab_status status =
        skinlab_bind(skinlab_find_kernel("auto"), &own, options, &wrapped, message);
    assert_int_equal(status, SKINLAB_OK);
    outer = *wrapped;
    outer.kernel = NULL;
    *bound = &outer;
    return status;
}

static void morph_wrapped(G_GNUC_UNUSED const skinlab_bound *bound, const float *weights,
                          void *palette)
{
    skinlab_morph(wrapped, weights, palette);
}

static void pose_wrapped(G_GNUC_UNUSED const skinlab_bound *bound, const float *matrices,
                         void *palette)
{
    skinlab_pose(wrapped, matrices, palette);
    if (wrapped_fault == UNDOES_MORPH)
        skinlab_morph(wrapped, (float[10]){0}, palette);
}

static void skin_wrapped(G_GNUC_UNUSED const skinlab_bound *bound, const void *palette,
                         size_t begin, size_t end, const skinlab_output *output, uint32_t flags)
{
    static uint32_t elsewhere[1003];
    skinlab_output own = *output;
    const char *first_uv = (char *)own.uvs + begin * own.uv_stride;
    if (wrapped_fault == SPARES_UVS && memcmp(first_uv, &(uint32_t){uv_of_vertex(begin)}, 4) == 0) {
        own.uvs = elsewhere;
        own.uv_stride = sizeof *elsewhere;
    }
    skinlab_skin(wrapped, palette, begin, end, &own, flags);
}

static void release_wrapped(G_GNUC_UNUSED skinlab_bound *bound)
{
    skinlab_release(wrapped);
}

static void morphs_uvs_and_signs_cannot_be_shirked(G_GNUC_UNUSED void **state)
{
    static const char *const reasons[] = {"", "`pose` undoes an earlier `morph`", "the uv of",
                                          "has a w of 1"};
    skinlab_kernel kernel = *skinlab_find_kernel("auto");
    kernel.bind = bind_wrapped;
    kernel.pose = pose_wrapped;
    kernel.morph = morph_wrapped;
    kernel.skin = skin_wrapped;
    kernel.release = release_wrapped;
    struct job job = {.outputs = SKINLAB_OUTPUTS_TANGENTS,
                      .layout = LAYOUT_INTERLEAVED,
                      .directions = SKINLAB_DIRECTIONS_SNORM10,
                      .morphs = 1};
    for (wrapped_fault = NO_FAULT; wrapped_fault <= DROPS_SIGNS; wrapped_fault++) {
        struct job_data *data = start_job((const char *[]){RIG ",morphs=10", NULL}, job, 1);
        struct result_case *result;
        struct bound_case *bound = bind_kernel(data, &kernel, &result);
        if (bound) {
            case_time(bound, TIMED_FRAMES);
            case_finish(bound, false, result);
        }
        assert_int_equal(result->status, wrapped_fault ? STATUS_WRONG : STATUS_MEASURED);
        assert_non_null(strstr(result->reason, reasons[wrapped_fault]));
        case_free(bound);
        result_case_free(result);
        job_data_free(data);
    }
}

static void packed_outputs_are_aligned_and_do_not_alias(G_GNUC_UNUSED void **state)
{
    for (size_t vertices = 1; vertices < 5000; vertices++) {
        struct outputs outputs = outputs_lay_out(
            vertices, &(struct job){.outputs = SKINLAB_OUTPUTS_TANGENTS, .instances = 3});
        for (size_t i = 0; i < 3; i++) {
            const struct output_array *array = &outputs.arrays[i];
            assert_int_equal(array->instance_stride % 64, 0);
            assert_int_equal(array->offset % 64, 0);
            assert_in_range((array->offset - outputs.arrays[(i + 1) % 3].offset) % 4096, 1024,
                            3072);
        }
    }
}

static void any_sharing_skins_and_bounds_every_vertex(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 40; trial++) {
        char specs[2][64];
        for (int i = 0; i < 2; i++)
            g_snprintf(specs[i], sizeof specs[i], "random:vertices=%d,joints=4",
                       g_rand_int_range(random, 1, trial % 3 ? 3000 : 60));
        struct job job = {.instances = (unsigned)g_rand_int_range(random, 1, trial % 3 ? 4 : 200),
                          .bounds = 1};
        size_t workers = (size_t)g_rand_int_range(random, 1, 8);
        struct job_data *data =
            start_job((const char *[]){specs[0], trial % 2 ? specs[1] : NULL, NULL}, job, workers);
        struct result_case *result;
        struct bound_case *bound = create(data, "right", &result);
        assert_string_equal(result->reason, "");
        assert_in_range(result->keys.workers, data->vertices > 24 * workers ? workers : 1, workers);
        assert_int_equal(result->separate_pass, 1);
        case_time(bound, 3);
        case_finish(bound, true, result);
        assert_string_equal(result->reason, "");
        case_free(bound);
        result_case_free(result);
        job_data_free(data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_values_are_rejected),
        cmocka_unit_test(stray_writes_are_rejected),
        cmocka_unit_test(timed_frames_are_checked),
        cmocka_unit_test(no_pose_comes_twice),
        cmocka_unit_test(the_rules_of_the_interface_are_tried),
        cmocka_unit_test(morphs_uvs_and_signs_cannot_be_shirked),
        cmocka_unit_test(packed_outputs_are_aligned_and_do_not_alias),
        cmocka_unit_test(any_sharing_skins_and_bounds_every_vertex),
    };
    struct error error;
    topology = topology_load(&error);
    int failed = !topology || cmocka_run_group_tests(tests, NULL, NULL);
    topology_free(topology);
    return failed;
}
