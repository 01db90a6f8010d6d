/* A skeleton from six markers. */
#include "tests/rigging/weights/shapes.h"

#include "datasets/animate/reference.h"
#include "rigging/bind_pose.h"
#include "rigging/fit/fit.h"
#include "rigging/weights/shape/figure.h"

#include <glib/gstdio.h>

static size_t joint_named(const struct rig *rig, const char *name)
{
    struct error error;
    int joint = find_joint(rig, name, &error);
    MUST(joint >= 0);
    return (size_t)joint;
}

/* The markers are where `mesh` has its joints. */
static struct rig fit_template(const struct rig *mesh, const struct rig *template,
                               struct fit_report *report)
{
    static const char *const markers[][2] = {
        {"hips", "Hips"},         {"Head", "Head"},           {"left_wrist", "LeftHand"},
        {"wrist.R", "RightHand"}, {"Left Ankle", "LeftFoot"}, {"r_ankle", "RightFoot"},
    };
    g_autoptr(GString) json = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        vec3s p = joint_at(mesh, joint_named(mesh, markers[i][1]));
        g_string_append_printf(json, "%c\"%s\": [%.9g, %.9g, %.9g]", i ? ',' : '{', markers[i][0],
                               p.x, p.y, p.z);
    }
    g_string_append_c(json, '}');
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_true(g_file_set_contents(path, json->str, -1, NULL));
    struct rig fitted;
    struct error error;
    MUST(rig_fit(mesh, template, path, &fitted, report, &error));
    g_unlink(path);
    fit_report_free(report);
    return fitted;
}

static struct rig fit_to(const struct rig *mesh, struct fit_report *report)
{
    struct rig template = humanoid(2000), fitted = fit_template(mesh, &template, report);
    rig_free(&template);
    return fitted;
}

static void transform(struct rig *rig, vec3s (*move)(vec3s))
{
    for (size_t v = 0; v < rig->vertex_count; v++)
        store_vector(rig->positions + 3 * v, move(position_of(rig, v)));
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        mat4s inverse_bind = glms_translate_make(glms_vec3_negate(move(joint_at(rig, joint))));
        memcpy(rig->inverse_binds + 16 * joint, inverse_bind.raw, sizeof inverse_bind.raw);
    }
}

static vec3s in_centimetres_with_z_up(vec3s p)
{
    return vector(100 * p.x + 30, -100 * p.z, 100 * p.y);
}

static void six_markers_give_back_the_curved_skeleton(G_GNUC_UNUSED void **state)
{
    struct rig mesh = humanoid(3000);
    transform(&mesh, in_centimetres_with_z_up);
    struct fit_report report;
    struct rig fitted = fit_to(&mesh, &report);
    assert_int_equal(report.markers, 6);
    for (size_t joint = 0; joint < mesh.joint_count; joint++)
        ASSERT_BELOW(glms_vec3_distance(joint_at(&fitted, joint), joint_at(&mesh, joint)), 1.5);
    /* The neck is 1.6 cm behind the line from the hips to the head. */
    size_t neck = joint_named(&mesh, "Neck");
    ASSERT_BELOW(glms_vec3_distance(joint_at(&fitted, neck), joint_at(&mesh, neck)), 0.1);
    rig_free(&fitted);
    rig_free(&mesh);
}

static void assert_joints_near(const struct rig *a, const struct rig *b, double distance)
{
    for (size_t joint = 0; joint < a->joint_count; joint++)
        if (!(glms_vec3_distance(joint_at(a, joint), joint_at(b, joint)) < distance))
            fail_msg("%s is %g off", a->joint_names[joint],
                     glms_vec3_distance(joint_at(a, joint), joint_at(b, joint)));
}

static void the_template_fitted_to_itself_is_unchanged(G_GNUC_UNUSED void **state)
{
    struct rig template = humanoid(3000);
    struct fit_report report;
    struct rig fitted = fit_template(&template, &template, &report);
    assert_int_equal(report.clamped, 0);
    for (size_t i = 0; i < 16 * template.joint_count; i++) {
        ASSERT_BELOW(fabsf(fitted.inverse_binds[i] - template.inverse_binds[i]), 1e-4);
        ASSERT_BELOW(fabsf(fitted.pose[i] - template.pose[i]), 1e-4);
    }
    rig_free(&fitted);
    rig_free(&template);
}

static void move_joint(struct rig *rig, const char *name, vec3s by)
{
    float *inverse_bind = rig->inverse_binds + 16 * joint_named(rig, name);
    glm_vec3_sub(inverse_bind + 12, by.raw, inverse_bind + 12);
}

