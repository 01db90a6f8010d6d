#include "harness/explain/reasons.h"

#include <math.h>

#include "harness/results/timing.h"
#include "support/text.h"

/* A part of the time that is worth a sentence. */
#define NOTABLE_SHARE 0.15
#define NEAR_LIMIT 0.7

/* One instruction stands out with this many times an even share. */
#define OUTSTANDING 5.0

/* A count that is this much larger is worth naming. It explains a gap in time if it makes up this
 * share of it, on a logarithmic scale. */
#define MORE 1.05
#define EXPLAINED_SHARE 0.8

/* About 15 cycles, to judge whether mispredictions could matter. */
#define BRANCH_MISS_NS 5

/* A CPU that gets through this many is not mispredicting much, whatever Valgrind's model says. */
#define BRISK_INSTRUCTIONS_PER_NS 8

/* A loop that reads its mesh and writes its output once has up to about two. */
#define MANY_L1_MISSES 3

#define SAY(...) g_ptr_array_add(sentences, (void *)phrase(__VA_ARGS__))

static double pose_ns(const struct findings *findings)
{
    return findings->profile.shares[STEP_POSE] * findings->result->ns_per_vertex;
}

static void compare_instructions(const struct findings *slow, const struct findings *fast,
                                 double time, GPtrArray *sentences)
{
    double more = findings_instructions(slow), fewer = findings_instructions(fast);
    double work = more / fewer;
    if (isnan(work) || slow->result->keys.workers != fast->result->keys.workers)
        return;
    const char *counts = phrase("%s against %s a vertex", text_figure(more), text_figure(fewer));
    if (work >= pow(time, EXPLAINED_SHARE))
        SAY("It executes %s as many instructions (%s), which is enough to explain that.",
            text_ratio(work), counts);
    else if (work >= MORE)
        SAY("It executes %s as many instructions (%s), and each takes %s as long.",
            text_ratio(work), counts, text_ratio(time / work));
    else
        SAY("The number of instructions does not explain that (%s): each takes %s as long.", counts,
            text_ratio(time / work));
}

static void compare_cases(const struct findings *a, const struct findings *b, GPtrArray *sentences)
{
    bool first_is_slower = a->result->ns_per_vertex > b->result->ns_per_vertex;
    const struct findings *slow = first_is_slower ? a : b, *fast = first_is_slower ? b : a;
    if (a->result->keys.method != b->result->keys.method)
        SAY("One kernel blends linearly and the other dual quaternions, so their jobs differ.");
    if (timing_disturbed(a->result, b->result)) {
        SAY("Other programs disturbed the timings too much to say which kernel is faster.");
        return;
    }
    if (!timing_beats(fast->result, slow->result, INTERLEAVED_FLOOR)) {
        SAY("These timings do not tell %s from %s; `skinlab compare` can resolve 1%%.", a->title,
            b->title);
        return;
    }
    double time = timing_speedup(fast->result, slow->result);
    SAY("%s takes %s as long as %s.", slow->title, text_ratio(time), fast->title);
    compare_instructions(slow, fast, time, sentences);
    double gap = slow->result->ns_per_vertex - fast->result->ns_per_vertex;
    double in_pose = pose_ns(slow) - pose_ns(fast);
    if (in_pose > gap / 2)
        SAY("Most of the difference is in `pose`.");
    else if (isfinite(in_pose) && slow->profile.shares[STEP_PASS] < NOTABLE_SHARE)
        SAY("Most of the difference is in `skin`.");
}

static void describe_steps(const struct findings *findings, GPtrArray *sentences)
{
    const double *shares = findings->profile.shares;
    if (shares[STEP_POSE] >= NOTABLE_SHARE)
        SAY("%s spends %s of its time in `pose`, which no change to `skin` will shorten.",
            findings->title, text_percent(shares[STEP_POSE]));
    if (shares[STEP_PASS] >= NOTABLE_SHARE)
        SAY("%s of the time of %s is the separate pass, which a kernel saves by packing and "
            "bounding in its own loop.",
            text_percent(shares[STEP_PASS]), findings->title);

    const GArray *hits = findings->profile.hits;
    double outside = 0;
    const char *library = NULL;
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        if (strstr(hit->object, "/libc.so") || strstr(hit->object, "/libm.so")) {
            outside += hit->share;
            library = hit->object;
        }
    }
    if (library && outside >= NOTABLE_SHARE)
        SAY("%s spends %s of its time in calls to the C library.", findings->title,
            text_percent(outside));
}

static void describe_misses(const struct findings *findings, GPtrArray *sentences)
{
    double real = per_vertex(findings, findings->result->branch_misses);
    double misses = isnan(real) ? findings->counts.per_vertex[EVENT_BRANCH_MISSES] : real;
    double ns = findings->result->ns_per_vertex * (double)findings->result->keys.workers;
    bool refuted = isnan(real) && findings_instructions(findings) / ns > BRISK_INSTRUCTIONS_PER_NS;
    if (misses * BRANCH_MISS_NS >= NOTABLE_SHARE * ns && !refuted)
        SAY("%s mispredicts %s branches a vertex%s. At about %d ns each, that %s matter.",
            findings->title, text_figure(misses),
            isnan(real) ? " in Valgrind's model, though a real CPU may learn the pattern" : "",
            BRANCH_MISS_NS, isnan(real) ? "could" : "does");
    if (findings->counts.per_vertex[EVENT_L1_MISSES] >= MANY_L1_MISSES)
        SAY("%s misses a first-level cache of 32 KiB %s times a vertex, so its data is large or "
            "scattered.",
            findings->title, text_figure(findings->counts.per_vertex[EVENT_L1_MISSES]));
}

