/* What skinlab.h promises around the arithmetic: validation, memory, and structs that grow. */
#include "tests/kernels/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct mesh_shape small = {1, 1100, 20, 4, 4, 30, 30, true};

struct budget {
    size_t calls_left, live_count, live_bytes;
};

/* Kept before each allocation. */
struct loan {
    void *start;
    size_t bytes;
};

static void *budget_allocate(void *context, size_t bytes, size_t alignment)
{
    struct budget *budget = context;
    assert_true(bytes > 0 && bytes % alignment == 0);
    if (budget->calls_left-- == 0)
        return NULL;
    /* Aligned by hand, since Windows has no aligned_alloc. */
    char *start = malloc(sizeof(struct loan) + alignment + bytes);
    if (!start)
        abort();
    char *memory = start + sizeof(struct loan);
    memory += -(uintptr_t)memory & (alignment - 1);
    ((struct loan *)memory)[-1] = (struct loan){start, bytes};
    budget->live_count++;
    budget->live_bytes += bytes;
    return memory;
}

static void budget_release(void *context, void *memory)
{
    struct budget *budget = context;
    struct loan loan = ((struct loan *)memory)[-1];
    budget->live_count--;
    budget->live_bytes -= loan.bytes;
    free(loan.start);
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void **state)
{
    (void)state;
    struct rig rig = make_mesh(small);
    struct dressing dressing = dress(&rig, 1, 3);
    for (const struct subject *subject = subjects(); subject->kernel; subject++) {
        bool morphs = subject->kernel->capabilities & SKINLAB_CAN_MORPH;
        skinlab_mesh mesh = morphs ? dressing.mesh : rig_mesh(&rig);
        skinlab_status status = SKINLAB_NO_MEMORY;
        for (size_t calls = 0; status == SKINLAB_NO_MEMORY; calls++) {
            struct budget budget = {.calls_left = calls};
            skinlab_options options = {
                .size = sizeof options,
                .outputs = SKINLAB_OUTPUTS_TANGENTS,
                .max_isa = subject->max_isa,
                .allocator = {budget_allocate, budget_release, &budget},
            };
            skinlab_bound *bound;
            skinlab_message message;
            status = skinlab_bind(subject->kernel, &mesh, &options, &bound, &message);
            if (status == SKINLAB_OK) {
                assert_true(calls > 1 && budget.calls_left == 0);
                assert_int_equal(bound->bytes, budget.live_bytes);
                assert_in_range(bound->bytes_read, 1, bound->bytes);
                skinlab_release(bound);
            } else {
                assert_null(bound);
                assert_non_null(strstr(message.text, "out of memory"));
            }
            assert_int_equal(budget.live_count, 0);
        }
        assert_int_equal(status, SKINLAB_OK);
    }
    dressing_free(&dressing);
    rig_free(&rig);
}

static void prepare_survives_each_failed_allocation_too(void **state)
{
    (void)state;
    struct rig rig = make_mesh(small);
    struct dressing dressing = dress(&rig, 1, 3);
    skinlab_order *order = NULL;
    for (size_t calls = 0; !order; calls++) {
        struct budget budget = {.calls_left = calls};
        skinlab_options options = {.size = sizeof options,
                                   .allocator = {budget_allocate, budget_release, &budget}};
        skinlab_status status = skinlab_prepare(&dressing.mesh, &options, &order, NULL);
        assert_int_equal(status, order ? SKINLAB_OK : SKINLAB_NO_MEMORY);
        assert_true(!order || (calls > 1 && budget.calls_left == 0));
        skinlab_release_order(order);
        assert_int_equal(budget.live_count, 0);
    }
    dressing_free(&dressing);
    rig_free(&rig);
}

static void a_bound_mesh_keeps_no_pointer_of_the_callers(void **state)
{
    (void)state;
    struct rig kept = make_mesh(small);
    for (const struct subject *subject = subjects(); subject->kernel; subject++) {
        struct rig rig = make_mesh(small);
        struct trial trial = trial_start(*subject, &rig, 2, 0, (struct layout){.stride = 12});
        memset(rig.positions, 0, rig.vertex_count * 3 * sizeof(float));
        memset(rig.inverse_binds, 0, rig.joint_count * 16 * sizeof(float));
        skinlab_pose(trial.bound, rig.pose, trial.palette.bytes);
        memset(rig.pose, 0, rig.joint_count * 16 * sizeof(float));
        rig_free(&rig);
        trial.rig = &kept;
        trial.mesh = rig_mesh(&kept);
        trial_skin(&trial, 0, kept.vertex_count, 0);
        trial_check(&trial, 0, kept.vertex_count);
        trial_end(&trial);
    }
    rig_free(&kept);
}

