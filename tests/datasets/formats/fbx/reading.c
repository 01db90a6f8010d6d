/* What FBX files mean. Unless a test says otherwise, the right values were worked out by hand, for
 * point 8 of the arm: (0.5, 4, 0.5), wholly on `hand`, which is 2 above `lower`. */
#include "checks.h"

enum { UPPER = 1, LOWER, HAND, TIP = 8 };

static void set(struct character *character, int model, enum property property, double x, double y,
                double z)
{
    memcpy(character->models[model].values[property], (double[]){x, y, z}, sizeof(double[3]));
}

/* For the whole take. The mesh was bound without. */
static void hold(struct character *character, int model, enum property property, int axis,
                 double value)
{
    ADD_CURVE(character, model, property, axis, {0, value, 'L'});
}

static void assert_vertex(const struct rig *rig, double seconds, size_t vertex, double x, double y,
                          double z)
{
    SCOPED_RIG posed = posed_at(rig, seconds);
    for (size_t k = 0; k < 3; k++)
        assert_near(posed.positions[3 * vertex + k], ((double[]){x, y, z})[k], 2e-5);
}

static void assert_tip(const struct character *character, double seconds, double x, double y,
                       double z)
{
    EACH_ENCODING (encoding) {
        SCOPED_RIG rig = read_character(character, encoding);
        assert_vertex(&rig, seconds, TIP, x, y, z);
    }
}

TEST(every_encoding_gives_the_same_rig)
{
    SCOPED_CHARACTER *arm = character_arm();
    ADD_CURVE(arm, LOWER, ROTATION, 2, {0, 0, 'L'}, {1, 180, 'L'});
    assert_tip(arm, REST, 0.5, 4, 0.5);
    assert_tip(arm, 0.5, -2, 2.5, 0.5);
    EACH_ENCODING (encoding) {
        SCOPED_RIG rig = read_character(arm, encoding);
        assert_int_equal(rig.triangle_count, 16);
        assert_string_equal(rig.joint_names[2], "hand");
        assert_int_equal(rig.parents[2], 1);
        assert_string_equal(rig.animation->clips[0].name, "wave");
        assert_near(rig.animation->metres_per_unit, 0.01, 1e-9);
        assert_near(rig.uvs[2 * TIP + 1], 2.0 / 3, 1e-6);
    }
}

TEST(a_vertex_is_a_distinct_point_normal_and_uv)
{
    SCOPED_CHARACTER *arm = character_arm();
    SCOPED_RIG smooth = read_character(arm, BINARY_7400);
    assert_int_equal(smooth.vertex_count, 12);
    arm->flat = true;
    SCOPED_RIG flat = read_character(arm, BINARY_7400);
    assert_int_equal(flat.vertex_count, 24);
}

TEST(points_at_one_place_keep_their_own_weights)
{
    SCOPED_CHARACTER *arm = character_arm();
    arm->height = 0;
    g_autoptr(GBytes) bytes =
        replaced(character_write(arm, TEXT_7400), "LayerElementUV:", "Other:");
    SCOPED_RIG rig = read_bytes(bytes);
    assert_int_equal(rig.vertex_count, 12);
    for (size_t vertex = 0; vertex < 12; vertex++)
        assert_int_equal(rig.influence_joints[rig.influence_offsets[vertex]], vertex / 4);
}

TEST(euler_angles_are_interpolated_in_their_order)
{
    SCOPED_CHARACTER *arm = character_arm();
    ADD_CURVE(arm, LOWER, ROTATION, 0, {0, 0, 'L'}, {1, 180, 'L'});
    ADD_CURVE(arm, LOWER, ROTATION, 2, {0, 0, 'L'}, {1, 900, 'L'});
    assert_tip(arm, 0.5, 0.5, 2.5, 2);
    arm->models[LOWER].order = 5;
    assert_tip(arm, 0.5, -2, 1.5, 0.5);
}

