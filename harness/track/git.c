#include "harness/track/git.h"

#include <stdlib.h>

#include "support/text.h"
#include "support/tool.h"
#include "support/watchdog.h"

char *git_run(struct error *error, ...)
{
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    va_list arguments;
    va_start(arguments, error);
    for (const char *word = "git"; word; word = va_arg(arguments, const char *))
        g_ptr_array_add(command, (void *)word);
    va_end(arguments);
    g_ptr_array_add(command, NULL);

    g_autofree char *output = NULL, *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    /* A hook is given the index of the commit being made, which a checkout would overwrite. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "GIT_INDEX_FILE");
    if (!g_spawn_sync(NULL, (char **)command->pdata, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
                      &output, &complaint, &status, &cause))
        error_set(error, "cannot run git: %s", cause->message);
    else if (status != 0)
        error_set(error, "git: %s", watchdog_interrupted() ? "interrupted" : g_strchomp(complaint));
    else
        return g_strchomp(g_steal_pointer(&output));
    return NULL;
}

const char *git_resolve(const char *name, struct error *error)
{
    if (!tool_find("git", "git", error))
        return NULL;
    g_autofree char *folder = git_run(error, "rev-parse", "--git-dir", NULL);
    if (!folder) {
        error_prefix(error, "run this inside the repository");
        return NULL;
    }
    g_autofree char *hash = git_run(error, "rev-parse", "--verify", "--end-of-options",
                                    phrase("%s^{commit}", *name ? name : "HEAD"), NULL);
    if (!hash)
        error_set(error, "'%s' is not a commit here; a shallow clone must fetch it first", name);
    return g_intern_string(hash);
}

/* `end` and all its first parents, the oldest first. Only the last `count` are described. */
static GArray *first_parents(const char *end, guint count, struct error *error)
{
    g_autofree char *all =
        git_run(error, "rev-list", "--first-parent", "--reverse", end, "--", NULL);
    g_autofree char *described =
        all ? git_run(error, "rev-list", "--first-parent", "--reverse", "--encoding=UTF-8",
                      "--format=%cI %s", phrase("--max-count=%u", count), end, "--", NULL)
            : NULL;
    if (!described)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(described, -1);
    g_auto(GStrv) hashes = g_strsplit(all, "\n", -1), lines = g_strsplit(valid, "\n", -1);
    guint total = g_strv_length(hashes), bare = total - g_strv_length(lines) / 2;
    GArray *commits = g_array_new(FALSE, FALSE, sizeof(struct commit));
    for (guint i = 0; i < total; i++) {
        struct commit commit = {g_intern_string(hashes[i]), "", "", .position = (int)i};
        if (i >= bare) {
            const char *line = lines[2 * (i - bare) + 1]; /* each follows a line with its hash */
            int date = (int)strcspn(line, " ");
            commit.date = phrase("%.*s", date, line);
            commit.subject = g_intern_string(line + date + (line[date] != '\0'));
        }
        g_array_append_val(commits, commit);
    }
    return commits;
}

/* Without a commit in common, nothing tells where a shallow clone's commits belong. */
static bool check_depth(const struct history *history, const GArray *commits, struct error *error)
{
    g_autofree char *shallow = git_run(error, "rev-parse", "--is-shallow-repository", NULL);
    bool placed = history->commits->len == 0 || g_strcmp0(shallow, "true") != 0;
    for (guint i = commits->len; !placed && i-- > 0;)
        placed = history_find(history, g_array_index(commits, struct commit, i).hash) >= 0;
    return placed || FAIL(error, "this shallow clone does not reach the history's commits: run "
                                 "git fetch --unshallow");
}

bool git_add_range(struct history *history, const char *range, const char *ends[2],
                   warning_sink *warn, struct error *error)
{
    if (strstr(range, "..."))
        return FAIL(error, "write the range as BASE..END, with two dots");
    const char *dots = strstr(range, "..");
    const char *base =
        git_resolve(dots ? phrase("%.*s", (int)(dots - range), range) : range, error);
    const char *end = base && dots ? git_resolve(dots + 2, error) : base;
    g_autofree char *counted = end ? git_run(error, "rev-list", "--first-parent", "--count",
                                             phrase("%s..%s", base, end), "--", NULL)
                                   : NULL;
    guint count = counted ? 1 + (guint)strtoul(counted, NULL, 10) : 0;
    g_autoptr(GArray) commits = counted ? first_parents(end, count, error) : NULL;
    if (!commits)
        return false;
    if ((count == 1 && base != end) || count > commits->len)
        return FAIL(error, "in %s, the second commit does not come after the first", range);
    ends[0] = g_array_index(commits, struct commit, commits->len - count).hash;
    ends[1] = end;
    if (ends[0] != base)
        warn("the base of %s is on another branch, so the range starts at %.12s, where they part",
             range, ends[0]);
    return check_depth(history, commits, error) &&
           history_add_commits(history, commits, count, error);
}
