/* A libFuzzer target: any bytes are either refused, or give a rig that is safe to use. A repair of
 * that rig is either refused, or gives a file that can be read. */
#include "datasets/formats/fbx/fbx_import.h"
#include "datasets/formats/fbx/fbx_mend.h"
#include "rigging/repair/repair.h"
#include "tests/datasets/formats/sound_rig.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool read_rig(GBytes *contents, struct rig *rig)
{
    struct model_notes notes = {0};
    struct error error;
    bool read = fbx_read(contents, rig, &notes, &error);
    model_notes_free(&notes);
    if (read && !is_sound(rig))
        abort();
    return read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) contents = g_bytes_new_static(data, size);
    struct rig before = {0}, after = {0}, written = {0};
    struct error error;
    if (read_rig(contents, &before) && before.vertex_count && rig_copy(&after, &before, &error) &&
        (size % 2 || remove_scale(&after, &error))) {
        for (size_t i = 0; size % 2 && i < after.influence_offsets[after.vertex_count]; i += 3)
            after.influence_joints[i] = (uint16_t)(i % after.joint_count);
        g_autoptr(GBytes) mended =
            fbx_mend(contents, &before, &after, true, ignore_warning, &error);
        if (mended && !read_rig(mended, &written))
            abort();
    }
    rig_free(&before);
    rig_free(&after);
    rig_free(&written);
    return 0;
}
