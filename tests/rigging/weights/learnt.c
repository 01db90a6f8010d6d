/* The property that defines each solver that works from a template or from examples. */
#include "tests/rigging/weights/shapes.h"

#include "datasets/animate/reference.h"
#include "datasets/generate/prng.h"
#include "rigging/bind_pose.h"
#include "rigging/weights/solvers/examples.h"
#include "rigging/weights/solvers/transfer.h"

static void nearest_equals_brute_force(G_GNUC_UNUSED void **state)
{
    struct rig template = humanoid(1500), target = humanoid(1000);
    struct prng prng = {1};
    for (size_t i = 0; i < 3 * target.vertex_count; i++)
        target.positions[i] += prng_between(&prng, -0.03f, 0.03f);
    g_autofree bool *all = memset(g_new(bool, target.joint_count), true, target.joint_count);
    struct rig solved = solve_with(&nearest_solver, &target,
                                   (struct weight_options){.template = &template, .joints = all});
    for (size_t v = 0; v < target.vertex_count; v++) {
        size_t best = 0;
        vec3s point = position_of(&target, v);
        for (size_t other = 1; other < template.vertex_count; other++)
            if (glms_vec3_distance2(point, position_of(&template, other)) <
                glms_vec3_distance2(point, position_of(&template, best)))
                best = other;
        for (size_t joint = 0; joint < target.joint_count; joint++)
            ASSERT_BELOW(fabs(weight_of(&solved, v, joint) - weight_of(&template, best, joint)),
                         2e-4);
    }
    rig_free(&solved);
    rig_free(&target);
    rig_free(&template);
}

static struct rig bare_tube(void)
{
    struct rig rig = empty_rig();
    add_tube(&rig, (struct tube){vector(0, -1, 0), vector(0, 1, 0), 0.3f, 40, true, false});
    for (int joint = 0; joint < 3; joint++)
        add_joint(&rig, joint - 1, vector(0, (float)joint - 1, 0));
    return rig;
}

/* Five rings of the target stand out too far to match, and tilt the normals of the two beside. */
static void template_keeps_matched_rows_and_solves_the_rest(G_GNUC_UNUSED void **state)
{
    struct rig target = bare_tube();
    struct weight_options options = {.joints = (const bool[]){true, true, false}};
    struct rig template = solve_with(&distance_solver, &target, options);
    for (size_t v = 19 * SIDES; v < 24 * SIDES; v++)
        store_vector(target.positions + 3 * v,
                     glms_vec3_mul(position_of(&target, v), vector(1.5f, 1, 1.5f)));
    options.template = &template;
    struct rig solved = solve_with(&template_solver, &target, options);

    struct error error;
    g_autoptr(Figure) figure = figure_create(&target, NULL, NULL, &error);
    g_autoptr(Sparse) laplacian = surface_laplacian(&figure->surface);
    g_autoptr(Sparse) energy =
        sparse_bilaplacian(laplacian, figure->surface.areas, INPAINTING_TENSION);
    g_autofree double *weights = g_new(double, target.vertex_count);
    for (size_t v = 0; v < target.vertex_count; v++)
        weights[v] = weight_of(&solved, v, 1);
    double most_change = 0;
    for (size_t v = 0; v < target.vertex_count; v++) {
        double change = fabs(weights[v] - weight_of(&template, v, 1));
        most_change = MAX(most_change, change);
        if (v < 18 * SIDES || v >= 25 * SIDES)
            ASSERT_BELOW(change, 1e-5);
        else
            ASSERT_BELOW(fabs(sparse_row_times(energy, v, weights) / *sparse_diagonal(energy, v)),
                         1e-6);
    }
    assert_true(most_change > 0.005);
    rig_free(&solved);
    rig_free(&template);
    rig_free(&target);
}

static void rename_joints(struct rig *rig, const char *from, const char *to)
{
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        GString *name = g_string_new(rig->joint_names[joint]);
        g_string_replace(name, from, to, 1);
        free(rig->joint_names[joint]);
        rig->joint_names[joint] = g_string_free(name, false);
    }
}

/* The target is the template itself, with its arms down and other names. */
static void template_follows_another_pose_and_other_names(G_GNUC_UNUSED void **state)
{
    struct rig template = humanoid(2000), target = humanoid(2000);
    struct error error;
    MUST(reference_apply_pose(&target, &error));
    for (size_t joint = 0; joint < target.joint_count; joint++) {
        struct affine pose = affine_load(target.pose + 16 * joint), inverse = affine_inverse(&pose);
        affine_store(&inverse, target.inverse_binds + 16 * joint);
    }
    rename_joints(&target, "UpLeg", "Thigh");
    rename_joints(&target, "ForeArm", "LowerArm");
    rename_joints(&target, "Left", "L_");
    struct weight_options options = {.template = &template};
    struct rig warped = solve_with(&template_solver, &target, options);
    struct rig copied = solve_with(&nearest_solver, &target, options);
    ASSERT_BELOW(weights_differ(&warped, &template).mean, 0.1);
    assert_true(weights_differ(&copied, &template).mean > 0.5);
    rig_free(&warped);
    rig_free(&copied);
    rig_free(&target);
    rig_free(&template);
}

