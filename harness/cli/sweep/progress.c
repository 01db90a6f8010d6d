#include "harness/cli/sweep/progress.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/cli/sweep/table.h"
#include "support/clock.h"

/* The estimates count as much as this many seconds of evidence. */
#define PRIOR_SECONDS 10

static bool on_terminal(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void show(struct progress *progress)
{
    progress->last_shown = seconds_now();
    double pace =
        (progress->really_taken + PRIOR_SECONDS) / (progress->estimated_done + PRIOR_SECONDS);
    double into_step =
        fmin(progress->last_shown - progress->step_start, progress->step->estimate.seconds * pace);
    long left =
        lround(fmax((progress->estimated - progress->estimated_done) * pace - into_step, 1));
    g_autofree char *name = printable(progress->step->group->name);
    g_autofree char *line = g_strdup_printf("[%zu/%zu] %ld:%02ld left  %s", progress->started,
                                            progress->steps, left / 60, left % 60, name);
    if (!on_terminal()) {
        fprintf(stderr, "%s\n", line);
        return;
    }
    /* The cursor goes back to the start, so that a warning overwrites the line. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\033[K%.*s\r", (window.ws_col ? window.ws_col : 80) - 1, line);
}

void progress_begin(struct progress *progress, const struct step *step)
{
    progress->step = step;
    progress->started++;
    progress->step_start = seconds_now();
    show(progress);
}

void progress_tick(void *context)
{
    struct progress *progress = context;
    if (seconds_now() - progress->last_shown >= 1 && on_terminal())
        show(progress);
}

void progress_end(struct progress *progress)
{
    progress->estimated_done += progress->step->estimate.seconds;
    progress->really_taken += seconds_now() - progress->step_start;
    if (on_terminal())
        fputs("\033[K", stderr);
}
