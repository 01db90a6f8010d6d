#include "harness/track/build.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/track/git.h"
#include "support/clock.h"
#include "support/text.h"
#include "support/watchdog.h"

#define MOST_LOG_BYTES (1 << 20)
#define GRACE_SECONDS 2

bool recipe_settle(struct recipe *recipe, struct error *error)
{
    if (!recipe->command && !recipe->artifact) {
        *recipe = (struct recipe){"meson setup -Ddebug=false -Dtransformer=disabled "
                                  "-Dtests=disabled -Dharness=disabled build && ninja -C build",
                                  "build/kernels/libskinlab.so"};
        return true;
    }
    if (!recipe->command || !recipe->artifact)
        return FAIL(error, "--build and --artifact go together");
    return (*recipe->artifact && !g_path_is_absolute(recipe->artifact)) ||
           FAIL(error, "--artifact is a path from the top of the repository");
}

const char *short_digest(const char *text)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return phrase("%.16s", digest);
}

const char *recipe_digest(const struct recipe *recipe, const char *salt)
{
    return short_digest(phrase("%s\n%s\n%s", recipe->command, recipe->artifact, salt));
}

/* In a group of its own, so that an interrupt can end the compilers too. */
static void prepare_child(G_GNUC_UNUSED void *context)
{
    setpgid(0, 0);
    dup2(STDOUT_FILENO, STDERR_FILENO);
}

static bool read_some(int output, GString *log)
{
    char chunk[65536];
    ssize_t count = read(output, chunk, sizeof chunk);
    g_string_append_len(log, chunk, MAX(count, 0));
    if (log->len > MOST_LOG_BYTES)
        g_string_erase(log, 0, MOST_LOG_BYTES / 2);
    return count > 0;
}

/* It waits for the command and not for the pipe, which a compiler's server may hold open. */
static enum build_end run_command(const char *command, const char *folder, GString *log,
                                  struct error *error)
{
    g_autoptr(GError) cause = NULL;
    GPid child;
    int output, status = 0;
    /* Inside a hook, these would turn the build's git commands on the user's own checkout. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "GIT_INDEX_FILE");
    environment = g_environ_unsetenv(g_environ_unsetenv(environment, "GIT_DIR"), "GIT_WORK_TREE");
    if (!g_spawn_async_with_pipes(folder, (char *[]){"bash", "-c", (char *)command, NULL},
                                  environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                  prepare_child, NULL, &child, NULL, &output, NULL, &cause)) {
        error_set(error, "cannot run bash: %s", cause->message);
        return BUILD_FAILED;
    }
    fcntl(output, F_SETFL, O_NONBLOCK);
    for (double kill_time = INFINITY; waitpid(child, &status, WNOHANG) == 0;) {
        if (poll(&(struct pollfd){output, POLLIN, 0}, 1, 50) > 0 && !read_some(output, log))
            g_usleep(1000);
        /* Gently first, since only ninja can end the compilers that it has put in other groups. */
        if (watchdog_interrupted() && isinf(kill_time)) {
            kill(-child, SIGTERM);
            kill_time = seconds_now() + GRACE_SECONDS;
        }
        if (seconds_now() > kill_time)
            kill(-child, SIGKILL);
    }
    while (log->len < MOST_LOG_BYTES / 2 && read_some(output, log))
        continue;
    close(output);
    error_set(error, watchdog_interrupted() ? "interrupted" : "the build command failed");
    return watchdog_interrupted() ? BUILD_FAILED : status ? BUILD_BROKEN : BUILD_DONE;
}

/* git trips over a worktree that another run is adding or removing. Close the result. */
static int lock_worktrees(void)
{
    g_autofree char *folder = git_run(&(struct error){0}, "rev-parse", "--git-common-dir", NULL);
    int lock = folder ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    flock(lock, LOCK_EX);
    return lock;
}

/* The tree stays where it was built, since a library may look for another by its full path. */
static bool leave_repository(const char *folder, bool keep, struct error *error)
{
    const char *aside = phrase("%s.%d", folder, getpid());
    bool kept = keep && rename(folder, aside) == 0;
    int lock = lock_worktrees();
    g_free(git_run(&(struct error){0}, "worktree", "remove", "--force", "--force", folder, NULL));
    close(lock);
    if (keep && !(kept && rename(aside, folder) == 0))
        return FAIL(error, "cannot move %s: %s", folder, g_strerror(errno));
    if (keep)
        remove(phrase("%s/.git", folder));
    return true;
}

enum build_end build_commit(const struct recipe *recipe, const char *hash, const char *folder,
                            GString *log, struct error *error)
{
    g_autofree char *top = g_canonicalize_filename(folder, NULL);
    if (g_file_test(top, G_FILE_TEST_EXISTS)) {
        error_set(error, "%s exists already: name a new folder", folder);
        return BUILD_FAILED;
    }
    int lock = lock_worktrees();
    /* --force takes the place of a worktree that was killed before it was removed. */
    g_autofree char *said = git_run(error, "-c", "core.hooksPath=/dev/null", "worktree", "add",
                                    "--force", "--force", "--detach", top, hash, NULL);
    close(lock);
    if (!said) {
        error_prefix(error, "cannot check out %.12s", hash);
        return BUILD_FAILED;
    }
    enum build_end end = run_command(recipe->command, top, log, error);
    if (end == BUILD_DONE &&
        !g_file_test(phrase("%s/%s", top, recipe->artifact), G_FILE_TEST_IS_REGULAR)) {
        error_set(error, "the build left no %s", recipe->artifact);
        end = BUILD_BROKEN;
    }
    return leave_repository(top, end == BUILD_DONE, error) ? end : BUILD_FAILED;
}
