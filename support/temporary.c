#include "support/temporary.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static struct temporary {
    const char *path;
    pid_t owner; /* a forked child inherits the list, but not the files */
    struct temporary *next;
} * newest;

/* A lock, not a signal mask, since the handler may run on any thread. */
static atomic_flag held = ATOMIC_FLAG_INIT;
static atomic_int pending;
static int holds;

static void remove_and_end(int number)
{
    pending = number;
    if (atomic_flag_test_and_set(&held))
        return;
    for (const struct temporary *temporary = newest; temporary; temporary = temporary->next)
        if (temporary->owner == getpid() && unlink(temporary->path) != 0)
            rmdir(temporary->path);
    signal(number, SIG_DFL);
    raise(number);
}

/* Windows cannot remove a file that is open. */
static void catch_signals(void)
{
#ifndef _WIN32
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};
    struct sigaction before, action = {.sa_handler = remove_and_end};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
#endif
}

void temporary_hold(void)
{
    if (holds++ > 0)
        return;
    while (atomic_flag_test_and_set(&held))
        continue; /* the handler has it, and is about to end the program */
    catch_signals();
}

void temporary_release(void)
{
    if (--holds > 0)
        return;
    atomic_flag_clear(&held);
    if (pending)
        remove_and_end(pending);
}

bool temporary_add(const char *path)
{
    struct temporary *temporary = malloc(sizeof *temporary);
    if (!temporary)
        return false;
    *temporary = (struct temporary){path, getpid(), newest};
    temporary_hold();
    newest = temporary;
    temporary_release();
    return true;
}

void temporary_forget(const char *path)
{
    struct temporary **link = &newest;
    while (*link && (*link)->path != path)
        link = &(*link)->next;
    struct temporary *found = *link;
    if (!found)
        return;
    temporary_hold();
    *link = found->next;
    temporary_release();
    free(found);
}
