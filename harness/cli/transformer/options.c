#include "harness/cli/transformer/options.h"

#include "support/guard.h"
#include "support/number.h"
#include "support/pool.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RUNS = 100000000 };

enum flag { MESH, WEIGHTS, INVERSE_BINDS, POSE, OUTPUT, STATS, BENCH, KERNEL, THREADS, FLAG_COUNT };

static const struct {
    const char *name, *value, *help;
} flags[FLAG_COUNT] = {
    [MESH] = {"--mesh", "M.obj", "The mesh in its bind pose"},
    [WEIGHTS] = {"--bones-weights", "W.json", "Joints and weights, an entry per 'v' line"},
    [INVERSE_BINDS] = {"--inverse-bind-pose", "B.json", "A column-major matrix per joint"},
    [POSE] = {"--new-pose", "P.json", "A global, column-major matrix per joint"},
    [OUTPUT] = {"--output", "OUT.obj", "Where to write the posed mesh"},
    [STATS] = {"--stats", "STATS.json", "Where to write the time of each stage"},
    [BENCH] = {"--bench", "N", "Skin N times, and add a summary to the stats"},
    [KERNEL] = {"--kernel", "NAME", "The kernel that skins (default: auto)"},
    [THREADS] = {"--threads", "N", "Threads that skin, or max (default: 1)"},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: transformer --mesh M.obj --bones-weights W.json --inverse-bind-pose B.json\n"
          "                   --new-pose P.json --output OUT.obj --stats STATS.json\n"
          "                   [--bench N] [--kernel NAME] [--threads N]\n\n",
          stream);
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        fprintf(stream, "  %-19s %-10s  %s\n", flags[flag].name, flags[flag].value,
                flags[flag].help);
    fprintf(stream, "  %-30s  %s\n\nKernels:", "-h, --help", "Show this text");
    for (const skinlab_kernel *const *kernel = skinlab_kernels(SKINLAB_ABI_VERSION); *kernel;
         kernel++)
        fprintf(stream, " %s", (*kernel)->name);
    fputs(" threaded\n", stream);
}

int status_after_printing(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    fprintf(stderr, "Error: cannot write to standard output: %s\n", strerror(errno));
    return 2;
}

PRINTF_LIKE(1, 2) static _Noreturn void exit_with_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("Error: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs("\n\n", stderr);
    print_usage(stderr);
    exit(EXIT_FAILURE);
}

/* Of `--flag` or `--flag=value`; FLAG_COUNT for anything else. */
static int find_flag(const char *argument)
{
    size_t length = strcspn(argument, "=");
    int flag = 0;
    while (flag < FLAG_COUNT &&
           (strlen(flags[flag].name) != length || strncmp(flags[flag].name, argument, length) != 0))
        flag++;
    return flag;
}

/* Not getopt_long, which takes abbreviations that the original refuses. */
static void collect_values(int argc, char **argv, const char *values[FLAG_COUNT])
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "-h") == 0 || strcmp(argv[i], "--help") == 0) {
            print_usage(stdout);
            exit(status_after_printing());
        }
        int flag = find_flag(argv[i]);
        if (flag == FLAG_COUNT)
            exit_with_usage("unknown flag '%s'", argv[i]);
        const char *equals = strchr(argv[i], '=');
        bool follows = i + 1 < argc && find_flag(argv[i + 1]) == FLAG_COUNT;
        values[flag] = equals ? equals + 1 : follows ? argv[++i] : "";
        if (!*values[flag])
            exit_with_usage("missing value for %s", flags[flag].name);
    }
    for (int flag = 0; flag <= STATS; flag++)
        if (!values[flag])
            exit_with_usage("missing required flag %s", flags[flag].name);
}

/* The posed mesh may replace the mesh, and nothing else may replace anything. */
static void check_outputs(const char *values[FLAG_COUNT])
{
    struct error error;
    guard_start();
    bool apart = true;
    for (int input = MESH; input <= POSE; input++)
        apart = apart && guard_input(values[input], &error);
    apart = apart && guard_claim(values[STATS], &error);
    guard_allow_update(values[MESH]);
    if (!apart || !guard_claim(values[OUTPUT], &error))
        exit_with_usage("%s", error.message);
}

static size_t parse_count(enum flag flag, const char *text, int most)
{
    const char *end = text + strlen(text);
    int64_t count = 0;
    if (number_parse_integer(text, end, &count) != end || count < 1 || count > most)
        exit_with_usage("%s must be a positive integer of up to %d, not '%s'", flags[flag].name,
                        most, text);
    return (size_t)count;
}

static size_t count_cpus(void)
{
#if defined(_WIN32)
    long count = pthread_num_processors_np();
#elif defined(__linux__)
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count > 1 ? (size_t)count : 1;
}

struct options options_parse(int argc, char **argv)
{
    const char *values[FLAG_COUNT] = {[BENCH] = "1", [KERNEL] = "auto"};
    collect_values(argc, argv, values);
    check_outputs(values);
    /* As in skinlab, `threaded` is `auto` on every CPU. With nothing to pack, `auto-unfused` is
     * `auto` too. */
    bool threaded = strcmp(values[KERNEL], "threaded") == 0;
    bool is_auto = threaded || strcmp(values[KERNEL], "auto-unfused") == 0;
    const char *threads = values[THREADS] ? values[THREADS] : threaded ? "max" : "1";
    struct options options = {
        .inputs = {values[MESH], values[WEIGHTS], values[INVERSE_BINDS], values[POSE]},
        .output = values[OUTPUT],
        .stats = values[STATS],
        .runs = parse_count(BENCH, values[BENCH], MOST_RUNS),
        .kernel = skinlab_find_kernel(is_auto ? "auto" : values[KERNEL]),
        .cpus = count_cpus(),
    };
    if (!options.kernel)
        exit_with_usage("unknown kernel '%s'", values[KERNEL]);
    options.threads = strcmp(threads, "max") == 0 ? options.cpus
                                                  : parse_count(THREADS, threads, POOL_MAX_WORKERS);
    return options;
}
