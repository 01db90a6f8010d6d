/* The sentences of `explain`, from made-up figures. */
#include "harness/explain/reasons.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define REPETITIONS 15

/* Its repetitions scatter by `scatter`, as a share of the time. */
static void add_case(struct explanation *explanation, const char *name, double ns, double scatter,
                     double instructions)
{
    if (!explanation->results)
        explanation->results = results_create();
    struct result_case *result = result_case_create(
        &(struct case_keys){.kernel = name, .vertices = 1, .job = job_default(), .workers = 1});
    result->repetitions = g_new(struct repetition, REPETITIONS);
    for (; result->repetition_count < REPETITIONS; result->repetition_count++) {
        double time =
            ns * (1 + scatter * ((double)result->repetition_count / (REPETITIONS - 1) - 0.5));
        result->repetitions[result->repetition_count] = (struct repetition){1, time, time};
    }
    result_case_summarise(result);
    result->instructions = instructions;
    g_ptr_array_add(explanation->results->cases, result);
    struct findings *findings = &explanation->cases[explanation->count++];
    *findings = (struct findings){.title = name, .result = result};
    findings->profile.shares[STEP_SKIN] = 1;
    findings->profile.hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    counts_clear(&findings->counts);
}

static void add_instruction(struct findings *findings, const char *text, double share)
{
    if (!findings->loop.instructions)
        findings->loop.instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    struct instruction instruction = {
        1 + findings->loop.instructions->len, 0, text, "", "", share, NAN};
    g_array_append_val(findings->loop.instructions, instruction);
}

static bool says(const struct explanation *explanation, const char *words)
{
    g_autoptr(GPtrArray) sentences = reasons_of(explanation);
    for (guint i = 0; i < sentences->len; i++)
        if (strstr(sentences->pdata[i], words))
            return true;
    return false;
}

static void the_slower_kernel_is_named_whichever_comes_first(G_GNUC_UNUSED void **state)
{
    g_auto(Explanation) explanation = {0};
    add_case(&explanation, "quick", 2, 0.01, 10);
    add_case(&explanation, "slow", 6, 0.01, 31);
    assert_true(says(&explanation, "slow takes 3.00× as long as quick"));
    assert_true(says(&explanation, "enough to explain"));
    assert_true(says(&explanation, "difference is in `skin`"));
    ((struct result_case *)explanation.cases[1].result)->instructions = 15;
    assert_true(
        says(&explanation,
             "1.50× as many instructions (15.0 against 10.0 a vertex), and each takes 2.00×"));
    explanation.cases[1].profile.shares[STEP_POSE] = 0.5;
    assert_true(says(&explanation, "difference is in `pose`"));
    assert_true(says(&explanation, "slow spends 50% of its time in `pose`"));
}

static void instructions_are_blamed_only_where_they_differ(G_GNUC_UNUSED void **state)
{
    g_auto(Explanation) explanation = {0};
    add_case(&explanation, "slow", 6, 0.01, 10);
    add_case(&explanation, "quick", 2, 0.01, 10);
    assert_false(says(&explanation, "enough to explain"));
    assert_true(says(&explanation, "does not explain that"));
    assert_false(says(&explanation, "mispredicts"));
    explanation.cases->counts.per_vertex[EVENT_BRANCH_MISSES] = 1;
    assert_true(says(&explanation, "slow mispredicts 1.00 branches a vertex in Valgrind's model"));
    ((struct result_case *)explanation.cases->result)->instructions =
        90; /* leaves no time for it */
    assert_false(says(&explanation, "mispredicts"));
    ((struct result_case *)explanation.cases->result)->branch_misses = 0.5;
    assert_true(says(&explanation, "slow mispredicts 0.500 branches a vertex."));
}

static void noise_is_no_difference(G_GNUC_UNUSED void **state)
{
    g_auto(Explanation) explanation = {0};
    add_case(&explanation, "a", 2, 0.8, 10);
    add_case(&explanation, "b", 2.1, 0.8, 30);
    assert_true(says(&explanation, "do not tell a from b"));
    assert_false(says(&explanation, "as long as"));
}

static void time_that_went_to_other_programs_is_named(G_GNUC_UNUSED void **state)
{
    g_auto(Explanation) explanation = {0};
    add_case(&explanation, "a", 8, 0.01, 10);
    assert_false(says(&explanation, "no CPU"));
    for (size_t i = 0; i < REPETITIONS; i++)
        explanation.cases->result->repetitions[i].cpu_ns = 2;
    assert_true(says(&explanation, "a had no CPU for 75% of its time"));
}

static void only_a_kernel_near_the_limit_is_said_to_be_held_by_it(G_GNUC_UNUSED void **state)
{
    g_auto(Explanation) explanation = {0};
    add_case(&explanation, "a", 2, 0.01, 10);
    ((struct result_case *)explanation.cases->result)->limit_fraction = 0.9;
    assert_true(says(&explanation, "90% of this machine's limit, so to gain much"));
    ((struct result_case *)explanation.cases->result)->limit_fraction = 0.2;
    assert_true(says(&explanation, "20% of this machine's limit, so bandwidth is not"));
}

static void the_loop_is_judged_by_its_instructions(G_GNUC_UNUSED void **state)
{
    g_auto(Explanation) explanation = {0};
    add_case(&explanation, "a", 2, 0.01, NAN);
    add_instruction(explanation.cases, "vdivss %xmm0,%xmm1,%xmm2", 0.1);
    add_instruction(explanation.cases, "mov %rax,%rbx", 0.6);
    add_instruction(explanation.cases, "fmul s0, s1, s2", 0.3);
    assert_true(says(&explanation, "divisions and square roots during 60% of its time"));
    assert_int_equal(says(&explanation, "works on 1 number at a time"),
                     skinlab_cpu_features(SKINLAB_ISA_NATIVE) != 0);
}

static void lanes_are_read_from_either_architecture(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *text;
        unsigned lanes;
    } known[] = {
        {"mulss %xmm0,%xmm1", 1},
        {"addps 0x30(%rax),%xmm0", 4},
        {"vmulpd %ymm0,%ymm1,%ymm2", 4},
        {"vfmadd231ps %zmm0,%zmm1,%zmm2", 16},
        {"fmla v0.4s, v1.4s, v2.s[0]", 4},
        {"fmadd s0, s1, s2, s3", 1},
        {"add $0x4,%rax", 0},
        {"vmovaps %ymm0,(%rax)", 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        assert_int_equal(instruction_lanes(&(struct instruction){.text = known[i].text}),
                         known[i].lanes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_slower_kernel_is_named_whichever_comes_first),
        cmocka_unit_test(instructions_are_blamed_only_where_they_differ),
        cmocka_unit_test(noise_is_no_difference),
        cmocka_unit_test(time_that_went_to_other_programs_is_named),
        cmocka_unit_test(only_a_kernel_near_the_limit_is_said_to_be_held_by_it),
        cmocka_unit_test(the_loop_is_judged_by_its_instructions),
        cmocka_unit_test(lanes_are_read_from_either_architecture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