static void expect(const skinlab_kernel *kernel, const skinlab_mesh *mesh,
                   const skinlab_options *options, skinlab_status status, const char *words)
{
    skinlab_bound *bound;
    skinlab_message message;
    assert_int_equal(skinlab_bind(kernel, mesh, options, &bound, &message), status);
    if (!strstr(message.text, words))
        fail_msg("'%s' does not say '%s'", message.text, words);
    assert_int_equal(bound != NULL, status == SKINLAB_OK);
    skinlab_release(bound);
}

/* Sets `field` for one bind, and puts it back. */
#define EXPECT_INVALID(field, value, words)                                                        \
    do {                                                                                           \
        __typeof__(field) before = (field);                                                        \
        (field) = (value);                                                                         \
        expect(skinlab_find_kernel("auto"), &mesh, &options, SKINLAB_INVALID, words);              \
        (field) = before;                                                                          \
    } while (0)

static void a_bad_mesh_is_refused_with_its_place(void **state)
{
    (void)state;
    struct rig rig = make_mesh(small);
    skinlab_mesh mesh = rig_mesh(&rig);
    skinlab_options options = {.size = sizeof options, .outputs = SKINLAB_OUTPUTS_TANGENTS};
    size_t influence = rig.influence_offsets[1099];
    EXPECT_INVALID(rig.influence_joints[influence], 20, "vertex 1099 names joint 20");
    EXPECT_INVALID(rig.influence_weights[influence], -0.5f, "vertex 1099 has a weight of -0.5");
    EXPECT_INVALID(rig.influence_weights[influence], NAN, "vertex 1099 has a weight of");
    EXPECT_INVALID(rig.influence_weights[influence], 2, "weights of vertex 1099 sum to");
    EXPECT_INVALID(rig.influence_weights[0], rig.influence_weights[0] + 0.0011f, "sum to 1.0011");
    EXPECT_INVALID(rig.influence_weights[0], INFINITY, "weights of vertex 0 sum to");
    EXPECT_INVALID(rig.influence_offsets[8], rig.influence_offsets[7], "vertex 7 has no influence");
    EXPECT_INVALID(rig.influence_offsets[8], UINT32_MAX, "vertex 8 has no influence");
    EXPECT_INVALID(rig.positions[3 * 1099 + 2], INFINITY, "position of vertex 1099 is not finite");
    EXPECT_INVALID(rig.tangents[4 * 5], NAN, "tangent of vertex 5 is not finite");
    EXPECT_INVALID(rig.inverse_binds[16 + 3], 1, "row-major");
    EXPECT_INVALID(rig.inverse_binds[16 * 2], NAN, "joint 2 is not finite");
    EXPECT_INVALID(mesh.normals, NULL, "no normals");
    EXPECT_INVALID(mesh.influence_weights, NULL, "lacks");
    EXPECT_INVALID(mesh.position_stride, 14, "stride is 14");
    EXPECT_INVALID(mesh.joint_count, 65536, "65536 joints");
    EXPECT_INVALID(mesh.size, 0, "sizeof(skinlab_mesh)");
    EXPECT_INVALID(options.normal_rule, 3, "enum");
    EXPECT_INVALID(options.allocator.release, budget_release, "both");
    expect(skinlab_find_kernel("no such"), &mesh, NULL, SKINLAB_INVALID, "NULL");
    expect(skinlab_find_kernel("auto"), &mesh, &options, SKINLAB_OK, "");
    rig_free(&rig);
}

