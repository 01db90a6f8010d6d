#include "rigging/check/check.h"
#include "harness/cli/commands.h"
#include "harness/cli/rig/rig_command.h"
#include "rigging/bind_pose.h"

#include <inttypes.h>
#include <stdio.h>

enum { JOINTS_SHOWN = 8 };

/* The report is built as JSON, and the text is printed from that. */
struct report {
    const struct rig_command *command;
    cJSON *json, *findings, *notes;
    bool uneven_scale;
};

static const char *plural(uint64_t count, const char *one, const char *many)
{
    return count == 1 ? one : many;
}

/* Frees `summary` and `place`. `mend` is a command of `skinlab rig`. */
static void add_finding(struct report *report, const char *kind, char *summary, char *place,
                        const char *mend)
{
    const char *input = report->command->input;
    g_autofree char *quoted = g_shell_quote(input);
    bool is_gltf = has_extension(input, ".glb") || has_extension(input, ".gltf");
    /* Whoever took the last advice is now checking `mended`, which a repair will not overwrite. */
    g_autofree char *name = g_path_get_basename(input);
    const char *again = g_str_equal(name, is_gltf ? "mended.glb" : "mended") ? "-again" : "";
    g_autofree char *line = g_strdup_printf("skinlab rig %s %s -o mended%s%s", mend, quoted, again,
                                            is_gltf ? ".glb" : "");
    const char *fields[][2] = {
        {"kind", kind}, {"summary", summary}, {"place", place}, {"mend", line}};
    cJSON *finding = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *valid = g_utf8_make_valid(fields[i][1], -1);
        cJSON_AddStringToObject(finding, fields[i][0], valid);
    }
    cJSON_AddItemToArray(report->findings, finding);
    g_free(summary);
    g_free(place);
}

/* Frees `detail`. */
static char *vertex_place(const struct report *report, size_t vertex, char *detail)
{
    const float *position = report->command->rig.positions + 3 * vertex;
    char *place = g_strdup_printf("vertex %zu at (%.4g, %.4g, %.4g) %s", vertex, position[0],
                                  position[1], position[2], detail);
    g_free(detail);
    return place;
}

static void add_vertex_findings(struct report *report, const struct rig_faults *faults)
{
    uint64_t count = faults->seams.count;
    if (count)
        add_finding(
            report, "seam_pairs",
            g_strdup_printf("%" PRIu64
                            " %s of coincident vertices %s different weights, and will tear apart",
                            count, plural(count, "pair", "pairs"), plural(count, "has", "have")),
            vertex_place(report, faults->seams.example[0],
                         g_strdup_printf("differs from vertex %u by %.2f in L1",
                                         faults->seams.example[1],
                                         faults->seams.example_difference)),
            report->command->keep_apart ? "weld --keep-apart" : "weld");
    count = faults->weights.unweighted;
    if (count)
        add_finding(report, "unweighted",
                    g_strdup_printf("%" PRIu64 " %s no weight, and will stay behind", count,
                                    plural(count, "vertex has", "vertices have")),
                    vertex_place(report, faults->first_unweighted, g_strdup("is the first")),
                    "bind");
    count = faults->bleed.vertices;
    if (count)
        add_finding(
            report, "head_bleed",
            g_strdup_printf("%" PRIu64 " %s weight on the spine, and will lag when the head turns",
                            count,
                            plural(count, "vertex of the skull has", "vertices of the skull have")),
            vertex_place(report, faults->bleed.worst_vertex,
                         g_strdup_printf("has %.0f%%", 100 * faults->bleed.worst_share)),
            "fix-head");
}

static void add_sum_finding(struct report *report, const struct rig_faults *faults)
{
    uint64_t count = faults->weights.unnormalised;
    if (count)
        add_finding(report, "unnormalised",
                    g_strdup_printf("%" PRIu64 " %s weights that do not sum to 1", count,
                                    plural(count, "vertex has", "vertices have")),
                    vertex_place(report, faults->worst_unnormalised,
                                 g_strdup_printf("sums to %.3g", faults->worst_sum)),
                    report->command->keep_apart ? "weld --normalise --keep-apart"
                                                : "weld --normalise");
}

static void append_scale(GString *text, const char *space, struct scale scale)
{
    g_string_append_printf(text, ", %s %.3g", space, scale.least);
    if (scale.kind == SCALE_NON_UNIFORM)
        g_string_append_printf(text, " to %.3g", scale.most);
}

