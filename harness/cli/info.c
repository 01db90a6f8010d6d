#include "datasets/dataset.h"
#include "datasets/formats/model.h"
#include "datasets/statistics.h"
#include "datasets/weights.h"
#include "harness/cli/cli.h"
#include "harness/cli/clip_flags.h"
#include "harness/cli/commands.h"
#include "support/columns.h"

#include <stdio.h>
#include <stdlib.h>

struct info {
    struct rig rig;
    struct model_notes notes;
    struct rig_statistics statistics;
    struct weight_faults faults;
    size_t *vertices_by_count; /* of influences, from 0 to the most */
    size_t *vertices_by_joint;
};

static void count_vertices(struct info *info)
{
    const struct rig *rig = &info->rig;
    info->vertices_by_count = g_new0(size_t, info->statistics.most_influences + 1);
    info->vertices_by_joint = g_new0(size_t, rig->joint_count);
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        size_t count = 0;
        for (size_t i = rig->influence_offsets[vertex]; i < rig->influence_offsets[vertex + 1];
             i++) {
            count += rig->influence_weights[i] != 0;
            info->vertices_by_joint[rig->influence_joints[i]] += rig->influence_weights[i] != 0;
        }
        info->vertices_by_count[count]++;
    }
}

static size_t clip_count(const struct rig *rig)
{
    return rig->animation ? rig->animation->clip_count : 0;
}

static cJSON *add_entry(cJSON *list, const char *name)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(list, entry);
    g_autofree char *valid = name ? g_utf8_make_valid(name, -1) : NULL;
    cJSON_AddItemToObject(entry, "name", valid ? cJSON_CreateString(valid) : cJSON_CreateNull());
    return entry;
}

static void add_count(cJSON *object, const char *key, size_t count)
{
    cJSON_AddNumberToObject(object, key, (double)count);
}

static void add_influences(cJSON *json, const struct info *info)
{
    cJSON *influences = cJSON_AddObjectToObject(json, "influences");
    cJSON_AddNumberToObject(influences, "mean", info->statistics.mean_influences);
    add_count(influences, "most", info->statistics.most_influences);
    cJSON_AddNumberToObject(influences, "joints_per_16", info->statistics.joints_per_16);
    add_count(influences, "unweighted", info->faults.unweighted);
    add_count(influences, "unnormalised", info->faults.unnormalised);
    cJSON *counts = cJSON_AddArrayToObject(influences, "vertices_by_count");
    for (size_t i = 0; i <= info->statistics.most_influences; i++)
        cJSON_AddItemToArray(counts, cJSON_CreateNumber((double)info->vertices_by_count[i]));
}

/* The most vertices that one of a morph's targets moves, and how many targets it has. */
struct morph_size {
    size_t vertices, targets;
};

static struct morph_size *morph_sizes(const struct morphs *morphs)
{
    struct morph_size *sizes = g_new0(struct morph_size, morphs->count);
    for (size_t t = 0; t < morphs->target_count; t++) {
        struct morph_size *size = &sizes[morphs->targets[t].morph];
        size->vertices = MAX(size->vertices, morphs->targets[t].count);
        size->targets++;
    }
    return sizes;
}

/* For a file of clips alone, which has no joints: the names of the nodes that its clips move. */
static GPtrArray *moved_nodes(const struct rig *rig)
{
    GPtrArray *names = g_ptr_array_new();
    const struct animation *animation = rig->animation;
    if (rig->vertex_count)
        return names;
    g_autofree bool *moved = g_new0(bool, animation->node_count);
    for (size_t c = 0; c < animation->clip_count; c++)
        for (size_t i = 0; i < animation->clips[c].channel_count; i++)
            moved[animation->clips[c].channels[i].node] = true;
    for (size_t node = 0; node < animation->node_count; node++)
        if (moved[node])
            g_ptr_array_add(names, animation->node_names[node]);
    return names;
}

