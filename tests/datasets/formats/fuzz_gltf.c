/* A libFuzzer target: any bytes are either refused or give a rig that is safe to use. */
#include "datasets/formats/gltf/gltf_import.h"
#include "tests/datasets/formats/sound_rig.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size) /* map_file refuses an empty file */
        return 0;
    g_autoptr(GBytes) contents = g_bytes_new_static(data, size);
    struct gltf_import import;
    struct rig rig = {0};
    struct model_notes notes = {0};
    struct error error;
    /* In a folder that is not there, so that no URI leads to a file. */
    if (gltf_import(&import, "no such folder/model", contents, &error) &&
        scene_to_rig(&import.scene, &rig, &notes, &error) && !is_sound(&rig))
        abort();
    gltf_import_clear(&import);
    rig_free(&rig);
    model_notes_free(&notes);
    return 0;
}
