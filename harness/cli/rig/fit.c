#include "rigging/fit/fit.h"
#include "datasets/dataset.h"
#include "datasets/formats/obj/obj_mesh.h"
#include "harness/cli/clip_flags.h"
#include "harness/cli/commands.h"
#include "harness/cli/rig/solver_flags.h"
#include "support/text.h"

#include <stdio.h>

static bool read_mesh(struct rig_command *command, struct error *error)
{
    return has_extension(command->input, ".obj")
               ? obj_read_mesh(command->input, &command->rig, error)
               : rig_read(command->input, READ_WITHOUT_WEIGHTS, &command->rig, cli_warn, error);
}

static void print_report(const struct rig_command *command, const struct rig *result,
                         struct fit_report report)
{
    const struct moved_marker *moved = (const struct moved_marker *)report.moved->data;
    for (guint i = 0; i < report.moved->len; i++)
        cli_warn("the marker \"%s\" is not inside the body, so its joint %s was moved in by %.3g",
                 text_visible(moved[i].marker), text_visible(result->joint_names[moved[i].joint]),
                 moved[i].distance);
    if (report.backwards)
        cli_warn("the skeleton faces away from the mesh's toes: are the markers' left and right "
                 "the character's own, and not the viewer's?");
    if (!command->json) {
        printf("fitted %zu joints from %zu markers, and moved %zu further inside the skin; "
               "`skinlab rig bind` adds the weights\n",
               result->joint_count, report.markers, report.clamped);
        return;
    }
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "joints", (double)result->joint_count);
    cJSON_AddNumberToObject(json, "markers", (double)report.markers);
    cJSON_AddNumberToObject(json, "clamped", (double)report.clamped);
    cJSON *list = cJSON_AddArrayToObject(json, "moved_markers");
    for (guint i = 0; i < report.moved->len; i++) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToObject(entry, "name", joint_json(result, moved[i].joint));
        cJSON_AddStringToObject(entry, "marker", text_visible(moved[i].marker));
        cJSON_AddNumberToObject(entry, "distance", moved[i].distance);
        cJSON_AddItemToArray(list, entry);
    }
    cli_print_json(json);
}

static bool fit(struct rig_command *command, const char *markers, const char *template_spec,
                struct error *error)
{
    if (!markers)
        return FAIL(error, "say where the joints are, with --markers FILE");
    if (has_extension(command->output, ".fbx"))
        return FAIL(error,
                    "a new skeleton cannot go into an FBX file; give -o a folder or a .glb file");
    struct rig template = {0}, result = {0};
    struct fit_report report = {0};
    bool fitted = read_mesh(command, error) &&
                  rig_read(template_spec, 0, &template, cli_warn, error) &&
                  rig_add_clips(&template, clip_files, cli_warn, error) &&
                  rig_fit(&command->rig, &template, markers, &result, &report, error) &&
                  (!has_extension(command->output, ".glb") || /* which holds no other pose */
                   animation_sample(result.animation, NULL, 0, result.pose, error)) &&
                  rig_command_write(command, &result, error);
    if (fitted)
        print_report(command, &result, report);
    fit_report_free(&report);
    rig_free(&template);
    rig_free(&result);
    return fitted;
}

int command_rig_fit(int argc, char **argv)
{
    static const char summary[] =
        "Fits a template's skeleton to a mesh. The markers are JSON, in the mesh's own space:\n\n"
        "  {\"hips\": [0, 0.98, 0], \"head\": [0, 1.58, 0],\n"
        "   \"left_wrist\": [0.7, 1.4, 0], \"right_wrist\": [-0.7, 1.4, 0],\n"
        "   \"left_ankle\": [0.1, 0.08, 0], \"right_ankle\": [-0.1, 0.08, 0]}\n\n"
        "The head's is where it turns on the neck. More help: neck; left_ and right_ shoulder,\n"
        "elbow, hip, knee and toe; or the name of any joint of the template.";
    g_autofree char *markers = NULL, *template = NULL;
    const GOptionEntry flags[] = {
        {"markers", 0, 0, G_OPTION_ARG_FILENAME, &markers, "Where some of the joints are", "FILE"},
        {"template", 0, 0, G_OPTION_ARG_FILENAME, &template,
         "The rig whose skeleton to fit (the generated humanoid)", "RIG"},
        {0},
    };
    struct rig_command command;
    rig_command_parse(&command,
                      (struct usage){.operands = "MESH --markers FILE -o OUT",
                                     .summary = summary,
                                     .flags = flags},
                      TAKES_OUTPUT, argc, argv);
    struct error error;
    bool ok = fit(&command, markers, template ? template : DEFAULT_TEMPLATE, &error);
    return rig_command_end(&command, ok, &error);
}
