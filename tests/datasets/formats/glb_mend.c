/* Writing a mended rig back: the test changes a rig as a repair would, and reads the output. */
#include "tests/datasets/formats/builder.h"

static struct rig start_repair(struct sample *sample)
{
    struct rig after;
    struct error error;
    reload(sample);
    assert_true(rig_copy(&after, &sample->rig, &error));
    return after;
}

/* The file cannot hold the change as it is, and its nodes and meshes are made anew. */
static void assert_rebuilt(struct sample *sample, struct rig *after, const char *cause)
{
    struct rig expected = posed(after, "bend", 0.7);
    write_back(sample, after, NULL);
    assert_contains(write_warnings, cause);
    assert_posed(&sample->rig, "bend", 0.7, expected.positions,
                 expected.vertex_count * sizeof(float[3]));
    rig_free(&expected);
}

static void add_node_with_mesh(struct sample *sample, const char *attributes, const char *skin)
{
    set(sample, "/meshes/-", "{'primitives':[{'attributes':{%s}}]}", attributes);
    set(sample, "/nodes/-", "{'name':'extra','mesh':1%s}", skin);
    set(sample, "/scenes/0/nodes/-", "3");
}

static void keeps_everything_else_and_embeds_external_files(void **state)
{
    struct sample *sample = *state;
    static const char image[] = "\x89PNG and so on";
    g_file_set_contents("a b.png", image, sizeof image, NULL);
    g_file_set_contents("more.bin", (char *)ARRAY(float, 9, ARM_AT_REST), NULL);
    set(sample, "/buffers/-", "{'uri':'more.bin','byteLength':40}");
    set(sample, "/bufferViews/0", "{'buffer':1,'byteOffset':4,'byteLength':36}");
    set(sample, "/images", "[{'uri':'a%%20b.png'},{'uri':'data:image/png;base64,AAAA'}]");
    set(sample, "/materials", "[{'extensions':{'X_y':{'z':[0.1,null,'\\u00e9']}},'extras':7}]");
    struct rig after = start_repair(sample);
    after.influence_weights[2] = 0.25f;
    after.influence_weights[3] = 0.75f;
    struct gltf_file file;
    write_back(sample, &after, &file);
    ASSERT_POSED(sample, "bend", 1, 0, 0, 0, 1, 1, 0, 0.25f, 0.25f, 0);
    assert_floats(sample->rig.influence_weights, ARRAY(float, 1, 1, 0.75f, 0.25f));
    const char *kept[] = {"/materials",  "/nodes",    "/skins",
                          "/animations", "/images/1", "/accessors/0"};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        assert_true(cJSON_Compare(at(file.json, kept[i]), at(sample->json, kept[i]), true));
    const cJSON *embedded = member(file.json, "images")->child;
    assert_null(member(embedded, "uri"));
    assert_string_equal(member(embedded, "mimeType")->valuestring, "image/png");
    struct gltf_range view =
        file.document.views.items[member(embedded, "bufferView")->valueint].plain;
    assert_int_equal(file.buffers->len, 1);
    assert_memory_equal(g_bytes_get_region(file.buffers->pdata[0], 1, view.offset, view.length),
                        image, sizeof image);
    gltf_close(&file);
}

static void adds_a_joint_of_another_skin(void **state)
{
    struct sample *sample = *state;
    set(sample, "/skins/-", "{'joints':[0]}");
    set(sample, "/accessors/-", "{'type':'VEC4','componentType':5121,'count':3}");
    add_node_with_mesh(sample, "'POSITION':0,'JOINTS_0':6,'WEIGHTS_0':2", ",'skin':1");
    struct rig after = start_repair(sample);
    after.influence_joints[5] = after.influence_joints[7] = 1;
    write_back(sample, &after, NULL);
    ASSERT_POSED(sample, "bend", 1, ARM_BENT, ARM_BENT);
}

/* The shoulder is scaled by 2, which the inverse binds undo; the repair takes that out. */
static struct rig remove_scale(struct sample *sample)
{
    set(sample, "/nodes/0/scale", "[2,2,2]");
    set(sample, "/nodes/1/translation", "[0.5,0,0]");
    set(sample, "/skins/0/inverseBindMatrices", "%d",
        FLOATS(sample, "MAT4", 2, 0.5f, [5] = 0.5f, [10] = 0.5f, [15] = 1,
               0.5f, [21] = 0.5f, [26] = 0.5f, 0, -0.5f, 0, 0, 1));
    set(sample, "/animations/0/samplers/-", "{'input':4,'output':%d}",
        FLOATS(sample, "VEC3", 2, 0.5f, 0, 0, 0.5f, 0, 1));
    set(sample, "/animations/-",
        "{'samplers':[{'input':4,'output':7}],'channels':["
        "{'sampler':0,'target':{'node':1,'path':'translation'}},"
        "{'sampler':0,'target':{'node':0,'path':'translation'}}]}");
    struct rig after = start_repair(sample);
    struct animation *animation = after.animation;
    animation->nodes[0] = node_identity(-1);
    animation->nodes[1].translation[0] = 1;
    for (size_t i = 0; i < 6; i++)
        animation->clips[1].channels[0].values[i] *= 2;
    for (size_t i = 0; i < 32; i++)
        after.inverse_binds[i] *= i % 4 < 3 ? 2 : 1;
    return after;
}

