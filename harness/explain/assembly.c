#include "harness/explain/assembly.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "support/text.h"
#include "support/tool.h"

/* The first group of the pattern's match, interned; or NULL. */
static const char *capture(const GRegex *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match))
        return NULL;
    g_autofree char *group = g_match_info_fetch(match, 1);
    return g_intern_string(group);
}

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
}

GArray *assembly_read(const char *object, uint64_t begin, uint64_t end, struct error *error)
{
    g_autofree char *listing = NULL, *complaints = NULL;
    if (!tool_find("objdump", "binutils", error) ||
        !tool_run((const char *[]){"objdump", "--disassemble", "--line-numbers", "--demangle",
                                   "--no-show-raw-insn", phrase("--start-address=%" PRIu64, begin),
                                   phrase("--stop-address=%" PRIu64, end), object, NULL},
                  &listing, &complaints, error))
        return NULL;
    g_autoptr(GRegex) heading = compile("^[0-9a-f]+ <(.*?)(@@?\\w+)?([-+]0x[0-9a-f]+)?>:$");
    g_autoptr(GRegex) place = compile("^(?:\\S.*/|/|)([^/\\s][^/]*:\\d+)( \\(\\w+ \\d+\\))?$");
    g_autoptr(GRegex) code = compile("^ *[0-9a-f]+:\t(.*?)\\s*( <.*| # .*|//.*)?$");
    g_autoptr(GRegex) jump =
        compile("^(?:bnd )?(?:j\\w+|b|b\\.\\w+|[ct]bn?z) (?:.* )?(?:0x)?([0-9a-f]+)$");
    g_autoptr(GRegex) spaces = compile("\\s+");
    GArray *instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    struct instruction next = {.function = "", .source = "", .runs = NAN};
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *found;
        if ((found = capture(code, *line))) {
            g_autofree char *text = g_regex_replace_literal(spaces, found, -1, 0, " ", 0, NULL);
            const char *target = capture(jump, text);
            next.address = g_ascii_strtoull(*line, NULL, 16);
            next.target = target ? g_ascii_strtoull(target, NULL, 16) : 0;
            next.text = text_visible(text);
            g_array_append_val(instructions, next);
        } else if ((found = capture(heading, *line))) {
            /* A versioned name is from the dynamic symbols, which are all that stripping leaves. */
            next.function =
                phrase("%s%s", strstr(*line, "@@") ? "code near " : "", text_visible(found));
            next.source = "";
        } else if ((found = capture(place, *line))) {
            next.source = text_visible(found);
        }
    }
    return instructions;
}

static bool is_like(const struct instruction *instruction, const char *pattern)
{
    return g_regex_match_simple(pattern, instruction->text, G_REGEX_RAW, 0);
}

#define X86_ARITHMETIC "^v?(add|sub|mul|div|r?sqrt|fn?m(add|sub)\\d+)"
#define ARM_ARITHMETIC "^f(add|sub|mul|div|sqrt|ml[as]|n?m(add|sub)) "

unsigned instruction_lanes(const struct instruction *instruction)
{
    if (is_like(instruction, X86_ARITHMETIC "s[sd] |" ARM_ARITHMETIC "[sd]\\d"))
        return 1;
    if (is_like(instruction, ARM_ARITHMETIC "v"))
        return is_like(instruction, "^\\w+ v\\d+\\.4s") ? 4 : 2;
    if (!is_like(instruction, X86_ARITHMETIC "p[sd] "))
        return 0;
    unsigned floats = strstr(instruction->text, "zmm")   ? 16
                      : strstr(instruction->text, "ymm") ? 8
                                                         : 4;
    return strstr(instruction->text, "pd ") ? floats / 2 : floats;
}

const char *instruction_slow_kind(const struct instruction *instruction)
{
    if (is_like(instruction, "^[vfisu]?(div|sqrt)"))
        return "divisions and square roots";
    return is_like(instruction, "^vp?gather") ? "gathers" : NULL;
}
