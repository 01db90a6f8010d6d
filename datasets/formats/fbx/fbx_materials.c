/* Materials and their textures, as far as scene/material.h holds them. */
#include "datasets/formats/fbx/fbx_steps.h"

/* Besides FBX's own names, those of Maya's and 3ds Max's physical materials. */
static const char *const slots[TEXTURE_KINDS][7] = {
    [TEXTURE_COLOUR] = {"DiffuseColor", "Maya|baseColor", "Maya|TEX_color_map",
                        "3dsMax|Parameters|base_color_map", "3dsMax|main|base_color_map"},
    [TEXTURE_NORMAL] = {"NormalMap", "Maya|normalCamera", "Maya|TEX_normal_map",
                        "3dsMax|main|norm_map"},
    [TEXTURE_EMISSION] = {"EmissiveColor", "Maya|emissionColor", "Maya|TEX_emissive_map",
                          "3dsMax|Parameters|emit_color_map", "3dsMax|main|emit_color_map"},
};

struct reader {
    struct fbx_import *import;
    GHashTable *images; /* by path: of the videos that name one file, only one holds it */
};

static const char *path_of(struct fbx_file *file, const struct fbx_element *element)
{
    const char *path = "";
    for (int i = 0; i < 3 && !*path; i++) {
        const char *field = (const char *[]){"RelativeFilename", "FileName", "Filename"}[i];
        path = fbx_string(file, fbx_field(&file->tree, element, field));
    }
    return path;
}

/* Raw bytes or, in ASCII, lines of Base64. NULL if the video holds none. */
static GBytes *image_in(const struct fbx_import *import, const struct fbx_element *video)
{
    const struct fbx_tree *tree = &import->file.tree;
    struct fbx_cursor cursor = fbx_values(tree, fbx_child(video, "Content"));
    size_t most = (size_t)(cursor.end - cursor.at), size = 0;
    struct fbx_value value = fbx_next(&cursor);
    if (value.type != FBX_TEXT || !value.length)
        return NULL;
    if (tree->binary)
        return g_bytes_new_from_bytes(import->contents, (size_t)(value.bytes - tree->begin),
                                      value.length);
    guchar *bytes = g_malloc(most / 4 * 3 + 3);
    for (; value.type == FBX_TEXT; value = fbx_next(&cursor))
        size +=
            g_base64_decode_step(value.bytes, value.length, bytes + size, &(int){0}, &(guint){0});
    return g_bytes_new_take(bytes, size);
}

/* Leaves `*into` as it is if it has an image already. */
static bool read_texture(const struct reader *reader, const struct fbx_object *texture,
                         struct texture *into, struct error *error)
{
    struct fbx_file *file = &reader->import->file;
    if (into->path || into->contents)
        return true;
    if (!fbx_visit(file, texture, error))
        return false;
    const struct fbx_object *layer = fbx_source(texture, FBX_TEXTURE);
    if (layer) {
        reader->import->scene.unread |= UNREAD_TEXTURES;
        texture = layer;
    }
    const struct fbx_object *video = fbx_source(texture, FBX_VIDEO);
    if ((layer && !fbx_visit(file, layer, error)) || (video && !fbx_visit(file, video, error)))
        return false;
    const char *path = path_of(file, texture->element);
    const char *held = video ? path_of(file, video->element) : path;
    GBytes *image = g_hash_table_lookup(reader->images, held);
    path = *path ? path : held;
    *into = (struct texture){*path ? g_strdup(path) : NULL, image ? g_bytes_ref(image) : NULL};
    return fbx_spend(&file->tree, strlen(path) + strlen(held), error);
}

static void read_colour(struct fbx_file *file, struct fbx_object *material, const char *name,
                        double factor, float colour[3])
{
    double values[3];
    vector_load(colour, values);
    fbx_numbers(file, material, name, 3, values);
    for (int k = 0; k < 3; k++)
        colour[k] = (float)fmin(fmax(values[k] * factor, 0), 1);
}