/* As Unreal's skeleton has them: at the height of the hip joints, and towards the back. */
static void low_hips_stay_and_do_not_drag_the_legs(G_GNUC_UNUSED void **state)
{
    struct rig mesh = humanoid(3000);
    move_joint(&mesh, "Hips", vector(0, -0.06f, -0.06f));
    struct fit_report report;
    struct rig fitted = fit_to(&mesh, &report);
    size_t hips = joint_named(&mesh, "Hips");
    ASSERT_BELOW(glms_vec3_distance(joint_at(&fitted, hips), joint_at(&mesh, hips)), 1e-6);
    static const char *const limbs[] = {"LeftUpLeg", "RightLeg", "LeftArm", "RightForeArm"};
    for (size_t i = 0; i < G_N_ELEMENTS(limbs); i++) {
        size_t joint = joint_named(&mesh, limbs[i]);
        ASSERT_BELOW(glms_vec3_distance(joint_at(&fitted, joint), joint_at(&mesh, joint)), 0.015);
    }
    rig_free(&fitted);
    rig_free(&mesh);
}

static vec3s knees_bent(vec3s p)
{
    return vector(p.x, p.y, p.z + 0.04f * fmaxf(0, 1 - fabsf(p.y - 0.5f) / 0.35f));
}

static void knees_are_found_in_the_middle_of_the_leg(G_GNUC_UNUSED void **state)
{
    struct rig mesh = humanoid(3000);
    transform(&mesh, knees_bent);
    struct fit_report report;
    struct rig fitted = fit_to(&mesh, &report);
    assert_joints_near(&fitted, &mesh, 0.012);
    rig_free(&fitted);
    rig_free(&mesh);
}

static vec3s slim_and_hollow_backed(vec3s p)
{
    return vector(0.8f * p.x, p.y, 0.35f * p.z + 0.05f * expf(-40 * (p.y - 1.25f) * (p.y - 1.25f)));
}

static void every_joint_is_inside_a_slim_body(G_GNUC_UNUSED void **state)
{
    struct rig mesh = humanoid(3000);
    transform(&mesh, slim_and_hollow_backed);
    struct fit_report report;
    struct rig fitted = fit_to(&mesh, &report);
    assert_true(report.clamped > 0);
    struct error error;
    g_autoptr(Figure) figure = figure_create(&fitted, NULL, NULL, &error);
    for (size_t joint = 0; joint < mesh.joint_count; joint++)
        if (surface_winding(&figure->surface, figure->bones.positions[joint]) < 0.9)
            fail_msg("%s is outside", mesh.joint_names[joint]);
    rig_free(&fitted);
    rig_free(&mesh);
}

static vec3s arms_lowered(vec3s p)
{
    vec3s shoulder = vector(copysignf(0.175f, p.x), 1.415f, 0);
    float angle = p.y > 1.2f ? -copysignf(0.7f, p.x) * glm_smoothstep(0.13f, 0.26f, fabsf(p.x)) : 0;
    return glms_vec3_add(shoulder,
                         glms_vec3_rotate(glms_vec3_sub(p, shoulder), angle, vector(0, 0, 1)));
}

static void a_clip_for_a_t_pose_plays_on_an_a_pose(G_GNUC_UNUSED void **state)
{
    struct rig mesh = humanoid(3000), original = humanoid(3000);
    transform(&mesh, arms_lowered);
    struct fit_report report;
    struct rig fitted = fit_to(&mesh, &report);
    struct rig solved =
        solve_with(&template_solver, &fitted, (struct weight_options){.template = &original});
    struct error error;
    for (int which = 0; which < 2; which++) {
        struct rig *rig = which ? &solved : &original;
        MUST(animation_sample(rig->animation, rig->animation->clips, 0.4, rig->pose, &error));
        MUST(reference_apply_pose(rig, &error));
    }
    for (size_t v = 0; v < mesh.vertex_count; v++)
        ASSERT_BELOW(glms_vec3_distance(position_of(&solved, v), position_of(&original, v)), 0.05);
    rig_free(&solved);
    rig_free(&fitted);
    rig_free(&original);
    rig_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(six_markers_give_back_the_curved_skeleton),
        cmocka_unit_test(the_template_fitted_to_itself_is_unchanged),
        cmocka_unit_test(low_hips_stay_and_do_not_drag_the_legs),
        cmocka_unit_test(knees_are_found_in_the_middle_of_the_leg),
        cmocka_unit_test(every_joint_is_inside_a_slim_body),
        cmocka_unit_test(a_clip_for_a_t_pose_plays_on_an_a_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