TEST(pivots_and_pre_and_post_rotation_place_the_turn)
{
    SCOPED_CHARACTER *arm = character_arm();
    hold(arm, HAND, ROTATION, 2, 90);
    set(arm, HAND, ROTATION_PIVOT, 1, 0, 0);
    assert_tip(arm, 0, 1, 3.5, 0.5);
    /* Together these make it a turn about x. */
    set(arm, HAND, ROTATION_PIVOT, 0, 0, 0);
    set(arm, HAND, PRE_ROTATION, 0, 90, 0);
    set(arm, HAND, POST_ROTATION, 0, 90, 0);
    assert_tip(arm, 0, 0.5, 3.5, 0);
}

TEST(each_inheritance_takes_the_parent_scale_its_own_way)
{
    SCOPED_CHARACTER *arm = character_arm();
    hold(arm, LOWER, SCALING, 1, 3);
    hold(arm, HAND, ROTATION, 2, 90);
    assert_tip(arm, 0, 0, 9.5, 0.5);
    arm->models[HAND].inheritance = RRS;
    assert_tip(arm, 0, 0, 8.5, 0.5);
    hold(arm, LOWER, SCALING, 0, 4);
    arm->models[HAND].inheritance = RRSS;
    assert_tip(arm, 0, 0, 10, 0.5);
}

TEST(a_geometric_transform_moves_the_mesh_and_not_its_children)
{
    SCOPED_CHARACTER *arm = character_arm();
    set(arm, 0, GEOMETRIC_TRANSLATION, 10, 0, 0);
    arm->models[UPPER].parent = 0;
    hold(arm, HAND, ROTATION, 2, 90);
    assert_tip(arm, 0, 0, 14.5, 0.5);
}

TEST(defaults_come_from_the_template)
{
    SCOPED_CHARACTER *arm = character_arm();
    g_autoptr(GBytes) bytes =
        replaced(character_write(arm, TEXT_7400), "Count: 0",
                 "ObjectType: \"Model\" { PropertyTemplate: \"FbxNode\" { Properties70: {\n"
                 "P: \"Lcl Translation\", \"\", \"\", \"A\", 7, 0, 0 } } }");
    SCOPED_RIG rig = read_bytes(bytes);
    assert_vertex(&rig, REST, TIP, 7.5, 4, 0.5);
}

TEST(keys_are_constant_cubic_automatic_or_repeated)
{
    SCOPED_CHARACTER *arm = character_arm();
    arm->stop = 8;
    struct curve *curve =
        ADD_CURVE(arm, HAND, TRANSLATION, 0, {0, 1, 'C'}, {1, 2, 'U', {8, 0}}, {2, 4, 'L'});
    assert_tip(arm, 0.999, 1.5, 4, 0.5);
    assert_tip(arm, 1, 2.5, 4, 0.5);
    assert_tip(arm, 1.5, 4.5, 4, 0.5);
    assert_tip(arm, 5.5, 4.5, 4, 0.5);
    assert_tip(arm, 6.5, 4.5, 4, 0.5);
    curve->repeats = true;
    assert_tip(arm, 6.5, 1.5, 4, 0.5);

    /* The slopes are 2 at the start, where there is one neighbour, and 0 at the peak. */
    SCOPED_CHARACTER *other = character_arm();
    ADD_CURVE(other, HAND, TRANSLATION, 0, {0, 0, 'A'}, {1, 2, 'A'}, {2, 0, 'A'});
    SCOPED_RIG rig = read_character(other, BINARY_7400);
    assert_vertex(&rig, 0.5, TIP, 1.75, 4, 0.5);
}

TEST(time_counts_from_the_start_of_the_take)
{
    SCOPED_CHARACTER *arm = character_arm();
    arm->start = 1;
    arm->stop = 2;
    ADD_CURVE(arm, HAND, TRANSLATION, 0, {0, 0, 'L'}, {4, 8, 'L'});
    assert_tip(arm, 0.25, 3, 4, 0.5);
    assert_tip(arm, 3, 4.5, 4, 0.5);
}

