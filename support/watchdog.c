#include "support/watchdog.h"

#include "support/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define TICK_SECONDS 0.1

/* Shared with the parent, which trusts it most once the child is dead. */
struct board {
    volatile unsigned serial;
    volatile int suspect;
    const char *volatile activity; /* a literal, so the parent has it too */
    volatile double seconds;
    volatile bool returned, succeeded;
    struct error error;
};

static struct board *child_board;
static FILE *child_messages;
static volatile sig_atomic_t caught_signal;
static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

static void note_signal(int number)
{
    caught_signal = number;
}

void watchdog_catch_interrupts(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++) {
        struct sigaction before, action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
        sigaction(interrupts[i], &action, &before);
        if (interrupts[i] == SIGHUP && before.sa_handler == SIG_IGN) /* under nohup */
            signal(SIGHUP, SIG_IGN);
    }
}

int watchdog_interrupted(void)
{
    return caught_signal;
}

void watchdog_blame(int suspect, const char *activity, double seconds)
{
    if (!child_board)
        return;
    child_board->serial++;
    child_board->suspect = suspect;
    child_board->activity = activity;
    child_board->seconds = seconds;
}

_Noreturn static void end_child(bool succeeded)
{
    child_board->succeeded = succeeded;
    child_board->returned = true;
    fflush(stdout);
    _exit(0);
}

void watchdog_give_up(int suspect, const char *reason)
{
    child_board->suspect = suspect;
    error_set(&child_board->error, "%s", reason);
    end_child(false);
}

void watchdog_send(cJSON *message)
{
    char *line = cJSON_PrintUnformatted(message);
    fprintf(child_messages, "%s\n", line);
    if (fflush(child_messages) != 0 || ferror(child_messages))
        abort(); /* a plugin has closed the pipe: as a crash, that is traced to it */
    cJSON_free(line);
    cJSON_Delete(message);
}

G_NORETURN static void be_child(const struct child_task *task, struct board *board, int messages,
                                pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    /* A terminal signals both processes, and the parent decides. */
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
        signal(interrupts[i], SIG_IGN);
    /* Dumping gigabytes of core would look like a hang. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(STDERR_FILENO, STDOUT_FILENO);
    child_board = board;
    child_messages = fdopen(messages, "w");
    end_child(task->run(task->context, &board->error));
}

/* Hands on the whole lines that have arrived. False at the end of the stream. */
static bool receive(const struct child_task *task, int messages, GString *pending)
{
    char chunk[16384];
    ssize_t count;
    while ((count = read(messages, chunk, sizeof chunk)) > 0)
        g_string_append_len(pending, chunk, count);
    for (char *end; (end = memchr(pending->str, '\n', pending->len));) {
        cJSON *message = cJSON_ParseWithLength(pending->str, (size_t)(end - pending->str));
        if (message)
            task->receive(task->context, message);
        cJSON_Delete(message);
        g_string_erase(pending, 0, end + 1 - pending->str);
    }
    return count != 0;
}

/* Returns once the child is dead: CHILD_FINISHED unless it had to be killed. */
static enum child_end watch(const struct child_task *task, const struct board *board, pid_t child,
                            int messages, int *status)
{
    g_autoptr(GString) pending = g_string_new(NULL);
    enum child_end end = CHILD_FINISHED;
    unsigned serial = 0;
    double waited = 0;
    bool open = true;
    while (waitpid(child, status, end == CHILD_FINISHED ? WNOHANG : 0) == 0) {
        double start = seconds_now();
        poll(&(struct pollfd){open ? messages : -1, POLLIN, 0}, 1,
             open ? (int)(TICK_SECONDS * 1000) : 1);
        /* Time spent suspended, as by Ctrl-Z, is not the kernel's. */
        waited += fmin(seconds_now() - start, 2 * TICK_SECONDS);
        open = receive(task, messages, pending);
        if (task->tick)
            task->tick(task->context);
        if (serial != board->serial) {
            serial = board->serial;
            waited = 0;
        }
        if (caught_signal || (board->seconds > 0 && waited > board->seconds)) {
            end = caught_signal ? CHILD_INTERRUPTED : CHILD_HUNG;
            kill(child, SIGKILL);
        }
    }
    receive(task, messages, pending);
    return end;
}

static enum child_end explain(enum child_end end, const struct board *board, int status,
                              struct error *reason)
{
    if (end == CHILD_INTERRUPTED) {
        error_set(reason, "interrupted");
    } else if (end == CHILD_HUNG) {
        error_set(reason, "hung in %s: no return within %.3g s (see --timeout)", board->activity,
                  board->seconds);
    } else if (board->returned) {
        *reason = board->error;
        end = board->succeeded ? CHILD_FINISHED : CHILD_FAILED;
    } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
        error_set(reason, "killed in %s, most likely for lack of memory", board->activity);
        end = CHILD_CRASHED;
    } else if (WIFSIGNALED(status)) {
        error_set(reason, "crashed in %s: %s", board->activity, g_strsignal(WTERMSIG(status)));
        end = CHILD_CRASHED;
    } else {
        error_set(reason, "crashed in %s: exited with code %d", board->activity,
                  WEXITSTATUS(status));
        end = CHILD_CRASHED;
    }
    return end;
}

static enum child_end cannot_start(struct error *reason)
{
    error_set(reason, "cannot start a child process: %s", g_strerror(errno));
    return CHILD_FAILED;
}

static enum child_end run_child(const struct child_task *task, struct board *board,
                                struct error *reason)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return cannot_start(reason);
    fflush(NULL);
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, the child's status would be lost */
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        be_child(task, board, ends[1], parent);
    enum child_end end = child < 0 ? cannot_start(reason) : CHILD_FINISHED;
    close(ends[1]);
    if (child > 0) {
        int status = 0;
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        end = watch(task, board, child, ends[0], &status);
        end = explain(end, board, status, reason);
    }
    close(ends[0]);
    return end;
}

enum child_end watchdog_run(const struct child_task *task, int *suspect, struct error *reason)
{
    *suspect = NO_SUSPECT;
    struct board *board =
        mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED)
        return cannot_start(reason);
    board->suspect = NO_SUSPECT;
    board->activity = "set-up";
    enum child_end end = run_child(task, board, reason);
    *suspect = board->suspect;
    munmap(board, sizeof *board);
    return end;
}
