#include "harness/cli/rig/findings.h"

#include "rigging/bind_pose.h"
#include "rigging/check/check.h"
#include "support/text.h"

enum { JOINTS_SHOWN = 8 };

const char *const finding_kinds[] = {"unweighted",    "seam_pairs",   "head_bleed",
                                     "scaled_joints", "unnormalised", NULL};

struct description {
    const struct rig_command *command;
    struct rig_faults faults;
    cJSON *json, *findings, *notes;
};

static const char *counted(double count, const char *one, const char *many)
{
    return phrase("%.0f %s", count, count == 1 ? one : many);
}

static const char *joint_text(const struct rig *rig, size_t joint)
{
    g_autofree char *label = joint_label(rig, joint);
    return text_visible(label);
}

/* `repair` is a command of `skinlab rig`. */
static const char *repair_line(const char *input, const char *repair)
{
    const char *extension = has_extension(input, ".glb") || has_extension(input, ".gltf") ? ".glb"
                            : has_extension(input, ".fbx")                                ? ".fbx"
                                                                                          : "";
    /* Whoever took the last advice is now checking `mended`, which a repair will not overwrite. */
    g_autofree char *name = g_path_get_basename(input);
    const char *again = g_str_equal(name, phrase("mended%s", extension)) ? "-again" : "";
    g_autofree char *quoted = g_shell_quote(input);
    g_autofree char *valid = g_utf8_make_valid(quoted, -1);
    return phrase("skinlab rig %s %s -o mended%s%s", repair, valid, again, extension);
}

static void add_finding(struct description *description, const char *kind, double count,
                        const char *summary, const char *place, const char *repair)
{
    cJSON *finding = cJSON_CreateObject();
    cJSON_AddStringToObject(finding, "kind", kind);
    cJSON_AddNumberToObject(finding, "count", count);
    cJSON_AddStringToObject(finding, "summary", summary);
    cJSON_AddStringToObject(finding, "place", place);
    cJSON_AddStringToObject(finding, "mend", repair_line(description->command->input, repair));
    cJSON_AddItemToArray(description->findings, finding);
}

static void add_note(struct description *description, const char *text)
{
    cJSON_AddItemToArray(description->notes, cJSON_CreateString(text));
}

static const char *vertex_place(const struct rig *rig, size_t vertex, const char *detail)
{
    const float *position = rig->positions + 3 * vertex;
    return phrase("vertex %zu at (%.4g, %.4g, %.4g) %s", vertex, position[0], position[1],
                  position[2], detail);
}

static const char *weld_command(const struct rig_command *command)
{
    return (const char *[]){[TOUCH_BY_WEIGHTS] = "weld",
                            [TOUCH_JOINS] = "weld --all-twins",
                            [TOUCH_PARTS] = "weld --keep-apart"}[command->touch];
}

/* Unweighted vertices come first: filling them also closes the seams that they are part of. */
static void add_vertex_findings(struct description *description)
{
    const struct rig_faults *faults = &description->faults;
    const struct rig *rig = &description->command->rig;
    double count = (double)faults->weights.unweighted;
    cJSON_AddNumberToObject(description->json, "unweighted", count);
    if (count > 0)
        add_finding(description, "unweighted", count,
                    phrase("%s no weight, and will stay behind",
                           counted(count, "vertex has", "vertices have")),
                    vertex_place(rig, faults->first_unweighted, "is the first"),
                    2 * faults->weights.unweighted > rig->vertex_count ? "bind" : "fill");
    count = (double)faults->seams.count;
    cJSON_AddNumberToObject(description->json, "seam_pairs", count);
    if (count > 0)
        add_finding(
            description, "seam_pairs", count,
            phrase("%s different weights, and will tear apart",
                   counted(count, "pair of coincident vertices has",
                           "pairs of coincident vertices have")),
            vertex_place(rig, faults->seams.example[0],
                         phrase("differs from vertex %u by %.2f in L1", faults->seams.example[1],
                                faults->seams.example_difference)),
            weld_command(description->command));
    count = (double)faults->bleed.vertices;
    cJSON_AddNumberToObject(description->json, "head_bleed", count);
    if (count > 0)
        add_finding(description, "head_bleed", count,
                    phrase("%s weight on the spine, and will lag when the head turns",
                           counted(count, "vertex of the skull has", "vertices of the skull have")),
                    vertex_place(rig, faults->bleed.worst_vertex,
                                 phrase("has %.0f%%", 100 * faults->bleed.worst_share)),
                    "fix-head");
}

