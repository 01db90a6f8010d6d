#include "datasets/formats/gltf/glb_writer.h"

#include "support/output_file.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { TARGET_ARRAY_BUFFER = 34962 };

void set_member(cJSON *object, const char *name, cJSON *value)
{
    /* All of them: of two members with one name, some readers take the last. */
    while (member(object, name))
        cJSON_DeleteItemFromObjectCaseSensitive(object, name);
    cJSON_AddItemToObject(object, name, value);
}

cJSON *append_item(cJSON *object, const char *name, cJSON *item)
{
    cJSON *list = member(object, name);
    cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(object, name), item);
    return item;
}

/* Returns where the bytes start, which is a multiple of 4. */
static size_t append_padded(GString *to, const void *bytes, size_t size, char padding)
{
    size_t start = to->len;
    g_string_append_len(to, bytes, (gssize)size);
    while (to->len % 4)
        g_string_append_c(to, padding);
    return start;
}

static cJSON *add_view(struct glb_writer *writer, const void *bytes, size_t size)
{
    cJSON *view = append_item(writer->file->json, "bufferViews", cJSON_CreateObject());
    cJSON_AddNumberToObject(view, "buffer", 0);
    cJSON_AddNumberToObject(view, "byteOffset",
                            (double)append_padded(writer->binary, bytes, size, 0));
    cJSON_AddNumberToObject(view, "byteLength", (double)size);
    writer->view_count++;
    return view;
}

int glb_add_accessor(struct glb_writer *writer, const void *values, size_t count, size_t width,
                     enum component_type type, bool vertex_attribute)
{
    cJSON *view = add_view(writer, values, count * width * (type == COMPONENT_FLOAT ? 4 : 2));
    if (vertex_attribute)
        cJSON_AddNumberToObject(view, "target", TARGET_ARRAY_BUFFER);
    cJSON *accessor = append_item(writer->file->json, "accessors", cJSON_CreateObject());
    cJSON_AddNumberToObject(accessor, "bufferView", writer->view_count - 1);
    cJSON_AddNumberToObject(accessor, "componentType", type);
    cJSON_AddNumberToObject(accessor, "count", (double)count);
    cJSON_AddStringToObject(accessor, "type", width == 3 ? "VEC3" : width == 4 ? "VEC4" : "MAT4");
    return writer->accessor_count++;
}

struct buffer_place {
    size_t number, start;
};

static void rebase(struct gltf_range range, const struct buffer_place *places)
{
    if (!range.json)
        return;
    struct buffer_place place = places[range.buffer];
    if (place.start)
        set_member(range.json, "byteOffset",
                   cJSON_CreateNumber((double)(place.start + range.offset)));
    if (place.number != (size_t)range.buffer)
        set_member(range.json, "buffer", cJSON_CreateNumber((double)place.number));
}

/* All data goes into the first buffer. Meshopt's fallbacks, which have none, follow it. */
static void join_buffers(struct glb_writer *writer)
{
    const struct gltf_file *file = writer->file;
    g_autofree struct buffer_place *places = g_new0(struct buffer_place, file->buffers->len);
    cJSON *list = cJSON_CreateArray(), *joined = NULL;
    for (size_t i = 0, fallbacks = 0; i < file->buffers->len; i++) {
        size_t size;
        const void *bytes = g_bytes_get_data(file->buffers->pdata[i], &size);
        cJSON *buffer = file->document.buffers.items[i].json;
        set_member(buffer, "uri", NULL);
        if (!size && file->document.buffers.items[i].is_fallback) {
            places[i].number = ++fallbacks;
            cJSON_AddItemToArray(list, cJSON_Duplicate(buffer, true));
        } else {
            places[i].start = append_padded(writer->binary, bytes, size, 0);
            joined = joined ? joined : buffer;
        }
    }
    cJSON_InsertItemInArray(list, 0, joined ? cJSON_Duplicate(joined, true) : cJSON_CreateObject());
    set_member(file->json, "buffers", list);
    for (size_t i = 0; i < file->document.views.count; i++) {
        rebase(file->document.views.items[i].plain, places);
        rebase(file->document.views.items[i].packed, places);
    }
}

