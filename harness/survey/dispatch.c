#include "harness/survey/dispatch.h"

#include <errno.h>
#include <stdint.h>
#include <unistd.h>

#include "harness/survey/kit.h"
#include "harness/survey/process.h"
#include "harness/survey/slurm.h"
#include "support/clock.h"
#include "support/text.h"
#include "support/watchdog.h"

struct dispatch {
    const struct survey *survey;
    struct dispatch_listener listener;
    struct error *error;
    GPtrArray *teams; /* those with shards left */
    GArray *processes;
    size_t shown;
    double started, next_look; /* at Slurm's nodes */
};

static void show_progress(void *context)
{
    struct dispatch *dispatch = context;
    const struct survey *survey = dispatch->survey;
    size_t done = 0;
    for (size_t i = 0; i < survey->team_count; i++)
        done += team_count_files(&survey->teams[i]);
    if (done != dispatch->shown && !watchdog_interrupted())
        dispatch->listener.progress(done, survey->team_count * survey->shard_count);
    dispatch->shown = done;
}

static bool start(struct dispatch *dispatch, const struct team *team, const char *command)
{
    return process_start(dispatch->processes, command, dispatch->survey->folder,
                         phrase("%s/" SCHEDULER_LOG, team->folder), dispatch->error);
}

static void wait_for_all(struct dispatch *dispatch)
{
    process_wait(dispatch->processes, show_progress, dispatch);
}

static const char *missing_shards(const struct team *team, const char *separator)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < team->shard_count; i++)
        if (!team->shards[i].file)
            g_string_append_printf(list, "%s%zu", list->len ? separator : "", i + 1);
    return g_intern_string(list->str);
}

static const char *login_of(const struct team *team, guint index)
{
    return g_array_index(team->hosts, struct host, index).login;
}

static bool run_locally(struct dispatch *dispatch)
{
    const struct team *team = dispatch->teams->pdata[0];
    for (size_t i = 0; i < team->shard_count && !watchdog_interrupted(); i++) {
        if (!team->shards[i].file &&
            !start(dispatch, team,
                   phrase("sh kit/run-shard %s %zu %s %zu", team->name, team->shard_count,
                          team->hosts->len ? login_of(team, 0) : ":", i + 1)))
            return false;
        wait_for_all(dispatch);
    }
    return true;
}

/* Slurm would keep the jobs of a team whose nodes have gone down queued for good. */
static void watch_slurm(void *context)
{
    struct dispatch *dispatch = context;
    show_progress(dispatch);
    double now = seconds_now();
    if (now < dispatch->next_look)
        return;
    /* Ever less often, to spare the controller. */
    dispatch->next_look = now + CLAMP((now - dispatch->started) / 4, 1, 60);
    slurm_cancel_stranded(dispatch->survey, dispatch->listener.warn);
}

static bool run_with_slurm(struct dispatch *dispatch)
{
    const struct survey *survey = dispatch->survey;
    g_autoptr(GArray) nodes = slurm_nodes(survey, dispatch->error);
    bool fine = nodes;
    slurm_cancel(survey); /* the jobs of a run that was killed */
    for (guint i = 0; fine && i < dispatch->teams->len; i++) {
        const struct team *team = dispatch->teams->pdata[i];
        if (!slurm_team_can_run(nodes, team, dispatch->listener.warn))
            continue;
        const char *flags = slurm_flags(nodes, survey, team, dispatch->error);
        fine = flags &&
               start(dispatch, team,
                     phrase("sbatch --wait --array=%s %s --wrap "
                            "'exec sh kit/run-shard %s %zu $SLURMD_NODENAME $SLURM_ARRAY_TASK_ID'",
                            missing_shards(team, ","), flags, team->name, team->shard_count));
    }
    dispatch->started = seconds_now();
    process_wait(dispatch->processes, watch_slurm, dispatch);
    if (watchdog_interrupted())
        slurm_cancel(survey);
    return fine;
}

/* Takes hosts as "1/LOGIN", for one job at a time. */
#define PARALLEL "parallel --plain --will-cite --sshlogin %s "

/* Takes the survey's id. In a host's home folder; for the host ":", in the survey's. */
#define WORK_FOLDER ".skinlab-%s"

/* Each host apart, since GNU Parallel would give up on all for one that is down, or feed it every
 * shard. Leaves a process per host to say how it went. */
