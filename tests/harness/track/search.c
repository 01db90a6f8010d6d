/* Drives the search with made-up comparisons, whose truth is known. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "datasets/generate/prng.h"
#include "harness/track/history_file.h"
#include "harness/track/search.h"
#include "harness/track/trend.h"
#include "support/text.h"

enum { COMMITS = 201, STEP_AT = 111 };

struct project {
    double costs[COMMITS]; /* 0 where it does not build */
    struct history *history;
    struct prng prng;
    size_t tasks[TASK_COUNT + 1];
};

static const char *hash_of(int commit)
{
    return phrase("%040d", commit);
}

static struct project project_create(double drift, double step)
{
    struct project project = {{1}, history_create(), {1}, {0}};
    project.history->threshold = 1;
    for (int i = 1; i < COMMITS; i++)
        project.costs[i] = project.costs[i - 1] * (1 + (i == STEP_AT ? step : drift) / 100);
    return project;
}

static struct timeline *timeline_of(const struct project *project)
{
    struct case_keys keys = {.name = phrase("k/d"),
                             .group = "d",
                             .kernel = "k",
                             .method = "linear",
                             .dataset = "d",
                             .vertices = 1,
                             .job = job_default(),
                             .threads_requested = 1,
                             .workers = 1};
    return history_timeline(project->history, &keys);
}

/* Each estimate is up to 0.1% off, and its interval holds the truth. */
static void answer(struct project *project, const struct task *task)
{
    struct compared_case compared = compared_case_start(&timeline_of(project)->keys);
    double costs[SIDES];
    const char *unbuilt[SIDES];
    for (int side = BASE; side < SIDES; side++) {
        costs[side] = project->costs[g_ascii_strtoll(task->commits[side], NULL, 10)];
        unbuilt[side] = costs[side] > 0 ? NULL : "no compiler";
        compared.sides[side] =
            (struct side_status){unbuilt[side] ? STATUS_ABSENT : STATUS_MEASURED, ""};
    }
    if (!judge_statuses(&compared)) {
        double ratio =
            log(costs[NEW] / costs[BASE]) + 1e-5 * ((double)prng_below(&project->prng, 201) - 100);
        compared.change = interval_percent((struct interval){ratio, ratio - 0.002, ratio + 0.002});
        compared.verdict = judge_change(compared.change, 1);
    }
    search_record(timeline_of(project), task, &compared, unbuilt, phrase("a CPU"));
}

/* Through the file's JSON after `most` tasks, as after Ctrl-C. Returns how many it did. */
static size_t track(struct project *project, int first, int last, size_t most)
{
    struct error error;
    g_autoptr(GArray) commits = g_array_new(FALSE, FALSE, sizeof(struct commit));
    for (int i = 0; i <= last; i++)
        g_array_append_vals(commits, &(struct commit){hash_of(i), "", "", i, false}, 1);
    assert_true(history_add_commits(project->history, commits, (guint)(last - first + 1), &error));
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    struct search search = {hash_of(first), hash_of(last), {.threshold = 1}, 1, COUNT_STEPS, tried};
    size_t done = 0;
    for (struct task task;
         done < most && search_next(&search, project->history, timeline_of(project), &task);
         done++) {
        project->tasks[task.kind]++;
        if (task.kind == TASK_COUNT)
            search_record_count(timeline_of(project), &task, 7);
        else
            answer(project, &task);
    }
    g_autoptr(cJSON) json = history_to_json(project->history);
    char *text = cJSON_Print(json);
    g_autoptr(cJSON) stored = cJSON_Parse(text);
    history_free(project->history);
    project->history = history_from_json(stored, &error);
    assert_non_null(project->history);
    g_autoptr(cJSON) again = history_to_json(project->history);
    char *text_again = cJSON_Print(again);
    assert_true(g_str_equal(text, text_again));
    cJSON_free(text);
    cJSON_free(text_again);
    return done;
}

static enum outcome outcome_at(const struct project *project, int commit)
{
    return history_outcome(project->history, history_find(project->history, hash_of(commit)));
}

