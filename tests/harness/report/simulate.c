/* Writes a simulated result file, for the report's tests and its benchmark. Nothing in it was
 * measured: times follow the model below, so that tests know what a report should find.
 *
 *     simulate FILE MACHINE SWEEPS [CASES]
 *
 * MACHINE is a number, and four in a row share a label. Machine 0 has the model's times; the others
 * are slower by a factor for their label, and odd labels run 512-bit vectors at half speed.
 * SWEEPS is a list such as ladder,sizes or `all`. More datasets fill the file up to CASES. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/results/results.h"
#include "support/text.h"

enum { REPETITIONS = 7, BYTES_PER_VERTEX = 32, L2_BYTES = 1 << 20, L3_BYTES = 32 << 20 };
#define THREAD_OVERHEAD_NS 1000

static const struct kernel {
    const char *name;
    double ns, flops;
} kernels[] = {
    {"naive", 20, 400},     {"aos", 20, 400},
    {"precomputed", 8, 70}, {"padded", 5, 96},
    {"sse", 4, 140},        {"avx2", 2.5, 130},
    {"fma", 2, 130},        {"avx512", 1.6, 150},
    {"block-avx2", 1, 110}, {"block-avx512", 0.6, 125},
    {"ogre", 3, NAN},       {"auto", 0.5, 80},
    {"dq", 9, 120},         {"dq-auto", 0.3, 160},
};

struct simulation {
    struct results *results;
    GHashTable *names;
    GRand *random;
    unsigned kind;
    size_t cores;
};

static double model_ns(const struct simulation *simulation, const struct kernel *kernel,
                       const struct case_keys *keys)
{
    double vertices = case_vertices(keys);
    double bytes = vertices * BYTES_PER_VERTEX;
    double ns = kernel->ns + (bytes > L3_BYTES ? 1 : bytes > L2_BYTES ? 0.25 : 0);
    ns *= 1 + 0.2 * simulation->kind;
    if (simulation->kind % 2 && strstr(kernel->name, "512"))
        ns *= 2;
    if (keys->job.order == ORDER_SHUFFLED && kernel->ns <= 1)
        ns *= 6;
    if (keys->job.max_influences)
        ns *= 0.5 + 0.1 * (double)keys->job.max_influences;
    if (keys->workers > 1)
        ns = ns / pow((double)keys->workers, keys->job.pin == PIN_COMPACT ? 0.5 : 1) +
             THREAD_OVERHEAD_NS / vertices;
    return ns;
}

static void add_case(struct simulation *simulation, const struct kernel *kernel,
                     struct case_keys keys)
{
    keys.kernel = kernel->name;
    keys.method = g_str_has_prefix(kernel->name, "dq") ? "dual-quaternion" : "linear";
    keys.threads_requested = keys.workers;
    keys.dataset = keys.dataset ? keys.dataset : phrase("simulated:vertices=%zu", keys.vertices);
    keys.group = phrase("%s%s", keys.dataset, job_name(&keys.job));
    keys.name = phrase("%s/%s/%zu", keys.kernel, keys.group, keys.workers);
    if (!g_hash_table_add(simulation->names, (void *)keys.name))
        return;

    struct result_case *result = result_case_create(&keys);
    double vertices = (double)(keys.vertices * keys.job.instances);
    double ns = model_ns(simulation, kernel, &keys) * vertices;
    double noise = g_rand_double_range(simulation->random, 0.002, 0.01);
    result->repetition_count = REPETITIONS;
    result->repetitions = g_new(struct repetition, REPETITIONS);
    for (int i = 0; i < REPETITIONS; i++)
        /* No CPU time, so that a test need only edit the wall time. */
        result->repetitions[i] = (struct repetition){100, ns * (1 + noise * (i - 3)), 0};
    result_case_summarise(result);
    result->max_error = g_rand_double_range(simulation->random, 0.005, 0.02);
    result->bytes_per_vertex = result->bytes_read = BYTES_PER_VERTEX - sizeof(float[3]);
    result->working_set = vertices * BYTES_PER_VERTEX;
    result->bytes_read *= vertices;
    result->bytes_written = result->working_set - result->bytes_read;
    result->flops = kernel->flops * vertices;
    result->limit_fraction = kernel->flops / 200 / result->ns_per_vertex;
    result->floor_ns_per_vertex = 0.1;
    g_ptr_array_add(simulation->results->cases, result);
}

static const struct case_keys plain = {.vertices = 20000, .job.instances = 1, .workers = 1};

