#include "harness/cli/sweep/summary.h"

#include <math.h>
#include <stdio.h>

#include "harness/report/mean.h"
#include "harness/report/slices.h"
#include "harness/results/timing.h"
#include "support/columns.h"
#include "support/quantile.h"
#include "support/text.h"

/* What is left of a screen of 24 lines beside the verdict. */
#define RANKING_LINES 20
#define TITLE_LINES 3
#define FEWEST_OTHERS 3
#define MOST_DECLINES 4

/* Of the middle case. Past this, ties hide differences that a user would care about. */
#define GOOD_SPREAD 0.05

/* The kernels that none is shown to beat. */
static GPtrArray *winners_of(const GPtrArray *ranking)
{
    GPtrArray *winners = g_ptr_array_new();
    for (guint i = 0; i < ranking->len; i++)
        if (ranking_place(ranking, ranking->pdata[i]) == 1)
            text_add(winners, "%s", case_at(ranking, i)->keys.kernel);
    return winners;
}

static void print_winner(const GPtrArray *contests, const struct table_style *style)
{
    struct mean mean = mean_create(contests, contests->pdata[0], false);
    g_autoptr(GPtrArray) cases = mean.cases;
    g_autoptr(GPtrArray) ranking = contest_ranking(cases);
    g_autoptr(GPtrArray) winners = winners_of(ranking);
    const struct result_case *best = ranking->pdata[0], *baseline = table_baseline(cases, style);
    const char *where =
        phrase("%s%s", mean.brief, ranking->len < cases->len ? ", on one thread" : "");
    const char *verdict = phrase("Fastest on %s: %s", where, text_list(winners));
    if (ranking->len == 1)
        verdict = phrase("On %s: %s", where, best->keys.kernel);
    else if (winners->len == ranking->len)
        verdict = phrase("No winner on %s: %s", where, text_list(winners));
    printf("%s%s %s ns/vertex", text_visible(verdict), winners->len > 1 ? " tie, at" : ", at",
           text_figure(best->ns_per_vertex));
    if (timing_beats(best, baseline, INTERLEAVED_FLOOR))
        printf(", %s as fast as %s", table_speedup(best, baseline),
               text_visible(case_label(baseline)));
    puts(".");
}

static void print_trust(const struct results *results, const GPtrArray *contests)
{
    guint count = 0;
    double headline = 0; /* quiet jobs must not vouch for the one that the verdict is about */
    size_t repetitions = SIZE_MAX;
    g_autofree double *spreads = g_new(double, results->cases->len);
    for (guint c = 0; c < contests->len; c++) {
        const GPtrArray *contest = contests->pdata[c];
        for (guint i = 0; i < contest->len; i++) {
            repetitions = MIN(repetitions, case_at(contest, i)->repetition_count);
            spreads[count++] = fmax(timing_spread(contest->pdata[i]), 0);
        }
        if (c == 0)
            headline = quantile(spreads, count, 0.5);
    }
    double spread = fmax(headline, quantile(spreads, count, 0.5));
    const cJSON *warnings = results_info(results, "noise.warnings"), *warning;
    const char *alarm = contests_alarm(contests);
    bool low = *alarm || repetitions < FEWEST_REPETITIONS;
    bool good = spread <= GOOD_SPREAD && !cJSON_GetArraySize(warnings);
    printf("Trust: %s.", low ? "low" : good ? "good" : "fair");
    if (*alarm)
        printf(" The run had %s.", alarm);
    if (repetitions < FEWEST_REPETITIONS)
        printf(" Under %d repetitions, a gap of less than %gx is a tie.", FEWEST_REPETITIONS,
               UNTESTED_GAP);
    else
        printf(" Samples spread by %.1f%%; a gap under %g%%, or within the noise, is a tie.",
               100 * spread, 100 * INTERLEAVED_FLOOR);
    cJSON_ArrayForEach (warning, warnings) {
        if (cJSON_IsString(warning))
            printf(" %s", text_visible(warning->valuestring));
    }
    putchar('\n');
}

void summary_print_verdict(const struct results *results, const struct table_style *style)
{
    g_autoptr(GPtrArray) contests = cases_contests(results->cases);
    print_winner(contests, style);
    print_trust(results, contests);
}

static bool wins(const char *kernel, const GPtrArray *contest)
{
    g_autoptr(GPtrArray) ranking = contest_ranking(contest);
    const struct result_case *own = contest_find(ranking, kernel);
    return own && ranking_place(ranking, own) == 1;
}

