#include "datasets/formats/gltf/gltf_compression.h"

#include "datasets/formats/gltf/draco.h"
#include "support/text.h"

#include <meshoptimizer.h>

static const uint8_t *range_bytes(const struct gltf_file *file, int view, struct gltf_range range,
                                  struct error *error)
{
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(file->buffers->pdata[range.buffer], &size);
    if (range.length && range.offset + range.length <= size)
        return bytes + range.offset;
    if (range.length)
        error_set(error, "bufferViews[%d] ends at byte %zu, but buffers[%d] has %zu", view,
                  range.offset + range.length, range.buffer, size);
    else
        error_set(error, "bufferViews[%d] is empty", view);
    return NULL;
}

/* The library asserts these. */
static bool has_meshopt_layout(const struct gltf_view *view)
{
    size_t stride = view->packed.stride;
    if (!view->count || view->count * stride < view->plain.length)
        return false;
    if (view->mode != MESHOPT_ATTRIBUTES)
        return (stride == 2 || stride == 4) && view->filter == MESHOPT_NO_FILTER &&
               (view->mode == MESHOPT_INDICES || view->count % 3 == 0);
    if (view->filter == MESHOPT_OCTAHEDRAL)
        return stride == 4 || stride == 8;
    return view->filter == MESHOPT_QUATERNION ? stride == 8 : stride && stride % 4 == 0;
}

static bool unpack_view(struct gltf_file *file, int index, const uint8_t *packed,
                        struct error *error)
{
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const filters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};
    const struct gltf_view *view = &file->document.views.items[index];
    size_t count = view->count, stride = view->packed.stride;
    if (!has_meshopt_layout(view))
        return FAIL(error, "its count, byteStride, mode, filter and byteLength do not agree");
    if (!gltf_spend(file, count * stride / 4, error))
        return false;
    void *bytes = file->unpacked_views->pdata[index] = g_try_malloc(count * stride);
    if (!bytes)
        return FAIL(error, "out of memory for its %zu elements", count);
    if (decoders[view->mode](bytes, count, stride, packed, view->packed.length) != 0)
        return FAIL(error, "its data is damaged, or of a later version than this system's "
                           "meshoptimizer reads; with gltfpack, use -c or -cc and -ce ext");
    if (filters[view->filter])
        filters[view->filter](bytes, count, stride);
    return true;
}

const uint8_t *gltf_view_bytes(struct gltf_file *file, int index, struct error *error)
{
    const struct gltf_view *view = &file->document.views.items[index];
    if (!view->packed.json || g_bytes_get_size(file->buffers->pdata[view->plain.buffer]))
        return range_bytes(file, index, view->plain, error);
    if (!file->unpacked_views->pdata[index]) {
        const uint8_t *packed = range_bytes(file, index, view->packed, error);
        if (packed && !unpack_view(file, index, packed, error)) {
            error_prefix(error, "bufferViews[%d]: meshopt", index);
            return NULL;
        }
    }
    return file->unpacked_views->pdata[index];
}

bool gltf_needs_draco(const struct gltf_file *file, const struct gltf_primitive *primitive)
{
    int positions = gltf_lookup(primitive->attributes, "POSITION");
    return primitive->draco_attributes && positions >= 0 &&
           file->document.accessors.items[positions].base.view < 0;
}

/* As in other readers, the count is Draco's: its encoder may split or drop vertices. */
static uint32_t *make_room(struct gltf_file *file, int index, size_t count, struct error *error)
{
    struct gltf_accessor *accessor = &file->document.accessors.items[index];
    size_t numbers = count * gltf_width(accessor);
    if (!gltf_spend(file, numbers, error))
        return NULL;
    accessor->base.count = count;
    g_free(file->unpacked_accessors->pdata[index]);
    return file->unpacked_accessors->pdata[index] = g_new0(uint32_t, numbers + 1);
}

static bool unpack_attributes(struct gltf_file *file, const struct gltf_primitive *primitive,
                              const struct draco_mesh *mesh, struct error *error)
{
    GHashTableIter attributes;
    g_hash_table_iter_init(&attributes, primitive->draco_attributes);
    for (void *name; g_hash_table_iter_next(&attributes, &name, NULL);) {
        int index = gltf_lookup(primitive->attributes, name);
        if (index < 0)
            continue;
        const struct gltf_accessor *accessor = &file->document.accessors.items[index];
        uint32_t *bits = make_room(file, index, draco_vertex_count(mesh), error);
        if (!bits)
            return false;
        if (!draco_copy_attribute(mesh, gltf_lookup(primitive->draco_attributes, name),
                                  gltf_width(accessor),
                                  accessor->base.component_type == COMPONENT_FLOAT, bits))
            return FAIL(error, "it holds no %s of the accessor's type", text_clipped(name, 60));
    }
    if (primitive->indices < 0)
        return FAIL(error, "the primitive has no indices");
    if (gltf_width(&file->document.accessors.items[primitive->indices]) != 1)
        return FAIL(error, "the primitive's indices must be SCALAR");
    uint32_t *corners = make_room(file, primitive->indices, 3 * draco_triangle_count(mesh), error);
    if (corners)
        draco_copy_triangles(mesh, corners);
    return corners;
}

bool gltf_unpack_primitive(struct gltf_file *file, const struct gltf_primitive *primitive,
                           struct error *error)
{
    if (!gltf_needs_draco(file, primitive))
        return true;
    const uint8_t *bytes = gltf_view_bytes(file, primitive->draco_view, error);
    size_t size = file->document.views.items[primitive->draco_view].plain.length;
    struct draco_mesh *mesh = bytes && gltf_spend(file, size, error)
                                  ? draco_decode(bytes, size, error->message, sizeof error->message)
                                  : NULL;
    bool unpacked = mesh && unpack_attributes(file, primitive, mesh, error);
    draco_free(mesh);
    return unpacked || error_prefix(error, "KHR_draco_mesh_compression");
}
