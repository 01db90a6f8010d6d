#!/usr/bin/env bats
# skinlab generate and skinlab pose.

load ../helpers

strip=$SOURCE_DIR/tests/datasets/fixtures/format1

@test "pose writes the rig's own pose, and keeps the rest of its OBJ" {
    skinlab pose "$strip" -o posed.obj
    [[ $(grep '^v ' posed.obj | tail -n 3) == $'v 0.5 1.5 0\nv -1 1 0\nv -1 2 0' ]]
    grep -qx 'usemtl skin' posed.obj
}

@test "pose takes a clip by name or index, and a time" {
    skinlab pose "$strip" --clip slide --time 0.5 -o named.obj
    grep -qx 'v 1 2 2' named.obj
    skinlab pose "$strip" --time 0.5 -o first.obj
    cmp named.obj first.obj
    skinlab pose "$strip" --clip 1 --time 9 -o clamped.obj
    grep -qx 'v -2 -1 0' clamped.obj
}

@test "pose lists the clips for an unknown one, and leaves the output alone" {
    echo old >posed.obj
    run -2 skinlab pose "$strip" --clip walk -o posed.obj
    contains "$output" slide
    contains "$output" flip
    run -2 skinlab pose random:vertices=9 --time 1 -o posed.obj
    contains "$output" "no clip"
    [[ $(<posed.obj) == old ]]
}

@test "pose does not write over its input" {
    cp -r "$strip" rig
    run -2 skinlab pose rig -o ./rig/mesh.obj
    contains "$output" "mesh.obj"
    cmp rig/mesh.obj "$strip/mesh.obj"
}

@test "pose does not write OBJ under another format's name" {
    run -2 skinlab pose "$strip" -o posed.GLB
    contains "$output" "only OBJ"
    [[ ! -e posed.GLB ]]
}

@test "pose mentions the faults of a rig in one line" {
    run -0 skinlab pose humanoid:vertices=2k,split-seams=1 -o posed.obj
    [[ ${#lines[@]} == 1 ]]
    contains "$output" "skinlab rig check"
}

@test "a generated folder poses as its spec does" {
    skinlab generate humanoid:vertices=2k -o new/parents/rig/
    skinlab pose new/parents/rig --time 0.3 -o folder.obj
    skinlab pose humanoid:vertices=2k --time 0.3 -o spec.obj
    cmp folder.obj spec.obj
}

@test "generate replaces a rig in place, and keeps other files" {
    skinlab generate tube:vertices=50 -o rig
    echo mine >rig/notes.txt
    skinlab generate random:vertices=9 -o rig
    [[ $(grep -c '^v ' rig/mesh.obj) == 9 && $(<rig/notes.txt) == mine ]]
    [[ $(jq 'has("clips")' rig/rig.json) == false ]]
    [[ $(find rig -mindepth 1 | wc -l) == 6 ]]
}

@test "a rig folder named like a generator is read, except by generate" {
    skinlab generate tube:vertices=50 -o tube
    [[ $(skinlab pose tube -o /dev/stdout | grep -c '^v ') == 50 ]]
    skinlab generate tube -o tube
    [[ $(grep -c '^v ' tube/mesh.obj) == 20000 ]]
}

@test "a folder that cannot be written whole changes nothing" {
    cp -r "$strip" old
    # The mesh fits under the limit, and the weights do not.
    for folder in old new; do
        run -2 bash -c "ulimit -f 64; skinlab generate random:vertices=300,influences=40 -o $folder"
        contains "$output" "$folder/weights.json: cannot write it"
    done
    diff -r old "$strip"
    [[ $(ls -A) == old ]]
}

@test "generate refuses bad usage" {
    run -2 skinlab generate tube
    contains "$output" "-o DIR"
    run -2 skinlab generate cube -o rig
    contains "$output" "humanoid, tube, random"
    touch file
    run -2 skinlab generate tube:vertices=9 -o file
    contains "$output" "this is a file"
}
