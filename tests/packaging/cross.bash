# For the tests that build for another platform.
# shellcheck shell=bash

# shellcheck source=scripts/cross/sysroot.bash
source "$SOURCE_DIR/scripts/cross/sysroot.bash"

# configure_for PLATFORM [MESON OPTION...]: with the tests, in $CROSS_BUILD, which later runs reuse.
configure_for() {
    local libraries=()
    [[ $1 != aarch64 ]] || libraries=(libcglm-dev libcmocka-dev libxxhash-dev)
    make_sysroot "$BUILD_DIR/sysroots" "$1" "${libraries[@]}" >/dev/null
    export CROSS_BUILD=$BUILD_DIR/cross/$1
    [[ -f $CROSS_BUILD/build.ninja ]] ||
        meson setup "$CROSS_BUILD" "$SOURCE_DIR" "${cross_files[@]}" --werror -Ddebug=false \
            -D{harness,transformer}=disabled -Dtests=enabled "${@:2}"
}

# passes_tests PATTERN...: builds and runs the tests whose names match, and each must match some.
passes_tests() {
    local pattern names=()
    for pattern; do
        meson introspect --tests "$CROSS_BUILD" | command jq -r '.[].name' | grep "$pattern" >names
        mapfile -t -O "${#names[@]}" names <names
    done
    meson test -C "$CROSS_BUILD" --print-errorlogs "${names[@]}"
    jq -se 'all(.stdout | test("(^|\n)ok 1 "))' "$CROSS_BUILD/meson-logs/testlog.json"
}
