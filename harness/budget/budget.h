/* How many characters fit in a frame. docs/budget.md has the method. */
#ifndef HARNESS_BUDGET_BUDGET_H
#define HARNESS_BUDGET_BUDGET_H

#include "harness/budget/search.h"

struct budget {
    struct question question;
    struct case_keys keys;
    size_t most_instances; /* that memory and --instances allow */
    struct answer answer;
};

/* Half as much again as the caches of the single's workers hold. */
size_t budget_default_traffic(const struct single *single);

/* The caller sets the question. `progress` is told of each trial that has ended. */
bool budget_find(struct single *single, struct budget *budget,
                 void (*progress)(const struct question *question, const struct trial *trial),
                 struct error *error);

/* The trial to show: the crowd that fits, or else the one character that does not. */
static inline const struct trial *budget_trial(const struct budget *budget)
{
    return budget->answer.fits.instances ? &budget->answer.fits : &budget->answer.fails;
}

#endif
