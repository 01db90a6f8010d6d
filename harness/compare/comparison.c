#include "harness/compare/comparison.h"

#include <fnmatch.h>
#include <math.h>

#include "support/text.h"

/* Growth below these is not felt, whatever share of a small mesh's figures it is. */
#define LEAST_BIND_GROWTH_NS 1e6
#define LEAST_BYTES_GROWTH 16384

const char *const side_names[SIDES] = {"BASE", "NEW"};
const char *const verdict_names[VERDICT_COUNT + 1] = {"wrong",     "missing", "slower", "larger",
                                                      "undecided", "faster",  "same",   "skipped"};
const char *const outcome_names[] = {"pass", "undecided", "fail"};

struct compared_case compared_case_start(const struct case_keys *keys)
{
    return (struct compared_case){
        .keys = *keys,
        .verdict = VERDICT_UNDECIDED,
        .reason = "",
        .change = {NAN, NAN, NAN},
        .bind_change = {NAN, NAN, NAN},
        .ns_per_vertex = {NAN, NAN},
        .instructions = {NAN, NAN},
        .rare = NAN,
        .bind_ns = {NAN, NAN},
        .bound_bytes = {NAN, NAN},
    };
}

void comparison_add(struct comparison *comparison, const struct compared_case *compared)
{
    if (!comparison->cases)
        comparison->cases = g_array_new(FALSE, FALSE, sizeof *compared);
    struct compared_case added = *compared;
    /* Nothing excuses a wrong or a missing case. */
    added.allowed |= added.verdict >= VERDICT_SLOWER && added.verdict <= VERDICT_UNDECIDED &&
                     case_matches(&added.keys, comparison->allow);
    g_array_append_val(comparison->cases, added);
}

const struct compared_case *comparison_case(const struct comparison *comparison, size_t index)
{
    if (!comparison->cases || index >= comparison->cases->len)
        return NULL;
    return &g_array_index(comparison->cases, struct compared_case, index);
}

void comparison_clear(struct comparison *comparison)
{
    g_clear_pointer(&comparison->cases, g_array_unref);
}

enum verdict judge_change(struct interval change, double threshold)
{
    if (change.low > threshold)
        return VERDICT_SLOWER;
    if (change.high < -threshold)
        return VERDICT_FASTER;
    if (change.low >= -threshold && change.high <= threshold)
        return VERDICT_SAME;
    return VERDICT_UNDECIDED;
}

static bool blame(struct compared_case *compared, enum verdict verdict, enum side side)
{
    struct side_status culprit = compared->sides[side];
    compared->verdict = verdict;
    compared->change = (struct interval){NAN, NAN, NAN};
    compared->reason =
        culprit.status == STATUS_ABSENT
            ? phrase("not in %s", side_names[side])
            : phrase("%s %s: %s", side_names[side], status_names[culprit.status], culprit.reason);
    return true;
}

bool judge_statuses(struct compared_case *compared)
{
    const struct side_status *sides = compared->sides;
    for (int side = NEW; side >= BASE; side--)
        if (status_is_finding(sides[side].status))
            return blame(compared, VERDICT_WRONG, side);
    if (sides[BASE].status == STATUS_FAILED)
        return blame(compared, VERDICT_UNDECIDED, BASE);
    if (sides[BASE].status != STATUS_MEASURED)
        return blame(compared, VERDICT_SKIPPED, BASE);
    return sides[NEW].status != STATUS_MEASURED && blame(compared, VERDICT_MISSING, NEW);
}

static void worsen(struct compared_case *compared, enum verdict verdict, const char *reason)
{
    if (verdict >= compared->verdict)
        return;
    compared->verdict = verdict;
    compared->reason = reason;
}

void judge_figures(struct compared_case *compared, const struct rules *rules)
{
    compared->verdict = judge_change(compared->change, rules->threshold);
    compared->reason = "";
    if (rules->speed_excuses_bind && compared->change.centre < -rules->threshold)
        return;
    const double *ns = compared->bind_ns, *bytes = compared->bound_bytes;
    if (ns[NEW] - ns[BASE] > LEAST_BIND_GROWTH_NS &&
        compared->bind_change.centre > rules->bind_threshold)
        worsen(compared, judge_change(compared->bind_change, rules->bind_threshold),
               phrase("bind takes %s ms, up from %s", text_figure(ns[NEW] / 1e6),
                      text_figure(ns[BASE] / 1e6)));
    if (bytes[NEW] - bytes[BASE] >
        fmax(LEAST_BYTES_GROWTH, bytes[BASE] * rules->bytes_threshold / 100))
        worsen(compared, VERDICT_LARGER,
               phrase("the bound mesh takes %s, up from %s", text_bytes(bytes[NEW]),
                      text_bytes(bytes[BASE])));
}

bool case_matches(const struct case_keys *keys, char **globs)
{
    for (; globs && *globs; globs++)
        if (fnmatch(*globs, keys->kernel, 0) == 0 || fnmatch(*globs, keys->name, 0) == 0)
            return true;
    return false;
}

bool comparison_has_match(const struct comparison *comparison, char *glob)
{
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++)
        if (case_matches(&compared->keys, (char *[]){glob, NULL}))
            return true;
    return false;
}

enum outcome case_outcome(const struct compared_case *compared)
{
    if (compared->verdict > VERDICT_UNDECIDED || compared->allowed)
        return OUTCOME_PASS;
    return compared->verdict == VERDICT_UNDECIDED ? OUTCOME_UNDECIDED : OUTCOME_FAIL;
}

enum outcome comparison_outcome(const struct comparison *comparison)
{
    enum outcome worst = comparison->partial ? OUTCOME_UNDECIDED : OUTCOME_PASS;
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++)
        worst = MAX(worst, case_outcome(compared));
    return worst;
}

size_t comparison_count(const struct comparison *comparison, enum verdict verdict)
{
    size_t count = 0;
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++)
        count += compared->verdict == verdict;
    return count;
}
