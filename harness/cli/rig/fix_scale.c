#include "harness/cli/commands.h"
#include "harness/cli/rig/rig_command.h"
#include "rigging/check/scale.h"
#include "rigging/repair/repair.h"

#include <stdio.h>

static void print_names(const char *heading, const cJSON *names)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, names)
        printf("%s%s%s", name == names->child ? heading : ", ", name->valuestring,
               name->next ? "" : "\n");
}

/* Returns whether a joint is still scaled. */
static bool report(const struct rig_command *command, const struct rig *rig)
{
    struct scales before = find_scales(&command->rig), after = find_scales(rig);
    double unit_before = before.unit, unit = after.unit;
    cJSON *json = cJSON_CreateObject();
    cJSON *fixed = cJSON_AddArrayToObject(json, "fixed_joints");
    cJSON *left = cJSON_AddArrayToObject(json, "scaled_joints");
    cJSON_AddNumberToObject(json, "unit_scale_before", unit_before);
    cJSON_AddNumberToObject(json, "unit_scale", unit);
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        if (after.joints[joint].kind != SCALE_NONE)
            cJSON_AddItemToArray(left, joint_json(rig, joint));
        else if (before.joints[joint].kind != SCALE_NONE)
            cJSON_AddItemToArray(fixed, joint_json(rig, joint));
    }
    g_free(before.joints);
    g_free(after.joints);
    bool any_left = left->child;
    if (command->json) {
        cli_print_json(json);
        return any_left;
    }
    print_names("removed the scale of ", fixed);
    if (unit_before != 1)
        printf(unit == 1 ? "removed the scale of %.4g that the joints shared\n"
                         : "left the scale of %.4g that the inverse binds share: the joints' own "
                           "transforms do not have it\n",
               unit_before);
    print_names("left scaled: ", left);
    if (!fixed->child && !any_left && unit_before == 1)
        puts("no joint is scaled; nothing changed");
    cJSON_Delete(json);
    return any_left;
}

int command_rig_fix_scale(int argc, char **argv)
{
    struct rig_command command;
    rig_command_start(
        &command,
        (struct usage){.operands = "RIG -o OUT",
                       .summary = "Removes scale from the bind pose. No skinned frame changes.",
                       .flags = (GOptionEntry[]){{0}}},
        TAKES_OUTPUT, argc, argv);
    struct rig rig;
    struct error error;
    bool ok = rig_copy(&rig, &command.rig, &error) && remove_scale(&rig, &error) &&
              rig_command_write(&command, &rig, &error);
    if (ok && report(&command, &rig))
        cli_warn("some scale cannot be removed exactly: if it is not uniform, it shears the joints "
                 "that turn below it. Apply it in the modelling tool and export again");
    rig_free(&rig);
    return rig_command_end(&command, ok, &error);
}
