#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
# Plugins given as sources, and several builds of one kernel.

load ../../helpers

SMALL=(--dataset tube:vertices=203)

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export XDG_CACHE_HOME=$PWD/cache TMPDIR=$PWD/temporary
    mkdir temporary
    cp "$SOURCE_DIR/examples/plugin.c" mine.c
}

brief() {
    skinlab run --no-limits --repetitions 2 --min-time 0.0001 "${SMALL[@]}" "$@"
}

# names ARGUMENT...: the names of the kernels that the plugins bring, on one line.
names() {
    skinlab kernels --json "$@" | jq -r 'map(.name | select(startswith("example"))) | join(" ")'
}

build() {
    mkdir -p "$(dirname "$1")"
    cc -shared -fPIC -I"$SOURCE_DIR/kernels" mine.c -o "$@"
}

@test "a source is compiled, measured and recorded, and leaves no file" {
    brief --plugin mine.c --kernel example -o r.json
    jq -e --arg hash "$(sha256sum mine.c | cut -c1-64)" '.benchmarks[0].kernel == "example" and
        (.context.skinlab.plugins | length == 1 and (.[0] | .file == "mine.c" and .hash == $hash and
            .flags == "-O2" and .kernels == ["example"] and (.compiler | test("^(gcc|clang) [0-9]"))))' r.json
    [ -z "$(ls temporary)" ]
}

@test "each compiler and set of flags is a kernel of its own, and gets those flags" {
    ln -s "$(command -v cc)" other
    sed -i 's/float sum\[3\] = {0}/float sum[3] = {OFFSET}/' mine.c
    run -1 brief --plugin mine.c --cc cc,./other --cflags '-O1 -DOFFSET=0' --cflags -DOFFSET=1 \
        --kernel example -o r.json
    jq -e '[.benchmarks[].kernel] | unique == ["example@cc-O1-DOFFSET=0", "example@other-O1-DOFFSET=0"]' r.json
    jq -e '.skipped | map([.kernel, .status]) ==
        [["example@cc-DOFFSET=1", "wrong"], ["example@other-DOFFSET=1", "wrong"]]' r.json
    jq -e '.context.skinlab.plugins[:2] | map(.flags) == ["-O1 -DOFFSET=0", "-O2 -DOFFSET=1"]' r.json
}

@test "a variant names only what differs, and never collides" {
    [ "$(names --plugin mine.c --cflags -O3)" = example ]
    [ "$(names --plugin mine.c --cflags '' --cflags '-Wl,-O1' --cflags '-Wl,-O1')" = \
        "example@default example@Wl-O1 example@Wl-O1#2" ]
    build old/k.so
    build new/k.so
    cp mine.c second.c
    [ "$(names --plugin old/k.so --plugin new/k.so --plugin ./new/k.so)" = "example@old example@new" ]
    [ "$(names --plugin old/k.so --plugin second.c --cflags -O0 --cflags -O1)" = \
        "example@k example@second-O0 example@second-O1" ]
}

@test "two libraries with one kernel name are ranked, each with its own compiler's flags" {
    need_program gcc
    gcc -g -O1 -shared -fPIC -I"$SOURCE_DIR/kernels" mine.c -o a.so
    build b.so
    brief --plugin a.so --plugin b.so --kernel example -o r.json
    jq -e '[.benchmarks[].kernel] | unique == ["example@a", "example@b"]' r.json
    jq -e --arg hash "$(sha256sum a.so | cut -c1-64)" --arg version "$(gcc -dumpfullversion)" \
        '.context.skinlab.plugins | .[0].hash == $hash and .[0].compiler == "gcc " + $version and
            (.[0].flags | test("-O1")) and (.[1] | has("flags") | not)' r.json
}

@test "C++ is compiled with its library, also by a C compiler's driver" {
    { echo '#include <string>' && echo 'std::string needs_the_library(99, 0);' && cat mine.c; } >mine.cpp
    skinlab verify "${SMALL[@]}" --plugin mine.cpp --kernel example
    skinlab verify "${SMALL[@]}" --plugin mine.cpp --kernel example --cc cc
}

@test "a compiler's error is shown as it is, and nothing is written" {
    printf 'int broken(void) { return undeclared_name; }\n' >bad.c
    run -2 --separate-stderr brief --plugin bad.c -o r.json
    contains "$stderr" "$(cc -c bad.c 2>&1)"
    contains "$stderr" "cannot compile bad.c"
    [[ ! -e r.json && -z $(ls temporary) ]]
}

