/* Artists' rigs, against positions from an independent engine. */
#include "tests/datasets/checks.h"

#include "datasets/animate/reference.h"
#include "datasets/formats/obj/obj_mesh.h"
#include "datasets/statistics.h"

static void assert_positions(const float *actual, const struct rig *expected, double tolerance,
                             const char *who)
{
    for (size_t i = 0; i < 3 * expected->vertex_count; i++)
        require(fabs((double)actual[i] - expected->positions[i]) <= tolerance,
                "%s, %s: vertex %zu has %g for %g", expected->mesh_file, who, i / 3, actual[i],
                expected->positions[i]);
}

static bool check_kernel(const skinlab_kernel *kernel, const struct rig *rig,
                         const struct rig *expected, double tolerance)
{
    skinlab_mesh mesh = rig_mesh(rig);
    skinlab_bound *bound;
    skinlab_status status = skinlab_bind(kernel, &mesh, NULL, &bound, NULL);
    if (status == SKINLAB_DECLINED)
        return false;
    require(status == SKINLAB_OK, "%s failed to bind", kernel->name);
    void *palette = g_aligned_alloc(1, bound->palette_size, MAX(bound->palette_alignment, 64));
    g_autofree float *positions = g_new0(float, 3 * rig->vertex_count);
    skinlab_pose(bound, rig->pose, palette);
    skinlab_skin(bound, palette, 0, rig->vertex_count,
                 &(skinlab_output){.size = sizeof(skinlab_output), .positions = positions}, 0);
    assert_positions(positions, expected, tolerance, kernel->name);
    g_aligned_free(palette);
    skinlab_release(bound);
    return true;
}

static void check_rig(const char *folder)
{
    g_autofree char *answer = g_build_filename(folder, "expected.obj", NULL);
    struct rig rig, expected;
    assert_ok(dataset_load(folder, (struct dataset_options){0}, &rig, ignore_warning, &error));
    assert_ok(obj_read_mesh(answer, &expected, &error));
    assert_int_equal(rig.vertex_count, expected.vertex_count);
    struct reference *reference =
        reference_create(&rig, rig.pose, (struct reference_job){0}, &error);
    assert_ok(reference);
    double tolerance = 1e-5 * reference_diagonal(reference);
    reference_free(reference);

    for (const skinlab_kernel *const *kernel = skinlab_kernels(SKINLAB_ABI_VERSION); *kernel;
         kernel++)
        if ((*kernel)->method == SKINLAB_METHOD_LINEAR)
            assert_true(check_kernel(*kernel, &rig, &expected, tolerance) ||
                        strcmp((*kernel)->name, "auto") != 0);
    assert_ok(reference_apply_pose(&rig, &error));
    assert_positions(rig.positions, &expected, tolerance, "the reference");
    rig_free(&rig);
    rig_free(&expected);
}

static char *shared_rigs(const char *name)
{
    char *path = g_build_filename(g_getenv("SHARED_DIR"), "rigs", name, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_clear_pointer(&path, g_free);
        print_message("# the real rigs are not in ../shared\n");
        skip();
    }
    return path;
}

TEST(every_kernel_matches_every_rig)
{
    g_autofree char *root = shared_rigs(NULL);
    g_autoptr(GDir) listing = g_dir_open(root, 0, NULL);
    size_t checked = 0;
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(root, name, NULL);
        if (g_file_test(folder, G_FILE_TEST_IS_DIR)) {
            check_rig(folder);
            checked++;
        }
    }
    assert_true(checked > 0);
}

TEST(statistics_agree_with_the_published_ones)
{
    g_autofree char *folder = shared_rigs("makehuman");
    struct rig rig = read_rig(folder);
    struct rig_statistics statistics = rig_statistics(&rig);
    assert_near(statistics.mean_influences, 2.99, 0.005);
    assert_int_equal(statistics.most_influences, 9);
    assert_near(statistics.one_influence, 0.17, 0.005);
    assert_near(statistics.joints_per_16, 5.6, 0.05);
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_matches_every_rig),
        cmocka_unit_test(statistics_agree_with_the_published_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
