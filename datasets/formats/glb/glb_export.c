#include "datasets/formats/glb/glb_export.h"

#include "datasets/formats/glb/glb_steps.h"
#include "datasets/weights.h"

#include <math.h>
#include <string.h>

static bool same_skeleton(const struct rig *source, const struct rig *rig)
{
    const struct animation *before = source->animation, *after = rig->animation;
    if (!after || after->node_count < before->node_count || !rig->joint_names ||
        rig->joint_count < source->joint_count)
        return false;
    for (size_t i = 0; i < before->node_count; i++)
        if (before->nodes[i].parent != after->nodes[i].parent)
            return false;
    for (size_t i = 0; i < source->joint_count; i++)
        if (before->joint_nodes[i] != after->joint_nodes[i] ||
            strcmp(source->joint_names[i], rig->joint_names[i]) != 0)
            return false;
    /* Normalising adds a node that never moves, and the source does without it. */
    for (const struct clip *clip = after->clips; clip < after->clips + after->clip_count; clip++)
        for (size_t i = 0; i < clip->channel_count; i++)
            if (clip->channels[i].node >= before->node_count)
                return false;
    return true;
}

bool glb_same_structure(const struct rig *source, const struct rig *rig)
{
    if (source->vertex_count != rig->vertex_count || source->morphs.count != rig->morphs.count ||
        rig_weight_faults(rig).unweighted > rig_weight_faults(source).unweighted)
        return false;
    bool morphed = false;
    for (size_t i = 0; i < rig->morphs.count; i++)
        morphed |= rig->morphs.list[i].applied != source->morphs.list[i].applied;
    return (morphed || same_floats(source->positions, rig->positions, 3 * rig->vertex_count)) &&
           same_skeleton(source, rig);
}

/* A rig of matrices alone gets a node for each joint, which rests in the rig's pose. */
static void derive_nodes(struct rig *rig)
{
    size_t count = rig->joint_count;
    struct animation *animation = rig->animation = g_new0(struct animation, 1);
    animation->nodes = g_new(struct node, count);
    animation->joint_count = count;
    uint32_t *numbers = animation->joint_nodes = g_new(uint32_t, count);
    memset(numbers, 0xff, count * sizeof *numbers);
    g_autofree size_t *waiting = g_new(size_t, count);
    for (size_t first = 0; first < count; first++) {
        size_t depth = 0;
        for (int32_t joint = (int32_t)first; joint >= 0 && numbers[joint] == UINT32_MAX;
             joint = rig->parents ? rig->parents[joint] : -1)
            waiting[depth++] = (size_t)joint;
        while (depth--) {
            size_t joint = waiting[depth];
            int32_t parent = rig->parents ? rig->parents[joint] : -1;
            struct affine local = affine_load(rig->pose + 16 * joint), above = {0};
            if (parent >= 0)
                above = affine_load(rig->pose + 16 * parent);
            struct node node = node_identity(-1);
            if (affine_determinant(&above) != 0) {
                above = affine_inverse(&above);
                local = affine_multiply(&above, &local);
                node.parent = (int32_t)numbers[parent];
            }
            affine_store(&local, node.matrix);
            numbers[joint] = (uint32_t)animation->node_count;
            animation->nodes[animation->node_count++] = node;
        }
    }
}

/* glTF wants each vertex's weights to sum to 1. */
static bool legalise_weights(struct glb_export *export, struct error *error)
{
    struct rig *rig = &export->rig;
    struct weight_faults faults = rig_weight_faults(rig);
    if (faults.unnormalised)
        glb_lose(export, "glTF's weights must sum to 1, so those of %zu vertices were normalised",
                 faults.unnormalised);
    if (faults.unweighted < rig->vertex_count || !rig->joint_count) {
        if (faults.unweighted)
            glb_lose(export,
                     "glTF holds no vertex without weight, so %zu are on a joint 'unweighted' "
                     "that never moves",
                     faults.unweighted);
        return rig_normalise(rig, ignore_warning, error);
    }
    /* A skeleton that awaits its weights must not gain a joint. */
    uint16_t root = 0;
    while (rig->parents && rig->parents[root] >= 0)
        root = (uint16_t)rig->parents[root];
    glb_lose(export, "glTF holds no vertex without weight, so all follow the root joint until "
                     "`skinlab rig bind` weights them");
    free(rig->influence_offsets);
    free(rig->influence_joints);
    free(rig->influence_weights);
    mesh_follow_joint(rig, root);
    return true;
}

