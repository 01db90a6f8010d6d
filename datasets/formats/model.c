#include "datasets/formats/model.h"

#include "datasets/formats/assimp/assimp_import.h"
#include "datasets/formats/collada/collada_import.h"
#include "datasets/formats/fbx/fbx_import.h"
#include "datasets/formats/gltf/gltf_import.h"
#include "datasets/formats/gltf/gltf_mend.h"
#include "datasets/formats/scene/source_file.h"

static bool read_contents(const char *path, GBytes *contents, struct rig *rig,
                          struct model_notes *notes, struct error *error)
{
    static const char pointer[] = "version https://git-lfs";
    const void *start = g_bytes_get_region(contents, 1, 0, strlen(pointer));
    if (start && memcmp(start, pointer, strlen(pointer)) == 0)
        return FAIL(error, "a Git LFS pointer, not the model; run `git lfs pull`");
    if (!gltf_recognise(path, contents) && collada_recognise(path, contents)) {
        struct scene scene;
        bool read = collada_import(&scene, path, contents, error) &&
                    scene_to_rig(&scene, rig, notes, error);
        scene_clear(&scene);
        return read;
    }
    if (fbx_recognise(path, contents))
        return fbx_read(contents, rig, notes, error);
    if (!gltf_recognise(path, contents))
        return assimp_read_apart(path, contents, rig, notes, error);
    struct gltf_import import;
    bool read = gltf_import(&import, path, contents, error) &&
                scene_to_rig(&import.scene, rig, notes, error);
    gltf_import_clear(&import);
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
        return error_prefix(error, "%s", path);
    }
    for (size_t i = 0; i < notes->warning_count; i++) {
        g_autofree char *warning = notes->warnings[i];
        notes->warnings[i] = g_strdup_printf("%s: %s", path, warning);
    }
    return true;
}

bool model_write_mended(const char *source, const struct rig *before, const struct rig *after,
                        const char *output, struct error *error)
{
    g_autoptr(GBytes) contents = map_file(source, error);
    if (!contents || !gltf_recognise(source, contents))
        return FAIL(error, "%s: only a glTF file can be written back as .glb; use -o DIR", source);
    return gltf_write_mended(source, contents, before, after, output, error);
}
