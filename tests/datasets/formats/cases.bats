#!/usr/bin/env bats
# Small models in ../shared/cases, each with one feature and the mesh that another program posed.

load ../../helpers
load meshes

@test "the comparison tells 2e-4 from 5e-5, and misses no vertex" {
    printf 'v %s\n' '0 0 0' '1 0 0' >right.obj
    printf 'v %s\n' '1 0.00005 0' '0 0 0' '0 0 0' >near.obj
    printf 'v %s\n' '0 0 0' '1 0 0' '1 0 0.0002' >far.obj
    covers near.obj right.obj
    run ! covers far.obj right.obj
}

@test "every case is within 1e-4" {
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
    done < <(jq -r '.[]
        | "\(.folder) \(.vertices) \(.pose_arguments | join(" "))"' "$SHARED_DIR/cases/cases.json")
    ((count))
}
