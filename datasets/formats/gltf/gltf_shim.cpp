#include "datasets/formats/gltf/gltf_shim.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <tiny_gltf.h>

struct gltf_document : tinygltf::Model {
};

static gltf_list list_of(const std::vector<int> &items)
{
    return {items.size(), items.data()};
}

static const double *or_null(const std::vector<double> &numbers)
{
    return numbers.empty() ? nullptr : numbers.data();
}

gltf_document *gltf_parse(const char *json, char *message, size_t message_size)
{
    try {
        auto document = std::make_unique<gltf_document>();
        std::string cause, warning;
        if (tinygltf::TinyGLTF().LoadASCIIFromString(document.get(), &cause, &warning, json,
                                                     static_cast<unsigned>(std::strlen(json)), "",
                                                     tinygltf::NO_REQUIRE))
            return document.release();
        std::snprintf(message, message_size, "%s", cause.c_str());
    } catch (const std::exception &exception) {
        std::snprintf(message, message_size, "%s", exception.what());
    }
    return nullptr;
}

void gltf_document_free(gltf_document *document)
{
    delete document;
}

gltf_outline gltf_get_outline(const gltf_document *document)
{
    const auto &scenes = document->scenes;
    return {
        document->nodes.size(), document->skins.size(), document->animations.size(), scenes.size(),
        scenes.empty() ? gltf_list{} : list_of(scenes[std::max(document->defaultScene, 0)].nodes)};
}

gltf_node gltf_get_node(const gltf_document *document, size_t node)
{
    const auto &from = document->nodes[node];
    return {from.name.c_str(),
            from.mesh,
            from.skin,
            list_of(from.children),
            or_null(from.matrix),
            or_null(from.translation),
            or_null(from.rotation),
            or_null(from.scale)};
}

gltf_mesh gltf_get_mesh(const gltf_document *document, size_t mesh)
{
    return {document->meshes[mesh].name.c_str(), document->meshes[mesh].primitives.size()};
}

gltf_primitive gltf_get_primitive(const gltf_document *document, size_t mesh, size_t primitive)
{
    const auto &from = document->meshes[mesh].primitives[primitive];
    size_t joints = 0, weights = 0;
    for (const auto &attribute : from.attributes) {
        joints += attribute.first.rfind("JOINTS_", 0) == 0;
        weights += attribute.first.rfind("WEIGHTS_", 0) == 0;
    }
    /* gltf_schema.c says why the indices are under `material`. */
    return {from.mode, from.material, from.attributes.size(), from.targets.size(),
            std::max(joints, weights)};
}

int gltf_get_attribute(const gltf_document *document, size_t mesh, size_t primitive,
                       const char *name)
{
    const auto &attributes = document->meshes[mesh].primitives[primitive].attributes;
    auto found = attributes.find(name);
    return found == attributes.end() ? -1 : found->second;
}

gltf_skin gltf_get_skin(const gltf_document *document, size_t skin)
{
    return {list_of(document->skins[skin].joints), document->skins[skin].inverseBindMatrices};
}

gltf_animation gltf_get_animation(const gltf_document *document, size_t animation)
{
    const auto &from = document->animations[animation];
    return {from.name.c_str(), from.channels.size(), from.samplers.size()};
}

gltf_channel gltf_get_channel(const gltf_document *document, size_t animation, size_t channel)
{
    const auto &from = document->animations[animation].channels[channel];
    return {from.target_node, from.sampler, from.target_path.c_str()};
}

gltf_sampler gltf_get_sampler(const gltf_document *document, size_t animation, size_t sampler)
{
    const auto &from = document->animations[animation].samplers[sampler];
    return {from.input, from.output, from.interpolation.c_str()};
}

gltf_view gltf_get_view(const gltf_document *document, size_t view)
{
    const auto &from = document->bufferViews[view];
    return {from.buffer, from.byteOffset, from.byteLength, from.byteStride};
}

gltf_accessor gltf_get_accessor(const gltf_document *document, size_t accessor)
{
    const auto &from = document->accessors[accessor];
    gltf_accessor to{};
    if (from.type != TINYGLTF_TYPE_MAT2 && from.type != TINYGLTF_TYPE_MAT3)
        to.width = tinygltf::GetNumComponentsInType(from.type);
    to.normalised = from.normalized;
    to.base = {from.bufferView, from.byteOffset, from.count, from.componentType};
    if (from.sparse.isSparse) {
        const auto &indices = from.sparse.indices;
        const auto &values = from.sparse.values;
        size_t count = from.sparse.count;
        to.sparse_indices = {indices.bufferView, size_t(indices.byteOffset), count,
                             indices.componentType};
        to.sparse_values = {values.bufferView, size_t(values.byteOffset), count,
                            from.componentType};
    }
    return to;
}
