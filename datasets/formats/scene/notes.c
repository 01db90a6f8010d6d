#include "datasets/formats/scene/notes.h"

#include "support/text.h"

#include <string.h>

char *model_mesh_stem(const struct model_mesh *mesh)
{
    const char *bracket = strrchr(mesh->name, '[');
    bool numbered = bracket && g_str_equal(bracket + 1 + strspn(bracket + 1, G_CSET_DIGITS), "]");
    return numbered ? g_strndup(mesh->name, (size_t)(bracket - mesh->name)) : g_strdup(mesh->name);
}

const char *model_unread_text(unsigned unread)
{
    static const char *const names[] = {"vertex colours",
                                        "UV sets past the first",
                                        "textures other than colour, normal and emission maps",
                                        "materials",
                                        "cameras",
                                        "lights",
                                        "offsets and scales of textures",
                                        "materials whose .mtl file is missing",
                                        "extras of nodes"};
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (size_t bit = 0; bit < G_N_ELEMENTS(names); bit++)
        if (unread >> bit & 1)
            g_ptr_array_add(list, (void *)names[bit]);
    return text_list(list);
}

void model_notes_free(struct model_notes *notes)
{
    for (size_t i = 0; i < notes->mesh_count; i++)
        g_free(notes->meshes[i].name);
    g_free(notes->meshes);
    for (size_t i = 0; i < notes->material_count; i++)
        material_clear(&notes->materials[i]);
    g_free(notes->materials);
    g_free(notes->triangle_materials);
    for (size_t i = 0; i < notes->warning_count; i++)
        g_free(notes->warnings[i]);
    g_free(notes->warnings);
    *notes = (struct model_notes){0};
}