static cJSON *info_json(const struct info *info)
{
    const struct rig *rig = &info->rig;
    cJSON *json = cJSON_CreateObject();
    add_count(json, "vertices", rig->vertex_count);
    add_count(json, "triangles", rig->triangle_count);
    cJSON_AddBoolToObject(json, "normals", rig->normals != NULL);
    cJSON_AddBoolToObject(json, "tangents", rig->tangents != NULL);
    cJSON_AddBoolToObject(json, "uvs", rig->uvs != NULL);
    add_influences(json, info);
    cJSON *meshes = cJSON_AddArrayToObject(json, "meshes");
    for (size_t i = 0; i < info->notes.mesh_count; i++) {
        const struct model_mesh *mesh = &info->notes.meshes[i];
        cJSON *entry = add_entry(meshes, mesh->name);
        cJSON_AddBoolToObject(entry, "skinned", mesh->skinned);
        add_count(entry, "first_vertex", mesh->first_vertex);
        add_count(entry, "vertices", mesh->vertex_count);
        add_count(entry, "triangles", mesh->triangle_count);
    }
    cJSON *joints = cJSON_AddArrayToObject(json, "joints");
    for (size_t i = 0; i < rig->joint_count; i++) {
        cJSON *entry = add_entry(joints, rig->joint_names ? rig->joint_names[i] : NULL);
        cJSON_AddNumberToObject(entry, "parent", rig->parents ? rig->parents[i] : -1);
        add_count(entry, "vertices", info->vertices_by_joint[i]);
    }
    cJSON *clips = cJSON_AddArrayToObject(json, "clips");
    for (size_t i = 0; i < clip_count(rig); i++) {
        const struct clip *clip = &rig->animation->clips[i];
        cJSON *entry = add_entry(clips, clip->name);
        cJSON_AddNumberToObject(entry, "seconds", clip->duration);
        add_count(entry, "channels", clip->channel_count + clip->morph_channel_count);
    }
    cJSON *morphs = cJSON_AddArrayToObject(json, "morphs");
    g_autofree struct morph_size *sizes = morph_sizes(&rig->morphs);
    for (size_t i = 0; i < rig->morphs.count; i++) {
        cJSON *entry = add_entry(morphs, rig->morphs.list[i].name);
        cJSON_AddNumberToObject(entry, "weight", rig->morphs.list[i].weight);
        add_count(entry, "targets", sizes[i].targets);
        add_count(entry, "vertices", sizes[i].vertices);
    }
    g_autoptr(GPtrArray) moved = moved_nodes(rig);
    cJSON *nodes = rig->vertex_count ? NULL : cJSON_AddArrayToObject(json, "moved_nodes");
    for (guint i = 0; i < moved->len; i++)
        add_entry(nodes, moved->pdata[i]);
    return json;
}

static const char *shown(const char *name)
{
    return name && *name ? name : "(no name)";
}

static void print_summary(const struct info *info)
{
    const struct rig *rig = &info->rig;
    printf("Vertices    %zu\nTriangles   %zu\nJoints      %zu\nClips       %zu\nMorphs      %zu\n",
           rig->vertex_count, rig->triangle_count, rig->joint_count, clip_count(rig),
           rig->morphs.count);
    if (!rig->vertex_count) {
        puts("This file holds only clips. Give it with --clips to play them on a character.");
        return;
    }
    printf("Attributes  positions%s%s%s\n", rig->normals ? ", normals" : "",
           rig->tangents ? ", tangents" : "", rig->uvs ? ", UVs" : "");
    printf("Influences  mean %.2f, most %zu, %.1f joints per 16 consecutive vertices\n",
           info->statistics.mean_influences, info->statistics.most_influences,
           info->statistics.joints_per_16);
    printf("Weights     %zu vertices unweighted, %zu unnormalised\n", info->faults.unweighted,
           info->faults.unnormalised);
    struct columns *table = columns_create(">Influences\t>Vertices\t>Share");
    for (size_t i = 0; i <= info->statistics.most_influences; i++)
        if (info->vertices_by_count[i])
            columns_row(table, "%zu\t%zu\t%.1f%%", i, info->vertices_by_count[i],
                        100.0 * (double)info->vertices_by_count[i] / (double)rig->vertex_count);
    columns_print_apart(table, stdout);
}

