/* The property that defines each solver that works from the shape alone. */
#include "tests/rigging/weights/shapes.h"

#include "rigging/weights/algebra/bounded.h"
#include "rigging/weights/shape/figure.h"
#include "rigging/weights/shape/voxels.h"

static const bool first_two[] = {true, true, false, false, false};

/* From y = -1 to 1, with a bone in each half. */
static struct rig two_bone_tube(float radius, uint32_t steps, bool open)
{
    struct rig rig = empty_rig();
    add_tube(&rig, (struct tube){vector(0, -1, 0), vector(0, 1, 0), radius, steps, open, false});
    for (int joint = 0; joint < 3; joint++)
        add_joint(&rig, joint - 1, vector(0, (float)joint - 1, 0));
    return rig;
}

static void distance_has_its_closed_form(G_GNUC_UNUSED void **state)
{
    struct rig rig = two_bone_tube(0.2f, 40, true);
    struct rig solved =
        solve_with(&distance_solver, &rig, (struct weight_options){.joints = first_two});
    for (size_t v = 0; v < rig.vertex_count; v++) {
        double y = position_of(&rig, v).y, near = pow(0.04, -2), far = pow(0.04 + y * y, -2);
        ASSERT_BELOW(fabs(weight_of(&solved, v, y < 0) - far / (near + far)), 1e-5);
    }
    rig_free(&solved);
    rig_free(&rig);
}

static void a_leaf_bone_reaches_along_its_limb(G_GNUC_UNUSED void **state)
{
    struct rig rig = two_bone_tube(0.1f, 40, false);
    rig.joint_count = 2;
    struct error error;
    g_autoptr(Figure) figure = figure_create(&rig, NULL, NULL, &error);
    double tip[3];
    surface_point_back(&figure->surface, figure->bones.list[1].segments->to, tip);
    ASSERT_BELOW(fabs(tip[1] - 0.85), 0.1);
    ASSERT_BELOW(hypot(tip[0], tip[2]), 1e-4);
    rig_free(&rig);
}

static void a_root_outside_the_body_is_no_bone_unless_asked_for(G_GNUC_UNUSED void **state)
{
    struct rig rig = two_bone_tube(0.1f, 4, false);
    rig.joint_count = 0;
    add_joint(&rig, -1, vector(1, -1, 0));
    add_joint(&rig, 0, vector(0, 0, 0));
    struct error error;
    g_autoptr(Figure) usual = figure_create(&rig, NULL, NULL, &error);
    g_autoptr(Figure) asked = figure_create(&rig, NULL, first_two, &error);
    assert_false(joint_is_bone(&usual->bones, 0));
    assert_true(joint_is_bone(&usual->bones, 1) && joint_is_bone(&asked->bones, 0));
    rig_free(&rig);
}

static void voxel_does_not_cross_the_gap_of_a_u(G_GNUC_UNUSED void **state)
{
    struct rig rig = empty_rig();
    add_tube(&rig, (struct tube){vector(0, 0, 0), vector(0, 1, 0), .radius = 0.1f, .steps = 10});
    add_tube(&rig, (struct tube){vector(0.193f, 0, 0), vector(0.193f, 1, 0), .radius = 0.04f,
                                 .steps = 10});
    add_tube(&rig, (struct tube){vector(0, 0.05f, 0), vector(0.193f, 0.05f, 0), .radius = 0.04f,
                                 .steps = 2});
    add_joint(&rig, -1, vector(0, 0.05f, 0));
    add_joint(&rig, -1, vector(0.193f, 0.05f, 0));
    add_joint(&rig, 0, vector(0, 0.95f, 0));
    add_joint(&rig, 1, vector(0.193f, 0.95f, 0));
    size_t facing = 5 * SIDES + SIDES / 4;
    ASSERT_BELOW(glms_vec3_distance(position_of(&rig, facing), vector(0.1f, 0.5f, 0)), 1e-6);

    struct weight_options options = {.joints = first_two, .resolution = 64};
    struct rig straight = solve_with(&distance_solver, &rig, options);
    struct rig inside = solve_with(&voxel_solver, &rig, options);
    ASSERT_BELOW(fabs(weight_of(&straight, facing, 1) - 0.57), 0.01);
    ASSERT_BELOW(weight_of(&inside, facing, 1), 0.002);
    assert_true(weight_of(&inside, facing, 1) > 0); /* a path does lead round */
    rig_free(&straight);
    rig_free(&inside);
    rig_free(&rig);
}

static double solid_cells(struct rig rig)
{
    struct surface surface;
    struct error error;
    MUST(surface_from_rig(&surface, &rig, NULL, &error));
    struct voxels voxels = voxels_create(&surface, 64, 0, 0);
    double count = (double)voxels.count;
    voxels_free(&voxels);
    surface_clear(&surface);
    rig_free(&rig);
    return count;
}

