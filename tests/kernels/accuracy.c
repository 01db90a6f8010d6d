/* Every kernel in the list does the job of skinlab.h, and writes nothing else. */
#include "tests/kernels/trial.h"

#include "datasets/arrange.h"
#include "datasets/generate/prng.h"

#include <stdlib.h>
#include <string.h>

static bool takes(const struct subject *subject, struct mesh_shape shape)
{
    return shape.rigid || subject->kernel->method == SKINLAB_METHOD_LINEAR;
}

static void check_all(struct mesh_shape shape, skinlab_outputs outputs, skinlab_normal_rule rule,
                      struct layout layout, uint32_t flags)
{
    struct rig rig = make_mesh(shape);
    for (const struct subject *subject = subjects(); subject->kernel; subject++) {
        if (!takes(subject, shape))
            continue;
        struct trial trial = trial_start(*subject, &rig, outputs, rule, layout);
        trial_skin(&trial, 0, rig.vertex_count, flags);
        trial_check(&trial, 0, rig.vertex_count);
        trial_end(&trial);
    }
    rig_free(&rig);
}

static struct layout random_layout(struct prng *prng, skinlab_outputs outputs)
{
    struct layout layout = {.interleaved = prng_below(prng, 3) == 0};
    layout.stride = layout.interleaved ? 12 * (outputs + 1u) : 12;
    if (prng_below(prng, 3) == 0)
        layout.stride += prng_below(prng, 22);
    if (prng_below(prng, 2) == 0)
        layout.misaligned = prng_below(prng, 64);
    layout.ends_on_guard = prng_below(prng, 4) == 0;
    layout.unannounced = prng_below(prng, 4) == 0;
    return layout;
}

static void every_count_to_130_stays_between_guard_pages(void **state)
{
    (void)state;
    for (size_t count = 0; count <= 130; count++) {
        struct mesh_shape shape = random_shape(count, 1);
        shape.vertices = count;
        shape.joints = 1 + shape.joints % 20;
        shape.rigid = true;
        skinlab_outputs outputs = count % 3;
        check_all(shape, 0, 0, (struct layout){.stride = 12, .ends_on_guard = true}, 0);
        check_all(shape, outputs, 0, (struct layout){.stride = 12, .ends_on_guard = count % 2},
                  SKINLAB_SKIN_STREAM);
        check_all(shape, outputs, 0,
                  (struct layout){.stride = 48, .interleaved = true, .ends_on_guard = true}, 0);
    }
}

static void odd_strides_and_alignments_work(void **state)
{
    (void)state;
    struct mesh_shape shape = {1, 150, 12, 4, 3, 40, 30, true};
    for (size_t extra = 0; extra < 18; extra++) {
        check_all(shape, 2, 0, (struct layout){.stride = 12 + extra, .misaligned = 1}, 0);
        check_all(shape, 1, 0, (struct layout){.stride = 12, .misaligned = extra * 3},
                  SKINLAB_SKIN_STREAM);
        check_all(shape, 1, 0,
                  (struct layout){.stride = 24 + extra, .interleaved = true, .misaligned = extra},
                  0);
    }
}

static void random_meshes_match_the_reference(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 108; seed++) {
        struct prng prng = {seed};
        struct layout layout = random_layout(&prng, seed % 3);
        check_all(random_shape(seed, seed % 4 ? 400 : 2500), seed % 3, seed / 3 % 3, layout,
                  prng_below(&prng, 2));
    }
}

static void hundreds_of_influences_and_the_last_joint_work(void **state)
{
    (void)state;
    check_all((struct mesh_shape){2, 40, 1000, 700, 1000, 1, 0, true}, 1, 0,
              (struct layout){.stride = 12}, 0);
    check_all((struct mesh_shape){3, 300, SKINLAB_MAX_JOINTS, 4, 40000, 7, 0, false}, 0, 0,
              (struct layout){.stride = 12}, 0);
    /* More pairs of joints than the palette has room for differences. */
    check_all((struct mesh_shape){4, 20000, 30000, 4, 4, 8, 0, false}, 0, 0,
              (struct layout){.stride = 12}, 0);
}