static bool name_losses(struct glb_export *export, struct error *error)
{
    const struct rig *rig = &export->rig;
    g_autofree float *rest = g_new(float, 16 * rig->joint_count);
    if (!animation_sample(rig->animation, NULL, 0, rest, error))
        return false;
    float largest = 0, gap = 0;
    for (size_t i = 0; i < 16 * rig->joint_count; i++) {
        largest = fmaxf(largest, fabsf(rest[i]));
        gap = fmaxf(gap, fabsf(rest[i] - rig->pose[i]));
    }
    if (gap > 1e-4f * largest)
        glb_lose(export, "it opens in the rest pose; the rig's own pose is left out");
    if (export->held)
        return true;
    if (rig->dual_shares)
        glb_lose(export, "glTF cannot ask for dual quaternions, so the skin blends linearly");
    float unit = rig->animation->metres_per_unit;
    if (unit > 0 && unit != 1) {
        glb_lose(export, "lengths stay in units of %g m, which other programs take for metres",
                 unit);
        set_number(cJSON_AddObjectToObject(member(export->writer.json, "asset"), "extras"),
                   "metres_per_unit", unit);
    }
    /* The other attributes and the materials of glTF are copied. */
    unsigned unread = export->source->notes.unread;
    if (export->source->gltf)
        unread &= ~(unsigned)(UNREAD_COLOURS | UNREAD_UV_SETS | UNREAD_MATERIALS);
    if (unread)
        glb_lose(export, "it leaves out the source's %s", model_unread_text(unread));
    return true;
}

static void morphed_node_clear(void *data)
{
    g_array_unref(((struct glb_morphed_node *)data)->weights);
}

static enum glb_outcome run_steps(struct glb_export *export, struct error *error)
{
    struct rig *rig = &export->rig;
    if (!rig->animation)
        derive_nodes(rig);
    if (!name_losses(export, error) ||
        (!export->held && !(legalise_weights(export, error) && rig_morph(rig, NULL, error))))
        return GLB_FAILED;
    const struct animation *animation = rig->animation;
    export->nodes = g_new(int, animation->node_count);
    export->keyed = g_new0(bool, animation->node_count);
    memset(export->nodes, -1, animation->node_count * sizeof(int));
    for (size_t i = 0; i < animation->clip_count; i++)
        for (size_t j = 0; j < animation->clips[i].channel_count; j++)
            export->keyed[animation->clips[i].channels[j].node] = true;

    glb_add_looks(export);
    if (export->held) {
        if (!glb_mend_nodes(export, error) || !glb_mend_skins(export, error))
            return GLB_SOURCE_UNFIT;
    } else {
        glb_add_skeleton(export);
        if (!glb_add_meshes(export, error))
            return GLB_FAILED;
    }
    glb_set_clips(export);
    return GLB_WRITTEN;
}

enum glb_outcome glb_export(const struct rig *rig, struct glb_source *source, bool in_source,
                            const char *output, warning_sink *warn, struct error *error)
{
    g_autoptr(GPtrArray) losses = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) morphed_nodes = g_array_new(false, false, sizeof(struct glb_morphed_node));
    g_array_set_clear_func(morphed_nodes, morphed_node_clear);
    struct glb_export export = {.source = source,
                                .held = in_source ? source->gltf : NULL,
                                .morphed_nodes = morphed_nodes,
                                .losses = losses};
    glb_writer_init(&export.writer, export.held ? &export.held->file : NULL);
    enum glb_outcome outcome =
        rig_copy(&export.rig, rig, error) ? run_steps(&export, error) : GLB_FAILED;
    if (outcome == GLB_WRITTEN && !glb_write(&export.writer, output, error))
        outcome = GLB_FAILED;
    for (guint i = 0; outcome == GLB_WRITTEN && i < losses->len; i++)
        warn("%s: %s", output, (char *)losses->pdata[i]);
    glb_writer_clear(&export.writer);
    rig_free(&export.rig);
    g_free(export.nodes);
    g_free(export.keyed);
    return outcome;
}
