/* A bad file gets a message that names the file, the element and the cause. */
#include "tests/datasets/formats/builder.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

struct fault {
    const char *pointer, *value, *cause;
};

#define SPARSE(count, view, type)                                                                  \
    "{'count':" #count ",'indices':{'bufferView':" #view ",'componentType':" #type "},"            \
    "'values':{'bufferView':0}}"

static const struct fault faults[] = {
    {"/asset/version", "'1.0'", "export the model as glTF 2.0"},
    {"/extensionsRequired", "['EXT_mesh_gpu_instancing']", "requires EXT_mesh_gpu_instancing"},
    {"/scene", "1", "scene is 1, but the file has 1 scenes"},
    {"/nodes", "{}", "nodes must be a list"},
    {"/nodes/1/children", "[0]", "nodes[0] is its own ancestor"},
    {"/nodes/2/children", "[2]", "nodes[2] is its own ancestor"},
    {"/nodes/2/children", "[1]", "nodes[1] is a child of both nodes[0] and nodes[2]"},
    {"/nodes/0/children/0", "3", "nodes[0].children[0] is 3, but the file has 3 nodes"},
    {"/nodes/2/skin", "'0'", "nodes[2].skin must be a whole number"},
    {"/nodes/2/mesh", "-1", "nodes[2].mesh must be a whole number"},
    {"/nodes/1/translation", "[1,0]", "nodes[1].translation must hold 3 numbers"},
    {"/nodes/1/translation/1", "1e39", "nodes[1].translation[1] must be a finite number"},
    {"/nodes/1/translation/1", "null", "nodes[1].translation[1] must be a finite number"},
    {"/nodes/0/matrix", "[1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]",
     "node 'shoulder': the matrix's last row"},
    {"/nodes/0", "{'children':[1],'scale':[3e38,1,1],'translation':[3e38,0,0]}",
     "more than a float"},
    {"/skins/0/joints", "[]", "skins[0]: it has no joints"},
    {"/skins/0/joints", "[0]", "JOINTS_0: vertex 1 uses joint 1, but skins[0] has 1"},
    {"/skins/0/joints", "[0,1,2]", "3 joints, but 2 inverseBindMatrices"},
    {"/skins/0/inverseBindMatrices", "0", "accessors[0]: its type must have 16 components"},
    {PRIMITIVE "/attributes/NORMAL", "6", "attributes.NORMAL is 6, but the file has 6 accessors"},
    {PRIMITIVE "/attributes/WEIGHTS_0", "", "primitives[0]: WEIGHTS_0 is missing"},
    {PRIMITIVE "/attributes/WEIGHTS_0", "5", "it has 2 elements, but 3 are needed"},
    {PRIMITIVE "/attributes/JOINTS_2", "1", "JOINTS_1 is missing"},
    {PRIMITIVE "/attributes/JOINTS_0", "2", "must hold unsigned integers"},
    {PRIMITIVE "/mode", "7", "mode must be a whole number from 0 to 6"},
    {"/accessors/0/bufferView", "", "POSITION has no data"},
    {"/accessors/0/count", "0", "accessors[0]: its count is 0"},
    {"/accessors/0/count", "200000000",
     "elements end at byte 2400000000, but bufferViews[0] has 36"},
    {"/accessors/0/count", "2000000000", "vertices are more than the limit"},
    {"/accessors/0/count", "", "accessors[0].count must be given"},
    {"/accessors/0/byteOffset", "4", "end at byte 40"},
    {"/accessors/0/byteOffset", "1.5", "accessors[0].byteOffset must be a whole number"},
    {"/accessors/0/componentType", "5124", "5124 is no componentType"},
    {"/accessors/0/normalized", "1", "must be true or false"},
    {"/accessors/0/sparse", SPARSE(2, 1, 5121), "sparse: index 1 is 0, but they must increase"},
    {"/accessors/0/sparse", SPARSE(1, 2, 5125), "stay below 3"},
    {"/accessors/0/sparse", SPARSE(99, 1, 5121), "sparse: its 99 elements end at byte 99"},
    {"/accessors/4", "{'type':'SCALAR','componentType':5126,'count':2000000000}",
     "numbers for each byte"},
    {"/bufferViews/0/byteStride", "4", "byteStride is 4"},
    {"/bufferViews/0/byteStride", "13", "bufferViews[0].byteStride must be a multiple of 4"},
    {"/bufferViews/0/byteOffset", "1e12", "bufferViews[0] ends at byte 1000000000036"},
    {"/buffers/0/byteLength", "1e12", "buffers[0]: cut short"},
    {"/buffers/-", "{'byteLength':4}", "buffers[1]: it has no uri"},
    {"/buffers/0/uri", "'gone.bin'", "uri 'gone.bin': No such file"},
    {"/buffers/0/uri", "'pipe'", "not a regular file"},
    {"/buffers/0/uri", "'https://example.invalid/arm.bin'", "only embedded base64 and local files"},
    {"/buffers/0/uri", "'%2Farm.bin'", "only embedded base64 and local files"},
    {"/buffers/0/uri", "'data:application/octet-stream;base64,AA*A'", "not base64"},
    {"/animations/0/channels/0/sampler", "1", "channels[0]: sampler is 1, but the animation has 1"},
    {"/animations/0/samplers/0/interpolation", "'SMOOTH'", "must be \"STEP\", \"LINEAR\" or"},
    {"/animations/0/samplers/0/interpolation", "'CUBICSPLINE'", "2 elements, but 6 are needed"},
};

