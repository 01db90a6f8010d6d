#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#include "harness/platform/limits.h"

static const struct level first = {.bandwidth = {100, 100, 100, 100, 100, 75, 50}};
static const struct level memory = {
    .above = 1000, .probe = 11000, .bandwidth = {10, 10, 10, 12, 16, 12, 8}};

static double least(const struct level *level, double read, double written, double working_set)
{
    return roofline_level_ns(
        level,
        &(struct work){.bytes_read = read, .bytes_written = written, .working_set = working_set});
}

static void the_first_level_carries_every_byte(G_GNUC_UNUSED void **state)
{
    assert_float_equal(least(&first, 5000, 0, 10), 50, 1e-4);
    assert_float_equal(least(&first, 0, 5000, 10), 100, 1e-4);
    assert_float_equal(least(&first, 0, 0, 0), 0, 0);
}

static void a_huge_working_set_gets_the_bandwidth_of_its_mix(G_GNUC_UNUSED void **state)
{
    assert_float_equal(least(&memory, 16000, 16000, 32000), 2000, 1e-2);
    assert_float_equal(least(&memory, 28000, 8000, 36000), 3600, 1e-2);
    /* Copying is the faster neighbour, but reads no faster than 10. */
    assert_float_equal(least(&memory, 19000, 10000, 29000), 1900, 1e-2);
}

static void only_what_the_caches_cannot_keep_comes_from_memory(G_GNUC_UNUSED void **state)
{
    assert_false(roofline_reaches(&memory, &(struct work){.working_set = 1000}));
    assert_true(roofline_reaches(&memory, &(struct work){.working_set = 1001}));
    assert_float_equal(least(&memory, 1000, 0, 1000), 0, 1e-4);
    assert_float_equal(least(&memory, 2000, 0, 2000), 110, 1e-3);
}

static void a_crowd_reads_its_mesh_from_memory_at_most_once(G_GNUC_UNUSED void **state)
{
    assert_float_equal(least(&memory, 1e6, 80000, 80100), 10000, 1e-1);
}

static void cold_input_comes_from_memory_however_small(G_GNUC_UNUSED void **state)
{
    struct work work = {.bytes_read = 200, .bytes_written = 100, .working_set = 300, .cold = true};
    assert_true(roofline_reaches(&memory, &work));
    assert_float_equal(roofline_level_ns(&memory, &work), 20, 1e-4);
}

static void each_loop_writes_its_written_streams_and_nothing_else(G_GNUC_UNUSED void **state)
{
    enum { LENGTH = 3 * CHUNK_BYTES, FLOATS = LENGTH / sizeof(float) };
    for (size_t i = 0; peaks_loops(i); i++) {
        for (int way = 0; way < 4; way++) {
            _Alignas(64) float buffer[5 * FLOATS] = {0};
            peaks_loops(i)->move(&(struct streams){(char *)buffer, LENGTH, 2, 2, way & 1, way & 2},
                                 1);
            for (size_t at = 0; at < 5 * FLOATS; at++)
                assert_int_equal(buffer[at], at >= 2 * FLOATS && at < 4 * FLOATS);
        }
    }
}

static int levels_measured(const struct limits *limits)
{
    cJSON *json = limits_json(limits);
    int count = cJSON_GetArraySize(cJSON_GetObjectItem(json->child, "bandwidth"));
    cJSON_Delete(json);
    return count;
}

static void limits_are_measured_as_needed_and_only_ever_rise(G_GNUC_UNUSED void **state)
{
    g_setenv("HWLOC_SYNTHETIC", "l1d:1(size=32768) core:1 pu:1", TRUE);
    struct error error;
    struct topology *topology = topology_load(&error);
    struct limits *limits = limits_create(topology);
    struct work work = {.flops = 1e6, .working_set = 100, .workers = 1};
    double native = limits_least_ns(limits, &work);
    assert_true(native > 0 && isfinite(native));
    assert_int_equal(levels_measured(limits), 1);

    work.flops *= 2;
    assert_true(limits_least_ns(limits, &work) == 2 * native);
    work.isa = SKINLAB_ISA_SCALAR;
    double scalar = limits_least_ns(limits, &work);
    assert_true(scalar >= 2 * native);

    limits_refine(limits, &(struct work){.cold = true, .workers = 1});
    assert_int_equal(levels_measured(limits), 2);
    assert_true(limits_least_ns(limits, &work) <= scalar);
    limits_free(limits);
    topology_free(topology);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_level_carries_every_byte),
        cmocka_unit_test(a_huge_working_set_gets_the_bandwidth_of_its_mix),
        cmocka_unit_test(only_what_the_caches_cannot_keep_comes_from_memory),
        cmocka_unit_test(a_crowd_reads_its_mesh_from_memory_at_most_once),
        cmocka_unit_test(cold_input_comes_from_memory_however_small),
        cmocka_unit_test(each_loop_writes_its_written_streams_and_nothing_else),
        cmocka_unit_test(limits_are_measured_as_needed_and_only_ever_rise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