@test "flags and file names are never shell text" {
    # shellcheck disable=SC2016
    local odd='-a $(touch pwned); `b`.c'
    sed 's/"Four slots a vertex, scalar"/TEXT/' mine.c >"./$odd"
    # shellcheck disable=SC2016
    skinlab kernels --json --plugin "$odd" --cflags ''\''-DTEXT="$HOME; $(touch pwned) *"'\''' >list.json
    jq -e '.[-1].description == "$HOME; $(touch pwned) *"' list.json
    run -2 skinlab kernels --plugin mine.c --cflags '-O2; touch pwned'
    run -2 skinlab kernels --plugin mine.c --cc 'cc; touch pwned'
    [ ! -e pwned ]
    run -2 skinlab kernels --plugin mine.c --cflags '"-O2'
    contains "$output" "not closed"
}

@test "a missing compiler is named with its package, and the others still run" {
    run -0 --separate-stderr names --plugin mine.c --cc cc,clang-99
    [ "$output" = example@cc ]
    contains "$stderr" "clang-99 is not installed (Debian package clang-99)"
    run -2 skinlab kernels --plugin mine.c --cc clang++-99
    contains "$output" "(Debian package clang-99)"
}

@test "--cc and --cflags with nothing to compile are refused" {
    build k.so
    run -2 brief --plugin k.so --cflags -O3
    contains "$output" "go with a source"
    run -2 skinlab compare k.so k.so --cc cc
    contains "$output" "go with a source"
}

@test "--resume notices a changed source or header, and --repeat builds again" {
    mkdir "my headers"
    echo '#define A 1' >"my headers/extra.h"
    sed -i '1i #include "extra.h"' mine.c
    brief --plugin mine.c --cflags "-I'$PWD/my headers'" --kernel example -o r.json
    run -1 grep -F "$PWD" r.json
    skinlab run --no-limits --resume -o r.json
    cp r.json before.json
    echo '#define A 2' >"my headers/extra.h"
    run -2 skinlab run --no-limits --resume -o r.json
    contains "$output" "a header or a compiler of the plugin mine.c has changed"
    echo '/* more */' >>mine.c
    run -2 skinlab run --no-limits --resume -o r.json
    contains "$output" "the plugin mine.c has changed"
    cmp r.json before.json
    skinlab run --no-limits --repeat r.json -o again.json
    jq -se 'map(.context.skinlab.plugins[0].hash) | .[0] != .[1]' r.json again.json
}

@test "no output replaces a source or its header" {
    echo '#define A 1' >"my header.h"
    sed -i '1i #include "my header.h"' mine.c
    sha256sum mine.c "my header.h" >sums
    run -2 brief --plugin mine.c --kernel example -o mine.c
    run -2 brief --plugin mine.c --kernel example -o "my header.h"
    sha256sum -c sums
}

@test "a plan's compilers and flags are used, with paths from its folder" {
    mkdir -p plans/include
    echo '#define A 1' >plans/include/extra.h
    sed '1i #include "extra.h"' mine.c >plans/mine.c
    echo '{"dataset": "tube:vertices=50", "plugin": "mine.c", "kernel": "example", "cc": "cc",
        "cflags": ["-Iinclude -O0", "-I include -O1"]}' >plans/plan.json
    run -0 skinlab verify --plan plans/plan.json
    contains "$output" "2 ok"
}

@test "compare takes sources as its sides, and variants as kernels" {
    sed 's/float sum\[3\] = {0}/float sum[3] = {1}/' mine.c >wrong.c
    run -1 skinlab compare mine.c wrong.c --cflags -O1 "${SMALL[@]}" -o c.json
    jq -e '.cases | map([.kernel, .verdict]) == [["example", "wrong"]]' c.json
    sed -i 's/float sum\[3\] = {0}/float sum[3] = {A}/' mine.c
    run -1 skinlab compare example@DA=0 example@DA=1 --plugin mine.c --cflags -DA=0 --cflags -DA=1 \
        "${SMALL[@]}" -o c.json
    jq -e '.cases | map(.verdict) == ["wrong"]' c.json
}

@test "a survey ships the builds, which keep their names and flags" {
    export SKINLAB_LOCK=$PWD/lock
    local selection=("${SMALL[@]}" --plugin mine.c --cflags -O0 --cflags -O1 --kernel example
        --repetitions 2 --min-time 0.0001)
    skinlab survey run survey --via local "${selection[@]}"
    jq -e '[.benchmarks[].kernel] | unique == ["example@O0", "example@O1"]' survey/results/*.json
    jq -e '.context.skinlab.plugins | map([.file, .flags]) == [["mine.c", "-O0"], ["mine.c", "-O1"]]' \
        survey/results/*.json
    [ -z "$(find survey -name '*.c')" ]
    skinlab survey run survey "${selection[@]}"
}

@test "a copy of skinlab far from its checkout still has the headers" {
    cp "$BUILD_DIR/skinlab" moved
    printf '#!/bin/sh\necho "$@" >arguments\nexec cc "$@"\n' >spy
    chmod +x spy
    ./moved verify "${SMALL[@]}" --plugin mine.c --kernel example --cc ./spy
    run -1 grep -F -e "$SOURCE_DIR/" -e "$BUILD_DIR/" <(sed "s|$TMPDIR||g" arguments)
}
