/* Each worker has a mailbox of one cache line. The caller posts a task there and the worker answers
 * there, so a round trip moves that line once each way and workers never contend. */
#include "support/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Two lines, because CPUs prefetch lines in pairs. */
#define MAILBOX_ALIGNMENT 128

/* Some hundreds of microseconds or more: long beside a wake-up, short beside a time slice. */
#define SPINS_BEFORE_SLEEP 50000

/* Enough for any kernel, whatever the C library's default. */
#define STACK_BYTES (8u << 20)

/* Bits of a mailbox's state. Only the side that waits for the other can be asleep. */
enum { POSTED = 1, SLEEPER = 2, STARTED = 4 };

struct mailbox {
    _Alignas(MAILBOX_ALIGNMENT) atomic_uint state;
    unsigned spins;
    pool_task *task; /* NULL ends the thread */
    void *context;
    size_t worker;
    size_t workers;

    _Alignas(MAILBOX_ALIGNMENT) pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
};

struct pool {
    size_t threads;
    struct mailbox *mailboxes; /* of workers 1 onwards */
    char storage[];            /* aligned by hand: Windows has no aligned_alloc */
};

static void relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static bool spin_until(struct mailbox *mailbox, unsigned wanted)
{
    for (unsigned spins = mailbox->spins;
         (atomic_load_explicit(&mailbox->state, memory_order_acquire) & POSTED) != wanted; relax())
        if (spins-- == 0)
            return false;
    return true;
}

/* Returns once the mailbox's POSTED bit equals `wanted`. A worker that wakes to find the offer
 * withdrawn spins again, and so is in time for the next. */
static void await(struct mailbox *mailbox, unsigned wanted)
{
    while (!spin_until(mailbox, wanted)) {
        pthread_mutex_lock(&mailbox->lock);
        unsigned state = atomic_load(&mailbox->state);
        if ((state & POSTED) != wanted &&
            atomic_compare_exchange_strong(&mailbox->state, &state, state | SLEEPER))
            pthread_cond_wait(&mailbox->changed, &mailbox->lock);
        pthread_mutex_unlock(&mailbox->lock);
    }
}

static void announce(struct mailbox *mailbox, unsigned state)
{
    if (atomic_exchange(&mailbox->state, state) & SLEEPER) {
        /* The sleeper holds the lock until it waits, so this cannot come too early. */
        pthread_mutex_lock(&mailbox->lock);
        pthread_mutex_unlock(&mailbox->lock);
        pthread_cond_broadcast(&mailbox->changed);
    }
}

static void post(struct mailbox *mailbox, pool_task *task, void *context, size_t workers)
{
    mailbox->task = task;
    mailbox->context = context;
    mailbox->workers = workers;
    announce(mailbox, POSTED);
}

static void *serve(void *argument)
{
    struct mailbox *mailbox = argument;
    for (;;) {
        await(mailbox, POSTED);
        unsigned state = atomic_load(&mailbox->state);
        if (!(state & POSTED) ||
            !atomic_compare_exchange_strong(&mailbox->state, &state, state | STARTED))
            continue;
        if (!mailbox->task)
            return NULL;
        mailbox->task(mailbox->context, mailbox->worker, mailbox->workers);
        announce(mailbox, 0);
    }
}

/* Returns an errno value. */
static int start_thread(struct mailbox *mailbox)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_mutex_init(&mailbox->lock, NULL);
    pthread_cond_init(&mailbox->changed, NULL);
    int failure = pthread_create(&mailbox->thread, &attributes, serve, mailbox);
    pthread_attr_destroy(&attributes);
    return failure;
}

static void pin_worker(void *context, size_t worker, size_t workers)
{
    (void)workers;
    const struct pool_options *options = context;
    options->pin(options->pin_context, worker);
}

struct pool *pool_create(const struct pool_options *options, struct error *error)
{
    size_t workers = options->workers;
    if (workers < 1 || workers > POOL_MAX_WORKERS) {
        error_set(error, "a pool takes 1 to %d threads, not %zu", POOL_MAX_WORKERS, workers);
        return NULL;
    }
    struct pool *pool = calloc(1, sizeof *pool + workers * sizeof(struct mailbox));
    if (!pool) {
        error_set(error, "out of memory for %zu threads", workers);
        return NULL;
    }
    pool->mailboxes = (void *)(pool->storage + -(uintptr_t)pool->storage % MAILBOX_ALIGNMENT);
    for (; pool->threads < workers - 1; pool->threads++) {
        struct mailbox *mailbox = &pool->mailboxes[pool->threads];
        mailbox->worker = pool->threads + 1;
        mailbox->spins = options->never_spin ? 0 : SPINS_BEFORE_SLEEP;
        int failure = start_thread(mailbox);
        if (failure) {
            error_set(error, "cannot start thread %zu of %zu: %s; ask for fewer",
                      mailbox->worker + 1, workers, strerror(failure));
            pool_free(pool);
            return NULL;
        }
    }
    if (options->pin)
        pool_run(pool, workers, pin_worker, (void *)options);
    return pool;
}

static void run(struct pool *pool, size_t workers, pool_task *task, void *context, bool withdraw)
{
    for (size_t i = 0; i + 1 < workers; i++)
        post(&pool->mailboxes[i], task, context, workers);
    task(context, 0, workers);
    for (size_t i = 0; i + 1 < workers; i++) {
        struct mailbox *mailbox = &pool->mailboxes[i];
        unsigned untouched = POSTED;
        if (!withdraw || atomic_load(&mailbox->state) != untouched ||
            !atomic_compare_exchange_strong(&mailbox->state, &untouched, 0))
            await(mailbox, 0);
    }
}

void pool_run(struct pool *pool, size_t workers, pool_task *task, void *context)
{
    run(pool, workers, task, context, false);
}

void pool_offer(struct pool *pool, size_t workers, pool_task *task, void *context)
{
    run(pool, workers, task, context, true);
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    for (size_t i = 0; i < pool->threads; i++) {
        struct mailbox *mailbox = &pool->mailboxes[i];
        post(mailbox, NULL, NULL, 0);
        pthread_join(mailbox->thread, NULL);
        pthread_cond_destroy(&mailbox->changed);
        pthread_mutex_destroy(&mailbox->lock);
    }
    free(pool);
}