/* Names come last in a row, since they may be of any length. */
static void print_lists(const struct info *info)
{
    const struct rig *rig = &info->rig;
    struct columns *table = columns_create(">Mesh\tKind\t>Vertices\t>Triangles\tName");
    for (size_t i = 0; i < info->notes.mesh_count; i++) {
        const struct model_mesh *mesh = &info->notes.meshes[i];
        columns_row(table, "%zu\t%s\t%zu\t%zu\t%s", i, mesh->skinned ? "skinned" : "rigid",
                    mesh->vertex_count, mesh->triangle_count, shown(mesh->name));
    }
    columns_print_apart(table, stdout);
    table = columns_create(">Joint\t>Parent\t>Vertices\tName");
    for (size_t i = 0; i < rig->joint_count; i++)
        columns_row(table, "%zu\t%d\t%zu\t%s", i, rig->parents ? rig->parents[i] : -1,
                    info->vertices_by_joint[i],
                    shown(rig->joint_names ? rig->joint_names[i] : NULL));
    columns_print_apart(table, stdout);
    table = columns_create(">Morph\t>Weight\t>Targets\t>Vertices\tName");
    g_autofree struct morph_size *sizes = morph_sizes(&rig->morphs);
    for (size_t i = 0; i < rig->morphs.count; i++)
        columns_row(table, "%zu\t%g\t%zu\t%zu\t%s", i, rig->morphs.list[i].weight, sizes[i].targets,
                    sizes[i].vertices, shown(rig->morphs.list[i].name));
    columns_print_apart(table, stdout);
    table = columns_create(">Clip\t>Seconds\t>Channels\tName");
    for (size_t i = 0; i < clip_count(rig); i++) {
        const struct clip *clip = &rig->animation->clips[i];
        columns_row(table, "%zu\t%.3f\t%zu\t%s", i, clip->duration,
                    clip->channel_count + clip->morph_channel_count, shown(clip->name));
    }
    columns_print_apart(table, stdout);
    table = columns_create("Nodes that the clips move");
    g_autoptr(GPtrArray) moved = moved_nodes(rig);
    for (guint i = 0; i < moved->len; i++)
        columns_cell(table, "%s", shown(moved->pdata[i]));
    columns_print_apart(table, stdout);
}

int command_info(int argc, char **argv)
{
    gboolean json = false;
    const GOptionEntry flags[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL}, CLIPS_FLAG, {0}};
    cli_parse(
        &(struct usage){
            "RIG",
            "Lists the meshes, joints, morphs, clips and influence statistics of a model "
            "file, a rig folder or a generated rig.",
            1, 1, flags, NULL},
        &argc, &argv);
    struct info info = {0};
    struct error error;
    bool is_model = g_file_test(argv[1], G_FILE_TEST_IS_REGULAR);
    if (is_model ? !model_read(argv[1], &info.rig, &info.notes, &error)
                 : !rig_read(argv[1], READ_WITHOUT_WEIGHTS, &info.rig, cli_warn, &error))
        return cli_error("%s", error.message);
    for (size_t i = 0; i < info.notes.warning_count; i++)
        cli_warn("%s", info.notes.warnings[i]);
    if (clip_files && !(rig_check_has_mesh(&info.rig, argv[1], &error) &&
                        rig_add_clips(&info.rig, clip_files, cli_warn, &error)))
        exit(cli_error("%s", error.message));
    struct model_mesh whole = {"mesh", true, 0, info.rig.vertex_count, info.rig.triangle_count};
    if (!is_model)
        info.notes = (struct model_notes){.mesh_count = 1, .meshes = &whole};
    info.statistics = rig_statistics(&info.rig);
    info.faults = rig_weight_faults(&info.rig);
    count_vertices(&info);
    if (json) {
        cli_print_json(info_json(&info));
    } else {
        print_summary(&info);
        print_lists(&info);
    }
    g_free(info.vertices_by_count);
    g_free(info.vertices_by_joint);
    if (is_model)
        model_notes_free(&info.notes);
    rig_free(&info.rig);
    return EXIT_FINE;
}
