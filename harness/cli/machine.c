#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/platform/limits.h"
#include "harness/platform/machine.h"
#include "harness/platform/memory.h"
#include "support/columns.h"
#include "support/json.h"
#include "support/text.h"

static void add_row(struct columns *table, const char *name, const char *value)
{
    columns_cell(table, "%s", name);
    columns_cell(table, "%s", value);
}

/* Each string or number of the list, after a space. */
static const char *spaced(const cJSON *list)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const cJSON *item;
    cJSON_ArrayForEach (item, list)
        g_string_append_printf(
            text, " %s", item->valuestring ? item->valuestring : phrase("%d", item->valueint));
    return g_intern_string(text->str);
}

static void add_cpu(struct columns *table, const cJSON *cpu, const cJSON *topology)
{
    const char *generation = member_text(cpu, "generation");
    double mhz = member_number(cpu, "mhz");
    add_row(table, "CPU",
            phrase("%s%s%s", member_text(cpu, "model"),
                   *generation ? phrase(" (%s)", generation) : "",
                   mhz > 0 ? phrase(", %.0f MHz", mhz) : ""));
    add_row(table, "ISA",
            phrase("%s%s", member_text(cpu, "architecture"),
                   spaced(cJSON_GetObjectItem(cpu, "features"))));
    add_row(table, "Topology",
            phrase("sockets %.0f, NUMA nodes %.0f, cores %.0f, threads %.0f (CPUs %s)",
                   member_number(topology, "packages"), member_number(topology, "numa_nodes"),
                   member_number(topology, "cores"), member_number(topology, "cpus"),
                   member_text(topology, "cpu_list")));
}

static void print_machine(const cJSON *machine)
{
    struct columns *table = columns_create("\t");
    add_cpu(table, cJSON_GetObjectItem(machine, "cpu"), cJSON_GetObjectItem(machine, "topology"));
    const cJSON *item;
    cJSON_ArrayForEach (item, cJSON_GetObjectItem(machine, "caches"))
        add_row(table, phrase("L%.0f cache", member_number(item, "level")),
                phrase("%s for %s", text_bytes(member_number(item, "size")),
                       text_plural((size_t)member_number(item, "num_sharing"), "thread")));
    add_row(table, "Memory",
            phrase("%s, %s available", text_bytes(member_number(machine, "memory_bytes")),
                   text_bytes((double)memory_available())));
    add_row(table, "System", member_text(machine, "system"));
    const char *reason = member_text(cJSON_GetObjectItem(machine, "perf_counters"), "reason");
    add_row(table, "Counters", *reason ? phrase("none: %s", reason) : "available");
    cJSON_ArrayForEach (item, cJSON_GetObjectItem(machine, "placement"))
        add_row(table, item->prev->next ? "" : "Pinning",
                phrase("%s:%s", item->string, spaced(item)));
    const cJSON *warnings = cJSON_GetObjectItem(machine, "warnings");
    cJSON_ArrayForEach (item, warnings)
        add_row(table, item == warnings->child ? "Noise" : "", item->valuestring);
    if (!warnings->child)
        add_row(table, "Noise", "no cause found");
    columns_print(table, "", stdout);
}

static void print_limits(const cJSON *limits)
{
    const cJSON *roof, *item;
    cJSON_ArrayForEach (roof, limits) {
        printf("\nWith %s\n  Gflop/s:",
               text_plural((size_t)member_number(roof, "workers"), "worker"));
        cJSON_ArrayForEach (item, cJSON_GetObjectItem(roof, "gflops"))
            printf("  %s %.1f", item->string, item->valuedouble);
        putchar('\n');
        struct columns *table = columns_create("GB/s\t>read\t>write\t>copy\t>best mix");
        cJSON_ArrayForEach (item, cJSON_GetObjectItem(roof, "bandwidth")) {
            columns_cell(table, "%s", member_text(item, "level"));
            for (const char **key = (const char *[]){"read", "write", "copy", "best", NULL}; *key;
                 key++)
                columns_cell(table, "%.1f", member_number(item, *key));
        }
        columns_print(table, "  ", stdout);
    }
}

static cJSON *placement_json(const struct topology *topology)
{
    cJSON *json = cJSON_CreateObject();
    g_autofree int *cpus = g_new(int, topology->cpus);
    for (enum pin_policy policy = PIN_CORES; policy < PIN_NONE; policy++) {
        topology_place(topology, policy, topology->cpus, cpus);
        cJSON_AddItemToObject(json, pin_policy_names[policy],
                              cJSON_CreateIntArray(cpus, (int)topology->cpus));
    }
    return json;
}

/* For 1, 2, 4 ... workers, and for all. Cold work reaches every level. */
static cJSON *measure_limits(const struct topology *topology)
{
    struct limits *limits = limits_create(topology);
    size_t most = topology_max_workers(topology, PIN_CORES);
    for (size_t workers = 1; workers < 2 * most; workers *= 2)
        limits_refine(limits, &(struct work){.cold = true, .workers = MIN(workers, most)});
    cJSON *json = limits_json(limits);
    limits_free(limits);
    return json;
}

int command_machine(int argc, char **argv)
{
    gboolean json = FALSE, limits = FALSE;
    const GOptionEntry flags[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
        {"limits", 0, 0, G_OPTION_ARG_NONE, &limits, "Measure peak flops and bandwidth too", NULL},
        {0},
    };
    cli_parse(
        &(struct usage){.operands = "",
                        .summary = "Topology, ISA, caches, and what makes timings noisy here.",
                        .flags = flags},
        &argc, &argv);
    struct error error;
    struct topology *topology = topology_load(&error);
    if (!topology)
        return cli_error("%s", error.message);
    cJSON *machine = machine_json(topology);
    cJSON_AddItemToObject(machine, "placement", placement_json(topology));
    if (limits)
        cJSON_AddItemToObject(machine, "limits", measure_limits(topology));
    topology_free(topology);
    if (json) {
        cli_print_json(machine);
        return EXIT_FINE;
    }
    print_machine(machine);
    print_limits(cJSON_GetObjectItem(machine, "limits"));
    cJSON_Delete(machine);
    return EXIT_FINE;
}
