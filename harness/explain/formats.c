#include "harness/explain/formats.h"

#include <inttypes.h>
#include <math.h>

#include "harness/explain/reasons.h"
#include "harness/results/fields.h"
#include "harness/results/timing.h"
#include "support/columns.h"
#include "support/text.h"

#define MOST_PRINTED_INSTRUCTIONS 200

struct figure {
    const char *key, *label;
    const char *(*text)(double value);
    double value;
};

#define FIGURE_COUNT 17
struct figures {
    struct figure rows[FIGURE_COUNT];
};

static struct figures figures_of(const struct findings *findings)
{
    const struct result_case *result = findings->result;
    const double *shares = findings->profile.shares, *counts = findings->counts.per_vertex;
    /* clang-format off */
    return (struct figures){{
        {"ns_per_vertex", "ns a vertex", text_figure, result->ns_per_vertex},
        {"spread", "spread", text_percent, timing_spread(result)},
        {"pose_share", "time in pose", text_percent, shares[STEP_POSE]},
        {"skin_share", "time in skin", text_percent, shares[STEP_SKIN]},
        {"pass_share", "time in the separate pass", text_percent,
            result->separate_pass ? shares[STEP_PASS] : NAN},
        {"instructions_per_vertex", "instructions a vertex", text_figure,
            findings_instructions(findings)},
        {"loads_per_vertex", "loads a vertex", text_figure, counts[EVENT_LOADS]},
        {"stores_per_vertex", "stores a vertex", text_figure, counts[EVENT_STORES]},
        {"branches_per_vertex", "branches a vertex", text_figure, counts[EVENT_BRANCHES]},
        {"branch_misses_per_vertex", "branch misses a vertex (model)", text_figure,
            counts[EVENT_BRANCH_MISSES]},
        {"l1_misses_per_vertex", "L1 misses a vertex (model)", text_figure, counts[EVENT_L1_MISSES]},
        {"cpu_cycles_per_vertex", "cycles a vertex (CPU)", text_figure,
            per_vertex(findings, result->cycles)},
        {"cpu_instructions_per_vertex", "instructions a vertex (CPU)", text_figure,
            per_vertex(findings, result->instructions)},
        {"cpu_branch_misses_per_vertex", "branch misses a vertex (CPU)", text_figure,
            per_vertex(findings, result->branch_misses)},
        {"cpu_cache_misses_per_vertex", "cache misses a vertex (CPU)", text_figure,
            per_vertex(findings, result->cache_misses)},
        {"limit_fraction", "of the machine's limit", text_percent, result->limit_fraction},
        {"floor_ns_per_vertex", "floor, ns a vertex", text_figure, result->floor_ns_per_vertex},
    }};
    /* clang-format on */
}

static void print_figures(const struct explanation *explanation, FILE *stream)
{
    size_t last = explanation->count - 1;
    const struct findings *cases = explanation->cases;
    const struct figures figures[] = {figures_of(&cases[0]), figures_of(&cases[last])};
    struct columns *table = columns_create(
        phrase(" \t>%s%s", cases[0].title, last ? phrase("\t>%s", cases[last].title) : ""));
    for (size_t row = 0; row < FIGURE_COUNT; row++) {
        if (isnan(figures[0].rows[row].value) && isnan(figures[1].rows[row].value))
            continue;
        columns_cell(table, "%s", figures[0].rows[row].label);
        for (size_t i = 0; i <= last; i++) {
            const struct figure *figure = &figures[i].rows[row];
            columns_cell(table, "%s", isnan(figure->value) ? "-" : figure->text(figure->value));
        }
    }
    columns_print(table, "  ", stream);
    for (size_t i = 0; i <= last; i++)
        if (*cases[i].result->choice)
            fprintf(stream, "  %s chose: %s\n", cases[i].title,
                    text_visible(cases[i].result->choice));
}

static const char *address_at(const struct hot_loop *loop, size_t index)
{
    return phrase("%" PRIx64, instruction_at(loop->instructions, index)->address);
}

static void print_model(const struct findings *findings, FILE *stream)
{
    const struct mca *mca = &findings->mca;
    struct span span = findings->loop.core;
    fprintf(
        stream,
        "  llvm-mca on %s to %s: %s cycles a pass, or %s if no instruction waited for another.\n"
        "  They wait for results in %s of the cycles, and for a unit in %s%s.\n",
        address_at(&findings->loop, span.begin), address_at(&findings->loop, span.end - 1),
        text_figure(mca->cycles), text_figure(mca->least_cycles), text_percent(mca->result_waits),
        text_percent(mca->unit_waits),
        *mca->busiest_unit ? phrase(" (most for %s)", mca->busiest_unit) : "");
}

