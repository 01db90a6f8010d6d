#include "harness/run/estimate.h"

#include <math.h>

#include "datasets/dataset.h"
#include "harness/measure/job_data.h"

/* A bound mesh beside the rig that it came from. The ladder's largest is about this. */
#define BOUND_TO_RIG_BYTES 1.5
#define PROGRAM_BYTES 64e6

/* Rough, since progress scales them by how long the finished groups really took. */
#define LOAD_SECONDS_PER_VERTEX 100e-9
#define VERIFY_SECONDS_PER_VERTEX 50e-9
#define SKIN_SECONDS_PER_VERTEX 15e-9
#define MIN_TIME_OVERSHOOT 1.5

static const struct dataset_estimate *estimate_source(const struct source *source,
                                                      const struct job *job, GHashTable *known,
                                                      struct error *error)
{
    g_autofree char *key =
        g_strdup_printf("%d %d %u %s", job->outputs, job->order, job->morphs, source->name);
    struct dataset_estimate *found = g_hash_table_lookup(known, key), fresh;
    struct dataset_options options = {.clips = source->clips,
                                      .outputs = job->outputs,
                                      .order = job->order,
                                      .morphs = job->morphs};
    if (!found && dataset_estimate(source->spec, options, &fresh, error)) {
        found = g_memdup2(&fresh, sizeof fresh);
        g_hash_table_insert(known, g_steal_pointer(&key), found);
    }
    return found;
}

bool estimate_group(const struct group *group, const struct plan *plan, size_t cases,
                    bool verify_only, GHashTable *known, struct estimate *estimate,
                    struct error *error)
{
    const struct job *job = &group->job;
    double kernels = cases > 1 && !verify_only ? 2 : 1, instances = (double)job->instances;
    double running = 0, loading = 0;
    *estimate = (struct estimate){0};
    for (guint i = 0; i < group->sources->len; i++) {
        const struct dataset_estimate *dataset =
            estimate_source(&g_array_index(group->sources, struct source, i), job, known, error);
        if (!dataset)
            return false;
        size_t vertices = dataset->size.vertices;
        double pose = (double)(dataset->size.joints * sizeof(float[16]));
        running += (double)dataset->bytes * (1 + kernels * BOUND_TO_RIG_BYTES);
        running += (double)outputs_lay_out(vertices, job).bytes;
        /* Each instance has a pose, and a palette for each kernel. */
        running += instances * pose * (1 + kernels);
        loading += (double)dataset->peak_bytes;
        estimate->vertices += vertices;
    }
    estimate->bytes = PROGRAM_BYTES + fmax(running, loading);

    double work = (double)estimate->vertices * instances * (1 + job->outputs);
    double repetition = fmax(plan->min_time * MIN_TIME_OVERSHOOT, work * SKIN_SECONDS_PER_VERTEX);
    double timing = verify_only ? 0 : (double)(plan->repetitions + 1) * repetition;
    estimate->seconds = (double)estimate->vertices * LOAD_SECONDS_PER_VERTEX +
                        (double)cases * (work * VERIFY_SECONDS_PER_VERTEX + timing);
    return true;
}
