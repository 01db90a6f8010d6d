#include "datasets/formats/model.h"
#include "datasets/generate/prng.h"
#include "datasets/statistics.h"
#include "tests/rigging/rigs.h"

#include <stdio.h>

static struct error error;

static float *sample(const struct rig *rig, const struct clip *clip, double time)
{
    float *pose = g_new(float, 16 * rig->joint_count);
    assert_true(animation_sample(rig->animation, clip, time, pose, &error));
    return pose;
}

/* Scales a node at rest and in every clip, and binds the mesh again where it stood. */
static void scale_node(struct rig *rig, size_t node, const float factor[3])
{
    struct animation *animation = rig->animation;
    g_autofree float *before = sample(rig, NULL, 0);
    for (int k = 0; k < 3; k++)
        animation->nodes[node].scale[k] *= factor[k];
    for (struct clip *clip = animation->clips; clip < animation->clips + animation->clip_count;
         clip++)
        for (struct channel *channel = clip->channels;
             channel < clip->channels + clip->channel_count; channel++)
            for (size_t i = 0; channel->node == node && channel->path == CHANNEL_SCALE &&
                               i < channel_value_count(channel);
                 i++)
                channel->values[i] *= factor[i % 3];
    g_autofree float *after = sample(rig, NULL, 0);
    for (size_t i = 0; i < 16 * rig->joint_count; i += 16) {
        struct affine old = affine_load(before + i), now = affine_load(after + i);
        struct affine inverse_bind = affine_load(rig->inverse_binds + i),
                      back = affine_inverse(&now);
        inverse_bind = affine_multiply(&old, &inverse_bind);
        inverse_bind = affine_multiply(&back, &inverse_bind);
        affine_store(&inverse_bind, rig->inverse_binds + i);
    }
    assert_true(animation_sample(animation, animation->clips, 0.3, rig->pose, &error));
}

static void scale_joint(struct rig *rig, const char *name, float x, float y, float z)
{
    scale_node(rig, rig->animation->joint_nodes[joint_named(rig, name)], (float[]){x, y, z});
}

static void assert_same_frames(const struct rig *rig, const struct rig *fixed, int frames)
{
    for (size_t clip = 0; rig->animation && clip < rig->animation->clip_count; clip++) {
        for (int frame = 0; frame < frames; frame++) {
            double time = rig->animation->clips[clip].duration * (frame + 0.37) / frames;
            g_autofree float *before = sample(rig, &rig->animation->clips[clip], time);
            g_autofree float *after = sample(fixed, &fixed->animation->clips[clip], time);
            assert_true(posed_difference(rig, before, fixed, after, NULL) < 1e-5);
        }
    }
}

/* Frees the rig, and returns how many joints are still scaled. */
static size_t fix_without_moving_a_vertex(struct rig rig, int frames)
{
    struct rig fixed = copy_rig(&rig);
    assert_true(remove_scale(&fixed, &error));
    assert_true(posed_difference(&rig, rig.pose, &fixed, fixed.pose, NULL) < 1e-5);
    assert_same_frames(&rig, &fixed, frames);
    struct rig_faults faults = faults_of(&fixed);
    assert_true(faults.unit_scale == 1);
    /* Keys and nodes have lost the scale too, and not only the inverse binds. */
    for (size_t joint = 0; !faults.scaled_joints && fixed.animation && joint < fixed.joint_count;
         joint++)
        for (int k = 0; k < 3; k++)
            assert_true(
                fabs(fabsf(fixed.animation->nodes[fixed.animation->joint_nodes[joint]].scale[k]) -
                     1.0) < 2e-3);
    rig_free(&fixed);
    rig_free(&rig);
    return faults.scaled_joints;
}

static double additive_gain(const struct rig *rig, const char *name)
{
    struct twins twins = twins_find(rig, TOUCH_JOINS);
    g_autofree bool *chosen = g_new0(bool, rig->joint_count);
    chosen[joint_named(rig, name)] = true;
    struct stress stress;
    assert_true(stress_measure(
        rig, &twins, (struct trial){.kind = TRIAL_ADDITIVE, .joints = chosen}, &stress, &error));
    double gain = stress.joints->gain;
    stress_free(&stress);
    twins_free(&twins);
    return gain;
}

/* A real layer: the distance that the joint goes when its node's translation grows by 1. */
static double layer_distance(struct rig *rig, const char *name)
{
    int joint = joint_named(rig, name);
    g_autofree float *before = sample(rig, rig->animation->clips, 0.3);
    rig->animation->nodes[rig->animation->joint_nodes[joint]].translation[0] += 1;
    g_autofree float *after = sample(rig, rig->animation->clips, 0.3);
    rig->animation->nodes[rig->animation->joint_nodes[joint]].translation[0] -= 1;
    double moved[3];
    for (int k = 0; k < 3; k++)
        moved[k] = after[16 * joint + 12 + k] - before[16 * joint + 12 + k];
    return vector_length(moved);
}

