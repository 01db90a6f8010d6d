#include "datasets/weights.h"
#include "harness/cli/commands.h"
#include "harness/cli/rig/rig_command.h"
#include "rigging/weights/weights.h"

#include <stdio.h>

static void print_result(const struct rig_command *command, const struct rig *rig)
{
    size_t left = rig_weight_faults(rig).unweighted;
    size_t filled = rig_weight_faults(&command->rig).unweighted - left;
    if (!command->json) {
        printf("gave weights to %zu %s that had none; no other changed\n", filled,
               filled == 1 ? "vertex" : "vertices");
        return;
    }
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "changed_vertices", (double)filled);
    cJSON_AddNumberToObject(json, "unweighted", (double)left);
    cli_print_json(json);
}

int command_rig_fill(int argc, char **argv)
{
    struct rig_command command;
    rig_command_start(&command,
                      (struct usage){.operands = "RIG -o OUT",
                                     .summary = "Gives vertices that have no weight those of their "
                                                "surroundings. Nothing else changes.",
                                     .flags = (GOptionEntry[]){{0}}},
                      TAKES_OUTPUT, argc, argv);
    struct twins twins = twins_find(&command.rig, TOUCH_BY_WEIGHTS);
    struct rig rig;
    struct error error;
    bool ok = rig_copy(&rig, &command.rig, &error) && fill_weights(&rig, twins.groups, &error) &&
              rig_command_write(&command, &rig, &error);
    if (ok)
        print_result(&command, &rig);
    twins_free(&twins);
    rig_free(&rig);
    return rig_command_end(&command, ok, &error);
}
