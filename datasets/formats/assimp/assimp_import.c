/* Formats with no reader of our own, through Assimp's C interface. */
#include "datasets/formats/assimp/assimp_import.h"

#include "datasets/formats/scene/scene.h"
#include "support/text.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <string.h>

/* Only what came out as an independent reader has it; docs/models.md names those. Assimp opens many
 * more formats, and drops or misplaces the skins, clips or parts of several without a word. */
static const struct assimp_format formats[] = {
    {".x", true, true},     {".b3d", true, true},    {".md5mesh", true, true},
    {".smd", true, false},  {".ms3d", false, false}, {".ply", false, false},
    {".stl", false, false}, {".off", false, false},  {".3mf", false, false},
};

const struct assimp_format *assimp_find_format(const char *path, struct error *error)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    g_autoptr(GString) known = g_string_new(".glb .gltf .fbx .dae .zae .obj");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_str_has_suffix(name, formats[i].extension))
            return &formats[i];
        g_string_append_printf(known, " %s", formats[i].extension);
    }
    error_set(error, "not a format that is read (%s); export it as glTF, FBX or COLLADA",
              known->str);
    return NULL;
}

struct import {
    const struct aiScene *source;
    struct scene scene;
    GPtrArray *nodes;    /* of aiNode, in the scene's order */
    GHashTable *numbers; /* of nodes, by name */
    GHashTable *ambiguous_names;
};

static void copy_matrix(const struct aiMatrix4x4 *from, float to[16])
{
    float rows[16];
    memcpy(rows, from, sizeof rows);
    for (int i = 0; i < 16; i++)
        to[i] = rows[i % 4 * 4 + i / 4];
}

/* Joints and channels refer to nodes by name, and names can repeat. Often a mesh is named after its
 * joint, so a node without a mesh is preferred. */
static void index_name(struct import *import, guint number)
{
    struct aiNode *node = import->nodes->pdata[number];
    void *found;
    if (g_hash_table_lookup_extended(import->numbers, node->mName.data, NULL, &found)) {
        const struct aiNode *earlier = import->nodes->pdata[GPOINTER_TO_UINT(found)];
        if (!earlier->mNumMeshes == !node->mNumMeshes)
            g_hash_table_add(import->ambiguous_names, node->mName.data);
        if (!earlier->mNumMeshes || node->mNumMeshes)
            return;
        g_hash_table_remove(import->ambiguous_names, node->mName.data);
    }
    g_hash_table_insert(import->numbers, node->mName.data, GUINT_TO_POINTER(number));
}

static bool find_node(struct import *import, const struct aiString *name, uint32_t *number)
{
    void *found;
    if (!g_hash_table_lookup_extended(import->numbers, name->data, NULL, &found))
        return false;
    *number = GPOINTER_TO_UINT(found);
    if (g_hash_table_contains(import->ambiguous_names, name->data))
        scene_warn(&import->scene, "several nodes are named '%s'; weights and keys go to the first",
                   (char *)import->scene.node_names->pdata[*number]);
    return true;
}

static bool add_nodes(struct import *import, struct error *error)
{
    g_autoptr(GArray) parents = g_array_new(false, false, sizeof(int32_t));
    g_ptr_array_add(import->nodes, import->source->mRootNode);
    g_array_append_vals(parents, &(int32_t){-1}, 1);
    for (int32_t i = 0; i < (int32_t)import->nodes->len; i++) {
        const struct aiNode *node = import->nodes->pdata[i];
        for (unsigned j = 0; j < node->mNumChildren; j++) {
            if (!node->mChildren[j]) /* as the RAW importer leaves them */
                continue;
            g_ptr_array_add(import->nodes, node->mChildren[j]);
            g_array_append_val(parents, i);
        }
    }
    scene_init(&import->scene, import->source->mNumAnimations);
    for (guint i = 0; i < import->nodes->len; i++) {
        const struct aiNode *from = import->nodes->pdata[i];
        struct node node = node_identity(g_array_index(parents, int32_t, i));
        copy_matrix(&from->mTransformation, node.matrix);
        if (!scene_add_node(&import->scene, node, scene_name(from->mName.data, "node", i), error))
            return false;
        index_name(import, i);
    }
    return true;
}

static void copy_geometry(struct import *import, const struct aiMesh *from, struct rig *mesh)
{
    size_t count = mesh->vertex_count = from->mNumVertices;
    mesh->positions = g_memdup2(from->mVertices, count * sizeof *from->mVertices);
    mesh->normals = g_memdup2(from->mNormals, count * sizeof *from->mNormals);
    /* Assimp gives NaN as the normal of a point or a line. */
    if (mesh->normals && !all_finite(mesh->normals, 3 * count))
        g_clear_pointer(&mesh->normals, g_free);
    mesh->uvs = from->mTextureCoords[0] ? g_new(float, 2 * count) : NULL;
    for (size_t vertex = 0; mesh->uvs && vertex < count; vertex++)
        memcpy(mesh->uvs + 2 * vertex, &from->mTextureCoords[0][vertex], 2 * sizeof(float));
    mesh->triangles = g_new(uint32_t, 3 * (size_t)from->mNumFaces);
    for (unsigned i = 0; i < from->mNumFaces; i++) {
        if (from->mFaces[i].mNumIndices == 3)
            memcpy(mesh->triangles + 3 * mesh->triangle_count++, from->mFaces[i].mIndices,
                   3 * sizeof(uint32_t));
        else
            scene_warn(&import->scene, "points and lines keep their vertices, but make no faces");
    }
    import->scene.unread |=
        (from->mColors[0] ? UNREAD_COLOURS : 0) | (from->mTextureCoords[1] ? UNREAD_UV_SETS : 0);
}