enum { FRAMES = 30 };

static struct affine random_turn(struct prng *prng, vec3s pivot)
{
    vec3s axis;
    for (int k = 0; k < 3; k++)
        axis.raw[k] = prng_between(prng, -1, 1);
    mat4s turn = glms_rotate_at(glms_mat4_identity(), pivot, prng_between(prng, 0.2f, 0.8f), axis);
    return affine_load((const float *)turn.raw);
}

/* Linear skinning of the rig's own weights, in random poses. */
static struct examples *posed_frames(const struct figure *figure)
{
    const struct bones *bones = &figure->bones;
    size_t vertices = figure->surface.vertex_count;
    struct examples *examples = g_new(struct examples, 1);
    *examples = (struct examples){FRAMES, g_new0(vec3s, FRAMES * vertices),
                                  g_new(struct affine, FRAMES * bones->count)};
    struct prng prng = {7};
    for (size_t i = 0; i < FRAMES * bones->count; i++) {
        struct affine *skins = examples->skins + i / bones->count * bones->count;
        uint32_t joint = bones->list[i % bones->count].joint;
        int32_t parent = bones->parents[joint], above = parent < 0 ? -1 : bones->owners[parent];
        struct affine turn = random_turn(&prng, bones->positions[joint]);
        examples->skins[i] = above < 0 ? turn : affine_multiply(&skins[above], &turn);
        for (size_t v = 0; v < vertices; v++) {
            double rest[3], moved[3], weight = weight_of(figure->rig, v, joint);
            vector_load(figure->surface.positions[v].raw, rest);
            affine_apply(&examples->skins[i], rest, 1, moved);
            for (int k = 0; k < 3; k++)
                examples->positions[i / bones->count * vertices + v].raw[k] +=
                    (float)(weight * moved[k]);
        }
    }
    return examples;
}

static double l1_to_own(const struct solver *solver, const struct figure *figure,
                        const struct examples *examples)
{
    struct problem problem = {&figure->surface, &figure->bones, .max_influences = 4,
                              .examples = examples, .crew.threads = 1};
    struct weight_table table;
    struct error error;
    MUST(solver_run(solver, &problem, &table, &error));
    double sum = 0;
    for (size_t v = 0; v < table.vertex_count; v++)
        for (size_t b = 0; b < figure->bones.count; b++)
            sum += fabs(table_weight(&table, v, b) -
                        weight_of(figure->rig, v, figure->bones.list[b].joint));
    g_free(table.influences);
    return sum / (double)figure->surface.vertex_count;
}

static void dem_bones_recovers_hidden_weights_from_30_poses(G_GNUC_UNUSED void **state)
{
    struct rig rig = humanoid(1000);
    struct error error;
    g_autoptr(Figure) figure = figure_create(&rig, NULL, NULL, &error);
    g_autoptr(Examples) examples = posed_frames(figure);
    ASSERT_BELOW(l1_to_own(&dem_bones_solver, figure, examples), 0.005);
    rig_free(&rig);
}

static void dem_bones_finds_the_bones_too(G_GNUC_UNUSED void **state)
{
    struct rig bare = bare_tube();
    struct rig rig =
        solve_with(&distance_solver, &bare,
                   (struct weight_options){.joints = (const bool[]){true, true, false}});
    struct error error;
    g_autoptr(Figure) figure = figure_create(&rig, NULL, NULL, &error);
    g_autoptr(Examples) examples = posed_frames(figure);
    g_clear_pointer(&examples->skins, g_free);
    double from_heat = l1_to_own(&heat_solver, figure, NULL);
    ASSERT_BELOW(l1_to_own(&dem_bones_solver, figure, examples), from_heat / 3);
    rig_free(&rig);
    rig_free(&bare);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nearest_equals_brute_force),
        cmocka_unit_test(template_keeps_matched_rows_and_solves_the_rest),
        cmocka_unit_test(template_follows_another_pose_and_other_names),
        cmocka_unit_test(dem_bones_recovers_hidden_weights_from_30_poses),
        cmocka_unit_test(dem_bones_finds_the_bones_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
