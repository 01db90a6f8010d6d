/* Seeded simulations of the sequential test, stopped early as a live comparison stops it. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "datasets/generate/prng.h"
#include "harness/compare/comparison.h"

#define MOST_PROCESSES 100

/* Each has a median of 0. */
typedef double noise(struct prng *prng);

static double uniform(struct prng *prng)
{
    return ((double)(prng_next(prng) >> 11) + 0.5) * 0x1p-53;
}

static double normal(struct prng *prng)
{
    double radius = sqrt(-2 * log(uniform(prng)));
    return radius * cos(2 * G_PI * uniform(prng));
}

static double cauchy(struct prng *prng)
{
    return tan(G_PI * (uniform(prng) - 0.5));
}

static double skewed(struct prng *prng)
{
    return expm1(2 * normal(prng));
}

/* One process in eight has a bad placement on one side. */
static double unlucky(struct prng *prng)
{
    double value = normal(prng), draw = uniform(prng);
    return draw < 1.0 / 16 ? value - 50 : draw > 15.0 / 16 ? value + 50 : value;
}

struct simulation {
    noise *noise;
    double truth, spread, threshold, error_rate;
    double rare_cost; /* that only long rounds show */
};

static enum verdict simulate(struct simulation with, struct prng *prng, size_t *count)
{
    double values[MOST_PROCESSES], rare[MOST_PROCESSES];
    enum verdict verdict = VERDICT_UNDECIDED;
    for (*count = 0; verdict == VERDICT_UNDECIDED && *count < MOST_PROCESSES;) {
        values[*count] = with.truth + with.spread * with.noise(prng);
        rare[*count] = with.rare_cost + with.spread * normal(prng);
        ++*count;
        verdict = judge_change(change_interval((struct values){values, *count},
                                               (struct values){rare, *count}, with.error_rate),
                               with.threshold);
    }
    return verdict;
}

/* With a threshold of 0, any decision on equal sides is an interval that missed the truth. */
static void looking_after_every_process_keeps_the_error_rate(G_GNUC_UNUSED void **state)
{
    noise *const noises[] = {normal, cauchy, skewed, unlucky};
    struct prng prng = {1};
    for (size_t i = 0; i < G_N_ELEMENTS(noises); i++) {
        size_t misses = 0, count;
        for (int trial = 0; trial < 250; trial++)
            misses += simulate((struct simulation){noises[i], 0, 1, 0, 0.2, 0}, &prng, &count) !=
                      VERDICT_UNDECIDED;
        assert_in_range(misses, 10, 50); /* within the rate, and not idly wide */
    }
}

static void ten_cases_on_the_threshold_share_the_error_rate(G_GNUC_UNUSED void **state)
{
    struct simulation on_the_threshold = {normal, 1, 0.5, 1, COMPARISON_ERROR_RATE / 10, 0};
    struct prng prng = {2};
    size_t wrong_runs = 0, count;
    for (int run = 0; run < 100; run++) {
        bool decided = false;
        for (int i = 0; i < 10; i++)
            decided |= simulate(on_the_threshold, &prng, &count) != VERDICT_UNDECIDED;
        wrong_runs += decided;
    }
    assert_in_range(wrong_runs, 0, 5);
}

static void clear_cases_are_decided_early_despite_outliers(G_GNUC_UNUSED void **state)
{
    const struct {
        double truth, threshold;
        enum verdict verdict;
    } truths[] = {{0, 1, VERDICT_SAME},
                  {2, 1, VERDICT_SLOWER},
                  {1, 0.5, VERDICT_SLOWER},
                  {-2, 1, VERDICT_FASTER}};
    struct prng prng = {3};
    for (size_t i = 0; i < G_N_ELEMENTS(truths); i++) {
        struct simulation with = {unlucky, truths[i].truth, 0.25, truths[i].threshold, 0.005, 0};
        size_t total = 0, count;
        for (int trial = 0; trial < 200; trial++) {
            assert_int_equal(simulate(with, &prng, &count), truths[i].verdict);
            total += count;
        }
        assert_in_range(total / 200, 10, 25);
    }
}

static void a_cost_on_rare_calls_is_not_taken_for_interrupts(G_GNUC_UNUSED void **state)
{
    struct prng prng = {4};
    size_t count;
    for (int trial = 0; trial < 100; trial++)
        assert_int_equal(simulate((struct simulation){normal, 0, 0.25, 1, 0.005, 2}, &prng, &count),
                         VERDICT_SLOWER);
}

