#include "datasets/formats/rig_folder.h"
#include "harness/cli/cli.h"
#include "harness/cli/clip_flags.h"
#include "harness/cli/commands.h"

int command_convert(int argc, char **argv)
{
    g_autofree char *output = NULL;
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The rig folder to write", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(
        &(struct usage){"RIG [--clip C] [--time S] -o DIR",
                        "Write any rig as a rig folder, with all its clips. --clip and --time "
                        "choose the pose in pose.json.",
                        1, 1, flags, clip_flags},
        &argc, &argv);
    if (!output)
        return cli_error("give the folder to write with -o DIR");
    if (g_regex_match_simple("\\.(glb|gltf|fbx|dae|obj)$", output, G_REGEX_CASELESS | G_REGEX_RAW,
                             0))
        return cli_error("-o takes a folder, not a model file such as %s", output);

    struct rig rig;
    struct error error;
    if (!rig_folder_claim(output, &error) || !clip_flags_read_rig(argv[1], &rig, &error))
        return cli_error("%s", error.message);
    bool written = rig_folder_write(output, &rig, &error);
    rig_free(&rig);
    return written ? EXIT_FINE : cli_error("%s", error.message);
}