/* Skins [0, end) in pieces, last first; then checks that those are the bytes of one call. */
static void check_split(struct subject subject, const struct rig *rig, struct prng *prng,
                        skinlab_outputs outputs)
{
    struct layout layout = random_layout(prng, outputs);
    struct trial whole = trial_start(subject, rig, outputs, 0, layout);
    struct trial split = trial_start(subject, rig, outputs, 0, layout);
    size_t granule = split.bound->granule, end = 1 + prng_below(prng, (uint32_t)rig->vertex_count);
    trial_skin(&whole, 0, rig->vertex_count, 0);
    for (size_t until = end; until > 0;) {
        size_t begin = prng_below(prng, (uint32_t)until) / granule * granule;
        trial_skin(&split, begin, until, prng_below(prng, 2));
        until = begin;
    }
    for (int a = 0; a < 3 && whole.arrays[a].mapping; a++)
        assert_memory_equal(whole.arrays[a].bytes, split.arrays[a].bytes,
                            (end - 1) * layout.stride + 12);
    trial_check(&split, 0, end);

    size_t begin = (end - 1) / granule * granule;
    trial_skin(&split, begin, end, 0);
    trial_check(&split, begin, end);
    trial_end(&whole);
    trial_end(&split);
}

static void split_ranges_equal_one_call(void **state)
{
    (void)state;
    for (uint64_t seed = 1000; seed < 1018; seed++) {
        struct mesh_shape shape = random_shape(seed, 1);
        shape.vertices = 2048 + seed % 2 * 77;
        shape.most_influences = 1 + shape.most_influences % 5;
        struct rig rig = make_mesh(shape);
        struct prng prng = {seed};
        for (const struct subject *subject = subjects(); subject->kernel; subject++)
            if (takes(subject, shape))
                check_split(*subject, &rig, &prng, seed % 3);
        rig_free(&rig);
    }
}

/* So that the tests here cannot stop reaching one of auto's ways unnoticed. */
static void auto_takes_each_way_where_it_suits_and_is_right(void **state)
{
    (void)state;
    const struct {
        struct mesh_shape shape;
        const char *word;
        long least, most;
    } cases[] = {
        {{1, 1024, 30, 1, 1, 512, 0, true}, "% rigid", 100, 100},
        {{1, 1024, 30, 1, 1, 512, 0, true}, " of 1 windows sorted", 0, 0},
        {{2, 1024, 30, 4, 2, 512, 0, true}, "% pair", 40, 100},
        {{2, 1024, 30, 4, 2, 512, 0, true}, "% gather", 0, 0},
        {{2, 1024, 30, 4, 2, 512, 0, true}, " differences", 1, 4},
        {{3, 1024, 30, 2, 2, 1, 80, false}, " twins", 400, 800},
        {{3, 1024, 30, 2, 2, 1, 80, false}, " of 1 windows sorted", 1, 1},
        {{5, 1024, 200, 3, 3, 5, 0, false}, "% union", 10, 100},
        {{4, 1024, 20000, 9, 20000, 1, 0, false}, "% gather", 60, 100},
    };
    if (!skinlab_cpu_features(SKINLAB_ISA_NATIVE))
        skip();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct rig rig = make_mesh(cases[i].shape);
        struct trial trial = trial_start((struct subject){skinlab_find_kernel("auto"), 0}, &rig, 0,
                                         0, (struct layout){.stride = 12});
        long number = chosen(trial.bound, cases[i].word);
        if (number < cases[i].least || number > cases[i].most)
            fail_msg("case %zu: %s", i, trial.bound->choice);
        trial_end(&trial);
        rig_free(&rig);
        check_all(cases[i].shape, SKINLAB_OUTPUTS_NORMALS, SKINLAB_NORMALS_INVERSE_TRANSPOSE,
                  (struct layout){.stride = 12}, 0);
        for (unsigned job = 0; job < 3; job++) {
            check_all(cases[i].shape, job, job, (struct layout){.stride = 12}, 0);
            check_all(cases[i].shape, job, 2 - job,
                      (struct layout){.stride = 48, .interleaved = true}, 0);
        }
    }
}

/* A mesh too large for any cache has shorter windows. It repeats a small one whose length is no
 * multiple of theirs, so its last few thousand vertices meet every kind. */
