# Built for WebAssembly with Emscripten, and run under Node.
load ../helpers
load cross
load manual

setup_file() {
    need_program apt-get emcc node cmake
    configure_for wasm
    ninja -C "$CROSS_BUILD" kernels/libskinlab.a
    publish_sources
}

@test "the kernels pass their tests" {
    passes_tests ^kernels/
}

@test "the manual's CMake commands give a program" {
    write_cmake_project
    cmake -B build-web -DSKINLAB_OPTIMIZE=OFF --toolchain "$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
    follow platforms WebAssembly 1
    is_bent_bar printed
}

@test "the benchmark finds every kernel and three.js right, and prints their ratios" {
    need_node three
    LIBRARY=$CROSS_BUILD/kernels/libskinlab.a SKINLAB_BUILD=$BUILD_DIR SECONDS_EACH=0 \
        "$SOURCE_DIR/scripts/benchmarks/wasm" tube:vertices=512 >table
    grep -E '^\| tube:vertices=512 \| [0-9]+ \| [0-9.]+ \| .[a-z]+.( \| [0-9.]+x){2} \|$' table
}
