# Every way from nothing to a skinned frame in docs/library.md.
load ../helpers
load manual

# The library compares floats, which this warns of.
GAME_FLAGS='-ffast-math -Wfloat-equal -Werror'

setup_file() {
    need_program cmake git
    publish_sources
    unoptimise cc
    # Installs go to the test's own folder, and need no root.
    # shellcheck disable=SC2016
    printf '#!/bin/sh\n[ "$1" = ldconfig ] || exec "$@"\n' >"$BATS_FILE_TMPDIR/compilers/sudo"
    chmod +x "$BATS_FILE_TMPDIR/compilers/sudo"
    export CC=cc
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export COMMANDS=$PWD/commands DESTDIR=$PWD/stage CMAKE_PREFIX_PATH=$PWD/stage/usr/local
}

# last_flags REGEX FILE-REGEX: the last such flag, which is the one that counts, of each such file.
last_flags() {
    awk -v flag="^($1)\$" -v file="$2" '$NF ~ file {
        last = "none"
        for (i = 1; i < NF; i++) if ($i ~ flag) last = $i
        print last
    }' commands | sort -u | paste -sd ' '
}

kernels_ignore_the_parents_flags() {
    [[ $(last_flags '-O.' 'kernels/.*\.c$') =~ ^(-O2 )?-O3$ ]]
    [[ $(last_flags '-f(no-)?fast-math' 'kernels/.*\.c$') == -fno-fast-math ]]
    [[ $(last_flags '-O[123]' '/skin\.c$') == none ]]
    [[ $(last_flags '-f(no-)?fast-math' '/skin\.c$') == -ffast-math ]]
}

install_by() {
    git clone -q "$REPOSITORY" skinlab
    (cd skinlab && follow library Installed "$1")
    rm -r skinlab
}

finds_package() {
    write_cmake_project "$(snippet library 'With CMake' 4)"
    follow library 'With CMake' 2
    is_bent_bar printed
}

@test "CMake's FetchContent gives optimised kernels in a debug build with a game's flags" {
    write_cmake_project
    CFLAGS=$GAME_FLAGS follow library 'With CMake' 2
    is_bent_bar printed
    kernels_ignore_the_parents_flags
    cmake --install build
    [ ! -e stage ]
}

@test "CMake's add_subdirectory gives a shared library, unoptimised if asked, with meson's exports" {
    ln -s "$REPOSITORY" skinlab
    write_cmake_project "$(snippet library 'With CMake' 3)"
    cmake -B build -DSKINLAB_OPTIMIZE=OFF -DBUILD_SHARED_LIBS=ON
    follow library 'With CMake' 2
    is_bent_bar printed
    [[ $(last_flags '-O[123]' 'kernels/.*\.c$') == none ]]
    diff <(nm -Dj --defined-only "$BUILD_DIR/kernels/libskinlab.so") \
        <(nm -Dj --defined-only build/skinlab/libskinlab.so)
}

@test "find_package finds what CMake installed, unless it is too old" {
    install_by 1
    finds_package
    write_cmake_project 'find_package(skinlab 99 REQUIRED)'
    run -1 cmake -B newer
    contains "$output" 'requested version "99"'
}

@test "find_package and pkg-config find what meson installed" {
    install_by 2
    # Any other folder would need other libraries' headers.
    [ "$(grep -oE ' [.][.]/[a-z]+/[^ ]*[.]c$' commands | cut -d/ -f2 | sort -u | xargs)" = "examples kernels" ]
    finds_package
    local folder
    folder=$(dirname "$(find "$DESTDIR" -name skinlab.pc)")
    PKG_CONFIG_SYSROOT_DIR=$DESTDIR PKG_CONFIG_LIBDIR=$folder LD_LIBRARY_PATH=$folder/.. \
        follow library Installed 3
    is_bent_bar printed
}

@test "a meson subproject gives optimised kernels in a debug build, and asks for no other library" {
    mkdir subprojects
    cp "$SOURCE_DIR/examples/skin.c" .
    snippet library 'With meson' 1 >subprojects/skinlab.wrap
    snippet library 'With meson' 2 >meson.build
    CFLAGS=$GAME_FLAGS PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD follow library 'With meson' 3
    is_bent_bar printed
    kernels_ignore_the_parents_flags
}
