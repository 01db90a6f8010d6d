#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/plan/catalogue.h"
#include "harness/plan/plan.h"
#include "support/columns.h"

static bool is_available(const struct catalogue_entry *entry)
{
    return !entry->broken && !(entry->cpu_features & ~skinlab_cpu_features(SKINLAB_ISA_NATIVE));
}

static void print_json(const GPtrArray *entries)
{
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < entries->len; i++) {
        const struct catalogue_entry *entry = entries->pdata[i];
        cJSON *json = cJSON_CreateObject();
        cJSON_AddItemToArray(list, json);
        cJSON_AddStringToObject(json, "name", entry->name);
        cJSON_AddStringToObject(json, "description", entry->description);
        cJSON_AddBoolToObject(json, "available", is_available(entry));
        cJSON_AddStringToObject(json, "method", method_name(entry->method));
    }
    cli_print_json(list);
}

static void print_table(const GPtrArray *entries)
{
    struct columns *table = columns_create("kernel\truns here\tdescription");
    for (guint i = 0; i < entries->len; i++) {
        const struct catalogue_entry *entry = entries->pdata[i];
        columns_cell(table, "%s", entry->name);
        columns_cell(table, "%s", is_available(entry) ? "yes" : "no");
        columns_cell(table, "%s", entry->description);
    }
    columns_print(table, "", stdout);
}

int command_kernels(int argc, char **argv)
{
    gboolean json = FALSE;
    g_auto(Selection) selection = {0};
    char ***values = selection.values;
    const GOptionEntry flags[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
        {"plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &values[SELECT_PLUGIN],
         "List its kernels too", "FILE"},
        {"cc", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &values[SELECT_CC],
         "The compilers for a plugin's source", "LIST"},
        {"cflags", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &values[SELECT_CFLAGS],
         "Flags for them; one set per flag", "FLAGS"},
        {0},
    };
    const struct usage usage = {.operands = "",
                                .summary = "List the kernels, and whether this CPU runs them.",
                                .flags = flags};
    cli_parse(&usage, &argc, &argv);

    struct error error;
    g_autoptr(Plan) plan = plan_from_selection(&selection, &error);
    g_autoptr(Catalogue) catalogue = plan ? catalogue_create(plan, cli_warn, &error) : NULL;
    if (!catalogue)
        return cli_error("%s", error.message);
    (json ? print_json : print_table)(catalogue->entries);

    int code = EXIT_FINE;
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const struct catalogue_entry *entry = catalogue->entries->pdata[i];
        if (entry->broken) {
            cli_error("%s %s", entry->origin.path, entry->description);
            code = EXIT_FINDING;
        }
    }
    return code;
}