/* Assimp lists weights by joint. Leaves in each offset where that vertex's influences end. */
static bool count_influences(const struct aiMesh *from, uint32_t *offsets, struct error *error)
{
    for (unsigned i = 0; i < from->mNumBones; i++) {
        for (unsigned j = 0; j < from->mBones[i]->mNumWeights; j++) {
            struct aiVertexWeight weight = from->mBones[i]->mWeights[j];
            if (weight.mWeight == 0)
                continue;
            if (weight.mVertexId >= from->mNumVertices)
                return FAIL(error, "joint %u weights vertex %u, but there are %u vertices", i,
                            weight.mVertexId, from->mNumVertices);
            offsets[weight.mVertexId]++;
        }
    }
    for (size_t vertex = 0; vertex < from->mNumVertices; vertex++)
        offsets[vertex + 1] += offsets[vertex];
    return true;
}

static bool copy_influences(struct import *import, const struct aiMesh *from, struct rig *mesh,
                            struct error *error)
{
    g_autofree uint16_t *numbers = g_new(uint16_t, from->mNumBones);
    for (unsigned i = 0; i < from->mNumBones; i++) {
        struct joint joint;
        copy_matrix(&from->mBones[i]->mOffsetMatrix, joint.inverse_bind);
        if (!find_node(import, &from->mBones[i]->mName, &joint.node))
            return FAIL(error, "it has weights on joint '%s', which the file does not hold",
                        text_clipped(from->mBones[i]->mName.data, 80));
        if (!scene_add_joint(&import->scene, joint, &numbers[i], error))
            return false;
    }
    uint32_t *offsets = mesh->influence_offsets = g_new0(uint32_t, mesh->vertex_count + 1);
    if (!count_influences(from, offsets, error))
        return false;
    mesh->influence_joints = g_new(uint16_t, offsets[mesh->vertex_count]);
    mesh->influence_weights = g_new(float, offsets[mesh->vertex_count]);
    for (unsigned i = from->mNumBones; i--;) {
        for (unsigned j = 0; j < from->mBones[i]->mNumWeights; j++) {
            struct aiVertexWeight weight = from->mBones[i]->mWeights[j];
            if (weight.mWeight == 0)
                continue;
            uint32_t slot = --offsets[weight.mVertexId];
            mesh->influence_joints[slot] = numbers[i];
            mesh->influence_weights[slot] = weight.mWeight;
        }
    }
    return true;
}

static bool add_mesh(struct import *import, uint32_t node, unsigned index, struct error *error)
{
    const struct aiMesh *from = import->source->mMeshes[index];
    if (!from->mNumVertices)
        return true;
    struct part part = {.name = scene_name(from->mName.data, "mesh", index),
                        .skinned = from->mNumBones,
                        .mesh_number = index,
                        .node = node};
    copy_geometry(import, from, &part.mesh);
    if (part.skinned && !copy_influences(import, from, &part.mesh, error)) {
        error_prefix(error, "mesh '%s'", part.name);
        part_clear(&part);
        return false;
    }
    return scene_add_part(&import->scene, part, error) ||
           error_prefix(error, "mesh '%s'", part.name);
}

/* A skinned mesh ignores its node, so it is added once however many nodes show it. */
static bool add_meshes(struct import *import, struct error *error)
{
    const struct aiScene *source = import->source;
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        if (source->mMeshes[i]->mNumBones && !add_mesh(import, 0, i, error))
            return false;
    for (guint i = 0; i < import->nodes->len; i++) {
        const struct aiNode *node = import->nodes->pdata[i];
        for (unsigned j = 0; j < node->mNumMeshes; j++) {
            unsigned mesh = node->mMeshes[j];
            if (mesh >= source->mNumMeshes)
                return FAIL(error, "node '%s' shows mesh %u, but there are %u",
                            (char *)import->scene.node_names->pdata[i], mesh, source->mNumMeshes);
            if (!source->mMeshes[mesh]->mNumBones && !add_mesh(import, i, mesh, error))
                return false;
        }
    }
    return true;
}

static size_t key_count(const struct aiNodeAnim *from, enum channel_path path)
{
    return path == CHANNEL_TRANSLATION ? from->mNumPositionKeys
           : path == CHANNEL_ROTATION  ? from->mNumRotationKeys
                                       : from->mNumScalingKeys;
}