static void a_bad_morph_target_or_format_is_refused(void **state)
{
    (void)state;
    struct rig rig = make_mesh(small);
    skinlab_mesh mesh = rig_mesh(&rig);
    uint32_t offsets[] = {0, 1, 3}, vertices[] = {0, 1099, 7};
    float deltas[3][9] = {{0}};
    mesh.morph_count = 2;
    mesh.morph_offsets = offsets;
    mesh.morph_vertices = vertices;
    mesh.morph_positions = deltas[0];
    mesh.morph_normals = deltas[1];
    mesh.morph_tangents = deltas[2];
    mesh.uvs = rig.positions;
    skinlab_options options = {
        .size = sizeof options, .outputs = SKINLAB_OUTPUTS_TANGENTS, .uv_size = 8};
    EXPECT_INVALID(vertices[2], 1100, "target 1 names vertex 1100");
    EXPECT_INVALID(offsets[1], 4, "target 1 ends before it begins");
    EXPECT_INVALID(deltas[0][0], NAN, "target 0 has a delta for vertex 0");
    EXPECT_INVALID(deltas[2][8], INFINITY, "target 1 has a delta for vertex 7");
    EXPECT_INVALID(mesh.morph_count, 65536, "65536 morph targets");
    EXPECT_INVALID(mesh.morph_offsets, NULL, "lacks its morph");
    EXPECT_INVALID(mesh.morph_vertices, NULL, "lacks its morph");
    EXPECT_INVALID(mesh.uvs, NULL, "no uvs");
    EXPECT_INVALID(mesh.uv_stride, 7, "uv stride is 7");
    EXPECT_INVALID(mesh.tangent_sign_stride, 6, "sign stride is 6");
    EXPECT_INVALID(options.uv_size, 12, "uv_size is 12");
    EXPECT_INVALID(options.directions, 3, "enum");

    skinlab_kernel kernel = *skinlab_find_kernel("auto");
    expect(&kernel, &mesh, &options, SKINLAB_OK, "");
    kernel.size = offsetof(skinlab_kernel, morph);
    expect(&kernel, &mesh, &options, SKINLAB_INVALID, "no `morph`");
    kernel.size = sizeof kernel;
    kernel.morph = NULL;
    expect(&kernel, &mesh, &options, SKINLAB_INVALID, "no `morph`");
    rig_free(&rig);
}

static void expect_need(uint32_t capability, const skinlab_mesh *mesh, skinlab_options options,
                        const char *words)
{
    skinlab_kernel kernel = *skinlab_find_kernel("auto");
    kernel.capabilities &= ~capability;
    options.size = sizeof options;
    options.outputs = SKINLAB_OUTPUTS_NORMALS;
    expect(&kernel, mesh, &options, SKINLAB_DECLINED, words);
}

static void a_kernel_never_gets_a_job_that_it_cannot_do(void **state)
{
    (void)state;
    struct rig rig = make_mesh(small);
    struct dressing dressing = dress(&rig, 1, 3);
    const skinlab_mesh *mesh = &dressing.mesh;
    expect_need(SKINLAB_CAN_MORPH, mesh, (skinlab_options){0}, "morph targets");
    expect_need(SKINLAB_CAN_BOUNDS, mesh, (skinlab_options){.bounds = 1}, "bounds");
    expect_need(SKINLAB_CAN_UVS, mesh, (skinlab_options){.uv_size = 4}, "uvs");
    expect_need(SKINLAB_CAN_SNORM10, mesh,
                (skinlab_options){.directions = SKINLAB_DIRECTIONS_SNORM10}, "snorm10");
    expect_need(SKINLAB_CAN_SNORM16, mesh,
                (skinlab_options){.directions = SKINLAB_DIRECTIONS_SNORM16}, "snorm16");
    dressing_free(&dressing);
    rig_free(&rig);
}

static void what_a_kernel_or_cpu_lacks_is_declined(void **state)
{
    (void)state;
    struct rig rig = make_mesh(small);
    skinlab_mesh mesh = rig_mesh(&rig);
    skinlab_options scalar = {.size = sizeof scalar, .max_isa = SKINLAB_ISA_SCALAR};
    for (const skinlab_kernel *const *k = skinlab_kernels(SKINLAB_ABI_VERSION); *k; k++)
        expect(*k, &mesh, &scalar, (*k)->cpu_features ? SKINLAB_DECLINED : SKINLAB_OK,
               (*k)->cpu_features ? "needs" : "");

    skinlab_kernel limited = *skinlab_find_kernel("padded");
    limited.capabilities = SKINLAB_CAN_NORMALS;
    skinlab_options options = {.size = sizeof options, .normal_rule = SKINLAB_NORMALS_RAW};
    expect(&limited, &mesh, &options, SKINLAB_OK, "");
    options.outputs = SKINLAB_OUTPUTS_NORMALS;
    expect(&limited, &mesh, &options, SKINLAB_DECLINED, "raw normals");
    options.outputs = SKINLAB_OUTPUTS_TANGENTS;
    expect(&limited, &mesh, &options, SKINLAB_DECLINED, "tangents");
    rig_free(&rig);
}

