#include "datasets/formats/scene/material.h"

#include <glib.h>

struct material material_create(const char *name)
{
    return (struct material){.name = g_utf8_make_valid(name, -1), .colour = {1, 1, 1, 1}};
}

void material_let_textures_replace(struct material *material)
{
    for (int k = 0; k < 3; k++) {
        if (material->textures[TEXTURE_COLOUR].path)
            material->colour[k] = 1;
        if (material->textures[TEXTURE_EMISSION].path)
            material->emission[k] = 1;
    }
}

void material_clear(void *data)
{
    struct material *material = data;
    g_free(material->name);
    for (int kind = 0; kind < TEXTURE_KINDS; kind++) {
        g_free(material->textures[kind].path);
        g_bytes_unref(material->textures[kind].contents);
    }
}