static void names_faults_in_the_json(void **state)
{
    struct sample *sample = *state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        assert_refused_with(sample, faults[i].pointer, faults[i].value, faults[i].cause);
}

static void names_faults_in_the_numbers(void **state)
{
    struct sample *sample = *state;
    const struct {
        int view, index;
        float value;
        const char *cause;
    } cases[] = {
        {POSITIONS, 4, NAN, "meshes[0].primitives[0]: the position of vertex 1 is not finite"},
        {WEIGHTS, 8, -0.5f, "vertex 2 has a weight that is negative"},
        {WEIGHTS, 1, NAN, "vertex 0 has a weight that is negative or not finite"},
        {INVERSE_BINDS, 17, INFINITY, "skins[0]: inverse bind of 'elbow'"},
        {TIMES, 1, -1, "animations[0].channels[0]: key 1 is earlier"},
        {TIMES, 0, NAN, "key 0 holds a number that is not finite"},
        {ROTATIONS, 7, INFINITY, "key 1 holds a number that is not finite"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        cJSON *view = cJSON_GetArrayItem(member(sample->json, "bufferViews"), cases[i].view);
        float *values = (float *)(sample->binary->data + member(view, "byteOffset")->valueint);
        float good = values[cases[i].index];
        values[cases[i].index] = cases[i].value;
        save(sample, "arm.glb");
        assert_refused("arm.glb", cases[i].cause);
        values[cases[i].index] = good;
    }
    set(sample, PRIMITIVE "/indices", "%d",
        add_accessor(sample, "SCALAR", COMPONENT_UINT16, 3, ARRAY(uint16_t, 0, 1, 3)));
    save(sample, "arm.glb");
    assert_refused("arm.glb", "triangle 0 uses vertex 3, but there are 3 vertices");
}

static void refuses_a_file_cut_at_any_byte(void **state)
{
    for (int binary = 0; binary < 2; binary++) {
        const char *path = binary ? "arm.glb" : "arm.gltf";
        struct stat status;
        save(*state, path);
        assert_int_equal(stat(path, &status), 0);
        for (off_t size = status.st_size; size--;) {
            assert_int_equal(truncate(path, size), 0);
            assert_refused(path, !size ? "empty" : binary && size >= 4 ? "cut short" : "line 1");
        }
    }
}

static void names_what_is_wrong_with_other_text(void **state)
{
    (void)state;
    g_autofree char *brackets = g_strnfill(100000, '[');
    g_autofree char *text = g_strconcat("{\n\"extras\":", brackets, NULL);
    g_file_set_contents("deep.gltf", text, -1, NULL);
    assert_refused("deep.gltf", "nested");
    g_file_set_contents("nan.gltf", "{\n\"scene\": NaN}", -1, NULL);
    assert_refused("nan.gltf", "near 'NaN}'");
    g_file_set_contents("lfs.fbx", "version https://git-lfs.github.com/spec/v1\n", -1, NULL);
    assert_refused("lfs.fbx", "Git LFS pointer");
}

static void refuses_more_joints_than_the_limit(void **state)
{
    struct sample *sample = *state;
    set(sample, "/skins/0/inverseBindMatrices", "%s", "");
    for (unsigned node = 3; node <= SKINLAB_MAX_JOINTS + 1; node++) {
        cJSON_AddItemToArray(member(sample->json, "nodes"), cJSON_CreateObject());
        cJSON_AddItemToArray(at(sample->json, "/skins/0/joints"), cJSON_CreateNumber(node));
    }
    save(sample, "arm.glb");
    assert_refused("arm.glb", "more joints than the limit of 65535");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(names_faults_in_the_json),
        SAMPLE_TEST(names_faults_in_the_numbers),
        SAMPLE_TEST(refuses_a_file_cut_at_any_byte),
        SAMPLE_TEST(names_what_is_wrong_with_other_text),
        SAMPLE_TEST(refuses_more_joints_than_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
