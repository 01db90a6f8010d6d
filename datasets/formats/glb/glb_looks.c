/* Materials keep their numbers: glTF's are copied, and those of other formats translated. */
#include "datasets/formats/glb/glb_images.h"
#include "datasets/formats/glb/glb_steps.h"
#include "datasets/formats/gltf/gltf_compression.h"
#include "datasets/formats/scene/source_file.h"
#include "support/text.h"

#include <string.h>

static void embed(struct glb_export *export, cJSON *image, GBytes *contents)
{
    set_member(image, "uri", NULL);
    set_member(image, "mimeType", cJSON_CreateString(image_type(contents)));
    set_number(image, "bufferView",
               glb_add_view(&export->writer, g_bytes_get_data(contents, NULL),
                            g_bytes_get_size(contents), GLB_DATA));
}

/* A relative URI would no longer work where the output goes. Any other does, and stays. */
static void embed_linked(struct glb_export *export, cJSON *image)
{
    const char *uri = cJSON_GetStringValue(member(image, "uri"));
    if (!uri || g_uri_peek_scheme(uri) || g_path_is_absolute(uri))
        return;
    struct error error;
    g_autoptr(GBytes) file = gltf_load_uri(&export->source->gltf->file, uri, &error);
    g_autoptr(GBytes) contents = !file              ? NULL
                                 : image_type(file) ? g_bytes_ref(file)
                                                    : image_for_gltf(file, &error);
    if (file && !contents)
        error_prefix(&error, "uri '%s'", text_clipped(uri, 200));
    if (contents)
        embed(export, image, contents);
    else
        glb_lose(export, "an image is not embedded, and stays a link: %s", error.message);
}

static void copy_stored(struct glb_export *export, cJSON *image)
{
    struct gltf_file *file = &export->source->gltf->file;
    const cJSON *view = member(image, "bufferView");
    if (!view)
        return;
    struct error error;
    const uint8_t *bytes = NULL;
    if (view->valueint >= 0 && (size_t)view->valueint < file->document.views.count)
        bytes = gltf_view_bytes(file, view->valueint, &error);
    size_t size = bytes ? file->document.views.items[view->valueint].plain.length : 0;
    if (size && gltf_spend(file, size, &error)) {
        set_number(image, "bufferView", glb_add_view(&export->writer, bytes, size, GLB_DATA));
    } else {
        set_member(image, "bufferView", NULL);
        glb_lose(export, "an image of the source cannot be read, and is left out");
    }
}

static bool is_of_looks(const char *extension)
{
    return strstr(extension, "_material") || strstr(extension, "_texture");
}

static void copy_gltf_looks(struct glb_export *export)
{
    const cJSON *from = export->source->gltf->file.json, *item;
    cJSON *to = export->writer.json, *image;
    for (const char *const *name =
             (const char *[]){"materials", "textures", "samplers", "images", "extras", NULL};
         *name; name++)
        set_member(to, *name, cJSON_Duplicate(member(from, *name), true));
    set_member(member(to, "asset"), "copyright",
               cJSON_Duplicate(member(member(from, "asset"), "copyright"), true));
    cJSON_ArrayForEach (item, member(from, "extensionsRequired"))
        if (is_of_looks(item->valuestring))
            append_item(to, "extensionsRequired", cJSON_Duplicate(item, true));
    cJSON_ArrayForEach (item, member(from, "extensionsUsed")) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "";
        const cJSON *data = member(member(from, "extensions"), name);
        if (!is_of_looks(name)) {
            if (!gltf_extension_is_harmless(name))
                glb_lose(export, "it leaves out the extension %s", text_clipped(name, 80));
            continue;
        }
        append_item(to, "extensionsUsed", cJSON_Duplicate(item, true));
        if (data && !member(to, "extensions"))
            cJSON_AddObjectToObject(to, "extensions");
        set_member(member(to, "extensions"), name, cJSON_Duplicate(data, true));
    }
    cJSON_ArrayForEach (image, member(to, "images"))
        copy_stored(export, image);
}

