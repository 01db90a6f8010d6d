#include "datasets/formats/model.h"
#include "datasets/formats/rig_folder.h"
#include "harness/cli/cli.h"
#include "harness/cli/clip_flags.h"
#include "harness/cli/commands.h"
#include "support/output_file.h"

int command_convert(int argc, char **argv)
{
    g_autofree char *output = NULL;
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "The rig folder, or the .glb file, to write", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(
        &(struct usage){
            "RIG [--clips FILE] [--clip C] [--time S] -o DIR",
            "Write any rig as a rig folder or a .glb file, with all its clips. --clip and --time "
            "choose the pose in a folder's pose.json.",
            1, 1, flags, clip_flags},
        &argc, &argv);
    if (!output)
        return cli_error("say where the rig goes, with -o DIR or -o FILE.glb");
    if (has_extension(output, ".gltf|.fbx|.dae|.obj"))
        return cli_error("-o takes a folder or a .glb file; not %s", output);

    bool glb = has_extension(output, ".glb");
    struct rig rig;
    struct error error;
    if (!(glb ? output_check : rig_folder_claim)(output, &error) ||
        !clip_flags_read_rig(argv[1], &rig, &error))
        return cli_error("%s", error.message);
    bool written = glb ? model_write_glb(argv[1], &rig, output, cli_warn, &error)
                       : rig_folder_write(output, &rig, &error);
    if (written && !glb)
        rig_folder_name_losses(output, &rig, cli_warn);
    rig_free(&rig);
    return written ? EXIT_FINE : cli_error("%s", error.message);
}
