#include "datasets/weights.h"
#include "harness/cli/commands.h"
#include "harness/cli/rig/rig_command.h"
#include "rigging/bind_pose.h"
#include "rigging/check/picture.h"
#include "support/columns.h"
#include "support/output_file.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>

struct stress_flags {
    char *joints, *angle, *clip, *picture;
    gboolean additive;
};

/* `chosen` has a flag per joint, and becomes the trial's. */
static bool choose_trial(const struct rig *rig, const struct stress_flags *flags, bool *chosen,
                         struct trial *trial, struct error *error)
{
    *trial = (struct trial){.kind = flags->clip       ? TRIAL_CLIP
                                    : flags->additive ? TRIAL_ADDITIVE
                                                      : TRIAL_BEND,
                            .joints = flags->joints ? chosen : NULL,
                            .degrees = cli_number("--angle", flags->angle, -180, 180, 0)};
    if (flags->angle && trial->degrees == 0)
        return FAIL(error, "--angle 0 bends nothing");
    if (flags->clip && (flags->joints || flags->angle || flags->additive))
        return FAIL(
            error,
            "--clip moves every joint, so it goes with none of --joints, --angle and --additive");
    if (flags->additive && flags->angle)
        return FAIL(error, "--additive translates joints, so it takes no --angle");
    if (flags->additive && !rig->parents)
        return FAIL(error, "--additive needs a skeleton, and the joints have no parents");
    if (flags->picture && !has_extension(flags->picture, ".png"))
        return FAIL(error, "--picture takes a .png file, not %s", flags->picture);
    if (flags->picture && !output_check(flags->picture, error))
        return false;
    if (flags->picture && !rig->triangle_count)
        return FAIL(error, "--picture has nothing to draw: the mesh has no triangles");
    g_auto(GStrv) labels = g_strsplit(flags->joints ? flags->joints : "", ",", -1);
    for (char **label = labels; *label; label++) {
        int joint = find_joint(rig, *label, error);
        if (joint < 0)
            return false;
        chosen[joint] = true;
    }
    trial->clip = flags->clip ? animation_find_clip(rig->animation, flags->clip, error) : NULL;
    return !flags->clip || trial->clip;
}

static double gain_error(double gain)
{
    return gain > 0 ? fabs(log(gain)) : 0;
}

static int worst_first(const void *first, const void *second)
{
    const struct joint_strain *a = first, *b = second;
    /* Rounded as they are printed, so that noise does not decide. */
    double order[] = {round(100 * gain_error(b->gain)) - round(100 * gain_error(a->gain)),
                      b->strain.seam_gap - a->strain.seam_gap,
                      round(100 * b->strain.stretch_p99) - round(100 * a->strain.stretch_p99)};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (order[i] != 0)
            return order[i] < 0 ? -1 : 1;
    return (int)a->joint - (int)b->joint;
}

static void print_json(const struct rig *rig, enum trial_kind kind, const struct stress *stress)
{
    cJSON *json = cJSON_CreateObject();
    add_strain_json(json, stress->overall);
    if (kind == TRIAL_ADDITIVE)
        cJSON_AddNumberToObject(json, "additive_gain",
                                stress->joint_count ? stress->joints->gain : 1);
    if (kind == TRIAL_CLIP)
        cJSON_AddNumberToObject(json, "worst_time", stress->worst_time);
    cJSON *joints = cJSON_AddArrayToObject(json, "joints");
    for (const struct joint_strain *row = stress->joints;
         row < stress->joints + stress->joint_count; row++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddItemToObject(item, "name", joint_json(rig, row->joint));
        if (kind != TRIAL_CLIP)
            cJSON_AddNumberToObject(item, kind == TRIAL_BEND ? "degrees" : "additive_gain",
                                    kind == TRIAL_BEND ? row->degrees : row->gain);
        add_strain_json(item, row->strain);
        cJSON_AddItemToArray(joints, item);
    }
    cli_print_json(json);
}

static void add_row(struct columns *table, const char *trial, struct strain strain,
                    const char *name)
{
    columns_cell(table, "%s", trial);
    columns_cell(table, "%.2fx", strain.stretch_max);
    columns_cell(table, "%.2fx", strain.stretch_p99);
    columns_cell(table, "%.3f%%", 100 * strain.seam_gap);
    columns_cell(table, "%s", name);
}

