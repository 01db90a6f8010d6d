#!/usr/bin/env bats
# The bind, pose and release that skinlab_plugin.h supplies.

load ../helpers

verify() {
    skinlab verify --plugin "$BATS_TEST_DIRNAME/layout.c" --kernel layout "$@"
}

@test "structs, arrays, lanes and every palette give the right mesh" {
    run -0 verify --dataset humanoid:vertices=1003 --dataset tube:vertices=1 --outputs positions,tangents --threads 1,2 \
        --cflags '-O0 -DJOINT=uint8_t' \
        --cflags '-O0 -DARRAYS -DFLOATS=4 -DJOINT=uint32_t -DPALETTE=SKINLAB_PALETTE_ROWS_3X4' \
        --cflags '-O0 -DLANES=8 -DSLOTS=8 -DPALETTE=SKINLAB_PALETTE_ROWS_4X4' \
        --cflags '-O0 -DLANES=4 -DARRAYS -DPALETTE=SKINLAB_PALETTE_COLUMNS_3X4'
    contains "${lines[-1]}" "32 ok, 0 declined"
}

@test "whole-number weights are exact on a rounded dataset, and sum to one on any" {
    run -0 verify --dataset humanoid:vertices=1003 --weights unorm8 --cflags -DWEIGHT=uint8_t --cflags -DWEIGHT=uint16_t
    contains "${lines[-1]}" "2 ok"
    verify --dataset humanoid:vertices=1003 --tolerance 300 --cflags -DWEIGHT=uint8_t
}

@test "a mesh that the layout cannot hold is declined, and a faulty layout is named" {
    run -0 verify --dataset random:vertices=50,influences=5 --dataset random:vertices=50,joints=257 \
        --dataset random:vertices=500,joints=256 --cflags -DJOINT=uint8_t
    contains "$output" "takes at most 4 influences"
    contains "$output" "8-bit joints cannot number 257"
    contains "${lines[-1]}" "1 ok, 2 declined"
    run -1 verify --dataset tube:vertices=9 --cflags -DWEIGHT=double
    contains "$output" "must take 1, 2 or 4 bytes"
}

@test "the header is clean as C and as C++" {
    local warnings='-Wall -Wextra -Wshadow -Wconversion -Werror'
    skinlab kernels --plugin "$SOURCE_DIR/examples/tutorial/plain.c" --cflags "-std=c11 -Wpedantic $warnings" >/dev/null
    cp "$SOURCE_DIR/examples/tutorial/plain.c" plain.cpp
    skinlab verify --plugin plain.cpp --kernel plain --dataset tube:vertices=9 --cflags "-std=c++17 $warnings"
}

@test "the example without that header is right too" {
    run -0 skinlab verify --plugin "$SOURCE_DIR/examples/whole_plugin.c" --kernel whole --dataset humanoid:vertices=1k
    contains "${lines[-1]}" "1 ok"
}
