/* The job as engines have it: packed directions, uvs, the box and morph targets, in any mixture. */
#include "tests/kernels/trial.h"

#include "datasets/generate/prng.h"

#include <string.h>

static skinlab_options random_job(struct prng *prng)
{
    skinlab_options job = {.outputs = prng_below(prng, 3)};
    job.normal_rule = prng_below(prng, 3);
    job.directions = prng_below(prng, 3);
    job.bounds = prng_below(prng, 2);
    job.uv_size = 4 * (size_t)prng_below(prng, 3);
    return job;
}

static struct layout random_layout(struct prng *prng)
{
    struct layout layout = {.interleaved = prng_below(prng, 3) > 0};
    layout.stride = prng_below(prng, 4) ? 0 : prng_below(prng, 60);
    layout.misaligned = prng_below(prng, 3) ? 0 : prng_below(prng, 64);
    layout.ends_on_guard = prng_below(prng, 4) == 0;
    layout.unannounced = prng_below(prng, 6) == 0;
    return layout;
}

/* Of the kernels that need the separate passes, one will do: the passes are the same for all. */
static bool is_tried(struct subject subject, struct mesh_shape shape, size_t targets)
{
    if (subject.kernel->method != SKINLAB_METHOD_LINEAR && !shape.rigid)
        return false;
    return subject.kernel->capabilities & SKINLAB_CAN_MORPH ||
           (targets == 0 && strcmp(subject.kernel->name, "padded") == 0);
}

/* In one call; then in two, which must give the same bytes and stop short of the last vertices. */
static void check_job(struct mesh_shape shape, size_t targets, skinlab_options job,
                      struct layout layout, struct prng *prng)
{
    struct rig rig = make_mesh(shape);
    if (shape.seed % 4 == 1)
        put_in_prepared_order(&rig);
    struct dressing dressing =
        (shape.twin_percent == 80 ? dress_smoothly : dress)(&rig, shape.seed, targets);
    for (const struct subject *subject = subjects(); subject->kernel; subject++) {
        if (!is_tried(*subject, shape, targets))
            continue;
        struct trial whole = trial_start_job(*subject, &dressing, job, layout);
        struct trial split = trial_start_job(*subject, &dressing, job, layout);
        size_t end = prng_below(prng, (uint32_t)rig.vertex_count + 1);
        size_t middle = end / 2 / split.bound->granule * split.bound->granule;
        trial_skin(&whole, 0, rig.vertex_count, prng_below(prng, 2));
        trial_skin(&split, middle, end, prng_below(prng, 2));
        trial_skin(&split, 0, middle, prng_below(prng, 2));
        for (int f = 0; f < FIELDS; f++)
            for (size_t v = 0, at = 0; whole.sizes[f] && v < end; v++, at += whole.strides[f])
                assert_memory_equal(whole.firsts[f] + at, split.firsts[f] + at, whole.sizes[f]);
        trial_check(&whole, 0, rig.vertex_count);
        trial_check(&split, 0, end);
        trial_end(&whole);
        trial_end(&split);
    }
    dressing_free(&dressing);
    rig_free(&rig);
}

static void random_jobs_match_the_reference(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct prng prng = {seed};
        struct mesh_shape shape = random_shape(seed, seed % 7 ? 200 : 4000);
        size_t targets = seed % 3 ? 0 : 1 + prng_below(&prng, seed % 2 ? 4 : 70);
        skinlab_options job = random_job(&prng);
        struct layout layout = random_layout(&prng);
        check_job(shape, targets, job, layout, &prng);
    }
}

static void the_24_byte_vertex_is_right_at_every_count_to_70(void **state)
{
    (void)state;
    skinlab_options job = {.outputs = SKINLAB_OUTPUTS_TANGENTS,
                           .directions = SKINLAB_DIRECTIONS_SNORM10,
                           .bounds = 1,
                           .uv_size = 4};
    for (size_t count = 0; count <= 70; count++) {
        struct prng prng = {count};
        struct mesh_shape shape = random_shape(count, 1);
        shape.vertices = count;
        check_job(shape, count % 3, job,
                  (struct layout){.interleaved = true, .ends_on_guard = count % 2}, &prng);
    }
}

