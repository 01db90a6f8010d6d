/* The machines of a survey, from `--hosts`. */
#ifndef HARNESS_SURVEY_HOSTS_H
#define HARNESS_SURVEY_HOSTS_H

#include <glib.h>

#include "support/error.h"

#define MOST_HOSTS 1000

/* Strings are interned. */
struct host {
    const char *login; /* [user@]name[:port], a Slurm node, or ":" for this machine */
    const char *name;  /* without the user, and fit for a file name */
    const char *label; /* or "" */
    double price;      /* per hour; 0 for none */
};

/* An array of struct host, from names between commas or from the path of a CSV file, as
 * docs/surveys.md describes them. */
GArray *hosts_parse(const char *list, struct error *error);

/* Fails on a login that a shell could mistake, or that the array has already. */
bool hosts_add(GArray *hosts, const char *login, const char *label, double price,
               struct error *error);

#endif
