/* What valid glTF may hold. Most tests store the arm another way, and expect the same pose. */
#include "tests/datasets/formats/builder.h"

static void reads_glb_embedded_and_external_buffers(void **state)
{
    struct sample *sample = *state;
    save(sample, "a.glb");
    save(sample, "b.GLTF");
    set(sample, "/buffers/0/uri", "'arm%%20a+b.bin'");
    g_file_set_contents("arm a+b.bin", (char *)sample->binary->data, sample->binary->len, NULL);
    save(sample, "c.json");
    for (const char **path = (const char *[]){"a.glb", "b.GLTF", "c.json", NULL}; *path; path++) {
        load(sample, *path);
        ASSERT_POSED(sample, NULL, 0, ARM_AT_REST);
        ASSERT_POSED(sample, "bend", 1, ARM_BENT);
        assert_int_equal(sample->notes.warning_count, 0);
    }
}

static void reads_json_as_editors_save_it(void **state)
{
    struct sample *sample = *state;
    save(sample, "arm.gltf");
    g_autofree char *text = NULL;
    g_file_get_contents("arm.gltf", &text, NULL, NULL);
    g_autoptr(GString) edited = g_string_new(text);
    assert_true(g_string_replace(edited, ",\"byteLength\"", ".0,\r\n\t\"byteLength\"", 0));
    assert_true(g_string_replace(edited, "elbow", "\xe9paule\\u001b", 0));
    g_string_append(g_string_prepend(edited, "\xef\xbb\xbf"), "\r\n");
    g_file_set_contents("arm.gltf", edited->str, -1, NULL);
    load(sample, "arm.gltf");
    ASSERT_POSED(sample, "bend", 1, ARM_BENT);
    assert_string_equal(sample->rig.joint_names[1], "\xef\xbf\xbdpaule?");
}

static void scales_8_and_16_bit_weights(void **state)
{
    struct sample *sample = *state;
    add_accessor(sample, "VEC4", COMPONENT_UINT8, 3,
                 ARRAY(uint8_t, 255, [4] = 255, [8] = 51, 204, 0, 0));
    add_accessor(sample, "VEC4", COMPONENT_UINT16, 3,
                 ARRAY(uint16_t, 65535, [4] = 65535, [8] = 13107, 52428, 0, 0));
    set(sample, "/accessors/6/normalized", "true");
    set(sample, "/accessors/7/normalized", "true");
    for (int accessor = 6; accessor <= 7; accessor++) {
        set(sample, PRIMITIVE "/attributes/WEIGHTS_0", "%d", accessor);
        reload(sample);
        assert_floats(sample->rig.influence_weights, ARRAY(float, 1, 1, 0.2f, 0.8f));
    }
}

static void reads_any_number_of_joint_sets(void **state)
{
    struct sample *sample = *state;
    set(sample, PRIMITIVE "/attributes/WEIGHTS_0", "%d",
        FLOATS(sample, "VEC4", 3, 1, [8] = 0.5f, [11] = 0));
    int elbows =
        add_accessor(sample, "VEC4", COMPONENT_UINT16, 3, ARRAY(uint16_t, 999, [7] = 1, [11] = 1));
    int shares = FLOATS(sample, "VEC4", 3, [7] = 0.1f, [11] = 0.05f);
    for (int i = 1; i <= 10; i++) {
        g_autofree char *joints = g_strdup_printf(PRIMITIVE "/attributes/JOINTS_%d", i);
        g_autofree char *weights = g_strdup_printf(PRIMITIVE "/attributes/WEIGHTS_%d", i);
        set(sample, joints, "%d", elbows);
        set(sample, weights, "%d", shares);
    }
    reload(sample);
    assert_int_equal(sample->rig.influence_offsets[3], 1 + 10 + 11);
    ASSERT_POSED(sample, "bend", 1, ARM_BENT);
}

