#include "datasets/generate/prng.h"
#include "tests/datasets/formats/builder.h"

#include <math.h>

static void sample_channel(struct channel channel, double time, float pose[16])
{
    struct node node = node_identity(-1);
    struct clip clip = {.name = "",
                        .duration = channel.times[channel.key_count - 1],
                        .channel_count = 1,
                        .channels = &channel};
    struct animation animation = {.node_count = 1,
                                  .nodes = &node,
                                  .joint_count = 1,
                                  .joint_nodes = (uint32_t[]){0},
                                  .clip_count = 1,
                                  .clips = &clip};
    struct error error;
    assert_true(animation_sample(&animation, &clip, time, pose, &error));
}

static void turns_at_a_steady_rate_the_shorter_way(void **state)
{
    (void)state;
    struct prng prng = {1};
    for (int i = 0; i < 1000; i++) {
        float half = prng_between(&prng, -3.14f, 3.14f), time = prng_between(&prng, 0, 1), pose[16];
        float values[] = {0, 0, 0, 1, 0, 0, sinf(half), cosf(half)};
        sample_channel(
            (struct channel){0, CHANNEL_ROTATION, INTERPOLATION_LINEAR, 2, (float[]){0, 1}, values},
            time, pose);
        double angle = time * remainder(2.0 * half, 2 * M_PI);
        assert_true(hypot(pose[0] - cos(angle), pose[1] - sin(angle)) < 3e-7);
    }
}

static void holds_the_ends_and_reaches_a_key_by_its_written_time(void **state)
{
    (void)state;
    float times[] = {0.05f, 0.1f, 0.1f, 0.3f}, values[12] = {1, [3] = 2, [6] = 3, [9] = 4},
          pose[16];
    const double cases[][3] = {
        {-5, 1, 1}, {0.075, 1, 1.5}, {0.1, 3, 3}, {0.2, 3, 3.5}, {1e300, 4, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (enum interpolation kind = INTERPOLATION_STEP; kind <= INTERPOLATION_LINEAR; kind++) {
            sample_channel((struct channel){0, CHANNEL_TRANSLATION, kind, 4, times, values},
                           cases[i][0], pose);
            assert_floats(pose + 12, ARRAY(float, (float)cases[i][1 + kind]));
        }
    }
}

static void finds_a_clip_by_name_before_index(void **state)
{
    (void)state;
    struct clip clips[100] = {{.name = "1"}, {.name = "walk"}};
    for (size_t i = 2; i < G_N_ELEMENTS(clips); i++)
        clips[i].name = "another clip";
    struct animation animation = {.clip_count = G_N_ELEMENTS(clips), .clips = clips};
    struct error error;
    assert_ptr_equal(animation_find_clip(&animation, "1", &error), &clips[0]);
    assert_ptr_equal(animation_find_clip(&animation, "99", &error), &clips[99]);
    for (const char **choice = (const char *[]){"100", "-1", "", "Walk", NULL}; *choice; choice++) {
        assert_null(animation_find_clip(&animation, *choice, &error));
        assert_contains(error.message, "0 '1', 1 'walk'");
        assert_contains(error.message, "`skinlab info` lists them all");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_at_a_steady_rate_the_shorter_way),
        cmocka_unit_test(holds_the_ends_and_reaches_a_key_by_its_written_time),
        cmocka_unit_test(finds_a_clip_by_name_before_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
