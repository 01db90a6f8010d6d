/* What a sceptic checks: the machine, the build, the noise, and every case. */
#include <math.h>
#include <string.h>

#include "harness/report/sections.h"
#include "support/quantile.h"

/* Less stolen time than this share moves no median. */
#define NOTABLE_STEAL 0.01

static const char *joined(const cJSON *strings, const char *separator)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const cJSON *item;
    cJSON_ArrayForEach (item, strings) {
        if (cJSON_IsString(item))
            g_string_append_printf(text, "%s%s", text->len ? separator : "", item->valuestring);
    }
    return g_intern_string(text->str);
}

static const char *topology_text(const struct results *results)
{
    static const char *const parts[][2] = {{"packages", "package"},
                                           {"numa_nodes", "NUMA node"},
                                           {"cores", "core"},
                                           {"cpus", "hardware thread"}};
    const cJSON *topology = results_info(results, "machine.topology");
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        double count = member_number(topology, parts[i][0]);
        if (count >= 1 && count < 1e9)
            g_ptr_array_add(items, (void *)text_plural((size_t)count, parts[i][1]));
    }
    if (member_number(topology, "core_kinds") > 1)
        g_ptr_array_add(items, "cores of several kinds");
    if (member_number(topology, "cpu_quota") > 0)
        text_add(items, "a quota of %g CPUs", member_number(topology, "cpu_quota"));
    return text_list(items);
}

static const char *caches_text(const struct results *results)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    const cJSON *cache;
    cJSON_ArrayForEach (cache, results_info(results, "machine.caches")) {
        double sharing = member_number(cache, "num_sharing");
        text_add(items, "L%g %s%s", member_number(cache, "level"),
                 text_bytes(member_number(cache, "size")),
                 sharing > 1 ? phrase(" for %g threads", sharing) : "");
    }
    return text_list(items);
}

static const char *counters_text(const struct results *results)
{
    if (cJSON_IsTrue(results_info(results, "machine.perf_counters.available")))
        return "available";
    return info_text(results, "machine.perf_counters.reason");
}

static struct table *describe(const struct results *results)
{
    const char *facts[][2] = {
        {"CPU", info_text(results, "machine.cpu.model")},
        {"Generation", info_text(results, "machine.cpu.generation")},
        {"Architecture", info_text(results, "machine.cpu.architecture")},
        {"Features", joined(results_info(results, "machine.cpu.features"), " ")},
        {"Topology", topology_text(results)},
        {"Caches", caches_text(results)},
        {"Memory", text_bytes(info_number(results, "machine.memory_bytes"))},
        {"System", info_text(results, "machine.system")},
        {"Virtual machine",
         cJSON_IsTrue(results_info(results, "machine.virtual_machine")) ? "yes" : ""},
        {"Performance counters", counters_text(results)},
        {"Compiler", info_text(results, "compiler")},
        {"Flags", info_text(results, "flags")},
        {"Version", info_text(results, "version")},
        {"Commit", info_text(results, "commit")},
        {"Date", member_text(results->context, "date")},
    };
    struct table *table = TABLE("Property", "Value");
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
        if (*facts[i][1]) {
            table_text(table, facts[i][0]);
            table_text(table, facts[i][1]);
        }
    }
    return table;
}

/* What took time away from the run, or "". */
static const char *interference(const struct results *results)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    double steal = info_number(results, "noise.steal_fraction");
    double throttled = info_number(results, "noise.throttled_seconds");
    if (steal >= NOTABLE_STEAL)
        text_add(items, "%s steal time", text_percent(steal));
    if (throttled > 0)
        text_add(items, "%s s of quota throttling", text_figure(throttled));
    if (info_number(results, "noise.thermal_events") > 0)
        g_ptr_array_add(items, "thermal throttling");
    return text_list(items);
}

/* NaN if no case was repeated. */
static double spread_quantile(const GPtrArray *cases, double fraction)
{
    g_autofree double *spreads = g_new(double, cases->len);
    size_t count = 0;
    for (guint i = 0; i < cases->len; i++)
        if (isfinite(timing_spread(cases->pdata[i])))
            spreads[count++] = timing_spread(cases->pdata[i]);
    return quantile(spreads, count, fraction);
}

static void find_noise(struct document *document, const struct machine *machine)
{
    const struct results *results = machine->results;
    g_autoptr(GString) text = g_string_new(NULL);
    double typical = spread_quantile(results->cases, 0.5);
    if (isfinite(typical))
        g_string_append_printf(text, "A typical case has a spread of %s, and the worst %s.",
                               text_percent(typical),
                               text_percent(spread_quantile(results->cases, 1)));
    else
        g_string_append(text, "The noise is unknown, since no case was repeated.");
    if (*interference(results))
        g_string_append_printf(text, " The run had %s.", interference(results));
    g_string_append_printf(text, " %s", joined(results_info(results, "machine.warnings"), " "));
    document_finding(document, "%s", g_strchomp(text->str));
    const char *alarming = contests_alarm(machine->contests);
    if (*alarming)
        document_warning(document,
                         "The run on %s was too noisy to rely on, with %s. "
                         "Repeat it when the machine is idle.",
                         machine->name, alarming);
}

static const char *shell_word(const char *name)
{
    if (g_regex_match_simple("\\A[A-Za-z0-9_][A-Za-z0-9_.+-]*\\z", name, G_REGEX_RAW, 0))
        return name;
    g_autofree char *quoted = g_shell_quote(name);
    return g_intern_string(quoted);
}

