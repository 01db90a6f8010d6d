#include "harness/budget/budget.h"

struct searching {
    struct single *single;
    void (*progress)(const struct question *question, const struct trial *trial);
};

size_t budget_default_traffic(const struct single *single)
{
    const struct case_keys *keys = &single->cases->keys;
    return cache_bytes(single->sweep.topology, keys->job.pin, keys->workers) / 2 * 3;
}

static bool run_trial(void *context, const struct question *question, size_t instances,
                      struct trial *trial, struct error *error)
{
    const struct searching *searching = context;
    if (!trial_run(searching->single, question, instances, trial, error))
        return false;
    searching->progress(question, trial);
    return true;
}

/* Or 0, with the reason. */
static size_t most_that_memory_holds(struct single *single, size_t traffic, struct error *error)
{
    unsigned *instances = &single->group->job.instances;
    for (*instances = axes[AXIS(instances)].most; *instances;
         *instances = *instances / 10 * 9 + *instances % 10 / 2)
        if (single_fits(single, traffic, error))
            break;
    return *instances;
}

bool budget_find(struct single *single, struct budget *budget,
                 void (*progress)(const struct question *question, const struct trial *trial),
                 struct error *error)
{
    if (single->group->job.instances != 1)
        return FAIL(error, "the number of instances is what this command finds: leave it out");
    budget->keys = single->cases->keys;
    budget->most_instances = most_that_memory_holds(single, budget->question.traffic, error);
    if (!budget->most_instances ||
        !search_crowd(&budget->question, budget->most_instances, run_trial,
                      &(struct searching){single, progress}, &budget->answer, error))
        return false;
    const struct trial *shown = budget_trial(budget);
    budget->keys.job.instances = (unsigned)budget->answer.fits.instances;
    budget->keys.workers = shown->workers;
    budget->keys.vertices = shown->vertices;
    return true;
}
