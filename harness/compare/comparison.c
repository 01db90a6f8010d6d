#include "harness/compare/comparison.h"

#include <fnmatch.h>
#include <math.h>

const char *const side_names[SIDES] = {"BASE", "NEW"};
const char *const verdict_names[VERDICT_COUNT] = {"wrong",  "missing", "slower", "undecided",
                                                  "faster", "same",    "skipped"};

struct compared_case *comparison_add(struct comparison *comparison, const struct case_keys *keys)
{
    struct compared_case compared = {
        .keys = *keys,
        .verdict = VERDICT_UNDECIDED,
        .reason = "",
        .change = {NAN, NAN, NAN},
        .ns_per_vertex = {NAN, NAN},
    };
    if (!comparison->cases)
        comparison->cases = g_array_new(FALSE, FALSE, sizeof compared);
    g_array_append_val(comparison->cases, compared);
    return &g_array_index(comparison->cases, struct compared_case, comparison->cases->len - 1);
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

static bool blame(struct compared_case *compared, enum verdict verdict,
                  const struct side_status sides[SIDES], enum side side)
{
    g_autofree char *reason =
        sides[side].status == STATUS_ABSENT
            ? g_strdup_printf("not in %s", side_names[side])
            : g_strdup_printf("%s %s: %s", side_names[side], status_names[sides[side].status],
                              sides[side].reason);
    compared->verdict = verdict;
    compared->change = (struct interval){NAN, NAN, NAN};
    compared->reason = g_intern_string(reason);
    return true;
}

bool judge_statuses(struct compared_case *compared, const struct side_status sides[SIDES])
{
    for (int side = NEW; side >= BASE; side--)
        if (status_is_finding(sides[side].status))
            return blame(compared, VERDICT_WRONG, sides, side);
    if (sides[BASE].status != STATUS_MEASURED)
        return blame(compared, VERDICT_SKIPPED, sides, BASE);
    if (sides[NEW].status != STATUS_MEASURED)
        return blame(compared, VERDICT_MISSING, sides, NEW);
    return false;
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

bool case_is_allowed(const struct comparison *comparison, const struct compared_case *compared)
{
    return (compared->verdict == VERDICT_SLOWER || compared->verdict == VERDICT_UNDECIDED) &&
           case_matches(&compared->keys, comparison->allow);
}

enum outcome case_outcome(const struct comparison *comparison, const struct compared_case *compared)
{
    if (compared->verdict > VERDICT_UNDECIDED || case_is_allowed(comparison, compared))
        return OUTCOME_PASS;
    return compared->verdict == VERDICT_UNDECIDED ? OUTCOME_UNDECIDED : OUTCOME_FAIL;
}

enum outcome comparison_outcome(const struct comparison *comparison)
{
    enum outcome worst = comparison->partial ? OUTCOME_UNDECIDED : OUTCOME_PASS;
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++)
        worst = MAX(worst, case_outcome(comparison, compared));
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
