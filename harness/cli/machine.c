#include <stdio.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/platform/limits.h"
#include "harness/platform/machine.h"
#include "harness/platform/memory.h"
#include "support/columns.h"
#include "support/text.h"

static const char *text_at(const cJSON *json, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(json, key));
}

static double number_at(const cJSON *json, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(json, key));
}

static void print_cpu(const cJSON *cpu, const cJSON *topology)
{
    printf("CPU        %s", text_at(cpu, "model"));
    if (text_at(cpu, "generation"))
        printf(" (%s)", text_at(cpu, "generation"));
    if (number_at(cpu, "mhz") > 0)
        printf(", %.0f MHz", number_at(cpu, "mhz"));
    printf("\nISA        %s", text_at(cpu, "architecture"));
    const cJSON *feature;
    cJSON_ArrayForEach (feature, cJSON_GetObjectItem(cpu, "features"))
        printf(" %s", feature->valuestring);
    printf("\nTopology   sockets %.0f, NUMA nodes %.0f, cores %.0f, threads %.0f (CPUs %s)\n",
           number_at(topology, "packages"), number_at(topology, "numa_nodes"),
           number_at(topology, "cores"), number_at(topology, "cpus"),
           text_at(topology, "cpu_list"));
}

static void print_machine(const cJSON *machine)
{
    print_cpu(cJSON_GetObjectItem(machine, "cpu"), cJSON_GetObjectItem(machine, "topology"));
    const cJSON *item;
    cJSON_ArrayForEach (item, cJSON_GetObjectItem(machine, "caches")) {
        printf("L%.0f cache   %s for %s\n", number_at(item, "level"),
               text_bytes(number_at(item, "size")),
               text_plural((size_t)number_at(item, "num_sharing"), "thread"));
    }
    printf("Memory     %s, %s available\n", text_bytes(number_at(machine, "memory_bytes")),
           text_bytes((double)memory_available()));
    printf("System     %s\n", text_at(machine, "system"));
    const char *reason = text_at(cJSON_GetObjectItem(machine, "perf_counters"), "reason");
    printf("Counters   %s%s\n", reason ? "none: " : "available", reason ? reason : "");

    cJSON_ArrayForEach (item, cJSON_GetObjectItem(machine, "placement")) {
        printf("%-10s %-8s", item->prev->next ? "" : "Pinning", item->string);
        const cJSON *cpu;
        cJSON_ArrayForEach (cpu, item)
            printf(" %d", cpu->valueint);
        putchar('\n');
    }
    const cJSON *warnings = cJSON_GetObjectItem(machine, "warnings");
    cJSON_ArrayForEach (item, warnings)
        printf("%-10s %s\n", item == warnings->child ? "Noise" : "", item->valuestring);
    if (!warnings->child)
        puts("Noise      no cause found");
}

static void print_limits(const cJSON *limits)
{
    const cJSON *roof, *item;
    cJSON_ArrayForEach (roof, limits) {
        printf("\nWorkers    %.0f\nGflop/s  ", number_at(roof, "workers"));
        cJSON_ArrayForEach (item, cJSON_GetObjectItem(roof, "gflops"))
            printf("  %s %.1f", item->string, item->valuedouble);
        putchar('\n');
        struct columns *table = columns_create("GB/s\t>read\t>write\t>copy\t>best mix");
        cJSON_ArrayForEach (item, cJSON_GetObjectItem(roof, "bandwidth")) {
            columns_cell(table, "  %s", text_at(item, "level"));
            const char *keys[] = {"read", "write", "copy", "best"};
            for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
                columns_cell(table, "%.1f", number_at(item, keys[i]));
        }
        columns_print(table, "", stdout);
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
