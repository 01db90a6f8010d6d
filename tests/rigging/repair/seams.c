#include "datasets/generate/prng.h"
#include "tests/rigging/rigs.h"

static double difference_by_hand(const struct rig *rig, size_t a, size_t b)
{
    double weights[65] = {0}, sum = 0;
    for (size_t i = rig->influence_offsets[a]; i < rig->influence_offsets[a + 1]; i++)
        weights[rig->influence_joints[i]] += rig->influence_weights[i];
    for (size_t i = rig->influence_offsets[b]; i < rig->influence_offsets[b + 1]; i++)
        weights[rig->influence_joints[i]] -= rig->influence_weights[i];
    for (size_t joint = 0; joint < G_N_ELEMENTS(weights); joint++)
        sum += fabs(weights[joint]);
    return sum;
}

static uint64_t count_by_brute_force(const struct rig *rig)
{
    double limit = pow(1e-6 * mesh_diagonal(rig), 2);
    uint64_t count = 0;
    for (size_t a = 0; a < rig->vertex_count; a++) {
        for (size_t b = 0; b < a; b++) {
            double between[3];
            for (int k = 0; k < 3; k++)
                between[k] = (double)rig->positions[3 * a + k] - rig->positions[3 * b + k];
            count += vector_dot(between, between) <= limit && difference_by_hand(rig, a, b) > 0.01;
        }
    }
    return count;
}

static size_t weld(struct rig *rig, enum touch_rule rule)
{
    struct twins twins = twins_find(rig, rule);
    size_t changed = weld_weights(rig, &twins, 0);
    twins_free(&twins);
    return changed;
}

static void a_tear_that_stretches_no_edge_is_counted_shown_and_welded(void **state)
{
    (void)state;
    struct rig torn = read_rig("humanoid:vertices=2500,split-seams=100"), rig = copy_rig(&torn);
    assert_true(faults_of(&rig).seams.count > 100);
    assert_int_equal(faults_of(&rig).seams.count, count_by_brute_force(&rig));
    struct strain strain = strain_of(&rig, (struct trial){0});
    assert_true(strain.stretch_max < 1.001 && strain.seam_gap > 0.1);

    size_t welded = weld(&rig, TOUCH_BY_WEIGHTS), changed = 0;
    assert_int_equal(count_by_brute_force(&rig), 0);
    assert_true(strain_of(&rig, (struct trial){0}).seam_gap == 0);
    for (size_t vertex = 0; vertex < rig.vertex_count; vertex++)
        changed += !same_influences(&rig, &torn, vertex);
    assert_int_equal(changed, welded);
    assert_int_equal(weld(&rig, TOUCH_BY_WEIGHTS), 0);
    assert_memory_equal(rig.positions, torn.positions, rig.vertex_count * sizeof(float[3]));
    assert_memory_equal(rig.normals, torn.normals, rig.vertex_count * sizeof(float[3]));
    assert_memory_equal(rig.uvs, torn.uvs, rig.vertex_count * sizeof(float[2]));
    rig_free(&rig);
    rig_free(&torn);
}

/* Clumps about as wide as the tolerance, whose weights differ by about the threshold. */
static void the_count_is_exact_at_the_edge_of_both_tolerances(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        struct rig rig = read_rig("random:vertices=400,joints=2,influences=2");
        struct prng prng = {seed};
        float spread = (float)(seed % 6) * 1e-6f;
        for (size_t vertex = 20; vertex < rig.vertex_count; vertex++) {
            size_t clump = prng_below(&prng, 1 + (uint32_t)seed % 20);
            for (int k = 0; k < 3; k++)
                rig.positions[3 * vertex + k] =
                    rig.positions[3 * clump + k] + prng_between(&prng, -spread, spread);
            float weight = 0.5f + 0.003f * (float)prng_below(&prng, 4);
            rig.influence_weights[2 * vertex] = weight;
            rig.influence_weights[2 * vertex + 1] = 1 - weight;
        }
        assert_true(faults_of(&rig).seams.count > 0);
        assert_int_equal(faults_of(&rig).seams.count, count_by_brute_force(&rig));
        weld(&rig, TOUCH_BY_WEIGHTS);
        assert_int_equal(count_by_brute_force(&rig), 0);
        rig_free(&rig);
    }
}

static void a_crowded_point_counts_past_32_bits(void **state)
{
    (void)state;
    struct rig rig = read_rig("random:vertices=150k,joints=3,influences=1");
    for (size_t vertex = 0; vertex < rig.vertex_count; vertex++) {
        rig.positions[3 * vertex] = rig.positions[3 * vertex + 1] = rig.positions[3 * vertex + 2] =
            1;
        rig.influence_joints[vertex] = (uint16_t)(vertex % 3);
    }
    assert_int_equal(faults_of(&rig).seams.count, 3 * 50000ull * 50000);
    assert_int_equal(weld(&rig, TOUCH_BY_WEIGHTS), 150000);
    assert_int_equal(faults_of(&rig).seams.count, 0);
    rig_free(&rig);
}

static struct rig rigid_mesh(size_t vertices, const float *positions, size_t triangles,
                             const uint32_t *corners)
{
    struct rig rig;
    struct error error;
    assert_true(rig_allocate(
        &rig,
        (struct rig_size){
            .vertices = vertices, .influences = vertices, .triangles = triangles, .joints = 2},
        &error));
    memcpy(rig.positions, positions, vertices * sizeof(float[3]));
    memcpy(rig.triangles, corners, triangles * sizeof(uint32_t[3]));
    for (uint32_t vertex = 0; vertex < vertices; vertex++) {
        rig.influence_offsets[vertex + 1] = vertex + 1;
        rig.influence_joints[vertex] = vertex >= vertices / 2;
        rig.influence_weights[vertex] = 1;
    }
    return rig;
}

