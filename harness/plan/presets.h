#ifndef HARNESS_PLAN_PRESETS_H
#define HARNESS_PLAN_PRESETS_H

#include "harness/plan/selection.h"

enum { PRESET_QUICK, PRESET_FULL, PRESET_SURVEY };

/* By that enum, ending in NULL. */
extern const char *const preset_names[];

struct preset {
    const struct selection *sweeps;
    size_t sweep_count;
    size_t repetitions;
    double min_time;
};

extern const struct preset presets[];

#endif
