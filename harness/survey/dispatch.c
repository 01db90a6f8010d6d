#include "harness/survey/dispatch.h"

#include <errno.h>
#include <stdint.h>
#include <unistd.h>

#include "harness/survey/kit.h"
#include "harness/survey/process.h"
#include "support/watchdog.h"

struct dispatch {
    const struct survey *survey;
    struct dispatch_listener listener;
    struct error *error;
    GPtrArray *teams; /* those with shards left */
    GArray *processes;
    size_t shown;
};

static void show_progress(void *context)
{
    struct dispatch *dispatch = context;
    const struct survey *survey = dispatch->survey;
    size_t done = 0;
    for (guint i = 0; i < survey->teams->len; i++)
        done += team_count_files(survey->teams->pdata[i]);
    if (done != dispatch->shown && !watchdog_interrupted())
        dispatch->listener.progress(done, survey->teams->len * survey->shard_count);
    dispatch->shown = done;
}

/* Starts a command, given as words between spaces; those in single quotes stay whole. Every value
 * put in it is quoted, or has been checked to be one plain word. */
G_GNUC_PRINTF(3, 4)
static bool start(struct dispatch *dispatch, const struct team *team, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *command = g_strdup_vprintf(format, values);
    va_end(values);
    g_auto(GStrv) arguments = NULL;
    g_shell_parse_argv(command, NULL, &arguments, NULL);
    g_autofree char *log = g_build_filename(team->folder, SCHEDULER_LOG, NULL);
    return process_start(dispatch->processes, (const char *const *)arguments,
                         dispatch->survey->folder, log, dispatch->error);
}

static void wait_for_all(struct dispatch *dispatch)
{
    process_wait(dispatch->processes, show_progress, dispatch);
}

static char *missing_shards(const struct team *team, const char *separator)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < team->shard_count; i++)
        if (!team->shards[i].file)
            g_string_append_printf(list, "%s%zu", list->len ? separator : "", i + 1);
    return g_string_free(list, FALSE);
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
            !start(dispatch, team, "sh kit/run-shard %s %zu %s %zu", team->name, team->shard_count,
                   team->hosts->len ? login_of(team, 0) : ":", i + 1))
            return false;
        wait_for_all(dispatch);
    }
    return true;
}

/* --nodelist would ask for all of a team's nodes at once, so the others are excluded instead. */
static char *slurm_placement(const struct team *team, char **nodes)
{
    if (team->hosts->len == 1)
        return g_strconcat("--nodelist=", login_of(team, 0), NULL);
    GString *others = g_string_new(NULL);
    for (; team->hosts->len && *nodes; nodes++) {
        bool ours = false;
        for (guint i = 0; i < team->hosts->len; i++)
            ours |= strcmp(login_of(team, i), *nodes) == 0;
        if (!ours)
            g_string_append_printf(others, "%s%s", others->len ? "," : "--exclude=", *nodes);
    }
    return g_string_free(others, FALSE);
}

static char **slurm_nodes(const GArray *hosts, struct error *error)
{
    g_autofree char *text = process_output((const char *[]){"sinfo", "-ahNo", "%N", NULL}, error);
    g_auto(GStrv) nodes = text ? g_strsplit(g_strstrip(text), "\n", -1) : NULL;
    for (guint i = 0; nodes && i < hosts->len; i++) {
        const char *login = g_array_index(hosts, struct host, i).login;
        if (!g_strv_contains((const char *const *)nodes, login)) {
            error_set(error, "Slurm has no node %s; `sinfo -N` lists them", login);
            return NULL;
        }
    }
    return g_steal_pointer(&nodes);
}

/* Slurm reads the whole path as a pattern, the working folder included. */
static char *slurm_log_pattern(const struct team *team)
{
    g_autofree char *folder = g_canonicalize_filename(team->folder, NULL);
    g_autoptr(GString) pattern = g_string_new(folder);
    g_string_replace(pattern, "%", "%%", 0);
    return g_shell_quote(g_string_append(pattern, "/%a.log")->str);
}

static void cancel_slurm_jobs(const struct survey *survey)
{
    g_autofree char *name = g_strconcat("--name=skinlab-", survey->id, NULL);
    struct error ignored;
    g_free(process_output((const char *[]){"scancel", name, NULL}, &ignored));
}

