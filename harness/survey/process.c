#include "harness/survey/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/watchdog.h"

#define POLL_MICROSECONDS 10000
#define LONGEST_POLL_MICROSECONDS 500000

const char *quoted(const char *text)
{
    g_autofree char *word = g_shell_quote(text);
    return g_intern_string(word);
}

char *process_output(const char *command, struct error *error)
{
    g_autofree char *output = NULL, *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    if (g_spawn_command_line_sync(command, &output, &complaint, &status, &cause) &&
        g_spawn_check_wait_status(status, &cause))
        return g_steal_pointer(&output);
    error_set(error, "%.*s failed: %s", (int)strcspn(command, " "), command,
              complaint && *complaint ? g_strstrip(complaint) : cause->message);
    return NULL;
}

/* With no terminal, ssh fails where it would otherwise wait for a password. */
static void detach(G_GNUC_UNUSED void *context)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

bool process_start(GArray *processes, const char *command, const char *folder, const char *log,
                   struct error *error)
{
    int output = open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (output < 0)
        return FAIL(error, "cannot write %s: %s", log, g_strerror(errno));
    struct process process = {0};
    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) arguments = NULL;
    bool started = g_shell_parse_argv(command, NULL, &arguments, &cause) &&
                   g_spawn_async_with_fds(folder, arguments, NULL,
                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, detach,
                                          NULL, &process.id, -1, output, output, &cause);
    close(output);
    if (!started)
        return FAIL(error, "%s", cause->message);
    g_array_append_val(processes, process);
    return true;
}

/* Returns whether it is still running. */
static bool poll_process(struct process *process, bool stop)
{
    int status = -1;
    if (process->id && waitpid(process->id, &status, WNOHANG) != 0)
        *process = (struct process){.succeeded = status == 0};
    if (process->id && stop)
        kill(-process->id, SIGTERM);
    return process->id;
}

void process_wait(GArray *processes, void (*tick)(void *context), void *context)
{
    bool stopping = false;
    /* Ever less often, since a shard may be timing this very machine. */
    for (gulong pause = POLL_MICROSECONDS;; pause = MIN(pause * 9 / 8, LONGEST_POLL_MICROSECONDS)) {
        bool stop = !stopping && watchdog_interrupted(), running = false;
        stopping |= stop;
        for (guint i = 0; i < processes->len; i++)
            running |= poll_process(&g_array_index(processes, struct process, i), stop);
        tick(context);
        if (!running)
            return;
        g_usleep(pause);
    }
}
