/* Writing a rig that its source cannot hold as it is: the output must play as the rig does. */
#include "datasets/animate/morphing.h"
#include "datasets/formats/gltf/gltf_accessor.h"
#include "datasets/formats/gltf/gltf_compression.h"
#include "datasets/generate/prng.h"
#include "tests/datasets/formats/builder.h"

#include <math.h>

/* Moving a vertex makes the writer start from an empty document. */
static struct rig take_changed(struct sample *sample)
{
    struct rig rig;
    struct error error;
    reload(sample);
    assert_true(rig_copy(&rig, &sample->rig, &error));
    rig.positions[0] = 0.25f;
    return rig;
}

static void assert_plays_alike(struct sample *sample, struct rig *rig, struct gltf_file *file)
{
    struct rig copy;
    struct error error;
    assert_true(rig_copy(&copy, rig, &error));
    write_back(sample, &copy, file);
    assert_float_equal(sample->rig.animation->clips[0].duration, rig->animation->clips[0].duration,
                       0);
    for (int step = -1; step <= 48; step++) {
        const char *clip = step < 0 ? NULL : "bend";
        double time = step % 2 ? step / 23.7 : step / 24.0; /* between keys, and on them */
        struct rig expected = posed(rig, clip, time), actual = posed(&sample->rig, clip, time);
        assert_int_equal(actual.vertex_count, expected.vertex_count);
        for (size_t i = 0; i < 3 * expected.vertex_count; i++)
            assert_true(fabsf(actual.positions[i] - expected.positions[i]) < 1e-4f);
        rig_free(&expected);
        rig_free(&actual);
    }
    rig_free(rig);
}

/* Keys on quarters of a second, some of them at one time. */
static struct channel random_channel(struct prng *prng, uint32_t node, enum channel_path path)
{
    struct channel channel = {node, path, prng_below(prng, 3),
                              .key_count = 1 + prng_below(prng, 4)};
    channel.times = g_new(float, channel.key_count);
    channel.values = g_new(float, channel_value_count(&channel));
    for (size_t key = 0; key < channel.key_count; key++)
        channel.times[key] = (key ? channel.times[key - 1] : 0) + (float)prng_below(prng, 3) / 4;
    for (size_t i = 0; i < channel_value_count(&channel); i++)
        channel.values[i] = prng_between(prng, -0.5f, 1.25f);
    return channel;
}

static void add_shape(struct prng *prng, struct rig *rig, uint32_t morph, float full_weight)
{
    struct error error;
    struct morph_target *target = morphs_add_target(&rig->morphs, morph, 1, false, false, &error);
    target->full_weight = full_weight;
    target->vertices[0] = prng_below(prng, 3);
    for (int k = 0; k < 3; k++)
        target->positions[k] = prng_between(prng, -1, 1);
}

static void assert_times_rise(struct gltf_file *file)
{
    const struct gltf_animation *clip = file->document.animations.items;
    for (size_t i = 0; i < clip->samplers.count; i++) {
        struct error error;
        size_t count = 0;
        g_autofree float *times =
            gltf_read_floats(file, clip->samplers.items[i].input, 1, &count, &error);
        assert_true(times[0] >= 0);
        assert_true(count > 1 || clip->samplers.items[i].interpolation != INTERPOLATION_CUBIC);
        for (size_t key = 1; key < count; key++)
            assert_true(times[key] > times[key - 1]);
    }
}

static void random_keys_and_in_between_shapes_play_alike(void **state)
{
    struct sample *sample = *state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        struct prng prng = {seed};
        struct rig rig = take_changed(sample);
        rig.morphs.list = g_renew(struct morph, rig.morphs.list, rig.morphs.count = 3);
        for (uint32_t morph = 0; morph < 3; morph++) {
            rig.morphs.list[morph] = (struct morph){g_strdup("morph"), 0.75f, 0};
            if (morph)
                add_shape(&prng, &rig, morph, 0.5f);
            add_shape(&prng, &rig, morph, 1);
        }
        struct clip *clip = rig.animation->clips;
        clip->duration = 2;
        clip->channels = g_renew(struct channel, clip->channels, clip->channel_count = 4);
        for (enum channel_path path = CHANNEL_TRANSLATION; path <= CHANNEL_SCALE; path++)
            clip->channels[1 + path] = random_channel(&prng, prng_below(&prng, 2), path);
        clip->morph_channel_count = seed % 3;
        clip->morph_channels = g_renew(struct channel, clip->morph_channels, 2);
        for (uint32_t morph = 0; morph < clip->morph_channel_count; morph++)
            clip->morph_channels[morph] = random_channel(&prng, morph, CHANNEL_WEIGHT);
        struct error error;
        assert_true(rig_morph_at(&rig, NULL, 0, &error));
        struct gltf_file file;
        assert_plays_alike(sample, &rig, &file);
        assert_contains(write_warnings, "no in-between shapes");
        assert_times_rise(&file);
        gltf_close(&file);
    }
}

