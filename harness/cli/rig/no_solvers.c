/* In place of `rig bind`, `rig bakeoff`, `rig fill` and `rig fit`, with -Dsolvers=false. */
#include "harness/cli/cli.h"
#include "harness/cli/commands.h"

int command_rig_bind(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv)
{
    return cli_error("this build has no weight solvers: install SuiteSparse, LAPACKE and Embree, "
                     "and build with -Dsolvers=true");
}

int command_rig_bakeoff(int argc, char **argv) __attribute__((alias("command_rig_bind")));
int command_rig_fill(int argc, char **argv) __attribute__((alias("command_rig_bind")));
int command_rig_fit(int argc, char **argv) __attribute__((alias("command_rig_bind")));
