/* In place of the rest of this folder, with -Dsolvers=false. */
#include "rigging/weights/binding.h"

bool binding_available(struct error *error)
{
    return FAIL(error, "this build has no weight solvers: install SuiteSparse, LAPACKE and Embree, "
                       "and build with -Dsolvers=true");
}

struct solver_summary solver_summary(size_t index)
{
    (void)index;
    return (struct solver_summary){0};
}

enum bind_status rig_bind(const struct rig *rig, const struct bind_options *options,
                          struct rig *result, struct error *error)
{
    (void)rig, (void)options;
    *result = (struct rig){0};
    binding_available(error);
    return BIND_FAILED;
}

bool rig_fit(const struct rig *mesh, const struct rig *template, const char *markers,
             struct rig *result, struct fit_report *report, struct error *error)
{
    (void)mesh, (void)template, (void)markers, (void)report;
    *result = (struct rig){0};
    return binding_available(error);
}
