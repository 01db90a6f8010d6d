/* What every solver owes on any mesh: sound weights, whatever the unit, up axis and threads. */
#include "tests/rigging/weights/shapes.h"

#include "datasets/generate/prng.h"
#include "rigging/check/seams.h"
#include "rigging/twins.h"

/* Double-walled, with an open sleeve, a loose part, a fin on an edge, a doubled triangle, flat and
 * collapsed triangles, twins, and a vertex in no triangle. */
static struct rig game_mesh(void)
{
    struct rig rig = empty_rig();
    add_tube(&rig, (struct tube){vector(0, -1, 0), vector(0, 1, 0), 0.2f, 13, false, false});
    add_tube(&rig, (struct tube){vector(0, -0.95f, 0), vector(0, 0.95f, 0), 0.17f, 6, false, true});
    add_tube(&rig, (struct tube){vector(0, 0.1f, 0), vector(0, 0.6f, 0), 0.23f, 3, true, false});
    add_tube(&rig,
             (struct tube){vector(0.6f, 0.7f, 0), vector(0.8f, 0.75f, 0), 0.05f, 1, false, false});
    add_triangle(&rig, 40, 41, add_vertex(&rig, vector(0, -0.7f, -0.5f)));
    add_triangle(&rig, 0, 1, SIDES + 1);
    add_triangle(&rig, 0, SIDES, 2 * SIDES);
    add_triangle(&rig, 5, 5, 6);
    add_triangle(&rig, add_vertex(&rig, position_of(&rig, 100)), 100, 101);
    add_vertex(&rig, vector(-0.5f, 0.3f, 0.2f));
    for (int joint = 0; joint < 6; joint++)
        add_joint(&rig, joint - 1, vector(0.01f, 0.33f * (float)joint - 0.9f, 0.02f));
    add_joint(&rig, 5, vector(0.01f, 0.75f, 0.02f));
    add_joint(&rig, 0, vector(3, -2, 0));
    return rig;
}

/* Scales, and turns y up to z up. */
static void transform(float *points, size_t count, size_t stride, float scale)
{
    for (float *p = points; p < points + count * stride; p += stride)
        store_vector(p, vector(scale * p[0], -scale * p[2], scale * p[1]));
}

static void assert_sound(const struct rig *rig, size_t most)
{
    for (size_t v = 0; v < rig->vertex_count; v++) {
        assert_in_range(rig->influence_offsets[v + 1] - rig->influence_offsets[v], 1, most);
        double sum = 0;
        for (size_t i = rig->influence_offsets[v]; i < rig->influence_offsets[v + 1]; i++) {
            assert_true(rig->influence_weights[i] > 0);
            sum += rig->influence_weights[i];
        }
        ASSERT_BELOW(fabs(sum - 1), 1e-6);
    }
    struct twins twins = twins_find(rig, TOUCH_JOINS);
    assert_int_equal(count_seam_pairs(rig, &twins).count, 0);
    twins_free(&twins);
}

static struct rig plain_template(const struct rig *skeleton)
{
    struct rig rig = empty_rig();
    add_tube(&rig, (struct tube){vector(0, -1, 0), vector(0, 1, 0), 0.21f, 11, false, false});
    for (size_t joint = 0; joint < skeleton->joint_count; joint++)
        add_joint(&rig, skeleton->parents[joint], joint_at(skeleton, joint));
    struct rig template = solve_with(&distance_solver, &rig, (struct weight_options){0});
    rig_free(&rig);
    return template;
}

static void is_sound_and_the_same_at_any_size(void **state)
{
    const struct solver *solver = *state;
    struct rig rig = game_mesh(), template = plain_template(&rig);
    struct weight_options options = {.template = &template, .resolution = 24};
    struct rig solved = solve_with(solver, &rig, options);
    assert_sound(&solved, 4);

    options.crew.threads = 3;
    struct rig threaded = solve_with(solver, &rig, options);
    assert_true(weights_differ(&solved, &threaded).most == 0);
    rig_free(&threaded);

    for (int larger = 0; larger < 2; larger++) {
        struct rig other = game_mesh();
        transform(other.positions, other.vertex_count, 3, larger ? 100 : 0.01f);
        transform(other.inverse_binds + 12, other.joint_count, 16, larger ? 100 : 0.01f);
        struct rig again = solve_with(solver, &other, options);
        ASSERT_BELOW(weights_differ(&solved, &again).most, 2e-3);
        rig_free(&again);
        rig_free(&other);
    }
    rig_free(&solved);
    rig_free(&template);
    rig_free(&rig);
}

/* Triangles between random points of a coarse lattice, so that many coincide or lie flat. */
static void is_sound_on_random_soup(void **state)
{
    for (uint64_t seed = 1; seed <= 12; seed++) {
        struct prng prng = {seed};
        struct rig rig = empty_rig();
        uint32_t joints = 1 + prng_below(&prng, 7), vertices = 8 + prng_below(&prng, 40);
        for (uint32_t i = 0; i < joints + vertices; i++) {
            uint32_t place = prng_below(&prng, seed % 3 ? 64 : 16), y = place / 4 % 4,
                     z = place / 16;
            vec3s point = vector((float)(place % 4), (float)y, (float)z);
            if (i < joints)
                add_joint(&rig, (int32_t)prng_below(&prng, i + 1) - 1, point);
            else
                add_vertex(&rig, point);
        }
        for (uint64_t t = 0; t < 5 * (seed - 1); t++) {
            uint32_t a = prng_below(&prng, vertices), b = prng_below(&prng, vertices);
            add_triangle(&rig, a, b, prng_below(&prng, vertices));
        }
        struct rig template = plain_template(&rig);
        struct weight_options options = {
            .template = &template, .resolution = 8, .max_influences = 1 + seed % 5};
        struct rig solved = solve_with(*state, &rig, options);
        assert_sound(&solved, options.max_influences);
        rig_free(&solved);
        rig_free(&template);
        rig_free(&rig);
    }
}

int main(void)
{
    g_autoptr(GArray) tests = g_array_new(false, false, sizeof(struct CMUnitTest));
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    for (const struct solver *const *solver = solvers; *solver; solver++) {
        struct CMUnitTest pair[] = {
            cmocka_unit_test_prestate(is_sound_and_the_same_at_any_size, (void *)*solver),
            cmocka_unit_test_prestate(is_sound_on_random_soup, (void *)*solver),
        };
        for (size_t i = 0; i < G_N_ELEMENTS(pair); i++) {
            g_autofree char *name = g_strjoin("_", (*solver)->name, pair[i].name, NULL);
            pair[i].name = g_string_chunk_insert(names, name);
            g_array_append_val(tests, pair[i]);
        }
    }
    return _cmocka_run_group_tests("solvers", (void *)tests->data, tests->len, NULL, NULL);
}