static bool run_with_slurm(struct dispatch *dispatch)
{
    const struct survey *survey = dispatch->survey;
    g_auto(GStrv) nodes = slurm_nodes(survey->hosts, dispatch->error);
    bool fine = nodes;
    cancel_slurm_jobs(survey); /* of a run that was killed */
    for (guint i = 0; fine && i < dispatch->teams->len; i++) {
        const struct team *team = dispatch->teams->pdata[i];
        g_autofree char *shards = missing_shards(team, ",");
        g_autofree char *placement = slurm_placement(team, nodes);
        g_autofree char *log = slurm_log_pattern(team);
        fine = start(dispatch, team,
                     "sbatch --wait --job-name=skinlab-%s --array=%s --nodes=1 --exclusive --mem=0 "
                     "--no-requeue %s --open-mode=append --output=%s --wrap "
                     "'exec sh kit/run-shard %s %zu $SLURMD_NODENAME $SLURM_ARRAY_TASK_ID'",
                     survey->id, shards, placement, log, team->name, team->shard_count);
    }
    wait_for_all(dispatch);
    if (watchdog_interrupted())
        cancel_slurm_jobs(survey);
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
        for (guint i = 0; fine && i < team->hosts->len; i++) {
            g_autofree char *login = g_strconcat("1/", login_of(team, i), NULL);
            fine = start(dispatch, team,
                         PARALLEL "--workdir " WORK_FOLDER
                                  " --transferfile {} sh {}/run-shard ::: kit",
                         login, dispatch->survey->id);
        }
    }
    wait_for_all(dispatch);
    return fine;
}

/* Consumes a process of ship_kit for each of the team's hosts. */
static char *ready_logins(struct dispatch *dispatch, const struct team *team)
{
    GString *logins = g_string_new(NULL);
    for (guint i = 0; i < team->hosts->len; i++) {
        if (g_array_index(dispatch->processes, struct process, i).succeeded)
            g_string_append_printf(logins, "%s1/%s", logins->len ? "," : "", login_of(team, i));
        else
            dispatch->listener.warn("cannot start the runner on %s; see %s/" SCHEDULER_LOG,
                                    login_of(team, i), team->folder);
    }
    g_array_remove_range(dispatch->processes, 0, team->hosts->len);
    return g_string_free(logins, FALSE);
}

static bool run_with_parallel(struct dispatch *dispatch)
{
    const char *id = dispatch->survey->id;
    /* GNU Parallel copies nothing to or from ":", which therefore works in place. */
    g_autofree char *link = g_strdup_printf("%s/" WORK_FOLDER, dispatch->survey->folder, id);
    if (symlink(".", link) != 0 && errno != EEXIST)
        dispatch->listener.warn("cannot make %s: %s", link, g_strerror(errno));
    bool fine = ship_kit(dispatch);
    g_autoptr(GPtrArray) ready = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; fine && !watchdog_interrupted() && i < dispatch->teams->len; i++) {
        const struct team *team = dispatch->teams->pdata[i];
        g_autofree char *shards = missing_shards(team, " ");
        char *logins = ready_logins(dispatch, team);
        g_ptr_array_add(ready, logins);
        fine = !*logins || start(dispatch, team,
                                 PARALLEL "--workdir " WORK_FOLDER " --return shards/%s "
                                          "'sh kit/run-shard %s %zu $PARALLEL_SSHLOGIN {}' ::: %s",
                                 logins, id, team->name, team->name, team->shard_count, shards);
    }
    wait_for_all(dispatch);
    /* Only now, since hosts may share a home folder. */
    for (guint i = 0; fine && !watchdog_interrupted() && i < ready->len; i++)
        fine = !*(char *)ready->pdata[i] ||
               start(dispatch, dispatch->teams->pdata[i], PARALLEL "--nonall rm -rf " WORK_FOLDER,
                     (char *)ready->pdata[i], id);
    wait_for_all(dispatch);
    unlink(link);
    return fine;
}

GArray *dispatch_parse_hosts(enum via via, const char *list, struct error *error)
{
    if (via != VIA_SLURM || !strchr(list, '[') || g_file_test(list, G_FILE_TEST_EXISTS))
        return hosts_parse(list, error);
    g_autofree char *nodes =
        process_output((const char *[]){"scontrol", "--", "show", "hostnames", list, NULL}, error);
    return nodes ? hosts_parse(nodes, error) : NULL;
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
        g_auto(GStrv) nodes = need_program("sbatch", "slurm-client", error)
                                  ? slurm_nodes(survey->hosts, error)
                                  : NULL;
        return nodes;
    }
    return (survey->hosts->len || FAIL(error, "--via parallel needs --hosts")) &&
           need_program("parallel", "parallel", error) && need_program("rsync", "rsync", error);
}

bool dispatch_run(const struct survey *survey, struct dispatch_listener listener,
                  struct error *error)
{
    g_autoptr(GPtrArray) teams = g_ptr_array_new();
    for (guint i = 0; i < survey->teams->len; i++) {
        struct team *team = survey->teams->pdata[i];
        if (team_shards_done(team) == team->shard_count)
            continue;
        if (!team_clear_unfinished(team, error))
            return false;
        g_ptr_array_add(teams, team);
    }
    g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(struct process));
    struct dispatch dispatch = {survey, listener, error, teams, processes, SIZE_MAX};
    bool (*const runners[])(struct dispatch *) = {run_locally, run_with_slurm, run_with_parallel};
    if (teams->len && !kit_exists(survey))
        return FAIL(error, "%s has no whole kit/; give its selection again", survey->folder);
    return teams->len == 0 || runners[survey->via](&dispatch);
}