static void voxels_fill_holed_open_and_double_walled_tubes(G_GNUC_UNUSED void **state)
{
    double closed = solid_cells(two_bone_tube(0.4f, 10, false));
    double volume = G_PI * 0.4 * 0.4 * 2 / pow(2.0 / 64, 3);
    assert_in_range(closed, volume, 1.2 * volume);

    struct rig holed = two_bone_tube(0.4f, 10, false), walled = two_bone_tube(0.4f, 10, false);
    memset(holed.triangles + 3 * 2 * 5 * SIDES, 0, 8 * sizeof(uint32_t[3]));
    add_tube(&walled, (struct tube){vector(0, -0.9f, 0), vector(0, 0.9f, 0), 0.3f, 4, false, true});
    ASSERT_BELOW(1 - solid_cells(holed) / closed, 0.02);
    ASSERT_BELOW(1 - solid_cells(two_bone_tube(0.4f, 10, true)) / closed, 0.02);
    assert_true(solid_cells(walled) == closed);
}

static void heat_decays_exponentially_along_a_tube(G_GNUC_UNUSED void **state)
{
    const double radius = 0.2, conductance = 4;
    struct rig rig = two_bone_tube((float)radius, 201, true);
    struct rig solved =
        solve_with(&heat_solver, &rig, (struct weight_options){.joints = first_two});
    /* Just at the joint the bones tie, which rounds the peak off. */
    for (size_t v = 0; v < rig.vertex_count; v++) {
        double y = position_of(&rig, v).y, far = exp(-sqrt(conductance) * fabs(y) / radius) / 2;
        if (fabs(y) < 0.6)
            ASSERT_BELOW(fabs(weight_of(&solved, v, y < 0) / far - 1), 0.02);
    }
    rig_free(&solved);
    rig_free(&rig);
}

static void heat_weights_a_sleeve_that_sees_no_bone(G_GNUC_UNUSED void **state)
{
    struct rig rig = two_bone_tube(0.1f, 20, false);
    size_t sleeve = rig.vertex_count;
    add_tube(&rig, (struct tube){vector(0, -0.8f, 0), vector(0, 0.8f, 0), 0.12f, 16, true, false});
    struct rig solved =
        solve_with(&heat_solver, &rig, (struct weight_options){.joints = first_two});
    ASSERT_BELOW(1 - weight_of(&solved, sleeve, 0), 0.001);
    ASSERT_BELOW(fabs(weight_of(&solved, sleeve + 8 * SIDES, 0) - 0.5), 0.001);
    ASSERT_BELOW(weight_of(&solved, sleeve + 16 * SIDES, 0), 0.001);
    rig_free(&solved);
    rig_free(&rig);
}

static void heat_reaches_the_body_from_a_bone_behind_a_wall(G_GNUC_UNUSED void **state)
{
    struct rig rig = empty_rig();
    add_tube(&rig, (struct tube){vector(0, -1, 0), vector(0, 1, 0), 0.05f, 40, false, false});
    add_joint(&rig, -1, vector(0, -1, 0));
    add_joint(&rig, 0, vector(0, 0.3f, 0));
    add_joint(&rig, 1, vector(0.1f, 0.4f, 0));
    add_joint(&rig, 2, vector(0.1f, 1, 0));
    add_tube(&rig,
             (struct tube){vector(0.1f, 0.33f, 0), vector(0.1f, 1.1f, 0), 0.03f, 4, false, false});
    const bool joints[] = {true, false, true, false};
    struct rig solved = solve_with(&heat_solver, &rig, (struct weight_options){.joints = joints});
    ASSERT_BELOW(weight_of(&solved, 38 * (size_t)SIDES, 0), 0.1);
    rig_free(&solved);
    rig_free(&rig);
}

/* Six bones in a line, in tubes that start at the first `pieces` joints. Returns the least weight
 * that a vertex of that `piece` has on its bone. */
static double least_in_piece(uint32_t pieces, float last_joint, size_t piece)
{
    struct rig rig = empty_rig();
    for (int joint = 0; joint < 6; joint++)
        add_joint(&rig, joint - 1, vector(0, joint < 5 ? (float)joint : last_joint, 0));
    for (uint32_t i = 0; i < pieces; i++)
        add_tube(&rig, (struct tube){vector(0, (float)i, 0),
                                     vector(0, i + 1 < pieces ? (float)i + 1.2f : 6, 0),
                                     0.2f + 0.02f * (float)i, 12, true, false});
    struct rig solved = solve_with(&heat_solver, &rig, (struct weight_options){0});
    double least = 1;
    for (size_t v = 0; v < 13 * (size_t)SIDES; v++)
        least = fmin(least, weight_of(&solved, piece * 13 * SIDES + v, piece));
    rig_free(&solved);
    rig_free(&rig);
    return least;
}