static void reads_quantised_interleaved_attributes(void **state)
{
    struct sample *sample = *state;
    struct vertex {
        int16_t position[4];
        int8_t normal[4];
        uint8_t uv[4];
    };
    int view =
        add_view(sample, ARRAY(struct vertex, {{0, 0, 0}, {0, 0, -128}, {0, 255}},
                               {{-2, 0, 0}, {127, 0, 0}, {51, 0}}, {{1, 1, 0}, {0, -127}, {0}}));
    set(sample, "/bufferViews/6/byteStride", "%zu", sizeof(struct vertex));
    set(sample, "/accessors/0", "{'bufferView':%d,'type':'VEC3','componentType':5122,'count':3}",
        view);
    for (int uv = 0; uv < 2; uv++)
        set(sample, "/accessors/-",
            "{'bufferView':%d,'byteOffset':%d,'type':'VEC%d','componentType':%d,'count':3,"
            "'normalized':true}",
            view, 8 + 4 * uv, 3 - uv, COMPONENT_INT8 + uv);
    set(sample, PRIMITIVE "/attributes/NORMAL", "6");
    set(sample, PRIMITIVE "/attributes/TEXCOORD_0", "7");
    set(sample, "/extensionsRequired", "['KHR_mesh_quantization','KHR_texture_basisu']");
    reload(sample);
    assert_floats(sample->rig.positions, ARRAY(float, 0, 0, 0, -2, 0, 0, 1, 1, 0));
    assert_floats(sample->rig.normals, ARRAY(float, 0, 0, -1, 1, 0, 0, 0, -1, 0));
    assert_floats(sample->rig.uvs, ARRAY(float, 0, 0, 0.2f, 1, 0, 1));
}

static void applies_sparse_values_with_and_without_a_base(void **state)
{
    struct sample *sample = *state;
    int indices = add_view(sample, ARRAY(uint8_t, 1, 2));
    int values = add_view(sample, ARRAY(float, 5, 6, 7));
    set(sample, "/accessors/0/sparse",
        "{'count':1,'indices':{'bufferView':%d,'byteOffset':1,'componentType':5121},"
        "'values':{'bufferView':%d}}",
        indices, values);
    set(sample, "/accessors/-",
        "{'type':'SCALAR','componentType':5121,'count':3,'sparse':{'count':2,"
        "'indices':{'bufferView':%d,'componentType':5121},'values':{'bufferView':%d}}}",
        indices, indices);
    set(sample, PRIMITIVE "/indices", "6");
    reload(sample);
    assert_floats(sample->rig.positions, ARRAY(float, 0, 0, 0, 2, 0, 0, 5, 6, 7));
    assert_memory_equal(sample->rig.triangles, ((uint32_t[]){0, 1, 2}), 12);
    set(sample, "/accessors/0/bufferView", "%s", "");
    reload(sample);
    assert_floats(sample->rig.positions, ARRAY(float, 0, 0, 0, 0, 0, 0, 5, 6, 7));
}

static void turns_strips_and_fans_into_triangles(void **state)
{
    struct sample *sample = *state;
    set(sample, PRIMITIVE "/indices", "%d",
        add_accessor(sample, "SCALAR", COMPONENT_UINT32, 4, ARRAY(uint32_t, 0, 1, 2, 0)));
    const uint32_t expected[][6] = {{0, 1, 2, 1, 0, 2}, {1, 2, 0, 2, 0, 0}};
    for (int fan = 0; fan < 2; fan++) {
        set(sample, PRIMITIVE "/mode", "%d", 5 + fan);
        reload(sample);
        assert_int_equal(sample->rig.triangle_count, 2);
        assert_memory_equal(sample->rig.triangles, expected[fan], sizeof expected[fan]);
    }
}

static void takes_missing_inverse_binds_as_the_identity(void **state)
{
    struct sample *sample = *state;
    set(sample, "/skins/0/inverseBindMatrices", "%s", "");
    reload(sample);
    ASSERT_POSED(sample, NULL, 0, 0, 0, 0, 3, 0, 0, 1.5f, 1, 0);
}

static void takes_joints_in_any_order_and_by_no_name(void **state)
{
    struct sample *sample = *state;
    set(sample, "/nodes",
        "[{'name':'x','translation':[1,0,0]},{'children':[0],'name':'x'},"
        "{'mesh':0,'skin':0,'scale':[9,9,9]},{'children':[1]}]");
    set(sample, "/scenes/0/nodes", "[2,3]");
    set(sample, "/skins/0/joints", "[0,3]");
    set(sample, "/skins/0/inverseBindMatrices", "%d",
        FLOATS(sample, "MAT4", 2, 1, [5] = 1, [10] = 1, 0, -1, 0, 0, 1,
               1, [21] = 1, [26] = 1, [31] = 1));
    set(sample, PRIMITIVE "/attributes/JOINTS_0", "%d",
        add_accessor(sample, "VEC4", COMPONENT_UINT8, 3, ARRAY(uint8_t, 1, [8] = 1, [11] = 0)));
    set(sample, "/animations/0/channels/0/target/node", "0");
    reload(sample);
    ASSERT_POSED(sample, "bend", 1, ARM_BENT);
    assert_memory_equal(sample->rig.parents, ((int32_t[]){1, -1}), 8);
    assert_string_equal(sample->rig.joint_names[1], "node_3");
}

