/* The search for a crowd, on simulated machines whose answer is known. */
#include "harness/budget/search.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include "datasets/generate/prng.h"

#define MOST 10000000

/* Times are in seconds. */
struct machine {
    double fixed, each;
    size_t cliff;            /* a crowd larger than this takes twice as long */
    size_t slow_every;       /* the kernel takes four times as long in each so many frames */
    double delay, delay_gap; /* something else takes the CPU for so long, about so often */
    bool delay_is_hidden;    /* from the CPU clock, as a hypervisor's is */
    struct prng prng;
    size_t whole_trials; /* those that fail end early */
};

static double delay_in(struct machine *machine, double seconds)
{
    double draw = (double)(prng_next(&machine->prng) >> 11) * 0x1p-53;
    return draw * machine->delay_gap < seconds ? machine->delay : 0;
}

static bool simulate(void *context, const struct question *question, size_t instances,
                     struct trial *trial, G_GNUC_UNUSED struct error *error)
{
    struct machine *machine = context;
    size_t frames = question->frames;
    g_autofree double *seconds = g_new(double, 3 * frames);
    double *lost = seconds + frames, *control = lost + frames;
    double usual = (machine->fixed + machine->each * (double)instances) *
                   (machine->cliff && instances > machine->cliff ? 2 : 1);
    for (size_t i = 0; i < frames; i++) {
        double delay = delay_in(machine, usual);
        seconds[i] = usual * (machine->slow_every && i % machine->slow_every == 7 ? 4 : 1) + delay;
        lost[i] = machine->delay_is_hidden ? 0 : delay;
        control[i] = usual + (machine->delay_is_hidden ? delay_in(machine, usual) : 0);
    }
    *trial = trial_of_frames(question, seconds, lost, control, frames);
    trial->instances = instances;
    machine->whole_trials += question->percentile > 50 && trial->late == 0;
    return true;
}

static struct answer search(struct machine *machine, double percentile, size_t most)
{
    struct question question = {2e-3, percentile, 0, frames_for_percentile(percentile)};
    struct answer answer;
    struct error error;
    assert_true(search_crowd(&question, most, simulate, machine, &answer, &error));
    return answer;
}

static void ten_frames_lie_beyond_the_percentile(G_GNUC_UNUSED void **state)
{
    assert_int_equal(frames_for_percentile(50), 200);
    assert_int_equal(frames_for_percentile(99), 1000);
    assert_int_equal(frames_for_percentile(99.9), 10000);
}

static void one_late_frame_in_a_hundred_fits_p99_and_more_do_not(G_GNUC_UNUSED void **state)
{
    for (size_t late = 10; late <= 11; late++) {
        double seconds[1000], lost[1000] = {0}, control[1000] = {0};
        for (size_t i = 0; i < 1000; i++)
            seconds[i] = i < late ? 5e-3 : 1.1e-3;
        struct trial trial =
            trial_of_frames(&(struct question){2e-3, 99, 0, 1000}, seconds, lost, control, 1000);
        assert_true(trial.at_percentile == (late == 10 ? 1.1e-3 : 5e-3));
        assert_int_equal(trial.late, late);
        assert_int_equal(trial.histogram[5], 1000 - late);
        assert_int_equal(trial.histogram[HISTOGRAM_BINS - 1], late);
    }
}

static void a_steady_machine_gets_its_answer_in_few_trials(G_GNUC_UNUSED void **state)
{
    struct prng prng = {1};
    for (int i = 0; i < 200; i++) {
        struct machine machine = {.fixed = prng_below(&prng, 300) * 1e-6,
                                  .each = 3e-3 * pow(0.99, prng_below(&prng, 1200))};
        size_t right = (size_t)((2e-3 - machine.fixed) / machine.each);
        struct answer answer = search(&machine, 99, MOST);
        assert_in_range(answer.fits.instances, right - right * 3 / 100, right);
        assert_true(answer.fails.instances > right);
        assert_false(answer.noise_limited);
        assert_in_range(machine.whole_trials, 0, 3);
    }
}

static void a_cliff_and_a_ceiling_are_found(G_GNUC_UNUSED void **state)
{
    struct answer answer = search(&(struct machine){.each = 1e-5, .cliff = 130}, 99, MOST);
    assert_in_range(answer.fits.instances, 124, 130);
    answer = search(&(struct machine){.each = 1e-5}, 99, 50);
    assert_int_equal(answer.fits.instances, 50);
    assert_int_equal(answer.fails.instances, 0);
}

static void slow_frames_of_the_kernel_count_and_are_not_noise(G_GNUC_UNUSED void **state)
{
    struct answer answer = search(&(struct machine){.each = 0.99e-5, .slow_every = 50}, 99, MOST);
    assert_in_range(answer.fits.instances, 49, 50);
    assert_false(answer.noise_limited);
    answer = search(&(struct machine){.each = 0.99e-5, .slow_every = 50}, 90, MOST);
    assert_in_range(answer.fits.instances, 196, 202);
}

static void noise_is_named_where_it_sets_the_answer(G_GNUC_UNUSED void **state)
{
    for (int hidden = 0; hidden < 2; hidden++) {
        struct machine machine = {
            .each = 1e-5, .delay = 1e-3, .delay_gap = 20e-3, .delay_is_hidden = hidden};
        struct answer answer = search(&machine, 99, MOST);
        assert_in_range(answer.fits.instances, 96, 100);
        assert_true(answer.noise_limited);
        assert_in_range(answer.quiet_instances, 190, 201);
        machine.delay_gap = 10;
        assert_false(search(&machine, 99, MOST).noise_limited);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_frames_lie_beyond_the_percentile),
        cmocka_unit_test(one_late_frame_in_a_hundred_fits_p99_and_more_do_not),
        cmocka_unit_test(a_steady_machine_gets_its_answer_in_few_trials),
        cmocka_unit_test(a_cliff_and_a_ceiling_are_found),
        cmocka_unit_test(slow_frames_of_the_kernel_count_and_are_not_noise),
        cmocka_unit_test(noise_is_named_where_it_sets_the_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
