# shellcheck disable=SC2154,SC2016 # repository.bash sets `flags` and `coarse`
load ../../helpers
load repository

setup_file() {
    start_repository
    commit a right && commit b right && commit c right && commit d slow
}

need_valgrind() {
    need_program valgrind
    [[ $(ldd "$BUILD_DIR/skinlab") != *libasan* ]] || skip "Valgrind cannot run a sanitized program"
}

@test "track counts the ends and both sides of a step, and equal code counts alike" {
    need_valgrind
    run -1 track a..d --instructions steps
    holds '[.cases[0].commits[].instructions_per_vertex] | .[1] == null and .[0] == .[2]
        and (.[3] / .[0] | . > 18 and . < 20)'
    contains "$(skinlab export ../history.json --format bencher)" instructions-per-vertex
}

@test "compare adds a column of instructions" {
    need_valgrind
    run -1 "$SOURCE_DIR/scripts/compare-commits" c d "${coarse[@]}" --instructions \
        --artifact 'my plugin.so' --build "$build" -o ../out.json --markdown ../out.md
    contains "$output" "instructions  verdict"
    contains "$(<../out.md)" "| +0.00% | same |"
    jq -e '.cases[1] | .new_instructions_per_vertex / .base_instructions_per_vertex > 18' ../out.json
}

@test "a Valgrind that fails costs one warning, and no verdict" {
    mkdir ../bin && printf '#!/bin/sh\nexit 1\n' >../bin/valgrind && chmod +x ../bin/valgrind
    PATH=$PWD/../bin:$PATH run -1 track a..d --instructions all
    [ "$(grep -c 'has no instruction counts' <<<"$output")" = 1 ]
    holds '.cases[0].steps | length == 1'
}
