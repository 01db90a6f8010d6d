#include "harness/explain/mca.h"

#include "support/scratch.h"
#include "support/text.h"
#include "support/tool.h"

/* The assembler takes neither a bare address nor objdump's spelling of padding. */
static char *assembler_text(const struct hot_loop *loop)
{
    GString *text = g_string_new("top:\n");
    for (size_t i = loop->core.begin; i < loop->core.end; i++) {
        const struct instruction *instruction = instruction_at(loop->instructions, i);
        const char *words = instruction->text;
        if (instruction->target || g_regex_match_simple("^(callq?|bl) [0-9a-f]+$", words, 0, 0))
            g_string_append_printf(text, "%.*s top\n", (int)(strrchr(words, ' ') - words), words);
        else if (!strstr(words, "nop"))
            g_string_append_printf(text, "%s\n", words);
    }
    return g_string_free(text, FALSE);
}

/* 0 where the report lacks it, as when it finds no bottleneck. */
static double number_after(const char *report, const char *label)
{
    const char *at = strstr(report, label);
    return at ? g_ascii_strtod(at + strlen(label) + strspn(at + strlen(label), ":[ "), NULL) : 0;
}

/* Units are listed as "- NAME  [ 12.5% ]". */
static const char *busiest_unit(const char *report)
{
    const char *busiest = "", *at = strstr(report, "Resource Pressure");
    const char *end = strstr(report, "Data Dependencies");
    for (double most = 0; at && end && (at = strstr(at + 1, "- ")) && at < end;) {
        if (number_after(at, "[") > most) {
            most = number_after(at, "[");
            busiest = phrase("%.*s", (int)strcspn(at + 2, " "), at + 2);
        }
    }
    return busiest;
}

bool mca_run(const struct hot_loop *loop, struct mca *mca, struct error *reason)
{
    g_autofree char *text = assembler_text(loop), *report = NULL, *complaints = NULL;
    const char *path =
        tool_find("llvm-mca", "llvm", reason) ? scratch_write("loop.s", text, reason) : NULL;
    if (!path)
        return false;
    /* It leaves out an instruction that it does not know, and goes on. */
    const char *arguments[] = {"llvm-mca", "-mcpu=native", "-bottleneck-analysis", path, NULL};
    if (!tool_run(arguments, &report, &complaints, reason) || strstr(complaints, "error:") ||
        number_after(report, "Iterations") == 0) {
        const char *error = complaints ? strstr(complaints, "error:") : NULL;
        return FAIL(reason, "llvm-mca cannot model this loop%s%.*s", error ? ": " : "",
                    error ? (int)strcspn(error, "\n") : 0, error ? error : "");
    }
    *mca = (struct mca){
        .cycles = number_after(report, "Total Cycles") / number_after(report, "Iterations"),
        .least_cycles = number_after(report, "Block RThroughput"),
        .unit_waits = number_after(report, "Resource Pressure") / 100,
        .result_waits = number_after(report, "Data Dependencies") / 100,
        .busiest_unit = busiest_unit(report),
    };
    return true;
}
