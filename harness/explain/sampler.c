#include "harness/explain/sampler.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "support/clock.h"

/* So many give a share to within about a point. The period is prime, so it beats with no frame. */
#define ENOUGH_HITS 5000
#define PERIOD_NANOSECONDS 100003

/* Hits come slowly where most time goes to evicting caches or to making poses. */
#define MOST_SECONDS 3
#define STRETCH_SECONDS 0.005

/* Frames are sampled whole, so the last may bring many more hits than are needed. */
#define MOST_HITS (1 << 18)

static _Thread_local volatile sig_atomic_t present_step;
static uintptr_t *addresses;
static volatile size_t step_hits[STEP_COUNT], hit_count;

static void note_step(enum frame_step step)
{
    present_step = step;
}

static void note_hit(G_GNUC_UNUSED int number, G_GNUC_UNUSED siginfo_t *info, void *context)
{
    if (present_step == STEP_HARNESS)
        return;
    const mcontext_t *machine = &((const ucontext_t *)context)->uc_mcontext;
#if defined(__x86_64__)
    uintptr_t address = (uintptr_t)machine->gregs[REG_RIP];
#elif defined(__aarch64__)
    uintptr_t address = machine->pc;
#else
    uintptr_t address = !machine;
#endif
    step_hits[present_step]++;
    addresses[hit_count++ % MOST_HITS] = address;
}

static int compare_addresses(const void *a, const void *b)
{
    return (*(const uintptr_t *)a > *(const uintptr_t *)b) -
           (*(const uintptr_t *)a < *(const uintptr_t *)b);
}

static cJSON *describe_hit(uintptr_t address, double share)
{
    Dl_info info;
    struct link_map *object = NULL;
    dladdr1((void *)address, &info, (void **)&object, RTLD_DL_LINKMAP);
    g_autofree char *path =
        object ? realpath(*object->l_name ? object->l_name : "/proc/self/exe", NULL) : NULL;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "object", path ? path : "");
    cJSON_AddNumberToObject(json, "address", path ? (double)(address - object->l_addr) : 0);
    cJSON_AddNumberToObject(json, "share", share);
    return json;
}

static cJSON *describe_hits(void)
{
    cJSON *json = cJSON_CreateObject(), *shares = cJSON_AddArrayToObject(json, "shares");
    for (int step = 0; step < STEP_COUNT; step++)
        cJSON_AddItemToArray(shares,
                             cJSON_CreateNumber((double)step_hits[step] / (double)hit_count));
    cJSON *hits = cJSON_AddArrayToObject(json, "hits");
    size_t count = MIN(hit_count, MOST_HITS);
    qsort(addresses, count, sizeof *addresses, compare_addresses);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && addresses[end] == addresses[begin])
            end++;
        cJSON_AddItemToArray(hits,
                             describe_hit(addresses[begin], (double)(end - begin) / (double)count));
    }
    return json;
}

cJSON *sampler_run(struct bound_case *bound, double frame_seconds, struct error *error)
{
    /* The clocks of CPU time move only with the scheduler's tick, which is too seldom. */
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    event._sigev_un._tid = gettid();
    timer_t timer;
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) {
        error_set(error, "cannot start a timer to sample with: %s", g_strerror(errno));
        return NULL;
    }
    addresses = g_new(uintptr_t, MOST_HITS);
    hit_count = 0;
    for (int step = 0; step < STEP_COUNT; step++)
        step_hits[step] = 0;
    sigaction(SIGPROF,
              &(struct sigaction){.sa_sigaction = note_hit, .sa_flags = SA_SIGINFO | SA_RESTART},
              NULL);
    case_warm_up(bound);
    case_watch(bound, note_step);
    struct timespec period = {0, PERIOD_NANOSECONDS};
    timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
    double end = thread_seconds_now() + MOST_SECONDS;
    size_t frames = (size_t)CLAMP(STRETCH_SECONDS / frame_seconds, 1, MOST_POSED_FRAMES);
    while (hit_count < ENOUGH_HITS && thread_seconds_now() < end)
        case_time(bound, frames);
    timer_delete(timer);
    case_watch(bound, NULL);
    cJSON *json = describe_hits();
    g_clear_pointer(&addresses, g_free);
    return json;
}

struct profile profile_from_json(const cJSON *json)
{
    struct profile profile = {.hits = g_array_new(FALSE, FALSE, sizeof(struct hit))};
    for (int step = 0; step < STEP_COUNT; step++)
        profile.shares[step] =
            cJSON_GetNumberValue(cJSON_GetArrayItem(cJSON_GetObjectItem(json, "shares"), step));
    const cJSON *item;
    cJSON_ArrayForEach (item, cJSON_GetObjectItem(json, "hits")) {
        struct hit hit = {member_text(item, "object"), (uint64_t)member_number(item, "address"),
                          member_number(item, "share")};
        g_array_append_val(profile.hits, hit);
    }
    return profile;
}
