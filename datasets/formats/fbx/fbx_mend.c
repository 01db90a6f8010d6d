#include "datasets/formats/fbx/fbx_mend.h"

#include "datasets/formats/fbx/fbx_mend_steps.h"

#define MOTION_TOLERANCE 1e-4
enum { TIMES_TRIED = 12 };

/* Normalising may have added a joint, and nothing else. */
static bool rig_fits(const struct rig *rig, const struct scene *scene)
{
    size_t vertices = 0;
    for (guint i = 0; i < scene->parts->len; i++)
        vertices += g_array_index(scene->parts, struct part, i).mesh.vertex_count;
    return rig->vertex_count == vertices && rig->joint_count >= scene->joints->len &&
           rig->animation && rig->animation->node_count >= scene->animation->node_count;
}

/* Axes are judged by their own length, and the origin by `reach`. */
static bool agree(const struct affine *wanted, const struct affine *got, double reach)
{
    double longest = 1e-4;
    for (int c = 0; c < 3; c++)
        longest = fmax(longest, vector_length(wanted->columns[c]));
    for (int c = 0; c < 4; c++)
        for (int k = 0; k < 3; k++)
            if (!(fabs(wanted->columns[c][k] - got->columns[c][k]) <=
                  MOTION_TOLERANCE * (c < 3 ? longest : reach)))
                return false;
    return true;
}

/* `wanted` has the nodes of the source. With `removed`, they have their scale still. */
static bool check_pose(const struct fbx_mend *mend, const struct animation *wanted, bool removed,
                       const struct fbx_import *written, ptrdiff_t clip, double time,
                       struct error *error)
{
    const struct animation *got = written->scene.animation;
    g_autofree struct affine *old = g_new(struct affine, wanted->node_count);
    g_autofree struct affine *new = g_new(struct affine, got->node_count);
    if (!animation_sample_nodes(wanted, clip < 0 ? NULL : &wanted->clips[clip], time, old, error) ||
        !animation_sample_nodes(got, clip < 0 ? NULL : &got->clips[clip], time, new, error))
        return false;
    double reach = 1e-4;
    for (size_t i = 0; i < wanted->node_count; i++)
        reach = fmax(reach, vector_length(old[i].columns[3]));
    for (size_t i = 0; i < written->nodes.count; i++) {
        const struct fbx_node *node = &mend->import.nodes.list[i];
        struct affine global =
            fbx_between_scales(NULL, old[node->number], removed ? mend->rescales[i].removed : NULL);
        if ((removed || !mend->rescales[i].idle) &&
            !agree(&global, &new[written->nodes.list[i].number], reach))
            return FAIL(error, "without the scale, its pivots, layers or shared curves would move "
                               "it another way") ||
                   fbx_blame_object(node->model, error);
    }
    return true;
}

/* FBX has more ways to move a node than can be foreseen, so the result is read and played. */
static bool check_motion(const struct fbx_mend *mend, GBytes *bytes, struct error *error)
{
    const struct animation *source = mend->import.scene.animation;
    struct fbx_import written;
    bool same = fbx_import(&written, bytes, error) &&
                (written.scene.animation->clip_count == source->clip_count ||
                 FAIL(error, "a clip would be lost")) &&
                check_pose(mend, mend->after->animation, false, &written, -1, 0, error) &&
                check_pose(mend, source, true, &written, -1, 0, error);
    for (size_t i = 0; same && i < source->clip_count; i++)
        for (int k = 0; same && k < TIMES_TRIED; k++)
            same = check_pose(mend, source, true, &written, (ptrdiff_t)i,
                              source->clips[i].duration * (k + 0.382) / TIMES_TRIED, error);
    fbx_import_clear(&written);
    return same;
}

static void mention_textures(const struct fbx_mend *mend)
{
    const GArray *materials = mend->import.scene.materials;
    for (guint i = 0; i < materials->len * TEXTURE_KINDS; i++) {
        const struct texture *texture =
            &g_array_index(materials, struct material, i / TEXTURE_KINDS)
                 .textures[i % TEXTURE_KINDS];
        if (!texture->path || texture->contents)
            continue;
        g_autofree char *path = scene_name(texture->path, NULL, 0);
        mend->warn("the file goes to another folder, but textures such as %s are files of their "
                   "own; copy them along",
                   path);
        return;
    }
}

/* What is written for one mesh would replace what another needs. */
static bool check_clusters_unshared(const struct fbx_import *import, struct error *error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < import->instances->len; i++) {
        const GArray *clusters = g_array_index(import->instances, struct fbx_instance, i).clusters;
        for (guint j = 0; j < clusters->len; j++) {
            const struct fbx_object *cluster =
                g_array_index(clusters, struct fbx_cluster, j).object;
            if (!g_hash_table_add(seen, (void *)cluster))
                return FAIL(error,
                            "several meshes share its weights, so it cannot be mended for each") ||
                       fbx_blame_object(cluster, error);
        }
    }
    return true;
}

static GBytes *patch(struct fbx_mend *mend, GBytes *contents, struct error *error)
{
    struct scene *scene = &mend->import.scene;
    if (!fbx_import(&mend->import, contents, error) || !scene_arrange(scene, error))
        return NULL;
    if (!rig_fits(mend->before, scene) || !rig_fits(mend->after, scene) ||
        !same_floats(mend->before->positions, mend->after->positions,
                     3 * mend->after->vertex_count)) {
        error_set(error, "the repair changed its vertices or joints");
        return NULL;
    }
    /* The import has shown that the file is within the limit, and this reads it once more. */
    mend->import.file.tree.numbers_left = fbx_most_numbers(g_bytes_get_size(contents));
    mend->editor = fbx_editor_start(&mend->import.file.tree);
    if (!fbx_mend_scale(mend, error) || !fbx_mend_weights(mend, error) ||
        (g_hash_table_size(mend->editor.edits) && !check_clusters_unshared(&mend->import, error)))
        return NULL;
    g_autoptr(GBytes) bytes = fbx_editor_write(&mend->editor, error);
    return bytes && (!mend->rescaled || check_motion(mend, bytes, error)) ? g_steal_pointer(&bytes)
                                                                          : NULL;
}

GBytes *fbx_mend(GBytes *contents, const struct rig *before, const struct rig *after, bool moves,
                 warning_sink *warn, struct error *error)
{
    struct fbx_mend mend = {before, after, .warn = warn};
    GBytes *bytes = patch(&mend, contents, error);
    if (bytes && moves)
        mention_textures(&mend);
    g_free(mend.rescales);
    fbx_editor_clear(&mend.editor);
    fbx_import_clear(&mend.import);
    return bytes;
}
