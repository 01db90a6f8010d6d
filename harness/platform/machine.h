/* The machine as JSON; docs/machine.md lists the keys. It holds no host name, user name or path. */
#ifndef HARNESS_PLATFORM_MACHINE_H
#define HARNESS_PLATFORM_MACHINE_H

#include <cJSON.h>

#include "harness/platform/topology.h"

cJSON *machine_json(const struct topology *topology);

#endif