static void print_lines(const GPtrArray *contests, const struct table_style *style)
{
    struct columns *table = columns_create("also run\tfastest\t>ns/vertex\t>us/frame\t>speed-up");
    for (guint i = 0; i < contests->len; i++) {
        g_autoptr(GPtrArray) ranking = contest_ranking(contests->pdata[i]);
        g_autoptr(GPtrArray) winners = winners_of(ranking);
        const struct result_case *best = ranking->pdata[0];
        const struct result_case *baseline = table_baseline(contests->pdata[i], style);
        columns_cell(table, "%s", case_brief(best, 0));
        columns_cell(table, "%s",
                     winners->len > 3 ? phrase("%u tie", winners->len) : text_list(winners));
        columns_cell(table, "%.3f", best->ns_per_vertex);
        columns_cell(table, "%.1f", best->real_ns / 1000);
        columns_cell(table, "%s",
                     best == baseline ? "-"
                                      : phrase("%s over %s", table_speedup(best, baseline),
                                               case_label(baseline)));
    }
    columns_print(table, "  ", stdout);
}

/* A line for each contest from `first` on. Where there is no room for all, those come first that
 * the main ranking's winner did not win. */
static void print_others(const GPtrArray *contests, guint first, guint room, const char *winner,
                         const struct table_style *style)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    guint won = 0, others = contests->len - first;
    for (guint i = first; i < contests->len; i++) {
        bool alike = others > room && wins(winner, contests->pdata[i]);
        won += alike;
        if (!alike && shown->len < room)
            g_ptr_array_add(shown, contests->pdata[i]);
    }
    if (others)
        putchar('\n');
    print_lines(shown, style);
    if (shown->len < others)
        printf("  %u more, and %s is fastest or tied in %u of them: --tables prints them all\n",
               others - shown->len, text_visible(winner), won);
}

static void print_main_ranking(const struct results *results, const struct table_style *style)
{
    g_autoptr(GPtrArray) contests = cases_contests(results->cases);
    const GPtrArray *head = contests->pdata[0];
    struct mean mean = mean_create(contests, head, false);
    if (mean.count > 1)
        table_print_ranking(mean_title(&mean), mean.cases, style);
    else
        table_print_group(head, style);
    int room = RANKING_LINES - 2 * TITLE_LINES - (int)head->len;
    g_autoptr(GPtrArray) ranking = contest_ranking(mean.cases);
    print_others(contests, mean.count == 1, (guint)MAX(room, FEWEST_OTHERS),
                 case_at(ranking, 0)->keys.kernel, style);
    g_ptr_array_unref(mean.cases);
}

static const char *group_key(const struct result_case *result, G_GNUC_UNUSED unsigned argument)
{
    return result->keys.group;
}

static const char *reason_key(const struct result_case *result, G_GNUC_UNUSED unsigned argument)
{
    return result->reason;
}

static void print_declines(const struct results *results)
{
    g_autoptr(GPtrArray) declined = g_ptr_array_new();
    for (guint i = 0; i < results->skipped->len; i++)
        if (case_at(results->skipped, i)->status == STATUS_DECLINED)
            g_ptr_array_add(declined, results->skipped->pdata[i]);
    g_autoptr(GPtrArray) reasons = cases_split(declined, reason_key, 0);
    for (guint i = 0; i < MIN(reasons->len, MOST_DECLINES); i++) {
        g_autoptr(GPtrArray) by_kernel = cases_by_kernel(reasons->pdata[i]);
        g_autoptr(GPtrArray) kernels = contests_kernels(by_kernel);
        puts(text_visible(
            phrase("%s declined: %s", text_list(kernels), case_at(reasons->pdata[i], 0)->reason)));
    }
    if (reasons->len > MOST_DECLINES)
        puts("More cases were declined: --tables lists them.");
}

void summary_print_rankings(const struct results *results, const struct table_style *style)
{
    g_autoptr(GPtrArray) groups = cases_split(results->cases, group_key, 0);
    guint lines = results->cases->len + TITLE_LINES * groups->len;
    /* Means over two datasets add half as much again. */
    if (groups->len <= 1 || lines + lines / groups->len <= RANKING_LINES) {
        for (guint i = 0; i < groups->len; i++)
            table_print_group(groups->pdata[i], style);
        table_print_means(results->cases, style);
    } else {
        print_main_ranking(results, style);
    }
    print_declines(results);
}
