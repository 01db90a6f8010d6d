/* transformer's command line. */
#ifndef HARNESS_CLI_TRANSFORMER_OPTIONS_H
#define HARNESS_CLI_TRANSFORMER_OPTIONS_H

#include "datasets/formats/skin_files.h"

struct options {
    struct skin_files inputs;
    const char *output;
    const char *stats;
    size_t runs;
    const skinlab_kernel *kernel;
    size_t threads;
    size_t cpus; /* that this process may use */
};

/* Exits on --help, and on bad usage. */
struct options options_parse(int argc, char **argv);

/* The exit status once all is printed: 0, or 2 after saying why standard output lost it. */
int status_after_printing(void);

#endif