static void heat_bends_a_boot_but_no_piece_of_a_robot(G_GNUC_UNUSED void **state)
{
    ASSERT_BELOW(least_in_piece(2, 5, 0), 0.5);
    assert_true(least_in_piece(6, 5, 0) == 1);
    /* The last piece is mostly its first bone's, but it is all that the last bone has. */
    assert_true(least_in_piece(5, 5.6f, 0) == 1);
    ASSERT_BELOW(least_in_piece(5, 5.6f, 4), 0.5);
}

static void biharmonic_is_a_cubic_between_two_handles(G_GNUC_UNUSED void **state)
{
    struct rig rig = two_bone_tube(0.04f, 20, false);
    rig.joint_count = 0;
    add_joint(&rig, -1, vector(0, -1, 0));
    add_joint(&rig, -1, vector(0, 1, 0));
    struct rig solved =
        solve_with(&biharmonic_solver, &rig, (struct weight_options){.resolution = 64});
    for (size_t v = 0; v < rig.vertex_count; v++) {
        double t = (position_of(&rig, v).y + 1) / 2;
        ASSERT_BELOW(fabs(weight_of(&solved, v, 1) - (3 * t * t - 2 * t * t * t)), 0.01);
    }
    rig_free(&solved);
    rig_free(&rig);
}

/* The largest move that a projected gradient step would make. */
static double kkt_residual(const struct sparse *q, const bool *fixed, const double *x)
{
    double residual = 0;
    for (int i = 0; i < q->size; i++)
        if (!fixed[i])
            residual = MAX(residual, fabs(x[i] - CLAMP(x[i] - sparse_row_times(q, i, x), 0, 1)));
    return residual;
}

static void the_bounded_solve_meets_kkt_where_clamping_does_not(G_GNUC_UNUSED void **state)
{
    enum { SIDE = 24, NODES = SIDE * SIDE };
    struct edge edges[2 * NODES];
    size_t count = 0;
    for (int node = 0; node < NODES; node++) {
        if (node % SIDE)
            edges[count++] = (struct edge){node, node - 1, 1};
        if (node >= SIDE)
            edges[count++] = (struct edge){node, node - SIDE, 1};
    }
    g_autoptr(Sparse) laplacian = sparse_laplacian(NODES, edges, count);
    g_autoptr(Sparse) q = sparse_bilaplacian(laplacian, NULL, 0);
    bool fixed[NODES] = {[250] = true, [253] = true, [400] = true}, unknown[NODES];
    double bounded[NODES] = {[250] = 1}, clamped[NODES] = {[250] = 1};
    for (int node = 0; node < NODES; node++)
        unknown[node] = !fixed[node];

    struct error error;
    MUST(bounded_minimise(q, fixed, bounded, &error));
    ASSERT_BELOW(kkt_residual(q, fixed, bounded), 1e-8);

    g_autoptr(Factor) unbounded = factor_create(q, unknown, &error);
    factor_solve(unbounded, NULL, clamped);
    for (int node = 0; node < NODES; node++)
        clamped[node] = CLAMP(clamped[node], 0, 1);
    assert_true(kkt_residual(q, fixed, clamped) > 0.1);
}

static void biharmonic_constrains_bones_in_one_cell_and_outside(G_GNUC_UNUSED void **state)
{
    struct rig rig = two_bone_tube(0.1f, 20, false);
    rig.joint_count = 0;
    add_joint(&rig, -1, vector(0, -0.9f, 0));
    add_joint(&rig, -1, vector(0, -0.9f, 0));
    add_joint(&rig, -1, vector(0, 1.5f, 0));
    struct rig solved =
        solve_with(&biharmonic_solver, &rig, (struct weight_options){.resolution = 32});
    ASSERT_BELOW(fabs(weight_of(&solved, 0, 0) - 0.5), 0.02);
    ASSERT_BELOW(fabs(weight_of(&solved, 0, 1) - 0.5), 0.02);
    ASSERT_BELOW(1 - weight_of(&solved, 20 * SIDES, 2), 0.02);
    rig_free(&solved);
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_has_its_closed_form),
        cmocka_unit_test(a_leaf_bone_reaches_along_its_limb),
        cmocka_unit_test(a_root_outside_the_body_is_no_bone_unless_asked_for),
        cmocka_unit_test(voxel_does_not_cross_the_gap_of_a_u),
        cmocka_unit_test(voxels_fill_holed_open_and_double_walled_tubes),
        cmocka_unit_test(heat_decays_exponentially_along_a_tube),
        cmocka_unit_test(heat_weights_a_sleeve_that_sees_no_bone),
        cmocka_unit_test(heat_reaches_the_body_from_a_bone_behind_a_wall),
        cmocka_unit_test(heat_bends_a_boot_but_no_piece_of_a_robot),
        cmocka_unit_test(biharmonic_is_a_cubic_between_two_handles),
        cmocka_unit_test(the_bounded_solve_meets_kkt_where_clamping_does_not),
        cmocka_unit_test(biharmonic_constrains_bones_in_one_cell_and_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
