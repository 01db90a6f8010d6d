#!/usr/bin/env bats
# Small models in ../shared/cases, each with one feature and the mesh that another program posed.

load ../../helpers

# covers A B: every vertex of OBJ file A is within 1e-4 of the diagonal of one in B.
covers() {
    awk '$1 != "v" { next }
        NR == FNR {
            x[++n] = $2; y[n] = $3; z[n] = $4
            for (k = 2; k <= 4; k++) {
                if (n == 1 || $k < low[k]) low[k] = $k
                if (n == 1 || $k > high[k]) high[k] = $k
            }
            next
        }
        !checked++ { for (k = 2; k <= 4; k++) limit += 1e-8 * (high[k] - low[k]) ^ 2 }
        {
            for (i = n; i && !(($2 - x[i]) ^ 2 + ($3 - y[i]) ^ 2 + ($4 - z[i]) ^ 2 <= limit);) i--
            if (!i || /nan|inf/) { print FILENAME ": nothing near", $0; wrong = 1; exit }
        }
        END { exit wrong || !checked }' "$2" "$1"
}

# all_right PREFIX
all_right() {
    [[ -f $SHARED_DIR/cases/cases.json ]] || skip "the model cases are not in ../shared"
    local folder vertices arguments count=0 posed=$PWD/posed.obj
    while read -r folder vertices arguments; do
        echo "case $folder"
        cd "$SHARED_DIR/cases/$folder" || return
        read -ra arguments <<<"$arguments"
        skinlab pose "${arguments[@]}" -o "$posed"
        covers "$posed" expected.obj
        covers expected.obj "$posed"
        [[ $vertices == null ]] || skinlab info "${arguments[0]}" --json |
            jq -e --argjson right "$vertices" '.vertices / $right | . >= 0.95 and . <= 1.05'
        count=$((count + 1))
    done < <(jq -r --arg prefix "$1" '.[] | select(.folder | startswith($prefix))
        | "\(.folder) \(.vertices) \(.pose_arguments | join(" "))"' "$SHARED_DIR/cases/cases.json")
    ((count))
}

@test "the comparison tells 2e-4 from 5e-5, and misses no vertex" {
    printf 'v %s\n' '0 0 0' '1 0 0' >right.obj
    printf 'v %s\n' '1 0.00005 0' '0 0 0' '0 0 0' >near.obj
    printf 'v %s\n' '0 0 0' '1 0 0' '1 0 0.0002' >far.obj
    covers near.obj right.obj
    run ! covers far.obj right.obj
}

@test "COLLADA" {
    all_right dae-
}

@test "glTF" {
    all_right gltf-
}

@test "FBX" {
    all_right fbx-
}
