/* What passes and what fails, on vertices made from the reference and then spoilt. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "datasets/dataset.h"
#include "harness/verify/judge.h"

#define VERTEX 77

static struct rig rig;
static struct reference *reference;
static double diagonal;

static struct expected_vertex right_vertex(void)
{
    struct expected_vertex vertex;
    reference_expect(reference, VERTEX, diagonal, &vertex);
    return vertex;
}

static struct written_vertex as_floats(const struct expected_vertex *vertex)
{
    struct written_vertex written = {.vertex = VERTEX};
    for (size_t a = 0; a < ATTRIBUTE_COUNT; a++) {
        const double *value = vertex->value[a];
        memcpy(written.bytes[a], (float[]){(float)value[0], (float)value[1], (float)value[2]},
               XYZ_BYTES);
    }
    return written;
}

/* The 24-byte vertex, with `steps` added to the x of its normal. */
static struct written_vertex as_snorm10(int steps, bool flip_sign)
{
    struct expected_vertex vertex = right_vertex();
    struct written_vertex written = as_floats(&vertex);
    bool negative = (rig.tangents[4 * VERTEX + 3] < 0) != flip_sign;
    for (size_t a = ATTRIBUTE_NORMAL; a < ATTRIBUTE_COUNT; a++) {
        uint32_t word = a == ATTRIBUTE_NORMAL ? 0 : negative ? 3u << 30 : 1u << 30;
        for (int k = 0; k < 3; k++) {
            long value = lround(511 * vertex.value[a][k]) + (a == ATTRIBUTE_NORMAL && !k) * steps;
            word |= ((uint32_t)value & 1023) << 10 * k;
        }
        memcpy(written.bytes[a], &word, sizeof word);
    }
    memcpy(written.bytes[OUTPUT_UV], &(uint32_t){uv_of_vertex(VERTEX)}, sizeof(uint32_t));
    return written;
}

/* An empty `fault` means that it passes. */
static struct judgement expect(struct written_vertex written, skinlab_directions directions,
                               struct tolerance tolerance, const char *fault)
{
    struct outputs outputs =
        outputs_lay_out(rig.vertex_count, &(struct job){.outputs = SKINLAB_OUTPUTS_TANGENTS,
                                                        .layout = LAYOUT_INTERLEAVED,
                                                        .directions = directions,
                                                        .instances = 1});
    struct judgement judgement = {.tolerance = tolerance};
    judge_vertex(&judgement, &outputs, &written, &rig, reference, diagonal);
    struct error reason = {""};
    assert_int_equal(judgement_passes(&judgement, &reason), !*fault);
    if (!strstr(reason.message, fault))
        fail_msg("'%s' lacks '%s'", reason.message, fault);
    return judgement;
}

static void a_lossy_position_hides_no_wrong_normal(G_GNUC_UNUSED void **state)
{
    struct expected_vertex vertex = right_vertex();
    vertex.value[ATTRIBUTE_POSITION][1] += 60 * vertex.tolerance[ATTRIBUTE_POSITION][1];
    expect(as_floats(&vertex), 0, tolerance_of(1, 0), "the position of vertex 77");
    struct judgement lossy = expect(as_floats(&vertex), 0, tolerance_of(100, 0), "");
    assert_float_equal(lossy.errors[ATTRIBUTE_POSITION], 60, 0.1);
    assert_true(lossy.errors[ATTRIBUTE_NORMAL] < 0.01);

    const double scales[] = {0.92, 0.99};
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        struct expected_vertex spoilt = vertex;
        for (int k = 0; k < 3; k++)
            spoilt.value[ATTRIBUTE_NORMAL][k] *= scales[i];
        expect(as_floats(&spoilt), 0, tolerance_of(100, 0), "the normal of vertex 77");
        expect(as_floats(&spoilt), 0, tolerance_of(100, 100), "");
    }
}

static void a_packed_vertex_is_judged_whole(G_GNUC_UNUSED void **state)
{
    const skinlab_directions snorm10 = SKINLAB_DIRECTIONS_SNORM10;
    struct tolerance standard = tolerance_of(1, 0);
    expect(as_snorm10(0, false), snorm10, standard, "");
    expect(as_snorm10(2, false), snorm10, standard, "the normal of vertex 77");
    /* A factor widens the kernel's own error, and not the half step of packing. */
    expect(as_snorm10(12, false), snorm10, tolerance_of(1, 25), "");
    expect(as_snorm10(15, false), snorm10, tolerance_of(1, 25), "the normal of vertex 77");
    expect(as_snorm10(0, false), snorm10, tolerance_of(1, 0.01), "");
    expect(as_snorm10(0, true), snorm10, standard, "the tangent of vertex 77 has a w of");
    struct written_vertex written = as_snorm10(0, false);
    written.bytes[OUTPUT_UV][3] ^= 1;
    expect(written, snorm10, standard, "the uv of vertex 77");
}

static void a_box_must_be_exact(G_GNUC_UNUSED void **state)
{
    struct outputs outputs = outputs_lay_out(2, &(struct job){.instances = 1});
    struct error reason;
    assert_true(pages_create(&outputs.pages, outputs.bytes, &reason));
    memcpy(outputs_at(&outputs, ATTRIBUTE_POSITION, 0, 0), (float[]){1, 5, 3, 4, 2, 6},
           2 * XYZ_BYTES);
    skinlab_box box = {{1, 2, 3}, {4, 5, 6}};
    assert_true(judge_box(&box, &outputs, 0, (struct span){0, 2}, &reason));
    box.max[2] = 6.001f;
    assert_false(judge_box(&box, &outputs, 0, (struct span){0, 2}, &reason));
    assert_non_null(strstr(reason.message, "its box has z"));
    pages_free(&outputs.pages);
}

int main(void)
{
    struct error error;
    struct reference_job job = {.outputs = SKINLAB_OUTPUTS_TANGENTS};
    if (!dataset_load("tube:vertices=200", (struct dataset_options){.outputs = job.outputs}, &rig,
                      ignore_warning, &error))
        return 1;
    reference = reference_create(&rig, rig.pose, job, &error);
    diagonal = reference_diagonal(reference);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lossy_position_hides_no_wrong_normal),
        cmocka_unit_test(a_packed_vertex_is_judged_whole),
        cmocka_unit_test(a_box_must_be_exact),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    reference_free(reference);
    rig_free(&rig);
    return failed;
}
