/* Machine code as objdump prints it, for x86-64 and AArch64. */
#ifndef HARNESS_EXPLAIN_ASSEMBLY_H
#define HARNESS_EXPLAIN_ASSEMBLY_H

#include <glib.h>
#include <stdint.h>

#include "support/error.h"

/* Strings are interned. */
struct instruction {
    uint64_t address;
    uint64_t target;      /* of a direct jump, or 0 */
    const char *text;     /* as "jne 11a0", without comments and symbols */
    const char *function; /* or the nearest symbol before it */
    const char *source;   /* as "mine.c:12", or "" */
    double share;         /* for the caller: of the kernel's time */
    double runs;          /* the same: per vertex */
};

/* An array of struct instruction, or NULL. An instruction must start at `begin`. */
GArray *assembly_read(const char *object, uint64_t begin, uint64_t end, struct error *error);

/* How many numbers an instruction of floating-point arithmetic works on; 0 for any other. */
unsigned instruction_lanes(const struct instruction *instruction);

/* As "divisions and square roots" or "gathers", for one that takes many cycles; else NULL. */
const char *instruction_slow_kind(const struct instruction *instruction);

#endif
