#include "harness/cli/commands.h"
#include "harness/cli/rig/findings.h"
#include "support/text.h"

#include <stdio.h>

/* One --accept [RIG:]KIND[=COUNT]. */
struct acceptance {
    const char *text;
    const char *rigs; /* a glob */
    const char *kind;
    double most;
    bool used;
};

static struct acceptance parse_acceptance(const char *text)
{
    const char *colon = strrchr(text, ':'), *kind = colon ? colon + 1 : text;
    const char *equals = strchr(kind, '=');
    kind = equals ? phrase("%.*s", (int)(equals - kind), kind) : kind;
    return (struct acceptance){.text = text,
                               .rigs = colon ? phrase("%.*s", (int)(colon - text), text) : "*",
                               .kind = finding_kinds[cli_choice("--accept", kind, finding_kinds)],
                               .most =
                                   (double)cli_count("--accept's count", equals ? equals + 1 : NULL,
                                                     1, G_MAXINT64, G_MAXINT64)};
}

static const char *field(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static bool is_accepted(const cJSON *finding, const char *input, GArray *acceptances)
{
    g_autofree char *name = g_path_get_basename(input);
    bool accepted = false;
    for (guint i = 0; i < acceptances->len; i++) {
        struct acceptance *acceptance = &g_array_index(acceptances, struct acceptance, i);
        if (g_str_equal(acceptance->kind, field(finding, "kind")) &&
            (g_pattern_match_simple(acceptance->rigs, input) ||
             g_pattern_match_simple(acceptance->rigs, name))) {
            acceptance->used = true;
            accepted |= cJSON_GetObjectItem(finding, "count")->valuedouble <= acceptance->most;
        }
    }
    return accepted;
}

/* Moves them from `findings` to `accepted`. */
static void accept_findings(cJSON *report, const char *input, GArray *acceptances)
{
    cJSON *findings = cJSON_GetObjectItem(report, "findings");
    cJSON *accepted = cJSON_AddArrayToObject(report, "accepted");
    for (cJSON *finding = findings->child, *next; finding; finding = next) {
        next = finding->next;
        if (is_accepted(finding, input, acceptances))
            cJSON_AddItemToArray(accepted, cJSON_DetachItemViaPointer(findings, finding));
    }
}

static void print_report(const cJSON *report, const char *indent)
{
    const cJSON *findings = cJSON_GetObjectItem(report, "findings");
    const cJSON *accepted = cJSON_GetObjectItem(report, "accepted"), *item;
    cJSON_ArrayForEach (item, findings)
        printf("%s%s\n%s  where: %s\n%s  mend:  %s\n", indent, field(item, "summary"), indent,
               field(item, "place"), indent, field(item, "mend"));
    cJSON_ArrayForEach (item, accepted)
        printf("%saccepted: %s\n", indent, field(item, "summary"));
    if (!findings->child)
        printf("%sno %sfaults found\n", indent, accepted->child ? "other " : "");
    cJSON_ArrayForEach (item, cJSON_GetObjectItem(report, "notes"))
        printf("%snote: %s\n", indent, item->valuestring);
}

/* Adds the report of command->input to the list, and returns its exit code. */
static int check_rig(struct rig_command *command, GArray *acceptances, cJSON *reports)
{
    struct error error;
    cJSON *report = rig_command_read(command, 0, &error) ? describe_faults(command, &error) : NULL;
    bool read = report, many = command->input_count > 1;
    report = read ? report : cJSON_CreateObject();
    cJSON_AddItemToArray(reports, report);
    cJSON_AddStringToObject(report, "rig", text_visible(command->input));
    if (!read) {
        cJSON_AddStringToObject(report, "error", text_visible(error.message));
        return cli_error("%s", error.message);
    }
    accept_findings(report, command->input, acceptances);
    if (!command->json) {
        if (many)
            puts(field(report, "rig"));
        print_report(report, many ? "  " : "");
        fflush(stdout);
    }
    return cJSON_GetObjectItem(report, "findings")->child ? EXIT_FINDING : EXIT_FINE;
}

int command_rig_check(int argc, char **argv)
{
    g_auto(GStrv) accepts = NULL;
    const GOptionEntry flags[] = {
        {"accept", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &accepts,
         "Pass this kind of finding, in the rigs that match and up to that count; one per flag",
         "[RIG:]KIND[=COUNT]"},
        {0}};
    struct rig_command command;
    rig_command_parse(
        &command,
        (struct usage){.operands = "RIG...",
                       .summary =
                           "Lists each rig's faults, worst first. Exits with 1 if there are any.",
                       .flags = flags},
        TAKES_TOUCH_RULE | TAKES_MANY, argc, argv);
    g_autoptr(GArray) acceptances = g_array_new(false, false, sizeof(struct acceptance));
    for (char **text = accepts; text && *text; text++)
        g_array_append_vals(acceptances, (struct acceptance[]){parse_acceptance(*text)}, 1);

    cJSON *json = cJSON_CreateObject(), *reports = cJSON_AddArrayToObject(json, "rigs");
    size_t codes[EXIT_BAD_INPUT + 1] = {0};
    for (size_t i = 0; i < command.input_count; i++) {
        command.input = command.inputs[i];
        codes[check_rig(&command, acceptances, reports)]++;
    }
    for (guint i = 0; i < acceptances->len; i++)
        if (!g_array_index(acceptances, struct acceptance, i).used)
            cli_warn("--accept %s matches no finding",
                     g_array_index(acceptances, struct acceptance, i).text);
    if (command.input_count > 1 && command.json)
        cli_print_json(g_steal_pointer(&json));
    else if (command.input_count > 1)
        printf("%zu rigs: %zu passed, %zu with faults, %zu unreadable\n", command.input_count,
               codes[EXIT_FINE], codes[EXIT_FINDING], codes[EXIT_BAD_INPUT]);
    else if (command.json && !codes[EXIT_BAD_INPUT])
        cli_print_json(cJSON_DetachItemFromArray(reports, 0));
    cJSON_Delete(json);
    rig_command_end(&command, true, NULL);
    return codes[EXIT_BAD_INPUT] ? EXIT_BAD_INPUT : codes[EXIT_FINDING] ? EXIT_FINDING : EXIT_FINE;
}
