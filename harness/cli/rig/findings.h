/* A rig's faults in words, as the JSON object that `rig check` prints. */
#ifndef HARNESS_CLI_RIG_FINDINGS_H
#define HARNESS_CLI_RIG_FINDINGS_H

#include "harness/cli/rig/rig_command.h"

/* The kinds of finding, which are also the keys of their counts. Ends in NULL. */
extern const char *const finding_kinds[];

/* Of the command's rig; or NULL. */
cJSON *describe_faults(const struct rig_command *command, struct error *error);

#endif
