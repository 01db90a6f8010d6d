# The project as others get it: installed, and as a release archive, which takes what is committed.
load ../helpers

setup_file() {
    export STAGE=$BATS_FILE_TMPDIR/stage
    meson install -C "$BUILD_DIR" --no-rebuild --quiet --destdir "$STAGE"
    PKG_CONFIG_PATH=$(dirname "$(find "$STAGE" -name skinlab.pc)")
    export PKG_CONFIG_PATH LIBRARIES=${PKG_CONFIG_PATH%/pkgconfig}
}

staged_flags() {
    read -ra flags <<<"$(PKG_CONFIG_SYSROOT_DIR=$STAGE pkg-config --cflags --libs "$@" skinlab)"
}

need_history() {
    [[ -e $SOURCE_DIR/.git ]] || skip "this is not a git checkout"
}

@test "installing gives both programs, both libraries, the header and the plot scripts" {
    for name in skinlab transformer libskinlab.a libskinlab.so skinlab.h '*.gp'; do
        [ -n "$(find "$STAGE" -name "$name" ! -type d)" ] || contains "nothing" "$name"
    done
    [ "skinlab $(pkg-config --modversion skinlab)" = "$(skinlab --version)" ]
}

@test "the libraries export only skinlab_ symbols, and need only the C library" {
    nm -D --defined-only --format=just-symbols "$LIBRARIES/libskinlab.so" >symbols
    nm -g --defined-only --format=just-symbols "$LIBRARIES/libskinlab.a" >>symbols
    [ "$(grep -cx skinlab_kernels symbols)" = 2 ]
    run -1 grep -v '^skinlab_' symbols
    objdump -p "$LIBRARIES/libskinlab.so" | awk '$1 == "NEEDED" {print $2}' >needed
    run -1 grep -vE '^(lib[cm]\.so|ld-linux)' needed
}

@test "the example builds with pkg-config, shared and static" {
    staged_flags
    cc -std=c11 -Wall -Werror "$SOURCE_DIR/examples/skin.c" "${flags[@]}" -o shared
    staged_flags --static
    cc -static "$SOURCE_DIR/examples/skin.c" "${flags[@]}" -o static
    LD_LIBRARY_PATH=$LIBRARIES ./shared >printed
    [ -s printed ]
    ./static | diff printed -
}

@test "skinlab installed from a release archive measures and reports, with its sources gone" {
    need_history
    git clone -q "$SOURCE_DIR" checkout
    meson setup packer checkout -D{harness,transformer,tests}=disabled
    meson dist -C packer --no-tests --formats gztar
    tar xf packer/meson-dist/skinlab-*.tar.gz
    meson setup build skinlab-* --prefix "$PWD/prefix" -Doptimization=0 -Ddebug=false \
        -D{importers,solvers}=false -D{ogre,tests}=disabled
    meson install -C build --quiet
    rm -rf checkout packer skinlab-* build

    prefix/bin/skinlab run --dataset tube:vertices=500 --kernel padded,auto --repetitions 3 \
        --min-time 0.001 -o results.json
    jq -e '[.benchmarks[].kernel] | unique == ["auto", "padded"]' results.json
    prefix/bin/skinlab report results.json -o report
    grep -q '<svg' report/index.html report/*.svg
}