static void add_scale_finding(struct report *report, const struct rig_faults *faults)
{
    const struct rig *rig = &report->command->rig;
    cJSON *names = cJSON_AddArrayToObject(report->json, "scaled_joints");
    if (!faults->scaled_joints)
        return;
    GString *place = g_string_new(NULL);
    for (size_t joint = 0, count = 0; joint < rig->joint_count; joint++) {
        struct joint_scale scale = joint_scale(rig, joint, faults->unit_scale);
        if (scale.kind == SCALE_NONE)
            continue;
        report->uneven_scale |= scale.kind == SCALE_NON_UNIFORM || scale.kind == SCALE_COLLAPSED;
        cJSON *name = joint_json(rig, joint);
        cJSON_AddItemToArray(names, name);
        if (count++ >= JOINTS_SHOWN)
            continue;
        g_string_append_printf(place, "%s%s (%s", place->len ? ", " : "", name->valuestring,
                               scale_kind_name(scale.kind));
        append_scale(place, "local", scale.local);
        append_scale(place, "global", scale.global);
        g_string_append_c(place, ')');
    }
    if (faults->scaled_joints > JOINTS_SHOWN)
        g_string_append_printf(place, " and %zu more", faults->scaled_joints - JOINTS_SHOWN);
    add_finding(report, "scaled_joints",
                g_strdup_printf("%zu %s scale in the bind pose, which distorts additive layers",
                                faults->scaled_joints,
                                plural(faults->scaled_joints, "joint has", "joints have")),
                g_string_free(place, false), "fix-scale");
}

/* Frees `text`. */
static void add_note(struct report *report, char *text)
{
    cJSON_AddItemToArray(report->notes, cJSON_CreateString(text));
    g_free(text);
}

static void add_notes(struct report *report, const struct rig_faults *faults)
{
    if (cJSON_GetArraySize(report->findings) > 1)
        add_note(report, g_strdup("each command mends one fault of the input: run the first, then "
                                  "check its result for the next"));
    if (report->uneven_scale)
        add_note(report, g_strdup("where fix-scale leaves a non-uniform or collapsed scale, apply "
                                  "it in the modelling tool"));
    if (faults->unit_scale != 1)
        add_note(report,
                 g_strdup_printf("the joints share a scale of %.4g, as from a change of unit",
                                 faults->unit_scale));
    if (faults->joints_off_bind) {
        cJSON *name = joint_json(&report->command->rig, faults->first_off_bind);
        add_note(report, g_strdup_printf("the rest pose is not the bind pose at %zu %s %s",
                                         faults->joints_off_bind,
                                         plural(faults->joints_off_bind, "joint,", "joints, from"),
                                         name->valuestring));
        cJSON_Delete(name);
    }
    if (!faults->head_found)
        add_note(
            report,
            g_strdup(
                "the joints' names show no head on a spine, so head bleed was not looked for"));
}

static const char *field(const cJSON *finding, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(finding, key));
}

static void print_report(const struct report *report)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, report->findings)
        printf("%s\n  where: %s\n  mend:  %s\n", field(item, "summary"), field(item, "place"),
               field(item, "mend"));
    if (!report->findings->child)
        puts("no faults found");
    cJSON_ArrayForEach (item, report->notes)
        printf("note: %s\n", item->valuestring);
}

int command_rig_check(int argc, char **argv)
{
    struct rig_command command;
    rig_command_start(
        &command,
        (struct usage){.operands = "RIG",
                       .summary = "Lists a rig's faults, worst first. Exits with 1 if it has any.",
                       .flags = (GOptionEntry[]){{0}}},
        TAKES_KEEP_APART, argc, argv);
    struct rig_faults faults;
    struct error error;
    if (!rig_find_faults(&command.rig, command.keep_apart, &faults, &error))
        return rig_command_end(&command, false, &error);

    struct report report = {&command, cJSON_CreateObject(), cJSON_CreateArray(),
                            cJSON_CreateArray(), false};
    cJSON_AddNumberToObject(report.json, "seam_pairs", (double)faults.seams.count);
    cJSON_AddNumberToObject(report.json, "unweighted", (double)faults.weights.unweighted);
    cJSON_AddNumberToObject(report.json, "unnormalised", (double)faults.weights.unnormalised);
    cJSON_AddNumberToObject(report.json, "head_bleed", (double)faults.bleed.vertices);
    cJSON_AddNumberToObject(report.json, "unit_scale", faults.unit_scale);
    add_vertex_findings(&report, &faults);
    add_scale_finding(&report, &faults);
    add_sum_finding(&report, &faults);
    add_notes(&report, &faults);
    cJSON_AddItemToObject(report.json, "findings", report.findings);
    cJSON_AddItemToObject(report.json, "notes", report.notes);

    int code = report.findings->child ? EXIT_FINDING : EXIT_FINE;
    if (command.json) {
        cli_print_json(report.json);
    } else {
        print_report(&report);
        cJSON_Delete(report.json);
    }
    rig_command_end(&command, true, &error);
    return code;
}
