#include "harness/cli/sweep/driver.h"

#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/cli/sweep/progress.h"
#include "harness/cli/sweep/table.h"

/* As a shell reports a signal. */
#define EXIT_SIGNAL_BASE 128

static void note_groups(GHashTable *groups, const GPtrArray *cases)
{
    for (guint i = 0; i < cases->len; i++)
        g_hash_table_add(groups, (void *)((const struct result_case *)cases->pdata[i])->keys.group);
}

bool drive_sweep(struct sweep *sweep, struct results *results,
                 const struct group_handlers *handlers, struct error *error)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    note_groups(done, results->cases);
    note_groups(done, results->skipped);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    struct progress progress = {0};
    for (guint i = 0; i < sweep->steps->len; i++) {
        struct step *step = &g_array_index(sweep->steps, struct step, i);
        if (!g_hash_table_contains(done, step->group->name)) {
            g_ptr_array_add(steps, step);
            progress.estimated += step->estimate.seconds;
        }
    }
    progress.steps = steps->len;
    sweep->tick = progress_tick;
    sweep->tick_context = &progress;

    watchdog_catch_interrupts();
    bool going = true;
    for (guint i = 0; going && i < steps->len; i++) {
        progress_begin(&progress, steps->pdata[i]);
        struct results *group = sweep_run(sweep, steps->pdata[i], error);
        progress_end(&progress);
        if (group)
            handlers->show(handlers->context, steps->pdata[i], group);
        fflush(stdout);
        going = group && results_merge(results, group, error);
        if (going && handlers->keep)
            handlers->keep(handlers->context);
    }
    sweep->tick = NULL;
    sweep->tick_context = NULL;
    return going;
}

int judge_sweep(const struct sweep *sweep, const struct results *results,
                const struct error *stopped)
{
    fflush(stdout);
    int code = EXIT_FINE;
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->skipped->len; i++) {
        const struct result_case *result = results->skipped->pdata[i];
        if (result->status == STATUS_DECLINED)
            continue;
        code = MAX(code, status_is_finding(result->status) ? EXIT_FINDING : EXIT_BAD_INPUT);
        g_autofree char *line =
            g_strdup_printf("kernel %s on %s: %s: %s", result->keys.kernel, result->keys.group,
                            status_names[result->status], result->reason);
        g_autofree char *shown = printable(line);
        if (g_hash_table_add(named, (void *)result->keys.kernel))
            cli_error("%s", shown);
    }
    if (stopped && watchdog_interrupted()) {
        cli_warn("interrupted after %u cases", results->cases->len);
        return EXIT_SIGNAL_BASE + watchdog_interrupted();
    }
    if (stopped)
        return cli_error("%s", stopped->message);
    /* Another shard may have the cases that run. */
    if (code == EXIT_FINE && results->cases->len == 0 && !sweep->shards)
        return cli_error("no case to run: every one was declined");
    return code;
}
