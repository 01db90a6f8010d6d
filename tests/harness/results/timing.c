/* How often a report would call a difference real, on seeded noise. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "harness/results/timing.h"
#include "support/text.h"

enum { TRIALS = 2000 };

/* Noise only ever adds time, and has a long tail. */
static struct result_case *noisy_case(GRand *random, size_t repetitions, double ns, double noise)
{
    struct result_case *result =
        result_case_create(&(struct case_keys){.vertices = 1, .job.instances = 1});
    result->repetition_count = repetitions;
    result->repetitions = g_new0(struct repetition, repetitions);
    for (size_t i = 0; i < repetitions; i++)
        result->repetitions[i].real_ns = ns * (1 - noise * log(1 - g_rand_double(random)));
    result_case_summarise(result);
    return result;
}

static double share_told_apart(size_t repetitions, double ratio, double noise)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int apart = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct result_case *a = noisy_case(random, repetitions, 100, noise);
        struct result_case *b = noisy_case(random, repetitions, 100 * ratio, noise);
        apart += !timing_ties(a, b, INTERLEAVED_FLOOR);
        result_case_free(a);
        result_case_free(b);
    }
    return (double)apart / TRIALS;
}

static void equal_kernels_are_seldom_told_apart(G_GNUC_UNUSED void **state)
{
    for (size_t repetitions = 1; repetitions <= 12; repetitions++) {
        assert_true(share_told_apart(repetitions, 1, 0.02) <= 0.01);
        assert_true(share_told_apart(repetitions, 1, 0.15) <= 0.05);
    }
}

static void clear_differences_are_found(G_GNUC_UNUSED void **state)
{
    assert_true(share_told_apart(7, 1.1, 0.02) >= 0.95);
    assert_true(share_told_apart(1, 2, 0.02) >= 0.95);
}

static void a_difference_under_the_floor_is_never_real(G_GNUC_UNUSED void **state)
{
    assert_true(share_told_apart(30, 1.015, 0) == 0);
    assert_true(share_told_apart(30, 1.025, 0) == 1);
}

static void drift_is_taken_out(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct result_case *a = noisy_case(random, 7, 100, 0), *b = noisy_case(random, 7, 130, 0);
    b->drift = 1.3;
    assert_float_equal(timing_speedup(a, b), 1, 1e-6);
    assert_true(timing_ties(a, b, INTERLEAVED_FLOOR));
    result_case_free(a);
    result_case_free(b);
}

/* One kernel's samples were short enough to escape preemption, and the other's were not. */
static void time_lost_to_other_programs_wins_nothing(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct result_case *a = noisy_case(random, 7, 100, 0), *b = noisy_case(random, 7, 650, 0);
    assert_true(timing_beats(a, b, INTERLEAVED_FLOOR));
    for (size_t i = 0; i < 7; i++)
        b->repetitions[i].cpu_ns = 109;
    assert_true(timing_disturbed(a, b));
    assert_true(timing_ties(a, b, INTERLEAVED_FLOOR));
    result_case_free(a);
    result_case_free(b);
}

static void figures_round_up_into_the_next_unit(G_GNUC_UNUSED void **state)
{
    assert_string_equal(text_figure(0.99996), "1.00");
    assert_string_equal(text_figure(1234.4), "1234");
    assert_string_equal(text_figure(NAN), "");
    assert_string_equal(text_count(999999), "1M");
    assert_string_equal(text_bytes(48 << 10), "48 KiB");
    assert_string_equal(text_ratio(9.999), "10.0×");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_kernels_are_seldom_told_apart),
        cmocka_unit_test(clear_differences_are_found),
        cmocka_unit_test(a_difference_under_the_floor_is_never_real),
        cmocka_unit_test(drift_is_taken_out),
        cmocka_unit_test(time_lost_to_other_programs_wins_nothing),
        cmocka_unit_test(figures_round_up_into_the_next_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
