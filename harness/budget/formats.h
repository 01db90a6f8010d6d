/* A budget for the terminal, and as JSON. */
#ifndef HARNESS_BUDGET_FORMATS_H
#define HARNESS_BUDGET_FORMATS_H

#include <stdio.h>

#include "harness/budget/budget.h"

void budget_print(const struct budget *budget, FILE *stream);
cJSON *budget_json(const struct budget *budget);

/* As "12 characters: 1.71 ms at p99 of 1000 frames"; interned. */
const char *trial_text(const struct question *question, const struct trial *trial);

#endif
