#include "tests/datasets/checks.h"

#include "datasets/statistics.h"

static void assert_names(const char *spec, const char *expected)
{
    g_auto(GStrv) specs = dataset_expand(spec, &error);
    assert_ok(specs);
    g_autoptr(GString) names = g_string_new(NULL);
    for (char **each = specs; *each; each++) {
        g_autofree char *name = dataset_name(*each);
        g_string_append_printf(names, "%s%s", names->len ? " " : "", name);
    }
    assert_string_equal(names->str, expected);
}

TEST(names_are_canonical_and_hold_no_path)
{
    assert_names("humanoid", "humanoid:vertices=20k,joints=65,influences=4,seed=1");
    assert_names("tube:seed=18446744073709551615, vertices = 1.5M",
                 "tube:vertices=1500k,joints=16,influences=4,seed=18446744073709551615");
    assert_names("/home/someone/rigs/hero/", "hero");
    assert_names("../a..b/hero/.", "hero");
    assert_names("tile:../a,b/hero.glb,vertices=2000000", "tile:hero.glb,vertices=2M");
    assert_names("tile:tube:vertices=7,vertices=9K",
                 "tile:tube:vertices=7,joints=16,influences=4,seed=1,vertices=9k");
}

TEST(ranges_step_by_four_and_include_both_ends)
{
    assert_names("tile:../x,vertices=250k..5M", "tile:x,vertices=250k tile:x,vertices=1M "
                                                "tile:x,vertices=4M tile:x,vertices=5M");
    assert_names("tile:x,vertices=3..3", "tile:x,vertices=3");
    g_auto(GStrv) specs = dataset_expand("random:vertices=1k..16M,joints=4..16", &error);
    assert_ok(specs);
    assert_int_equal(g_strv_length(specs), 8 * 2);
    assert_string_equal(specs[15], "random:vertices=16M,joints=16");
}

TEST(a_bad_spec_is_told_what_is_valid)
{
    const char *const cases[][2] = {
        {"tube:verts=1", "vertices, joints, influences, seed"},
        {"tube:20k", "KEY=VALUE"},
        {"tube:seed=1,seed=2", "twice"},
        {"tube:vertices=1.5", "whole number"},
        {"tube:vertices=-1", "whole number"},
        {"tube:vertices=1.2345k", "whole number"},
        {"tube:seed=18446744073709551616", "whole number"},
        {"tube:vertices=0", "vertices"},
        {"tube:vertices=4k..1k", "a range"},
        {"tube:vertices=0..1k", "a range"},
        {"tile:hero", "tile:RIG,vertices=N"},
        {"tile:hero,vertices=257M", "limit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fails(dataset_expand(cases[i][0], &error), cases[i][1]);
    struct rig rig;
    assert_fails(rig_read("humanid", 0, &rig, ignore_warning, &error), "humanoid, tube, random");
    assert_fails(rig_read("tube:vertices=1..4", 0, &rig, ignore_warning, &error), "only a sweep");
}

TEST(the_path_of_a_spec_is_as_written)
{
    g_autofree char *path = dataset_path("tile:../no/such/,vertices=1k..4k");
    assert_string_equal(path, "../no/such/");
    assert_null(dataset_path("tile:tube:joints=3,vertices=1k"));
}

TEST(a_dataset_holds_only_what_is_wanted_and_matches_its_estimate)
{
    g_autofree char *tiled = g_strdup_printf("tile:%s/tests/datasets/fixtures/format1,vertices=9k",
                                             g_getenv("SOURCE_DIR"));
    const char *const specs[] = {tiled, "humanoid:vertices=9k"};
    for (size_t i = 0; i < 6; i++) {
        struct dataset_options options = {.outputs = (skinlab_outputs)(i % 3),
                                          .order = (enum vertex_order)(i % 3)};
        struct dataset_estimate estimate;
        struct rig rig;
        assert_ok(dataset_estimate(specs[i / 3], options, &estimate, &error));
        assert_ok(dataset_load(specs[i / 3], options, &rig, ignore_warning, &error));
        struct rig_size size = rig_size_of(&rig);
        assert_int_equal(size.parts & ~RIG_SKELETON, (1 << i % 3) - 1);
        assert_int_equal(size.triangles, 0);
        assert_int_equal(estimate.size.vertices, 9000);
        assert_near((double)estimate.bytes / (double)rig_bytes(size), 1, 0.05);
        rig_free(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_canonical_and_hold_no_path),
        cmocka_unit_test(ranges_step_by_four_and_include_both_ends),
        cmocka_unit_test(a_bad_spec_is_told_what_is_valid),
        cmocka_unit_test(the_path_of_a_spec_is_as_written),
        cmocka_unit_test(a_dataset_holds_only_what_is_wanted_and_matches_its_estimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
