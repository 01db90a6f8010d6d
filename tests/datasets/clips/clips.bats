#!/usr/bin/env bats
# --clips. The file of clips is the fixture as another program might have saved it.

load ../../helpers

arm=$SOURCE_DIR/tests/datasets/fixtures/format2
waved='0 1 2, 1 3 2, 1 4 2, 1 4 3.5'

# variant FOLDER FILTER: the fixture, with its rig.json put through jq.
variant() {
    cp -r "$arm" "$1"
    jq "0.70710678 as \$r | $2" "$arm/rig.json" >"$1/rig.json"
}

# poses EXPECTED ARGUMENTS...: the vertices, to three decimals.
poses() {
    local found
    found=$(skinlab pose "${@:2}" -o /dev/stdout 2>stderr | awk '
        function round(x) { return sprintf("%.3f", x) + 0 == 0 ? 0 : sprintf("%.3f", x) + 0 }
        $1 == "v" { printf "%s%s %s %s", n++ ? ", " : "", round($2), round($3), round($4) }')
    [[ $found == "$1" ]] || { echo "found $found" && cat stderr && false; }
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    variant hero '.clips = [{name: "own", duration: 1, channels: []}]'
}

@test "a file's clips come first, and the rig's own follow" {
    poses "$waved" hero --clips "$arm" --time 1
    [[ ! -s stderr ]]
    skinlab info hero --clips "$arm" --clips "$arm" --json |
        jq -e '[.clips[].name] == ["wave", "point", "format2:wave", "format2:point", "own"]'
    poses '0 1 0, 2 2 0, 7 2 0, 3 2 1.5' hero --clips "$arm" --clip point --time 1
}

@test "names match whatever their prefix, case and punctuation" {
    local name
    for name in '"mixamorig:" + .' '"Armature|DEF-" + .' '"Bip01 " + ascii_upcase' \
        '"mixamorig" + (split("_") | map((.[:1] | ascii_upcase) + .[1:]) | add)'; do
        rm -rf file
        variant file ".nodes[1:][].name |= $name"
        poses "$waved" hero --clips file --time 1
        poses "$waved" file --clips "$arm" --time 1
        [[ ! -s stderr ]]
    done
}

@test "of two nodes with one name, the one under the same parent is taken" {
    variant file '.nodes += [{parent: 0, name: "left_hand"}] | .clips[0].channels[2].node = 5 |
        .clips[0].channels[2].values = [9, 9, 9]'
    poses "$waved" hero --clips file --time 1
}

@test "what does not match is named, and no match at all is an error" {
    variant file '.nodes[3].name = "right_arm"'
    poses '0 1 2, 2 2 2, 3 2 2, 3 2 3.5' hero --clips file --time 1
    grep -q 'left out: right_arm$' stderr
    grep -q 'rest pose: left_arm$' stderr
    variant other '.nodes[1:][].name |= "\(length)\(.[1:2])"'
    run -2 skinlab pose hero --clips other -o posed.obj
    contains "$output" "no joint matches by name"
    contains "$output" "hips, chest"
    [[ ! -e posed.obj ]]
}

@test "centimetres are converted, whether the file states them or not" {
    local centimetres='.nodes[1:][].translation[] *= 100 | .clips[0].channels[0, 2].values[] *= 100'
    variant unstated "$centimetres"
    variant stated "$centimetres | .metres_per_unit = 0.01"
    variant scaled "$centimetres | .nodes[0].scale = [0.01, 0.01, 0.01] | .clips[0].channels +=
        [{node: 0, path: \"scale\", interpolation: \"step\", times: [0], values: .nodes[0].scale}]"
    variant boneless "$centimetres | .metres_per_unit = 0.01 | del(.nodes[].translation)"
    for file in unstated stated scaled boneless; do
        poses "$waved" hero --clips $file --time 1
    done
}

@test "a skeleton under a turned node, or in a world with Z up, moves the same way" {
    # shellcheck disable=SC2016 # jq's variable
    local z_up='.nodes[1] += {translation: [0, 0, 1], rotation: [$r, 0, 0, $r]} |
        .clips[0].channels[0].values = [0, 0, 1, 0, -2, 1]'
    variant z_up "$z_up"
    variant turned "$z_up | .nodes[0].rotation = [-\$r, 0, 0, \$r]"
    poses "$waved" hero --clips z_up --time 1
    poses "$waved" hero --clips turned --time 1
    poses "$waved" turned --clips "$arm" --time 1
    # Z is up below a node that also turns about it, as when a file has another forward axis.
    variant facing "$z_up | .nodes[0].rotation = [-0.5, 0.5, 0.5, 0.5]"
    poses "$waved" hero --clips facing --time 1
    # The turned node is a joint too.
    for file in {inverse_bind,pose}.json; do
        jq '.bones += [.bones[1] | .name = "root" | .parent = -1]' "$arm/$file" >"turned/$file"
    done
    jq '.bones |= map(del(.name))' turned/pose.json >pose.json && mv pose.json turned
    jq '.joint_nodes += [0]' turned/rig.json >rig.json && mv rig.json turned
    poses "$waved" turned --clips "$arm" --time 1
}

@test "joints with other axes bend the same way, also from another rest pose" {
    # Y runs along the arm, which hangs down at rest.
    # shellcheck disable=SC2016
    variant file '.nodes[2].rotation = [0, 0, -$r, $r] | .nodes[3:][].translation = [0, 1, 0] |
        .nodes[3].rotation = [0, 0, -$r, $r] | .clips[0].channels[2].values = [0, 1, 0]'
    poses "$waved" hero --clips file --time 1
    poses '0 1 1, 1.707 2.707 1, 2.414 3.414 1, 2.414 3.414 2.5' hero --clips file --time 0.5
    # It faces the other way, turned at the hips.
    cp -r file about
    jq '.nodes[1].rotation = [0, 1, 0, 0] | .clips[0].channels[0].values[5] = -2' file/rig.json >about/rig.json
    poses "$waved" hero --clips about --time 1
    # It was saved at the last frame, when the hips had walked off.
    jq '.nodes[1].translation = [0, 1, 2]' file/rig.json >rig.json && mv rig.json file
    poses "$waved" hero --clips file --time 1
}

@test "one joint with other axes among many alike does not turn the character over" {
    local tail='.nodes += [range(8) | {parent: (. + 4), name: "finger\(.)", translation: [1, 0, 0]}]'
    variant long "$tail"
    variant file "$tail | .nodes[1, 2].rotation = [1, 0, 0, 0] | .nodes[2].translation = [0, -1, 0] |
        .clips[0].channels += [{node: 1, path: \"rotation\", interpolation: \"step\", times: [0],
            values: [1, 0, 0, 0]}]"
    poses "$waved" long --clips file --time 1
}

@test "the rig keeps the lengths of its bones, but follows one that slides" {
    variant longer '.nodes[4].translation = [3, 0, 0] | .clips[0].channels[2].values = [3, 0, 0]'
    poses "$waved" hero --clips longer --time 1
    variant sliding '.clips[0].channels[2].values = [3, 0, 0]'
    poses '0 1 2, 1 3 2, 1 6 2, 1 6 3.5' hero --clips sliding --time 1
}

@test "many short fingers of another size do not change how far the hips move" {
    local fingers='.nodes += [range(8) | {parent: 4, name: "finger\(.)", translation: [0.1, 0, 0]}]'
    variant hand "$fingers"
    variant file "$fingers | .nodes[5:][].translation[0] = 0.2"
    poses "$waved" hand --clips file --time 1
}

@test "morphs that share a name each get their keys" {
    local twins='.morphs[1].name = "finger"'
    variant twins "$twins"
    variant both "$twins | .clips[1].morph_channels +=
        [{morph: 1, interpolation: \"step\", times: [0], values: [3]}]"
    poses '0 1 0, 2 2 0, 7 2 0, 3 2 4' twins --clips both --clip point --time 1
    poses '0 1 0, 2 2 0, 7 2 0, 3 2 2' twins --clips "$arm" --clip point --time 1
    poses '0 1 0, 2 2 0, 7 2 0, 3 2 1.5' hero --clips both --clip point --time 1
    grep -q 'left out: finger$' stderr
}

@test "a folder without rig.json takes clips, and convert keeps them" {
    rm hero/rig.json
    poses "$waved" hero --clips "$arm" --time 1
    skinlab convert hero --clips "$arm" -o both
    poses "$waved" both --time 1
}

@test "a missing file, one without clips and a rig without names are refused" {
    run -2 skinlab pose hero --clips walk.glb -o posed.obj
    contains "$output" "walk.glb: No such file"
    variant still '.clips = []'
    run -2 skinlab info hero --clips still
    contains "$output" "holds no clip"
    run -2 skinlab pose random:vertices=9 --clips "$arm" -o posed.obj
    contains "$output" "no named skeleton"
}

@test "an FBX output, which would lose the clips, is refused" {
    run -2 skinlab rig weld hero.fbx --clips "$arm" -o welded.fbx
    contains "$output" "only its own clips"
}

@test "a file of clips is an input, which no output replaces" {
    variant file .
    run -2 skinlab convert hero --clips file -o file
    run -2 skinlab run --dataset hero --clips file -o file/rig.json
    jq -e '.nodes | length == 5' file/rig.json
}

@test "run, verify and the rig commands play the file's clips" {
    local quick=(--kernel naive --dataset hero --repetitions 1 --min-time 0.001 --no-limits)
    cp -r "$arm" file
    skinlab run "${quick[@]}" -o own.json
    skinlab run "${quick[@]}" --clips file -o borrowed.json
    jq -se '[.[].context.skinlab.datasets[0].hash] | .[0] != .[1]' own.json borrowed.json
    mkdir moved && mv file moved
    skinlab run --repeat borrowed.json --clips moved/file --no-limits -o again.json
    jq -se '[.[].context.skinlab.datasets[0].hash] | .[0] == .[1]' again.json borrowed.json
    run -2 skinlab verify --kernel naive --dataset tube:vertices=50 --clips "$arm"
    contains "$output" "no joint matches"
    skinlab rig stress hero --clips "$arm" --clip wave
}

@test "a glTF file of clips alone plays on another, and info lists it" {
    need_shared
    cd "$SHARED_DIR/cases/separate-clip-a"
    skinlab info clip.gltf --json | jq -e '.vertices == 0 and .clips[0].name == "move" and
        .moved_nodes == [{name: "mid"}]'
    skinlab info input.gltf --clips clip.gltf --json | jq -e '.clips[0].channels == 1'
}
