#include "harness/report/mean.h"

#include "harness/report/slices.h"
#include "harness/results/timing.h"
#include "support/text.h"

static bool same_kernels(const GPtrArray *a, const GPtrArray *b)
{
    bool same = a->len == b->len;
    for (guint i = 0; same && i < a->len; i++)
        same = case_label(a->pdata[i]) == case_label(b->pdata[i]);
    return same;
}

struct mean mean_create(const GPtrArray *contests, const GPtrArray *head, bool generated)
{
    const struct result_case *first = head->pdata[0];
    const char *settings = case_about(first, SETTING_DATASET);
    struct mean mean = {g_ptr_array_new_with_free_func((GDestroyNotify)result_case_free), 0,
                        case_about(first, 0), case_brief(first, 0), NULL};
    g_autoptr(GPtrArray) rigs = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    for (guint i = 0; i < contests->len; i++) {
        const GPtrArray *contest = contests->pdata[i];
        const struct result_case *other = contest->pdata[0];
        bool apart = !generated && (case_is_generated(first) || case_is_generated(other));
        if (contest != head && (apart || case_about(other, SETTING_DATASET) != settings))
            continue;
        if (same_kernels(contest, head)) {
            g_ptr_array_add(rigs, (void *)contest);
            g_ptr_array_add(names, (void *)other->keys.dataset);
        } else {
            g_ptr_array_add(left_out, (void *)other->keys.dataset);
        }
    }
    mean.count = rigs->len;
    if (left_out->len)
        mean.left_out = phrase("%s (%s)", text_plural(left_out->len, "rig"), text_list(left_out));
    if (rigs->len > 1) {
        mean.brief = phrase("%u rigs (geometric mean)%s", rigs->len, settings);
        mean.about = phrase("geometric mean over %s%s", text_list(names), settings);
    }
    for (guint k = 0; k < head->len; k++) {
        g_autoptr(GPtrArray) cases = g_ptr_array_new();
        for (guint i = 0; i < rigs->len; i++)
            g_ptr_array_add(cases, (void *)case_at(rigs->pdata[i], k));
        g_ptr_array_add(mean.cases, timing_mean(cases));
    }
    return mean;
}

const char *mean_title(const struct mean *mean)
{
    return phrase("Geometric mean over %u datasets%s%s", mean->count,
                  case_about(mean->cases->pdata[0], SETTING_DATASET | SETTING_THREADS),
                  mean->left_out ? phrase("; not every kernel ran %s", mean->left_out) : "");
}