static void auto_is_right_on_a_mesh_from_main_memory(void **state)
{
    (void)state;
    enum { VERTICES = 2000037, CHECKED = 8192 };
    if (!skinlab_cpu_features(SKINLAB_ISA_NATIVE))
        skip();
    struct subject subject = {skinlab_find_kernel("auto"), SKINLAB_ISA_NATIVE};
    struct rig rig = make_mesh((struct mesh_shape){6, 1501, 60, 3, 3, 100, 30, true});
    struct trial trial = trial_start(subject, &rig, 1, 0, (struct layout){.stride = 12});
    size_t usual_granule = trial.bound->granule;
    trial_end(&trial);

    struct error error;
    rig_strip(&rig, RIG_NORMALS);
    assert_true(rig_tile(&rig, VERTICES, &error));
    for (skinlab_outputs outputs = 0; outputs < 2; outputs++) {
        struct layout layout = {outputs ? 32 : 12, .interleaved = outputs,
                                .ends_on_guard = outputs};
        trial = trial_start(subject, &rig, outputs, 0, layout);
        size_t granule = trial.bound->granule, begin = (VERTICES - CHECKED) / granule * granule;
        assert_true(granule < usual_granule);
        trial_skin(&trial, begin, begin + granule, 0);
        trial_skin(&trial, begin + granule, VERTICES, SKINLAB_SKIN_STREAM);
        trial_check(&trial, begin, VERTICES);
        trial_end(&trial);
    }
    rig_free(&rig);
}

/* Skins the rig as it is posed, with every linear kernel. */
static void check_rig(const struct rig *rig, skinlab_normal_rule rule, bool with_pose_once)
{
    for (const struct subject *subject = subjects(); subject->kernel; subject++) {
        const char *name = subject->kernel->name;
        bool poses_once = strcmp(name, "naive") != 0 && strcmp(name, "aos") != 0;
        if (subject->kernel->method != SKINLAB_METHOD_LINEAR || (with_pose_once && !poses_once))
            continue;
        struct trial trial = trial_start(*subject, rig, 1, rule, (struct layout){.stride = 12});
        trial_skin(&trial, 0, rig->vertex_count, 0);
        trial_check(&trial, 0, rig->vertex_count);
        trial_end(&trial);
    }
}

static void scale_joint(struct rig *rig, size_t joint, float scale)
{
    for (int i = 0; i < 12; i++)
        rig->pose[16 * joint + i] *= scale;
}

/* Kernels that see one joint at a time cannot keep the ratios between joints, and so are left out
 * where the scales differ. */
static void inverse_transposes_are_right_at_any_scale(void **state)
{
    (void)state;
    const float scales[] = {1e-40f, 1e-30f, 1e-20f, 1e20f, 1e30f};
    for (size_t i = 0; i < 2 * sizeof scales / sizeof *scales; i++) {
        bool differ = i % 2;
        struct rig rig = make_mesh((struct mesh_shape){i, 200, 6, differ ? 3 : 1, 3, 50, 0, true});
        for (size_t joint = 0; joint < rig.joint_count; joint++)
            scale_joint(&rig, joint, scales[i / 2] * (float)(1 + differ * joint));
        check_rig(&rig, SKINLAB_NORMALS_INVERSE_TRANSPOSE, differ);
        rig_free(&rig);
    }
}

/* Blocks blend differences from a base joint. That must leave no trace of a joint that a vertex
 * hardly uses, or not at all, where its others have been scaled to nothing to hide a part. */
static void a_joint_of_tiny_weight_shows_among_hidden_ones(void **state)
{
    (void)state;
    struct rig rig = make_mesh((struct mesh_shape){1, 64, 3, 3, 3, 64, 0, true});
    for (uint32_t vertex = 0; vertex < 64; vertex++) {
        float tiny = vertex < 32 ? 1e-7f : 0, second = 0.3f + 0.01f * (float)vertex;
        rig.influence_offsets[vertex + 1] = 3 * (vertex + 1);
        memcpy(rig.influence_joints + 3 * vertex, (uint16_t[]){0, 1, 2}, 3 * sizeof(uint16_t));
        memcpy(rig.influence_weights + 3 * vertex, (float[]){tiny, second, 1 - second},
               3 * sizeof(float));
    }
    scale_joint(&rig, 1, 0);
    scale_joint(&rig, 2, 0);
    check_rig(&rig, SKINLAB_NORMALS_UNIT, false);
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_count_to_130_stays_between_guard_pages),
        cmocka_unit_test(odd_strides_and_alignments_work),
        cmocka_unit_test(random_meshes_match_the_reference),
        cmocka_unit_test(hundreds_of_influences_and_the_last_joint_work),
        cmocka_unit_test(split_ranges_equal_one_call),
        cmocka_unit_test(auto_takes_each_way_where_it_suits_and_is_right),
        cmocka_unit_test(auto_is_right_on_a_mesh_from_main_memory),
        cmocka_unit_test(inverse_transposes_are_right_at_any_scale),
        cmocka_unit_test(a_joint_of_tiny_weight_shows_among_hidden_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