/* Each route, from blocks that are written twice or that share their weights. */
static void prepared_twins_are_right_in_every_layout(void **state)
{
    (void)state;
    for (size_t turn = 0; turn < 36; turn++) {
        struct prng prng = {turn};
        struct mesh_shape shape = {4 * turn + 1, 1100, 9, 3, 3, 200, 80, true};
        skinlab_options job = {.outputs = turn % 3, .bounds = turn % 2};
        struct layout layout = {.interleaved = turn / 3 % 3 > 0,
                                .stride = turn / 3 % 3 == 2 ? 40 : 0,
                                .unannounced = turn / 9 % 2};
        check_job(shape, turn / 18 * 3, job, layout, &prng);
    }
}

static void twins_that_targets_move_alike_are_skinned_once(void **state)
{
    (void)state;
    if (!skinlab_cpu_features(SKINLAB_ISA_NATIVE))
        skip();
    struct rig rig = make_mesh((struct mesh_shape){5, 9000, 9, 3, 3, 200, 50, true});
    struct dressing dressing = dress_smoothly(&rig, 5, 6);
    struct subject subject = {skinlab_find_kernel("auto"), SKINLAB_ISA_NATIVE};
    for (skinlab_outputs outputs = 0; outputs <= SKINLAB_OUTPUTS_TANGENTS; outputs++) {
        struct trial trial =
            trial_start_job(subject, &dressing, (skinlab_options){.outputs = outputs},
                            (struct layout){.stride = 12});
        /* Only one vertex in eleven is moved by no target. */
        assert_in_range(chosen(trial.bound, " twins"), 900, 4500);
        trial_skin(&trial, 0, rig.vertex_count, 0);
        trial_check(&trial, 0, rig.vertex_count);
        trial_end(&trial);
    }
    dressing_free(&dressing);
    rig_free(&rig);
}

/* Signs and uvs have strides of 0, and the deltas follow those of a target that is left out. */
static void a_mesh_may_have_plain_arrays_and_start_within_them(void **state)
{
    (void)state;
    enum { VERTICES = 1100 };
    struct rig rig = make_mesh((struct mesh_shape){3, VERTICES, 9, 3, 3, 200, 30, true});
    struct dressing dressing = dress(&rig, 1, 5), plain = dressing;
    assert_true(dressing.weights[0] == 0 && dressing.mesh.morph_offsets[1] > 0);
    assert_non_null(dressing.mesh.tangent_signs);
    plain.weights++;
    plain.mesh.morph_offsets++;
    plain.mesh.morph_count--;

    float signs[VERTICES], uvs[VERTICES];
    for (size_t v = 0; v < VERTICES; v++) {
        signs[v] = rig.tangents[4 * v + 3];
        uvs[v] = ((const float *)dressing.mesh.uvs)[2 * v];
    }
    plain.mesh.tangent_signs = signs;
    plain.mesh.uvs = uvs;
    plain.mesh.tangent_sign_stride = plain.mesh.uv_stride = 0;

    skinlab_options job = {.outputs = SKINLAB_OUTPUTS_TANGENTS,
                           .directions = SKINLAB_DIRECTIONS_SNORM10,
                           .uv_size = 4};
    struct subject subject = {skinlab_find_kernel("auto"), SKINLAB_ISA_NATIVE};
    struct trial trial = trial_start_job(subject, &plain, job, (struct layout){0});
    trial_skin(&trial, 0, VERTICES, 0);
    trial.mesh = dressing.mesh;
    trial_check(&trial, 0, VERTICES);
    trial_end(&trial);
    dressing_free(&dressing);
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_jobs_match_the_reference),
        cmocka_unit_test(the_24_byte_vertex_is_right_at_every_count_to_70),
        cmocka_unit_test(prepared_twins_are_right_in_every_layout),
        cmocka_unit_test(twins_that_targets_move_alike_are_skinned_once),
        cmocka_unit_test(a_mesh_may_have_plain_arrays_and_start_within_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
