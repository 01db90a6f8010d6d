/* Draco and meshopt: the arm, packed, poses as the plain one does, and stays packed when mended. */
#include "tests/datasets/formats/builder.h"

#include <meshoptimizer.h>

/* The arm from Draco's encoder, with 8-bit weights: 0.2 and 0.8 on the shared corner. */
static const char draco_arm[] =
    "RFJBQ08CAgEAAAABAwEAAQIBAwAJAwAABAIEAAEEAgQAAgABAQAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAgD8AAIA/"
    "AAAAAAABAQACAwFAAQAQAwAAAAABAAAAAAEBAAgDrSoTVRUDoHqBAegzAAAAAAAA/wAAAA==";

#define DRACO PRIMITIVE "/extensions/KHR_draco_mesh_compression"
#define MESHOPT "/bufferViews/0/extensions/EXT_meshopt_compression"

static void pack_with_draco(struct sample *sample)
{
    size_t size;
    g_autofree guchar *bytes = g_base64_decode(draco_arm, &size);
    set(sample, "/extensionsRequired", "['KHR_draco_mesh_compression']");
    set(sample, PRIMITIVE "/extensions",
        "{'KHR_draco_mesh_compression':{'bufferView':%d,"
        "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}}",
        add_view(sample, bytes, size));
    set(sample, "/accessors/0/bufferView", "%s", "");
    set(sample, "/accessors/1/bufferView", "%s", "");
    set(sample, "/accessors/2", "{'type':'VEC4','componentType':5121,'normalized':true,'count':3}");
    set(sample, "/accessors/-", "{'type':'SCALAR','componentType':5123,'count':3}");
    set(sample, PRIMITIVE "/indices", "%d", ARM_ACCESSORS);
}

/* Moves a view to the fallback buffer, and gives it these packed bytes. */
static void pack_view(struct sample *sample, int view, const void *bytes, size_t size, int count,
                      int stride, const char *how)
{
    g_autofree char *pointer = g_strdup_printf("/bufferViews/%d", view);
    guint offset = sample->binary->len;
    add_view(sample, bytes, size);
    set(sample, pointer,
        "{'buffer':1,'byteLength':%d,'extensions':{'EXT_meshopt_compression':"
        "{'buffer':0,'byteOffset':%u,'byteLength':%zu,'count':%d,'byteStride':%d,%s}}}",
        count * stride, offset, size, count, stride, how);
}

static void pack_with_meshopt(struct sample *sample)
{
    unsigned char bytes[1024];
    set(sample, "/extensionsRequired", "['EXT_meshopt_compression']");
    set(sample, "/buffers/-",
        "{'byteLength':36,'extensions':{'EXT_meshopt_compression':{'fallback':true}}}");
    set(sample, PRIMITIVE "/indices", "%d",
        add_accessor(sample, "SCALAR", COMPONENT_UINT16, 3, ARRAY(uint16_t, 0, 0, 0)));
    meshopt_encodeVertexVersion(0);
    size_t size = meshopt_encodeIndexBuffer(bytes, sizeof bytes, (unsigned[]){0, 1, 2}, 3);
    pack_view(sample, ARM_ACCESSORS, bytes, size, 3, 2, "'mode':'TRIANGLES'");
    /* An exponent in the top byte, and a mantissa below it. */
    uint32_t positions[] = {0, 0, 0, 1u << 24 | 1, 0, 0, 0xffu << 24 | 2, 1, 0};
    size = meshopt_encodeVertexBuffer(bytes, sizeof bytes, positions, 3, 12);
    pack_view(sample, POSITIONS, bytes, size, 3, 12, "'mode':'ATTRIBUTES','filter':'EXPONENTIAL'");
}

static void assert_mended_and_packed(struct sample *sample, const char *kept)
{
    struct rig after;
    struct error error;
    assert_true(rig_copy(&after, &sample->rig, &error));
    after.influence_weights[2] = 0.25f;
    after.influence_weights[3] = 0.75f;
    struct gltf_file file;
    write_back(sample, &after, &file);
    ASSERT_POSED(sample, "bend", 1, 0, 0, 0, 1, 1, 0, 0.25f, 0.25f, 0);
    assert_true(cJSON_Compare(at(file.json, kept), at(sample->json, kept), true));
    assert_memory_equal(g_bytes_get_data(file.buffers->pdata[0], NULL), sample->binary->data,
                        sample->binary->len);
    gltf_close(&file);
}

static void reads_and_mends_draco(void **state)
{
    struct sample *sample = *state;
    pack_with_draco(sample);
    reload(sample);
    assert_int_equal(sample->notes.warning_count, 0);
    assert_memory_equal(sample->rig.triangles, ((uint32_t[]){0, 1, 2}), 12);
    ASSERT_POSED(sample, "bend", 1, 0, 0, 0, 1, 1, 0, 0.2f, 0.2f, 0);
    assert_mended_and_packed(sample, DRACO "/attributes/POSITION");
}

static void reads_and_mends_meshopt(void **state)
{
    struct sample *sample = *state;
    pack_with_meshopt(sample);
    reload(sample);
    assert_int_equal(sample->notes.warning_count, 0);
    assert_memory_equal(sample->rig.triangles, ((uint32_t[]){0, 1, 2}), 12);
    ASSERT_POSED(sample, "bend", 1, ARM_BENT);
    assert_mended_and_packed(sample, "/bufferViews/0");
}

static void names_faults_in_draco(void **state)
{
    pack_with_draco(*state);
    assert_refused_with(*state, "/bufferViews/6/byteLength", "30",
                        "compression: its data is damaged");
    assert_refused_with(*state, DRACO "/attributes/JOINTS_0", "7", "holds no JOINTS_0");
    assert_refused_with(*state, DRACO "/attributes/POSITION", "1", "holds no POSITION");
    assert_refused_with(*state, DRACO "/attributes/POSITION", "", "POSITION has no data");
}

static void names_faults_in_meshopt(void **state)
{
    pack_with_meshopt(*state);
    assert_refused_with(*state, MESHOPT "/byteLength", "20",
                        "bufferViews[0]: meshopt: its data is damaged");
    assert_refused_with(*state, MESHOPT "/byteStride", "13", "do not agree");
    assert_refused_with(*state, MESHOPT "/filter", "'QUATERNION'", "do not agree");
    assert_refused_with(*state, MESHOPT "/count", "2000000000", "numbers for each byte");
    assert_refused_with(*state, MESHOPT "/buffer", "1", "but buffers[1] has 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(reads_and_mends_draco),
        SAMPLE_TEST(reads_and_mends_meshopt),
        SAMPLE_TEST(names_faults_in_draco),
        SAMPLE_TEST(names_faults_in_meshopt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
