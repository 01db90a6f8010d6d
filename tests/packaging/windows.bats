# Built for Windows with MinGW and with clang-cl, and run under Wine.
# shellcheck disable=SC2154 # run sets $stderr
load ../helpers
load cross
load manual
load ../transformer/strip

tools=x86_64-w64-mingw32

setup_file() {
    [[ $(uname -m) == x86_64 ]] || skip "Wine runs x86 programs on x86 only"
    need_program apt-get $tools-g++-posix wine cmake clang
    export WINEPREFIX=$BUILD_DIR/wine WINEDEBUG=-all
    # No offer to download .NET or a browser, no menu entry, and no debugger that waits after a crash.
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d'
    mkdir -p "$WINEPREFIX"
    # Wine's services start once. They must not inherit the pipes whose end bats waits for.
    (exec </dev/null &>/dev/null 3>&- 4>&- && wineserver --persistent=300 && wineboot)
    configure_for windows -Dtransformer=enabled
    ninja -C "$CROSS_BUILD" transformer.exe examples/{skin.exe,example.dll} kernels/libskinlab-1.dll
    publish_sources
}

teardown_file() {
    [[ -z ${WINEPREFIX:-} ]] || wineserver --kill || true
}

exports_the_header() {
    diff <(nm -Dj --defined-only "$BUILD_DIR/kernels/libskinlab.so" | sort) \
        <($tools-objdump -p "$1" | sed -n '/Name Pointer\] Table/,/^$/ s/^\t\[.*[] ]//p' | sort)
}

# Takes the place of the native program in `skin`.
on_windows() {
    # shellcheck disable=SC2317
    transformer() { wine "$CROSS_BUILD/transformer.exe" "$@"; }
}

@test "MinGW's DLL exports the header's functions, and passes the kernels' tests" {
    exports_the_header "$CROSS_BUILD/kernels/libskinlab-1.dll"
    passes_tests ^kernels/
}

@test "the example runs, with the static library and with the example plugin" {
    wine "$CROSS_BUILD/examples/skin.exe" >printed
    is_bent_bar printed
    $tools-gcc-posix -I"$SOURCE_DIR/kernels" -include "$BATS_TEST_DIRNAME/from_plugin.h" \
        "$SOURCE_DIR/examples/skin.c" "$CROSS_BUILD/kernels/libskinlab.a" -o host.exe
    cp "$CROSS_BUILD/examples/example.dll" .
    wine host.exe >printed
    is_bent_bar printed
}

@test "the manual's CMake commands give a program and a DLL" {
    unoptimise $tools-gcc-posix
    write_cmake_project
    follow platforms Windows 1
    is_bent_bar printed
    exports_the_header build-windows/libskinlab.dll
}

@test "clang-cl's DLL, from a debug build, exports the same and passes the kernels' tests" {
    cmake -G Ninja -B build "$SOURCE_DIR" --toolchain "$BATS_TEST_DIRNAME/clang-cl.cmake" \
        -DCMAKE_BUILD_TYPE=Debug -DBUILD_SHARED_LIBS=ON -DCMAKE_C_FLAGS_DEBUG='/Od /Ob0 /RTC1'
    cmake --build build
    exports_the_header build/skinlab.dll
    # Beside the programs, it takes the place of MinGW's.
    cp build/skinlab.dll libskinlab-1.dll
    for program in "$CROSS_BUILD"/tests/kernels/*.exe.p; do
        program=${program%.p}
        ninja -C "$CROSS_BUILD" "${program#"$CROSS_BUILD/"}"
        cp "$program" .
        wine "${program##*/}" | grep '^ok 1 '
    done
}

@test "transformer writes the same bytes as on Linux, on any number of threads" {
    skinlab generate humanoid:vertices=20k -o rig
    cd rig
    skin --output linux.obj
    on_windows
    run -0 --separate-stderr skin --threads 3 --bench 2
    [[ $output == $'Success\r' && -z $stderr ]]
    cmp linux.obj out.obj
    jq -e '.bench.runs == 2 and .bench.min_microseconds > 0' stats.json
}

@test "transformer takes Windows paths, and replaces the mesh in place" {
    skin --output linux.obj
    on_windows
    mkdir 'a folder'
    mv mesh.obj 'a folder'
    skin --mesh 'A Folder\mesh.obj' --output "$(winepath -w 'a folder/mesh.obj')" --stats NUL
    cmp linux.obj 'a folder/mesh.obj'
    [[ -z $(find . -name '*.tmp') ]]
}

@test "transformer keeps an input under any of its names, and the old mesh after a failure" {
    on_windows
    cp pose.json before.json
    for name in POSE.JSON '.\pose.json' "$(winepath -w pose.json)"; do
        run -1 skin --stats "$name"
        contains "$output" "overwrite the input"
    done
    cmp pose.json before.json
    echo old >out.obj
    run -1 skin --new-pose absent.json
    contains "$output" "Error: absent.json: "
    [[ $(<out.obj) == old ]]
}
