#include "datasets/formats/gltf/draco.h"

#include <cstdio>
#include <cstring>
#include <draco/compression/decode.h>

struct draco_mesh : draco::Mesh {
};

draco_mesh *draco_decode(const void *bytes, size_t size, char *message, size_t message_size)
{
    std::string cause;
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(static_cast<const char *>(bytes), size);
        auto mesh = std::make_unique<draco_mesh>();
        draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get());
        if (status.ok())
            return mesh.release();
        cause = status.error_msg_string();
    } catch (const std::exception &exception) {
        cause = exception.what();
    }
    std::snprintf(message, message_size, "its data is damaged: %s", cause.c_str());
    return nullptr;
}

void draco_free(draco_mesh *mesh)
{
    delete mesh;
}

size_t draco_vertex_count(const draco_mesh *mesh)
{
    return mesh->num_points();
}

size_t draco_triangle_count(const draco_mesh *mesh)
{
    return mesh->num_faces();
}

void draco_copy_triangles(const draco_mesh *mesh, uint32_t *corners)
{
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->face(face))
            *corners++ = corner.value();
}

bool draco_copy_attribute(const draco_mesh *mesh, int id, size_t width, bool floats, uint32_t *bits)
{
    const draco::PointAttribute *attribute = mesh->GetAttributeByUniqueId(id);
    if (!attribute || !width || width > 4 || attribute->num_components() != width)
        return false;
    for (draco::PointIndex point(0); point < mesh->num_points(); ++point, bits += width) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        float reals[4];
        int64_t integers[4];
        if (value.value() >= attribute->size() ||
            !(floats ? attribute->ConvertValue(value, reals)
                     : attribute->ConvertValue(value, integers)))
            return false;
        if (floats)
            std::memcpy(bits, reals, width * sizeof *bits);
        else
            std::copy_n(integers, width, bits);
    }
    return true;
}
