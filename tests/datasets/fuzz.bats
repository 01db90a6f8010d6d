#!/usr/bin/env bats
# A short seeded run of each fuzz target under ASan and UBSan. FUZZ_RUNS and FUZZ_SEED make a longer
# or another one. A failing input is printed in Base64.

load ../helpers

setup_file() {
    command -v clang >/dev/null || return 0
    cd "$BATS_FILE_TMPDIR" || return
    local flags libraries sanitizers=('-fsanitize=fuzzer,address,undefined' -fno-sanitize-recover=all)
    read -ra flags < <(pkgconf --cflags libcjson glib-2.0)
    read -ra libraries < <(pkgconf --libs libcjson yajl glib-2.0)
    flags+=(-c -O1 -g1 -D_GNU_SOURCE -DTEXT_WINDOW=16 -I"$SOURCE_DIR" "${sanitizers[@]}")
    clang "${flags[@]}" "$SOURCE_DIR"/tests/datasets/fuzz_readers.c \
        "$SOURCE_DIR"/datasets/{formats/{obj/obj{,_mesh,_syntax,_template*},json/*,skin_files},arrange,morph,rig,spec}.c \
        "$SOURCE_DIR"/datasets/animate/{affine,animation,dual_quaternion}.c \
        "$SOURCE_DIR"/support/{array,error,flag,guard,json_*,output_file,path,temporary,text_file}.c
    clang++ -std=c++17 "${flags[@]}" "$SOURCE_DIR/support/number.cpp"
    clang++ -o fuzzer "${sanitizers[@]}" ./*.o "$BUILD_DIR"/datasets/{generate/libgenerate,librig}.a \
        "${libraries[@]}"
}

# fuzz READER SEED...: starts from the seeds, and from the fixture's file of that name.
fuzz() {
    need_program clang
    mkdir corpus
    [[ $1 == spec ]] || cp "$SOURCE_DIR/tests/datasets/fixtures/format1/$1" corpus
    for ((i = 2; i <= $#; i++)); do
        printf %s "${!i}" >"corpus/$i"
    done
    FUZZ_READER=$1 "$BATS_FILE_TMPDIR/fuzzer" -seed="${FUZZ_SEED:-1}" -runs="${FUZZ_RUNS:-15000}" \
        -max_len=2048 -verbosity=0 corpus
}

@test "the OBJ reader" {
    fuzz mesh.obj $'\xef\xbb\xbfv 1 \\\r\n2 3e0 4 # c\r\nvn 0 0 1\rvn +1 0 0\nl 1 1\nf -1//1 1//-1 1/'
}

@test "the weights reader" {
    fuzz weights.json '[{"weight":[1,0],"index":[17,-1]},{"bones":[{"joint":1,"value":2e0}]}]' \
        '{"a":[{"\"":null}],"skin":[]}'
}

@test "the joints reader" {
    fuzz inverse_bind.json '[[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]]'
}

@test "the rig.json reader" {
    fuzz rig.json '{"format":1}' "$(<"$SOURCE_DIR/tests/datasets/fixtures/format2/rig.json")"
}

@test "the spec parser" {
    fuzz spec humanoid:vertices=1k..16M,joints=65,seed=1 tile:../a,vertices=1.5M..4M random:influences=9
}
