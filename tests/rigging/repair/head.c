#include "rigging/blend.h"
#include "tests/rigging/rigs.h"

struct patient {
    const char *head, *neck, *chest;
    int up;
    bool named; /* whether the names are usual ones */
};

/* Puts `part` of the weight of the head and the face on the chest. Returns which vertices are
 * wholly the skull's, for g_free. */
static bool *bleed(struct rig *rig, const struct patient *patient, double part)
{
    g_autofree bool *skull_joints = joints_below(rig, joint_named(rig, patient->head));
    bool *skull = g_new0(bool, rig->vertex_count);
    int chest = joint_named(rig, patient->chest);
    struct blend blend = blend_create(rig);
    struct weight_edit edit = weight_edit_start(rig);
    edit.most = rig->joint_count;
    for (uint32_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        blend_add_vertex(&blend, rig, vertex, 1);
        double share = 0;
        for (size_t i = 0; i < blend.count; i++) {
            double *weight = &blend.weights[blend.joints[i]];
            share += skull_joints[blend.joints[i]] ? *weight : 0;
            *weight *= skull_joints[blend.joints[i]] ? 1 - part : 1;
        }
        blend_add(&blend, chest, part * share);
        weight_edit_set(&edit, &vertex, 1, &blend);
        blend_clear(&blend);
        skull[vertex] = share > 0.99;
    }
    weight_edit_finish(&edit);
    blend_free(&blend);
    return skull;
}

static size_t repair(struct rig *rig, struct head_choice choice)
{
    struct head head;
    struct error error;
    if (!head_find(rig, choice, &head, &error))
        fail_msg("%s", error.message);
    struct twins twins = twins_find(rig, false);
    size_t changed = repair_head_bleed(rig, &twins, &head);
    assert_int_equal(find_head_bleed(rig, &twins, &head).vertices, 0);
    twins_free(&twins);
    head_free(&head);
    return changed;
}

static void assert_repaired(struct rig sound, struct patient patient)
{
    struct head_choice choice = {patient.named ? NULL : patient.head,
                                 patient.named ? NULL : patient.neck, NULL};
    struct twins twins = twins_find(&sound, false);
    g_autofree bool *turned = g_new0(bool, sound.joint_count);
    turned[joint_named(&sound, patient.head)] = true;
    g_autofree float *pose =
        stress_pose(&sound, &twins, (struct trial){.joints = turned, .degrees = 60});
    double neck = bind_transform(&sound, joint_named(&sound, patient.neck)).columns[3][patient.up];
    assert_int_equal(repair(&sound, choice), 0);

    for (int percent = 40; percent <= 80; percent += 40) {
        struct rig ill = copy_rig(&sound);
        g_autofree bool *skull = bleed(&ill, &patient, percent / 100.0);
        assert_true(!patient.named || faults_of(&ill).bleed.vertices > 100);
        struct rig rig = copy_rig(&ill);
        repair(&rig, choice);
        for (size_t vertex = 0; vertex < rig.vertex_count; vertex++)
            if (rig.positions[3 * vertex + patient.up] <= neck)
                assert_true(same_influences(&rig, &ill, vertex));
        double before = posed_difference(&sound, pose, &ill, pose, skull);
        double after = posed_difference(&sound, pose, &rig, pose, skull);
        print_message("# %d%% on %s: the skull lags by %.2g of the diagonal, then by %.2g\n",
                      percent, patient.chest, before, after);
        assert_true(before > 0.01 && after < before / 100);
        assert_int_equal(faults_of(&rig).seams.count, 0);
        /* Nor is there a crease: the neck stretches about as the artist's did. */
        struct trial turn = {.joints = turned};
        assert_true(strain_of(&rig, turn).stretch_max < 1.1 * strain_of(&sound, turn).stretch_max);
        rig_free(&rig);
        rig_free(&ill);
    }
    twins_free(&twins);
    rig_free(&sound);
}

static void the_skull_follows_the_head_again_whichever_axis_is_up(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=5k"), turned = copy_rig(&rig);
    change_unit_and_axes(&turned, 100);
    assert_repaired(rig, (struct patient){"Head", "Neck", "Spine2", 1, true});
    assert_repaired(turned, (struct patient){"Head", "Neck", "Spine1", 2, true});
}

static void real_skulls_follow_the_head_again(void **state)
{
    (void)state;
    assert_repaired(read_real_rig("rigs/mannequiny"),
                    (struct patient){"head", "neck_01", "spine_02", 1, true});
    assert_repaired(read_real_rig("rigs/sintel"),
                    (struct patient){"head", "neck_01", "spine_03", 1, true});
    assert_repaired(read_real_rig("rigs/makehuman"),
                    (struct patient){"head", "neck01", "spine01", 1, true});
    assert_repaired(read_real_rig("rigs/kaykit_knight"),
                    (struct patient){"head", "chest", "chest", 1, true});
    assert_repaired(read_real_rig("rigs/cesium_man"),
                    (struct patient){"node20", "node19", "node12", 2, false});
}

static void a_skull_wholly_on_the_chest_is_repaired(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=3k,head-bleed=100");
    assert_true(faults_of(&rig).bleed.worst_share == 1);
    assert_true(repair(&rig, (struct head_choice){0}) > 100);
    rig_free(&rig);
}

static void a_sword_on_the_back_stays_with_the_chest(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=3k,influences=1");
    static const float blade[] = {0, 1, -0.3f, 0.1f, 1, -0.3f, 0, 1.9f, -0.3f};
    memcpy(rig.positions, blade, sizeof blade);
    for (size_t corner = 0; corner < 3 * rig.triangle_count; corner++)
        rig.triangles[corner] = corner < 3 ? (uint32_t)corner : MAX(rig.triangles[corner], 3);
    for (int vertex = 0; vertex < 3; vertex++)
        rig.influence_joints[vertex] = (uint16_t)joint_named(&rig, "Spine2");
    assert_int_equal(faults_of(&rig).bleed.vertices, 0);
    rig.triangles[0] = 100; /* now it is part of the body */
    assert_int_equal(faults_of(&rig).bleed.vertices, 1);
    rig_strip(&rig, RIG_SKELETON); /* as it is for timing */
    assert_int_equal(faults_of(&rig).bleed.vertices, 0);
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_skull_follows_the_head_again_whichever_axis_is_up),
        cmocka_unit_test(real_skulls_follow_the_head_again),
        cmocka_unit_test(a_skull_wholly_on_the_chest_is_repaired),
        cmocka_unit_test(a_sword_on_the_back_stays_with_the_chest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
