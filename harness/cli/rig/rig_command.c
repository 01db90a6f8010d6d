#include "harness/cli/rig/rig_command.h"

#include "datasets/dataset.h"
#include "datasets/formats/model.h"
#include "datasets/formats/rig_folder.h"
#include "harness/cli/clip_flags.h"
#include "rigging/bind_pose.h"
#include "support/output_file.h"

#include <stdlib.h>

static void check_output(const char *input, const char *output)
{
    if (!output)
        exit(cli_error("say where the result goes, with -o DIR or -o FILE.glb"));
    if (has_extension(output, ".fbx") && !has_extension(input, ".fbx"))
        exit(cli_error("-o %s needs an FBX file as the input; give a folder or a .glb file",
                       output));
    if (has_extension(output, ".gltf") || has_extension(output, ".obj"))
        exit(
            cli_error("-o takes a folder, a .glb file or, from FBX, an .fbx file; not %s", output));
    struct error error;
    if (has_extension(output, ".fbx") && clip_files)
        exit(cli_error("an FBX output keeps only its own clips; with --clips, give -o a folder or "
                       "a .glb file"));
    bool is_file = has_extension(output, ".glb") || has_extension(output, ".fbx");
    if (!(is_file ? output_check : rig_folder_claim)(output, &error))
        exit(cli_error("%s", error.message));
}

void rig_command_parse(struct rig_command *command, struct usage usage, unsigned takes, int argc,
                       char **argv)
{
    *command = (struct rig_command){0};
    GOptionEntry flags[6] = {{"json", 0, 0, G_OPTION_ARG_NONE, &command->json, "Print JSON", NULL},
                             CLIPS_FLAG};
    size_t count = 2;
    if (takes & TAKES_OUTPUT)
        flags[count++] = (GOptionEntry){"output",
                                        'o',
                                        0,
                                        G_OPTION_ARG_FILENAME,
                                        &command->output,
                                        "The rig folder, .glb or (from FBX) .fbx file to write",
                                        "OUT"};
    gboolean keep_apart = false, all_twins = false;
    if (takes & TAKES_TOUCH_RULE) {
        flags[count++] =
            (GOptionEntry){"keep-apart",
                           0,
                           0,
                           G_OPTION_ARG_NONE,
                           &keep_apart,
                           "Surfaces that face each other are never twins, whatever their weights",
                           NULL};
        flags[count++] = (GOptionEntry){
            "all-twins", 0,
            0,           G_OPTION_ARG_NONE,
            &all_twins,  "Surfaces that only touch, such as closed lips, are twins too",
            NULL};
    }
    usage.shared_flags = flags;
    usage.least_operands = 1;
    usage.most_operands = takes & TAKES_MANY ? G_MAXINT : 1;
    cli_parse(&usage, &argc, &argv);
    if (keep_apart && all_twins)
        exit(cli_error("--keep-apart and --all-twins contradict each other"));
    command->touch = keep_apart ? TOUCH_PARTS : all_twins ? TOUCH_JOINS : TOUCH_BY_WEIGHTS;
    command->inputs = argv + 1;
    command->input_count = (size_t)argc - 1;
    command->input = argv[1];
    if (takes & TAKES_OUTPUT)
        check_output(command->input, command->output);
}

static bool read_model(struct rig_command *command, struct error *error)
{
    struct model_notes notes;
    if (!model_read(command->input, &command->rig, &notes, error))
        return false;
    for (size_t i = 0; i < notes.warning_count; i++)
        cli_warn("%s", notes.warnings[i]);
    for (size_t i = 0; i < notes.mesh_count && notes.meshes[0].skinned; i++)
        command->rigid_vertices += notes.meshes[i].skinned ? 0 : notes.meshes[i].vertex_count;
    model_notes_free(&notes);
    return rig_check_has_mesh(&command->rig, command->input, error);
}

bool rig_command_read(struct rig_command *command, unsigned takes, struct error *error)
{
    rig_free(&command->rig);
    command->rigid_vertices = 0;
    unsigned flags = takes & TAKES_NO_WEIGHTS ? READ_WITHOUT_WEIGHTS : 0;
    return (g_file_test(command->input, G_FILE_TEST_IS_REGULAR)
                ? read_model(command, error)
                : rig_read(command->input, flags, &command->rig, cli_warn, error)) &&
           rig_add_clips(&command->rig, clip_files, cli_warn, error);
}

void rig_command_start(struct rig_command *command, struct usage usage, unsigned takes, int argc,
                       char **argv)
{
    rig_command_parse(command, usage, takes, argc, argv);
    struct error error;
    if (!rig_command_read(command, takes, &error))
        exit(cli_error("%s", error.message));
}

bool rig_command_write(const struct rig_command *command, const struct rig *result,
                       struct error *error)
{
    if (has_extension(command->output, ".fbx"))
        return model_write_fbx(command->input, &command->rig, result, command->output, cli_warn,
                               error);
    if (has_extension(command->output, ".glb"))
        return model_write_glb(command->input, result, command->output, cli_warn, error);
    if (!rig_folder_write(command->output, result, error))
        return false;
    rig_folder_name_losses(command->output, &command->rig, cli_warn);
    return true;
}

int rig_command_end(struct rig_command *command, bool ok, const struct error *error)
{
    rig_free(&command->rig);
    g_free(command->output);
    return ok ? EXIT_FINE : cli_error("%s", error->message);
}

void add_strain_json(cJSON *object, struct strain strain)
{
    cJSON_AddNumberToObject(object, "stretch_max", strain.stretch_max);
    cJSON_AddNumberToObject(object, "stretch_p99", strain.stretch_p99);
    cJSON_AddNumberToObject(object, "seam_gap", strain.seam_gap);
}

cJSON *joint_json(const struct rig *rig, size_t joint)
{
    g_autofree char *label = joint_label(rig, joint);
    g_autofree char *valid = g_utf8_make_valid(label, -1);
    return cJSON_CreateString(valid);
}
