#ifndef SUPPORT_QUANTILE_H
#define SUPPORT_QUANTILE_H

#include <stddef.h>

/* Sorts `values`, and interpolates between neighbours: 0.5 gives the median. NaN if there are none.
 */
double quantile(double *values, size_t count, double fraction);

#endif
