#include "harness/cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/columns.h"
#include "support/flag.h"

G_GNUC_PRINTF(2, 0) static void say(const char *kind, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    fprintf(stderr, "%s: %s: %s\n", g_get_prgname(), kind, text);
}

int cli_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("error", format, arguments);
    va_end(arguments);
    return EXIT_BAD_INPUT;
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("warning", format, arguments);
    va_end(arguments);
}

static int output_errno;
static pid_t output_owner;

/* stdio remembers that a write failed, but not why. */
static ssize_t write_output(G_GNUC_UNUSED void *cookie, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(STDOUT_FILENO, bytes + done, size - done);
        if (count < 0 && errno != EINTR) {
            output_errno = errno;
            return 0;
        }
        done += (size_t)MAX(count, 0);
    }
    return (ssize_t)size;
}

static void check_output(void)
{
    fflush(stdout);
    if (output_errno && getpid() == output_owner)
        _exit(cli_error("cannot write to standard output: %s", g_strerror(output_errno)));
}

void cli_watch_output(void)
{
    /* Or the first file to be opened would take a closed stream's place, and its text. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_output});
    setvbuf(stdout, NULL, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, BUFSIZ);
    output_owner = getpid();
    atexit(check_output);
}

void cli_print_json(cJSON *json)
{
    char *text = cJSON_Print(json);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(json);
}

static void list_commands(FILE *stream, const struct command *commands)
{
    fprintf(stream, "Usage: %s COMMAND ...\n\n", g_get_prgname());
    struct columns *table = columns_create("\t");
    for (; commands->name; commands++) {
        columns_cell(table, "%s", commands->name);
        columns_cell(table, "%s", commands->summary);
    }
    columns_print(table, "  ", stream);
    fprintf(stream, "\n`%s COMMAND --help` lists a command's flags.\n", g_get_prgname());
}

int cli_dispatch(const struct command *commands, int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    if (g_strv_contains((const char *[]){"-h", "--help", "help", NULL}, name)) {
        list_commands(stdout, commands);
        return EXIT_FINE;
    }
    for (const struct command *command = commands; command->name; command++) {
        if (strcmp(command->name, name) == 0) {
            g_autofree char *program = g_strjoin(" ", g_get_prgname(), name, NULL);
            g_set_prgname(program);
            return command->run(argc - 1, argv + 1);
        }
    }
    if (argc > 1)
        cli_error("unknown command '%s'", name);
    list_commands(stderr, commands);
    return EXIT_BAD_INPUT;
}

static void append_flag_names(GString *names, const GOptionEntry *flags)
{
    for (; flags && flags->long_name; flags++)
        if (!(flags->flags & G_OPTION_FLAG_HIDDEN))
            g_string_append_printf(names, " --%s", flags->long_name);
}

/* Returns false after saying why. */
G_GNUC_PRINTF(2, 3) static bool refuse_usage(const struct usage *usage, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("error", format, arguments);
    va_end(arguments);
    g_autoptr(GString) names = g_string_new(NULL);
    append_flag_names(names, usage->flags);
    append_flag_names(names, usage->shared_flags);
    fprintf(stderr, "Usage: %s %s\nFlags:%s --help\n", g_get_prgname(), usage->operands,
            names->str);
    return false;
}

static bool parse(const struct usage *usage, int *argc, char ***argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
    g_option_context_set_summary(context, usage->summary);
    g_option_context_add_main_entries(context, usage->flags, NULL);
    if (usage->shared_flags)
        g_option_context_add_main_entries(context, usage->shared_flags, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error))
        return refuse_usage(usage, "%s", error->message);

    /* GLib leaves "--" in place when an operand after it starts with a dash. */
    for (int i = 1; i < *argc; i++) {
        if (strcmp((*argv)[i], "--") == 0) {
            memmove(*argv + i, *argv + i + 1, (size_t)(*argc - i) * sizeof **argv);
            --*argc;
            break;
        }
    }
    if (*argc - 1 < usage->least_operands)
        return refuse_usage(usage, "an argument is missing");
    if (*argc - 1 > usage->most_operands)
        return refuse_usage(usage, "unexpected argument '%s'", (*argv)[usage->most_operands + 1]);
    return true;
}

void cli_parse(const struct usage *usage, int *argc, char ***argv)
{
    if (!parse(usage, argc, argv))
        exit(EXIT_BAD_INPUT);
}

guint64 cli_count(const char *flag, const char *text, guint64 least, guint64 most, guint64 fallback)
{
    size_t count = fallback;
    struct error error;
    if (text && !flag_count(flag + strspn(flag, "-"), text, least, most, &count, &error))
        exit(cli_error("%s", error.message));
    return count;
}

double cli_number(const char *flag, const char *text, double least, double most, double fallback)
{
    struct error error;
    if (text && !flag_number(flag + strspn(flag, "-"), text, "", least, most, &fallback, &error))
        exit(cli_error("%s", error.message));
    return fallback;
}

int cli_choice(const char *flag, const char *text, const char *const *choices)
{
    size_t index = 0;
    struct error error;
    if (text && !flag_choice(flag + strspn(flag, "-"), text, choices, &index, &error))
        exit(cli_error("%s", error.message));
    return (int)index;
}

bool has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *own = g_ascii_strdown(dot ? dot : "", -1);
    g_auto(GStrv) choices = g_strsplit(extensions, "|", -1);
    return g_strv_contains((const char *const *)choices, own);
}