static bool ship_kit(struct dispatch *dispatch)
{
    bool fine = true;
    for (guint t = 0; t < dispatch->teams->len; t++) {
        const struct team *team = dispatch->teams->pdata[t];
        for (guint i = 0; fine && i < team->hosts->len; i++)
            fine = start(dispatch, team,
                         phrase(PARALLEL "--workdir " WORK_FOLDER
                                         " --transferfile {} sh {}/run-shard ::: kit",
                                phrase("1/%s", login_of(team, i)), dispatch->survey->id));
    }
    wait_for_all(dispatch);
    return fine;
}

/* Consumes a process of ship_kit for each of the team's hosts. */
static const char *ready_logins(struct dispatch *dispatch, const struct team *team)
{
    g_autoptr(GString) logins = g_string_new(NULL);
    for (guint i = 0; i < team->hosts->len; i++) {
        if (g_array_index(dispatch->processes, struct process, i).succeeded)
            g_string_append_printf(logins, "%s1/%s", logins->len ? "," : "", login_of(team, i));
        else
            dispatch->listener.warn("cannot start the runner on %s; see %s/" SCHEDULER_LOG,
                                    login_of(team, i), team->folder);
    }
    g_array_remove_range(dispatch->processes, 0, team->hosts->len);
    return g_intern_string(logins->str);
}

static bool run_with_parallel(struct dispatch *dispatch)
{
    const char *id = dispatch->survey->id;
    /* GNU Parallel copies nothing to or from ":", which therefore works in place. */
    const char *link = phrase("%s/" WORK_FOLDER, dispatch->survey->folder, id);
    if (symlink(".", link) != 0 && errno != EEXIST)
        dispatch->listener.warn("cannot make %s: %s", link, g_strerror(errno));
    bool fine = ship_kit(dispatch);
    g_autofree const char **ready = g_new0(const char *, dispatch->teams->len);
    for (guint i = 0; fine && !watchdog_interrupted() && i < dispatch->teams->len; i++) {
        const struct team *team = dispatch->teams->pdata[i];
        ready[i] = ready_logins(dispatch, team);
        fine = !*ready[i] ||
               start(dispatch, team,
                     phrase(PARALLEL "--workdir " WORK_FOLDER " --return shards/%s "
                                     "'sh kit/run-shard %s %zu $PARALLEL_SSHLOGIN {}' ::: %s",
                            ready[i], id, team->name, team->name, team->shard_count,
                            missing_shards(team, " ")));
    }
    wait_for_all(dispatch);
    /* Only now, since hosts may share a home folder. */
    for (guint i = 0; fine && !watchdog_interrupted() && i < dispatch->teams->len; i++)
        fine = !*ready[i] || start(dispatch, dispatch->teams->pdata[i],
                                   phrase(PARALLEL "--nonall rm -rf " WORK_FOLDER, ready[i], id));
    wait_for_all(dispatch);
    unlink(link);
    return fine;
}

static bool need_program(const char *name, const char *package, struct error *error)
{
    g_autofree char *path = g_find_program_in_path(name);
    return path || FAIL(error, "%s is not installed; Debian has it in %s", name, package);
}

bool dispatch_check(const struct survey *survey, struct error *error)
{
    if (survey->via == VIA_LOCAL)
        return survey->hosts->len <= 1 ||
               FAIL(error, "--via local runs on this machine alone, which --hosts may name; for "
                           "several, use --via parallel or --via slurm");
    if (survey->via == VIA_SLURM) {
        g_autoptr(GArray) nodes =
            need_program("sbatch", "slurm-client", error) ? slurm_nodes(survey, error) : NULL;
        return nodes;
    }
    return (survey->hosts->len || FAIL(error, "--via parallel needs --hosts")) &&
           need_program("parallel", "parallel", error) && need_program("rsync", "rsync", error);
}

bool dispatch_run(const struct survey *survey, struct dispatch_listener listener,
                  struct error *error)
{
    g_autoptr(GPtrArray) teams = g_ptr_array_new();
    for (struct team *team = survey->teams; team < survey->teams + survey->team_count; team++) {
        if (team->shards_done == team->shard_count)
            continue;
        if (!team_clear_unfinished(team, error))
            return false;
        g_ptr_array_add(teams, team);
    }
    g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(struct process));
    struct dispatch dispatch = {survey, listener, error, teams, processes, SIZE_MAX, 0, 0};
    bool (*const runners[])(struct dispatch *) = {run_locally, run_with_slurm, run_with_parallel};
    if (teams->len && !kit_exists(survey))
        return FAIL(error, "%s has no whole kit/; give its selection again", survey->folder);
    return teams->len == 0 || runners[survey->via](&dispatch);
}
