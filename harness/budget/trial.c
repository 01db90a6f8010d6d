#include "harness/budget/trial.h"

#include <math.h>
#include <sys/resource.h>

#include "harness/budget/traffic.h"
#include "support/quantile.h"

#define FRAMES_BEYOND 10
#define LEAST_FRAMES 200
#define WARM_UP_FRAMES 3

/* Where Linux names no cache. */
#define ASSUMED_CACHE_BYTES ((size_t)64 << 20)

/* A hair is taken off, or 1000 * (1 - 0.99) would round the wrong way. */
size_t frames_for_percentile(double percentile)
{
    return MAX((size_t)ceil(FRAMES_BEYOND * 100 / (100 - percentile) - 1e-6), LEAST_FRAMES);
}

static size_t rank_of(double percentile, size_t frames)
{
    return (size_t)ceil((double)frames * percentile / 100 - 1e-6);
}

static double at_percentile(double *values, size_t count, double percentile)
{
    quantile(values, count, 0); /* which sorts them */
    return values[rank_of(percentile, count) - 1];
}

struct trial trial_of_frames(const struct question *question, double *seconds, double *lost,
                             double *control, size_t frames)
{
    struct trial trial = {.frames = frames};
    double *running = lost, percentile = question->percentile;
    for (size_t i = 0; i < frames; i++) {
        double tenths = ceil(10 * seconds[i] / question->seconds);
        bool late = seconds[i] > question->seconds;
        trial.late += late;
        trial.histogram[!late ? (size_t)CLAMP(tenths, 1, 10) - 1 : tenths <= 20 ? 10 : 11]++;
        running[i] = seconds[i] - lost[i];
    }
    trial.at_percentile = at_percentile(seconds, frames, percentile);
    trial.median = at_percentile(seconds, frames, 50);
    trial.p90 = at_percentile(seconds, frames, 90);
    trial.least = seconds[0];
    trial.most = seconds[frames - 1];

    /* The CPU clock shows other programs. Only the control shows interrupts and a busy host. */
    double preempted = trial.at_percentile - at_percentile(running, frames, percentile);
    double jitter = at_percentile(control, frames, percentile) - at_percentile(control, frames, 50);
    trial.noise = fmax(preempted, fmin(jitter, trial.at_percentile - trial.median));
    return trial;
}

struct request {
    const struct question *question;
    struct trial *trial;
};

static long voluntary_switches(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_nvcsw : 0;
}

static bool time_frames(void *context, struct job_data *data, const struct contender *contender,
                        struct error *error)
{
    const struct request *request = context;
    const struct question *question = request->question;
    size_t workers = contender->result->keys.workers;
    /* The output is then out of the cache before anything reads it. */
    if (question->traffic > cache_bytes(data->workers->topology, data->job.pin, workers))
        data->skin_flags |= SKINLAB_SKIN_STREAM;
    case_warm_up(contender->bound);
    double usual = INFINITY;
    for (int i = 0; i < WARM_UP_FRAMES; i++)
        usual = fmin(usual, case_time(contender->bound, 1).seconds);
    struct traffic traffic;
    if (!traffic_create(&traffic, question->traffic, data->workers->pool, workers,
                        fmin(usual, question->seconds), error))
        return false;

    size_t most = question->frames, frames = 0, late = 0;
    size_t most_late = most - rank_of(question->percentile, most);
    g_autofree double *seconds = g_new(double, 3 * most);
    double *lost = seconds + most, *control = lost + most;
    /* One character's frames are shown even if it does not fit, so they go on if any is in time. */
    bool alone = data->job.instances == 1;
    for (; frames < most && (late <= most_late || (alone && late < frames)); frames++) {
        control[frames] = traffic_run(&traffic);
        long waits = voluntary_switches();
        struct sample sample = case_time(contender->bound, 1);
        seconds[frames] = sample.seconds;
        /* A kernel that sleeps, or waits for a lock, gives up its CPU by itself. */
        lost[frames] = voluntary_switches() == waits ? sample.seconds - sample.cpu_seconds : 0;
        late += sample.seconds > question->seconds;
    }
    pages_free(&traffic.pages);
    struct trial trial = trial_of_frames(question, seconds, lost, control, frames);
    trial.instances = data->job.instances;
    trial.workers = workers;
    trial.vertices = data->vertices;
    g_autofree char *bytes = g_base64_encode((const guchar *)&trial, sizeof trial);
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "trial", bytes);
    watchdog_send(message);
    return true;
}

static void receive_trial(void *context, const cJSON *message)
{
    size_t size;
    g_autofree guchar *bytes = g_base64_decode(member_text(message, "trial"), &size);
    memcpy(((struct request *)context)->trial, bytes, MIN(size, sizeof(struct trial)));
}

size_t cache_bytes(const struct topology *topology, enum pin_policy policy, size_t workers)
{
    size_t bytes = 0;
    for (size_t level = 1; level <= topology->cache_levels; level++)
        bytes += topology_cache_bytes(topology, policy, workers, level);
    return bytes ? bytes : ASSUMED_CACHE_BYTES;
}

bool trial_run(struct single *single, const struct question *question, size_t instances,
               struct trial *trial, struct error *error)
{
    single->group->job.instances = (unsigned)instances;
    return single_run(single, time_frames, receive_trial, &(struct request){question, trial},
                      error);
}
