/* What the commands of `skinlab` share: exit codes, option parsing and messages. */
#ifndef HARNESS_CLI_CLI_H
#define HARNESS_CLI_CLI_H

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

enum exit_code {
    EXIT_FINE = 0,
    EXIT_FINDING = 1, /* a wrong kernel, a regression, a faulty rig */
    EXIT_BAD_INPUT = 2,
    EXIT_UNDECIDED = 3
};

struct command {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv); /* argv[0] is the command's name */
};

/* Runs the command that argv[1] names, from a list that ends in a zeroed entry. */
int cli_dispatch(const struct command *commands, int argc, char **argv);

struct usage {
    const char *operands; /* as shown in the help: "RIG -o DIR" */
    const char *summary;
    int least_operands;
    int most_operands;
    /* Each list ends in a zeroed entry. Take text as G_OPTION_ARG_FILENAME, which keeps its bytes
     * in every locale, and numbers as text for cli_count and cli_number. */
    const GOptionEntry *flags;
    const GOptionEntry *shared_flags; /* or NULL */
};

/* Leaves the operands in argv[1] onwards. Exits on --help, and on bad usage. */
void cli_parse(const struct usage *usage, int *argc, char ***argv);

/* A flag's value, or `fallback` where `text` is NULL. These exit with what the flag takes. */
guint64 cli_count(const char *flag, const char *text, guint64 least, guint64 most,
                  guint64 fallback);
double cli_number(const char *flag, const char *text, double least, double most, double fallback);
/* The index in `choices`, which ends in NULL; 0 where `text` is NULL. */
int cli_choice(const char *flag, const char *text, const char *const *choices);

/* Whether the path, in any case, ends in one of these: ".glb", or ".glb|.gltf". */
bool has_extension(const char *path, const char *extensions);

/* Both print a line on stderr. cli_error returns EXIT_BAD_INPUT. */
G_GNUC_PRINTF(1, 2) int cli_error(const char *format, ...);
G_GNUC_PRINTF(1, 2) void cli_warn(const char *format, ...);

/* For main(). If any of standard output is lost, the program says why as it ends, and exits 2. */
void cli_watch_output(void);

/* Prints on stdout, and frees. */
void cli_print_json(cJSON *json);

#endif