static void add_group(struct simulation *simulation, struct case_keys keys, bool dual)
{
    for (const struct kernel *kernel = kernels; kernel < kernels + G_N_ELEMENTS(kernels); kernel++)
        if (g_str_has_prefix(kernel->name, "dq") == dual)
            add_case(simulation, kernel, keys);
}

static void add_threads(struct simulation *simulation)
{
    const struct kernel *best = kernels;
    while (strcmp(best->name, "auto") != 0)
        best++;
    struct case_keys keys = plain;
    for (keys.vertices = 1000; keys.vertices <= 64000; keys.vertices *= 2)
        for (keys.workers = 1; keys.workers <= 2; keys.workers++)
            add_case(simulation, best, keys);
    keys = plain;
    keys.job.instances = 1000;
    for (int pin = 0; pin < 2; pin++) {
        keys.job.pin = pin ? PIN_COMPACT : PIN_CORES;
        for (keys.workers = 1; keys.workers <= simulation->cores; keys.workers *= 2)
            add_case(simulation, best, keys);
    }
}

static bool wanted(const char *sweeps, const char *sweep)
{
    return strstr(sweeps, sweep) || strcmp(sweeps, "all") == 0;
}

static void add_sweeps(struct simulation *simulation, const char *sweeps)
{
    struct case_keys keys = plain;
    if (wanted(sweeps, "ladder"))
        add_group(simulation, keys, false);
    if (wanted(sweeps, "dual"))
        add_group(simulation, keys, true);
    for (keys.vertices = 1000; wanted(sweeps, "sizes") && keys.vertices < 20000000;
         keys.vertices *= 4)
        add_group(simulation, keys, false);
    if (wanted(sweeps, "threads"))
        add_threads(simulation);
    if (!wanted(sweeps, "settings"))
        return;
    for (keys = plain; keys.job.instances <= 1000; keys.job.instances *= 10)
        add_group(simulation, keys, false);
    for (keys = plain; keys.job.max_influences <= 3; keys.job.max_influences++)
        add_group(simulation, keys, false);
    keys = plain;
    keys.job.order = ORDER_SHUFFLED;
    add_group(simulation, keys, false);
}

static void describe(const struct simulation *simulation, unsigned machine)
{
    const char *info = phrase(
        "{\"label\": \"simulated-%02u\", \"commit\": \"aaaaaaa\", \"compiler\": \"none\","
        " \"flags\": \"simulated, not measured\", \"noise\": {\"steal_fraction\": %g},"
        " \"survey\": {\"price_per_hour\": %g, \"split\": false},"
        " \"machine\": {\"cpu\": {\"model\": \"Simulated CPU %u\"},"
        "  \"topology\": {\"cores\": %zu, \"cpus\": %zu},"
        "  \"caches\": [{\"level\": 1, \"size\": 49152}, {\"level\": 2, \"size\": %d},"
        "               {\"level\": 3, \"size\": %d}]},"
        " \"limits\": [{\"workers\": 1, \"pin\": \"cores\","
        "  \"gflops\": {\"scalar\": 25, \"avx512\": 250},"
        "  \"bandwidth\": [{\"level\": \"L2\", \"best\": 200},"
        "                  {\"level\": \"memory\", \"best\": 40}]}]}",
        simulation->kind, machine % 16 == 5 ? 0.08 : 0, 0.01 * pow((double)simulation->cores, 1.5),
        simulation->kind, simulation->cores, simulation->cores, L2_BYTES, L3_BYTES);
    g_autoptr(cJSON) json = cJSON_Parse(info);
    const cJSON *item;
    cJSON_ArrayForEach (item, json) {
        results_set_info(simulation->results, item->string, cJSON_Duplicate(item, true));
    }
    cJSON_AddStringToObject(simulation->results->context, "date", "2000-01-01T00:00:00Z");
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("Usage: simulate FILE MACHINE SWEEPS [CASES]\n", stderr);
        return 2;
    }
    unsigned machine = (unsigned)strtoul(argv[2], NULL, 10), kind = machine / 4;
    size_t cases = argc > 4 ? strtoul(argv[4], NULL, 10) : 0;
    g_autoptr(Results) results = results_create();
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(machine);
    struct simulation simulation = {results, names, random, kind, (size_t)4 << kind % 4};
    describe(&simulation, machine);
    add_sweeps(&simulation, argv[3]);
    for (struct case_keys keys = plain; results->cases->len < cases;) {
        keys.vertices++;
        keys.dataset = phrase("simulated-%zu:vertices=%zu", keys.vertices, keys.vertices);
        add_group(&simulation, keys, false);
    }
    if (cases)
        g_ptr_array_set_size(results->cases, (int)cases);
    struct error error;
    if (results_write(results, argv[1], &error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 2;
}
