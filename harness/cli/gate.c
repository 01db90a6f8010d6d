#include "harness/cli/gate.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "harness/cli/cli.h"
#include "support/clock.h"
#include "support/text.h"
#include "support/watchdog.h"

#define LOG_LINE_SECONDS 5

double gate_percent(const char *flag, char *text, double fallback)
{
    if (text && g_str_has_suffix(text, "%"))
        text[strlen(text) - 1] = '\0';
    return cli_number(flag, text, 0, 1e6, fallback);
}

struct rules gate_rules(const struct rule_flags *given)
{
    return (struct rules){
        .threshold = gate_percent("--threshold", given->threshold, 1),
        .bind_threshold = gate_percent("--bind-threshold", given->bind_threshold, 50),
        .bytes_threshold = gate_percent("--bytes-threshold", given->bytes_threshold, 25),
        .precision = gate_percent("--precision", given->precision, INFINITY),
        .budget = cli_number("--budget", given->budget, 0, 86400, 30),
    };
}

/* A gate should be quick, so with no dataset it takes one and not the preset of `run`. */
struct plan *gate_plan(struct selection *selection, struct error *error)
{
    char ***values = selection->values;
    if (values[SELECT_REPETITIONS] || values[SELECT_MIN_TIME])
        cli_warn("--repetitions and --min-time have no effect here; --budget limits the time");
    if (!values[SELECT_DATASET] && !values[SELECT_PRESET] && !values[SELECT_PLAN])
        values[SELECT_DATASET] = g_strsplit("humanoid", " ", 1);
    watchdog_catch_interrupts();
    return plan_from_selection(selection, error);
}

void gate_progress(const char *what, size_t done, size_t total)
{
    static double next_line;
    bool terminal = isatty(STDERR_FILENO);
    if (terminal)
        fputs("\r\033[K", stderr);
    if (done >= total || (!terminal && seconds_now() < next_line))
        return;
    fprintf(stderr, "%zu of %zu: %s%s", done + 1, total, text_clipped(what, 60),
            terminal ? "" : "\n");
    next_line = seconds_now() + LOG_LINE_SECONDS;
}

int gate_exit_code(enum outcome outcome)
{
    return outcome == OUTCOME_PASS   ? EXIT_FINE
           : outcome == OUTCOME_FAIL ? EXIT_FINDING
                                     : EXIT_UNDECIDED;
}