static struct table *list_datasets(const struct results *results)
{
    struct table *table =
        TABLE("Dataset", "Vertices", "Joints", "Mean influences", "Joints per 16 vertices", "Hash");
    const cJSON *dataset;
    cJSON_ArrayForEach (dataset, results_info(results, "datasets")) {
        double vertices = member_number(dataset, "vertices");
        double joints = member_number(dataset, "joints");
        table_text(table, member_text(dataset, "name"));
        table_number(table, vertices, text_count);
        table_number(table, joints, text_count);
        table_number(table, member_number(dataset, "mean_influences"), text_figure);
        table_number(table, member_number(dataset, "joints_per_16"), text_figure);
        table_text(table, member_text(dataset, "hash"));
    }
    return table;
}

void section_machine(struct document *document, const struct machine *machine)
{
    document_section(document, "Noise, machine and build");
    if (machine->results->cases->len > 0)
        find_noise(document, machine);
    document_table(document, describe(machine->results));
    bool surveyed = results_info(machine->results, "survey");
    document_note(document, surveyed ? "To run it again, from the survey's kit/ folder:"
                                     : "To run it again:");
    const struct run *latest = machine->runs->pdata[machine->runs->len - 1];
    for (guint i = 0; i < latest->files->len; i++)
        document_command(document,
                         phrase("skinlab run --repeat %s%s -o %sagain%s.json",
                                surveyed ? "../results/" : "", shell_word(latest->files->pdata[i]),
                                surveyed ? "../" : "", i ? phrase("-%u", i + 1) : ""));
    document_fold(document, "Datasets");
    document_table(document, list_datasets(machine->results));
}

void section_cases(struct document *document, const struct machine *machine)
{
    const GPtrArray *cases = machine->results->cases;
    if (cases->len == 0)
        return;
    bool counted = false;
    for (guint i = 0; i < cases->len; i++)
        counted |= isfinite(case_at(cases, i)->cycles);
    struct table *table = TABLE("Kernel", "Case", "Vertices", "Workers", "ns/vertex", "Spread",
                                "Of limit", "Error", "Bind, ms", "Bytes/vertex", "Choice");
    if (counted) {
        table_add_heading(table, "Cycles/vertex");
        table_add_heading(table, "Instructions/cycle");
    }
    for (guint i = 0; i < cases->len; i++) {
        const struct result_case *result = cases->pdata[i];
        const struct case_keys *keys = &result->keys;
        table_kernel(table, keys->kernel,
                     phrase("%s%s", keys->kernel, result->separate_pass ? PASS_MARK : ""));
        table_text(table, case_about(result, 0));
        table_number(table, (double)keys->vertices, text_count);
        table_number(table, (double)keys->workers, text_whole);
        table_number(table, result->ns_per_vertex, text_figure);
        table_number(table, timing_spread(result), text_percent);
        table_number(table, result->limit_fraction, text_percent);
        table_number(table, result->max_error, text_figure);
        table_number(table, result->bind_ns / 1e6, text_figure);
        table_number(table, result->bytes_per_vertex, text_figure);
        table_text(table, result->choice);
        if (counted) {
            table_number(table, result->cycles * result->ns_per_vertex / result->real_ns,
                         text_figure);
            table_number(table, result->instructions / result->cycles, text_figure);
        }
    }
    document_section(document, "All cases");
    document_fold(document, text_plural(cases->len, "measured case"));
    document_note(
        document,
        "Of limit is the least time that the kernel's own bytes and flops allow on this "
        "machine, as a share of its time. Error is the largest one, as a multiple of the "
        "tolerance. Bind is the one-off cost of preparing the mesh, Bytes/vertex is what the "
        "kernel then holds, and Choice is the code that it picked. A kernel marked † was timed "
        "with a separate pass that packs its directions or finds its box.");
    document_table(document, table);
}

void section_machine_list(struct document *document, const GPtrArray *machines)
{
    struct table *table = TABLE("Machine", "CPU", "Cores", "Caches", "Compiler", "Commit", "Cases",
                                "Typical spread", "Disturbed by");
    g_autoptr(GPtrArray) disturbed = g_ptr_array_new();
    g_autoptr(GHashTable) commits = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < machines->len; i++) {
        const struct machine *machine = machines->pdata[i];
        const struct results *results = machine->results;
        double cores = info_number(results, "machine.topology.cores");
        double spread = spread_quantile(results->cases, 0.5);
        table_text(table, machine->name);
        table_text(table, info_text(results, "machine.cpu.model"));
        table_number(table, cores, text_count);
        table_text(table, caches_text(results));
        table_text(table, info_text(results, "compiler"));
        table_text(table, info_text(results, "commit"));
        table_number(table, results->cases->len, text_whole);
        table_number(table, spread, text_percent);
        table_text(table, interference(results));
        g_hash_table_add(commits, (void *)info_text(results, "commit"));
        const char *trouble = interference(results);
        if (!*trouble)
            trouble = contests_alarm(machine->contests);
        if (*trouble)
            text_add(disturbed, "%s had %s", machine->name, trouble);
    }
    document_section(document, "The machines");
    if (disturbed->len)
        document_warning(document, "Times may be too high on %s: %s.",
                         text_plural(disturbed->len, "machine"), text_list(disturbed));
    if (g_hash_table_size(commits) > 1)
        document_warning(document,
                         "The machines ran %u different commits, so a difference between "
                         "them may be the code's.",
                         g_hash_table_size(commits));
    document_table(document, table);
}
