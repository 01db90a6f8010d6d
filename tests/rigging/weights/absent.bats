#!/usr/bin/env bats
# A build with -Dsolvers=false.
load ../../helpers

@test "bind, fill, fit and bakeoff say how to get the solvers" {
    for command in bind fill fit bakeoff; do
        run -2 skinlab rig "$command" humanoid
        contains "$output" -Dsolvers=true
    done
}
