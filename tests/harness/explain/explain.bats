#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
# What `explain` gives with no Valgrind and no LLVM.

load explain

@test "each missing tool is named with its package, and the rest still comes" {
    interns_many_strings
    run -0 --separate-stderr with_only -- naive --dataset humanoid:vertices=2k --json
    contains "$stderr" "valgrind is not installed (Debian package valgrind)"
    contains "$stderr" "objdump is not installed (Debian package binutils)"
    jq -e '.kernel == "naive" and .ns_per_vertex > 0 and .loads_per_vertex == null and .hot_loop == null and
        .instructions_per_vertex == .cpu_instructions_per_vertex and
        (.pose_share + .skin_share - 1 | fabs < 1e-5) and (.reasons | length > 0)' <<<"$output"
    run -0 --separate-stderr with_only objdump -- naive auto --dataset humanoid:vertices=2k
    contains "$stderr" "llvm-mca is not installed (Debian package llvm)"
    contains "$output" "The hot loop of naive"
    contains "$output" "time in pose"
}

@test "the split between pose and skin follows the joints and the vertices" {
    with_only -- padded --dataset random:vertices=4,joints=4000 --json | jq -e '.pose_share > 0.9 and
        (.reasons | any(test("in `pose`")))'
    with_only -- padded --dataset random:vertices=4000,joints=4 --json | jq -e '.pose_share < 0.1 and .pass_share == null'
}

@test "a separate pass has its own share, and threads do not lose the samples" {
    with_only -- auto-unfused --outputs normals --directions snorm10 --bounds --threads max --json |
        jq -e '.pass_share > 0 and (.pose_share + .skin_share + .pass_share - 1 | fabs < 1e-5)'
}

@test "the hot loop is the plugin's, with its source lines and the instructions that hold it up" {
    cc -g -O2 -shared -fPIC -I"$SOURCE_DIR/kernels" -D'EXTRA=TEN(DIVIDE DIVIDE)' "$KNOWN" -o known.so
    with_only objdump -- known --plugin known.so --dataset humanoid:vertices=2k --json >out.json
    jq -e '.hot_loop | (.function | test("known_loop|skinlab_plugin_skin")) and .share > 0.5 and
        (.share - (.lines | map(.share) | add) | fabs < 1e-3) and
        (.lines | map(select(.instruction | test("div"))) | length == 20 and all(.source | test("^known.c:")))' out.json
    strip known.so
    with_only objdump -- known --plugin known.so --dataset humanoid:vertices=2k --json |
        jq -e '.hot_loop.lines | map(select(.instruction | test("div"))) | length == 20'
}

@test "the distance from the machine's limits is given" {
    PATH=$BUILD_DIR skinlab explain padded --dataset tube:vertices=100 --repetitions 2 --json |
        jq -e '.limit_fraction > 0 and .floor_ns_per_vertex > 0 and (.reasons | any(test("limit")))'
}

@test "a kernel that is wrong or crashes is a finding, and one that declines is bad input" {
    run -1 known '-DEXTRA=skinlab_put_position(&loop,v,p);'
    contains "$output" "kernel known: wrong: the position of vertex"
    run -1 known '-DEXTRA=abort();'
    contains "$output" "kernel known: crashed in pose or skin"
    run -1 known '"-DEXTRA=if (++state > 30000) skinlab_put_position(&loop,v,p);"'
    contains "$output" "while it was timed"
    run -2 brief known --plugin "$KNOWN" --outputs normals
    contains "$output" "declined"
}

@test "it takes one job, and at most two kernels" {
    run -2 brief auto --outputs positions,normals
    contains "$output" "takes one job"
    run -2 brief '*a*'
    contains "$output" "one or two kernels"
    run -2 brief nonesuch
    contains "$output" "no kernel matches 'nonesuch'"
    run -2 brief auto --kernel naive
    run -2 brief auto naive --loop 0.1
}

@test "--profiler gets the process that loops, and its failure is reported" {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\necho "$1 $2" >got\nkill -0 "$2"\n' >profiler
    chmod +x profiler
    run -0 brief auto --loop 1 --profiler './profiler "a b"'
    contains "$output" "Process $(cut -d' ' -f3 got) now runs only pose and skin"
    contains "$(cat got)" "a b "
    run -2 brief auto --loop 0.05 --profiler false
    contains "$output" "false failed"
    run -2 with_only -- auto --profiler 'perf record -p'
    contains "$output" "(Debian package linux-perf)"
}
