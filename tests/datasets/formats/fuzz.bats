#!/usr/bin/env bats
# A short seeded run of the glTF reader under libFuzzer, ASan and UBSan. FUZZ_RUNS and FUZZ_SEED make
# a longer or another one.

load ../../helpers

@test "the glTF reader" {
    need_program clang
    models=$SOURCE_DIR/datasets/formats
    sanitizers=('-fsanitize=fuzzer,address,undefined' -fno-sanitize-recover=all)
    read -ra flags < <(pkgconf --cflags libcjson glib-2.0)
    read -ra libraries < <(pkgconf --libs libcjson yajl glib-2.0 draco)
    clang -c -O1 -g1 -D_GNU_SOURCE -I"$SOURCE_DIR" "${sanitizers[@]}" "${flags[@]}" \
        "$BATS_TEST_DIRNAME/fuzz_gltf.c" "$SOURCE_DIR/datasets/animate/animation.c" \
        "$models"/{gltf/gltf_{accessor,compression,document,file,import,morphs,primitive,skin},scene/*}.c
    clang++ -std=c++17 -I"$SOURCE_DIR" "${sanitizers[@]}" -o fuzzer ./*.o "$models/gltf/draco.cpp" \
        "$BUILD_DIR"/{datasets/librig,support/lib{support,portable_support,errors}}.a \
        "${libraries[@]}" -lmeshoptimizer

    mkdir corpus
    jq -c . "$BATS_TEST_DIRNAME/faulty_arm.gltf" >corpus/seed.gltf
    skinlab rig weld corpus/seed.gltf -o corpus/seed.glb
    G_SLICE=always-malloc ./fuzzer -seed="${FUZZ_SEED:-1}" -runs="${FUZZ_RUNS:-15000}" -verbosity=0 corpus
}
