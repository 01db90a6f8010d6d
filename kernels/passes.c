#include "passes.h"

#include "bound.h"

#include <string.h>

static void pack_direction(const char *from, int w, skinlab_directions directions, char *to)
{
    float xyz[3];
    memcpy(xyz, from, sizeof xyz);
    int16_t shorts[4] = {0, 0, 0, (int16_t)(w * 32767)};
    uint32_t word = (uint32_t)w << 30;
    for (int c = 0; c < 3; c++) {
        float clamped = fmaxf(-1, fminf(1, xyz[c]));
        shorts[c] = (int16_t)lrintf(clamped * 32767);
        word |= ((uint32_t)lrintf(clamped * 511) & 1023) << 10 * c;
    }
    const void *formats[] = {xyz, &word, shorts};
    memcpy(to, formats[directions], direction_size(directions));
}

void skinlab_pack_pass(const skinlab_mesh *mesh, const skinlab_options *options,
                       const skinlab_output *floats, size_t begin, size_t end,
                       const skinlab_output *output, UNUSED uint32_t flags)
{
    unsigned attributes = options->outputs + 1;
    for (size_t v = begin; v < end; v++) {
        struct cursor from = cursor_at(floats, attributes, v),
                      to = cursor_at(output, attributes, v);
        memmove(to.at[POSITION], from.at[POSITION], XYZ_BYTES);
        if (attributes > NORMAL)
            pack_direction(from.at[NORMAL], 0, options->directions, to.at[NORMAL]);
        if (attributes > TANGENT) {
            bool mirrored =
                mesh->tangent_signs && mesh->tangent_signs[v * (mesh->tangent_sign_stride / 4)] < 0;
            pack_direction(from.at[TANGENT], mirrored ? -1 : 1, options->directions,
                           to.at[TANGENT]);
        }
        if (options->uv_size)
            memcpy((char *)output->uvs + v * output->uv_stride,
                   (const char *)mesh->uvs + v * mesh->uv_stride, options->uv_size);
    }
    if (options->bounds)
        skinlab_box_pass(output, begin, end, options->max_isa);
}

void skinlab_box_pass(const skinlab_output *output, size_t begin, size_t end,
                      UNUSED skinlab_isa max_isa)
{
    skinlab_box box = empty_box(), point;
    for (size_t v = begin; v < end; v++) {
        memcpy(point.min, cursor_at(output, 1, v).at[POSITION], XYZ_BYTES);
        memcpy(point.max, point.min, XYZ_BYTES);
        skinlab_merge_boxes(&box, &point);
    }
    *output->box = box;
}
