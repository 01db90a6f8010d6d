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
    run -2 skinlab generate tube -o rig.glb
    contains "$output" "skinlab convert"
    run -2 skinlab generate cube -o rig
    contains "$output" "humanoid, tube, random"
    touch file
    run -2 skinlab generate tube:vertices=9 -o file
    contains "$output" "this is a file"
}

@test "a folder of format 2 gives its morphs, with their in-between shapes" {
    local arm=$SOURCE_DIR/tests/datasets/fixtures/format2
    skinlab pose "$arm" --clip point --time 0.75 -o posed.obj
    [[ $(grep '^v ' posed.obj | tail -n 2) == $'v 5 2.5 0\nv 3 2 1.5' ]]
    skinlab info "$arm" --json | jq -e '.morphs == [
        {name: "finger", weight: 0, targets: 2, vertices: 1},
        {name: "thumb", weight: 0.5, targets: 1, vertices: 1}]'
    run -0 skinlab info "$arm"
    contains "$output" thumb
}

@test "convert keeps morphs, so that a folder in any pose gives any other" {
    local arm=$SOURCE_DIR/tests/datasets/fixtures/format2
    skinlab convert "$arm" --clip point --time 1 -o rig
    grep -qx 'v 7 2 0' rig/mesh.obj
    skinlab pose rig --clip point --time 0.75 -o posed.obj
    grep -qx 'v 5 2.5 0' posed.obj
    jq -e '.format == 2 and .dual_quaternion_shares == [0, 0, 1, 0.5]' rig/rig.json
    skinlab convert "$strip" -o plain
    jq -e '.format == 1' plain/rig.json
}

@test "a folder blends by dual quaternions where it asks to" {
    cp -r "$strip" rig
    jq '.format = 2 | .dual_quaternion_shares = [1, 1, 1, 1, 1, 1]' "$strip/rig.json" >rig/rig.json
    skinlab pose rig -o posed.obj
    grep -q '^v 0\.70710[0-9]* 1\.70710[0-9]* 0$' posed.obj
}

@test "a large morph target is written in several entries, and read as one" {
    cp -r "$strip" small
    jq '.format = 2 | .morphs = [{name: "a"}] |
        .morph_targets = [{morph: 0, vertices: [range(6)], positions: [range(18)]}]' \
        "$strip/rig.json" >small/rig.json
    skinlab generate tile:small,vertices=66k -o large
    [[ $(grep -c '^{"morph": 0' large/rig.json) == 2 ]]
    skinlab info large --json | jq -e '.morphs[0] | .targets == 1 and .vertices == 66000'
}

@test "faulty morphs are refused by name" {
    local arm=$SOURCE_DIR/tests/datasets/fixtures/format2 fault
    cp -r "$arm" rig
    for fault in '.morph_targets[2].vertices = [4] #moves vertex 4' \
        '.morph_targets[2].morph = 2 #belongs to morph 2' \
        '.morph_targets |= reverse #list the targets by morph' \
        '.morph_targets[0].positions = [1] #positions' \
        '.clips[1].morph_channels[0].morph = 2 #morph 2 is out of range' \
        '.dual_quaternion_shares = [0] #1 dual-quaternion shares'; do
        jq "$fault" "$arm/rig.json" >rig/rig.json
        run -2 skinlab info rig
        contains "$output" "${fault#*#}"
    done
}

@test "only a job with morphs records their hash, and other targets change it" {
    local arm=$SOURCE_DIR/tests/datasets/fixtures/format2
    local quick=(--kernel auto --dataset rig --repetitions 1 --min-time 0.001 --no-limits)
    cp -r "$arm" rig
    skinlab run "${quick[@]}" -o off.json
    skinlab run "${quick[@]}" --morphs off,on -o before.json
    jq '.morph_targets[0].positions[1] = 2' "$arm/rig.json" >rig/rig.json
    skinlab run "${quick[@]}" --morphs on -o after.json
    jq -se 'map(.context.skinlab.datasets[0]) | (map(.hash) | unique | length) == 1 and
        (map(.morph_hash) | .[0] == null and .[1] != null and .[1] != .[2])' {off,before,after}.json
    run -2 skinlab compare before.json after.json
    contains "$output" "the hash of dataset rig differs"
}

@test "a glTF file keeps the hash that version 0.1.0 gave it" {
    sed 's/"rotation": \[0,/"rotation": [-0.0,/' \
        "$SOURCE_DIR/tests/datasets/formats/faulty_arm.gltf" >arm.gltf
    grep -q -- -0.0, arm.gltf
    skinlab run --dataset arm.gltf --kernel naive --repetitions 1 --min-time 0.001 --no-limits -o run.json
    jq -e '.context.skinlab.datasets[0].hash == "42b3b8f5a050438e"' run.json
}