static void a_threefold_error_is_named_shown_and_removed(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=2k,scaled-joint=3"), fixed = copy_rig(&rig);
    assert_int_equal(faults_of(&rig).scaled_joints, 2);
    assert_float_equal(joint_scale(&rig, joint_named(&rig, "LeftArm"), 1).global.most, 3, 1e-4);
    assert_float_equal(joint_scale(&rig, joint_named(&rig, "LeftForeArm"), 1).local.most, 0.3333,
                       1e-4);
    assert_float_equal(additive_gain(&rig, "LeftForeArm"), 3, 1e-4);
    assert_float_equal(layer_distance(&rig, "LeftForeArm"), 3, 1e-4);

    assert_true(remove_scale(&fixed, &error));
    assert_float_equal(additive_gain(&fixed, "LeftForeArm"), 1, 1e-4);
    assert_float_equal(layer_distance(&fixed, "LeftForeArm"), 1, 1e-4);
    rig_free(&fixed);
    assert_int_equal(fix_without_moving_a_vertex(rig, 30), 0);
}

static void a_shared_unit_is_a_note_and_hides_no_scaled_joint(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=1k");
    scale_joint(&rig, "Hips", 0.01f, 0.01f, 0.01f);
    assert_int_equal(faults_of(&rig).scaled_joints, 0);
    assert_float_equal(faults_of(&rig).unit_scale, 0.01, 1e-6);
    assert_float_equal(additive_gain(&rig, "Head"), 1, 1e-4);
    scale_joint(&rig, "Head", 2, 2, 2);
    assert_int_equal(faults_of(&rig).scaled_joints, 2);
    assert_int_equal(fix_without_moving_a_vertex(rig, 5), 0);
}