static GBytes *load_image(struct glb_export *export, const struct texture *texture,
                          struct error *error)
{
    if (texture->contents)
        return image_for_gltf(texture->contents, error);
    g_autofree char *path = find_named_file(export->source->path, texture->path);
    if (!path) {
        error_set(error, "it is neither at that path nor beside the model");
        return NULL;
    }
    g_autoptr(GBytes) file = map_file(path, error);
    GBytes *image = file ? image_for_gltf(file, error) : NULL;
    /* Whoever passes the output on should know of a picture that a model took from elsewhere. */
    g_autofree char *model = g_canonicalize_filename(export->source->path, NULL);
    g_autofree char *found = g_canonicalize_filename(path, NULL);
    strrchr(model, '/')[1] = 0;
    if (image && !g_str_has_prefix(found, model))
        glb_lose(export, "it embeds %s, from outside the model's folder", text_visible(found));
    return image;
}

/* The document's texture, or -1. `known` has those of earlier materials. */
static int find_texture(struct glb_export *export, GHashTable *known, const struct texture *texture)
{
    const void *key =
        texture->contents ? (void *)texture->contents : g_intern_string(texture->path);
    void *found;
    if (!key)
        return -1;
    if (g_hash_table_lookup_extended(known, key, NULL, &found))
        return GPOINTER_TO_INT(found);
    struct error error = {"the mesh has no UVs"};
    g_autoptr(GBytes) contents = export->rig.uvs ? load_image(export, texture, &error) : NULL;
    g_autofree char *path = g_strdelimit(g_strdup(texture->path ? texture->path : ""), "\\", '/');
    int number = -1, image;
    if (contents) {
        cJSON *json = glb_add(&export->writer, "images", &image);
        set_name(json, strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
        embed(export, json, contents);
        set_number(glb_add(&export->writer, "textures", &number), "source", image);
    } else {
        glb_lose(export, "it leaves out the texture '%s': %s", text_clipped(path, 200),
                 error.message);
    }
    g_hash_table_insert(known, (void *)key, GINT_TO_POINTER(number));
    return number;
}

static cJSON *create_colour(const float *values, int count)
{
    float colour[4];
    for (int k = 0; k < count; k++)
        colour[k] = fminf(fmaxf(values[k], 0), 1);
    return cJSON_CreateFloatArray(colour, count);
}

static void add_material(struct glb_export *export, GHashTable *known,
                         const struct material *material)
{
    static const char *const slots[TEXTURE_KINDS] = {"baseColorTexture", "normalTexture",
                                                     "emissiveTexture"};
    cJSON *json = append_item(export->writer.json, "materials", cJSON_CreateObject());
    set_name(json, material->name);
    cJSON *surface = cJSON_AddObjectToObject(json, "pbrMetallicRoughness");
    set_member(surface, "baseColorFactor", create_colour(material->colour, 4));
    set_number(surface, "metallicFactor", 0);
    if (material->colour[3] < 1)
        cJSON_AddStringToObject(json, "alphaMode", "BLEND");
    for (int kind = 0; kind < TEXTURE_KINDS; kind++) {
        int texture = find_texture(export, known, &material->textures[kind]);
        if (texture >= 0)
            set_number(
                cJSON_AddObjectToObject(kind == TEXTURE_COLOUR ? surface : json, slots[kind]),
                "index", texture);
    }
    /* Without its texture, the whole surface would glow. */
    if (member(json, "emissiveTexture") || !material->textures[TEXTURE_EMISSION].path)
        set_member(json, "emissiveFactor", create_colour(material->emission, 3));
}

void glb_add_looks(struct glb_export *export)
{
    const struct glb_source *source = export->source;
    if (source->gltf && !export->held)
        copy_gltf_looks(export);
    cJSON *image;
    cJSON_ArrayForEach (image, member(export->writer.json, "images"))
        embed_linked(export, image);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < source->notes.material_count; i++)
        add_material(export, known, &source->notes.materials[i]);
}