static void structs_from_a_newer_header_work_unless_they_use_it(void **state)
{
    (void)state;
    struct rig rig = make_mesh(small);
    skinlab_mesh mesh = rig_mesh(&rig);
    struct {
        skinlab_options known;
        size_t newer;
    } options = {.known.size = sizeof options};
    expect(skinlab_find_kernel("auto"), &mesh, &options.known, SKINLAB_OK, "");
    options.newer = 1;
    expect(skinlab_find_kernel("auto"), &mesh, &options.known, SKINLAB_DECLINED, "this version");
    assert_null(skinlab_kernels(SKINLAB_ABI_VERSION + 1));
    rig_free(&rig);
}

/* Gives a struct an earlier header's size, and fills the rest with what must not be used. */
static void cut_short(void *structure, size_t size)
{
    memset((char *)structure + size, 0x55, *(size_t *)structure - size);
    *(size_t *)structure = size;
}

/* Through this library's calls, or straight to the kernel as an earlier libskinlab passes them. */
static void check_first_structs(struct subject subject, const struct rig *rig, bool as_plugin)
{
    struct trial trial = trial_start(subject, rig, 2, 0, (struct layout){.stride = 12});
    skinlab_release(trial.bound);
    struct budget budget = {.calls_left = SIZE_MAX};
    skinlab_mesh mesh = rig_mesh(rig);
    mesh.position_stride = mesh.normal_stride = 12;
    skinlab_options options = trial.options;
    options.allocator = (skinlab_allocator){budget_allocate, budget_release, &budget};
    skinlab_output output = trial.output;
    cut_short(&mesh, offsetof(skinlab_mesh, tangent_signs));
    cut_short(&options, offsetof(skinlab_options, directions));
    cut_short(&output, offsetof(skinlab_output, uvs));

    skinlab_message message;
    assert_int_equal(as_plugin
                         ? subject.kernel->bind(&mesh, &options, &trial.bound, &message)
                         : skinlab_bind(subject.kernel, &mesh, &options, &trial.bound, &message),
                     SKINLAB_OK);
    if (!trial.bound->kernel)
        trial.bound->kernel = subject.kernel;
    skinlab_pose(trial.bound, rig->pose, trial.palette.bytes);
    skinlab_skin(trial.bound, trial.palette.bytes, 0, 0, &output, 0);
    (as_plugin ? trial.bound->kernel->skin : skinlab_skin)(trial.bound, trial.palette.bytes, 0,
                                                           rig->vertex_count, &output, 0);
    trial_check(&trial, 0, rig->vertex_count);
    trial_end(&trial);
}

static void structs_from_the_first_header_work(void **state)
{
    (void)state;
    struct rig rig = make_mesh(small);
    for (const struct subject *subject = subjects(); subject->kernel; subject++) {
        check_first_structs(*subject, &rig, false);
        check_first_structs(*subject, &rig, true);
    }
    rig_free(&rig);
}

/* Programs and plugins that are already built depend on these. Fields may only be appended. */
static void the_published_layout_stays(void **state)
{
    (void)state;
    if (sizeof(void *) != 8)
        skip();
    assert_int_equal(offsetof(skinlab_mesh, inverse_binds), 96);
    assert_int_equal(offsetof(skinlab_options, output_stride), 48);
    assert_int_equal(offsetof(skinlab_output, tangent_stride), 48);
    assert_int_equal(offsetof(skinlab_bound, flops), 64);
    assert_int_equal(offsetof(skinlab_kernel, release), 64);
    assert_int_equal(offsetof(skinlab_mesh, morph_tangents), 176);
    assert_int_equal(offsetof(skinlab_options, uv_size), 64);
    assert_int_equal(offsetof(skinlab_output, box), 72);
    assert_int_equal(offsetof(skinlab_kernel, morph), 72);
    assert_int_equal(offsetof(skinlab_order, remap), 24);
    assert_int_equal(sizeof(skinlab_message), 256);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
        cmocka_unit_test(prepare_survives_each_failed_allocation_too),
        cmocka_unit_test(a_bound_mesh_keeps_no_pointer_of_the_callers),
        cmocka_unit_test(a_bad_mesh_is_refused_with_its_place),
        cmocka_unit_test(a_bad_morph_target_or_format_is_refused),
        cmocka_unit_test(a_kernel_never_gets_a_job_that_it_cannot_do),
        cmocka_unit_test(what_a_kernel_or_cpu_lacks_is_declined),
        cmocka_unit_test(structs_from_a_newer_header_work_unless_they_use_it),
        cmocka_unit_test(structs_from_the_first_header_work),
        cmocka_unit_test(the_published_layout_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
