#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
# `explain` with Valgrind, llvm-mca and perf.

load explain

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need_program valgrind
    if ldd "$BUILD_DIR/skinlab" | grep -E 'lib[at]san' >/dev/null; then
        skip "Valgrind cannot run a build with sanitizers"
    fi
}

@test "added instructions, loads and stores are counted exactly" {
    known -DEXTRA='NOPS(1)' '"-DEXTRA=NOPS(51) TEN(LOAD) STORE STORE STORE"' >out.json
    jq -e 'def added(key): .other[key] - .[key];
        (added("loads_per_vertex") - 10 | fabs < 0.05) and (added("stores_per_vertex") - 3 | fabs < 0.05)' out.json
    known -DEXTRA='NOPS(1)' -DEXTRA='NOPS(65)' >out.json
    jq -e '.other.instructions_per_vertex - .instructions_per_vertex - 64 | fabs < 0.05' out.json
    jq -e '.other.hot_loop.lines | map(select(.instruction == "nop" and .runs_per_vertex == 1)) | length >= 65' out.json
}

@test "loading and binding are not counted, and counts repeat to 0.1%" {
    known '' -DSLOW_START | jq -e '.instructions_per_vertex / .other.instructions_per_vertex - 1 | fabs < 0.001'
    for name in first second; do
        brief auto dq --max-isa avx2 --dataset humanoid:vertices=3k --outputs normals --threads max --json >$name.json
    done
    jq -se '[("instructions", "loads", "stores", "branches", "branch_misses") + "_per_vertex"] as $keys |
        (., map(.other)) | .[0][$keys[]] > 0, (. as [$a, $b] | $keys[] | $a[.] / $b[.] - 1 | fabs < 0.001)' \
        first.json second.json
}

@test "a crowd costs as many instructions a vertex as one character" {
    for instances in 1 7; do
        brief padded --dataset humanoid:vertices=500 --instances $instances --json >$instances.json
    done
    jq -se '.[0].instructions_per_vertex / .[1].instructions_per_vertex - 1 | fabs < 0.001' 1.json 7.json
}

@test "a vector's load is one load" {
    grep -qw fma /proc/cpuinfo || skip "this CPU has no FMA"
    brief blend --plugin "$SOURCE_DIR/examples/tutorial/blend.c" --cflags '-mavx2 -mfma' --dataset humanoid:vertices=2k --json |
        jq -e '.loads_per_vertex > 15 and .loads_per_vertex < 25'
}

@test "a branch at random is missed half the time" {
    known -DEXTRA=MISPREDICT -O3 | jq -e '.branch_misses_per_vertex > 0.4 and .other.branch_misses_per_vertex < 0.1'
}

@test "AVX-512 is named as the reason, and the rest is given" {
    [[ $(uname -m) == x86_64 ]] || skip "this is not x86"
    known -DEXTRA=AVX512_UNDER_VALGRIND | jq -e '.loads_per_vertex == null and .skin_share > 0 and
        (.hot_loop.lines | length > 0) and (.missing | any(test("Valgrind cannot run AVX-512")))'
}

@test "counts of other code than was timed are not shown" {
    known -DEXTRA=OTHER_CODE_UNDER_VALGRIND | jq -e '.loads_per_vertex == null and (.missing | any(test("other code")))'
}

@test "a library that Clang built from several files with -g is counted" {
    need_program clang
    echo 'struct pair { int a, b; } pair; int triple(int x) { return 3 * x; }' >first.c
    echo 'int twice(int x) { return 2 * x; }' >last.c
    clang -g -O2 -shared -fPIC -I"$SOURCE_DIR/kernels" first.c "$KNOWN" last.c -o known.so
    brief known --plugin known.so --dataset tube:vertices=999 --json |
        jq -e '.loads_per_vertex > 0 and (.hot_loop.lines | any(.runs_per_vertex >= 1))'
}

@test "llvm-mca models the loop that has the time" {
    need_program llvm-mca
    known '-O3 -DEXTRA=TEN(DIVIDE)' | jq -e '.hot_loop.llvm_mca | .cycles >= 20 and .least_cycles <= .cycles + 1'
}

@test "perf sees the kernel and little else" {
    need_program perf
    perf record -q -o test.data true || skip "perf cannot record here"
    TMPDIR=$PWD brief known --plugin "$KNOWN" --loop 2 --profiler 'perf record -q -o perf.data -p'
    perf report -i perf.data --stdio --sort dso | awk '/known/ {share = $1 + 0} END {exit share < 90}'
}
