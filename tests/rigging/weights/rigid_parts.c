/* A joint that carries a loose part gets that part and nothing else. */
#include "tests/rigging/weights/shapes.h"

#include "rigging/blend.h"

enum { CHEST, HEAD, CARRIER, EAR, JOINTS };

struct face {
    struct rig rig;
    size_t first, end; /* the part's vertices */
};

/* A head with an ear, a short tube this far `ahead` of its axis, and a lash. */
static struct face face_with(const char *name, vec3s joint, float ahead)
{
    struct face face = {empty_rig(), 0, 0};
    struct rig *rig = &face.rig;
    add_tube(rig, (struct tube){vector(0, -1, 0), vector(0, 1, 0), 0.3f, 30, false, false});
    face.first = rig->vertex_count;
    add_tube(rig, (struct tube){vector(-0.04f, 0.6f, ahead), vector(0.04f, 0.6f, ahead), 0.04f, 2,
                                false, false});
    face.end = rig->vertex_count;
    add_tube(rig, (struct tube){vector(-0.05f, 0.67f, 0.33f), vector(0.05f, 0.67f, 0.33f), 0.005f,
                                1, false, false});
    add_joint(rig, -1, vector(0, -0.9f, 0));
    add_joint(rig, CHEST, vector(0, 0.1f, 0));
    add_joint(rig, HEAD, joint);
    add_joint(rig, HEAD, vector(0.25f, 0.3f, 0));
    const char *const names[JOINTS] = {"Chest", "Head", name, "Ear"};
    rig->joint_names = g_new(char *, JOINTS);
    for (int i = 0; i < JOINTS; i++)
        rig->joint_names[i] = g_strdup(names[i]);
    return face;
}

static void assert_carried(struct face face, const struct solver *solver)
{
    struct rig solved = solve_with(solver, &face.rig, (struct weight_options){.resolution = 16});
    double on_ear = 0;
    for (size_t v = 0; v < solved.vertex_count; v++) {
        assert_true(weight_of(&solved, v, CARRIER) == (v >= face.first && v < face.end));
        on_ear += weight_of(&solved, v, EAR);
    }
    assert_true(on_ear > 1);
    rig_free(&solved);
    rig_free(&face.rig);
}

static void a_part_around_its_joint_is_found_whatever_the_name(G_GNUC_UNUSED void **state)
{
    for (const struct solver *const *solver = solvers; *solver; solver++)
        if ((*solver)->template != TEMPLATE_NEEDED)
            assert_carried(face_with("node7", vector(0, 0.6f, 0.27f), 0.27f), *solver);
}

static void an_eye_takes_a_flat_iris_but_no_lash(G_GNUC_UNUSED void **state)
{
    assert_carried(face_with("LeftEye", vector(0, 0.6f, 0.22f), 0.29f), &heat_solver);
}

static void an_eye_takes_its_iris_though_another_joint_is_nearer(G_GNUC_UNUSED void **state)
{
    struct face face = face_with("LeftEye", vector(0, 0.6f, 0.21f), 0.31f);
    for (size_t v = face.first; v < face.end; v++) {
        vec3s small = glms_vec3_lerp(vector(0, 0.6f, 0.31f), position_of(&face.rig, v), 0.05f);
        store_vector(face.rig.positions + 3 * v, small);
    }
    store_vector(face.rig.inverse_binds + 16 * (size_t)EAR + 12, vector(-0.06f, -0.6f, -0.29f));
    assert_carried(face, &heat_solver);
}

static void the_old_weights_tell_a_prop_far_from_its_joint(G_GNUC_UNUSED void **state)
{
    struct face face = face_with("node7", vector(0, 0.6f, 0.1f), 0.9f);
    struct weight_edit edit = weight_edit_start(&face.rig);
    struct blend blend = blend_create(&face.rig);
    for (uint32_t v = 0; v < face.rig.vertex_count; v++) {
        blend_add(&blend, v >= face.first && v < face.end ? CARRIER : v % 2 ? HEAD : EAR, 1);
        weight_edit_set(&edit, &v, 1, &blend);
        blend_clear(&blend);
    }
    weight_edit_finish(&edit);
    blend_free(&blend);
    assert_carried(face, &heat_solver);
}

static void an_eye_without_an_eyeball_gets_nothing(G_GNUC_UNUSED void **state)
{
    for (int under_head = 0; under_head < 2; under_head++) {
        struct face face = face_with("eye.L", vector(0, -0.2f, 0.27f), 0.9f);
        face.end = face.first;
        face.rig.parents[CARRIER] = under_head ? HEAD : EAR;
        assert_carried(face, &heat_solver);
    }
}

static void a_fingernail_is_no_part_of_the_joint_that_marks_the_tip(G_GNUC_UNUSED void **state)
{
    struct face face = face_with("index_04_leaf", vector(0, 0.6f, 0.27f), 0.27f);
    struct rig solved = solve_with(&distance_solver, &face.rig, (struct weight_options){0});
    double on_skin = 0;
    for (size_t v = 0; v < face.first; v++)
        on_skin += weight_of(&solved, v, CARRIER);
    assert_true(on_skin > 1);
    rig_free(&solved);
    rig_free(&face.rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_part_around_its_joint_is_found_whatever_the_name),
        cmocka_unit_test(an_eye_takes_a_flat_iris_but_no_lash),
        cmocka_unit_test(an_eye_takes_its_iris_though_another_joint_is_nearer),
        cmocka_unit_test(the_old_weights_tell_a_prop_far_from_its_joint),
        cmocka_unit_test(an_eye_without_an_eyeball_gets_nothing),
        cmocka_unit_test(a_fingernail_is_no_part_of_the_joint_that_marks_the_tip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