static void surfaces_that_only_touch_can_be_kept_apart(void **state)
{
    (void)state;
    struct rig touching[] = {
        /* Two triangles face to face, and two closed tetrahedra tip to tip. */
        rigid_mesh(6, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0}, 2,
                   (uint32_t[]){0, 1, 2, 3, 5, 4}),
        rigid_mesh(
            8, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, -1, 0, 2, 0},
            8,
            (uint32_t[]){0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3, 4, 6, 5, 4, 5, 7, 4, 7, 6, 5, 6, 7})};
    for (size_t i = 0; i < G_N_ELEMENTS(touching); i++) {
        assert_int_equal(weld(&touching[i], TOUCH_PARTS), 0);
        assert_int_equal(faults_of(&touching[i]).seams.count, i ? 0 : 3);
        assert_int_equal(weld(&touching[i], TOUCH_JOINS), i ? 2 : 6);
        rig_free(&touching[i]);
    }
    struct rig torn = read_rig("humanoid:vertices=5k,split-seams=50");
    weld(&torn, TOUCH_PARTS);
    assert_int_equal(faults_of(&torn).seams.count, 0);
    rig_free(&torn);
}

/* Two sheets that meet along the x axis, and are `gap` apart at their far ends. With a positive gap
 * they face each other, as lips do; with a negative one they are the two sides of a cloth. */
static struct rig fold(float gap, const char *second_joint)
{
    struct rig rig =
        rigid_mesh(6, (float[]){0, 0, 0, 1, 0, 0, 0, gap, 1, 0, 0, 0, 1, 0, 0, 0, -gap, 1}, 2,
                   (uint32_t[]){0, 1, 2, 3, 5, 4});
    rig.joint_names =
        g_memdup2((char *[]){g_strdup("Head"), g_strdup(second_joint)}, 2 * sizeof(char *));
    return rig;
}

static void lips_stay_apart_but_cloth_and_armpits_are_welded(void **state)
{
    (void)state;
    struct rig folds[] = {fold(0.2f, "Jaw"), fold(-0.2f, "Jaw"), fold(0, "Jaw"),
                          fold(0.2f, "LeftArm")};
    static const size_t welded[] = {0, 4, 6, 4};
    for (size_t i = 0; i < G_N_ELEMENTS(folds); i++) {
        assert_int_equal(faults_of(&folds[i]).seams.count, welded[i] / 2);
        assert_int_equal(weld(&folds[i], TOUCH_BY_WEIGHTS), welded[i]);
        rig_free(&folds[i]);
    }
}

static void unskinned_meshes_are_welded_to_skin_but_not_to_each_other(void **state)
{
    (void)state;
    struct rig rig = fold(-0.2f, "Shield");
    for (size_t rigid = 3; rigid <= 6; rigid += 3) {
        struct twins twins = twins_of_model(&rig, TOUCH_BY_WEIGHTS, rigid);
        assert_int_equal(count_seam_pairs(&rig, &twins).count, rigid == 3 ? 2 : 0);
        twins_free(&twins);
    }
    rig_free(&rig);
}

/* The middle vertex of each side has triangles all around it, as on two surfaces that touch. */
static void the_inside_of_two_sided_cloth_is_welded(void **state)
{
    (void)state;
    struct rig rig = rigid_mesh(
        8, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, -1, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, -1, -1, 0}, 6,
        (uint32_t[]){0, 1, 2, 0, 2, 3, 0, 3, 1, 4, 6, 5, 4, 7, 6, 4, 5, 7});
    assert_int_equal(weld(&rig, TOUCH_BY_WEIGHTS), 8);
    rig_free(&rig);
}

static void weights_are_compared_as_they_are_skinned(void **state)
{
    (void)state;
    struct rig rig =
        rigid_mesh(4, (float[]){0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0}, 0, (uint32_t[]){0});
    rig.influence_weights[0] = 0.5f; /* the same as its twin, once normalised */
    rig.influence_weights[2] = 0;
    struct rig_faults faults = faults_of(&rig);
    assert_true(faults.seams.count == 1 && faults.weights.unnormalised == 1 &&
                faults.first_unweighted == 2);
    assert_int_equal(weld(&rig, TOUCH_BY_WEIGHTS), 2);
    assert_true(rig.influence_weights[0] == 0.5f && rig.influence_weights[2] == 1);
    rig_free(&rig);
}

static void artists_rigs_have_no_faults(void **state)
{
    (void)state;
    static const char *const paths[] = {"rigs/cesium_man",    "rigs/dragon",    "rigs/fox",
                                        "rigs/kaykit_knight", "rigs/makehuman", "rigs/mannequiny",
                                        "rigs/sintel"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        struct rig rig = read_real_rig(paths[i]);
        struct rig_faults faults = faults_of(&rig);
        assert_int_equal(faults.seams.count + faults.bleed.vertices + faults.scaled_joints, 0);
        rig_free(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tear_that_stretches_no_edge_is_counted_shown_and_welded),
        cmocka_unit_test(the_count_is_exact_at_the_edge_of_both_tolerances),
        cmocka_unit_test(a_crowded_point_counts_past_32_bits),
        cmocka_unit_test(surfaces_that_only_touch_can_be_kept_apart),
        cmocka_unit_test(lips_stay_apart_but_cloth_and_armpits_are_welded),
        cmocka_unit_test(unskinned_meshes_are_welded_to_skin_but_not_to_each_other),
        cmocka_unit_test(the_inside_of_two_sided_cloth_is_welded),
        cmocka_unit_test(weights_are_compared_as_they_are_skinned),
        cmocka_unit_test(artists_rigs_have_no_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
