#include "harness/explain/profiler.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/text.h"
#include "support/tool.h"

/* Poses are made again after each stretch, which must be long for that not to show. */
#define STRETCH_SECONDS 0.1

struct looping {
    const struct profiling *profiling;
    GPid profiler;
    size_t frames;
    struct error error; /* from starting the profiler */
};

static void send_number(const char *key, double number)
{
    cJSON *message = cJSON_CreateObject();
    cJSON_AddNumberToObject(message, key, number);
    watchdog_send(message);
}

static bool loop(void *context, G_GNUC_UNUSED struct job_data *data,
                 const struct contender *contenders, G_GNUC_UNUSED struct error *error)
{
    const struct looping *looping = context;
    /* Under Yama, a debugger could otherwise attach only to its own children. */
    if (looping->profiling->profiler)
        prctl(PR_SET_PTRACER, getppid());
    case_warm_up(contenders->bound);
    send_number("process", getpid());
    size_t frames = 0, stretch = 1;
    for (double now = seconds_now(), end = now + looping->profiling->seconds; now < end;) {
        case_rehearse(contenders->bound, 1 + frames, stretch);
        frames += stretch;
        double before = now;
        now = seconds_now();
        stretch *= now - before < STRETCH_SECONDS ? 2 : 1;
    }
    send_number("frames", (double)frames);
    return true;
}

static void start_profiler(struct looping *looping, int process)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)looping->profiling->profiler);
    g_strv_builder_add(builder, phrase("%d", process));
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                       NULL, &looping->profiler, &cause))
        error_set(&looping->error, "%s", cause->message);
}

static void receive(void *context, const cJSON *message)
{
    struct looping *looping = context;
    if (cJSON_HasObjectItem(message, "frames")) {
        looping->frames = (size_t)member_number(message, "frames");
        return;
    }
    looping->profiling->started((int)member_number(message, "process"));
    if (looping->profiling->profiler)
        start_profiler(looping, (int)member_number(message, "process"));
}

/* Most end by themselves once the process has, and an interrupt could cut their writing short. */
static bool finish_profiler(const struct looping *looping, struct error *error)
{
    int status = 0;
    bool ended = false;
    for (int tenth = 0; tenth < 20 && !(ended = waitpid(looping->profiler, &status, WNOHANG));
         tenth++)
        g_usleep(G_USEC_PER_SEC / 10);
    if (!ended) {
        kill(looping->profiler, SIGINT);
        waitpid(looping->profiler, &status, 0);
    }
    return !ended || status == 0 || FAIL(error, "%s failed", *looping->profiling->profiler);
}

bool profiler_loop(struct single *single, const struct profiling *profiling, size_t *frames,
                   struct error *error)
{
    const char *program = profiling->profiler ? *profiling->profiler : NULL;
    if (program && !tool_find(program, strcmp(program, "perf") == 0 ? "linux-perf" : NULL, error))
        return false;
    struct looping looping = {.profiling = profiling};
    bool looped = single_run(single, loop, receive, &looping, error);
    bool profiled = looping.profiler ? finish_profiler(&looping, &looping.error) : !program;
    *frames = looping.frames;
    return looped && (profiled || FAIL(error, "%s", looping.error.message));
}
