#include "datasets/statistics.h"
#include "datasets/weights.h"
#include "harness/cli/commands.h"
#include "harness/cli/rig/solver_flags.h"
#include "harness/measure/samples.h"
#include "rigging/bind_pose.h"
#include "rigging/check/differences.h"
#include "rigging/check/picture.h"
#include "support/columns.h"
#include "support/output_file.h"
#include "support/text.h"

#include <math.h>
#include <stdio.h>

enum { JOINTS_SHOWN = 8 };

/* A figure that an entry does not have is NAN. */
struct entry {
    const char *name;
    struct rig rig;
    double seconds, l1, influences, ns_per_vertex;
    struct strain strain;
    double *totals; /* of weight, by joint */
};

struct bakeoff {
    struct solver_command command;
    GArray *entries;
    bool has_own;   /* the first entry is then the rig's own weights */
    cJSON *skipped; /* solvers that do not apply */
    struct joint_spread *spreads;
};

static struct entry *entry_at(const struct bakeoff *bakeoff, size_t index)
{
    return &g_array_index(bakeoff->entries, struct entry, index);
}

static bool enter_own(struct bakeoff *bakeoff, struct error *error)
{
    const struct rig *rig = &bakeoff->command.base.rig;
    bakeoff->has_own = rig_weight_faults(rig).unweighted < rig->vertex_count;
    if (!bakeoff->has_own)
        return true;
    struct entry entry = {.name = "own", .seconds = NAN};
    bool copied = rig_copy(&entry.rig, rig, error) && rig_normalise(&entry.rig, cli_warn, error);
    g_array_append_val(bakeoff->entries, entry);
    return copied;
}

static bool enter_solver(struct bakeoff *bakeoff, const struct solver *solver, struct error *error)
{
    struct entry entry = {.name = solver->name};
    enum solve_status status =
        solver_command_solve(&bakeoff->command, solver, &entry.rig, &entry.seconds, error);
    if (status == SOLVE_DONE)
        g_array_append_val(bakeoff->entries, entry);
    if (status == SOLVE_TEMPLATE_UNFIT) {
        error_prefix(error, "the template does not fit");
        cli_warn("skipping %s: %s", entry.name, error->message);
        cJSON *skip = cJSON_CreateObject();
        cJSON_AddStringToObject(skip, "solver", entry.name);
        cJSON_AddStringToObject(skip, "reason", error->message);
        cJSON_AddItemToArray(bakeoff->skipped, skip);
    }
    return status != SOLVE_FAILED || error_prefix(error, "%s", entry.name);
}

/* `list` is the value of --solver, or NULL for all. */
static bool enter_solvers(struct bakeoff *bakeoff, const char *list, struct error *error)
{
    g_auto(GStrv) names = list ? g_strsplit(list, ",", -1) : NULL;
    for (char **name = names; name && *name; name++)
        solver_named(g_strstrip(*name));
    for (const struct solver *const *solver = solvers; *solver; solver++)
        if ((!names || g_strv_contains((const char *const *)names, (*solver)->name)) &&
            !enter_solver(bakeoff, *solver, error))
            return false;
    return bakeoff->entries->len > bakeoff->has_own || FAIL(error, "no solver to run");
}

static bool judge(struct bakeoff *bakeoff, struct error *error)
{
    size_t count = bakeoff->entries->len;
    g_autofree const struct rig **rigs = g_new(const struct rig *, count);
    g_autofree double *speeds = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        rigs[i] = &entry_at(bakeoff, i)->rig;
    if (!sample_rigs(rigs, count, speeds, error))
        return false;
    /* A single solver is compared with the rig's own weights. */
    size_t first = count > 2 && bakeoff->has_own;
    bakeoff->spreads = joint_spreads(rigs + first, count - first);
    for (size_t i = 0; i < count; i++) {
        struct entry *entry = entry_at(bakeoff, i);
        struct stress stress;
        if (!stress_measure(&entry->rig, &bakeoff->command.twins, (struct trial){0}, &stress,
                            error))
            return false;
        entry->strain = stress.overall;
        stress_free(&stress);
        entry->l1 = weight_distance(&bakeoff->command.base.rig, &entry->rig);
        entry->influences = rig_statistics(&entry->rig).mean_influences;
        entry->ns_per_vertex = speeds[i];
        entry->totals = joint_totals(&entry->rig);
    }
    return true;
}

static bool draw(const struct bakeoff *bakeoff, const char *path, struct error *error)
{
    const struct twins *twins = &bakeoff->command.twins;
    size_t count = bakeoff->entries->len;
    g_autofree struct panel *panels = g_new(struct panel, count);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = entry_at(bakeoff, i);
        float *pose = stress_pose(&entry->rig, twins, (struct trial){0});
        char *caption =
            g_strdup_printf("%s\np99 stretch %.2fx", entry->name, entry->strain.stretch_p99);
        g_ptr_array_add(owned, pose);
        g_ptr_array_add(owned, caption);
        panels[i] = (struct panel){&entry->rig, twins, pose, caption, 20};
    }
    return picture_write(path, panels, count, error);
}

static void add_cell(struct columns *table, int decimals, double value)
{
    columns_cell(table, "%s", isnan(value) ? "-" : phrase("%.*f", decimals, value));
}

