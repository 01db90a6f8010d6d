/* Morph targets of glTF: they change the mesh before the skin does. */
#include "tests/datasets/formats/builder.h"

/* "lift" raises every corner by 1 in z. "reach" is sparse, and moves the hand by 2 in x. */
static void add_targets(struct sample *sample)
{
    int lift = FLOATS(sample, "VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    int indices = add_view(sample, ARRAY(uint8_t, 1));
    set(sample, "/accessors/-",
        "{'type':'VEC3','componentType':5126,'count':3,'sparse':{'count':1,"
        "'indices':{'bufferView':%d,'componentType':5121},'values':{'bufferView':%d}}}",
        indices, add_view(sample, ARRAY(float, 2, 0, 0)));
    set(sample, PRIMITIVE "/targets", "[{'POSITION':%d},{'POSITION':%d}]", lift, lift + 1);
    set(sample, "/meshes/0/extras", "{'targetNames':['lift','reach']}");
}

static void key_weights(struct sample *sample, const char *interpolation, int output)
{
    set(sample, "/animations/0/samplers/1", "{'input':4,'output':%d,'interpolation':'%s'}", output,
        interpolation);
    set(sample, "/animations/0/channels/1", "{'sampler':1,'target':{'node':2,'path':'weights'}}");
    reload(sample);
}

static void takes_default_weights_from_the_node_or_else_the_mesh(void **state)
{
    struct sample *sample = *state;
    add_targets(sample);
    reload(sample);
    ASSERT_POSED(sample, NULL, 0, ARM_AT_REST);
    assert_string_equal(sample->rig.morphs.list[1].name, "reach");
    assert_int_equal(sample->rig.morphs.targets[1].count, 1);
    set(sample, "/meshes/0/weights", "[0.25,0.5]");
    reload(sample);
    ASSERT_POSED(sample, "bend", 1, 0, 0, 0.25f, 1, 2, 0.25f, 0.5f, 0.5f, 0.25f);
    set(sample, "/nodes/-", "{'mesh':0,'skin':0,'weights':[-1,0]}");
    set(sample, "/scenes/0/nodes/-", "3");
    reload(sample);
    ASSERT_POSED(sample, NULL, 0, 0, 0, 0.25f, 3, 0, 0.25f, 1, 1, 0.25f, 0, 0, -1, 2, 0, -1, 1, 1,
                 -1);
    set(sample, "/nodes/3/weights", "[1]");
    save(sample, "arm.glb");
    assert_refused("arm.glb", "nodes[3]: it has 1 weights for 2 morph targets");
}

static void plays_keyed_weights(void **state)
{
    struct sample *sample = *state;
    add_targets(sample);
    set(sample, "/animations/0/samplers/0/interpolation", "'STEP'");
    int keys = FLOATS(sample, "SCALAR", 4, 1, 0, 0, 1);
    key_weights(sample, "LINEAR", keys);
    ASSERT_POSED(sample, "bend", 0.25, 0, 0, 0.75f, 2.5f, 0, 0.75f, 1, 1, 0.75f);
    key_weights(sample, "STEP", keys);
    ASSERT_POSED(sample, "bend", 0.25, 0, 0, 1, 2, 0, 1, 1, 1, 1);
    /* Each key has both in-tangents, then both values, then both out-tangents. */
    key_weights(sample, "CUBICSPLINE",
                FLOATS(sample, "SCALAR", 12, 0, 0, 0, 0, 4, 0, 0, 0, 0, 1, 0, 0));
    ASSERT_POSED(sample, "bend", 0.5, 0, 0, 0.5f, 3, 0, 0.5f, 1, 1, 0.5f);
}

static void morphs_normals_and_tangents_and_keeps_them_when_mended(void **state)
{
    struct sample *sample = *state;
    set(sample, PRIMITIVE "/attributes/NORMAL", "%d",
        FLOATS(sample, "VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1));
    set(sample, PRIMITIVE "/attributes/TANGENT", "%d",
        FLOATS(sample, "VEC4", 3, 1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1));
    int normals = FLOATS(sample, "VEC3", 3, 0.6f, 0, -0.2f, [8] = 0);
    set(sample, PRIMITIVE "/targets", "[{'NORMAL':%d,'TANGENT':%d}]", normals,
        FLOATS(sample, "VEC3", 3, -0.2f, 0, -0.6f, [8] = 0));
    set(sample, "/meshes/0/weights", "[1]");
    reload(sample);
    struct rig after;
    struct error error;
    assert_true(rig_copy(&after, &sample->rig, &error));
    after.influence_weights[2] = 0.25f;
    write_back(sample, &after, NULL);
    struct rig rig = posed(&sample->rig, NULL, 0);
    assert_floats(rig.normals, ARRAY(float, 0.6f, 0, 0.8f, 0, 0, 1));
    assert_floats(rig.tangents, ARRAY(float, 0.8f, 0, -0.6f, -1, 1, 0, 0, -1));
    rig_free(&rig);
}

static void morphs_a_rigid_part_in_its_own_space(void **state)
{
    struct sample *sample = *state;
    add_targets(sample);
    set(sample, "/nodes/2", "{'mesh':0,'scale':[3,1,2],'weights':[1,1]}");
    reload(sample);
    ASSERT_POSED(sample, NULL, 0, 0, 0, 2, 12, 0, 2, 3, 1, 2);
}

static void reads_a_file_of_clips_alone(void **state)
{
    struct sample *sample = *state;
    set(sample, "/nodes/2", "{}");
    reload(sample);
    assert_int_equal(sample->rig.vertex_count, 0);
    const struct animation *animation = sample->rig.animation;
    assert_string_equal(animation->node_names[animation->clips[0].channels[0].node], "elbow");
    assert_refused_with(sample, "/animations", "[]", "shows no mesh");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(takes_default_weights_from_the_node_or_else_the_mesh),
        SAMPLE_TEST(plays_keyed_weights),
        SAMPLE_TEST(morphs_normals_and_tangents_and_keeps_them_when_mended),
        SAMPLE_TEST(morphs_a_rigid_part_in_its_own_space),
        SAMPLE_TEST(reads_a_file_of_clips_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
