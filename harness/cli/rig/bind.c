#include "datasets/statistics.h"
#include "harness/cli/commands.h"
#include "harness/cli/rig/solver_flags.h"
#include "rigging/check/differences.h"
#include "rigging/check/seams.h"

#include <inttypes.h>
#include <stdio.h>

static char *describe_solvers(void)
{
    GString *text = g_string_new("Gives a mesh and its skeleton new weights. The solvers are:\n");
    for (size_t i = 0; solvers[i]; i++)
        g_string_append_printf(text, "\n  %-11s %s", solvers[i]->name, solvers[i]->description);
    return g_string_free(text, false);
}

/* A flag that the solver would pass over is more likely a slip than meant. */
static bool check_flags(const struct solver_command *command, const struct solver *solver,
                        struct error *error)
{
    if (names_template(command) && solver->template == TEMPLATE_UNUSED)
        cli_warn("%s uses no template", solver->name);
    return !command->frames || solver->takes_frames ||
           FAIL(error, "--frames is for --solver dem-bones, and not for %s", solver->name);
}

static void print_result(const struct solver_command *command, const struct rig *result,
                         double seconds)
{
    const char *solver = command->options.solver->name;
    struct rig_statistics statistics = rig_statistics(result);
    uint64_t seam_pairs = count_seam_pairs(result, &command->twins).count;
    double l1 = weight_distance(&command->base.rig, result);
    if (command->frames && l1 < 0.01)
        cli_warn("the frames gave back the rig's own weights: if they were made from those, they "
                 "taught dem-bones nothing");
    if (!command->base.json) {
        printf("%s weighted %zu vertices in %.2f s, with %.2f influences each and %" PRIu64
               " differing seam pairs\n",
               solver, statistics.vertices, seconds, statistics.mean_influences, seam_pairs);
        return;
    }
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "solver", solver);
    cJSON_AddNumberToObject(json, "vertices", (double)statistics.vertices);
    cJSON_AddNumberToObject(json, "seconds", seconds);
    cJSON_AddNumberToObject(json, "mean_influences", statistics.mean_influences);
    cJSON_AddNumberToObject(json, "seam_pairs", (double)seam_pairs);
    cJSON_AddNumberToObject(json, "l1", l1);
    cli_print_json(json);
}

static bool solve_and_write(struct solver_command *command, const struct solver *solver,
                            struct error *error)
{
    struct rig result;
    double seconds;
    enum solve_status status = solver_command_solve(command, solver, &result, &seconds, error);
    if (status == SOLVE_TEMPLATE_UNFIT) {
        error_prefix(error, "the template does not fit");
        if (command->template_spec || solver != &template_solver) {
            struct error reason = *error;
            return FAIL(error, "%s; give a --joint-map, another --template, or --solver heat",
                        reason.message);
        }
        cli_warn("%s; using heat instead", error->message);
        status = solver_command_solve(command, &heat_solver, &result, &seconds, error);
    }
    bool written = status == SOLVE_DONE && rig_command_write(&command->base, &result, error);
    if (written)
        print_result(command, &result, seconds);
    rig_free(&result);
    return written;
}

int command_rig_bind(int argc, char **argv)
{
    g_autofree char *name = NULL;
    g_autofree char *summary = describe_solvers();
    const GOptionEntry flags[] = {
        {"solver", 0, 0, G_OPTION_ARG_FILENAME, &name,
         "The method (heat, or template if --template is given)", "NAME"},
        {0},
    };
    struct solver_command command;
    solver_command_start(
        &command, (struct usage){.operands = "RIG -o OUT", .summary = summary, .flags = flags},
        TAKES_OUTPUT, argc, argv);
    const struct solver *solver = name                       ? solver_named(name)
                                  : names_template(&command) ? &template_solver
                                                             : &heat_solver;
    struct error error;
    bool ok = check_flags(&command, solver, &error) && solve_and_write(&command, solver, &error);
    return solver_command_end(&command, ok, &error);
}
