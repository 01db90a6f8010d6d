#include "harness/cli/commands.h"
#include "harness/cli/rig/rig_command.h"
#include "rigging/check/seams.h"
#include "rigging/repair/repair.h"

#include <inttypes.h>
#include <stdio.h>

static bool weld(const struct rig_command *command, bool normalise, struct rig *rig,
                 struct error *error)
{
    struct twins twins = twins_of_model(rig, command->touch, command->rigid_vertices);
    uint64_t before = count_seam_pairs(rig, &twins).count;
    size_t changed = weld_weights(rig, &twins, command->rigid_vertices);
    uint64_t after = count_seam_pairs(rig, &twins).count;
    twins_free(&twins);
    size_t normalised = normalise ? normalise_sums(rig) : 0;
    if (!rig_command_write(command, rig, error))
        return false;
    if (command->json) {
        cJSON *json = cJSON_CreateObject();
        cJSON_AddNumberToObject(json, "changed_vertices", (double)changed);
        cJSON_AddNumberToObject(json, "seam_pairs_before", (double)before);
        cJSON_AddNumberToObject(json, "seam_pairs", (double)after);
        cJSON_AddNumberToObject(json, "normalised_vertices", (double)normalised);
        cli_print_json(json);
    } else {
        printf("welded the weights of %zu vertices; differing pairs went from %" PRIu64
               " to %" PRIu64 "\n",
               changed, before, after);
        if (normalise)
            printf("normalised the weights of %zu vertices\n", normalised);
    }
    return true;
}

int command_rig_weld(int argc, char **argv)
{
    gboolean normalise = false;
    const GOptionEntry flags[] = {{"normalise", 0, 0, G_OPTION_ARG_NONE, &normalise,
                                   "Also make each vertex's weights sum to 1", NULL},
                                  {0}};
    struct rig_command command;
    rig_command_start(
        &command,
        (struct usage){.operands = "RIG -o OUT",
                       .summary =
                           "Gives coincident vertices one set of weights. Nothing else changes.",
                       .flags = flags},
        TAKES_OUTPUT | TAKES_TOUCH_RULE, argc, argv);
    struct rig rig;
    struct error error;
    bool ok = rig_copy(&rig, &command.rig, &error) && weld(&command, normalise, &rig, &error);
    rig_free(&rig);
    return rig_command_end(&command, ok, &error);
}
