/* Embree and LAPACKE, loaded when a solver first needs them. Linked in, they would add 60 MB to
 * every survey runner, and an OpenBLAS behind LAPACKE would start its threads inside every timed
 * process. */
#ifndef RIGGING_LIBRARIES_H
#define RIGGING_LIBRARIES_H

#include "support/error.h"

#include <stddef.h>

struct library_function {
    const char *name;
    void *pointer; /* the address of the function pointer to set */
};

/* For a list of functions, F(name) each: LIBRARY_POINTER declares the members of a struct named
 * `library`, and LIBRARY_FUNCTION the entries that fill them. */
#define LIBRARY_POINTER(name) __typeof__(name) *(name);
#define LIBRARY_FUNCTION(name) {#name, &library.name},

/* `functions` ends in a zeroed entry. Not for use on several threads at once. */
bool library_load(const char *file, const struct library_function *functions, struct error *error);

#endif
