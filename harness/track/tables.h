/* A history in words, which the terminal and the report both show. */
#ifndef HARNESS_TRACK_TABLES_H
#define HARNESS_TRACK_TABLES_H

#include <stdio.h>

#include "harness/track/history.h"

/* Strings are interned. */
struct history_table {
    const char *title;
    const char *headings; /* as for columns_create */
    GPtrArray *cells;     /* row by row */
};

enum { TABLE_CASES, TABLE_STEPS, TABLE_GAPS, HISTORY_TABLES };

struct history_tables {
    struct history_table tables[HISTORY_TABLES];
    const char *span, *summary;
    const char *cpu_note; /* or NULL */
};

/* The verdicts are those at `end`, an index of a commit. */
struct history_tables history_tables(const struct history *history, int end);
void history_tables_clear(struct history_tables *tables);

void history_print(const struct history *history, int end, FILE *stream);

/* The short hash; for a step that one of several commits made, "BASE..END (3 commits)". */
const char *step_place(const struct history *history, int previous, int commit);

#endif