TEST(layers_add_replace_mix_or_are_muted)
{
    SCOPED_CHARACTER *arm = character_arm();
    hold(arm, UPPER, TRANSLATION, 0, 4);
    ADD_CURVE(arm, UPPER, TRANSLATION, 0, {0, 8, 'L'})->layer = 1;
    arm->layer_weight = 25;
    for (arm->blend_mode = 0; arm->blend_mode < 3; arm->blend_mode++) {
        SCOPED_RIG rig = read_character(arm, BINARY_7400);
        assert_vertex(&rig, 0, TIP, (double[]){6.5, 8.5, 5.5}[arm->blend_mode], 4, 0.5);
    }
    g_autoptr(GBytes) bytes =
        replaced(character_write(arm, TEXT_7400), "\"Weight\", \"Number\", \"\", \"A\",25",
                 "\"Mute\", \"bool\", \"\", \"\",1");
    SCOPED_RIG muted = read_bytes(bytes);
    assert_vertex(&muted, 0, TIP, 4.5, 4, 0.5);
}

TEST(joints_may_share_a_name)
{
    SCOPED_CHARACTER *arm = character_arm();
    arm->models[HAND].name = "upper";
    hold(arm, HAND, TRANSLATION, 0, 1);
    SCOPED_RIG rig = read_character(arm, BINARY_7500);
    assert_vertex(&rig, 0, TIP, 1.5, 4, 0.5);
    assert_vertex(&rig, 0, 0, 0.5, 0, 0.5);
}

TEST(unweighted_points_follow_the_node_of_their_mesh)
{
    SCOPED_CHARACTER *arm = character_arm();
    arm->unweighted_rings = 1;
    set(arm, 0, TRANSLATION, 0, 0, 2);
    hold(arm, UPPER, TRANSLATION, 0, 5);
    assert_tip(arm, 0, 0.5, 4, 2.5);
    SCOPED_RIG rig = read_character(arm, BINARY_7400);
    assert_int_equal(rig_weight_faults(&rig).unweighted, 4);
    hold(arm, 0, TRANSLATION, 2, 7);
    assert_tip(arm, 0, 0.5, 4, 7.5);
}

TEST(a_blend_shape_passes_through_its_in_between)
{
    SCOPED_CHARACTER *arm = character_arm();
    arm->shape = true;
    arm->percent = 25;
    ADD_CURVE(arm, 0, SHAPE_PERCENT, 0, {0, 0, 'L'}, {1, 100, 'L'});
    EACH_ENCODING (encoding) {
        SCOPED_RIG rig = read_character(arm, encoding);
        bool old = encoding >= TEXT_6100;
        assert_vertex(&rig, REST, 0, old ? 1.5 : 0.5, 0, old ? 0.5 : 1);
        assert_vertex(&rig, 0.75, 0, old ? 3.5 : 2.5, 0, old ? 0.5 : 1);
        assert_vertex(&rig, 0.75, 1, -0.5, 0, 0.5);
    }
}

/* Point 4 is halfway between two joints, of which one twists by a quarter turn. */
TEST(a_skin_may_ask_for_dual_quaternions_or_a_blend)
{
    SCOPED_CHARACTER *arm = character_arm();
    arm->rings = 5;
    hold(arm, LOWER, ROTATION, 1, 90);
    for (int i = 0; i < 3; i++) {
        arm->skinning = (const char *[]){"Linear", "DualQuaternion", "Blend"}[i];
        SCOPED_RIG rig = read_character(arm, BINARY_7400);
        assert_vertex(&rig, 0, 4, 0.5 + (double[]){0, 1, 0.25}[i] * (sqrt(0.5) - 0.5), 1, 0);
    }
}

TEST(a_file_without_a_skin_has_its_bones_for_joints)
{
    SCOPED_CHARACTER *arm = character_arm();
    hold(arm, UPPER, TRANSLATION, 0, 5);
    set(arm, 0, TRANSLATION, 0, 0, 2);
    arm->without_skin = true;
    assert_tip(arm, 0, 0.5, 4, 2.5);
    SCOPED_RIG unbound = read_character(arm, BINARY_7400);
    assert_int_equal(rig_weight_faults(&unbound).unweighted, 12);
    arm->without_mesh = true;
    EACH_ENCODING (encoding) {
        SCOPED_RIG rig = read_character(arm, encoding);
        assert_int_equal(rig.vertex_count, 0);
        assert_int_equal(rig.joint_count, 3);
        assert_int_equal(rig.animation->clip_count, 1);
    }
}

