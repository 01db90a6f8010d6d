/* The common profile's materials. One that cannot be made out stays white: it changes no shape. */
#include "datasets/formats/collada/collada_archive.h"
#include "datasets/formats/collada/collada_steps.h"

#include <math.h>

static xmlNode *parameter(const xmlNode *profile, const char *sid)
{
    xmlNode *found = xml_find(profile, "newparam", "sid", sid);
    return found ? found : xml_find(profile->parent, "newparam", "sid", sid);
}

/* By way of a sampler and, in 1.4, a surface; many exporters name the image at once. */
static xmlNode *find_image(struct collada *document, const xmlNode *profile, const char *name)
{
    xmlNode *sampler = xml_child(parameter(profile, name), "sampler2D");
    if (xml_child(sampler, "instance_image"))
        return collada_lookup(document, xml_child(sampler, "instance_image"), "url", "image");
    if (sampler) {
        xmlNode *surface = parameter(profile, collada_text(document, xml_child(sampler, "source")));
        name = collada_text(document, xml_child(xml_child(surface, "surface"), "init_from"));
    }
    return collada_find(document, "image", name, NULL);
}

static bool read_texture(struct collada_import *import, const xmlNode *profile, const xmlNode *slot,
                         struct texture *texture)
{
    struct collada *document = &import->document;
    xmlNode *use = xml_child(slot, "texture");
    if (!use)
        return false;
    xmlNode *from =
        xml_child(find_image(document, profile, xml_attribute(use, "texture")), "init_from");
    const char *url =
        collada_text(document, xml_child(from, "ref") ? xml_child(from, "ref") : from);
    if (!*url || xml_child(from, "hex")) {
        import->scene->unread |= UNREAD_TEXTURES;
        return false;
    }
    url += g_str_has_prefix(url, "file://") ? strlen("file://") : 0;
    texture->path = g_uri_unescape_string(url, NULL);
    if (!texture->path)
        texture->path = g_strdup(url);
    if (import->archive)
        texture->contents =
            collada_unzip_image(import->archive, texture->path, &document->allowance);
    return true;
}

/* Leaves `values` alone unless the element holds at least `count` numbers. */
static void read_numbers(struct collada *document, xmlNode *element, size_t count, float *values)
{
    const GArray *numbers = collada_floats(document, element);
    for (size_t i = 0; numbers && numbers->len >= count && i < count; i++)
        values[i] = g_array_index(numbers, float, i);
}

/* Exporters disagree on RGB_ZERO and on whether 0 means clear; a wholly clear mesh is never meant.
 */
static float read_opacity(struct collada *document, const xmlNode *shading)
{
    xmlNode *transparent = xml_child(shading, "transparent");
    float colour[4] = {0, 0, 0, 1}, factor = 1;
    read_numbers(document, xml_child(transparent, "color"), 4, colour);
    read_numbers(document, xml_child(xml_child(shading, "transparency"), "float"), 1, &factor);
    float opacity = g_str_equal(xml_attribute(transparent, "opaque"), "RGB_ZERO")
                        ? 1 - factor * (colour[0] + colour[1] + colour[2]) / 3
                        : factor * colour[3];
    return transparent && opacity > 0 ? opacity : 1;
}

static void read_effect(struct collada_import *import, const xmlNode *profile,
                        struct material *material)
{
    struct collada *document = &import->document;
    xmlNode *technique = xml_child(profile, "technique");
    FOR_EACH_CHILD (child, technique, NULL) {
        FOR_EACH_CHILD (slot, child, NULL) {
            bool diffuse = xml_is(slot, "diffuse"), emission = xml_is(slot, "emission");
            if (diffuse || emission) {
                struct texture *texture =
                    &material->textures[diffuse ? TEXTURE_COLOUR : TEXTURE_EMISSION];
                if (!texture->path && !read_texture(import, profile, slot, texture))
                    read_numbers(document, xml_child(slot, "color"), 3,
                                 diffuse ? material->colour : material->emission);
                material->colour[3] = read_opacity(document, child);
            } else if (xml_child(slot, "texture") || xml_child(slot, "bump")) {
                xmlNode *bump = xml_child(slot, "bump");
                struct texture *normals = &material->textures[TEXTURE_NORMAL];
                if (!g_str_equal(xml_attribute(bump, "bumptype"), "NORMALMAP") || normals->path ||
                    !read_texture(import, profile, bump, normals))
                    import->scene->unread |= UNREAD_TEXTURES;
            }
        }
    }
    material_let_textures_replace(material);
}

int32_t collada_material(struct collada_import *import, const xmlNode *shown, const char *symbol)
{
    struct collada *document = &import->document;
    xmlNode *bound = xml_find(xml_child(xml_child(shown, "bind_material"), "technique_common"),
                              "instance_material", "symbol", symbol);
    xmlNode *element = bound ? collada_lookup(document, bound, "target", "material")
                             : collada_find(document, "material", symbol, NULL);
    void *number;
    if (!element)
        return -1;
    if (!g_hash_table_lookup_extended(import->materials, element, NULL, &number)) {
        number = GUINT_TO_POINTER(import->scene->materials->len);
        g_hash_table_insert(import->materials, element, number);
        xmlNode *effect =
            collada_lookup(document, xml_child(element, "instance_effect"), "url", "effect");
        read_effect(import, xml_child(effect, "profile_COMMON"),
                    scene_add_material(import->scene, collada_name(element)));
    }
    return GPOINTER_TO_INT(number);
}
