/* The sentences that end an explanation. Each is said only where its figures support it. */
#ifndef HARNESS_EXPLAIN_REASONS_H
#define HARNESS_EXPLAIN_REASONS_H

#include "harness/explain/explain.h"

/* An array of interned strings. */
GPtrArray *reasons_of(const struct explanation *explanation);

#endif
