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
    struct twins twins = twins_find(rig, TOUCH_BY_WEIGHTS);
    if (!head_find(rig, &twins, choice, &head, &error))
        fail_msg("%s", error.message);
    size_t changed = repair_head_bleed(rig, &twins, &head, 0);
    assert_int_equal(find_head_bleed(rig, &head).vertices, 0);
    twins_free(&twins);
    head_free(&head);
    return changed;
}

static void assert_repaired(struct rig sound, struct patient patient)
{
    struct head_choice choice = {patient.named ? NULL : patient.head,
                                 patient.named ? NULL : patient.neck, NULL};
    struct twins twins = twins_find(&sound, TOUCH_JOINS);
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

static void put_on(struct rig *rig, uint32_t vertex, const char *joint, const char *other,
                   double share)
{
    struct blend blend = blend_create(rig);
    struct weight_edit edit = weight_edit_start(rig);
    blend_add(&blend, joint_named(rig, joint), 1 - share);
    blend_add(&blend, joint_named(rig, other), share);
    weight_edit_set(&edit, &vertex, 1, &blend);
    weight_edit_finish(&edit);
    blend_free(&blend);
}

/* Cuts the first three vertices loose, as a sheet behind the neck that reaches up to `top`. Its
 * upper corner has `share` of its weight on the head, and the rest is on the chest. */
static struct rig with_loose_part(const char *spec, float top, double share)
{
    struct rig rig = read_rig(spec);
    memcpy(rig.positions, (float[]){-0.1f, 1.3f, -0.2f, 0.1f, 1.3f, -0.2f, 0, top, -0.2f},
           sizeof(float[9]));
    for (size_t corner = 0; corner < 3 * rig.triangle_count; corner++)
        rig.triangles[corner] = corner < 3 ? (uint32_t)corner : MAX(rig.triangles[corner], 3);
    for (uint32_t vertex = 0; vertex < 3; vertex++)
        put_on(&rig, vertex, "Spine2", "Head", vertex == 2 ? share : 0);
    return rig;
}

static void a_sword_a_hood_and_a_tall_collar_stay_with_the_chest(void **state)
{
    (void)state;
    static const float parts[][2] = {{1.9f, 0}, {1.62f, 0.3f}, {1.8f, 0.15f}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        struct rig sound = with_loose_part("humanoid:vertices=3k", parts[i][0], parts[i][1]);
        struct rig rig =
            with_loose_part("humanoid:vertices=3k,head-bleed=50", parts[i][0], parts[i][1]);
        assert_int_equal(faults_of(&sound).bleed.vertices, 0);
        assert_true(repair(&rig, (struct head_choice){0}) > 100);
        assert_true(same_influences(&rig, &sound, 2));
        sound.triangles[0] = 100; /* now it is part of the skin */
        assert_int_equal(faults_of(&sound).bleed.vertices, 1);
        rig_free(&rig);
        rig_free(&sound);
    }
}

static void long_hair_is_repaired_with_the_skull(void **state)
{
    (void)state;
    struct rig rig = with_loose_part("humanoid:vertices=3k,head-bleed=50", 1.75f, 0.5);
    repair(&rig, (struct head_choice){0});
    g_autofree bool *skull = joints_below(&rig, joint_named(&rig, "Head"));
    assert_true(weight_share(&rig, 2, skull) > 0.999 && weight_share(&rig, 0, skull) == 0);
    rig_free(&rig);
}

static void a_patch_of_the_skull_is_found_and_only_it_changes(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=3k,influences=1");
    size_t patch = 0;
    for (uint32_t vertex = 0; vertex < rig.vertex_count; vertex++) {
        const float *position = rig.positions + 3 * vertex;
        if (position[1] > 1.65f && position[1] < 1.7f && position[0] > 0.06f) {
            put_on(&rig, vertex, "Head", "Spine2", 0.3);
            patch++;
        }
    }
    assert_in_range(patch, 5, 50);
    assert_int_equal(faults_of(&rig).bleed.vertices, patch);
    assert_in_range(repair(&rig, (struct head_choice){0}), patch, patch + 30);
    rig_free(&rig);
}

static void the_nape_behind_a_snout_is_no_part_of_the_skull(void **state)
{
    (void)state;
    for (int snout = 0; snout < 2; snout++) {
        struct rig rig = read_rig("humanoid:vertices=3k,influences=1");
        for (uint32_t vertex = 0; vertex < rig.vertex_count; vertex++) {
            float *position = rig.positions + 3 * (size_t)vertex;
            if (position[1] > 1.6f && position[1] < 1.66f && position[2] < -0.06f)
                put_on(&rig, vertex, "Head", "Spine2", 0.8);
            if (snout && position[1] > 1.58f && position[2] > 0)
                position[2] *= 6;
        }
        assert_int_equal(faults_of(&rig).bleed.vertices == 0, snout);
        rig_free(&rig);
    }
}

/* Their heads blend into their spines, which is no fault, and must survive the repair of one. */
static void creatures_pass_and_get_their_own_blend_back(void **state)
{
    (void)state;
    static const char *const creatures[][3] = {{"characters/bird-eagle.glb", "head", "spine_2"},
                                               {"characters/fish-whale.glb", "head", "pelvis"},
                                               {"characters/fox-dog.glb", "Head", "Spine_3"}};
    for (size_t i = 0; i < G_N_ELEMENTS(creatures); i++) {
        struct rig sound = read_real_rig(creatures[i][0]), rig = copy_rig(&sound);
        assert_int_equal(faults_of(&sound).bleed.vertices, 0);
        g_autofree bool *skull =
            bleed(&rig, &(struct patient){.head = creatures[i][1], .chest = creatures[i][2]}, 0.4);
        assert_true(faults_of(&rig).bleed.vertices > 50);
        g_autofree bool *turned = g_new0(bool, sound.joint_count);
        turned[joint_named(&sound, creatures[i][1])] = true;
        struct twins twins = twins_find(&sound, TOUCH_JOINS);
        g_autofree float *pose = stress_pose(&sound, &twins, (struct trial){.joints = turned});
        double before = posed_difference(&sound, pose, &rig, pose, NULL);
        repair(&rig, (struct head_choice){0});
        assert_true(posed_difference(&sound, pose, &rig, pose, skull) < before / 50);
        assert_true(posed_difference(&sound, pose, &rig, pose, NULL) < before * 0.7);
        twins_free(&twins);
        rig_free(&rig);
        rig_free(&sound);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_skull_follows_the_head_again_whichever_axis_is_up),
        cmocka_unit_test(real_skulls_follow_the_head_again),
        cmocka_unit_test(a_skull_wholly_on_the_chest_is_repaired),
        cmocka_unit_test(a_sword_a_hood_and_a_tall_collar_stay_with_the_chest),
        cmocka_unit_test(long_hair_is_repaired_with_the_skull),
        cmocka_unit_test(a_patch_of_the_skull_is_found_and_only_it_changes),
        cmocka_unit_test(the_nape_behind_a_snout_is_no_part_of_the_skull),
        cmocka_unit_test(creatures_pass_and_get_their_own_blend_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