TEST(materials_come_with_their_textures)
{
    SCOPED_CHARACTER *arm = character_arm();
    arm->texture = "maps\\weave.png";
    for (int i = 0; i < 4; i++) {
        arm->image = (const char *[]){NULL, "pixels", "cGl4ZWxz", "pixels"}[i];
        g_autoptr(GBytes) bytes = character_write(
            arm, (enum encoding[]){BINARY_7400, BINARY_7500, TEXT_7400, BINARY_6100}[i]);
        SCOPED_RIG rig = {0};
        struct model_notes notes = {0};
        assert_ok(fbx_read(bytes, &rig, &notes, &error));
        assert_int_equal(notes.triangle_materials[15], 0);
        assert_string_equal(notes.materials[0].name, "cloth");
        assert_near(notes.materials[0].emission[1], 0.25, 0);
        struct texture texture = notes.materials[0].textures[TEXTURE_COLOUR];
        assert_string_equal(texture.path, arm->texture);
        g_autoptr(GBytes) pixels = g_bytes_new_static("pixels", 6);
        assert_true(i ? g_bytes_equal(texture.contents, pixels) : !texture.contents);
        model_notes_free(&notes);
    }
}

TEST(text_may_have_a_byte_order_mark_comments_and_windows_lines)
{
    SCOPED_CHARACTER *arm = character_arm();
    hold(arm, HAND, TRANSLATION, 0, 1);
    g_autoptr(GBytes) clean = character_write(arm, TEXT_7400);
    GString *text =
        g_string_new_len(g_bytes_get_data(clean, NULL), (gssize)g_bytes_get_size(clean));
    g_string_replace(text, "\n", " ; a: \"b\" {\r\n\r\n", 0);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_string_prepend(text, "\xef\xbb\xbf"));
    SCOPED_RIG rig = read_bytes(bytes);
    assert_vertex(&rig, 0, TIP, 1.5, 4, 0.5);
}

/* Against character_pose, between the keys. */
TEST(random_characters_pose_as_their_matrices_multiply)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        SCOPED_CHARACTER *character = character_random(seed);
        SCOPED_RIG rig = read_character(character, seed % ENCODING_COUNT);
        for (int step = -1; step < (character->curve_count ? 6 : 0); step++) {
            double seconds = step < 0 ? REST : 0.013 + 0.211 * step, error_most = 0, reach = 0;
            SCOPED_RIG posed = posed_at(&rig, seconds);
            for (int point = 0; point < 4 * character->rings; point++) {
                double right[3];
                character_pose(character, point, character->start + seconds, right);
                reach = fmax(reach, vector_length(right));
                for (int k = 0; k < 3; k++)
                    error_most = fmax(error_most, fabs(posed.positions[3 * point + k] - right[k]));
            }
            require(error_most < 5e-5 * reach, "seed %u at %g s: off by %g of its reach", seed,
                    seconds, error_most / reach);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_rig),
        cmocka_unit_test(a_vertex_is_a_distinct_point_normal_and_uv),
        cmocka_unit_test(points_at_one_place_keep_their_own_weights),
        cmocka_unit_test(euler_angles_are_interpolated_in_their_order),
        cmocka_unit_test(pivots_and_pre_and_post_rotation_place_the_turn),
        cmocka_unit_test(each_inheritance_takes_the_parent_scale_its_own_way),
        cmocka_unit_test(a_geometric_transform_moves_the_mesh_and_not_its_children),
        cmocka_unit_test(defaults_come_from_the_template),
        cmocka_unit_test(keys_are_constant_cubic_automatic_or_repeated),
        cmocka_unit_test(time_counts_from_the_start_of_the_take),
        cmocka_unit_test(layers_add_replace_mix_or_are_muted),
        cmocka_unit_test(joints_may_share_a_name),
        cmocka_unit_test(unweighted_points_follow_the_node_of_their_mesh),
        cmocka_unit_test(a_blend_shape_passes_through_its_in_between),
        cmocka_unit_test(a_skin_may_ask_for_dual_quaternions_or_a_blend),
        cmocka_unit_test(a_file_without_a_skin_has_its_bones_for_joints),
        cmocka_unit_test(materials_come_with_their_textures),
        cmocka_unit_test(text_may_have_a_byte_order_mark_comments_and_windows_lines),
        cmocka_unit_test(random_characters_pose_as_their_matrices_multiply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
