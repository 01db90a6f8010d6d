/* COLLADA, on edits of arm.dae: the arm of builder.h with a rigid copy of itself in the hand. */
#include "tests/datasets/formats/builder.h"

#include <math.h>
#include <unistd.h>

#define SOURCE(id, kind, stride, values)                                                           \
    "<source id='" id "'><" kind "_array id='" id "-array'>" values "</" kind "_array>"            \
    "<technique_common><accessor source='#" id "-array' stride='" #stride "'/></technique_common>" \
    "</source>"
#define INPUT(semantic, id) "<input semantic='" semantic "' source='#" id "'/>"

#define ELBOW "<matrix sid=\"transform\">1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1</matrix>"
#define STACK "<translate sid='t'>1 0 0</translate><rotate sid='r'>0 0 1 0</rotate>"
#define PROP "<instance_geometry url=\"#triangle\"/>"
#define FACES "<p>0 1 2</p></triangles>"

/* Saves arm.dae with each odd argument replaced by the next. */
static void edit_list(const char *const *edits)
{
    g_autofree char *path =
        g_build_filename(g_getenv("SOURCE_DIR"), "tests/datasets/formats/arm.dae", NULL);
    g_autofree char *contents = NULL;
    assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    g_autoptr(GString) text = g_string_new(contents);
    for (; *edits; edits += 2)
        assert_true(g_string_replace(text, edits[0], edits[1], 1));
    assert_true(g_file_set_contents("arm.dae", text->str, -1, NULL));
}
#define EDIT(...) edit_list((const char *[]){__VA_ARGS__, NULL})
#define LOAD_SKIN(sample, ...) (EDIT(PROP, "", __VA_ARGS__), load(sample, "arm.dae"))

/* Replaces the elbow's stack, and adds a clip "keys" from 0 s to 2 s on one target. */
static void load_keyed(struct sample *sample, const char *stack, const char *target,
                       const char *sources, const char *inputs)
{
    g_autofree char *animation =
        g_strconcat("<animation id='keys'>" SOURCE("t", "float", 1, "0 1 2"), sources,
                    "<sampler id='s'>" INPUT("INPUT", "t") INPUT("OUTPUT", "v"), inputs,
                    "</sampler><channel source='#s' target='", target,
                    "'/></animation></library_animations>", NULL);
    LOAD_SKIN(sample, ELBOW, stack, "</library_animations>", animation,
              "<channel source=\"#sampler\" target=\"elbow/transform\"/>", "");
}

static void assert_elbow_at(struct sample *sample, const char *clip, double time, double degrees)
{
    float c = (float)cos(degrees * G_PI / 180), s = (float)sin(degrees * G_PI / 180);
    ASSERT_POSED(sample, clip, time, 0, 0, 0, 1 + c, s, 0, 1 - s / 2, (1 + c) / 2, 0);
}

static void plays_each_kind_of_key(void **state)
{
    const struct {
        const char *sources;
        double at_half, at_one_and_a_half;
    } cases[] = {
#define KEYS(kinds, stride, in, out)                                                               \
    SOURCE("v", "float", 1, "0 320 360")                                                           \
    SOURCE("k", "Name", 1, kinds)                                                                  \
    SOURCE("in", "float", stride, in) SOURCE("out", "float", stride, out)
        {KEYS("LINEAR STEP STEP", 1, "0 0 0", "0 0 0"), 160, 320},
        {KEYS("STEP LINEAR STEP", 1, "0 0 0", "0 0 0"), 0, 340},
        {KEYS("BEZIER LINEAR STEP", 1, "0 320 0", "80 0 0"), 190, 340},
        {KEYS("HERMITE LINEAR STEP", 1, "0 0 0", "240 0 0"), 190, 340},
        /* With both handles at the start, time is the cube of the parameter. */
        {KEYS("BEZIER STEP STEP", 2, "0 0 0 320 0 0", "0 0 0 0 0 0"), 284.7624631, 320},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        load_keyed(*state, STACK, "elbow/r.ANGLE", cases[i].sources,
                   INPUT("INTERPOLATION", "k") INPUT("IN_TANGENT", "in")
                       INPUT("OUT_TANGENT", "out"));
        assert_elbow_at(*state, "0", 0.5, cases[i].at_half);
        assert_elbow_at(*state, "0", 1, 320);
        assert_elbow_at(*state, "0", 1.5, cases[i].at_one_and_a_half);
    }
}

