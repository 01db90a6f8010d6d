#include "checks.h"

#include "datasets/formats/fbx/fbx_mend.h"
#include "rigging/check/scale.h"
#include "rigging/repair/repair.h"

static char warning[256];

G_GNUC_PRINTF(1, 2) static void keep_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(warning, sizeof warning, format, arguments);
    va_end(arguments);
}

static GBytes *mend(GBytes *bytes, const struct rig *after)
{
    SCOPED_RIG before = read_bytes(bytes);
    *warning = '\0';
    return fbx_mend(bytes, &before, after, false, keep_warning, &error);
}

static struct rig mend_and_read(GBytes *bytes, const struct rig *after)
{
    g_autoptr(GBytes) mended = mend(bytes, after);
    assert_ok(mended);
    return read_bytes(mended);
}

static void assert_same_poses(const struct rig *a, const struct rig *b)
{
    assert_int_equal(a->vertex_count, b->vertex_count);
    for (int step = -1; step < (a->animation->clip_count ? 5 : 0); step++) {
        double seconds = step < 0 ? REST : 0.03 + 0.23 * step, reach = 0;
        SCOPED_RIG left = posed_at(a, seconds);
        SCOPED_RIG right = posed_at(b, seconds);
        for (size_t i = 0; i < 3 * a->vertex_count; i++)
            reach = fmax(reach, fabsf(left.positions[i]));
        for (size_t i = 0; i < 3 * a->vertex_count; i++)
            assert_near(left.positions[i], right.positions[i], 5e-5 * reach);
    }
}

static size_t scaled_joints(const struct rig *rig)
{
    struct scales scales = find_scales(rig);
    g_free(scales.joints);
    return scales.count + (scales.unit != 1);
}

/* Returns whether FBX could hold the repair. */
static bool removes_scale(const struct character *character, enum encoding encoding, bool wholly)
{
    g_autoptr(GBytes) bytes = character_write(character, encoding);
    SCOPED_RIG before = read_bytes(bytes);
    SCOPED_RIG after = read_bytes(bytes);
    assert_ok(remove_scale(&after, &error));
    g_autoptr(GBytes) mended = mend(bytes, &after);
    if (!mended)
        return false;
    SCOPED_RIG written = read_bytes(mended);
    assert_same_poses(&before, &written);
    assert_int_equal(scaled_joints(&written), wholly ? 0 : scaled_joints(&after));
    return true;
}

static struct character *bending_arm(void)
{
    struct character *arm = character_arm();
    ADD_CURVE(arm, 2, ROTATION, 2, {0, 0, 'L'}, {1, 90, 'L'});
    ADD_CURVE(arm, 3, ROTATION, 0, {0, 0, 'L'}, {1, 70, 'L'});
    return arm;
}

TEST(a_file_that_needs_no_repair_keeps_every_byte)
{
    SCOPED_CHARACTER *character = character_random(7);
    character->shape = true;
    character->texture = "weave.png";
    EACH_ENCODING (encoding) {
        g_autoptr(GBytes) bytes = character_write(character, encoding);
        SCOPED_RIG rig = read_bytes(bytes);
        g_autoptr(GBytes) same = mend(bytes, &rig);
        assert_true(same && g_bytes_equal(same, bytes));
    }
}

TEST(compensated_scale_goes_whether_or_not_it_is_uniform)
{
    SCOPED_CHARACTER *arm = bending_arm();
    arm->models[3].inheritance = RRS;
    ADD_CURVE(arm, 3, TRANSLATION, 1, {0, 2, 'A'}, {0.3, 3, 'A'}, {0.6, 1, 'U', {2, -9}},
              {1, 2, 'L'});
    ADD_CURVE(arm, 2, SCALING, 1, {0, 3, 'L'}, {1, 4, 'L'});
    for (int axis = 0; axis < 3; axis++) {
        arm->models[2].values[SCALING][(axis + 1) % 3] = 3;
        EACH_ENCODING (encoding)
            assert_ok(removes_scale(arm, encoding, true));
    }
}

TEST(a_layer_that_multiplies_the_scale_stays_as_it_is)
{
    SCOPED_CHARACTER *arm = bending_arm();
    memcpy(arm->models[2].values[SCALING], (double[]){3, 3, 3}, sizeof(double[3]));
    arm->layer_weight = 60;
    ADD_CURVE(arm, 2, SCALING, 0, {0, 1, 'L'}, {1, 2, 'L'})->layer = 1;
    ADD_CURVE(arm, 3, TRANSLATION, 0, {0, 1, 'L'}, {1, 2, 'L'})->layer = 1;
    for (arm->blend_mode = 0; arm->blend_mode < 3; arm->blend_mode++)
        assert_ok(removes_scale(arm, BINARY_7400, true));
}

