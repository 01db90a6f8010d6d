/* Verification rejects each faulty kernel, and schedules cover each vertex once. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "harness/measure/schedule.h"
#include "harness/measure/workload.h"
#include "tests/harness/faulty.h"

#define RIG "humanoid:vertices=1003"

static struct topology *topology;

static struct stage *start_stage(const char *const *specs, struct job job, size_t workers)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    for (; *specs; specs++)
        g_array_append_vals(sources, &(struct source){*specs, *specs}, 1);
    job.instances = MAX(job.instances, 1);
    job.pin = PIN_NONE;
    struct error error = {""};
    struct stage *stage = stage_load(&(struct group){.sources = sources, .job = job},
                                     &(struct plan){.tolerance = 1, .timeout = 10}, &error);
    assert_string_equal(error.message, "");
    assert_true(stage_start(stage, topology, workers, &error));
    return stage;
}

static struct workload *create(struct stage *stage, const char *name, struct result_case **result)
{
    const skinlab_kernel *const *kernel = faulty_kernels;
    while (strcmp((*kernel)->name, name) != 0)
        kernel++;
    struct planned_case planned = {&(struct catalogue_entry){.name = name},
                                   {.job = stage->job, .workers = stage->workers->count}};
    return workload_create(
        stage, &(struct workload_request){.planned = &planned, .kernel = *kernel}, result);
}

static void expect(const char *kernel, struct job job, enum status status, const char *reason)
{
    struct stage *stage = start_stage((const char *[]){RIG, NULL}, job, 1);
    struct result_case *result;
    /* A right kernel goes first, so that stale output cannot pass for the next one's. */
    workload_free(create(stage, "right", &result));
    result_case_free(result);
    struct workload *workload = create(stage, kernel, &result);
    assert_int_equal(result->status, status);
    assert_int_equal(workload != NULL, status == STATUS_MEASURED);
    if (!strstr(result->reason, reason))
        fail_msg("%s: '%s' lacks '%s'", kernel, result->reason, reason);
    workload_free(workload);
    result_case_free(result);
    stage_free(stage);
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

static void a_kernel_that_stops_working_is_rejected_after_timing(G_GNUC_UNUSED void **state)
{
    struct stage *stage = start_stage((const char *[]){RIG, NULL}, (struct job){0}, 1);
    struct result_case *result;
    struct workload *workload = create(stage, "tires", &result);
    assert_non_null(workload);
    workload_time(workload, 5);
    workload_verify_again(workload, result);
    assert_int_equal(result->status, STATUS_WRONG);
    workload_free(workload);
    result_case_free(result);
    stage_free(stage);
}

static void packed_outputs_are_aligned_and_do_not_alias(G_GNUC_UNUSED void **state)
{
    for (size_t vertices = 1; vertices < 5000; vertices++) {
        struct outputs outputs =
            outputs_lay_out(vertices, 3, SKINLAB_OUTPUTS_TANGENTS, LAYOUT_PACKED);
        assert_int_equal(outputs.instance_stride % 64, 0);
        for (size_t i = 0; i < 3; i++) {
            assert_int_equal(outputs.offsets[i] % 64, 0);
            assert_in_range((outputs.offsets[i] - outputs.offsets[(i + 1) % 3]) % 4096, 1024, 3072);
        }
    }
}

/* Returns the most vertices that one worker has. */
static size_t check_cover(const struct binding *binding, const struct schedule *schedule)
{
    const struct task *task = schedule->tasks;
    for (size_t part = 0; part < binding->stage->part_count; part++) {
        const struct outputs *outputs = &binding->stage->parts[part].outputs;
        for (size_t instance = 0; instance < outputs->instances; instance++) {
            for (size_t next = 0; next < outputs->vertices; next = task++->end) {
                assert_int_equal(task->begin, next);
                assert_int_equal(task->begin % task->bound->granule, 0);
                assert_in_range(task->end, next + 1, outputs->vertices);
                assert_ptr_equal(task->output.positions,
                                 outputs_of_instance(outputs, instance).positions);
                assert_true(task == schedule->tasks ||
                            (char *)task[-1].palette + task->bound->palette_size <=
                                (char *)task->palette);
            }
        }
    }
    assert_int_equal(task - schedule->tasks, schedule->first_tasks[schedule->workers]);
    size_t most = 0;
    for (size_t worker = 0; worker < schedule->workers; worker++) {
        size_t vertices = 0;
        for (size_t i = schedule->first_tasks[worker]; i < schedule->first_tasks[worker + 1]; i++)
            vertices += schedule->tasks[i].end - schedule->tasks[i].begin;
        assert_true(vertices > 0);
        most = MAX(most, vertices);
    }
    return most;
}

