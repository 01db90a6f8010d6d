#include "datasets/animate/reference.h"
#include "datasets/formats/obj/obj_mesh.h"
#include "datasets/formats/obj/obj_template.h"
#include "datasets/weights.h"
#include "harness/cli/cli.h"
#include "harness/cli/clip_flags.h"
#include "harness/cli/commands.h"
#include "rigging/check/check.h"
#include "support/output_file.h"

static bool pose_part(struct rig *part, G_GNUC_UNUSED void *context, struct error *error)
{
    return reference_apply_pose(part, error);
}

/* As transformer does: the rig's own OBJ file again, with new positions and normals. */
static bool write_from_template(const char *output, struct rig *rig, struct error *error)
{
    struct obj_template template;
    struct output_file file;
    rig_strip(rig, RIG_DUAL_SHARES);
    bool written = obj_template_read(&template, rig->mesh_file, error) &&
                   (template.obj.counts[OBJ_POSITION] == rig->vertex_count ||
                    FAIL(error, "%s: the file changed while in use", rig->mesh_file)) &&
                   obj_template_pose(&template, rig, pose_part, NULL, error) &&
                   output_open(&file, output, error) &&
                   output_close(&file, obj_template_print(&template, file.stream, error), error);
    obj_template_free(&template);
    return written;
}

static bool write_posed(const char *output, struct rig *rig, struct error *error)
{
    if (rig->mesh_file)
        return write_from_template(output, rig, error);
    return reference_apply_pose(rig, error) && obj_write_mesh(output, rig, error);
}

int command_pose(int argc, char **argv)
{
    g_autofree char *output = NULL;
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The OBJ file to write", "OUT.obj"},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(&(struct usage){"RIG [--clips FILE] [--clip C] [--time S] -o OUT.obj",
                              "Write the posed mesh, in world space. With neither --clip nor "
                              "--time, the rig keeps its own pose.",
                              1, 1, flags, clip_flags},
              &argc, &argv);
    if (!output)
        return cli_error("give the file to write with -o OUT.obj");
    if (has_extension(output, ".glb|.gltf|.fbx|.dae"))
        return cli_error("pose writes only OBJ; give -o a name that ends in .obj, not %s", output);

    struct rig rig;
    struct error error;
    if (!output_check(output, &error) || !clip_flags_read_rig(argv[1], &rig, &error))
        return cli_error("%s", error.message);
    rig_mention_faults(&rig, argv[1], cli_warn);
    bool written = rig_normalise(&rig, cli_warn, &error) && write_posed(output, &rig, &error);
    rig_free(&rig);
    return written ? EXIT_FINE : cli_error("%s", error.message);
}