static void print_table(const struct rig *rig, enum trial_kind kind, const struct stress *stress)
{
    static const char *const headings[] = {
        [TRIAL_BEND] = "degrees", [TRIAL_ADDITIVE] = "moved", [TRIAL_CLIP] = ""};
    struct columns *table =
        columns_create(phrase(">%s\t>stretch max\t>stretch p99\t>seam gap\tjoint", headings[kind]));
    for (const struct joint_strain *row = stress->joints;
         row < stress->joints + stress->joint_count; row++) {
        g_autofree char *name = joint_label(rig, row->joint);
        add_row(table,
                kind == TRIAL_BEND       ? phrase("%g", row->degrees)
                : kind == TRIAL_ADDITIVE ? phrase("%.2fx", row->gain)
                                         : "",
                row->strain, name);
    }
    add_row(table, "", stress->overall, "overall");
    columns_print(table, "", stdout);
}

static bool draw(const struct rig_command *command, const struct twins *twins, struct trial trial,
                 double time, const char *path, struct error *error)
{
    const struct rig *rig = &command->rig;
    g_autofree float *pose =
        trial.clip ? g_new(float, 16 * rig->joint_count) : stress_pose(rig, twins, trial);
    g_autofree char *caption =
        trial.clip
            ? g_strdup_printf("%s at its worst, %.2f s in",
                              *trial.clip->name ? trial.clip->name : "the clip", time)
            : g_strdup(trial.kind == TRIAL_BEND ? "the bends at once" : "the translations at once");
    const struct panel panels[] = {{rig, twins, pose, caption, 25},
                                   {rig, twins, pose, "from behind", 205}};
    return (!trial.clip || stress_frame(rig, trial.clip, time, pose, error)) &&
           picture_write(path, panels, G_N_ELEMENTS(panels), error);
}

static bool stress_rig(const struct rig_command *command, const struct stress_flags *flags,
                       struct error *error)
{
    const struct rig *rig = &command->rig;
    g_autofree bool *chosen = g_new0(bool, rig->joint_count);
    struct trial trial;
    if (!choose_trial(rig, flags, chosen, &trial, error))
        return false;
    if (!rig->triangle_count)
        cli_warn("the mesh has no triangles, so no edge can stretch");
    struct twins twins = twins_of_model(rig, command->touch, command->rigid_vertices);
    struct stress stress;
    bool ok =
        stress_measure(rig, &twins, trial, &stress, error) &&
        (stress.joint_count || !flags->joints || FAIL(error, "none of --joints moves a vertex")) &&
        (!flags->picture || draw(command, &twins, trial, stress.worst_time, flags->picture, error));
    if (ok) {
        qsort(stress.joints, stress.joint_count, sizeof *stress.joints, worst_first);
        (command->json ? print_json : print_table)(rig, trial.kind, &stress);
    }
    stress_free(&stress);
    twins_free(&twins);
    return ok;
}

int command_rig_stress(int argc, char **argv)
{
    struct stress_flags flags = {0};
    const GOptionEntry entries[] = {
        {"joints", 0, 0, G_OPTION_ARG_FILENAME, &flags.joints, "Only these, by name or index",
         "JOINT,..."},
        {"angle", 0, 0, G_OPTION_ARG_FILENAME, &flags.angle, "Bend every joint this far",
         "DEGREES"},
        {"additive", 0, 0, G_OPTION_ARG_NONE, &flags.additive,
         "Translate each joint as an additive layer would, to show scale", NULL},
        {"clip", 0, 0, G_OPTION_ARG_FILENAME, &flags.clip,
         "Play this clip instead, by name or index", "CLIP"},
        {"picture", 0, 0, G_OPTION_ARG_FILENAME, &flags.picture,
         "Draw the posed mesh, with the worst places coloured", "FILE.png"},
        {0}};
    struct rig_command command;
    rig_command_start(
        &command,
        (struct usage){
            .operands = "RIG",
            .summary =
                "Bends each joint in turn, and measures how far edges stretch and seams open.",
            .flags = entries},
        TAKES_TOUCH_RULE, argc, argv);
    struct error error;
    bool ok = rig_normalise(&command.rig, cli_warn, &error) && stress_rig(&command, &flags, &error);
    g_free(flags.joints);
    g_free(flags.angle);
    g_free(flags.clip);
    g_free(flags.picture);
    return rig_command_end(&command, ok, &error);
}
