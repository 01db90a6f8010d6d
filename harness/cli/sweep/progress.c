#include "harness/cli/sweep/progress.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/text.h"

void progress_print(const struct progress *progress)
{
    static long last_left;
    bool terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    if (!progress) {
        fputs(terminal ? "\033[K" : "", stderr);
        return;
    }
    long left = lround(fmax(progress->seconds_left, 1));
    if (!progress->begins && (!terminal || left == last_left))
        return;
    last_left = left;
    g_autofree char *line =
        g_strdup_printf("[%u/%u] %ld:%02ld left  %s", progress->number, progress->count, left / 60,
                        left % 60, text_visible(progress->group));
    if (!terminal) {
        fprintf(stderr, "%s\n", line);
        return;
    }
    /* The cursor goes back to the start, so that a warning overwrites the line. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\033[K%.*s\r", (window.ws_col ? window.ws_col : 80) - 1, line);
}
