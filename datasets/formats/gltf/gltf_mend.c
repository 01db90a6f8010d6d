#include "datasets/formats/gltf/gltf_mend.h"

#include "datasets/formats/gltf/gltf_mend_steps.h"

/* Normalising may have added a joint, and nothing else. */
static bool rig_fits(const struct rig *rig, const struct scene *scene)
{
    size_t vertices = 0;
    for (guint i = 0; i < scene->parts->len; i++)
        vertices += g_array_index(scene->parts, struct part, i).mesh.vertex_count;
    const struct animation *animation = rig->animation;
    if (rig->vertex_count != vertices || rig->joint_count < scene->joints->len || !animation ||
        animation->node_count < scene->animation->node_count ||
        animation->clip_count != scene->animation->clip_count)
        return false;
    for (size_t i = 0; i < animation->clip_count; i++) {
        const struct clip *clip = &animation->clips[i], *source = &scene->animation->clips[i];
        if (clip->channel_count != source->channel_count)
            return false;
        for (size_t j = 0; j < clip->channel_count; j++) {
            const struct channel *a = &clip->channels[j], *b = &source->channels[j];
            if (a->node != b->node || a->path != b->path || a->interpolation != b->interpolation ||
                a->key_count != b->key_count || !same_floats(a->times, b->times, a->key_count))
                return false;
        }
    }
    return true;
}

static bool patch(struct mend *mend, const char *source, GBytes *contents, struct error *error)
{
    struct scene *scene = &mend->import.scene;
    if (!gltf_import(&mend->import, source, contents, error) || !scene_arrange(scene, error))
        return false;
    if (!rig_fits(mend->before, scene) || !rig_fits(mend->after, scene) ||
        !same_floats(mend->before->positions, mend->after->positions,
                     3 * mend->after->vertex_count))
        return FAIL(error, "the repair changed its vertices, joints or channels");
    return glb_writer_init(&mend->writer, &mend->import.file, error) && mend_skins(mend, error) &&
           mend_motion(mend, error);
}

bool gltf_write_mended(const char *source, GBytes *contents, const struct rig *before,
                       const struct rig *after, const char *output, struct error *error)
{
    struct mend mend = {.before = before, .after = after};
    bool written =
        patch(&mend, source, contents, error)
            ? glb_write(&mend.writer, output, error)
            : error_prefix(error, "%s: cannot be written back as .glb, only with -o DIR", source);
    glb_writer_clear(&mend.writer);
    gltf_import_clear(&mend.import);
    return written;
}
