#!/usr/bin/env bats
# The solvers' OpenMP must not reach into the rest of the program.
load ../helpers

@test "OpenMP's pinning variables hide no CPU from the harness" {
    (($(nproc) > 1)) || skip "there is only one CPU"
    diff <(skinlab machine | grep Topology) <(OMP_PROC_BIND=true skinlab machine | grep Topology)
}
