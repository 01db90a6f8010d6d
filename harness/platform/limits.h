/* The most that this machine can do, as measured, and from it the least time that some work can
 * take. docs/limits.md has the method. */
#ifndef HARNESS_PLATFORM_LIMITS_H
#define HARNESS_PLATFORM_LIMITS_H

#include <cJSON.h>

#include "harness/platform/roofline.h"

struct limits;

struct limits *limits_create(const struct topology *topology);
void limits_free(struct limits *limits);

/* The least nanoseconds that the work can take; NaN if the limits that it needs cannot be measured.
 * Measures those on first use, which takes up to a second and starts workers: call it while nothing
 * else is being timed and no other workers are running. */
double limits_least_ns(struct limits *limits, const struct work *work);

/* Measures again the limits that this work needs, and keeps the better figures. A busy host only
 * ever lowers a limit, so this is the answer to a case that seems to beat one. */
void limits_refine(struct limits *limits, const struct work *work);

/* What has been measured, an entry per worker count and policy. docs/limits.md has the keys. */
cJSON *limits_json(const struct limits *limits);

#endif
