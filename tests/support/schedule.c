#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sched.h>
#include <stdatomic.h>

#include "support/schedule.h"

#define WORKERS 4
#define MOST_UNITS 200

/* Plain memory, so that ThreadSanitizer sees a unit that two workers have at once. */
struct work {
    struct schedule *schedule;
    size_t units;
    size_t times[MOST_UNITS], by[MOST_UNITS];
    atomic_size_t done;
    bool one_stalls; /* worker 1 finishes its first units only after all the others are done */
};

static void do_units(void *context, size_t worker, size_t workers)
{
    (void)workers;
    struct work *work = context;
    for (struct span span; schedule_take(work->schedule, worker, &span);) {
        for (size_t unit = span.begin; unit < span.end; unit++) {
            work->times[unit]++;
            work->by[unit] = worker;
        }
        work->done += span.end - span.begin;
        while (work->one_stalls && worker == 1 && work->done % work->units)
            sched_yield();
    }
}

static struct pool *start(size_t workers, bool never_spin)
{
    struct error error;
    struct pool *pool =
        pool_create(&(struct pool_options){.workers = workers, .never_spin = never_spin}, &error);
    assert_non_null(pool);
    return pool;
}

static void every_unit_is_done_once_a_run(void **state)
{
    (void)state;
    struct error error;
    for (int never_spin = 0; never_spin < 2; never_spin++) {
        struct pool *pool = start(WORKERS, never_spin);
        for (size_t units = 1; units < MOST_UNITS; units += 1 + units / 2) {
            struct work work = {schedule_create(pool, 1 + units % WORKERS, units, &error),
                                .units = units};
            for (int run = 0; run < 50; run++)
                schedule_run(work.schedule, do_units, &work);
            for (size_t unit = 0; unit < MOST_UNITS; unit++)
                assert_int_equal(work.times[unit], unit < units ? 50 : 0);
            schedule_free(work.schedule);
        }
        pool_free(pool);
    }
}

static void a_fixed_run_uses_every_worker(void **state)
{
    (void)state;
    struct error error;
    struct pool *pool = start(WORKERS, true);
    struct work work = {schedule_create(pool, WORKERS, 100, &error), .units = 100};
    schedule_run_fixed(work.schedule, do_units, &work);
    for (size_t unit = 0; unit < 100; unit++)
        assert_int_equal(work.by[unit], unit / 25);
    schedule_free(work.schedule);
    pool_free(pool);
}

static void a_slow_worker_is_relieved_and_then_given_less(void **state)
{
    (void)state;
    struct error error;
    struct pool *pool = start(2, true);
    struct work work = {schedule_create(pool, 2, 64, &error), 64, .one_stalls = true};
    for (int run = 0; run < 20; run++)
        schedule_run(work.schedule, do_units, &work);
    struct span slow = schedule_stretch(work.schedule, 1);
    assert_int_equal(slow.end, 64);
    assert_in_range(slow.begin, 56, 64);
    schedule_free(work.schedule);
    pool_free(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_unit_is_done_once_a_run),
        cmocka_unit_test(a_fixed_run_uses_every_worker),
        cmocka_unit_test(a_slow_worker_is_relieved_and_then_given_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