TEST(a_mesh_above_its_bones_keeps_its_size)
{
    SCOPED_CHARACTER *arm = bending_arm();
    arm->models[1].parent = 0;
    arm->unweighted_rings = 1;
    memcpy(arm->models[0].values[SCALING], (double[]){100, 100, 100}, sizeof(double[3]));
    EACH_ENCODING (encoding)
        assert_ok(removes_scale(arm, encoding, true));
}

TEST(a_bone_without_weights_is_not_handed_the_scale)
{
    SCOPED_CHARACTER *arm = bending_arm();
    memcpy(arm->models[2].values[SCALING], (double[]){3, 3, 3}, sizeof(double[3]));
    g_autoptr(GBytes) bytes = replaced(character_write(arm, TEXT_7400), "C: \"OO\",103,203", "");
    SCOPED_RIG after = read_bytes(bytes);
    assert_ok(remove_scale(&after, &error));
    SCOPED_RIG written = mend_and_read(bytes, &after);
    assert_string_equal(written.animation->node_names[3], "hand");
    assert_near(written.animation->nodes[3].scale[0], 1, 0);
    assert_near(written.animation->nodes[3].translation[1], 6, 1e-6);
}

TEST(a_curve_shared_by_models_that_need_different_values_is_refused)
{
    SCOPED_CHARACTER *arm = character_arm();
    memcpy(arm->models[2].values[SCALING], (double[]){3, 3, 3}, sizeof(double[3]));
    ADD_CURVE(arm, 2, TRANSLATION, 0, {0, 0, 'L'}, {1, 1, 'L'});
    ADD_CURVE(arm, 3, TRANSLATION, 0, {0, 0, 'L'}, {1, 1, 'L'});
    g_autoptr(GBytes) bytes =
        replaced(character_write(arm, TEXT_7400), "\"OP\",1001", "\"OP\",1000");
    SCOPED_RIG after = read_bytes(bytes);
    assert_ok(remove_scale(&after, &error));
    assert_fails(mend(bytes, &after), "Model 'lower': without the scale");
}

/* A pivot is in the parent's space, so it cannot follow a scale that its model does not inherit
 * unless that is the same on all axes. */
TEST(random_characters_pose_the_same_without_their_scale)
{
    for (guint32 seed = 0; seed < 240; seed++) {
        SCOPED_CHARACTER *character = character_random(seed);
        bool may_refuse = seed & PIVOTS && seed & (MIRRORS | UNEVEN_SCALES);
        require(
            removes_scale(character, seed % ENCODING_COUNT, !(seed & (UNEVEN_SCALES | MIRRORS))) ||
                may_refuse,
            "seed %u: %s", seed, error.message);
    }
}

/* Each vertex gets two influences. Those of one place get the same. */
static void reweight(struct rig *rig, guint32 seed)
{
    rig->influence_joints = g_renew(uint16_t, rig->influence_joints, 2 * rig->vertex_count);
    rig->influence_weights = g_renew(float, rig->influence_weights, 2 * rig->vertex_count);
    for (uint32_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        guint32 place[4] = {seed};
        memcpy(place + 1, rig->positions + 3 * (size_t)vertex, 3 * sizeof(float));
        g_autoptr(GRand) random = g_rand_new_with_seed_array(place, 4);
        rig->influence_offsets[vertex + 1] = 2 * vertex + 2;
        for (size_t i = 2 * (size_t)vertex; i < 2 * vertex + 2; i++) {
            rig->influence_joints[i] = (uint16_t)g_rand_int_range(random, 0, (int)rig->joint_count);
            rig->influence_weights[i] = (float)g_rand_double_range(random, 0.1, 1);
        }
    }
}

/* Twice over, from a skin, from no skin, and from a rigid part on a bone. */
TEST(new_weights_go_back_with_whatever_clusters_they_need)
{
    for (guint32 seed = 0; seed < 60; seed++) {
        SCOPED_CHARACTER *character = character_random(seed);
        character->flat = seed & 1;
        character->without_skin = seed % 3;
        character->unweighted_rings = 2;
        character->models[0].parent = seed % 3 == 2 ? 2 : -1;
        g_autoptr(GBytes) bytes = character_write(character, seed % ENCODING_COUNT);
        for (guint32 round = 0; round < 2; round++) {
            SCOPED_RIG after = read_bytes(bytes);
            reweight(&after, round);
            GBytes *mended = mend(bytes, &after);
            assert_ok(mended);
            assert_string_equal(warning, "");
            g_bytes_unref(bytes);
            SCOPED_RIG written = read_bytes(bytes = mended);
            assert_same_poses(&after, &written);
        }
    }
}