static unsigned widest_lanes(skinlab_isa max_isa)
{
    uint32_t features = skinlab_cpu_features(max_isa);
    return features & SKINLAB_CPU_AVX512 ? 16 : features & SKINLAB_CPU_AVX2 ? 8 : features ? 4 : 1;
}

static bool is_jumped_to(const GArray *code, const struct instruction *instruction)
{
    for (guint i = 0; i < code->len; i++)
        if (instruction_at(code, i)->target == instruction->address)
            return true;
    return false;
}

/* An interrupt is taken after the instruction that held things up. */
static void describe_waits(const struct findings *findings, GPtrArray *sentences)
{
    const GArray *code = findings->loop.instructions;
    const char *slow_kind = NULL;
    double slow_share = 0;
    const struct instruction *worst = NULL;
    for (guint i = 0; code && i + 1 < code->len; i++) {
        const struct instruction *instruction = instruction_at(code, i);
        const char *kind = instruction_slow_kind(instruction);
        if (kind && (!slow_kind || slow_kind == kind)) {
            slow_kind = kind;
            slow_share += instruction[1].share;
        }
        if (!is_jumped_to(code, &instruction[1]) &&
            (!worst || instruction[1].share > worst[1].share))
            worst = instruction;
    }
    if (slow_kind && slow_share >= NOTABLE_SHARE)
        SAY("%s waits for %s during %s of its time.", findings->title, slow_kind,
            text_percent(slow_share));
    else if (worst && worst[1].share >= MAX(NOTABLE_SHARE, OUTSTANDING / code->len))
        SAY("%s spends %s of its time waiting at `%s`%s.", findings->title,
            text_percent(worst[1].share), worst->text,
            *worst->source ? phrase(" (%s)", worst->source) : "");
}

static void describe_loop(const struct findings *findings, GPtrArray *sentences)
{
    const GArray *code = findings->loop.instructions;
    double arithmetic = 0, lanes = 0;
    for (guint i = 0; code && i < code->len; i++) {
        const struct instruction *instruction = instruction_at(code, i);
        double weight = isnan(instruction->runs) ? 1 : instruction->runs;
        unsigned width = instruction_lanes(instruction);
        arithmetic += width ? weight : 0;
        lanes += width * weight;
    }
    unsigned widest = widest_lanes(findings->result->keys.job.max_isa);
    if (arithmetic > 0 && lanes / arithmetic <= widest * 0.6 &&
        !(findings->result->limit_fraction >= NEAR_LIMIT))
        SAY("The arithmetic in the hot loop of %s works on %.2g %s at a time, where this CPU can "
            "do "
            "%u.",
            findings->title, lanes / arithmetic, lanes / arithmetic < 1.05 ? "number" : "numbers",
            widest);
    const struct mca *mca = &findings->mca;
    if (mca->result_waits > mca->unit_waits && mca->cycles >= 1.5 * mca->least_cycles &&
        mca->cycles > 0)
        SAY("In llvm-mca's model, the instructions of %s wait for each other's results: a pass "
            "takes %s cycles, where %s would do.",
            findings->title, text_figure(mca->cycles), text_figure(mca->least_cycles));
}

static void describe_limits(const struct findings *findings, GPtrArray *sentences)
{
    const struct result_case *result = findings->result;
    double above = result->ns_per_vertex / result->floor_ns_per_vertex;
    if (result->limit_fraction >= NEAR_LIMIT)
        SAY("%s runs at %s of this machine's limit, so to gain much it must move fewer bytes or do "
            "less arithmetic.",
            findings->title, text_percent(result->limit_fraction));
    else if (isfinite(result->limit_fraction))
        SAY("%s runs at %s of this machine's limit, so %s what holds it back.", findings->title,
            text_percent(result->limit_fraction),
            result->flops > 0 ? "neither bandwidth nor the peak rate of arithmetic is"
                              : "bandwidth is not");
    else if (isfinite(above))
        SAY("%s takes %s as long as reading and writing each vertex once.", findings->title,
            text_ratio(above));
}

GPtrArray *reasons_of(const struct explanation *explanation)
{
    GPtrArray *sentences = g_ptr_array_new();
    const struct findings *subject = explanation->cases;
    if (explanation->count > 1) {
        compare_cases(&subject[0], &subject[1], sentences);
        subject += timing_beats(subject[0].result, subject[1].result, INTERLEAVED_FLOOR);
    } else {
        double instructions = findings_instructions(subject);
        SAY("%s takes %s ns a vertex%s.", subject->title,
            text_figure(subject->result->ns_per_vertex),
            isnan(instructions) ? "" : phrase(", for %s instructions", text_figure(instructions)));
    }
    if (timing_lost_share(subject->result) > 0)
        SAY("%s had no CPU for %s of its time: other programs ran, or it slept.", subject->title,
            text_percent(timing_lost_share(subject->result)));
    describe_steps(subject, sentences);
    describe_loop(subject, sentences);
    describe_waits(subject, sentences);
    describe_misses(subject, sentences);
    describe_limits(subject, sentences);
    return sentences;
}
