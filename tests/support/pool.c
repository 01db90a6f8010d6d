#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

#include "support/pool.h"

#define WORKERS 4

/* Plain memory, so that ThreadSanitizer sees any hand-over that the pool fails to order. */
struct ledger {
    size_t input;
    size_t sums[WORKERS];
    pthread_t threads[WORKERS];
};

static void add_input(void *context, size_t worker, size_t workers)
{
    struct ledger *ledger = context;
    ledger->sums[worker] += ledger->input * workers;
}

static void note_pinned_thread(void *context, size_t worker)
{
    ((struct ledger *)context)->threads[worker] = pthread_self();
}

static void note_thread(void *context, size_t worker, size_t workers)
{
    (void)workers;
    note_pinned_thread(context, worker);
}

static struct pool *create(struct pool_options options)
{
    struct error error;
    struct pool *pool = pool_create(&options, &error);
    assert_non_null(pool);
    return pool;
}

static void nap(long microseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000 * microseconds}, NULL);
}

static void run_jobs(struct pool_options options, size_t jobs, long pause_microseconds)
{
    struct pool *pool = create(options);
    struct ledger ledger = {0};
    size_t expected[WORKERS] = {0};
    for (size_t job = 1; job <= jobs; job++) {
        size_t workers = 1 + job * 7 / 3 % options.workers;
        ledger.input = job;
        pool_run(pool, workers, add_input, &ledger);
        for (size_t i = 0; i < workers; i++)
            expected[i] += job * workers;
        assert_memory_equal(ledger.sums, expected, sizeof expected);
        if (pause_microseconds)
            nap(pause_microseconds * (long)(job % 8));
    }
    pool_free(pool);
}

static void spinning_workers_run_each_job_once_on_the_first_workers(void **state)
{
    (void)state;
    run_jobs((struct pool_options){.workers = 2}, 500, 0);
}

static void sleeping_workers_do_the_same(void **state)
{
    (void)state;
    run_jobs((struct pool_options){.workers = WORKERS, .never_spin = true}, 2000, 0);
}

static void no_job_is_lost_while_workers_fall_asleep(void **state)
{
    (void)state;
    run_jobs((struct pool_options){.workers = WORKERS}, 60, 400);
}

static void each_worker_keeps_the_thread_it_was_pinned_on(void **state)
{
    (void)state;
    struct ledger pinned = {0}, ran = {0};
    struct pool *pool = create((struct pool_options){WORKERS, true, note_pinned_thread, &pinned});
    pool_run(pool, WORKERS, note_thread, &ran);
    assert_true(pthread_equal(ran.threads[0], pthread_self()));
    for (size_t i = 0; i < WORKERS; i++)
        for (size_t j = 0; j < WORKERS; j++)
            assert_int_equal(!!pthread_equal(pinned.threads[i], ran.threads[j]), i == j);
    pool_free(pool);
}

static void an_idle_worker_stops_using_the_cpu(void **state)
{
    (void)state;
    struct ledger ledger;
    struct pool *pool = create((struct pool_options){2, false, note_pinned_thread, &ledger});
    clockid_t clock;
    assert_int_equal(pthread_getcpuclockid(ledger.threads[1], &clock), 0);
    struct timespec before, after = {0};
    int tries = 0;
    do {
        before = after;
        nap(50000);
        clock_gettime(clock, &after);
        assert_true(++tries < 100);
    } while (before.tv_sec != after.tv_sec || before.tv_nsec != after.tv_nsec);
    pool_free(pool);
}

static void a_count_out_of_range_is_refused(void **state)
{
    (void)state;
    struct error error;
    assert_null(pool_create(&(struct pool_options){.workers = 0}, &error));
    assert_null(pool_create(&(struct pool_options){.workers = POOL_MAX_WORKERS + 1}, &error));
    assert_non_null(strstr(error.message, "1 to 4096"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spinning_workers_run_each_job_once_on_the_first_workers),
        cmocka_unit_test(sleeping_workers_do_the_same),
        cmocka_unit_test(no_job_is_lost_while_workers_fall_asleep),
        cmocka_unit_test(each_worker_keeps_the_thread_it_was_pinned_on),
        cmocka_unit_test(an_idle_worker_stops_using_the_cpu),
        cmocka_unit_test(a_count_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