static void writes_nodes_keys_and_inverse_binds(void **state)
{
    struct sample *sample = *state;
    set(sample, "/meshes/-", "{'primitives':[{'attributes':{'POSITION':0}}]}");
    set(sample, "/nodes/1/mesh", "1");
    set(sample, "/nodes/1/camera", "0");
    struct rig after = remove_scale(sample);
    struct rig expected = posed(&sample->rig, "1", 0.7);
    struct gltf_file file;
    write_back(sample, &after, &file);
    assert_null(at(file.json, "/nodes/0/scale"));
    assert_non_null(at(file.json, "/nodes/3/camera"));
    ASSERT_POSED(sample, "bend", 1, ARM_BENT, 1, 0, 0, 1, 4, 0, -1, 2, 0);
    assert_posed(&sample->rig, "1", 0.7, expected.positions, 6 * sizeof(float[3]));
    rig_free(&expected);
    gltf_close(&file);
}

/* The second mesh is stored at half its size and moved, which its own inverse binds undo. */
static void shares_and_mends_the_joints_of_a_quantised_copy(void **state)
{
    struct sample *sample = *state;
    set(sample, "/skins/-", "{'joints':[0,1],'inverseBindMatrices':%d}",
        FLOATS(sample, "MAT4", 2, 2, [5] = 2, [10] = 2, [14] = 6, 1, 2, [21] = 2, [26] = 2, 0, -1,
               0, 6, 1));
    g_autofree char *attributes =
        g_strdup_printf("'POSITION':%d,'JOINTS_0':1,'WEIGHTS_0':2",
                        FLOATS(sample, "VEC3", 3, 0, 0, -3, 1, 0, -3, 0.5f, 0.5f, -3));
    add_node_with_mesh(sample, attributes, ",'skin':1");
    struct rig after = start_repair(sample);
    assert_int_equal(after.joint_count, 2);
    assert_floats(after.positions, ARRAY(float, ARM_AT_REST, ARM_AT_REST));
    after.inverse_binds[14] = after.inverse_binds[30] = 1;
    write_back(sample, &after, NULL);
    assert_string_equal(write_warnings, "");
    ASSERT_POSED(sample, NULL, 0, 0, 0, 1, 2, 0, 1, 1, 1, 1, 0, 0, 1, 2, 0, 1, 1, 1, 1);
}

static void rebuilds_for_weights_that_the_file_cannot_hold(void **state)
{
    struct sample *sample = *state;
    set(sample, "/skins/-", "{'joints':[0,1]}");
    add_node_with_mesh(sample, "'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2", ",'skin':1");
    const char *nodes[][2] = {{"{'mesh':1,'skin':1}", "needs joint 'elbow' of another skin"},
                              {"{'mesh':0,'skin':0}", "several nodes show it"},
                              {"{'mesh':1,'name':'hat'}", "mesh 'hat': it is a rigid part"}};
    for (size_t i = 0; i < G_N_ELEMENTS(nodes); i++) {
        set(sample, "/nodes/3", "%s", nodes[i][0]);
        struct rig after = start_repair(sample);
        after.influence_joints[4] = 1;
        assert_rebuilt(sample, &after, nodes[i][1]);
    }
}

static void names_an_extension_that_is_left_behind(void **state)
{
    struct sample *sample = *state;
    set(sample, "/extensionsUsed", "['KHR_animation_pointer']");
    struct rig after = remove_scale(sample);
    assert_rebuilt(sample, &after, "leaves out the extension KHR_animation_pointer");
}

static void writes_a_moved_vertex_and_names_a_missing_image(void **state)
{
    struct sample *sample = *state;
    struct rig after = start_repair(sample);
    after.positions[0] = 1;
    assert_rebuilt(sample, &after, "");
    set(sample, "/images", "[{'uri':'gone.png'}]");
    after = start_repair(sample);
    assert_rebuilt(sample, &after, "stays a link: uri 'gone.png': No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(keeps_everything_else_and_embeds_external_files),
        SAMPLE_TEST(adds_a_joint_of_another_skin),
        SAMPLE_TEST(writes_nodes_keys_and_inverse_binds),
        SAMPLE_TEST(shares_and_mends_the_joints_of_a_quantised_copy),
        SAMPLE_TEST(rebuilds_for_weights_that_the_file_cannot_hold),
        SAMPLE_TEST(names_an_extension_that_is_left_behind),
        SAMPLE_TEST(writes_a_moved_vertex_and_names_a_missing_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