static void a_rare_cost_that_base_had_makes_new_faster(G_GNUC_UNUSED void **state)
{
    struct prng prng = {5};
    size_t count;
    for (int trial = 0; trial < 100; trial++)
        assert_int_equal(
            simulate((struct simulation){normal, 5, 0.25, 1, 0.005, -9}, &prng, &count),
            VERDICT_FASTER);
}

static void one_long_round_with_a_rare_cost_keeps_a_case_open(G_GNUC_UNUSED void **state)
{
    struct values steady = {(double[20]){0}, 20};
    assert_true(change_interval(steady, (struct values){(double[]){0, 7}, 2}, 0.005).high == 7);
    /* Until enough others show that it was an interrupt. */
    assert_true(change_interval(steady, (struct values){(double[6]){7}, 6}, 0.005).high < 1);
}

static void the_mean_keeps_its_error_rate_and_settles_soon(G_GNUC_UNUSED void **state)
{
    noise *const noises[] = {normal, cauchy, unlucky};
    struct prng prng = {6};
    for (size_t i = 0; i < G_N_ELEMENTS(noises); i++) {
        size_t misses = 0;
        for (int trial = 0; trial < 300; trial++) {
            double values[40];
            bool missed = false;
            for (size_t count = 1; count <= G_N_ELEMENTS(values); count++) {
                values[count - 1] = noises[i](&prng);
                struct interval mean = mean_interval((struct values){values, count}, 0.2);
                missed |= mean.low > 0 || mean.high < 0;
            }
            misses += missed;
        }
        assert_in_range(misses, 3, 60);
    }
    assert_true(mean_interval((struct values){(double[]){50, 55, 60, 52, 57}, 5}, 0.005).low > 10);
}

static void too_few_values_give_no_bounds(G_GNUC_UNUSED void **state)
{
    double values[] = {3, 1, 4, 1.5, 5, 9, 2, 6, 5.5, 3.5};
    assert_int_equal(change_interval_least_count(0.005), 10);
    assert_true(isinf(median_interval(values, 9, 0.005).high));
    struct interval interval = median_interval(values, 10, 0.005);
    assert_true(interval.low == 1 && interval.centre == 3.75 && interval.high == 9);
}

static void a_preemption_is_left_out_and_occasional_work_is_not(G_GNUC_UNUSED void **state)
{
    assert_true(undisturbed_mean((double[]){0, 0, 3, 0.0625, 0, -0.7}, 6, 30e-6) == 0.0625 / 4);
    /* Of a longer sample, that share is as long as an interrupt. */
    assert_true(undisturbed_mean((double[]){0, 0, 3, 0.0625, 0, -0.7}, 6, 200e-6) == 0);
    assert_true(undisturbed_mean((double[]){7}, 1, 1) == 7);
}

static void a_verdict_needs_the_whole_interval(G_GNUC_UNUSED void **state)
{
    const struct {
        double low, high;
        enum verdict verdict;
    } cases[] = {
        {1.01, 9, VERDICT_SLOWER},      {1, 9, VERDICT_UNDECIDED},
        {0.2, 1.01, VERDICT_UNDECIDED}, {-1, 1, VERDICT_SAME},
        {0.5, 0.9, VERDICT_SAME},       {-9, -1.01, VERDICT_FASTER},
        {-9, -0.5, VERDICT_UNDECIDED},  {NAN, NAN, VERDICT_UNDECIDED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(judge_change((struct interval){0, cases[i].low, cases[i].high}, 1),
                         cases[i].verdict);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looking_after_every_process_keeps_the_error_rate),
        cmocka_unit_test(ten_cases_on_the_threshold_share_the_error_rate),
        cmocka_unit_test(clear_cases_are_decided_early_despite_outliers),
        cmocka_unit_test(a_cost_on_rare_calls_is_not_taken_for_interrupts),
        cmocka_unit_test(a_rare_cost_that_base_had_makes_new_faster),
        cmocka_unit_test(one_long_round_with_a_rare_cost_keeps_a_case_open),
        cmocka_unit_test(the_mean_keeps_its_error_rate_and_settles_soon),
        cmocka_unit_test(too_few_values_give_no_bounds),
        cmocka_unit_test(a_preemption_is_left_out_and_occasional_work_is_not),
        cmocka_unit_test(a_verdict_needs_the_whole_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
