/* An explanation for the terminal, and as JSON. docs/explain.md has the rows and the keys. */
#ifndef HARNESS_EXPLAIN_FORMATS_H
#define HARNESS_EXPLAIN_FORMATS_H

#include <stdio.h>

#include "harness/explain/explain.h"

void explanation_print(const struct explanation *explanation, FILE *stream);
cJSON *explanation_json(const struct explanation *explanation);

#endif