static void schedules_cover_every_vertex_once_and_evenly(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 300; trial++) {
        char specs[2][64];
        for (int i = 0; i < 2; i++)
            g_snprintf(specs[i], sizeof specs[i], "random:vertices=%d,joints=4",
                       g_rand_int_range(random, 1, 3000));
        struct job job = {.instances = (size_t)g_rand_int_range(random, 1, 6)};
        struct stage *stage =
            start_stage((const char *[]){specs[0], trial % 2 ? specs[1] : NULL, NULL}, job, 1);
        skinlab_bound bound = {.palette_size = 200,
                               .palette_alignment = 1u << g_rand_int_range(random, 0, 12),
                               .granule =
                                   (size_t)g_rand_int_range(random, 1, trial % 3 ? 40 : 2000)};
        struct binding binding = {.stage = stage, .bounds = (skinlab_bound *[]){&bound, &bound}};
        size_t workers = (size_t)g_rand_int_range(random, 1, 20);
        struct error error;
        assert_true(
            pages_create(&binding.palettes, schedule_palette_bytes(&binding, workers), &error));

        struct schedule *schedule = schedule_create(&binding, workers);
        assert_in_range(schedule->workers, 1, workers);
        assert_true(schedule->palette_bytes < schedule_palette_bytes(&binding, workers));
        size_t share = stage->vertices * job.instances / workers;
        assert_true(check_cover(&binding, schedule) <= share + share / 16 + bound.granule + 32);
        schedule_free(schedule);
        pages_free(&binding.palettes);
        stage_free(stage);
    }
}

static void a_crowd_is_split_by_instance(G_GNUC_UNUSED void **state)
{
    struct stage *stage =
        start_stage((const char *[]){"tube:vertices=100", NULL}, (struct job){.instances = 101}, 4);
    skinlab_bound bound = {.palette_alignment = 1, .granule = 1};
    struct binding binding = {.stage = stage,
                              .bounds = (skinlab_bound *[]){&bound},
                              .palettes = stage->parts->outputs.pages};
    struct schedule *schedule = schedule_create(&binding, 4);
    assert_int_equal(schedule->first_tasks[4], 101);
    assert_int_equal(check_cover(&binding, schedule), 2600);
    schedule_free(schedule);

    struct result_case *result;
    workload_free(create(stage, "right", &result));
    assert_int_equal(result->status, STATUS_MEASURED);
    assert_int_equal(result->keys.workers, 4);
    result_case_free(result);
    stage_free(stage);
}

static void a_mesh_is_cut_where_half_of_its_cost_is_spent(G_GNUC_UNUSED void **state)
{
    struct stage *stage =
        start_stage((const char *[]){"tube:vertices=2560", NULL}, (struct job){0}, 1);
    skinlab_bound bound = {.palette_alignment = 1, .granule = 1};
    struct profile profile = {.vertices = 2560, .step = 1024, .steps = 3, .before = {0, 1, 2, 16}};
    struct binding binding = {.stage = stage,
                              .bounds = (skinlab_bound *[]){&bound},
                              .palettes = stage->parts->outputs.pages,
                              .profiles = &profile};
    struct schedule *schedule = schedule_create(&binding, 2);
    /* 6/14 of the last 512 vertices is 219, and ranges end on multiples of 16. */
    assert_int_equal(check_cover(&binding, schedule), 2048 + 224);
    schedule_free(schedule);
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_values_are_rejected),
        cmocka_unit_test(stray_writes_are_rejected),
        cmocka_unit_test(a_kernel_that_stops_working_is_rejected_after_timing),
        cmocka_unit_test(packed_outputs_are_aligned_and_do_not_alias),
        cmocka_unit_test(schedules_cover_every_vertex_once_and_evenly),
        cmocka_unit_test(a_crowd_is_split_by_instance),
        cmocka_unit_test(a_mesh_is_cut_where_half_of_its_cost_is_spent),
    };
    struct error error;
    topology = topology_load(&error);
    int failed = !topology || cmocka_run_group_tests(tests, NULL, NULL);
    topology_free(topology);
    return failed;
}