static void a_sheared_matrix_under_keys_becomes_a_chain(void **state)
{
    struct sample *sample = *state;
    struct rig rig = take_changed(sample);
    rig.animation->nodes[1].matrix[4] = 0.5f;
    rig.animation->nodes[1].matrix[10] = -2;
    struct error error;
    assert_true(animation_sample(rig.animation, NULL, 0, rig.pose, &error));
    struct gltf_file file;
    assert_plays_alike(sample, &rig, &file);
    for (size_t i = 0; i < file.document.nodes.count; i++)
        assert_int_equal(file.document.nodes.items[i].matrix.count, 0);
    gltf_close(&file);
}

static void joints_get_a_node_each_and_one_root(void **state)
{
    struct sample *sample = *state;
    set(sample, "/skins/-", "{'joints':[0,1]}");
    set(sample, "/nodes/-", "{'mesh':0,'skin':1}");
    set(sample, "/scenes/0/nodes/-", "3");
    struct rig rig = take_changed(sample);
    rig.influence_weights[0] = 0;
    struct gltf_file file;
    assert_plays_alike(sample, &rig, &file);
    assert_contains(write_warnings, "1 are on a joint 'unweighted'");
    struct gltf_skin skin = file.document.skins.items[0];
    assert_int_equal(skin.joints.count, 4);
    assert_int_not_equal(skin.joints.items[1], skin.joints.items[2]);
    assert_string_equal(at(file.json, "/nodes/0/name")->valuestring, "skeleton");
    gltf_close(&file);
}

static void keeps_the_looks_of_gltf_and_names_the_rest(void **state)
{
    struct sample *sample = *state;
    set(sample, "/extensionsUsed", "['KHR_materials_unlit']");
    set(sample, "/materials", "[{},{'extensions':{'KHR_materials_unlit':{}}}]");
    set(sample, "/images", "[{'mimeType':'image/png','bufferView':%d}]",
        add_view(sample, "picture", 8));
    set(sample, PRIMITIVE "/material", "1");
    set(sample, PRIMITIVE "/attributes/COLOR_0", "%d", POSITIONS);
    set(sample, "/nodes/1/camera", "0");
    struct rig rig = take_changed(sample);
    struct gltf_file file;
    assert_plays_alike(sample, &rig, &file);
    assert_string_equal(write_warnings, "out.glb: it leaves out the source's cameras");
    const char *kept[] = {"/materials", "/extensionsUsed", PRIMITIVE "/material"};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        assert_true(cJSON_Compare(at(file.json, kept[i]), at(sample->json, kept[i]), true));
    struct error error;
    assert_string_equal((const char *)gltf_view_bytes(
                            &file, at(file.json, "/images/0/bufferView")->valueint, &error),
                        "picture");
    g_autofree float *colours = gltf_read_floats(
        &file, at(file.json, PRIMITIVE "/attributes/COLOR_0")->valueint, 3, &(size_t){3}, &error);
    assert_floats(colours, ARRAY(float, ARM_AT_REST));
    gltf_close(&file);
}

static void keeps_a_unit_and_a_clip_with_no_keys(void **state)
{
    struct sample *sample = *state;
    set(sample, "/animations/0/channels", "[]");
    struct rig rig = take_changed(sample);
    rig.animation->metres_per_unit = 0.01f;
    rig.animation->clips[0].duration = 3;
    assert_plays_alike(sample, &rig, NULL);
    assert_contains(write_warnings, "units of 0.01 m");
    assert_float_equal(sample->rig.animation->metres_per_unit, 0.01f, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(random_keys_and_in_between_shapes_play_alike),
        SAMPLE_TEST(a_sheared_matrix_under_keys_becomes_a_chain),
        SAMPLE_TEST(joints_get_a_node_each_and_one_root),
        SAMPLE_TEST(keeps_the_looks_of_gltf_and_names_the_rest),
        SAMPLE_TEST(keeps_a_unit_and_a_clip_with_no_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