/* Returns the key's time, in ticks. */
static double read_key(const struct aiNodeAnim *from, enum channel_path path, size_t key,
                       float *value)
{
    if (path == CHANNEL_ROTATION) {
        struct aiQuaternion q = from->mRotationKeys[key].mValue;
        memcpy(value, (float[]){q.x, q.y, q.z, q.w}, 4 * sizeof *value);
        return from->mRotationKeys[key].mTime;
    }
    const struct aiVectorKey *keys =
        path == CHANNEL_SCALE ? from->mScalingKeys : from->mPositionKeys;
    memcpy(value, &keys[key].mValue, 3 * sizeof *value);
    return keys[key].mTime;
}

/* 0, unless there are keys before that, which could not otherwise be played. */
static double first_tick(const struct aiAnimation *clip)
{
    double first = 0;
    for (unsigned i = 0; i < clip->mNumChannels; i++) {
        for (enum channel_path path = CHANNEL_TRANSLATION; path <= CHANNEL_SCALE; path++) {
            float value[4];
            if (key_count(clip->mChannels[i], path))
                first = fmin(first, read_key(clip->mChannels[i], path, 0, value));
        }
    }
    return first;
}

static bool add_clip(struct import *import, const struct aiAnimation *clip, struct error *error)
{
    /* Assimp's own tools take 25 where a format states no rate. */
    double rate = clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : 25;
    double start = first_tick(clip);
    scene_add_clip(&import->scene, clip->mName.data, 3 * (size_t)clip->mNumChannels);
    for (unsigned i = 0; i < clip->mNumChannels; i++) {
        const struct aiNodeAnim *from = clip->mChannels[i];
        uint32_t node;
        if (!find_node(import, &from->mNodeName, &node)) {
            scene_warn(&import->scene, "keys for nodes that the file lacks are not applied");
            continue;
        }
        for (enum channel_path path = CHANNEL_TRANSLATION; path <= CHANNEL_SCALE; path++) {
            size_t count = key_count(from, path);
            if (!count)
                continue;
            struct channel channel = {node, path, INTERPOLATION_LINEAR, count,
                                      .times = g_new(float, count)};
            channel.values = g_new(float, channel_value_count(&channel));
            for (size_t key = 0; key < count; key++) {
                float *value = channel.values + key * channel_width(&channel);
                channel.times[key] = (float)((read_key(from, path, key, value) - start) / rate);
            }
            if (!scene_add_channel(&import->scene, channel, error))
                return error_prefix(error, "node '%s'",
                                    (char *)import->scene.node_names->pdata[node]);
        }
    }
    return true;
}

static const struct aiScene *load(const char *path)
{
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, 0);
    /* Else a file with no mesh gains one made of its bones. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    /* Not JoinIdenticalVertices, which ignores weights and so hides seams. */
    unsigned steps = aiProcess_Triangulate;
    const struct aiScene *source = aiImportFileExWithProperties(path, steps, NULL, settings);
    aiReleasePropertyStore(settings);
    return source;
}

static bool has_materials(const struct aiScene *source)
{
    struct aiString name;
    return source->mNumMaterials > 1 ||
           (source->mNumMaterials &&
            (aiGetMaterialTextureCount(source->mMaterials[0], aiTextureType_DIFFUSE) ||
             (aiGetMaterialString(source->mMaterials[0], AI_MATKEY_NAME, &name) == AI_SUCCESS &&
              !g_str_equal(name.data, AI_DEFAULT_MATERIAL_NAME))));
}

static bool check_contents(const struct assimp_format *format, const struct scene *scene,
                           struct error *error)
{
    bool moves = false;
    for (size_t i = 0; i < scene->animation->clip_count; i++)
        moves |= scene->animation->clips[i].duration > 0;
    bool skin = scene->joints->len && !format->skins;
    return !(skin || (moves && !format->clips)) ||
           FAIL(error, "%s of %s files are not read; export it as glTF, FBX or COLLADA",
                skin ? "skins" : "clips", format->extension);
}

bool assimp_read(const char *path, const struct assimp_format *format, struct rig *rig,
                 struct model_notes *notes, struct error *error)
{
    const struct aiScene *source = load(path);
    if (!source) {
        g_autofree char *cause = scene_name(aiGetErrorString(), NULL, 0);
        return FAIL(error, "Assimp cannot read it: %s", cause);
    }
    struct import import = {.source = source,
                            .nodes = g_ptr_array_new(),
                            .numbers = g_hash_table_new(g_str_hash, g_str_equal),
                            .ambiguous_names = g_hash_table_new(g_str_hash, g_str_equal)};
    bool read = (source->mRootNode || FAIL(error, "the file holds no scene")) &&
                add_nodes(&import, error) && add_meshes(&import, error);
    for (unsigned i = 0; read && i < source->mNumAnimations; i++)
        read =
            add_clip(&import, source->mAnimations[i], error) || error_prefix(error, "clip %u", i);
    import.scene.unread |= has_materials(source) ? UNREAD_MATERIALS : 0;
    read = read && check_contents(format, &import.scene, error) &&
           scene_to_rig(&import.scene, rig, notes, error);
    scene_clear(&import.scene);
    g_ptr_array_unref(import.nodes);
    g_hash_table_unref(import.numbers);
    g_hash_table_unref(import.ambiguous_names);
    aiReleaseImport(source);
    return read;
}
