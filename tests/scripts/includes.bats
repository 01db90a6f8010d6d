# scripts/check-includes, on made-up sources.
load ../helpers

# source_file PATH [HEADER...]
source_file() {
    mkdir -p "${1%/*}"
    for header in "${@:2}"; do
        echo "#include \"$header\""
    done >"$1"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    check=("$SOURCE_DIR/scripts/check-includes" .)
    source_file support/error.h
    source_file datasets/rig.h support/error.h
    source_file datasets/rig.c datasets/rig.h generated.h
    source_file harness/plan/plan.h datasets/rig.h
    source_file harness/run/run.h harness/plan/plan.h
    "${check[@]}"
}

@test "an include up the layers fails, however it is spelled" {
    source_file support/error.c ../datasets/rig.h
    source_file kernels/auto.c support/error.h
    run -1 "${check[@]}"
    contains "$output" "support/error.c includes datasets/rig.h, but support/ may not use datasets/"
    contains "$output" "kernels/ may not use support/"
}

@test "a circle of modules fails, though no header includes itself" {
    source_file datasets/spec.h weights.h
    source_file datasets/weights.h datasets/rig.h
    "${check[@]}"
    source_file datasets/rig.c datasets/spec.h
    run -1 "${check[@]}"
    contains "$output" "datasets/rig.c includes datasets/spec.h"
    contains "$output" "datasets/spec.h includes datasets/weights.h"
    contains "$output" "datasets/weights.h includes datasets/rig.h"
}

@test "a circle of folders fails, though their modules form none" {
    source_file harness/plan/deep/axes.c harness/run/run.h
    run -1 "${check[@]}"
    contains "$output" "harness/plan/deep/axes.c includes harness/run/run.h"
    contains "$output" "harness/run/run.h includes harness/plan/plan.h"
}

@test "a folder with no sources does not pass" {
    run -1 "${check[0]}" harness
    contains "$output" "no includes found"
}
