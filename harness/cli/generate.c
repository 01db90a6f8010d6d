#include "datasets/dataset.h"
#include "datasets/formats/rig_folder.h"
#include "datasets/spec.h"
#include "harness/cli/cli.h"
#include "harness/cli/commands.h"

#include <string.h>

static char *describe_generators(void)
{
    GString *text = g_string_new("Write a generated rig as a rig folder. SPEC is one of these, "
                                 "shown with its defaults:\n");
    for (const struct generator *const *generator = generators; *generator; generator++) {
        g_autofree char *spec = g_strconcat((*generator)->name, ":", NULL);
        g_autofree char *defaults = dataset_name(spec);
        g_string_append_printf(text, "\n  %s\n      %s", defaults, (*generator)->description);
    }
    g_string_append(text, "\n  tile:RIG,vertices=N\n      Any rig, repeated up to N vertices");
    return g_string_free(text, false);
}

int command_generate(int argc, char **argv)
{
    g_autofree char *output = NULL;
    g_autofree char *summary = describe_generators();
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The folder to write", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    cli_parse(&(struct usage){"SPEC -o DIR", summary, 1, 1, flags, NULL}, &argc, &argv);
    if (!output)
        return cli_error("give the folder to write with -o DIR");
    if (has_extension(output, ".glb"))
        return cli_error("-o takes a folder; `skinlab convert` writes a .glb file");

    /* Here a bare name is the generator, even beside a folder of that name. */
    bool bare = spec_find_generator(argv[1]) && !strchr(argv[1], ':');
    g_autofree char *spec = g_strconcat(argv[1], bare ? ":" : "", NULL);
    struct rig rig;
    struct error error;
    if (!rig_folder_claim(output, &error))
        return cli_error("%s", error.message);
    bool written =
        rig_read(spec, 0, &rig, cli_warn, &error) && rig_folder_write(output, &rig, &error);
    rig_free(&rig);
    return written ? EXIT_FINE : cli_error("%s", error.message);
}
