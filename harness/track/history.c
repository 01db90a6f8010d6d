#include "harness/track/history.h"

#include <math.h>

const char *const commit_status_names[] = {"measured", "unbuildable", "wrong", "missing", NULL};

static void timeline_free(void *timeline)
{
    g_hash_table_unref(((struct timeline *)timeline)->readings);
    g_free(timeline);
}

struct history *history_create(void)
{
    struct history history = {g_array_new(FALSE, FALSE, sizeof(struct commit)),
                              g_ptr_array_new_with_free_func(timeline_free), .selection = "",
                              .recipe = ""};
    return g_memdup2(&history, sizeof history);
}

void history_free(struct history *history)
{
    if (!history)
        return;
    g_array_unref(history->commits);
    g_ptr_array_unref(history->timelines);
    g_free(history);
}

int history_find(const struct history *history, const char *hash)
{
    int index = (int)history->commits->len - 1;
    while (index >= 0 && history_commit(history, index)->hash != hash)
        index--;
    return index;
}

static int by_position(const void *a, const void *b)
{
    int first = ((const struct commit *)a)->position, second = ((const struct commit *)b)->position;
    return (first > second) - (first < second);
}

/* A shallow clone counts positions from where it was cut off. */
static int position_offset(GHashTable *known, const GArray *commits)
{
    for (guint i = 0; i < commits->len; i++) {
        const struct commit *theirs = &g_array_index(commits, struct commit, i);
        const struct commit *ours = g_hash_table_lookup(known, theirs->hash);
        if (ours)
            return ours->position - theirs->position;
    }
    return 0;
}

bool history_add_commits(struct history *history, const GArray *commits, guint count,
                         struct error *error)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < (int)history->commits->len; i++)
        g_hash_table_insert(known, (void *)history_commit(history, i)->hash,
                            history_commit(history, i));
    int offset = position_offset(known, commits);
    g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(struct commit));
    for (guint i = 0; i < commits->len; i++) {
        struct commit commit = g_array_index(commits, struct commit, i);
        commit.position += offset;
        struct commit *same = g_hash_table_lookup(known, commit.hash), *there = NULL;
        guint index;
        if (g_array_binary_search(history->commits, &commit, by_position, &index))
            there = history_commit(history, (int)index);
        if (same != there)
            return FAIL(error,
                        "the history is of another branch: it has %.12s where this one has "
                        "%.12s. Keep a file for each branch, and start a new one after a rebase",
                        (there ? there : same)->hash, commit.hash);
        if (same)
            same->accepted |= commit.accepted;
        else if (i + count >= commits->len)
            g_array_append_val(added, commit);
    }
    g_array_append_vals(history->commits, added->data, added->len);
    g_array_sort(history->commits, by_position);
    return true;
}

struct timeline *history_timeline(struct history *history, const struct case_keys *keys)
{
    for (guint i = 0; i < history->timelines->len; i++)
        if (((struct timeline *)history->timelines->pdata[i])->keys.name == keys->name)
            return history->timelines->pdata[i];
    struct timeline *timeline = g_new(struct timeline, 1);
    *timeline = (struct timeline){*keys, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_ptr_array_add(history->timelines, timeline);
    return timeline;
}

struct reading *timeline_find(const struct timeline *timeline, const char *hash)
{
    return g_hash_table_lookup(timeline->readings, hash);
}

struct reading *timeline_reading(struct timeline *timeline, const char *hash)
{
    struct link none = {NULL, {NAN, NAN, NAN}, VERDICT_UNDECIDED, "", "", NAN, NAN};
    struct reading fresh = {.anchor = none, .previous = none, .instructions = NAN};
    if (!timeline_find(timeline, hash))
        g_hash_table_insert(timeline->readings, (void *)hash, g_memdup2(&fresh, sizeof fresh));
    return timeline_find(timeline, hash);
}

bool history_merge(struct history *into, const struct history *from, struct error *error)
{
    if (into->commits->len == 0)
        *into = (struct history){into->commits,   into->timelines, from->threshold,
                                 from->selection, from->recipe,    from->partial};
    if (!history_add_commits(into, from->commits, from->commits->len, error))
        return false;
    for (guint i = 0; i < from->timelines->len; i++) {
        const struct timeline *theirs = from->timelines->pdata[i];
        struct timeline *ours = history_timeline(into, &theirs->keys);
        GHashTableIter readings;
        g_hash_table_iter_init(&readings, theirs->readings);
        for (void *hash, *value; g_hash_table_iter_next(&readings, &hash, &value);) {
            const struct reading *their = value, *our = timeline_find(ours, hash);
            /* A runner that could not build a commit does not undo one that measured it. */
            bool our_built = our && our->status != COMMIT_UNBUILDABLE;
            bool their_built = their->status != COMMIT_UNBUILDABLE;
            if (!our || (our_built == their_built ? their->time > our->time : their_built))
                *timeline_reading(ours, hash) = *their;
        }
    }
    return true;
}
