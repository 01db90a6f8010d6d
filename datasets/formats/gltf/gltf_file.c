#include "datasets/formats/gltf/gltf_file.h"

#include "datasets/formats/scene/source_file.h"

#include <string.h>

static uint32_t word_at(GBytes *contents, size_t offset)
{
    uint32_t word = 0;
    const void *bytes = g_bytes_get_region(contents, sizeof word, offset, 1);
    if (bytes)
        memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

bool gltf_recognise(const char *path, GBytes *contents)
{
    size_t size;
    const char *bytes = g_bytes_get_data(contents, &size);
    g_autofree char *name = g_ascii_strdown(path, -1);
    return word_at(contents, 0) == GLB_MAGIC || bytes[0] == '{' ||
           g_str_has_suffix(name, ".gltf") || g_str_has_suffix(name, ".glb");
}

static bool split_glb(GBytes *contents, GBytes **json, GBytes **binary, GBytes **others,
                      struct error *error)
{
    size_t size = g_bytes_get_size(contents), length = word_at(contents, 8);
    if (size >= 8 && word_at(contents, 4) != 2)
        return FAIL(error, "GLB version %u; export it as glTF 2.0", word_at(contents, 4));
    if (size < 20 || length > size)
        return FAIL(error, "cut short: the GLB needs %zu bytes, and has %zu", MAX(length, 20),
                    size);
    for (size_t at = 12, chunk = 0; at < length; chunk++) {
        size_t chunk_size = word_at(contents, at);
        uint32_t type = word_at(contents, at + 4);
        if (at + 8 + chunk_size > length)
            return FAIL(error, "GLB chunk %zu ends at byte %zu, past the GLB's length of %zu",
                        chunk, at + 8 + chunk_size, length);
        if (chunk == 0 && type == GLB_JSON_CHUNK)
            *json = g_bytes_new_from_bytes(contents, at + 8, chunk_size);
        else if (chunk == 1 && type == GLB_BINARY_CHUNK)
            *binary = g_bytes_new_from_bytes(contents, at + 8, chunk_size);
        else if (!*others)
            *others = g_bytes_new_from_bytes(contents, at, length - at);
        at += 8 + chunk_size;
    }
    return *json || FAIL(error, "the first GLB chunk is not JSON");
}

static bool parse_json(struct gltf_file *file, GBytes *text, struct error *error)
{
    size_t size;
    const char *bytes = g_bytes_get_data(text, &size), *end = bytes;
    file->json = cJSON_ParseWithLengthOpts(bytes, size, &end, false);
    while (file->json && end < bytes + size && (!*end || g_ascii_isspace(*end)))
        end++;
    if (cJSON_IsObject(file->json) && end == bytes + size)
        return true;
    size_t line = 1;
    for (const char *c = bytes; c < end; c++)
        line += *c == '\n';
    g_autofree char *rest = g_strndup(end, MIN((size_t)(bytes + size - end), 20));
    g_autofree char *shown = g_strescape(rest, "\"");
    return FAIL(
        error, "line %zu: not a JSON object in UTF-8, cut short, or nested over %d deep, near '%s'",
        line, CJSON_NESTING_LIMIT, shown);
}

bool gltf_extension_is_harmless(const char *name)
{
    static const char *const patterns[] = {"KHR_mesh_quantization",
                                           "*_material*",
                                           "*_texture*",
                                           "*_lights_*",
                                           "KHR_technique*",
                                           "KHR_blend",
                                           "KHR_xmp*",
                                           "MSFT_packing_*",
                                           "KHR_draco_mesh_compression",
                                           "*_meshopt_compression"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], name))
            return true;
    return false;
}

static bool check_version_and_extensions(const cJSON *json, struct error *error)
{
    const char *version = cJSON_GetStringValue(member(member(json, "asset"), "version"));
    if (!version || !g_str_has_prefix(version, "2."))
        return FAIL(error, "asset.version is not 2.x; export the model as glTF 2.0");
    const cJSON *extension;
    cJSON_ArrayForEach (extension, member(json, "extensionsRequired")) {
        if (!cJSON_IsString(extension))
            return FAIL(error, "extensionsRequired must list names");
        g_autofree char *name = g_strescape(extension->valuestring, NULL);
        if (!gltf_extension_is_harmless(name))
            return FAIL(error,
                        "it requires %.100s, which is not applied; export without that extension",
                        name);
    }
    return true;
}

