#!/usr/bin/env bats
# A short seeded run of the FBX reader and writer under libFuzzer, ASan and UBSan. FUZZ_RUNS and
# FUZZ_SEED make a longer or another one.

load ../../../helpers

@test "the FBX reader and writer" {
    need_program clang
    sanitizers=('-fsanitize=fuzzer,address,undefined,float-cast-overflow' -fno-sanitize-recover=all)
    read -ra flags < <(pkgconf --cflags libcjson glib-2.0)
    read -ra libraries < <(pkgconf --libs libcjson yajl glib-2.0 zlib)
    clang -c -O1 -g1 -D_GNU_SOURCE -I"$SOURCE_DIR" "${sanitizers[@]}" "${flags[@]}" \
        "$BATS_TEST_DIRNAME/fuzz_fbx.c" "$SOURCE_DIR"/datasets/{animate/animation,formats/{fbx,scene}/*}.c
    clang++ "${sanitizers[@]}" -o fuzzer ./*.o \
        "$BUILD_DIR"/{rigging/librigging,datasets/librig,support/lib{support,portable_support,errors}}.a \
        "${libraries[@]}"

    mkdir corpus
    for encoding in text binary binary7500 text6100 binary6100; do
        for trait in scaled textured unbound; do
            "$BUILD_DIR/tests/datasets/formats/fbx/make_fbx" "$encoding" "$trait" >"corpus/$encoding-$trait"
        done
    done
    G_SLICE=always-malloc ./fuzzer -seed="${FUZZ_SEED:-1}" -runs="${FUZZ_RUNS:-8000}" -verbosity=0 \
        -timeout=60 corpus
}
