#include "harness/cli/commands.h"
#include "harness/cli/rig/rig_command.h"
#include "rigging/check/head_bleed.h"
#include "rigging/repair/repair.h"

#include <stdio.h>

static bool fix_head(const struct rig_command *command, const struct twins *twins,
                     const struct head *head, struct rig *rig, struct error *error)
{
    size_t before = find_head_bleed(rig, head).vertices;
    size_t changed = repair_head_bleed(rig, twins, head, 0);
    size_t after = find_head_bleed(rig, head).vertices;
    if (!rig_command_write(command, rig, error))
        return false;

    cJSON *json = cJSON_CreateObject(), *name = joint_json(rig, head->head);
    cJSON *neck = head->neck < 0 ? cJSON_CreateNull() : joint_json(rig, head->neck);
    cJSON_AddItemToObject(json, "head", name);
    cJSON_AddItemToObject(json, "neck", neck);
    cJSON_AddNumberToObject(json, "changed_vertices", (double)changed);
    cJSON_AddNumberToObject(json, "head_bleed_before", (double)before);
    cJSON_AddNumberToObject(json, "head_bleed", (double)after);
    if (command->json) {
        cli_print_json(json);
        return true;
    }
    if (changed)
        printf(
            "moved spine weight to %s%s%s in %zu vertices; those that bleed went from %zu to %zu\n",
            head->neck < 0 ? "" : neck->valuestring, head->neck < 0 ? "" : " and ",
            name->valuestring, changed, before, after);
    else
        printf("no spine weight bleeds into the skull above %s; nothing changed\n",
               name->valuestring);
    cJSON_Delete(json);
    return true;
}

int command_rig_fix_head(int argc, char **argv)
{
    g_autofree char *head_label = NULL, *neck_label = NULL, *spine_list = NULL;
    const GOptionEntry flags[] = {
        {"head", 0, 0, G_OPTION_ARG_FILENAME, &head_label, "The head joint, by name or index",
         "JOINT"},
        {"neck", 0, 0, G_OPTION_ARG_FILENAME, &neck_label, "The lowest joint of the neck", "JOINT"},
        {"spine", 0, 0, G_OPTION_ARG_FILENAME, &spine_list,
         "The joints to take weight from (default: those from the root to the neck)", "JOINT,..."},
        {0}};
    struct rig_command command;
    rig_command_start(
        &command,
        (struct usage){
            .operands = "RIG -o OUT",
            .summary = "Moves spine weight at the height of the skull to the neck and the head.",
            .flags = flags},
        TAKES_OUTPUT, argc, argv);
    g_auto(GStrv) spine = spine_list ? g_strsplit(spine_list, ",", -1) : NULL;
    struct rig rig = {0};
    struct twins twins = twins_find(&command.rig, TOUCH_BY_WEIGHTS);
    struct head head;
    struct error error;
    bool ok = (head_find(&command.rig, &twins, (struct head_choice){head_label, neck_label, spine},
                         &head, &error) ||
               error_prefix(&error, "%s", command.input)) &&
              rig_copy(&rig, &command.rig, &error) &&
              fix_head(&command, &twins, &head, &rig, &error);
    head_free(&head);
    twins_free(&twins);
    rig_free(&rig);
    return rig_command_end(&command, ok, &error);
}