static void print_loop(const struct findings *findings, FILE *stream)
{
    const GArray *code = findings->loop.instructions;
    fprintf(stream, "\nThe hot %s of %s, in %s: %s, %s of its time\n",
            findings->loop.core.end ? "loop" : "code", findings->title,
            instruction_at(code, 0)->function, text_plural(code->len, "instruction"),
            text_percent(findings->loop.share));
    bool counted = findings->counts.places;
    struct columns *table = columns_create(
        phrase(">time\t%s>address\tinstruction\tsource", counted ? ">runs a vertex\t" : ""));
    for (guint i = 0; i < MIN(code->len, MOST_PRINTED_INSTRUCTIONS); i++) {
        const struct instruction *line = instruction_at(code, i);
        columns_cell(table, "%s", line->share > 0 ? phrase("%.1f%%", 100 * line->share) : "");
        if (counted)
            columns_cell(table, "%s", text_figure(line->runs));
        columns_cell(table, "%s", address_at(&findings->loop, i));
        columns_cell(table, "%s", line->text);
        columns_cell(table, "%s", i && line->source == line[-1].source ? "" : line->source);
    }
    columns_print(table, "  ", stream);
    if (code->len > MOST_PRINTED_INSTRUCTIONS)
        fprintf(stream, "  and %u more, which --json lists\n",
                code->len - MOST_PRINTED_INSTRUCTIONS);
    if (findings->mca.cycles > 0)
        print_model(findings, stream);
}

/* The assembly is long, so it comes first: the figures and the reasons then end on one screen. */
void explanation_print(const struct explanation *explanation, FILE *stream)
{
    const struct case_keys *keys = &explanation->cases->result->keys;
    const char *job = phrase("%s, %zu vertices", text_visible(keys->group), keys->vertices);
    fprintf(stream, "%s\n", job);
    for (size_t i = 0; i < explanation->count; i++)
        if (explanation->cases[i].loop.instructions)
            print_loop(&explanation->cases[i], stream);
    fputc('\n', stream);
    print_figures(explanation, stream);
    fputc('\n', stream);
    g_autoptr(GPtrArray) reasons = reasons_of(explanation);
    for (guint i = 0; i < reasons->len; i++)
        fprintf(stream, "%s\n", (const char *)reasons->pdata[i]);
}

static void add_figure(cJSON *json, const char *key, double value)
{
    if (isfinite(value))
        figure_write(json, key, value);
    else
        cJSON_AddNullToObject(json, key);
}

static cJSON *model_json(const struct findings *findings)
{
    const struct mca *mca = &findings->mca;
    if (!(mca->cycles > 0))
        return cJSON_CreateNull();
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "first", address_at(&findings->loop, findings->loop.core.begin));
    cJSON_AddStringToObject(json, "last", address_at(&findings->loop, findings->loop.core.end - 1));
    add_figure(json, "cycles", mca->cycles);
    add_figure(json, "least_cycles", mca->least_cycles);
    add_figure(json, "result_waits", mca->result_waits);
    add_figure(json, "unit_waits", mca->unit_waits);
    cJSON_AddStringToObject(json, "busiest_unit", mca->busiest_unit);
    return json;
}

static cJSON *loop_json(const struct findings *findings)
{
    const GArray *code = findings->loop.instructions;
    if (!code)
        return cJSON_CreateNull();
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "function", instruction_at(code, 0)->function);
    add_figure(json, "share", findings->loop.share);
    cJSON_AddItemToObject(json, "llvm_mca", model_json(findings));
    cJSON *lines = cJSON_AddArrayToObject(json, "lines");
    for (guint i = 0; i < code->len; i++) {
        const struct instruction *instruction = instruction_at(code, i);
        cJSON *line = cJSON_CreateObject();
        cJSON_AddItemToArray(lines, line);
        cJSON_AddStringToObject(line, "address", address_at(&findings->loop, i));
        cJSON_AddStringToObject(line, "instruction", instruction->text);
        cJSON_AddStringToObject(line, "source", instruction->source);
        add_figure(line, "share", instruction->share);
        add_figure(line, "runs_per_vertex", instruction->runs);
    }
    return json;
}

static cJSON *findings_json(const struct findings *findings)
{
    cJSON *json = cJSON_CreateObject();
    case_keys_to_json(&findings->result->keys, json);
    cJSON_AddStringToObject(json, "choice", findings->result->choice);
    const struct figures figures = figures_of(findings);
    for (size_t row = 0; row < FIGURE_COUNT; row++)
        add_figure(json, figures.rows[row].key, figures.rows[row].value);
    cJSON_AddItemToObject(json, "hot_loop", loop_json(findings));
    return json;
}

static cJSON *sentences_json(const GPtrArray *sentences)
{
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < sentences->len; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(text_visible(sentences->pdata[i])));
    return list;
}

cJSON *explanation_json(const struct explanation *explanation)
{
    cJSON *json = findings_json(&explanation->cases[0]);
    if (explanation->count > 1)
        cJSON_AddItemToObject(json, "other", findings_json(&explanation->cases[1]));
    g_autoptr(GPtrArray) reasons = reasons_of(explanation);
    cJSON_AddItemToObject(json, "reasons", sentences_json(reasons));
    cJSON_AddItemToObject(json, "missing", sentences_json(explanation->gaps));
    return json;
}
