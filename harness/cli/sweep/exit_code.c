#include "harness/cli/sweep/exit_code.h"

#include <stdio.h>

#include "harness/cli/cli.h"
#include "support/text.h"
#include "support/watchdog.h"

/* As a shell reports a signal. */
#define EXIT_SIGNAL_BASE 128

int run_exit_code(const struct run *run, const struct error *stopped)
{
    const struct results *results = run->results;
    fflush(stdout);
    int code = EXIT_FINE;
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->skipped->len; i++) {
        const struct result_case *result = results->skipped->pdata[i];
        if (result->status == STATUS_DECLINED)
            continue;
        code = MAX(code, status_is_finding(result->status) ? EXIT_FINDING : EXIT_BAD_INPUT);
        if (g_hash_table_add(named, (void *)result->keys.kernel))
            cli_error("%s", text_visible(phrase("kernel %s on %s: %s: %s", result->keys.kernel,
                                                result->keys.group, status_names[result->status],
                                                result->reason)));
    }
    if (stopped && watchdog_interrupted()) {
        cli_warn("interrupted after %u cases", results->cases->len);
        return EXIT_SIGNAL_BASE + watchdog_interrupted();
    }
    if (stopped)
        return cli_error("%s", stopped->message);
    /* Another shard may have the cases that run. */
    if (code == EXIT_FINE && results->cases->len == 0 && !run->shard)
        return cli_error("no case to run: every one was declined");
    return code;
}
