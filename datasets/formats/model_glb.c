/* model_write_glb: finds what the rig's source can give the output. */
#include "datasets/formats/glb/glb_export.h"
#include "datasets/formats/model.h"
#include "datasets/formats/obj/obj_import.h"
#include "datasets/formats/scene/source_file.h"

static void source_clear(struct glb_source *source)
{
    rig_free(&source->rig);
    model_notes_free(&source->notes);
    g_free(source->points);
    if (source->gltf)
        gltf_import_clear(source->gltf);
    g_free(source->gltf);
    *source = (struct glb_source){0};
}

static bool read_mesh_file(struct glb_source *source, const struct rig *rig, struct error *error)
{
    struct scene scene;
    source->path = rig->mesh_file;
    bool read = obj_import(&scene, source->path, &source->points, error) &&
                scene_to_rig(&scene, &source->rig, &source->notes, error);
    scene_clear(&scene);
    for (size_t i = 0; read && i < source->rig.vertex_count; i++)
        if (source->points[i] >= rig->vertex_count)
            return FAIL(error, "%s: the file changed while in use", source->path);
    return read;
}

static bool read_model(struct glb_source *source, const char *path, struct error *error)
{
    source->path = path;
    g_autoptr(GBytes) contents = map_file(path, error);
    if (!contents || !gltf_recognise(path, contents))
        return model_read(path, &source->rig, &source->notes, error);
    source->gltf = g_new(struct gltf_import, 1);
    return (gltf_import(source->gltf, path, contents, error) &&
            scene_to_rig(&source->gltf->scene, &source->rig, &source->notes, error)) ||
           error_prefix(error, "%s", path);
}

static bool read_source(struct glb_source *source, const char *path, const struct rig *rig,
                        struct error *error)
{
    /* The file's normals are then not those of the base shape. */
    bool morphed = false;
    for (size_t i = 0; i < rig->morphs.count; i++)
        morphed |= rig->morphs.list[i].applied != 0;
    if (rig->mesh_file)
        return morphed || read_mesh_file(source, rig, error);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    return read_model(source, path, error) &&
           ((source->rig.vertex_count == rig->vertex_count &&
             source->rig.triangle_count == rig->triangle_count) ||
            FAIL(error, "%s: its mesh is not that of the rig to be written", path));
}

bool model_write_glb(const char *path, const struct rig *rig, const char *output,
                     warning_sink *warn, struct error *error)
{
    struct glb_source source = {0};
    enum glb_outcome outcome = GLB_FAILED;
    if (read_source(&source, path, rig, error))
        outcome = glb_export(rig, &source, source.gltf && glb_same_structure(&source.rig, rig),
                             output, warn, error);
    source_clear(&source);
    if (outcome == GLB_SOURCE_UNFIT) {
        warn("%s: %s; so %s gets new nodes and meshes", path, error->message, output);
        outcome = read_source(&source, path, rig, error)
                      ? glb_export(rig, &source, false, output, warn, error)
                      : GLB_FAILED;
        source_clear(&source);
    }
    return outcome == GLB_WRITTEN;
}