static const char *image_type(GBytes *image)
{
    static const struct {
        size_t offset;
        const char *magic, *type;
    } types[] = {{1, "PNG", "image/png"},       {0, "\xff\xd8\xff", "image/jpeg"},
                 {8, "WEBP", "image/webp"},     {1, "KTX 20", "image/ktx2"},
                 {4, "ftypavif", "image/avif"}, {0, "DDS ", "image/vnd-ms.dds"}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        size_t length = strlen(types[i].magic);
        const void *bytes = g_bytes_get_region(image, 1, types[i].offset, length);
        if (bytes && memcmp(bytes, types[i].magic, length) == 0)
            return types[i].type;
    }
    return NULL;
}

/* A relative URI would no longer work where the output goes. Any other does, and stays. */
static bool embed_image(struct glb_writer *writer, cJSON *image, struct error *error)
{
    const char *uri = cJSON_GetStringValue(member(image, "uri"));
    if (!uri || g_uri_peek_scheme(uri) || g_path_is_absolute(uri))
        return true;
    g_autoptr(GBytes) contents = gltf_load_uri(writer->file, uri, error);
    if (!contents)
        return false;
    const char *type = image_type(contents);
    if (!type)
        return FAIL(error, "its file is not PNG, JPEG, WebP, KTX2, AVIF or DDS");
    add_view(writer, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
    set_member(image, "uri", NULL);
    set_member(image, "bufferView", cJSON_CreateNumber(writer->view_count - 1));
    set_member(image, "mimeType", cJSON_CreateString(type));
    return true;
}

bool glb_writer_init(struct glb_writer *writer, struct gltf_file *file, struct error *error)
{
    *writer = (struct glb_writer){file, g_string_new(NULL),
                                  cJSON_GetArraySize(member(file->json, "bufferViews")),
                                  cJSON_GetArraySize(member(file->json, "accessors"))};
    join_buffers(writer);
    size_t i = 0;
    cJSON *image;
    cJSON_ArrayForEach (image, member(file->json, "images"))
        if (i++, !embed_image(writer, image, error))
            return error_prefix(error, "images[%zu]", i - 1);
    return true;
}

void glb_writer_clear(struct glb_writer *writer)
{
    if (writer->binary)
        g_string_free(writer->binary, true);
}

bool glb_write(struct glb_writer *writer, const char *path, struct error *error)
{
    const GString *binary = writer->binary;
    set_member(member(writer->file->json, "buffers")->child, "byteLength",
               cJSON_CreateNumber((double)binary->len));
    g_autofree char *text = cJSON_PrintUnformatted(writer->file->json);
    g_autoptr(GString) json = g_string_new(NULL);
    append_padded(json, text, strlen(text), ' ');
    GBytes *others = writer->file->other_chunks;
    size_t length = 28 + json->len + binary->len + (others ? g_bytes_get_size(others) : 0);
    if (length > G_MAXUINT32)
        return FAIL(error, "%s: %zu bytes are more than the 4 GiB that a GLB holds", path, length);

    struct output_file output;
    if (!output_open(&output, path, error))
        return false;
    fwrite((uint32_t[]){GLB_MAGIC, 2, (uint32_t)length, (uint32_t)json->len, GLB_JSON_CHUNK}, 4, 5,
           output.stream);
    fwrite(json->str, 1, json->len, output.stream);
    fwrite((uint32_t[]){(uint32_t)binary->len, GLB_BINARY_CHUNK}, 4, 2, output.stream);
    fwrite(binary->str, 1, binary->len, output.stream);
    if (others)
        fwrite(g_bytes_get_data(others, NULL), 1, g_bytes_get_size(others), output.stream);
    return output_commit(&output, error);
}