GBytes *gltf_load_uri(const struct gltf_file *file, const char *uri, struct error *error)
{
    const char *scheme = g_uri_peek_scheme(uri);
    const char *data = strstr(uri, ";base64,");
    if (g_strcmp0(scheme, "data") == 0 && data) {
        data += strlen(";base64,");
        /* GLib skips a stray character, which would shift every later byte. */
        if (data[strspn(data, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/=\r\n")]) {
            error_set(error, "its embedded data is not base64");
            return NULL;
        }
        size_t size;
        guchar *bytes = g_base64_decode(data, &size);
        return g_bytes_new_take(bytes, size);
    }
    /* Some exporters do not escape names, so one may hold a bare %. */
    g_autofree char *unescaped = g_uri_unescape_string(uri, NULL);
    const char *name = unescaped ? unescaped : uri;
    g_autofree char *path = g_build_filename(file->folder, name, NULL);
    GBytes *contents = NULL;
    if (scheme || g_path_is_absolute(name))
        error_set(error, "only embedded base64 and local files relative to the model are read");
    else
        contents = map_file(path, error);
    g_autofree char *shown = g_strescape(uri, NULL);
    if (!contents)
        error_prefix(error, "uri '%.200s'", shown);
    return contents;
}

static bool load_buffer(struct gltf_file *file, const struct gltf_buffer *buffer, GBytes *binary,
                        struct error *error)
{
    g_autoptr(GBytes) bytes = NULL;
    if (*buffer->uri)
        bytes = gltf_load_uri(file, buffer->uri, error);
    else if (binary && !file->buffers->len)
        bytes = g_bytes_ref(binary);
    else
        error_set(error, "it has no uri, and is not the binary chunk of a GLB");
    if (!bytes) {
        if (!buffer->is_fallback)
            return false;
        g_ptr_array_add(file->buffers, g_bytes_new(NULL, 0));
        return true;
    }
    if (buffer->length > g_bytes_get_size(bytes))
        return FAIL(error, "cut short: byteLength is %zu, but there are %zu bytes", buffer->length,
                    g_bytes_get_size(bytes));
    g_ptr_array_add(file->buffers, g_bytes_new_from_bytes(bytes, 0, buffer->length));
    file->allowance += LIMIT_NUMBERS_PER_BYTE * buffer->length;
    return true;
}

/* The buffer that a packed view stands for need hold no data. */
static void mark_fallbacks(struct gltf_document *document)
{
    for (size_t i = 0; i < document->views.count; i++)
        if (document->views.items[i].packed.json)
            document->buffers.items[document->views.items[i].plain.buffer].is_fallback = true;
}

static GPtrArray *empty_slots(size_t count)
{
    GPtrArray *slots = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(slots, (int)count);
    return slots;
}

bool gltf_open(struct gltf_file *file, const char *path, GBytes *contents, struct error *error)
{
    *file = (struct gltf_file){.folder = g_path_get_dirname(path),
                               .buffers =
                                   g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    g_autoptr(GBytes) text = NULL;
    g_autoptr(GBytes) binary = NULL;
    if (word_at(contents, 0) != GLB_MAGIC)
        text = g_bytes_ref(contents);
    else if (!split_glb(contents, &text, &binary, &file->other_chunks, error))
        return false;
    if (!parse_json(file, text, error) || !check_version_and_extensions(file->json, error) ||
        !gltf_document_read(&file->document, file->json, error))
        return false;
    file->allowance = LIMIT_NUMBERS_PER_BYTE * MAX(g_bytes_get_size(text), 1 << 18);
    file->unpacked_views = empty_slots(file->document.views.count);
    file->unpacked_accessors = empty_slots(file->document.accessors.count);
    mark_fallbacks(&file->document);
    for (size_t i = 0; i < file->document.buffers.count; i++)
        if (!load_buffer(file, &file->document.buffers.items[i], binary, error))
            return error_prefix(error, "buffers[%u]", file->buffers->len);
    return true;
}

void gltf_close(struct gltf_file *file)
{
    g_free(file->folder);
    cJSON_Delete(file->json);
    gltf_document_clear(&file->document);
    g_clear_pointer(&file->unpacked_views, g_ptr_array_unref);
    g_clear_pointer(&file->unpacked_accessors, g_ptr_array_unref);
    g_bytes_unref(file->other_chunks);
    g_clear_pointer(&file->buffers, g_ptr_array_unref);
}

bool gltf_spend(struct gltf_file *file, size_t numbers, struct error *error)
{
    if (numbers > file->allowance)
        return FAIL(error, "the file unpacks to more than the limit of %d numbers for each byte",
                    LIMIT_NUMBERS_PER_BYTE);
    file->allowance -= numbers;
    return true;
}
