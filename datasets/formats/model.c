#include "datasets/formats/model.h"

#include "datasets/formats/assimp/assimp_import.h"
#include "datasets/formats/collada/collada_import.h"
#include "datasets/formats/fbx/fbx_import.h"
#include "datasets/formats/fbx/fbx_mend.h"
#include "datasets/formats/gltf/gltf_import.h"
#include "datasets/formats/obj/obj_import.h"
#include "datasets/formats/scene/source_file.h"
#include "support/output_file.h"
#include "support/path.h"

static bool read_contents(const char *path, GBytes *contents, struct rig *rig,
                          struct model_notes *notes, struct error *error)
{
    static const char pointer[] = "version https://git-lfs";
    const void *start = g_bytes_get_region(contents, 1, 0, strlen(pointer));
    if (start && memcmp(start, pointer, strlen(pointer)) == 0)
        return FAIL(error, "a Git LFS pointer, not the model; run `git lfs pull`");
    if (gltf_recognise(path, contents)) {
        struct gltf_import import;
        bool read = gltf_import(&import, path, contents, error) &&
                    scene_to_rig(&import.scene, rig, notes, error);
        gltf_import_clear(&import);
        return read;
    }
    if (fbx_recognise(path, contents))
        return fbx_read(contents, rig, notes, error);
    bool collada = collada_recognise(path, contents);
    if (!collada && !obj_recognise(path))
        return assimp_read_apart(path, contents, rig, notes, error);
    struct scene scene;
    g_autofree uint32_t *points = NULL;
    bool read = (collada ? collada_import(&scene, path, contents, error)
                         : obj_import(&scene, path, &points, error)) &&
                scene_to_rig(&scene, rig, notes, error);
    scene_clear(&scene);
    return read;
}

bool model_read(const char *path, struct rig *rig, struct model_notes *notes, struct error *error)
{
    *rig = (struct rig){0};
    *notes = (struct model_notes){0};
    g_autoptr(GBytes) contents = map_file(path, error);
    if (!contents || !read_contents(path, contents, rig, notes, error)) {
        rig_free(rig);
        model_notes_free(notes);
        /* The OBJ reader names the file itself. */
        g_autofree char *place = g_strconcat(path, ": ", NULL);
        return !g_str_has_prefix(error->message, place) && error_prefix(error, "%s", path);
    }
    unsigned left_out = notes->unread | (notes->material_count ? UNREAD_MATERIALS : 0);
    left_out &= ~(unsigned)(UNREAD_TEXTURES | UNREAD_TEXTURE_PLACES | UNREAD_MATERIAL_FILES);
    rig->left_out = left_out ? model_unread_text(left_out) : NULL;
    for (size_t i = 0; i < notes->warning_count; i++) {
        g_autofree char *warning = notes->warnings[i];
        notes->warnings[i] = g_strdup_printf("%s: %s", path, warning);
    }
    return true;
}

bool model_write_fbx(const char *source, const struct rig *before, const struct rig *after,
                     const char *output, warning_sink *warn, struct error *error)
{
    g_autoptr(GBytes) contents = map_file(source, error);
    if (!contents || !fbx_recognise(source, contents))
        return FAIL(error, "%s: only an FBX file can be written back as .fbx", source);
    g_autofree char *from = g_path_get_dirname(source), *to = g_path_get_dirname(output);
    g_autoptr(GBytes) mended =
        fbx_mend(contents, before, after, !path_same_file(from, to), warn, error);
    if (!mended)
        return error_prefix(error, "%s: cannot be written back as .fbx, only as a folder or .glb",
                            source);
    return output_write(output, g_bytes_get_data(mended, NULL), g_bytes_get_size(mended), error);
}
