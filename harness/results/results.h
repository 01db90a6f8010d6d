/* The result file, as typed cases. docs/results.md describes every key.
 *
 * Every string here is interned with g_intern_string: it is never NULL or freed, and equal strings
 * are equal pointers. A figure that the file does not have is NaN. */
#ifndef HARNESS_RESULTS_RESULTS_H
#define HARNESS_RESULTS_RESULTS_H

#include <cJSON.h>
#include <glib.h>

#include "harness/plan/case.h"

#define RESULTS_FORMAT 1

/* By enum status, ending in NULL. */
extern const char *const status_names[];

struct repetition {
    size_t iterations;
    double real_ns; /* per iteration */
    double cpu_ns;
};

struct result_case {
    struct case_keys keys;

    enum status status;
    const char *reason;

    size_t repetition_count;
    struct repetition *repetitions;
    /* From the repetitions, by result_case_summarise. `low` and `high` are the quartiles. */
    double real_ns;
    double ns_per_vertex, low_ns_per_vertex, high_ns_per_vertex;

    /* 1, unless memory split the group: then the anchor kernel's time beside this case, over its
     * time as the file has it. */
    double drift;
    double max_error; /* over the standard tolerance, whatever --tolerance admitted */
    double errors[3]; /* the same for positions, normals and tangents */
    double bind_ns;
    double bytes_per_vertex; /* that the bound mesh holds */
    const char *choice;      /* what bind chose, or "" */
    size_t stream;           /* 1 if the kernels were told that the output will not stay in cache */
    size_t separate_pass; /* 1 if the harness packed or bounded after the kernel, timed with it */

    /* Per iteration. */
    double bytes_read, bytes_written, flops;
    double working_set; /* the distinct bytes among those read and written */
    double
        limit_fraction; /* the least time that this kernel's bytes and flops allow, over its time */
    double floor_ns_per_vertex; /* for any kernel: to read and write each vertex once */
    double cycles, instructions, cache_misses, branch_misses;
};

struct results {
    cJSON *context;     /* the file's `context` */
    GPtrArray *cases;   /* of struct result_case: the measured ones, in the file's order */
    GPtrArray *skipped; /* of struct result_case: keys, status and reason only */
};

/* Empty, with a context that holds only the format. */
struct results *results_create(void);
struct results *results_read(const char *path, struct error *error);
struct results *results_from_json(const cJSON *json, struct error *error);
/* Whole or not at all. */
bool results_write(const struct results *results, const char *path, struct error *error);
cJSON *results_to_json(const struct results *results);
void results_free(struct results *results);
typedef struct results Results;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

/* The item at a dotted path below context.skinlab, as "machine.cpu.model"; or NULL. */
cJSON *results_info(const struct results *results, const char *path);
/* Sets one key of context.skinlab, and takes the item. */
void results_set_info(struct results *results, const char *key, cJSON *item);
/* The entry of context.skinlab.datasets with that name, or NULL. */
cJSON *results_dataset(const struct results *results, const char *name);
/* Fails if one of `datasets`, an array of such entries, has another hash in `results`. */
bool results_check_datasets(const struct results *results, const cJSON *datasets,
                            struct error *error);

/* Fails, naming the difference, unless both come from one kind of machine. */
bool results_check_machine(const struct results *first, const struct results *second,
                           struct error *error);

/* Moves the cases of `from` into `into`, and always frees `from`. A case whose name `into` has
 * already is dropped. Of the context, `into` gains the keys it lacks, and the datasets, placements,
 * limits and noise of both; it is partial if either is, and no longer a shard. Fails, moving
 * nothing, if the two come from unlike machines or builds, or give one dataset two hashes. */
bool results_merge(struct results *into, struct results *from, struct error *error);

/* With no figures, and the status "measured". */
struct result_case *result_case_create(const struct case_keys *keys);
void result_case_free(struct result_case *result);
/* Says why it is not measured, in words that may be a plugin's. Returns false. */
bool result_case_skip(struct result_case *result, enum status status, const char *reason);
void result_case_summarise(struct result_case *result);

void case_keys_to_json(const struct case_keys *keys, cJSON *object);

#endif
