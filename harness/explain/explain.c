#include "harness/explain/explain.h"

#include <math.h>

#include "harness/run/rating.h"
#include "support/text.h"
#include "support/tool.h"

/* Of the time, in instructions that Valgrind never saw. A little is normal: the C library has code
 * of its own for each CPU. */
#define MOST_UNCOUNTED_SHARE 0.3

struct gathering {
    const struct single *single;
    struct explanation *explanation;
    struct error error; /* from reading the results */
};

static void send_gap(const char *text)
{
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "gap", text);
    watchdog_send(message);
}

static bool time_and_sample(void *context, struct job_data *data,
                            const struct contender *contenders, struct error *error)
{
    const struct single *single = ((struct gathering *)context)->single;
    struct error no_counters;
    struct counters *counters =
        counters_open(data->workers->pool, data->workers->count, &no_counters);
    if (!counters)
        send_gap(phrase("no hardware counters: %s", no_counters.message));
    sample_cases(contenders, single->count, single->plan->repetitions, single->plan->min_time,
                 counters);
    counters_close(counters);
    struct results *results = results_create();
    for (size_t i = 0; i < single->count; i++) {
        if (contenders[i].result->status != STATUS_MEASURED)
            return true; /* and single_run says why */
        cJSON *profile =
            sampler_run(contenders[i].bound, contenders[i].result->real_ns * 1e-9, error);
        if (!profile)
            return false;
        watchdog_send(profile);
        g_ptr_array_add(results->cases, contenders[i].result);
    }
    watchdog_send(results_to_json(results));
    return true;
}

static void add_gap(struct explanation *explanation, const char *text)
{
    if (!g_ptr_array_find(explanation->gaps, text, NULL))
        g_ptr_array_add(explanation->gaps, (void *)text);
}

static void receive(void *context, const cJSON *message)
{
    struct gathering *gathering = context;
    struct explanation *explanation = gathering->explanation;
    if (cJSON_HasObjectItem(message, "gap"))
        add_gap(explanation, member_text(message, "gap"));
    else if (cJSON_HasObjectItem(message, "hits"))
        explanation->cases[explanation->count++].profile = profile_from_json(message);
    else
        explanation->results = results_from_json(message, &gathering->error);
}

static double uncounted_share(const struct findings *findings)
{
    double share = 0;
    const GArray *hits = findings->profile.hits, *places = findings->counts.places;
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        bool seen = false;
        for (guint j = 0; !seen && j < places->len; j++) {
            const struct executed *place = &g_array_index(places, struct executed, j);
            seen = place->address == hit->address && place->object == hit->object;
        }
        share += seen ? 0 : hit->share;
    }
    return share;
}

/* Valgrind hides AVX-512, and a kernel that asks the CPU then quietly takes other code. */
static bool check_same_code(struct findings *findings, struct error *reason)
{
    if (uncounted_share(findings) <= MOST_UNCOUNTED_SHARE)
        return true;
    counts_clear(&findings->counts);
    if (skinlab_cpu_features(findings->result->keys.job.max_isa) & SKINLAB_CPU_AVX512)
        return FAIL(reason, "it ran other code under Valgrind, which cannot run AVX-512; "
                            "--max-isa avx2 times and counts that code");
    return FAIL(reason, "it ran other code under Valgrind than when it was timed");
}

static void look_closer(const struct single *single, size_t index, struct explanation *explanation)
{
    struct findings *findings = &explanation->cases[index];
    struct error reason;
    if (!tool_find("valgrind", "valgrind", &reason))
        add_gap(explanation, phrase("no counts of instructions, loads, stores and branches: %s",
                                    reason.message));
    else if (!count_kernel(single->plan, single->group, single->cases[index].kernel,
                           &findings->counts, &reason) ||
             !check_same_code(findings, &reason))
        add_gap(explanation, phrase("no counts for %s: %s", findings->title, reason.message));
    if (!hot_loop_find(findings->profile.hits, findings->counts.places, &findings->loop, &reason))
        add_gap(explanation, phrase("no assembly: %s", reason.message));
    else if (findings->loop.core.end && !mca_run(&findings->loop, &findings->mca, &reason))
        add_gap(explanation, phrase("no model of the hot loop: %s", reason.message));
}

static void rate(const struct single *single, const struct results *results)
{
    struct limits *limits = limits_create(single->sweep.topology);
    for (guint i = 0; i < results->cases->len; i++)
        rating_challenge(limits, results->cases->pdata[i]);
    for (guint i = 0; i < results->cases->len; i++)
        rate_case(limits, results->cases->pdata[i]);
    limits_free(limits);
}

bool explain(struct single *single, bool with_limits, struct explanation *explanation,
             struct error *error)
{
    explanation->gaps = g_ptr_array_new();
    struct gathering gathering = {single, explanation, {"the child sent no results"}};
    if (!single_run(single, time_and_sample, receive, &gathering, error))
        return false;
    if (!explanation->results)
        return FAIL(error, "%s", gathering.error.message);
    if (with_limits)
        rate(single, explanation->results);
    for (size_t i = 0; i < explanation->count; i++) {
        struct findings *findings = &explanation->cases[i];
        findings->result = explanation->results->cases->pdata[i];
        findings->title = single_title(&findings->result->keys);
        counts_clear(&findings->counts);
        look_closer(single, i, explanation);
    }
    return true;
}

void explanation_clear(struct explanation *explanation)
{
    for (size_t i = 0; i < explanation->count; i++) {
        struct findings *findings = &explanation->cases[i];
        g_clear_pointer(&findings->profile.hits, g_array_unref);
        g_clear_pointer(&findings->loop.instructions, g_array_unref);
        counts_clear(&findings->counts);
    }
    g_clear_pointer(&explanation->results, results_free);
    g_clear_pointer(&explanation->gaps, g_ptr_array_unref);
}

double findings_instructions(const struct findings *findings)
{
    return findings->counts.places ? findings->counts.per_vertex[EVENT_INSTRUCTIONS]
                                   : per_vertex(findings, findings->result->instructions);
}
