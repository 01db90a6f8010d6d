#include "datasets/formats/scene/notes.h"

#include <glib.h>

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
