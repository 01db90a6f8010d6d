/* How a surface looks, as far as formats other than glTF agree on it. Skinning needs none of this:
 * it is read only to be written to a .glb. */
#ifndef DATASETS_FORMATS_SCENE_MATERIAL_H
#define DATASETS_FORMATS_SCENE_MATERIAL_H

enum { TEXTURE_COLOUR, TEXTURE_NORMAL, TEXTURE_EMISSION, TEXTURE_KINDS };

/* Both are NULL where there is no texture. */
struct texture {
    char *path;               /* as the file has it */
    struct _GBytes *contents; /* if the file holds the image itself */
};

struct material {
    char *name;
    float colour[4]; /* linear, and opacity */
    float emission[3];
    struct texture textures[TEXTURE_KINDS];
};

/* White, and with a copy of the name. */
struct material material_create(const char *name);

/* For formats in which a texture replaces a colour; here it multiplies it. */
void material_let_textures_replace(struct material *material);

/* Takes a struct material. */
void material_clear(void *data);

#endif
