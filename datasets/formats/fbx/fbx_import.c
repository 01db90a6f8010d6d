#include "datasets/formats/fbx/fbx_import.h"

/* What showing a mesh costs before its numbers are counted. */
enum { INSTANCE_COST = 256 };

/* Beside a skeleton that nothing is bound to, a mesh that neither moves nor hangs from a bone is
 * waiting for its weights. */
static bool awaits_weights(const struct fbx_import *import, const struct fbx_node *node)
{
    return import->unbound && !node->in_skeleton && !import->moves[node->number];
}

static bool add_instance(struct fbx_import *import, struct fbx_instance shown, size_t mesh_number,
                         struct error *error)
{
    shown.clusters = g_array_new(false, false, sizeof(struct fbx_cluster));
    g_array_append_val(import->instances, shown);
    size_t origin = import->instances->len - 1;
    struct fbx_instance *instance = &g_array_index(import->instances, struct fbx_instance, origin);
    if (!fbx_spend(&import->file.tree, INSTANCE_COST, error) ||
        !fbx_visit(&import->file, shown.mesh, error) ||
        !fbx_visit(&import->file, shown.node->model, error) ||
        (shown.skin && !fbx_visit(&import->file, shown.skin, error)) ||
        !fbx_place_instance(import, instance, error))
        return false;
    bool waiting = awaits_weights(import, shown.node);
    if (waiting)
        instance->placement =
            affine_multiply(&import->globals[shown.node->number], &instance->placement);
    struct part part = {.name = scene_name(shown.node->model->name, "mesh", mesh_number),
                        .skinned = instance->skin || waiting,
                        .mesh_number = mesh_number,
                        .node = shown.node->number,
                        .origin = origin};
    bool read = fbx_read_mesh(import, instance, &part, error);
    if (read && part.mesh.vertex_count) {
        if (waiting)
            part.mesh.influence_offsets = g_new0(uint32_t, part.mesh.vertex_count + 1);
        read = (!instance->skin || fbx_read_skin(import, instance, &part.mesh, error)) &&
               fbx_read_shapes(import, instance, &part.mesh, error);
        if (read)
            return scene_add_part(&import->scene, part, error);
    }
    part_clear(&part);
    return read;
}

/* A skin places its mesh in the world, so that mesh is added once however many models show it. */
static bool add_mesh(struct fbx_import *import, struct fbx_object *mesh, size_t number,
                     struct error *error)
{
    struct fbx_link *skin = fbx_link_from(mesh->sources, FBX_SKIN);
    if (skin && fbx_link_from(skin->next_source, FBX_SKIN))
        scene_warn(&import->scene, "of several skins on one mesh, only the first is applied");
    const struct fbx_object *first = NULL;
    for (const struct fbx_link *link = mesh->targets; link; link = link->next_target) {
        struct fbx_object *model = link->target;
        if (model->kind != FBX_MODEL || model == first)
            continue;
        if (first && skin) {
            scene_warn(&import->scene, "a skinned mesh that several nodes show is taken once");
            break;
        }
        first = first ? first : model;
        struct fbx_instance instance = {&import->nodes.list[model->number], mesh,
                                        .skin = skin ? skin->source : NULL};
        if (!add_instance(import, instance, number, error))
            return fbx_blame_object(model, error);
    }
    return true;
}

static bool add_meshes(struct fbx_import *import, struct error *error)
{
    size_t meshes = 0;
    for (guint i = 0; i < import->file.objects->len; i++) {
        struct fbx_object *object = import->file.objects->pdata[i];
        if (object->kind == FBX_MESH && !add_mesh(import, object, meshes++, error))
            return false;
        import->scene.unread |= object->kind == FBX_CAMERA  ? UNREAD_CAMERAS
                                : object->kind == FBX_LIGHT ? UNREAD_LIGHTS
                                                            : 0;
        if (object->kind == FBX_SURFACE)
            scene_warn(&import->scene, "NURBS and patches are left out; export them as polygons");
        if (object->kind == FBX_CACHE)
            scene_warn(&import->scene, "vertex caches are not applied");
        if (object->kind == FBX_CONSTRAINT)
            scene_warn(&import->scene, "constraints are not applied; bake them when exporting");
    }
    return true;
}

static void instance_clear(void *data)
{
    struct fbx_instance *instance = data;
    g_free(instance->first_vertices);
    g_array_unref(instance->clusters);
}

bool fbx_import(struct fbx_import *import, GBytes *contents, struct error *error)
{
    *import = (struct fbx_import){
        .contents = contents,
        .instances = g_array_new(false, false, sizeof(struct fbx_instance)),
        .morphs = g_array_new(false, false, sizeof(struct fbx_morph)),
        .morph_numbers = g_hash_table_new(NULL, NULL),
    };
    g_array_set_clear_func(import->instances, instance_clear);
    struct fbx_file *file = &import->file;
    if (!fbx_file_read(file, contents, error) || !fbx_takes_read(&import->takes, file, error) ||
        !fbx_nodes_read(&import->nodes, file, &import->takes, error))
        return false;
    scene_init(&import->scene, import->takes.list->len);
    float metres = (float)(fbx_number(file, &file->settings, "UnitScaleFactor", 1) / 100);
    import->scene.animation->metres_per_unit = isnormal(metres) && metres > 0 ? metres : 0;
    if (file->ambiguous) {
        g_autofree char *name = scene_name(file->ambiguous->name, NULL, 0);
        scene_warn(&import->scene,
                   "'%s' has the %s of an earlier object, which gets all their links", name,
                   file->tree.version < 7000 ? "name" : "id");
    }
    return fbx_add_materials(import, error) && fbx_add_nodes(import, error) &&
           fbx_add_morphs(import, error) && fbx_add_clips(import, error) &&
           fbx_add_unbound_bones(import, error) && add_meshes(import, error);
}

void fbx_import_clear(struct fbx_import *import)
{
    scene_clear(&import->scene);
    g_clear_pointer(&import->instances, g_array_unref);
    g_clear_pointer(&import->morphs, g_array_unref);
    g_clear_pointer(&import->morph_numbers, g_hash_table_unref);
    g_free(import->globals);
    g_free(import->moves);
    g_free(import->jointed);
    g_free(import->nodes.list);
    fbx_takes_clear(&import->takes);
    fbx_file_clear(&import->file);
    *import = (struct fbx_import){0};
}

bool fbx_read(GBytes *contents, struct rig *rig, struct model_notes *notes, struct error *error)
{
    struct fbx_import import;
    bool read = fbx_import(&import, contents, error);
    /* The tree and the curves go first, to lower the peak of memory. */
    struct scene scene = import.scene;
    import.scene = (struct scene){0};
    fbx_import_clear(&import);
    read = read && scene_to_rig(&scene, rig, notes, error);
    scene_clear(&scene);
    return read;
}