TEST(only_the_clusters_of_a_changed_point_are_rewritten)
{
    SCOPED_CHARACTER *arm = character_arm();
    g_autoptr(GBytes) bytes = character_write(arm, TEXT_6100);
    SCOPED_RIG after = read_bytes(bytes);
    after.influence_joints[5] = 2;
    after.influence_weights[5] = 0.5f;
    g_autoptr(GBytes) mended = mend(bytes, &after);
    GBytes *right =
        replaced(g_bytes_ref(bytes), "4,5,6,7\n    Weights: 1,1,1,1", "4,6,7\n    Weights: 1,1,1");
    right =
        replaced(right, "8,9,10,11\n    Weights: 1,1,1,1", "5,8,9,10,11\n    Weights: 0.5,1,1,1,1");
    assert_true(mended && g_bytes_equal(mended, right));
    g_bytes_unref(right);
}

TEST(a_skin_that_two_meshes_share_is_not_changed)
{
    SCOPED_CHARACTER *arm = character_arm();
    g_autoptr(GBytes) bytes = replaced(
        character_write(arm, TEXT_7400), "}\nConnections: {",
        "Model: 98,\"twin\",Mesh Geometry: 99,\"\",Mesh {PolygonVertexIndex: 0,4,-9 Vertices: "
        "0,0,0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0}}\n"
        "Connections: {C: OO,99,98 C: OO,2,99");
    SCOPED_RIG after = read_bytes(bytes);
    g_autoptr(GBytes) same = mend(bytes, &after);
    assert_true(same && g_bytes_equal(same, bytes));
    after.influence_joints[0] = 2;
    assert_fails(mend(bytes, &after), "Deformer 'upper': several meshes share its weights");
}

TEST(a_binary_footer_stays_aligned)
{
    SCOPED_CHARACTER *arm = character_arm();
    g_autoptr(GBytes) bytes = character_write(arm, BINARY_7500);
    SCOPED_RIG after = read_bytes(bytes);
    reweight(&after, 0);
    g_autoptr(GBytes) mended = mend(bytes, &after);
    size_t size;
    const char *end = (const char *)g_bytes_get_data(mended, &size) + size;
    assert_int_equal(size % 16, 0);
    assert_memory_equal(end - 144, "\0\0\0\0\x4c\x1d\0\0", 8);
    assert_memory_equal(end - 16, "the footer's end", 16);
}

TEST(what_fbx_cannot_hold_is_named)
{
    SCOPED_CHARACTER *arm = character_arm();
    arm->flat = true;
    arm->texture = "weave.png";
    g_autoptr(GBytes) bytes = character_write(arm, BINARY_7400);
    SCOPED_RIG after = read_bytes(bytes);
    g_bytes_unref(fbx_mend(bytes, &after, &after, true, keep_warning, &error));
    assert_non_null(strstr(warning, "textures such as weave.png"));
    after.influence_joints[0] = 1;
    after.influence_joints[1] = 2;
    SCOPED_RIG written = mend_and_read(bytes, &after);
    assert_non_null(strstr(warning, "at 1 points whose vertices got different ones"));
    assert_int_equal(written.influence_offsets[1], 2);
    assert_near(written.influence_weights[0], 0.5, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_needs_no_repair_keeps_every_byte),
        cmocka_unit_test(compensated_scale_goes_whether_or_not_it_is_uniform),
        cmocka_unit_test(a_layer_that_multiplies_the_scale_stays_as_it_is),
        cmocka_unit_test(a_mesh_above_its_bones_keeps_its_size),
        cmocka_unit_test(a_bone_without_weights_is_not_handed_the_scale),
        cmocka_unit_test(a_curve_shared_by_models_that_need_different_values_is_refused),
        cmocka_unit_test(random_characters_pose_the_same_without_their_scale),
        cmocka_unit_test(new_weights_go_back_with_whatever_clusters_they_need),
        cmocka_unit_test(only_the_clusters_of_a_changed_point_are_rewritten),
        cmocka_unit_test(a_skin_that_two_meshes_share_is_not_changed),
        cmocka_unit_test(a_binary_footer_stays_aligned),
        cmocka_unit_test(what_fbx_cannot_hold_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