static void print_table(const struct bakeoff *bakeoff)
{
    struct columns *table = columns_create("solver\t>seconds\t>p99 stretch\t>max stretch\t>seam "
                                           "gap\t>L1 to own\t>influences\t>ns/vertex");
    for (size_t i = 0; i < bakeoff->entries->len; i++) {
        const struct entry *entry = entry_at(bakeoff, i);
        columns_cell(table, "%s", entry->name);
        add_cell(table, 2, entry->seconds);
        add_cell(table, 2, entry->strain.stretch_p99);
        add_cell(table, 1, entry->strain.stretch_max);
        add_cell(table, 4, entry->strain.seam_gap);
        add_cell(table, 2, entry->l1);
        add_cell(table, 2, entry->influences);
        add_cell(table, 2, entry->ns_per_vertex);
    }
    columns_print(table, "", stdout);
}

/* Those on which the solvers differ at all. */
static size_t count_disputed(const struct bakeoff *bakeoff)
{
    size_t count = 0;
    while (count < bakeoff->command.base.rig.joint_count && bakeoff->spreads[count].spread > 0)
        count++;
    return count;
}

static void print_joints(const struct bakeoff *bakeoff)
{
    size_t count = MIN(count_disputed(bakeoff), JOINTS_SHOWN);
    if (count == 0)
        return;
    puts("\nThe joints on which they differ most, and each one's weight there, in vertices:");
    g_autoptr(GString) headings = g_string_new("joint\t>spread");
    for (size_t i = 0; i < bakeoff->entries->len; i++)
        g_string_append_printf(headings, "\t>%s", entry_at(bakeoff, i)->name);
    struct columns *table = columns_create(headings->str);
    for (const struct joint_spread *row = bakeoff->spreads; row < bakeoff->spreads + count; row++) {
        g_autofree char *label = joint_label(&bakeoff->command.base.rig, row->joint);
        columns_cell(table, "%s", label);
        add_cell(table, 0, row->spread);
        for (size_t i = 0; i < bakeoff->entries->len; i++)
            add_cell(table, 0, entry_at(bakeoff, i)->totals[row->joint]);
    }
    columns_print(table, "", stdout);
}

static void add_joints_json(const struct bakeoff *bakeoff, cJSON *list)
{
    const struct joint_spread *end = bakeoff->spreads + count_disputed(bakeoff);
    for (const struct joint_spread *row = bakeoff->spreads; row < end; row++) {
        cJSON *joint = cJSON_CreateObject();
        cJSON_AddItemToArray(list, joint);
        cJSON_AddItemToObject(joint, "name", joint_json(&bakeoff->command.base.rig, row->joint));
        cJSON_AddNumberToObject(joint, "spread", row->spread);
        cJSON *totals = cJSON_AddObjectToObject(joint, "weight");
        for (size_t i = 0; i < bakeoff->entries->len; i++)
            cJSON_AddNumberToObject(totals, entry_at(bakeoff, i)->name,
                                    entry_at(bakeoff, i)->totals[row->joint]);
    }
}

static void print_json(struct bakeoff *bakeoff)
{
    cJSON *json = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(json, "solvers");
    for (size_t i = 0; i < bakeoff->entries->len; i++) {
        const struct entry *entry = entry_at(bakeoff, i);
        cJSON *row = cJSON_CreateObject();
        if (i < bakeoff->has_own) {
            cJSON_AddItemToObject(json, "own", row);
        } else {
            cJSON_AddItemToArray(list, row);
            cJSON_AddStringToObject(row, "solver", entry->name);
            cJSON_AddNumberToObject(row, "seconds", entry->seconds);
            cJSON_AddNumberToObject(row, "l1", entry->l1);
        }
        add_strain_json(row, entry->strain);
        cJSON_AddNumberToObject(row, "mean_influences", entry->influences);
        cJSON_AddNumberToObject(row, "ns_per_vertex", entry->ns_per_vertex);
    }
    add_joints_json(bakeoff, cJSON_AddArrayToObject(json, "joints"));
    cJSON_AddItemToObject(json, "skipped", g_steal_pointer(&bakeoff->skipped));
    cli_print_json(json);
}

int command_rig_bakeoff(int argc, char **argv)
{
    g_autofree char *list = NULL, *picture = NULL;
    const GOptionEntry flags[] = {
        {"solver", 0, 0, G_OPTION_ARG_FILENAME, &list, "The solvers to run (all)", "LIST"},
        {"picture", 'o', 0, G_OPTION_ARG_FILENAME, &picture,
         "Draw them side by side in a hard pose", "FILE.png"},
        {0},
    };
    struct usage usage = {.operands = "RIG",
                          .summary = "Runs every weight solver on a rig, and compares the results.",
                          .flags = flags};
    struct bakeoff bakeoff = {0};
    solver_command_start(&bakeoff.command, usage, 0, argc, argv);
    g_autoptr(GArray) entries = bakeoff.entries = g_array_new(false, false, sizeof(struct entry));
    bakeoff.skipped = cJSON_CreateArray();

    struct error error;
    bool ok = (!picture || has_extension(picture, ".png") ||
               FAIL(&error, "--picture takes a .png file, not %s", picture)) &&
              (!picture || output_check(picture, &error)) && enter_own(&bakeoff, &error) &&
              enter_solvers(&bakeoff, list, &error) && judge(&bakeoff, &error) &&
              (!picture || draw(&bakeoff, picture, &error));
    if (ok && bakeoff.command.base.json) {
        print_json(&bakeoff);
    } else if (ok) {
        print_table(&bakeoff);
        print_joints(&bakeoff);
    }
    for (size_t i = 0; i < entries->len; i++) {
        rig_free(&entry_at(&bakeoff, i)->rig);
        g_free(entry_at(&bakeoff, i)->totals);
    }
    g_free(bakeoff.spreads);
    cJSON_Delete(bakeoff.skipped);
    return solver_command_end(&bakeoff.command, ok, &error);
}