static bool add_material(const struct reader *reader, struct fbx_object *from, struct error *error)
{
    struct fbx_file *file = &reader->import->file;
    struct scene *scene = &reader->import->scene;
    from->number = (int32_t)scene->materials->len;
    struct material *material = scene_add_material(scene, from->name);
    read_colour(file, from, "DiffuseColor", fbx_number(file, from, "DiffuseFactor", 1),
                material->colour);
    read_colour(file, from, "EmissiveColor", fbx_number(file, from, "EmissiveFactor", 1),
                material->emission);
    material->colour[3] = (float)fmin(fmax(fbx_number(file, from, "Opacity", 1), 0), 1);
    FBX_EACH_SOURCE (link, from, FBX_TEXTURE) {
        int kind = 0;
        while (link->property && kind < TEXTURE_KINDS &&
               !g_strv_contains(slots[kind], link->property))
            kind++;
        if (kind == TEXTURE_KINDS)
            scene->unread |= UNREAD_TEXTURES;
        else if (!read_texture(reader, link->source, &material->textures[kind], error))
            return fbx_blame_object(link->source, error);
    }
    material_let_textures_replace(material);
    return true;
}

static GPtrArray *sources_of(const struct fbx_object *model, enum fbx_kind kind)
{
    GPtrArray *sources = g_ptr_array_new();
    FBX_EACH_SOURCE (link, model, kind)
        g_ptr_array_add(sources, link->source);
    return sources;
}

/* A list of one entry serves every polygon. */
static const struct fbx_object *choice_of(const GPtrArray *choices, struct fbx_array indices,
                                          size_t polygon)
{
    double index = indices.count ? indices.values[MIN(polygon, indices.count - 1)] : 0;
    return index >= 0 && index < choices->len ? choices->pdata[(size_t)index] : NULL;
}

/* In 6.1 textures belong to polygons. A material gets that of the first polygon that has both. */
static bool texture_model(const struct reader *reader, const struct fbx_object *model,
                          struct error *error)
{
    struct fbx_tree *tree = &reader->import->file.tree;
    struct scene *scene = &reader->import->scene;
    if (!fbx_source(model, FBX_TEXTURE))
        return true;
    g_autoptr(GPtrArray) textures = sources_of(model, FBX_TEXTURE);
    g_autoptr(GPtrArray) materials = sources_of(model, FBX_MATERIAL);
    FBX_SCOPED_ARRAY(texture_ids);
    FBX_SCOPED_ARRAY(material_ids);
    if (!fbx_array_read(tree,
                        fbx_child(fbx_child(model->element, "LayerElementTexture"), "TextureId"), 1,
                        &texture_ids, error) ||
        !fbx_array_read(tree,
                        fbx_child(fbx_child(model->element, "LayerElementMaterial"), "Materials"),
                        1, &material_ids, error))
        return fbx_blame_object(model, error);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; texture_ids.count && i < MAX(texture_ids.count, material_ids.count); i++) {
        const struct fbx_object *texture = choice_of(textures, texture_ids, i);
        const struct fbx_object *owner = choice_of(materials, material_ids, i);
        if (!texture || !owner || !g_hash_table_add(done, (void *)owner))
            continue;
        g_hash_table_add(used, (void *)texture);
        struct material *material =
            &g_array_index(scene->materials, struct material, owner->number);
        if (!read_texture(reader, texture, &material->textures[TEXTURE_COLOUR], error))
            return fbx_blame_object(texture, error);
        material_let_textures_replace(material);
    }
    scene->unread |= g_hash_table_size(used) < textures->len ? UNREAD_TEXTURES : 0;
    return true;
}

bool fbx_add_materials(struct fbx_import *import, struct error *error)
{
    g_autoptr(GHashTable) images =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
    struct reader reader = {import, images};
    const GPtrArray *objects = import->file.objects;
    for (guint i = 0; i < objects->len; i++) {
        const struct fbx_object *object = objects->pdata[i];
        GBytes *image = object->kind == FBX_VIDEO ? image_in(import, object->element) : NULL;
        if (image)
            g_hash_table_insert(images, (char *)path_of(&import->file, object->element), image);
    }
    for (guint i = 0; i < objects->len; i++)
        if (((struct fbx_object *)objects->pdata[i])->kind == FBX_MATERIAL &&
            !add_material(&reader, objects->pdata[i], error))
            return false;
    for (size_t i = 0; i < import->nodes.count; i++)
        if (!texture_model(&reader, import->nodes.list[i].model, error))
            return false;
    return true;
}
