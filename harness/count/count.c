#include "harness/count/count.h"

#include <math.h>
#include <stdlib.h>

#include "harness/count/counted.h"
#include "support/scratch.h"
#include "support/text.h"
#include "support/tool.h"

#define NO_AVX512 "Valgrind cannot run AVX-512"
#define UNREADABLE "this Valgrind cannot read the debug information: build with -gdwarf-4"

/* Valgrind gives up with a page of text. */
static bool explain_failure(const char *complaints, struct error *reason)
{
    if (strstr(complaints, "unhandled instruction bytes: 0x62 "))
        return FAIL(reason, NO_AVX512 ", which the kernel uses");
    if (strstr(complaints, "unhandled instruction"))
        return FAIL(reason, "the kernel uses an instruction that this Valgrind cannot run");
    if (strstr(complaints, "debuginfo reader"))
        return FAIL(reason, UNREADABLE);
    g_autoptr(GRegex) remarks =
        g_regex_new("^--\\d+-- .*\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *words = g_regex_replace_literal(remarks, complaints, -1, 0, "", 0, NULL);
    if (*g_strstrip(words))
        error_set(reason, "%s", text_clipped(words, 300));
    return error_prefix(reason, "it failed under Valgrind");
}

static bool run_callgrind(const char *program, const char *request, const char *profile,
                          struct error *reason)
{
    g_autoptr(GString) profile_flag = g_string_new(phrase("--callgrind-out-file=%s", profile));
    g_string_replace(profile_flag, "%", "%%", 0);
    /* The caches are stated, so that every machine gives the same counts. */
    const char *arguments[] = {"valgrind",
                               "--command-line-only=yes",
                               "--tool=callgrind",
                               "--vgdb=no",
                               "--instr-atstart=no",
                               "--collect-atstart=no",
                               "--cache-sim=yes",
                               "--I1=32768,8,64",
                               "--D1=32768,8,64",
                               "--LL=8388608,16,64",
                               "--branch-sim=yes",
                               "--dump-instr=yes",
                               "--dump-line=no",
                               "--compress-strings=no",
                               "--compress-pos=no",
                               "--skip-plt=no",
                               "--quiet",
                               "--show-emwarns=no",
                               "--sigill-diagnostics=yes",
                               profile_flag->str,
                               program,
                               COUNTED_ARGUMENT,
                               request,
                               NULL};
    g_autofree char *output = NULL, *complaints = NULL;
    return tool_run(arguments, &output, &complaints, reason) ||
           explain_failure(complaints ? complaints : "", reason);
}

static bool count_with(const char *program, const struct plan *plan, const struct group *group,
                       const struct catalogue_entry *kernel, struct counts *counts,
                       struct error *reason)
{
    const char *request, *profile;
    double vertices, totals[EVENT_COUNT];
    if (!(request = counted_request(plan, group, kernel, reason)) ||
        !(profile = scratch_path("callgrind.out", reason)) ||
        !run_callgrind(program, request, profile, reason) ||
        !counted_answer(request, &vertices, reason) ||
        !(counts->places = callgrind_read(profile, totals, reason)))
        return false;
    for (int event = 0; event < EVENT_COUNT; event++)
        counts->per_vertex[event] = totals[event] / vertices;
    for (guint i = 0; i < counts->places->len; i++)
        g_array_index(counts->places, struct executed, i).times /= vertices;
    return true;
}

static const char *real_path(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return g_intern_string(real ? real : path);
}

/* The same code at the same addresses; or NULL. */
static const char *without_debug(const char *path, const char *name, struct error *reason)
{
    g_autofree char *output = NULL, *complaints = NULL;
    const char *copy = tool_find("objcopy", "binutils", reason) ? scratch_path(name, reason) : NULL;
    return copy && tool_run((const char *[]){"objcopy", "--strip-debug", path, copy, NULL}, &output,
                            &complaints, reason)
               ? real_path(copy)
               : NULL;
}

bool count_kernel(const struct plan *plan, const struct group *group,
                  const struct catalogue_entry *kernel, struct counts *counts, struct error *reason)
{
    counts_clear(counts);
#ifdef __SANITIZE_ADDRESS__
    return FAIL(reason, "Valgrind cannot run a build with AddressSanitizer");
#endif
    if (kernel->cpu_features & SKINLAB_CPU_AVX512)
        return FAIL(reason, NO_AVX512 ", which the kernel needs");
    const char *self = real_path("/proc/self/exe");
    if (!tool_find("valgrind", "valgrind", reason))
        return false;
    if (count_with(self, plan, group, kernel, counts, reason))
        return true;
    if (strcmp(reason->message, UNREADABLE) != 0)
        return false;

    /* Valgrind 3.19 gives up on what Clang writes under -g, in skinlab or in a plugin. */
    const char *plugin = kernel->plugin ? real_path(kernel->plugin) : NULL;
    const char *program = without_debug(self, "skinlab", reason);
    struct catalogue_entry bare = *kernel;
    if (!program || (plugin && !(bare.plugin = without_debug(plugin, "bare.so", reason))) ||
        !count_with(program, plan, group, &bare, counts, reason))
        return false;
    for (guint i = 0; i < counts->places->len; i++) {
        const char **object = &g_array_index(counts->places, struct executed, i).object;
        *object = *object == program ? self : *object == bare.plugin ? plugin : *object;
    }
    return true;
}

void counts_clear(struct counts *counts)
{
    g_clear_pointer(&counts->places, g_array_unref);
    for (int event = 0; event < EVENT_COUNT; event++)
        counts->per_vertex[event] = NAN;
}
