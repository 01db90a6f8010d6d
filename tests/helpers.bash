# For every bats file: `load ../helpers`, with as many `..` as it takes. Meson sets the three
# folders; the defaults let `bats FILE` work too.
# shellcheck shell=bash

bats_require_minimum_version 1.5.0

# A command that dies anywhere in a pipe fails the test. So does one whose reader leaves early:
# write `grep X >/dev/null`, not `grep -q X`, after a pipe.
set -o pipefail

export SOURCE_DIR=${SOURCE_DIR:-$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)}
BUILD_DIR=${BUILD_DIR:-$SOURCE_DIR/build}
SHARED_DIR=${SHARED_DIR:-$SOURCE_DIR/../shared}

# `skinlab` and `transformer` are the ones just built.
PATH=$BUILD_DIR:$PATH

# Each test starts in an empty folder. A file with its own setup() replaces this one.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Plain `jq -e` passes on empty input, and judges only the last of several answers. Here it needs
# at least one answer, and none may be false or null. It also reads tests/.jq, from its home.
jq() {
    local flag answers
    for flag; do
        [[ $flag =~ ^-[a-zA-Z]*e[a-zA-Z]*$ ]] || continue
        answers=$(HOME=$SOURCE_DIR/tests command jq "$@") && [[ $answers ]] &&
            ! grep -qxE 'false|null' <<<"$answers" && printf '%s\n' "$answers" && return
        printf 'jq %s\nanswered: %s\n' "$*" "${answers:-nothing}" >&2
        return 1
    done
    command jq "$@"
}

# Nothing sees a command die inside <(...), and two that died are equal. So the first must print.
diff() {
    [[ $1 == /dev/fd/* ]] || { command diff "$@"; return; }
    local first
    first=$(mktemp -p "$BATS_RUN_TMPDIR") && cat "$1" >"$first" || return 2
    [[ -s $first ]] || { echo "diff: the first command printed nothing" >&2 && return 2; }
    command diff "$first" "${@:2}"
}

need_shared() {
    [[ -d $SHARED_DIR/rigs ]] || skip "the real rigs are not in ../shared"
}

# need_program NAME...
need_program() {
    local name
    for name; do
        command -v "$name" >/dev/null || skip "$name is not installed"
    done
}

# need_node PACKAGE...: Node, and these of the npm packages that `scripts/test --all` installs.
need_node() {
    local name
    need_program node
    for name; do
        [[ -d $SOURCE_DIR/node_modules/$name ]] || skip "the npm package $name is not installed"
    done
}

# contains TEXT PART: fails, showing both, unless TEXT holds PART, which may not be empty.
contains() {
    [[ $2 && $1 == *"$2"* ]] && return
    printf 'expected: %s\nin: %s\n' "$2" "$1" >&2
    return 1
}

# For a test that makes GLib intern thousands of strings. .ci/leaks.supp can then tell GLib's own
# leak from others only by whole stacks, which are slow to record.
interns_many_strings() {
    export ASAN_OPTIONS=${ASAN_OPTIONS:-}:fast_unwind_on_malloc=0
}
