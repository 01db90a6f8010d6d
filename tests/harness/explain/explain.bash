# What the tests of `explain` share.
# shellcheck shell=bash

load ../../helpers

KNOWN=$BATS_TEST_DIRNAME/known.c

brief() {
    skinlab explain --no-limits --repetitions 5 --min-time 0.001 "$@"
}

# known FLAGS...: the JSON for one build of known.c, or for two.
known() {
    local flags sets=()
    for flags; do
        sets+=(--cflags "$flags")
    done
    brief known --plugin "$KNOWN" "${sets[@]}" --dataset humanoid:vertices=2k --json
}

# with_only PROGRAM... -- ARGUMENT...: `brief`, where no other tool is installed.
with_only() {
    mkdir -p tools
    for (( ; $# > 0; )); do
        [[ $1 != -- ]] || break
        ln -sf "$(command -v "$1")" tools/
        shift
    done
    PATH=$BUILD_DIR:$PWD/tools brief "${@:2}"
}
