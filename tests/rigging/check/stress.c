#include "tests/rigging/rigs.h"

static void assert_same_strain(struct strain a, struct strain b)
{
    assert_float_equal((a.stretch_max / b.stretch_max), 1, 1e-3);
    assert_float_equal((a.stretch_p99 / b.stretch_p99), 1, 1e-3);
    assert_float_equal(a.seam_gap, b.seam_gap, 1e-5);
}

/* Vertices 1 and 3 are twins. A quarter turn about x takes 2 and 3 from y to z. */
static void a_hinge_has_the_stretch_and_gap_of_its_geometry(void **state)
{
    (void)state;
    struct rig rig;
    struct error error;
    assert_true(rig_allocate(
        &rig, (struct rig_size){.vertices = 4, .influences = 4, .triangles = 1, .joints = 2},
        &error));
    memcpy(rig.positions, (float[]){0, 0, 0, 0, 3, 0, 0, 4, 0, 0, 3, 0}, sizeof(float[12]));
    memcpy(rig.triangles, (uint32_t[]){0, 1, 2}, sizeof(uint32_t[3]));
    for (uint32_t vertex = 0; vertex < 4; vertex++) {
        rig.influence_offsets[vertex + 1] = vertex + 1;
        rig.influence_joints[vertex] = vertex >= 2;
        rig.influence_weights[vertex] = 1;
    }
    assert_same_strain(strain_of(&rig, (struct trial){.degrees = 90}),
                       (struct strain){5, 5, 3 * sqrt(2) / 4});
    rig_free(&rig);
}

static void the_unit_and_the_up_axis_change_nothing(void **state)
{
    (void)state;
    static const char *const specs[] = {
        "humanoid:vertices=2k,split-seams=30,head-bleed=50,scaled-joint=3", "tube:vertices=1k"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(specs); i++) {
        struct rig rig = read_rig(specs[i / 2]), other = copy_rig(&rig);
        change_unit_and_axes(&other, i % 2 ? 0.01 : 100);
        for (enum trial_kind kind = TRIAL_BEND; kind <= TRIAL_ADDITIVE; kind++)
            assert_same_strain(strain_of(&rig, (struct trial){.kind = kind}),
                               strain_of(&other, (struct trial){.kind = kind}));
        struct rig_faults before = faults_of(&rig), after = faults_of(&other);
        assert_int_equal(before.seams.count, after.seams.count);
        assert_int_equal(before.bleed.vertices, after.bleed.vertices);
        assert_int_equal(before.scaled_joints, after.scaled_joints);
        rig_free(&other);
        rig_free(&rig);
    }
}

static void a_clip_is_measured_in_the_unit_of_the_mesh(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=1k,split-seams=30");
    struct trial trial = {.kind = TRIAL_CLIP, .clip = rig.animation->clips};
    struct strain before = strain_of(&rig, trial);
    assert_true(before.seam_gap > 0.01 && before.stretch_p99 > 1.1);
    for (int k = 0; k < 3; k++)
        rig.animation->nodes->scale[k] = 100;
    assert_same_strain(strain_of(&rig, trial), before);
    assert_int_equal(faults_of(&rig).joints_off_bind, 0);
    rig.animation->nodes[joint_named(&rig, "Head")].translation[1] += 0.1f;
    assert_int_equal(faults_of(&rig).joints_off_bind, 1);
    rig_free(&rig);
}

static void the_generated_humanoid_bends_as_well_as_an_artists(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=5k");
    struct strain strain = strain_of(&rig, (struct trial){0});
    assert_true(strain.stretch_p99 < 2 && strain.stretch_max < 4 && strain.seam_gap == 0);
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hinge_has_the_stretch_and_gap_of_its_geometry),
        cmocka_unit_test(the_unit_and_the_up_axis_change_nothing),
        cmocka_unit_test(a_clip_is_measured_in_the_unit_of_the_mesh),
        cmocka_unit_test(the_generated_humanoid_bends_as_well_as_an_artists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