static void a_step_is_found_among_drifts_and_errors_do_not_pile_up(G_GNUC_UNUSED void **state)
{
    struct project project = project_create(0.3, 2);
    while (track(&project, 0, COMMITS - 1, 17) > 0)
        continue;
    g_auto(Trend) trend = trend_of(project.history, timeline_of(&project));
    assert_int_equal(trend.steps, 1);
    assert_true(level_is_step(&trend.levels[STEP_AT]));
    for (int i = 1; i < COMMITS; i++)
        assert_true(fabs((1 + trend.levels[i].total.centre / 100) / project.costs[i] - 1) <
                    0.00101);
    assert_true(fabs(trend.drift.centre - 100 * (pow(1.003, COMMITS - 2) - 1)) < 0.4);
    assert_int_equal(outcome_at(&project, COMMITS - 1), OUTCOME_FAIL);
    /* One comparison a commit and one for the step; counts for the ends and the step's sides. */
    assert_int_equal(project.tasks[TASK_LEVEL] + project.tasks[TASK_GATE], COMMITS);
    assert_int_equal(project.tasks[TASK_STEP], 1);
    assert_int_equal(project.tasks[TASK_COUNT], 4);
    history_free(project.history);
}

static void drift_fails_a_job_though_no_commit_would_fail_the_gate(G_GNUC_UNUSED void **state)
{
    struct project project = project_create(0.3, 0.3);
    for (int i = 0; i <= 12; i++) {
        track(&project, i, i, SIZE_MAX);
        int since = i <= 6 ? i : i - 6;
        if (since != 3 && since != 4) /* which lie on the threshold */
            assert_int_equal(outcome_at(&project, i), since < 3 ? OUTCOME_PASS : OUTCOME_FAIL);
        history_commit(project.history, i)->accepted = i == 6;
    }
    g_auto(Trend) trend = trend_of(project.history, timeline_of(&project));
    assert_int_equal(trend.steps, 0);
    assert_true(fabs(trend.total.centre - 3.66) < 0.25);
    history_free(project.history);
}

static void
an_anchor_that_stops_building_is_undecided_until_another_is_accepted(G_GNUC_UNUSED void **state)
{
    struct project project = project_create(0, 5);
    track(&project, STEP_AT - 3, STEP_AT - 2, SIZE_MAX);
    project.costs[STEP_AT - 3] = 0;
    track(&project, STEP_AT - 1, STEP_AT - 1, SIZE_MAX);
    assert_int_equal(outcome_at(&project, STEP_AT - 1), OUTCOME_UNDECIDED);
    history_commit(project.history, 2)->accepted = true;
    track(&project, STEP_AT, STEP_AT, SIZE_MAX);
    assert_int_equal(outcome_at(&project, STEP_AT), OUTCOME_FAIL);
    g_auto(Trend) trend = trend_of(project.history, timeline_of(&project));
    assert_true(fabs(trend.total.centre - 5) < 0.25);
    history_free(project.history);
}

static void ranges_in_any_order_and_with_any_gaps_give_the_truth(G_GNUC_UNUSED void **state)
{
    struct prng prng = {2};
    for (int trial = 0; trial < 30; trial++) {
        struct project project = project_create(0, 0);
        for (int i = 1; i < 20; i++)
            project.costs[i] = prng_below(&prng, 5) ? 1 + 0.1 * prng_below(&prng, 2) : 0;
        for (int run = 0; run < 6; run++) {
            int first = (int)prng_below(&prng, 16);
            assert_in_range(track(&project, first, first + (int)prng_below(&prng, 4), 100), 0, 99);
        }
        assert_in_range(track(&project, 0, 19, 200), 1, 199);
        g_auto(Trend) trend = trend_of(project.history, timeline_of(&project));
        for (int i = 1; i < 20; i++) {
            const struct level *level = &trend.levels[i];
            assert_int_equal(level_is_measured(level), project.costs[i] > 0);
            if (!level_is_measured(level))
                continue;
            assert_int_equal(level_is_step(level),
                             project.costs[i] != project.costs[level->previous]);
            assert_true(fabs(1 + level->total.centre / 100 - project.costs[i]) < 0.008);
        }
        history_free(project.history);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_found_among_drifts_and_errors_do_not_pile_up),
        cmocka_unit_test(drift_fails_a_job_though_no_commit_would_fail_the_gate),
        cmocka_unit_test(an_anchor_that_stops_building_is_undecided_until_another_is_accepted),
        cmocka_unit_test(ranges_in_any_order_and_with_any_gaps_give_the_truth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