/* A file's inverse binds start from the space of the mesh's node, however that is scaled. */
static void scale_on_the_meshs_node_is_no_joints_and_hides_none(void **state)
{
    (void)state;
    static const struct affine nodes[] = {{{{2, 0, 0}, {0, 0.5, 0}, {0, 0, 1}}},
                                          {{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(nodes); i++) {
        struct rig rig =
            read_rig(i % 2 ? "humanoid:vertices=500,scaled-joint=3" : "humanoid:vertices=500");
        for (float *matrix = rig.inverse_binds; matrix < rig.inverse_binds + 16 * rig.joint_count;
             matrix += 16) {
            struct affine inverse_bind = affine_load(matrix);
            inverse_bind = affine_multiply(&inverse_bind, &nodes[i / 2]);
            affine_store(&inverse_bind, matrix);
        }
        assert_int_equal(faults_of(&rig).scaled_joints, i % 2 * 2);
        struct rig repaired = copy_rig(&rig);
        assert_true(remove_scale(&repaired, &error));
        assert_int_equal(faults_of(&repaired).scaled_joints, 0);
        assert_memory_equal(repaired.inverse_binds, rig.inverse_binds, sizeof(float[16]));
        assert_same_frames(&rig, &repaired, 2);
        rig_free(&repaired);
        rig_free(&rig);
    }
}

static void a_lone_joint_does_not_hide_the_unit(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=1k,influences=1");
    scale_joint(&rig, "Hips", 100, 100, 100);
    rig.influence_weights[0] = 0;
    assert_true(rig_normalise(&rig, ignore_warning, &error));
    assert_int_equal(faults_of(&rig).scaled_joints, 0);
    assert_int_equal(fix_without_moving_a_vertex(rig, 1), 0);
}

static void scale_that_shears_is_left_and_the_rest_removed(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=1k,scaled-joint=3");
    scale_joint(&rig, "LeftFoot", 1, 2, 1);     /* the toes turn */
    scale_joint(&rig, "RightToeBase", 1, 2, 3); /* their tip never does */
    scale_joint(&rig, "Head", -1, 1, 1);
    assert_int_equal(joint_scale(&rig, joint_named(&rig, "LeftFoot"), 1).kind, SCALE_NON_UNIFORM);
    assert_int_equal(joint_scale(&rig, joint_named(&rig, "Head"), 1).kind, SCALE_MIRRORED);
    assert_int_equal(faults_of(&rig).scaled_joints, 2 + 3 + 2 + 2);
    assert_int_equal(fix_without_moving_a_vertex(rig, 5), 3);
}

static void a_sound_rig_keeps_its_bytes_and_a_collapsed_joint_is_left(void **state)
{
    (void)state;
    struct rig rig = read_rig("humanoid:vertices=1k");
    for (size_t collapsed = 0; collapsed <= 1; collapsed++) {
        rig.inverse_binds[16 * joint_named(&rig, "Neck")] = collapsed ? 0 : 1;
        uint64_t hash = rig_hash(&rig);
        assert_true(remove_scale(&rig, &error));
        assert_int_equal(rig_hash(&rig), hash);
        assert_int_equal(faults_of(&rig).scaled_joints > 0, collapsed);
    }
    rig_free(&rig);
}

/* Every third round has scale that is not uniform, and every fourth loses its clips. */
static void assert_random_scales_removed(struct rig sound, uint64_t rounds, int frames)
{
    for (uint64_t round = 0; round < rounds; round++) {
        struct prng prng = {round};
        struct rig rig = copy_rig(&sound);
        bool uniform = round % 3 != 2;
        for (int i = 0; i < 4; i++) {
            float size = prng_between(&prng, 0.3f, 3), factor[3];
            for (int k = 0; k < 3; k++)
                factor[k] =
                    (prng_below(&prng, 4) ? size : -size) * (uniform || i ? 1 : (float)(k + 1));
            scale_node(&rig,
                       rig.animation->joint_nodes[prng_below(&prng, (uint32_t)rig.joint_count)],
                       factor);
        }
        if (round % 4 == 1)
            scale_node(&rig, 0, (float[]){0.01f, 0.01f, 0.01f});
        if (round % 4 == 3)
            g_clear_pointer(&rig.animation, animation_free);
        assert_true(faults_of(&rig).scaled_joints > 0);
        assert_true(fix_without_moving_a_vertex(rig, frames) == 0 || !uniform);
    }
    rig_free(&sound);
}

static void no_scale_or_mirror_changes_a_frame(void **state)
{
    (void)state;
    assert_random_scales_removed(read_rig("humanoid:vertices=1k"), 60, 4);
}

static void no_scale_or_mirror_changes_a_frame_of_real_clips(void **state)
{
    (void)state;
    assert_random_scales_removed(read_real_rig("models/fox/fox.glb"), 12, 5);
    assert_random_scales_removed(read_real_rig("models/cesium_man/cesium_man.gltf"), 12, 5);
    assert_random_scales_removed(read_real_rig("models/kaykit_knight/kaykit_knight.glb"), 3, 1);
}

static struct rig through_glb(const char *source, struct rig before, struct rig after,
                              const char *path)
{
    if (!model_write_glb(source, &after, path, ignore_warning, &error))
        fail_msg("%s", error.message);
    rig_free(&before);
    rig_free(&after);
    return read_rig(path);
}

static void a_repaired_glb_plays_as_the_faulty_one_did(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"models/fox/fox.glb", "b_Spine02_03", "b_Neck_04", "b_Tail01_012"},
        {"models/kaykit_knight/kaykit_knight.glb", "upperarm.l", "lowerarm.l", "hand.r"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = real_path(cases[i][0]);
        g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
        g_autofree char *faulty_path = g_build_filename(folder, "faulty.glb", NULL);
        g_autofree char *fixed_path = g_build_filename(folder, "fixed.glb", NULL);
        struct rig rig = read_rig(source);
        scale_joint(&rig, cases[i][1], 3, 3, 3);
        scale_joint(&rig, cases[i][2], 0.333f, 0.333f, 0.333f);
        scale_joint(&rig, cases[i][3], 1, -1, 1);
        scale_node(&rig, 0, (float[]){0.01f, 0.01f, 0.01f});
        struct rig faulty = through_glb(source, read_rig(source), rig, faulty_path);
        assert_true(faults_of(&faulty).scaled_joints > 2);

        rig = copy_rig(&faulty);
        assert_true(remove_scale(&rig, &error));
        struct rig fixed = through_glb(faulty_path, copy_rig(&faulty), rig, fixed_path);
        assert_true(faults_of(&fixed).scaled_joints == 0 && faults_of(&fixed).unit_scale == 1);
        assert_same_frames(&faulty, &fixed, 2);
        rig_free(&faulty);
        rig_free(&fixed);
        assert_true(remove(faulty_path) == 0 && remove(fixed_path) == 0 && remove(folder) == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_threefold_error_is_named_shown_and_removed),
        cmocka_unit_test(a_shared_unit_is_a_note_and_hides_no_scaled_joint),
        cmocka_unit_test(scale_on_the_meshs_node_is_no_joints_and_hides_none),
        cmocka_unit_test(a_lone_joint_does_not_hide_the_unit),
        cmocka_unit_test(scale_that_shears_is_left_and_the_rest_removed),
        cmocka_unit_test(a_sound_rig_keeps_its_bytes_and_a_collapsed_joint_is_left),
        cmocka_unit_test(no_scale_or_mirror_changes_a_frame),
        cmocka_unit_test(no_scale_or_mirror_changes_a_frame_of_real_clips),
        cmocka_unit_test(a_repaired_glb_plays_as_the_faulty_one_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