static void keys_a_vector_or_one_number(void **state)
{
    struct sample *sample = *state;
    load_keyed(sample, STACK, "shoulder/elbow/t", SOURCE("v", "float", 3, "1 0 0 1 0 4 1 0 4"), "");
    ASSERT_POSED(sample, "0", 0.5, 0, 0, 0, 2, 0, 2, 1, 1, 1);
    const char *targets[][2] = {
        {STACK, "elbow/t.Z"}, {STACK, "elbow/t(2)"}, {ELBOW, "elbow/transform(3)(2)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        load_keyed(sample, targets[i][0], targets[i][1], SOURCE("v", "float", 1, "0 4 4"), "");
        ASSERT_POSED(sample, "0", 0.5, 0, 0, 0, 2, 0, 2, 1, 1, 1);
    }
}

/* The elbow stretches x by 3 and y by 2, and then turns about (1, 1, 1), which shears all planes.
 */
static void keeps_a_shear_that_keys_make(void **state)
{
    struct sample *sample = *state;
    load_keyed(sample,
               "<translate>1 0 0</translate><scale>3 2 1</scale><rotate sid='r'>1 1 1 0</rotate>",
               "elbow/r.ANGLE", SOURCE("v", "float", 1, "0 120 120"), "");
    ASSERT_POSED(sample, "0", 0.5, 0, 0, 0, 3, 4.0f / 3, -1.0f / 3, 0.5f, 7.0f / 6, 1.0f / 3);
    ASSERT_POSED(sample, "0", 1, 0, 0, 0, 1, 2, 0, 1, 0.5f, 0.5f);
}

static void plays_named_clips_from_their_start(void **state)
{
    struct sample *sample = *state;
    LOAD_SKIN(
        sample, "<scene>",
        "<library_animation_clips>"
        "<animation_clip name='first' start='0' end='1'><instance_animation "
        "url='#bend'/></animation_clip>"
        "<animation_clip id='second' start='1.5'><instance_animation url='#bend'/></animation_clip>"
        "</library_animation_clips><scene>");
    assert_float_equal(sample->rig.animation->clips[1].duration, 0.5, 0);
    assert_elbow_at(sample, "first", 9, 45);
    assert_elbow_at(sample, "second", 0.1, 72);
}

static void applies_the_bind_shape_unit_and_up_axis(void **state)
{
    struct sample *sample = *state;
    /* The hand has no weight, and half of the shared corner is on joint -1. */
    EDIT("<bind_shape_matrix>1 0 0 0", "<bind_shape_matrix><!-- x -->\n 1 0 0 1", "<vcount>1 1 2",
         "<vcount>1 0 2", "<v>0 0 1 0 0 1 1 1", "<v>\r\n\t1 0 -1 1 1 1 ", "<library_geometries>",
         "<asset><unit meter='0,5'/><up_axis>\n Z_UP\n</up_axis></asset><library_geometries>");
    load(sample, "arm.dae");
    ASSERT_POSED(sample, "bend", 2, 0.5f, 0, 0, 1.5f, 0, 0, 0.5f, 0, -0.5f, 0.5f, 0, -0.5f, 0.5f, 0,
                 -1.5f, 0, 0, -1);
    assert_string_equal(sample->rig.joint_names[2], "bind_shape");
    LOAD_SKIN(sample, "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>", "");
    ASSERT_POSED(sample, "bend", 2, ARM_BENT);
}

static void drops_a_mirror_that_the_inverse_binds_undo(void **state)
{
    struct sample *sample = *state;
    LOAD_SKIN(sample, "<bind_shape_matrix>1", "<bind_shape_matrix>-1", "\"32\">1 0 0 0",
              "\"32\">-1 0 0 0", "1 1 0 0 -1 0 1", "1 -1 0 0 -1 0 1");
    ASSERT_POSED(sample, "bend", 2, ARM_BENT);
    assert_floats(sample->rig.positions, ARRAY(float, ARM_AT_REST));
    assert_memory_equal(sample->rig.triangles, ((uint32_t[]){0, 1, 2}), 12);
}

static void indexes_vertices_and_keeps_seams(void **state)
{
    struct sample *sample = *state;
    /* Positions 1 and 3 coincide with different weights. Only position 0 has two different UVs. */
    LOAD_SKIN(sample, "count=\"9\">0 0 0 2 0 0 1 1 0", ">0 0 0 2 0 0 1 1 0 2 0 0",
              "count=\"3\" stride", "stride", "<vcount>1 1 2", "<vcount>1 1 2 1", "0 1 1 1</v>",
              "0 1 1 1 0 0</v>", "<vertices", SOURCE("uv", "float", 2, "0 0 -0 0 1 1") "<vertices",
              FACES,
              ("<input semantic='TEXCOORD' source='#uv' offset='1'/>"
               "<p>0 0 1 0 2 0  0 1 3 1 2 1  0 2 1 1 2 1</p></triangles>"));
    assert_int_equal(sample->rig.triangle_count, 3);
    ASSERT_POSED(sample, "bend", 2, ARM_BENT, 2, 0, 0, 0, 0, 0);
    assert_memory_equal(sample->rig.triangles, ((uint32_t[]){0, 1, 2, 0, 3, 2, 4, 1, 2}), 36);
}

static void finds_joints_below_the_named_skeleton(void **state)
{
    LOAD_SKIN(
        *state, "<node id=\"skinned\">",
        ("<node id='other' sid='shoulder'><translate>9 9 9</translate><node sid='elbow'/></node>"
         "<node id=\"skinned\">"));
    ASSERT_POSED((struct sample *)*state, "bend", 2, ARM_BENT);
}

static void morphs_before_it_skins(void **state)
{
    struct sample *sample = *state;
    LOAD_SKIN(
        sample, "</library_geometries>",
        "<geometry id='raised'><mesh>" SOURCE(
            "p", "float", 3,
            "0 0 0 2 0 4 1 1 0") "<vertices>" INPUT("POSITION",
                                                    "p") "</vertices></mesh></geometry></"
                                                         "library_geometries>",
        "<skin source=\"#triangle\">", "<skin source='#morph'>", "</library_controllers>",
        "<controller id='morph'><morph source='#triangle'>" SOURCE("ids", "IDREF", 1, "raised")
            SOURCE("w", "float", 1, "0.25") "<targets>" INPUT("MORPH_TARGET", "ids")
                INPUT("MORPH_WEIGHT", "w") "</targets></morph></controller></library_controllers>",
        "</animation>",
        "<sampler id='s'>" INPUT("INPUT", "times")
            INPUT("OUTPUT", "times") "</sampler><channel source='#s' target='w(0)'/></animation>");
    ASSERT_POSED(sample, NULL, 0, 0, 0, 0, 2, 0, 1, 1, 1, 0);
    ASSERT_POSED(sample, "bend", 2, 0, 0, 0, 1, 1, 8, 0.5f, 0.5f, 0);
}

static void reads_a_file_of_clips_alone(void **state)
{
    struct sample *sample = *state;
    LOAD_SKIN(
        sample,
        "<instance_controller url=\"#skin\"><skeleton>#shoulder</skeleton></instance_controller>",
        "", "url=\"#scene\"", "url='#'", "name=\"elbow\"", "name=\"\xe9paule\"");
    assert_int_equal(sample->rig.vertex_count, 0);
    const struct animation *animation = sample->rig.animation;
    assert_string_equal(animation->node_names[animation->clips[0].channels[0].node],
                        "\xc3\xa9paule");
}

static void names_the_element_at_fault(void **state)
{
    (void)state;
    const char *faults[][3] = {
        {"<p>0 1 2", "<p>0 1 3", "line 17: <p>: it uses POSITION 3, but there are 3"},
        {"<p>0 1 2", "<p>0 1 2 0", "do not make up the faces"},
        {"0 0 0 2 0 0", "0 0 0 2 0 -1.#IND", "<float_array>: '-1.#IND' is not a number"},
        {"<v>0 0", "<v>2 0", "position 0 uses joint 2 and weight 0, but there are 2 and 2"},
        {"<vcount>1 1 2", "<vcount>1 1 1", "<vcount> lists 3 influences, but <v> has 8"},
        {">shoulder elbow", ">upper arm elbow", "a name may hold a space"},
        {"matrix>1 0 0 0", "matrix>0 0 0 0", "<bind_shape_matrix>: it flattens the mesh"},
        {">0 2<", ">2 0<", "key 1 is earlier"},
        {"7 7 7", "7 7", "<translate>: it must hold 3 finite numbers"},
        {"url=\"#skin\"", "url='other.dae#skin'", "names no <geometry> of this file"},
        {"source=\"#triangle\"", "source='#skin'", "only a skin, a morph, or a skin of a morph"},
        {PROP, "<instance_node url='#elbow'/>", "it holds itself"},
        {"elbow/transform", "elbow/transform(16)", "it keys number 17 of 16"},
        {"<COLLADA", "<!DOCTYPE COLLADA [<!ENTITY e 'x'>]><COLLADA a='&e;'", "not well-formed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        EDIT(faults[i][0], faults[i][1]);
        assert_refused("arm.dae", faults[i][2]);
    }
}

static void refuses_a_file_cut_at_any_byte(void **state)
{
    (void)state;
    EDIT("</COLLADA>\n", "</COLLADA>");
    struct error error;
    g_autoptr(GBytes) whole = map_file("arm.dae", &error);
    for (size_t size = g_bytes_get_size(whole); --size;) {
        assert_int_equal(truncate("arm.dae", (off_t)size), 0);
        assert_refused("arm.dae", "cut short");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(plays_each_kind_of_key),
        SAMPLE_TEST(keys_a_vector_or_one_number),
        SAMPLE_TEST(keeps_a_shear_that_keys_make),
        SAMPLE_TEST(plays_named_clips_from_their_start),
        SAMPLE_TEST(applies_the_bind_shape_unit_and_up_axis),
        SAMPLE_TEST(drops_a_mirror_that_the_inverse_binds_undo),
        SAMPLE_TEST(indexes_vertices_and_keeps_seams),
        SAMPLE_TEST(finds_joints_below_the_named_skeleton),
        SAMPLE_TEST(morphs_before_it_skins),
        SAMPLE_TEST(reads_a_file_of_clips_alone),
        SAMPLE_TEST(names_the_element_at_fault),
        SAMPLE_TEST(refuses_a_file_cut_at_any_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
