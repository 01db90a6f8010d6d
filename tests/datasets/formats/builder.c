#include "tests/datasets/formats/builder.h"

#include "datasets/animate/poses.h"
#include "datasets/animate/reference.h"
#include "datasets/formats/glb/glb_writer.h"
#include "datasets/weights.h"

#include <glib/gstdio.h>

cJSON *at(cJSON *json, const char *pointer)
{
    g_auto(GStrv) steps = g_strsplit(pointer, "/", -1);
    for (guint i = 1; i < g_strv_length(steps); i++)
        json = g_ascii_isdigit(*steps[i]) ? cJSON_GetArrayItem(json, atoi(steps[i]))
                                          : member(json, steps[i]);
    return json;
}

void set(struct sample *sample, const char *pointer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdelimit(g_strdup_vprintf(format, arguments), "'", '"');
    va_end(arguments);
    cJSON *value = cJSON_Parse(text), *old = at(sample->json, pointer);
    assert_true(value || !*text);
    const char *name = strrchr(pointer, '/');
    g_autofree char *above = g_strndup(pointer, name++ - pointer);
    cJSON *parent = at(sample->json, above);
    assert_non_null(parent);
    if (cJSON_IsObject(parent))
        set_member(parent, name, value);
    else if (old)
        cJSON_ReplaceItemViaPointer(parent, old, value);
    else
        cJSON_AddItemToArray(parent, value);
}

int add_view(struct sample *sample, const void *bytes, size_t size)
{
    set(sample, "/bufferViews/-", "{'buffer':0,'byteOffset':%u,'byteLength':%zu}",
        sample->binary->len, size);
    g_byte_array_append(sample->binary, bytes, (guint)size);
    g_byte_array_append(sample->binary, (const guint8[3]){0}, -size % 4);
    set(sample, "/buffers/0/byteLength", "%u", sample->binary->len);
    return cJSON_GetArraySize(member(sample->json, "bufferViews")) - 1;
}

int add_accessor(struct sample *sample, const char *type, int component_type, size_t count,
                 const void *bytes, size_t size)
{
    set(sample, "/accessors/-", "{'bufferView':%d,'type':'%s','componentType':%d,'count':%zu}",
        add_view(sample, bytes, size), type, component_type, count);
    return cJSON_GetArraySize(member(sample->json, "accessors")) - 1;
}

int sample_setup(void **state)
{
    struct sample *sample = *state = g_new0(struct sample, 1);
    sample->folder = g_dir_make_tmp("skinlab-models-XXXXXX", NULL);
    sample->binary = g_byte_array_new();
    sample->json = cJSON_CreateObject();
    set(sample, "/asset", "{'version':'2.0'}");
    set(sample, "/buffers", "[{}]");
    set(sample, "/bufferViews", "[]");
    set(sample, "/accessors", "[]");
    FLOATS(sample, "VEC3", 3, ARM_AT_REST);
    add_accessor(sample, "VEC4", COMPONENT_UINT8, 3, ARRAY(uint8_t, [4] = 1, [9] = 1, 0, 0));
    FLOATS(sample, "VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 0.5f, 0.5f, 0, 0);
    FLOATS(sample, "MAT4", 2, 1, [5] = 1, [10] = 1, [15] = 1, 1, [21] = 1, [26] = 1, 0, -1, 0, 0,
           1);
    FLOATS(sample, "SCALAR", 2, 0, 1);
    FLOATS(sample, "VEC4", 2, 0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f);
    set(sample, "/scenes", "[{'nodes':[0,2]}]");
    set(sample, "/nodes",
        "[{'name':'shoulder','children':[1]},{'name':'elbow','translation':[1,0,0]},"
        "{'name':'arm','mesh':0,'skin':0}]");
    set(sample, "/meshes",
        "[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]");
    set(sample, "/skins", "[{'joints':[0,1],'inverseBindMatrices':3}]");
    set(sample, "/animations",
        "[{'name':'bend','samplers':[{'input':4,'output':5}],"
        "'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}}]}]");
    return g_chdir(sample->folder);
}

int sample_teardown(void **state)
{
    struct sample *sample = *state;
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));)
        g_remove(name);
    int status = g_chdir("/") || g_rmdir(sample->folder);
    g_free(sample->folder);
    cJSON_Delete(sample->json);
    g_byte_array_unref(sample->binary);
    rig_free(&sample->rig);
    model_notes_free(&sample->notes);
    g_free(sample);
    return status;
}

