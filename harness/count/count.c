#include "harness/count/count.h"

#include <math.h>
#include <unistd.h>

#include "harness/count/counted.h"
#include "support/scratch.h"
#include "support/text.h"
#include "support/tool.h"

#define NO_AVX512 "Valgrind cannot run AVX-512"

/* Valgrind gives up with a page of text. */
static bool explain_failure(const char *complaints, struct error *reason)
{
    if (strstr(complaints, "unhandled instruction bytes: 0x62 "))
        return FAIL(reason, NO_AVX512 ", which the kernel uses");
    if (strstr(complaints, "unhandled instruction"))
        return FAIL(reason, "the kernel uses an instruction that this Valgrind cannot run");
    if (strstr(complaints, "debuginfo reader"))
        return FAIL(reason, "this Valgrind cannot read the debug information: build with "
                            "-gdwarf-4, or without -g");
    g_autoptr(GRegex) remarks =
        g_regex_new("^--\\d+-- .*\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *words = g_regex_replace_literal(remarks, complaints, -1, 0, "", 0, NULL);
    if (*g_strstrip(words))
        error_set(reason, "%s", text_clipped(words, 300));
    return error_prefix(reason, "it failed under Valgrind");
}

static bool run_callgrind(const char *request, const char *profile, struct error *reason)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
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
                               self,
                               COUNTED_ARGUMENT,
                               request,
                               NULL};
    g_autofree char *output = NULL, *complaints = NULL;
    return tool_run(arguments, &output, &complaints, reason) ||
           explain_failure(complaints ? complaints : "", reason);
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
    const char *request, *profile;
    double vertices, totals[EVENT_COUNT];
    if (!tool_find("valgrind", "valgrind", reason) ||
        !(request = counted_request(plan, group, kernel, reason)) ||
        !(profile = scratch_path("callgrind.out", reason)) ||
        !run_callgrind(request, profile, reason) ||
        !counted_answer(request, &vertices, &counts->choice, reason) ||
        !(counts->places = callgrind_read(profile, totals, reason)))
        return false;
    for (int event = 0; event < EVENT_COUNT; event++)
        counts->per_vertex[event] = totals[event] / vertices;
    for (guint i = 0; i < counts->places->len; i++)
        g_array_index(counts->places, struct executed, i).times /= vertices;
    return true;
}

void counts_clear(struct counts *counts)
{
    g_clear_pointer(&counts->places, g_array_unref);
    counts->choice = g_intern_static_string("");
    for (int event = 0; event < EVENT_COUNT; event++)
        counts->per_vertex[event] = NAN;
}
