/* skinlab_prepare: what it promises of the order, and that `auto` gains by it. */
#include "tests/kernels/trial.h"

#include <stdlib.h>
#include <string.h>

static skinlab_order *prepared(const skinlab_mesh *mesh)
{
    skinlab_order *order;
    assert_int_equal(skinlab_prepare(mesh, NULL, &order, NULL), SKINLAB_OK);
    return order;
}

static void check_order(const skinlab_mesh *mesh)
{
    skinlab_order *order = prepared(mesh);
    size_t count = mesh->vertex_count;
    assert_in_range(order->vertex_count, count, count + 15);
    for (size_t vertex = 0; vertex < count; vertex++) {
        assert_in_range(order->remap[vertex], 0, order->vertex_count - 1);
        assert_int_equal(order->sources[order->remap[vertex]], vertex);
    }
    for (size_t vertex = 0; vertex < order->vertex_count; vertex++) {
        uint32_t source = order->sources[vertex];
        assert_in_range(source, 0, count - 1);
        bool is_padding = order->remap[source] != vertex;
        size_t deltas =
            is_padding && mesh->morph_count ? mesh->morph_offsets[mesh->morph_count] : 0;
        for (size_t delta = 0; delta < deltas; delta++)
            assert_int_not_equal(mesh->morph_vertices[delta], source);
    }
    skinlab_release_order(order);
}

static void every_vertex_gets_one_place_and_padding_never_morphs(void **state)
{
    (void)state;
    for (size_t seed = 0; seed < 120; seed++) {
        struct mesh_shape shape = random_shape(seed, 600);
        /* Some are empty, and some longer than the stretch that is sorted at once. */
        shape.vertices = seed < 20 ? seed : seed % 40 == 0 ? 65536 + seed - 40 : shape.vertices;
        struct rig rig = make_mesh(shape);
        struct dressing dressing = dress(&rig, seed, seed % 3 * 4);
        check_order(&dressing.mesh);
        dressing_free(&dressing);
        rig_free(&rig);
    }
}

/* This test also runs for Arm, Windows and WebAssembly. A better order changes the number. */
static void the_order_is_the_same_on_every_cpu(void **state)
{
    (void)state;
    struct rig rig = make_mesh((struct mesh_shape){7, 5003, 60, 4, 5, 40, 30, true});
    struct dressing dressing = dress(&rig, 7, 5);
    skinlab_order *order = prepared(&dressing.mesh);
    uint32_t hash = 0;
    for (size_t vertex = 0; vertex < order->vertex_count; vertex++)
        hash = hash * 1000003u + order->sources[vertex];
    assert_int_equal(hash, 0x92c39fe6);
    skinlab_release_order(order);
    dressing_free(&dressing);
    rig_free(&rig);
}

static void a_prepared_mesh_needs_no_stage_and_skins_twins_once(void **state)
{
    (void)state;
    if (!(skinlab_cpu_features(SKINLAB_ISA_AVX2) & SKINLAB_CPU_AVX2))
        skip();
    struct subject subject = {skinlab_find_kernel("auto"), SKINLAB_ISA_AVX2};
    struct rig rig = make_mesh((struct mesh_shape){8, 4001, 12, 3, 3, 3, 30, true});
    for (int is_prepared = 0; is_prepared < 2; is_prepared++) {
        struct trial positions = trial_start(subject, &rig, 0, 0, (struct layout){.stride = 12});
        struct trial normals = trial_start(subject, &rig, 1, 0, (struct layout){.stride = 12});
        assert_int_equal(chosen(positions.bound, " of 3 windows sorted"), is_prepared ? 0 : 3);
        assert_in_range(chosen(positions.bound, " twins"), 500, 1300);
        assert_int_equal(chosen(normals.bound, "% echo") > 10, is_prepared);
        trial_end(&positions);
        trial_end(&normals);
        put_in_prepared_order(&rig);
    }
    rig_free(&rig);
}

static void a_bad_mesh_gets_no_order(void **state)
{
    (void)state;
    struct rig rig = make_mesh((struct mesh_shape){9, 50, 5, 2, 2, 9, 0, true});
    rig.influence_joints[rig.influence_offsets[49]] = 5;
    skinlab_mesh mesh = rig_mesh(&rig);
    skinlab_order *order;
    skinlab_message message;
    assert_int_equal(skinlab_prepare(&mesh, NULL, &order, &message), SKINLAB_INVALID);
    assert_null(order);
    assert_non_null(strstr(message.text, "vertex 49 names joint 5"));
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_vertex_gets_one_place_and_padding_never_morphs),
        cmocka_unit_test(the_order_is_the_same_on_every_cpu),
        cmocka_unit_test(a_prepared_mesh_needs_no_stage_and_skins_twins_once),
        cmocka_unit_test(a_bad_mesh_gets_no_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
