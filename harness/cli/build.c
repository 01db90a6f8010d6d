#include "harness/track/build.h"

#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/cli/gate.h"
#include "harness/track/git.h"
#include "support/watchdog.h"

#define SHOWN_LOG_BYTES 4000

int command_build(int argc, char **argv)
{
    g_autofree char *folder = NULL, *command = NULL, *artifact = NULL;
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "A new folder to build in", "DIR"},
        RECIPE_FLAGS(command, artifact),
        {0},
    };
    cli_parse(&(struct usage){"COMMIT -o DIR",
                              "Builds libskinlab.so or a plugin at a commit of the repository that "
                              "you are in,\nand prints the library's path. Exits 1 if the commit "
                              "does not build.",
                              1, 1, flags, NULL},
              &argc, &argv);
    if (!folder || !*folder)
        return cli_error("name a new folder to build in with -o DIR");
    struct error error;
    struct recipe recipe = {command, artifact};
    const char *hash = recipe_settle(&recipe, &error) ? git_resolve(argv[1], &error) : NULL;
    g_autoptr(GString) log = g_string_new(NULL);
    watchdog_catch_interrupts();
    enum build_end end = hash ? build_commit(&recipe, hash, folder, log, &error) : BUILD_FAILED;
    if (end == BUILD_DONE) {
        printf("%s/%s\n", folder, recipe.artifact);
        return EXIT_FINE;
    }
    fputs(log->str + log->len - MIN(log->len, SHOWN_LOG_BYTES), stderr);
    cli_error("%s", error.message);
    return end == BUILD_BROKEN ? EXIT_FINDING : EXIT_BAD_INPUT;
}
