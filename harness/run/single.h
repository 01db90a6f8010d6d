/* One job and a kernel or two, for the commands that look closely instead of sweeping. */
#ifndef HARNESS_RUN_SINGLE_H
#define HARNESS_RUN_SINGLE_H

#include "harness/measure/samples.h"
#include "harness/run/sweep.h"
#include "support/watchdog.h"

#define MOST_SINGLE_CASES 2

struct single {
    struct plan *plan;
    struct sweep sweep;
    struct group *group; /* the sweep's only one */
    size_t count;
    const struct planned_case *cases;
    GHashTable *estimates;
    bool finding; /* what failed was a kernel: it was wrong, crashed or hung */
};

/* `kernels` ends in NULL, and takes the place of --kernel. With no dataset it takes `humanoid`.
 * Fails unless that makes one job, and at most `most` cases. Start zeroed, and clear either way. */
bool single_open(struct single *single, struct selection *selection, char **kernels, size_t most,
                 warning_sink *warn, struct error *error);
void single_clear(struct single *single);
typedef struct single Single;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Single, single_clear)

/* Fails if the group's job, as it is now, and `extra` bytes need more memory than there is. */
bool single_fits(const struct single *single, size_t extra, struct error *error);

/* Gets each case bound and verified, in the child. A frame that is wrong fails the run. */
typedef bool single_work(void *context, struct job_data *data, const struct contender *contenders,
                         struct error *error);

/* Runs `work` in a child process. `receive` gets each object that it passes to watchdog_send. */
bool single_run(struct single *single, single_work *work,
                void (*receive)(void *context, const cJSON *message), void *context,
                struct error *error);

/* The kernel's name, with "x4" where it has four workers; safe to print. */
const char *single_title(const struct case_keys *keys);

#endif
