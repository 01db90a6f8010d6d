#include "harness/cli/rig/solver_flags.h"

#include "datasets/dataset.h"
#include "datasets/input_limits.h"
#include "harness/platform/topology.h"
#include "rigging/bind_pose.h"
#include "rigging/repair/repair.h"
#include "rigging/weights/shape/voxels.h"
#include "support/clock.h"

#include <stdio.h>
#include <stdlib.h>

const struct solver *solver_named(const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    while (solvers[names->len])
        g_ptr_array_add(names, (char *)solvers[names->len]->name);
    g_ptr_array_add(names, NULL);
    return solvers[cli_choice("--solver", name, (const char *const *)names->pdata)];
}

static struct {
    const char *solver;
    double next; /* when to print again */
} progress;

/* Nothing for the first second, and then a line every two. */
static void show_progress(const char *activity, double done)
{
    double now = seconds_now();
    if (now < progress.next)
        return;
    progress.next = now + 2;
    fprintf(stderr, "%s: %s, %.0f%%\n", progress.solver, activity, 100 * done);
}

enum solve_status solver_command_solve(struct solver_command *command, const struct solver *solver,
                                       struct rig *result, double *seconds, struct error *error)
{
    *result = (struct rig){0};
    const char *spec = command->template_spec ? command->template_spec : DEFAULT_TEMPLATE;
    bool copies = solver->template == TEMPLATE_NEEDED ||
                  (solver->template == TEMPLATE_OPTIONAL && names_template(command));
    command->options.template = copies ? &command->template : NULL;
    if (copies && !command->template.positions &&
        !rig_read(spec, 0, &command->template, cli_warn, error))
        return SOLVE_FAILED;
    double start = seconds_now();
    progress.solver = solver->name;
    progress.next = start + 1;
    command->options.solver = solver;
    enum solve_status status = solve_weights(&command->base.rig, &command->options, result, error);
    if (status == SOLVE_DONE && command->base.rigid_vertices && !command->no_weld)
        weld_weights(result, &command->twins, command->base.rigid_vertices);
    *seconds = seconds_now() - start;
    return status;
}

/* A name that matches no joint may be an index. */
static bool *choose_joints(const struct rig *rig, const char *list)
{
    bool *chosen = g_new0(bool, rig->joint_count);
    if (!*list)
        exit(cli_error("--joints takes names, globs or indices, with commas between"));
    g_auto(GStrv) patterns = g_strsplit(list, ",", -1);
    for (char **pattern = patterns; *pattern; pattern++) {
        bool found = false;
        g_strstrip(*pattern);
        for (size_t joint = 0; joint < rig->joint_count; joint++) {
            g_autofree char *label = joint_label(rig, joint);
            if (strcmp(*pattern, label) == 0 || g_pattern_match_simple(*pattern, label))
                found = chosen[joint] = true;
        }
        if (found)
            continue;
        struct error error;
        int joint = find_joint(rig, *pattern, &error);
        if (joint < 0)
            exit(cli_error("--joints: %s", error.message));
        chosen[joint] = true;
    }
    return chosen;
}

static size_t thread_count(const char *text)
{
    if (text && strcmp(text, "max") != 0)
        return cli_count("--threads", text, 1, 1024, 1);
    struct error error;
    struct topology *topology = topology_load(&error);
    if (!topology)
        exit(cli_error("%s", error.message));
    size_t count = topology_max_workers(topology, PIN_NONE);
    topology_free(topology);
    return count;
}

void solver_command_start(struct solver_command *command, struct usage usage, unsigned takes,
                          int argc, char **argv)
{
    *command = (struct solver_command){0};
    g_autofree char *influences = NULL, *joints = NULL, *resolution = NULL, *threads = NULL;
    const GOptionEntry shared[] = {
        {"max-influences", 0, 0, G_OPTION_ARG_FILENAME, &influences,
         "The most joints that a vertex gets (4)", "N"},
        {"joints", 0, 0, G_OPTION_ARG_FILENAME, &joints,
         "Names, globs or indices (those that have weight now, else all)", "LIST"},
        {"no-weld", 0, 0, G_OPTION_ARG_NONE, &command->no_weld,
         "Solve coincident vertices separately, which can tear seams", NULL},
        {"template", 0, 0, G_OPTION_ARG_FILENAME, &command->template_spec,
         "A rig to copy weights from, for template, nearest and dem-bones", "RIG"},
        {"joint-map", 0, 0, G_OPTION_ARG_FILENAME, &command->joint_map,
         "For a template: JSON of \"TEMPLATE JOINT\": \"JOINT\"", "FILE"},
        {"resolution", 0, 0, G_OPTION_ARG_FILENAME, &resolution,
         "For voxel and biharmonic: cells along the longest side", "N"},
        {"frames", 0, 0, G_OPTION_ARG_FILENAME, &command->frames,
         "For dem-bones: example frames, as OBJ files", "DIR"},
        {"threads", 0, 0, G_OPTION_ARG_FILENAME, &threads, "Threads to solve on (max)", "N"},
    };
    g_autoptr(GArray) flags = g_array_new(true, true, sizeof(GOptionEntry));
    for (const GOptionEntry *flag = usage.flags; flag->long_name; flag++)
        g_array_append_vals(flags, flag, 1);
    g_array_append_vals(flags, shared, G_N_ELEMENTS(shared));
    usage.flags = (const GOptionEntry *)flags->data;
    rig_command_start(&command->base, usage, takes | TAKES_TOUCH_RULE | TAKES_NO_WEIGHTS, argc,
                      argv);

    const struct rig *rig = &command->base.rig;
    command->twins = twins_of_model(rig, command->base.touch, command->base.rigid_vertices);
    command->joints = joints ? choose_joints(rig, joints) : NULL;
    command->options = (struct weight_options){
        .max_influences = cli_count("--max-influences", influences, 1, LIMIT_VERTEX_INFLUENCES, 4),
        .welds = command->no_weld ? NULL : command->twins.groups,
        .joints = command->joints,
        .rigid_vertices = command->base.rigid_vertices,
        .resolution = cli_count("--resolution", resolution, LEAST_RESOLUTION, MOST_RESOLUTION, 0),
        .joint_map = command->joint_map,
        .frames = command->frames,
        .crew = {thread_count(threads), show_progress},
        .warn = cli_warn,
    };
    if (rig->joint_count > 1 && !rig->parents)
        cli_warn("the joints have no \"parent\", so each is taken as a point and not as a bone");
}

int solver_command_end(struct solver_command *command, bool ok, const struct error *error)
{
    twins_free(&command->twins);
    rig_free(&command->template);
    g_free(command->joints);
    g_free(command->template_spec);
    g_free(command->joint_map);
    g_free(command->frames);
    return rig_command_end(&command->base, ok, error);
}
