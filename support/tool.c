#include "support/tool.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "support/text.h"

bool tool_find(const char *program, const char *package, struct error *error)
{
    g_autofree char *path = g_find_program_in_path(program);
    return path || FAIL(error, "%s is not installed%s", program,
                        package ? phrase(" (Debian package %s)", package) : "");
}

static void follow_parent(G_GNUC_UNUSED void *context)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

bool tool_run(const char *const *arguments, char **output, char **complaints, struct error *error)
{
    g_autoptr(GError) cause = NULL;
    int status;
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, the status would be lost */
    if (!g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, follow_parent, NULL,
                      output, complaints, &status, &cause))
        return FAIL(error, "%s", cause->message);
    if (WIFSIGNALED(status))
        return FAIL(error, "%s ended: %s", arguments[0], g_strsignal(WTERMSIG(status)));
    return status == 0 || FAIL(error, "%s exited with code %d", arguments[0], WEXITSTATUS(status));
}
