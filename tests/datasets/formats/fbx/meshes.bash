# shellcheck shell=bash

PATH=$BUILD_DIR/tests/datasets/formats/fbx:$PATH

need_solvers() {
    skinlab rig bind --help 2>&1 | grep distance >/dev/null || skip "this build has no solvers"
}

# same_mesh A B: two OBJ files have their vertices in the same places, to 1e-4.
same_mesh() {
    paste <(grep '^v ' "$1") <(grep '^v ' "$2") | awk '
        NF != 8 || !(($2 - $6) ^ 2 + ($3 - $7) ^ 2 + ($4 - $8) ^ 2 < 1e-8) { print; wrong = 1 }
        END { exit wrong || !NR }'
}