static void append_chunk(GString *file, uint32_t type, const void *bytes, size_t size)
{
    uint32_t header[] = {(uint32_t)(size + -size % 4), type};
    g_string_append_len(file, (char *)header, sizeof header);
    g_string_append_len(file, bytes, (gssize)size);
    g_string_append_len(file, "   ", (gssize)(-size % 4));
}

void save(struct sample *sample, const char *path)
{
    bool binary = g_str_has_suffix(path, ".glb");
    bool embed = !binary && !at(sample->json, "/buffers/0/uri");
    g_autofree char *data = g_base64_encode(sample->binary->data, sample->binary->len);
    if (embed)
        set(sample, "/buffers/0/uri", "'data:application/octet-stream;base64,%s'", data);
    g_autofree char *text = cJSON_PrintUnformatted(sample->json);
    if (embed)
        set(sample, "/buffers/0/uri", "%s", "");
    g_autoptr(GString) file = g_string_new(binary ? NULL : text);
    if (binary) {
        g_string_append_len(file, "glTF\2\0\0\0size", 12);
        append_chunk(file, GLB_JSON_CHUNK, text, strlen(text));
        append_chunk(file, GLB_BINARY_CHUNK, sample->binary->data, sample->binary->len);
        memcpy(file->str + 8, &(uint32_t){(uint32_t)file->len}, 4);
    }
    assert_true(g_file_set_contents_full(path, file->str, (gssize)file->len, 0, 0600, NULL));
}

void load(struct sample *sample, const char *path)
{
    struct error error = {""};
    rig_free(&sample->rig);
    model_notes_free(&sample->notes);
    if (!model_read(path, &sample->rig, &sample->notes, &error))
        assert_string_equal(error.message, "no error");
}

void reload(struct sample *sample)
{
    save(sample, "arm.glb");
    load(sample, "arm.glb");
}

char write_warnings[4096];

G_GNUC_PRINTF(1, 2) static void note_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t used = strlen(write_warnings);
    g_vsnprintf(write_warnings + used, sizeof write_warnings - used, format, arguments);
    va_end(arguments);
}

void write_back(struct sample *sample, struct rig *after, struct gltf_file *file)
{
    *write_warnings = 0;
    struct error error;
    if (!model_write_glb("arm.glb", after, "out.glb", note_warning, &error))
        assert_string_equal(error.message, "no error");
    rig_free(after);
    load(sample, "out.glb");
    g_autoptr(GBytes) contents = map_file("out.glb", &error);
    assert_true(!file || gltf_open(file, "out.glb", contents, &error));
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        assert_string_equal(text, part);
}

void assert_refused(const char *path, const char *cause)
{
    struct rig rig;
    struct model_notes notes;
    struct error error;
    if (model_read(path, &rig, &notes, &error))
        assert_string_equal("no error", cause);
    assert_true(g_str_has_prefix(error.message, path));
    assert_contains(error.message, cause);
    assert_null(rig.positions);
}

void assert_refused_with(struct sample *sample, const char *pointer, const char *value,
                         const char *cause)
{
    struct sample faulty = *sample;
    faulty.json = cJSON_Duplicate(sample->json, true);
    set(&faulty, pointer, "%s", value);
    save(&faulty, "arm.glb");
    cJSON_Delete(faulty.json);
    assert_refused("arm.glb", cause);
}

void assert_warned(const struct sample *sample, const char *warning)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < sample->notes.warning_count; i++)
        g_string_append(all, sample->notes.warnings[i]);
    assert_contains(all->str, warning);
}

void assert_floats(const float *actual, const float *expected, size_t size)
{
    for (size_t i = 0; i < size / sizeof *expected; i++) {
        assert_true(isfinite(actual[i]));
        assert_float_equal(actual[i], expected[i], 1e-5f);
    }
}

struct rig posed(const struct rig *rig, const char *clip, double time)
{
    struct rig copy;
    struct error error;
    assert_true(rig_copy(&copy, rig, &error) && rig_normalise(&copy, ignore_warning, &error));
    assert_true(!clip || rig_pose_at(&copy, clip, time, &error));
    assert_true(reference_apply_pose(&copy, &error));
    return copy;
}

void assert_posed(const struct rig *rig, const char *clip, double time, const float *expected,
                  size_t size)
{
    struct rig copy = posed(rig, clip, time);
    assert_int_equal(copy.vertex_count * sizeof(float[3]), size);
    assert_floats(copy.positions, expected, size);
    rig_free(&copy);
}