static void shares_joints_between_skins_that_agree(void **state)
{
    struct sample *sample = *state;
    set(sample, "/meshes/0/primitives/-",
        "{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}");
    set(sample, "/meshes/-",
        "{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}");
    set(sample, "/skins/-", "{'joints':[0,1]}");
    set(sample, "/nodes/-", "{'mesh':1,'skin':1}");
    set(sample, "/scenes/0/nodes/-", "3");
    reload(sample);
    assert_int_equal(sample->rig.joint_count, 3);
    assert_int_equal(sample->rig.triangles[8], 8);
    assert_string_equal(sample->notes.meshes[1].name, "arm[1]");
    ASSERT_POSED(sample, "bend", 1, ARM_BENT, ARM_BENT, 0, 0, 0, 1, 2, 0, 0.5f, 1, 0);
}

static void hangs_rigid_parts_after_the_skinned_ones(void **state)
{
    struct sample *sample = *state;
    set(sample, "/meshes/-", "{'primitives':[{'attributes':{'POSITION':0,'NORMAL':%d}}]}",
        FLOATS(sample, "VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1));
    set(sample, "/nodes/0/mesh", "1");
    set(sample, "/nodes/1/children", "[3]");
    set(sample, "/nodes/-", "{'mesh':1,'translation':[1,0,0],'scale':[1,1,-1]}");
    set(sample, "/nodes/-", "{'mesh':1,'translation':[0,0,5]}");
    set(sample, "/scenes/0/nodes/-", "4");
    reload(sample);
    ASSERT_POSED(sample, "bend", 1, ARM_BENT, ARM_AT_REST, 1, 1, 0, 1, 3, 0, 0, 2, 0, 0, 0, 5, 2, 0,
                 5, 1, 1, 5);
    assert_string_equal(sample->rig.joint_names[2], "world");
    /* The mirrored one is in bind space, and still faces the way its normals point. */
    assert_floats(sample->rig.positions + 18, ARRAY(float, 2, 0, 0));
    assert_floats(sample->rig.normals + 18, ARRAY(float, 0, 0, -1));
    assert_memory_equal(sample->rig.triangles + 6, ((uint32_t[]){6, 8, 7}), 12);
    /* The skinned one had no normals. */
    assert_floats(sample->rig.normals, ARRAY(float, 0, 0, 1));
}

static void moves_a_rigid_part_that_has_keys_and_no_size_at_rest(void **state)
{
    struct sample *sample = *state;
    set(sample, "/meshes/-", "{'primitives':[{'attributes':{'POSITION':0}}]}");
    set(sample, "/nodes/1/children", "[3]");
    set(sample, "/nodes/-", "{'mesh':1,'scale':[0,0,0]}");
    set(sample, "/animations/0/samplers/-", "{'input':4,'output':%d}",
        FLOATS(sample, "VEC3", 2, 0, 0, 0, 2, 2, 2));
    set(sample, "/animations/0/channels/-", "{'sampler':1,'target':{'node':3,'path':'scale'}}");
    reload(sample);
    ASSERT_POSED(sample, "bend", 1, ARM_BENT, 1, 0, 0, 1, 4, 0, -1, 2, 0);
}

static void keys_replace_part_of_a_matrix(void **state)
{
    struct sample *sample = *state;
    set(sample, "/nodes/1", "{'matrix':[0,0,2,0, 0,2,0,0, -2,0,0,0, 1,0,0,1]}");
    reload(sample);
    ASSERT_POSED(sample, NULL, 0, 0, 0, 0, 1, 0, 2, 1, 1.5f, 0);
    ASSERT_POSED(sample, "bend", 1, 0, 0, 0, 1, 2, 0, 0, 0.5f, 0);
}

static void plays_step_linear_and_cubic_clips(void **state)
{
    struct sample *sample = *state;
    reload(sample);
    ASSERT_POSED(sample, "0", 1 / 3.0, 0, 0, 0, 1.8660254f, 0.5f, 0, 0.75f, 0.9330127f, 0);
    set(sample, "/animations/0/samplers/0/interpolation", "'STEP'");
    reload(sample);
    ASSERT_POSED(sample, "bend", 0.99, ARM_AT_REST);
    ASSERT_POSED(sample, "bend", 1, ARM_BENT);
    /* z = t^3 from 0 to 2 seconds, whose slope at the end is 12. */
    int times = FLOATS(sample, "SCALAR", 2, 0, 2);
    set(sample, "/animations/0/samplers/0",
        "{'input':%d,'output':%d,'interpolation':'CUBICSPLINE'}", times,
        FLOATS(sample, "VEC3", 6, [2] = 99, [11] = 12, [14] = 8, [17] = 99));
    set(sample, "/animations/0/channels/0/target", "{'node':0,'path':'translation'}");
    reload(sample);
    ASSERT_POSED(sample, "bend", 1.5, 0, 0, 3.375f, 2, 0, 3.375f, 1, 1, 3.375f);
}

static void warns_of_what_it_does_not_apply(void **state)
{
    struct sample *sample = *state;
    set(sample, PRIMITIVE "/mode", "1");
    set(sample, "/meshes/0/primitives/-", "{'attributes':{}}");
    set(sample, "/nodes/-", "{'mesh':0}");
    set(sample, "/animations/0/channels/-", "{'sampler':0,'target':{'node':2,'path':'weights'}}");
    set(sample, "/animations/0/channels/-", "{'sampler':0,'target':{'path':'pointer'}}");
    set(sample, "/extensionsUsed", "['KHR_materials_sheen','EXT_mesh_gpu_instancing']");
    reload(sample);
    const char *warnings[] = {"arm.glb: the extension EXT_mesh_gpu_instancing",
                              "points and lines",
                              "without POSITION",
                              "outside the default scene",
                              "node with no morph targets",
                              "'pointer' and no node"};
    assert_int_equal(sample->notes.warning_count, G_N_ELEMENTS(warnings));
    for (size_t i = 0; i < G_N_ELEMENTS(warnings); i++)
        assert_warned(sample, warnings[i]);
    ASSERT_POSED(sample, "bend", 1, ARM_BENT);
    set(sample, "/scenes", "%s", "");
    reload(sample);
    assert_warned(sample, "weights but no skin");
}

static void reads_a_chain_too_deep_for_recursion(void **state)
{
    struct sample *sample = *state;
    enum { LAST = 50000 };
    for (int i = 3; i <= LAST; i++) {
        cJSON *node = cJSON_CreateObject();
        cJSON_AddItemToObject(node, "children",
                              cJSON_CreateIntArray((int[]){i == 3 ? 0 : i - 1}, 1));
        cJSON_AddItemToArray(member(sample->json, "nodes"), node);
    }
    set(sample, "/scenes/0/nodes/0", "%d", LAST);
    reload(sample);
    ASSERT_POSED(sample, "bend", 1, ARM_BENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(reads_glb_embedded_and_external_buffers),
        SAMPLE_TEST(reads_json_as_editors_save_it),
        SAMPLE_TEST(scales_8_and_16_bit_weights),
        SAMPLE_TEST(reads_any_number_of_joint_sets),
        SAMPLE_TEST(reads_quantised_interleaved_attributes),
        SAMPLE_TEST(applies_sparse_values_with_and_without_a_base),
        SAMPLE_TEST(turns_strips_and_fans_into_triangles),
        SAMPLE_TEST(takes_missing_inverse_binds_as_the_identity),
        SAMPLE_TEST(takes_joints_in_any_order_and_by_no_name),
        SAMPLE_TEST(shares_joints_between_skins_that_agree),
        SAMPLE_TEST(hangs_rigid_parts_after_the_skinned_ones),
        SAMPLE_TEST(moves_a_rigid_part_that_has_keys_and_no_size_at_rest),
        SAMPLE_TEST(keys_replace_part_of_a_matrix),
        SAMPLE_TEST(plays_step_linear_and_cubic_clips),
        SAMPLE_TEST(warns_of_what_it_does_not_apply),
        SAMPLE_TEST(reads_a_chain_too_deep_for_recursion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