static void add_sum_finding(struct description *description)
{
    const struct rig_faults *faults = &description->faults;
    double count = (double)faults->weights.unnormalised;
    cJSON_AddNumberToObject(description->json, "unnormalised", count);
    const char *summary =
        phrase("%s weights that do not sum to 1", counted(count, "vertex has", "vertices have"));
    if (count > 0 && has_extension(description->command->input, ".fbx"))
        add_note(description, phrase("%s, which FBX allows: its readers normalise them", summary));
    else if (count > 0)
        add_finding(description, "unnormalised", count, summary,
                    vertex_place(&description->command->rig, faults->worst_unnormalised,
                                 phrase("sums to %.3g", faults->worst_sum)),
                    phrase("%s --normalise", weld_command(description->command)));
}

static const char *scale_text(struct scale scale)
{
    return scale.kind == SCALE_NON_UNIFORM ? phrase("%.3g to %.3g", scale.least, scale.most)
                                           : phrase("%.3g", scale.least);
}

static void add_scale_finding(struct description *description)
{
    const struct rig *rig = &description->command->rig;
    struct scales scales = find_scales(rig);
    cJSON_AddNumberToObject(description->json, "unit_scale", scales.unit);
    cJSON *names = cJSON_AddArrayToObject(description->json, "scaled_joints");
    g_autoptr(GString) place = g_string_new(NULL);
    bool uneven = false;
    for (size_t joint = 0, count = 0; joint < rig->joint_count; joint++) {
        struct joint_scale scale = scales.joints[joint];
        if (scale.kind == SCALE_NONE)
            continue;
        uneven |= scale.kind >= SCALE_NON_UNIFORM;
        cJSON_AddItemToArray(names, joint_json(rig, joint));
        if (count++ < JOINTS_SHOWN)
            g_string_append_printf(place, "%s%s (%s, local %s, global %s)", place->len ? ", " : "",
                                   joint_text(rig, joint), scale_kind_name(scale.kind),
                                   scale_text(scale.local), scale_text(scale.global));
    }
    g_free(scales.joints);
    if (scales.count > JOINTS_SHOWN)
        g_string_append_printf(place, " and %zu more", scales.count - JOINTS_SHOWN);
    if (scales.count)
        add_finding(description, "scaled_joints", (double)scales.count,
                    phrase("%s scale in the bind pose, which distorts additive layers",
                           counted((double)scales.count, "joint has", "joints have")),
                    place->str, "fix-scale");
    if (uneven)
        add_note(description, "where fix-scale leaves a non-uniform or collapsed scale, apply it "
                              "in the modelling tool");
    if (scales.unit != 1)
        add_note(description,
                 phrase("the joints share a scale of %.4g, as from a change of unit", scales.unit));
}

cJSON *describe_faults(const struct rig_command *command, struct error *error)
{
    struct description description = {.command = command};
    const struct rig_faults *faults = &description.faults;
    if (!rig_find_faults(&command->rig, command->touch, command->rigid_vertices,
                         &description.faults, error))
        return NULL;
    description.json = cJSON_CreateObject();
    description.findings = cJSON_CreateArray();
    description.notes = cJSON_CreateArray();
    add_vertex_findings(&description);
    add_scale_finding(&description);
    add_sum_finding(&description);
    if (faults->joints_off_bind)
        add_note(&description,
                 phrase("the rest pose is not the bind pose at %s %s",
                        counted((double)faults->joints_off_bind, "joint,", "joints, from"),
                        joint_text(&command->rig, faults->first_off_bind)));
    if (!faults->head_found)
        add_note(&description,
                 "the joints' names show no head on a spine, so head bleed was not looked for");
    if (cJSON_GetArraySize(description.findings) > 1)
        add_note(&description, "each command repairs one fault of the input: run the first, then "
                               "check its result for the next");
    cJSON_AddItemToObject(description.json, "findings", description.findings);
    cJSON_AddItemToObject(description.json, "notes", description.notes);
    return description.json;
}
