#include "datasets/formats/glb/glb_writer.h"

#include "support/output_file.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

void set_member(cJSON *object, const char *name, cJSON *value)
{
    /* All of them: of two members with one name, some readers take the last. */
    while (member(object, name))
        cJSON_DeleteItemFromObjectCaseSensitive(object, name);
    cJSON_AddItemToObject(object, name, value);
}

void set_number(cJSON *object, const char *name, double value)
{
    set_member(object, name, cJSON_CreateNumber(value));
}

void set_name(cJSON *object, const char *name)
{
    g_autofree char *valid = name && *name ? g_utf8_make_valid(name, -1) : NULL;
    if (valid)
        set_member(object, "name", cJSON_CreateString(valid));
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

cJSON *glb_add(struct glb_writer *writer, const char *list, int *number)
{
    void *count = g_hash_table_lookup(writer->counts, list);
    *number = count ? GPOINTER_TO_INT(count) : cJSON_GetArraySize(member(writer->json, list));
    g_hash_table_insert(writer->counts, (void *)list, GINT_TO_POINTER(*number + 1));
    return append_item(writer->json, list, cJSON_CreateObject());
}

int glb_add_view(struct glb_writer *writer, const void *bytes, size_t size, enum glb_use use)
{
    int number;
    cJSON *view = glb_add(writer, "bufferViews", &number);
    set_number(view, "buffer", 0);
    set_number(view, "byteOffset", (double)append_padded(writer->binary, bytes, size, 0));
    set_number(view, "byteLength", (double)size);
    if (use)
        set_number(view, "target", use);
    return number;
}

static cJSON *add_accessor(struct glb_writer *writer, size_t count, size_t width,
                           enum component_type type, int *number)
{
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    cJSON *accessor = glb_add(writer, "accessors", number);
    set_number(accessor, "componentType", type);
    set_number(accessor, "count", (double)count);
    cJSON_AddStringToObject(accessor, "type", types[width]);
    return accessor;
}

/* Positions and times must state them. `zeros` are further elements. */
static void set_bounds(cJSON *accessor, const float *values, size_t count, size_t width, bool zeros)
{
    float least[3] = {0}, most[3] = {0};
    for (size_t i = 0; i < count * width; i++) {
        bool first = i < width && !zeros;
        least[i % width] = first ? values[i] : fminf(least[i % width], values[i]);
        most[i % width] = first ? values[i] : fmaxf(most[i % width], values[i]);
    }
    set_member(accessor, "min", cJSON_CreateFloatArray(least, (int)width));
    set_member(accessor, "max", cJSON_CreateFloatArray(most, (int)width));
}

int glb_add_accessor(struct glb_writer *writer, const void *values, size_t count, size_t width,
                     enum component_type type, enum glb_use use)
{
    int number;
    cJSON *accessor = add_accessor(writer, count, width, type, &number);
    size_t size = count * width * (type == COMPONENT_UINT16 ? 2 : 4);
    set_number(accessor, "bufferView", glb_add_view(writer, values, size, use));
    if (type == COMPONENT_FLOAT && width == (use == GLB_VERTICES ? 3 : 1))
        set_bounds(accessor, values, count, width, false);
    return number;
}

int glb_add_times(struct glb_writer *writer, const float *times, size_t count)
{
    g_autoptr(GBytes) key = g_bytes_new(times, count * sizeof *times);
    void *number;
    if (!g_hash_table_lookup_extended(writer->times, key, NULL, &number)) {
        number =
            GINT_TO_POINTER(glb_add_accessor(writer, times, count, 1, COMPONENT_FLOAT, GLB_DATA));
        g_hash_table_insert(writer->times, g_steal_pointer(&key), number);
    }
    return GPOINTER_TO_INT(number);
}

int glb_add_sparse(struct glb_writer *writer, size_t count, const uint32_t *places,
                   const float *values, size_t changed)
{
    if (changed == count)
        return glb_add_accessor(writer, values, count, 3, COMPONENT_FLOAT, GLB_VERTICES);
    /* Some readers cannot do without at least one entry. */
    if (!changed)
        return glb_add_sparse(writer, count, (uint32_t[1]){0}, (float[3]){0}, 1);
    int number;
    cJSON *accessor = add_accessor(writer, count, 3, COMPONENT_FLOAT, &number);
    set_bounds(accessor, values, changed, 3, true);
    cJSON *sparse = cJSON_AddObjectToObject(accessor, "sparse");
    cJSON *indices = cJSON_AddObjectToObject(sparse, "indices");
    set_number(sparse, "count", (double)changed);
    set_number(indices, "bufferView",
               glb_add_view(writer, places, changed * sizeof *places, GLB_DATA));
    set_number(indices, "componentType", COMPONENT_UINT32);
    set_number(cJSON_AddObjectToObject(sparse, "values"), "bufferView",
               glb_add_view(writer, values, changed * sizeof(float[3]), GLB_DATA));
    return number;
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
        set_number(range.json, "byteOffset", (double)(place.start + range.offset));
    if (place.number != (size_t)range.buffer)
        set_number(range.json, "buffer", (double)place.number);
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

void glb_writer_init(struct glb_writer *writer, struct gltf_file *file)
{
    static const char empty[] = "{\"asset\": {\"version\": \"2.0\", \"generator\": \"skinlab\"},"
                                " \"scene\": 0, \"scenes\": [{}], \"buffers\": [{}]}";
    *writer = (struct glb_writer){
        file,
        file ? file->json : cJSON_Parse(empty),
        g_string_new(NULL),
        g_hash_table_new(g_str_hash, g_str_equal),
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        NULL};
    if (file)
        join_buffers(writer);
}

void glb_writer_clear(struct glb_writer *writer)
{
    if (!writer->file)
        cJSON_Delete(writer->json);
    g_string_free(writer->binary, true);
    g_hash_table_unref(writer->counts);
    g_hash_table_unref(writer->times);
}

bool glb_has_room(struct glb_writer *writer, size_t size, const char *what)
{
    if (!writer->too_large && writer->binary->len + size > G_MAXUINT32)
        writer->too_large = what;
    return !writer->too_large;
}

bool glb_write(struct glb_writer *writer, const char *path, struct error *error)
{
    if (writer->too_large)
        return FAIL(error, "%s: %s would pass the 4 GiB that a GLB holds", path, writer->too_large);
    const GString *binary = writer->binary;
    set_number(member(writer->json, "buffers")->child, "byteLength", (double)binary->len);
    g_autofree char *text = cJSON_PrintUnformatted(writer->json);
    if (!text)
        return FAIL(error, "%s: its JSON is too large to write", path);
    g_autoptr(GString) json = g_string_new(NULL);
    append_padded(json, text, strlen(text), ' ');
    GBytes *others = writer->file ? writer->file->other_chunks : NULL;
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
